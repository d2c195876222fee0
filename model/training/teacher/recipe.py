"""The teacher's recipe: it imitates the labels and the judge's corrections, and its critic learns the judge's marks."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from model.bertjoint.windows import CLS, SEP
from model.bertpgn.inputs import Framer
from model.bertpgn.prompts import Prompt
from model.marks import FAULTS, MARKS
from model.training.datasets import news_questions
from model.training.generator import Course, WriterRecipe
from model.training.judged import judged_questions
from model.training.lessons import Example, Lesson, Target, judged_lesson, labelled_lesson
from model.training.likelihood import UNKNOWN, Likelihoods, Packed, chances, loss
from model.training.own_labels import training_votes
from model.training.teacher.network import Memory, Teacher

START, QUESTION_MARK = SEP, 116  # in BART's vocabulary, which is RoBERTa's
CONTEXT_TOKENS, QUESTION_TOKENS = 288, 28
HELD_OUT_EVERY = 12  # of the judged articles, to calibrate the critic on


def signs(found: Likelihoods) -> Tensor:
    """What a question's marks are told from: the critic, and how likely the teacher finds it."""
    return torch.cat([found.marks, found.scores[..., None], found.totals[..., None] / 10], -1)


class TeacherRecipe(WriterRecipe[Teacher]):
    def __init__(self, network: Teacher, tokenizer: Tokenizer, folder: Path, batch_tokens: int) -> None:
        self.tokenizer, judged = tokenizer, [judged_lesson(row) for row in judged_questions(folder, "train")]
        self.held_out = [
            replace(lesson, targets=tuple(target for target in lesson.targets if target.marks))
            for lesson in judged[::HELD_OUT_EVERY]
        ]
        courses: list[Course] = [
            (news_questions(folder, "train"), labelled_lesson, 0.6),
            ([lesson for n, lesson in enumerate(judged) if n % HELD_OUT_EVERY], lambda lesson, _: lesson, 0.385),
            (training_votes(folder), labelled_lesson, 0.015),
        ]
        dev = [labelled_lesson(row) for row in news_questions(folder, "dev")]
        super().__init__(network, courses, dev, batch_tokens)

    def learning_rate(self, parameter: str) -> float:
        return 1e-3 if parameter.startswith(("encoder.types", "kinds", "critic")) else 7e-5

    def examples(self, lesson: Lesson) -> list[Example]:
        """One for each prompt, with all its questions."""
        grouped: defaultdict[Prompt, list[Target]] = defaultdict(list)
        for target in lesson.targets:
            grouped[target.prompt].append(target)
        made = []
        for context in Framer(lesson.article, self.tokenizer).contexts(list(grouped), CONTEXT_TOKENS, 1):
            ids = np.where(context.offsets[:, 1] > 0, context.ids, SEP)  # the framer's separators are BERT's
            ids[0] = CLS
            targets = tuple(grouped[context.prompts[0]])
            made.append(Example(replace(context, ids=ids), targets, tuple(self.tokens(t.question) for t in targets)))
        return made

    def tokens(self, question: str) -> list[int]:
        words = self.tokenizer.encode(question.rstrip(" ?"), add_special_tokens=False).ids
        return [*words[:QUESTION_TOKENS], QUESTION_MARK]

    def likelihoods(self, packed: Packed, memory: Memory | None = None) -> Likelihoods:
        network = self.network
        logits, marks = network(
            memory or network.encode(packed.contexts),
            network.caches(),
            packed.history(START, 1)[..., 0],
            packed.positions,
            packed.visible(),
        )
        nats = functional.cross_entropy(logits.flatten(0, 1), packed.tokens.flatten(), reduction="none")
        return packed.summed(-nats.float().view_as(packed.tokens), torch.ones_like(packed.tokens).bool(), marks)

    def loss(self, packed: Packed) -> Tensor:
        return loss(self.likelihoods(packed), packed, ranking_weight=0)

    def calibration(self) -> tuple[Tensor, dict[str, float]]:
        """Weights [8, signs + 1] from a question's signs to its marks' log-odds, and how well those sort questions."""
        batches = self.batched([e for lesson in self.held_out for e in self.examples(lesson)], random.Random(0))
        known = np.concatenate([rows for batch in batches for rows in unpadded(signs(self.found(batch)), batch)])
        truths = np.array([chances(target.marks) for batch in batches for e in batch for target in e.targets])
        weights = np.zeros((len(MARKS), known.shape[1] + 1))
        for row, truth in zip(weights, truths.T, strict=True):
            model = LogisticRegression(max_iter=1000).fit(known[truth != UNKNOWN], truth[truth != UNKNOWN])
            row[:] = *model.coef_[0], *model.intercept_
        no_fault = -np.logaddexp(0, known @ weights[:, :-1].T + weights[:, -1])[:, : len(FAULTS)].sum(1)
        good = (truths[:, : len(FAULTS)] == 0).all(1)
        return torch.tensor(weights).float(), {"held_out_good_auc": round(float(roc_auc_score(good, no_fault)), 3)}


def unpadded(values: Tensor, batch: Sequence[Example]) -> list[np.ndarray]:
    return [rows[: len(example.targets)] for rows, example in zip(values.cpu().numpy(), batch, strict=True)]
