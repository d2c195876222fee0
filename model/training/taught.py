"""The teacher's questions and its marks, for the networks to learn from. docs/training.md gives the file's format."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from model.article import Article
from model.bertpgn.prompts import Prompt
from model.marks import MARKS, chance_of_no_fault
from model.training.own_labels import labels_with_sources, prompt_of, shown_article

SURELY_BROKEN = 0.7
PUPILS_SHARE = 0.75


class Attempt(NamedTuple):
    question: str
    marks: dict[str, float]  # the chance of each

    @classmethod
    def of(cls, question: str, percentages: list[int]) -> "Attempt":
        marks = {mark: percentage / 100 for mark, percentage in zip(MARKS, percentages, strict=True)}
        # The teacher learned the other marks only on questions that weren't broken.
        return cls(question, {"B": marks["B"]} if marks["B"] > SURELY_BROKEN else marks)

    @property
    def good(self) -> float:
        return chance_of_no_fault(self.marks)


class Exercise(NamedTuple):
    prompt: Prompt
    teacher: list[Attempt]
    pupil: list[Attempt]  # the generator's own drafts

    def any_attempt(self, rng: random.Random) -> Attempt:
        pupils_turn = rng.random() < PUPILS_SHARE
        return rng.choice((self.pupil if pupils_turn else self.teacher) or self.teacher or self.pupil)


@dataclass
class Taught:
    """Unpacked only when its turn comes: there are a million questions."""

    row: dict[str, Any]
    source: dict[str, Any]

    @property
    def article(self) -> Article:
        return shown_article(self.row, self.source)

    @property
    def labels(self) -> Iterator[Exercise]:
        for asked in self.row["prompts"]:
            yield Exercise(prompt_of(asked), *([Attempt.of(*x) for x in asked[who]] for who in ("teacher", "pupil")))


def taught_questions(data: Path) -> list[Taught]:
    return [Taught(row, source) for row, source in labels_with_sources(data, "taught.train")]
