"""How likely an editor is to pass a question: logistic models on what the generator and the reader made of it."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

from model.article import Article
from model.bertjoint.answers import Evidence
from model.bertjoint.network import FAULTS, MARKS
from model.bertpgn.prompts import Kind, Prompt
from model.errors import FivewsError

FILE = "ranker.json"
SURE = 8.0  # log-odds past this say nothing more, and would outweigh the other features


@dataclass(frozen=True)
class Odds:
    """Probabilities, by the marks of docs/judging.md."""

    good: float
    introductory: float
    false_premise: float


def sigmoid(x: float) -> float:
    return 0.5 + math.tanh(x / 2) / 2


def features(article: Article, question: str, prompt: Prompt, score: float, evidence: Evidence) -> dict[str, float]:
    """`score` is the beam's mean log-probability."""
    marks = {mark: max(-SURE, min(float(logit), SURE)) for mark, logit in zip(MARKS, evidence.marks, strict=True)}
    return {
        **{f"mark {mark}": logit for mark, logit in marks.items()},
        "no fault": sum(math.log(sigmoid(-marks[mark])) for mark in FAULTS),
        "answerability": math.tanh(evidence.answerability / SURE),
        "granularity": math.tanh(evidence.granularity / SURE),
        "beam score": score,
        "words": math.log(len(question.split())),
        "place": math.log1p(article.sentences_in(prompt.passage).start),
        **{f"kind {kind.name.lower()}": float(prompt.kind is kind) for kind in Kind},
    }


class Ranker:
    def __init__(self, folder: Path) -> None:
        try:
            self.models: dict[str, dict[str, float]] = json.loads((folder / FILE).read_bytes())["models"]
        except (OSError, ValueError, KeyError) as error:
            raise FivewsError(
                f"{folder / FILE} is missing or damaged: give a folder that `fivews train` wrote, or reinstall."
            ) from error

    def odds(self, known: dict[str, float]) -> Odds:
        return Odds(
            **{
                name: sigmoid(model["bias"] + sum(model[feature] * value for feature, value in known.items()))
                for name, model in self.models.items()
            }
        )
