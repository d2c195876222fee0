"""The generator's own questions as a judge marked them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from model.article import Article, Span, overlap
from model.bertpgn.prompts import Prompt
from model.marks import FAULTS, MARKS
from model.training.datasets import as_span
from model.training.own_labels import labels_with_sources, prompt_of, shown_article


@dataclass(frozen=True)
class Verdict:
    question: str
    prompt: Prompt
    marks: frozenset[str]
    answer: Span | None  # the sentences that answer it best
    better: str | None  # for a faulty question, a good one that the judge wrote for the same prompt

    @classmethod
    def of(cls, row: dict[str, Any]) -> "Verdict":
        prompt, answer, marks = prompt_of(row), as_span(row["answer"]), set(row["marks"])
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


def judged_questions(data: Path, split: str) -> list[Judged]:
    return [
        Judged(shown_article(row, source), tuple(map(Verdict.of, row["questions"])))
        for row, source in labels_with_sources(data, f"judged.{split}")
    ]
