"""The generator's own questions as a judge marked them. The files hold no article text: a data folder supplies it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import assets
from model.article import Article, Span, overlap
from model.bertpgn.prompts import Kind, Prompt
from model.marks import FAULTS, MARKS
from model.segment import make_article
from model.training.datasets import as_span, read_rows


@dataclass(frozen=True)
class Verdict:
    question: str
    prompt: Prompt
    marks: frozenset[str]
    answer: Span | None  # the sentences that answer it best
    better: str | None  # for a faulty question, a good one that the judge wrote for the same prompt

    @classmethod
    def of(cls, row: dict[str, Any]) -> "Verdict":
        start, end = row["passage"]
        prompt = Prompt(Kind[row["kind"].upper()], (start, end), as_span(row["span"]))
        answer, marks = as_span(row["answer"]), set(row["marks"])
        if answer and not overlap(answer, prompt.passage):
            marks.add("A")  # the passage that it was written for is what a reader would be shown
        return cls(row["question"], prompt, frozenset(marks), answer, row["better"])

    @property
    def good(self) -> bool:
        return self.marks.isdisjoint(FAULTS)

    @property
    def introductory(self) -> bool:
        return not self.marks

    @property
    def known_marks(self) -> dict[str, bool]:
        """A judge goes no further with a broken question."""
        return {"B": True} if "B" in self.marks else {mark: mark in self.marks for mark in MARKS}


@dataclass(frozen=True)
class Judged:
    article: Article
    labels: tuple[Verdict, ...]


def labels_file(split: str) -> Path:
    return Path(assets.__file__).parent / "labels" / f"judged.{split}.jsonl.gz"


def judged_questions(data: Path, split: str) -> list[Judged]:
    """Those whose articles the data folder has, which may be none."""
    labels, articles = labels_file(split), data / "news" / "articles.train.jsonl.gz"
    if not (labels.exists() and articles.exists()):
        return []
    rows = {row["id"]: row for row in read_rows(labels)}
    return [
        Judged(
            make_article(source["text"], source["title"] if row["headline"] else ""),
            tuple(map(Verdict.of, row["questions"])),
        )
        for source in read_rows(articles)
        if (row := rows.get(source["id"]))
    ]
