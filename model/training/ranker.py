"""Fits the ranker, on judged questions that neither network was trained on."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict
from tqdm import tqdm

from model import weights
from model.bertjoint.reader import Reader
from model.bertpgn.generator import Draft, Generator
from model.devices import fastest_format
from model.errors import FivewsError
from model.grounding import Grounding
from model.passages import neighbourhood
from model.ranker import FILE, Features, answer_features, glance_features
from model.reading import Trace
from model.training.jobs import Job, trained_reader
from model.training.judged import Judged, Verdict, judged_questions
from model.training.lessons import Lesson, Target, examples
from model.training.likelihood import Packed, likelihoods

FOLDS = 5


@torch.inference_mode()
def as_drafts(generator: Generator, row: Judged) -> Iterator[tuple[Verdict, Draft]]:
    """Scored as if this generator had written them, so that labels outlive the one that did."""
    verdicts = {Target(verdict.prompt, verdict.question): verdict for verdict in row.labels}
    for example in examples(Lesson(row.article, tuple(verdicts)), generator.network.config, generator.tokenizer):
        found = likelihoods(generator.network, Packed.of([example], generator.once_only.device))
        for target, score, marks in zip(
            example.targets, found.scores[0].tolist(), found.marks[0].tolist(), strict=True
        ):
            trace = Trace((), score, (), target.prompt.answer)
            yield verdicts[target], Draft(target.question, target.prompt, trace, marks)


def described(generator: Generator, reader: Reader, row: Judged) -> Iterator[tuple[Verdict, dict[str, Features]]]:
    """What each pass knows of each question."""
    drafts, grounding = list(as_drafts(generator, row)), Grounding(row.article)
    asked = [(draft.question, neighbourhood(row.article, draft.prompt)) for _, draft in drafts]
    for (verdict, draft), evidence in zip(drafts, reader.read(reader.windower(row.article), asked), strict=True):
        known = glance_features(grounding, draft)
        yield verdict, {"glance": known, "answered": known | answer_features(evidence)}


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
    generator = Generator(weights.load_generator(job.out), reader.device, fastest_format(reader.device))
    articles, verdicts, known = zip(
        *(
            (number, verdict, passes)
            for number, row in enumerate(tqdm(rows, unit=" articles", disable=None))
            for verdict, passes in described(generator, reader, row)
        ),
        strict=True,
    )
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
