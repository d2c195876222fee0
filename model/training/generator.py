"""The generator's recipe: which lessons it gets, and how often."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor, nn

from model.backbone import load_tokenizer
from model.bertpgn.network import BertPgn
from model.bertpgn.prompts import Style
from model.training.datasets import news_questions, wikipedia_questions
from model.training.feed import Shard, length_batches, mix
from model.training.judged import judged_questions
from model.training.lessons import Example, Lesson, examples, judged_lesson, labelled_lesson, taught_lesson
from model.training.likelihood import Likelihoods, Packed, likelihoods, loss
from model.training.own_labels import training_votes
from model.training.taught import taught_questions
from model.training.vocabulary import generated_pieces, lower_case_pieces

Writer = TypeVar("Writer", bound=nn.Module)
Course = tuple[Sequence[Any], Callable[[Any, random.Random], Lesson], float]  # rows, their lessons, share of the steps
BATCHES_A_POOL = 6  # sorted by length together, so that a batch holds little padding


class WriterRecipe(ABC, Generic[Writer]):
    """For any network that writes questions."""

    def __init__(self, network: Writer, courses: Sequence[Course], dev: Sequence[Lesson], batch_tokens: int) -> None:
        self.network, self.courses, self.batch_tokens = network, courses, batch_tokens
        self.dev = [example for lesson in dev for example in self.examples(lesson)]

    @abstractmethod
    def examples(self, lesson: Lesson) -> list[Example]: ...

    @abstractmethod
    def likelihoods(self, packed: Packed) -> Likelihoods: ...

    def batched(self, pool: list[Example], rng: random.Random) -> list[list[Example]]:
        return length_batches(pool, lambda example: example.size, self.batch_tokens, rng)

    def stream(self, course: Course, shard: Shard, rng: random.Random) -> Iterator[Packed]:
        (rows, lesson, _), pool, size = course, [], 0
        for (row,) in shard.pools(rows, 1, rng):
            pool += (new := self.examples(lesson(row, rng)))
            size += sum(example.size for example in new)
            if size >= BATCHES_A_POOL * self.batch_tokens:
                yield from map(Packed.of, self.batched(pool, rng))
                pool, size = [], 0

    def batches(self, shard: Shard) -> Iterator[Packed]:
        rng = shard.dice()
        return mix([(self.stream(course, shard, rng), course[2]) for course in self.courses if course[0]], rng)

    def loss(self, packed: Packed) -> Tensor:
        return loss(self.likelihoods(packed), packed)

    def found(self, batch: Sequence[Example]) -> Likelihoods:
        return self.likelihoods(Packed.of(batch, next(self.network.parameters()).device))

    def figures(self) -> dict[str, float]:
        found = [self.found(batch) for batch in self.batched(self.dev, random.Random(0))]
        total, tokens = sum(float(f.totals.sum()) for f in found), sum(float(f.lengths.sum()) for f in found)
        return {"dev_nats_per_token": round(-total / tokens, 4)}


class GeneratorRecipe(WriterRecipe[BertPgn]):
    @abstractmethod
    def prepare(self) -> None:
        """Before a first run, fit what is counted rather than learned."""

    def learning_rate(self, parameter: str) -> float:
        return 2e-4 if parameter.startswith(("encoder.", "language_model.")) else 6e-4

    def examples(self, lesson: Lesson) -> list[Example]:
        return examples(lesson, self.network.config, load_tokenizer(self.network.config.encoder))

    def likelihoods(self, packed: Packed) -> Likelihoods:
        return likelihoods(self.network, packed)


class NewsRecipe(GeneratorRecipe):
    """The shipped generator's."""

    def __init__(self, network: BertPgn, folder: Path, batch_tokens: int) -> None:
        self.news, self.squad = news_questions(folder, "train"), wikipedia_questions(folder, "squad_du.train")
        courses: list[Course] = [
            (taught_questions(folder), taught_lesson, 0.75),
            (self.news, labelled_lesson, 0.12),
            (judged_questions(folder, "train"), lambda row, _: judged_lesson(row), 0.07),
            (training_votes(folder), labelled_lesson, 0.004),
            (wikipedia_questions(folder, "nq.train"), partial(labelled_lesson, style=Style.NQ), 0.018),
            (self.squad, partial(labelled_lesson, style=Style.SQUAD), 0.038),
        ]
        dev = [labelled_lesson(row) for row in news_questions(folder, "dev")]
        super().__init__(network, courses, dev, batch_tokens)

    @torch.no_grad()
    def prepare(self) -> None:
        """The output vocabulary, its prior, and the words' usual case."""
        size, tokenizer = self.network.config.output_words, load_tokenizer(self.network.config.encoder)
        lower = lower_case_pieces(self.news, tokenizer)
        counts = generated_pieces(self.news + self.squad[::8], lower, tokenizer)
        chosen = [piece for piece, _ in counts.most_common(size)]
        chosen += [piece for piece in range(size) if piece not in counts][: size - len(chosen)]  # a small data set
        chosen.sort()
        self.network.vocabulary.copy_(torch.tensor(chosen))
        self.network.output_bias.copy_(prior([counts[piece] for piece in chosen]))
        self.network.usually_lower[sorted(lower)] = True


def prior(counts: Sequence[int]) -> Tensor:
    frequency = torch.tensor(counts) + 1.0
    return (frequency / frequency.mean()).log()
