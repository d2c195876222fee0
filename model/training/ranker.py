"""Fits the ranker, on judged questions that neither network was trained on."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict
from tqdm import tqdm

from model import passages, ranker
from model.bertjoint.reader import Reader
from model.errors import FivewsError
from model.training.judged import judged_questions

FOLDS = 5


def fit(reader: Reader, data: Path, out: Path) -> dict[str, Any]:
    """Write the ranker into `out`, and return how well it sorts questions on articles left out of the fit."""
    rows = judged_questions(data, "tune")
    if len(rows) < FOLDS:
        raise FivewsError(f"{data} lacks the articles that the ranker's labels are about: see docs/training.md.")
    known = []
    for row in tqdm(rows, unit=" articles", disable=None):
        asked = [(v.question, passages.neighbourhood(row.article, v.prompt)) for v in row.labels]
        for verdict, evidence in zip(row.labels, reader.read(reader.windower(row.article), asked), strict=True):
            known.append(ranker.features(row.article, verdict.question, verdict.prompt, verdict.score, evidence))
    table = np.array([list(features.values()) for features in known])
    verdicts = [verdict for row in rows for verdict in row.labels]
    articles = [number for number, row in enumerate(rows) for _ in row.labels]
    models, figures = {}, {"questions": float(len(verdicts))}
    for name, truth in {
        "good": [verdict.good for verdict in verdicts],
        "introductory": [verdict.introductory for verdict in verdicts],
        "false_premise": ["F" in verdict.marks for verdict in verdicts],
    }.items():
        model = LogisticRegression(C=0.3, max_iter=1000)
        unseen = cross_val_predict(model, table, truth, groups=articles, cv=GroupKFold(FOLDS), method="predict_proba")
        figures[f"{name}_auc"] = round(float(roc_auc_score(truth, unseen[:, 1])), 3)
        fitted = [*model.fit(table, truth).coef_[0], model.intercept_[0]]
        models[name] = {key: round(float(x), 4) for key, x in zip([*known[0], "bias"], fitted, strict=True)}
    (out / ranker.FILE).write_text(json.dumps({"figures": figures, "models": models}, indent=1) + "\n")
    return figures
