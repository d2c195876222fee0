"""How likely an editor is to pass a question: logistic models on what the generator and the reader made of it.

It judges twice: every draft at a glance, by the generator's critic, and the best of those once the reader has answered.
"""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from model.bertjoint.answers import Evidence
from model.bertpgn.generator import Draft
from model.bertpgn.prompts import Kind
from model.errors import FivewsError
from model.grounding import Grounding
from model.marks import FAULTS, MARKS

FILE = "ranker.json"
SURE = 8.0  # log-odds past this say nothing more, and would outweigh the other features
Features = dict[str, float]
Pass = Literal["glance", "answered"]


@dataclass(frozen=True)
class Odds:
    """Probabilities, by the marks of docs/judging.md."""

    good: float
    introductory: float
    false_premise: float

    def merit(self, *, broad: bool) -> float:
        """Broad questions should be introductory, and quick facts needn't. A false premise is the worst fault."""
        return ((self.good + self.introductory) / 2 if broad else self.good) - 2 * self.false_premise


def sigmoid(x: float) -> float:
    return 0.5 + math.tanh(x / 2) / 2


def mark_features(logits: Iterable[float], seen: str) -> Features:
    marks = {mark: max(-SURE, min(float(logit), SURE)) for mark, logit in zip(MARKS, logits, strict=True)}
    no_fault = sum(math.log(sigmoid(-marks[mark])) for mark in FAULTS)
    return {f"{mark} {seen}": logit for mark, logit in marks.items()} | {f"no fault {seen}": no_fault}


def glance_features(grounding: Grounding, draft: Draft) -> Features:
    question, prompt, score = draft.question, draft.prompt, draft.trace.score
    return {
        **mark_features(draft.marks, "as written"),
        "beam score": score,
        "beam score by length": score * len(question.split()) / 10,
        "words": math.log(len(question.split())),
        **grounding.features(question, prompt.passage),
        **{f"kind {kind.name.lower()}": float(prompt.kind is kind) for kind in Kind},
    }


def answer_features(evidence: Evidence) -> Features:
    return {
        **mark_features(evidence.marks, "in context"),
        "answerability": math.tanh(evidence.answerability / SURE),
        "granularity": math.tanh(evidence.granularity / SURE),
    }


class Ranker:
    def __init__(self, folder: Path) -> None:
        try:
            self.models: dict[Pass, dict[str, Features]] = json.loads((folder / FILE).read_bytes())["models"]
        except (OSError, ValueError, KeyError) as error:
            raise FivewsError(
                f"{folder / FILE} is missing or damaged: give a folder that `fivews train` wrote, or reinstall."
            ) from error

    def odds(self, when: Pass, known: Features) -> Odds:
        return Odds(
            **{
                name: sigmoid(model["bias"] + sum(model.get(feature, 0) * value for feature, value in known.items()))
                for name, model in self.models[when].items()
            }
        )
