"""The paper's test on news (sections 7 and 8): each style asks about a whole article, and the reader scores that."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import StatisticsError, correlation, fmean
from typing import Any

from tqdm import tqdm

from model.article import Article
from model.bertpgn.generator import Draft
from model.bertpgn.prompts import Kind, Prompt, Style
from model.errors import FivewsError
from model.evaluation.plots import Scores, draw
from model.passages import PASSAGE_WORDS, passage_from
from model.pipeline import Pipeline
from model.segment import make_article
from model.training.datasets import paragraph, read_rows
from model.training.own_labels import labels_file

MOST_TOKENS = 490
DATELINE = re.compile(r"^.{0,80}?\(CNN[^)]*\)[\s-]*")
SYSTEMS = {Style.NQ: "M_NQ", Style.SQUAD: "M_SD", Style.NEWS: "news style"}
JUDGED = {"B": "broken", "C": "context", "F": "false premise", "P": "peripheral", "S": "span", "N": "no answer"}


def article_of(row: dict[str, Any]) -> Article:
    return make_article(DATELINE.sub("", row["text"]), "")


def short_rows(pipeline: Pipeline, folder: Path) -> Iterator[dict[str, Any]]:
    seen: set[str] = set()
    for row in read_rows(folder / "news" / "cnn_highlights.jsonl.gz"):
        text = DATELINE.sub("", row["text"])
        if len(pipeline.generator.tokenizer.encode(text, add_special_tokens=False)) <= MOST_TOKENS and text not in seen:
            seen.add(text)
            yield row


def drafts(pipeline: Pipeline, article: Article) -> list[Draft]:
    """Each style's best beam, unranked. M_NQ is given all of the article that fits, and M_SD its first sentence."""
    whole = article.sentences[0][0], article.sentences[-1][1]
    opening = paragraph("", article.slice(article.sentences[0]))
    asked = [
        (article, Prompt(Kind.PASSAGE, whole, style=Style.NQ)),
        (opening, Prompt(Kind.PASSAGE, opening.sentences[0], style=Style.SQUAD)),
        (article, Prompt(Kind.INTRO, passage_from(article, 0, 2 * PASSAGE_WORDS))),
    ]
    write = pipeline.generator.write
    return [best for seen, prompt in asked for best, *_ in write(seen, [prompt], context_tokens=MOST_TOKENS)]


def scored(pipeline: Pipeline, article: Article, question: str) -> Scores:
    evidence = pipeline.reader.find(pipeline.reader.windower(article), question)
    return Scores(evidence.answerability, evidence.granularity)


def pearson(xs: list[float], ys: list[float]) -> float | None:
    try:
        return round(correlation(xs, ys), 2)
    except StatisticsError:  # one of them never varies
        return None


def table(pipeline: Pipeline, folder: Path, first: int | None, out: Path) -> list[dict[str, Any]]:
    """The numbers of Figures 3 and 4, which are drawn in `out`."""
    found: dict[str, dict[str, list[Scores]]] = {system: defaultdict(list) for system in SYSTEMS.values()}
    for row in tqdm(list(islice(short_rows(pipeline, folder), first)), unit=" articles", disable=None):
        texts = {"article": article_of(row), "highlights": paragraph("", ". ".join(row["highlights"]) + ".")}
        for draft in drafts(pipeline, texts["article"]):
            for against, text in texts.items():
                found[SYSTEMS[draft.prompt.style]][against].append(scored(pipeline, text, draft.question))
    if silent := [system for system, texts in found.items() if not texts]:
        raise FivewsError(f"{silent[0]} wrote no whole question: use more articles, or better trained weights.")
    draw(found, out)
    return [
        {
            "system": f"{system} ({len(scores)})",
            "against": against,
            "answerability": round(fmean(s.answerability for s in scores), 2),
            "granularity": round(fmean(s.granularity for s in scores), 2),
            "both above zero": round(fmean(min(s) > 0 for s in scores), 2),
            "their correlation": pearson([s.answerability for s in scores], [s.granularity for s in scores]),
        }
        for system, texts in found.items()
        for against, scores in texts.items()
    ]


def correlations(pipeline: Pipeline, folder: Path, first: int | None) -> list[dict[str, Any]]:
    """Tables 5 and 6: how often a judge gave each mark, and its Pearson correlation with the reader's two scores."""
    labels = {row["id"]: row["questions"] for row in read_rows(labels_file("judged.news_la"))}
    rows = list(islice((row for row in short_rows(pipeline, folder) if row["id"] in labels), first))
    if not rows:
        raise FivewsError(f"{folder} lacks the articles that the judged questions are about: see docs/training.md.")
    judged: defaultdict[str, list[tuple[Scores, str]]] = defaultdict(list)
    for row in tqdm(rows, unit=" articles", disable=None):
        for label in labels[row["id"]]:
            scores = scored(pipeline, article_of(row), label["question"])
            judged[SYSTEMS[Style[label["style"].upper()]]].append((scores, label["marks"]))
    table: list[dict[str, Any]] = []
    for system, cases in sorted(judged.items()):
        given = {name: [float(mark in marks) for _, marks in cases] for mark, name in JUDGED.items()}
        shares = {name: round(fmean(marked), 2) for name, marked in given.items()}
        table.append({"system": f"{system} ({len(cases)})", "measure": "share", **shares})
        for score in Scores._fields:
            values = [getattr(scores, score) for scores, _ in cases]
            table.append({"system": "", "measure": score, **{n: pearson(values, x) for n, x in given.items()}})
    return table
