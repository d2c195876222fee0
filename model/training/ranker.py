"""Fits the ranker, on judged questions that neither network was trained on."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict
from tqdm import tqdm

from model.bertjoint.reader import Reader
from model.errors import FivewsError
from model.grounding import Grounding
from model.passages import neighbourhood
from model.ranker import FILE, Features, answer_features, glance_features
from model.training.jobs import Job, trained_reader
from model.training.judged import Judged, judged_questions

FOLDS = 5


def described(reader: Reader, row: Judged) -> Iterator[dict[str, Features]]:
    """What each pass knows of each question."""
    asked = [(verdict.question, neighbourhood(row.article, verdict.prompt)) for verdict in row.labels]
    glances, read = reader.glance([question for question, _ in asked]), reader.read(reader.windower(row.article), asked)
    grounding = Grounding(row.article)
    for verdict, marks, evidence in zip(row.labels, glances, read, strict=True):
        known = glance_features(grounding, verdict.question, verdict.prompt, verdict.score, marks)
        yield {"glance": known, "answered": known | answer_features(evidence)}


def fit(known: Sequence[Features], truth: Sequence[bool], articles: Sequence[int]) -> tuple[Features, float]:
    """The coefficients, and the area under the ROC curve on articles left out of the fit."""
    table, model = np.array([list(row.values()) for row in known]), LogisticRegression(C=0.3, max_iter=2000)
    unseen = cross_val_predict(model, table, truth, groups=articles, cv=GroupKFold(FOLDS), method="predict_proba")
    fitted = [*model.fit(table, truth).coef_[0], model.intercept_[0]]
    coefficients = {name: round(float(x), 4) for name, x in zip([*known[0], "bias"], fitted, strict=True)}
    return coefficients, round(float(roc_auc_score(truth, unseen[:, 1])), 3)


def train_ranker(job: Job) -> dict[str, Any]:
    rows = judged_questions(job.data, "tune")
    if len(rows) < FOLDS:
        raise FivewsError(f"{job.data} lacks the articles that the ranker's labels are about: see docs/training.md.")
    reader = trained_reader(job)
    known = [passes for row in tqdm(rows, unit=" articles", disable=None) for passes in described(reader, row)]
    verdicts = [verdict for row in rows for verdict in row.labels]
    articles = [number for number, row in enumerate(rows) for _ in row.labels]
    truths = {
        "good": [verdict.good for verdict in verdicts],
        "introductory": [verdict.introductory for verdict in verdicts],
        "false_premise": ["F" in verdict.marks for verdict in verdicts],
    }
    models: dict[str, dict[str, Features]] = {when: {} for when in known[0]}
    figures: dict[str, float] = {"questions": len(verdicts)}
    for when, fitted in models.items():
        for name, truth in truths.items():
            fitted[name], figures[f"{when}_{name}_auc"] = fit([passes[when] for passes in known], truth, articles)
    (job.out / FILE).write_text(json.dumps({"figures": figures, "models": models}, indent=1) + "\n")
    return figures
