"""The paper's own configuration and recipe, and a small copy of both for its ablations."""

import random
from collections import Counter
from dataclasses import replace
from math import ceil
from pathlib import Path

import torch

from model.backbone import load_tokenizer
from model.bertpgn.network import BertPgn, Config
from model.bertpgn.prompts import Style
from model.tokens import Tokens
from model.training.datasets import Labelled
from model.training.feed import length_batches
from model.training.generator import GeneratorRecipe, prior
from model.training.lessons import Example, Lesson, labelled_lesson
from model.training.natural_questions import natural_questions
from model.training.vocabulary import lower_case_pieces

PAPER = Config(
    encoder="google-bert/bert-base-uncased",
    encoder_layers=12,
    frozen_encoder_layers=0,
    frozen_words=False,
    language_model="google-bert/bert-base-uncased",
    language_model_layers=12,
    language_model_reads_source=False,
    tags_in_encoder=True,
    decoder_inner=3072,
    output_words=30522,
    context_tokens=500,
    question_tokens=50,
)
EPOCHS, BATCH_PAIRS, LEARNING_RATE = 20, 10, 5e-5

SMALL = replace(
    PAPER,
    encoder=Config.encoder,
    encoder_layers=6,
    frozen_words=True,
    language_model=Config.language_model,
    language_model_layers=6,
    decoder_inner=768,
    context_tokens=160,
    question_tokens=24,
)
ABLATIONS = {
    "full model": SMALL,
    "no pointer": replace(SMALL, pointer=False),
    "no BERT language model": replace(SMALL, language_model_layers=0),
    "no type ids": replace(SMALL, answer_tags=False),
    "no BERT initialisation": replace(SMALL, pretrained_encoder=False),
    "two-layer encoder": replace(SMALL, encoder_layers=2),
}


class NaturalQuestionsRecipe(GeneratorRecipe):
    """The paper's data, at the learning rates and batch size that suit a small network and a short run."""

    def __init__(self, network: BertPgn, folder: Path, batch_tokens: int) -> None:
        def lesson(row: Labelled, *_: random.Random) -> Lesson:
            return labelled_lesson(row, style=Style.NQ)

        self.rows, validation = natural_questions(folder)
        self.tokenizer = load_tokenizer(network.config.encoder)
        super().__init__(network, [(self.rows, lesson, 1)], [lesson(row) for row in validation], batch_tokens)

    @torch.no_grad()
    def prepare(self) -> None:
        asked = (f"{label.question}?" for row in self.rows for label in row.labels)
        counts = Counter(piece for question in asked for piece in Tokens.of(question, self.tokenizer).ids)
        self.network.output_bias.copy_(prior([counts[piece] for piece in self.network.vocabulary.tolist()]))
        self.network.usually_lower[sorted(lower_case_pieces(self.rows, self.tokenizer, in_questions=False))] = True


class PaperRecipe(NaturalQuestionsRecipe):
    @property
    def steps(self) -> int:
        return EPOCHS * ceil(sum(len(row.labels) for row in self.rows) / BATCH_PAIRS)

    def learning_rate(self, parameter: str) -> float:
        return LEARNING_RATE

    def batched(self, pool: list[Example], rng: random.Random) -> list[list[Example]]:
        return length_batches(pool, lambda _: 1, BATCH_PAIRS, rng)
