"""How well yes/no questions are told from others, and how well each method votes, beside the majority class."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from sklearn.metrics import precision_score, recall_score
from tqdm import tqdm

from model.article import Span, overlap
from model.passages import spread
from model.pipeline import Pipeline
from model.segment import make_article
from model.training.corruptions import typed
from model.training.datasets import news_questions, read_rows
from model.training.votes import Poll, fit_rule, macro_f1, polls, stacked
from model.yesno.detector import is_yes_no
from model.yesno.hearing import Hearing
from model.yesno.methods import METHODS
from model.yesno.tally import Vote
from model.yesno.votes import Voter

Row = dict[str, Any]
REPLIES = 500  # measured in each file, and as many again to refit on


def detector_table(_: Pipeline, data: Path, first: int | None) -> list[Row]:
    labels = [label for row in news_questions(data, "dev")[:first] for label in row.labels]
    news = [(label.question, label.kind in ("yes", "no")) for label in labels]
    speech = [(row["question"], row["yesno"]) for row in read_rows(data / "yesno" / "question-types.jsonl.gz")]
    sets = {
        "questions.dev": news,
        "in lower case, no ?": [(typed(question), wanted) for question, wanted in news],
        "question-types": speech,
    }
    rows = []
    for name, cases in sets.items():
        wanted, found = [wanted for _, wanted in cases], [is_yes_no(question) for question, _ in cases]
        figures = {"precision": precision_score(wanted, found), "recall": recall_score(wanted, found)}
        rows.append({"questions": f"{name} ({sum(wanted)} yes/no of {len(cases)})", **rounded(figures)})
    return rows


def rounded(figures: dict[str, float]) -> dict[str, float]:
    return {name: round(float(figure), 3) for name, figure in figures.items()}


def lean(sides: Iterable[str]) -> int:
    counts = Counter(sides)
    return int(np.sign(counts["yes"] - counts["no"]))


def side_at(passage: Span, votes: Sequence[Vote]) -> str:
    """That of the vote which covers most of it. With no vote, a passage counts as neutral."""
    best = max(votes, key=lambda vote: overlap(vote.passage, passage), default=None)
    return best.side if best and overlap(best.passage, passage) else "neutral"


def news_figures(every: Sequence[Poll], tallies: Sequence[Sequence[Vote]]) -> dict[str, float]:
    results = list(zip(every, tallies, strict=True))
    labels = [side for poll in every for side, _ in poll.labels]
    leans = [(lean(side for side, _ in poll.labels), lean(vote.side for vote in votes)) for poll, votes in results]
    right = [poll.label_of(v.passage) == v.side for poll, votes in results for v in votes if v.side != "neutral"]
    return {
        "macro-F1": macro_f1(labels, [side_at(span, votes) for poll, votes in results for _, span in poll.labels]),
        "leans the right way": fmean(wanted == found for wanted, found in leans if wanted),
        "yes and no votes that are right": fmean(right or [0]),
    }


def majority_figures(every: Sequence[Poll]) -> dict[str, float]:
    labels = [side for poll in every for side, _ in poll.labels]
    leans = Counter(filter(None, (lean(side for side, _ in poll.labels) for poll in every)))
    return {"macro-F1": majority_f1(labels), "leans the right way": max(leans.values()) / leans.total()}


def majority_f1(labels: Sequence[str]) -> float:
    return macro_f1(labels, [Counter(labels).most_common(1)[0][0]] * len(labels))


def news_rows(voter: Voter, data: Path, first: int | None) -> Iterator[Row]:
    """A question that the detector turns away gets no votes."""
    every = list(polls(islice(read_rows(data / "news" / "votes.dev.jsonl.gz"), first)))
    hearings = [Hearing(voter.models, poll.question, poll.article) for poll in every]
    name = f"votes.dev ({len(every)} questions)"
    yield {"data": name, "method": "majority class", **rounded(majority_figures(every))}
    for method in METHODS:
        progress = tqdm(hearings, unit=" questions", disable=None, leave=False)
        tallies = [voter.count([hearing], method).votes if is_yes_no(hearing.question) else () for hearing in progress]
        yield {"data": name, "method": method, **rounded(news_figures(every, tallies))}


def replies(voter: Voter, rows: Sequence[Row], most: int) -> tuple[list[Hearing], list[str]]:
    """Each reply as one passage, and its label."""
    sample = [(row, make_article(row["answer"])) for row in spread(rows, most)]
    hearings = [Hearing(voter.models, row["question"], reply, [(0, len(reply.text))]) for row, reply in sample]
    return hearings, [row["label"] for row, _ in sample]


def reply_rows(voter: Voter, path: Path, most: int) -> Iterator[Row]:
    """The questions are split in two, so that a rule refitted on one half can be measured on the other."""
    rows = [row for row in read_rows(path) if row["answer"].strip()]
    held_out = set(sorted({row["question"] for row in rows})[::2])
    tested, labels = replies(voter, [row for row in rows if row["question"] in held_out], most)
    others, other_labels = replies(voter, [row for row in rows if row["question"] not in held_out], most)
    name = f"{path.name.partition('.')[0]} ({len(tested)} replies)"
    yield {"data": name, "method": "majority class", "macro-F1": round(majority_f1(labels), 3)}
    for method, describe in METHODS.items():
        features, other_features = (stacked([describe(hearing, [0]) for hearing in part]) for part in (tested, others))
        rules = {
            "macro-F1": voter.fitted.rules[method],
            "macro-F1, refitted": fit_rule(other_features, np.array(other_labels)),
        }
        figures = {column: macro_f1(labels, rule.sides(features)) for column, rule in rules.items()}
        yield {"data": name, "method": method, **rounded(figures)}


def table(pipeline: Pipeline, data: Path, first: int | None) -> list[Row]:
    rows = list(news_rows(pipeline.voter, data, first))
    for name in ("twitter-yn", "circa"):
        rows += reply_rows(pipeline.voter, data / "yesno" / f"{name}.jsonl.gz", first or REPLIES)
    columns = dict.fromkeys(column for row in rows for column in row)
    return [columns | row for row in rows]
