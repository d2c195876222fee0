"""Sheets of the generator's own questions for a judge, and the judge's lines back as labels. See docs/judging.md."""

import argparse
import json
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from model.article import Article, Span
from model.bertpgn.generator import Draft
from model.bertpgn.prompts import Kind
from model.candidates import shortlist
from model.errors import FivewsError
from model.evaluation import news_la
from model.grounding import Grounding
from model.pipeline import HOPELESS, Pipeline, reading_prompts
from model.training.datasets import read_rows, write_rows
from model.training.own_labels import article_to_label, keeps_headline, labels_file, prompt_row

JUDGED_DRAFTS = 34
LINE = re.compile(r"(\d+) +(?:-|(\d+)-(\d+)) +(ok|[BCFNTPS ]+?) *(?:\| *(.+))?")


def drafts_to_judge(pipeline: Pipeline, article: Article) -> list[Draft]:
    """The most promising, and the best for each yes/no prompt."""
    written = pipeline.generator.write(article, reading_prompts(article, broad=True), HOPELESS)
    open_ended = [draft for beams in written for draft in beams if draft.prompt.kind is not Kind.YES_NO]
    drafts = [draft for draft, _ in shortlist(pipeline.ranker, Grounding(article), open_ended, JUDGED_DRAFTS)]
    drafts += [best for best, *_ in written if best.prompt.kind is Kind.YES_NO]
    return sorted(drafts, key=lambda draft: draft.prompt.passage)


def sheet_lines(article: Article, drafts: list[Draft], first_number: int) -> Iterator[str]:
    yield f"\n======== {article.title or '(no headline)'}"
    yield from (f"[{index}] {article.slice(span)}" for index, span in enumerate(article.sentences, 1))
    for number, draft in enumerate(drafts, first_number):
        touched, span = article.sentences_in(draft.prompt.passage), draft.prompt.span
        wanted = f"answer: {article.slice(span)}" if span else draft.prompt.kind.name.lower()
        yield f"#{number} {draft.question}   (for {touched.start + 1}-{touched.stop}, {wanted})"


def write_sheet(pipeline: Pipeline, rows: list[dict[str, Any]], sheet: Path, *, paper: bool = False) -> None:
    """For the paper's evaluation, the drafts are one of each style."""
    lines: list[str] = []
    key, number = [], 1
    for row in rows:
        headline = keeps_headline(row["id"])
        article = news_la.article_of(row) if paper else article_to_label(row)
        drafts = news_la.drafts(pipeline, article) if paper else drafts_to_judge(pipeline, article)
        if paper:
            random.Random(row["id"]).shuffle(drafts)
        lines += sheet_lines(article, drafts, number)
        number += len(drafts)
        questions = [
            {"question": draft.question, "style": draft.prompt.style.name.lower(), **prompt_row(draft.prompt)}
            for draft in drafts
        ]
        key.append({"id": row["id"], "headline": headline, "questions": questions, "sentences": article.sentences})
    sheet.write_text("\n".join(lines) + "\n", "utf-8")
    sheet.with_suffix(".key").write_text(json.dumps(key))


def verdict(line: str, number: int, sentences: list[Span]) -> dict[str, Any]:
    found = LINE.fullmatch(line.strip().removeprefix("#"))
    if not found or int(found[1]) != number or (found[2] and not 0 < int(found[2]) <= int(found[3]) <= len(sentences)):
        raise FivewsError(f"The line for question {number} is not as docs/judging.md describes: {line!r}")
    answer = (sentences[int(found[2]) - 1][0], sentences[int(found[3]) - 1][1]) if found[2] else None
    return {"marks": re.sub("ok| ", "", found[4]), "answer": answer, "better": found[5]}


def collect(sheet: Path, labels: Path) -> None:
    """Add a sheet's verdicts, from the .marks file beside it, to a file of labels."""
    key = json.loads(sheet.with_suffix(".key").read_bytes())
    lines = enumerate(filter(str.strip, sheet.with_suffix(".marks").read_text("utf-8").splitlines()), 1)
    rows = {row["id"]: row for row in read_rows(labels)} if labels.exists() else {}
    for row in key:
        sentences = row.pop("sentences")
        for question in row["questions"]:
            number, line = next(lines, (0, "the file ends here"))
            question |= verdict(line, number, sentences)
        rows[row["id"]] = row
    write_rows(labels, rows.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    sheet = commands.add_parser("sheet", help="write a sheet for the articles of a .jsonl.gz file")
    sheet.add_argument("articles", type=Path)
    sheet.add_argument("sheet", type=Path)
    sheet.add_argument("--paper", action="store_true", help="one question in each style, on News-LA's articles")
    gather = commands.add_parser("collect", help="add judged sheets to the labels")
    gather.add_argument("split", choices=("train", "tune", "news_la"))
    gather.add_argument("sheets", type=Path, nargs="+")
    arguments = parser.parse_args()
    if arguments.command == "sheet":
        write_sheet(Pipeline(), list(read_rows(arguments.articles)), arguments.sheet, paper=arguments.paper)
    else:
        for path in arguments.sheets:
            collect(path, labels_file(f"judged.{arguments.split}"))


if __name__ == "__main__":
    main()
