"""The generator's recipe: which lessons it gets, how often and when."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import torch
from torch import Tensor

from model.backbone import load_tokenizer
from model.bertpgn.network import BertPgn
from model.bertpgn.prompts import Style
from model.training.datasets import news_questions, news_votes, wikipedia_questions
from model.training.judged import Judged
from model.training.lessons import Example, Lesson, examples, judged_lesson, labelled_lesson
from model.training.likelihood import likelihoods, loss
from model.training.loop import length_batches, mix
from model.training.vocabulary import generated_pieces, lower_case_pieces

HEADLINE_DROPOUT = 0.2  # pasted text often has none
SHARES = {Style.NEWS: 0.88, Style.NQ: 0.06, Style.SQUAD: 0.06}
JUDGED_SHARE, VOTES_SHARE = 1.6, 0.12  # on top of those
JUDGED_FROM = 0.3  # of the way through a run: they are fewer, and would be learned by heart
BATCH_TOKENS = 2200
ARTICLES_A_POOL = 200  # sorted by length together, so that a batch holds little padding


class GeneratorRecipe(ABC):
    def __init__(self, network: BertPgn, dev: Sequence[Lesson]) -> None:
        self.network, self.tokenizer = network, load_tokenizer(network.config.encoder)
        self.dev = [example for lesson in dev for example in examples(lesson, network.config, self.tokenizer)]

    @abstractmethod
    def prepare(self) -> None:
        """Before a first run, fit what is counted rather than learned."""

    @abstractmethod
    def batches(self, seed: int, steps: int) -> Iterator[list[Example]]: ...

    def learning_rate(self, parameter: str) -> float:
        return 2e-4 if parameter.startswith(("encoder.", "language_model.")) else 6e-4

    def batched(self, pool: list[Example], rng: random.Random) -> list[list[Example]]:
        return length_batches(pool, lambda example: example.size, BATCH_TOKENS, rng)

    def stream(self, lessons: Sequence[Lesson], seed: str, headline_dropout: float) -> Iterator[list[Example]]:
        for epoch in count():
            rng = random.Random(f"{seed} {epoch}")
            order = rng.sample(lessons, len(lessons))
            for start in range(0, len(order), ARTICLES_A_POOL):
                pool = []
                for lesson in order[start : start + ARTICLES_A_POOL]:
                    title = "" if rng.random() < headline_dropout else lesson.article.title
                    shown = replace(lesson, article=replace(lesson.article, title=title))
                    pool += examples(shown, self.network.config, self.tokenizer)
                yield from self.batched(pool, rng)

    def loss(self, batch: list[Example]) -> Tensor:
        return loss(self.network, batch)

    def figures(self) -> dict[str, float]:
        found = [likelihoods(self.network, batch) for batch in self.batched(self.dev, random.Random(0))]
        total, tokens = sum(float(f.totals.sum()) for f in found), sum(float(f.lengths.sum()) for f in found)
        return {"dev_nats_per_token": round(-total / tokens, 4)}


class NewsRecipe(GeneratorRecipe):
    """The shipped generator's."""

    def __init__(self, network: BertPgn, folder: Path, judged: Sequence[Judged]) -> None:
        self.sets = {
            Style.NEWS: news_questions(folder, "train"),
            Style.NQ: wikipedia_questions(folder, "nq.train"),
            Style.SQUAD: wikipedia_questions(folder, "squad_du.train"),
        }
        self.judged = [judged_lesson(row) for row in judged]
        self.disputes = [labelled_lesson(row, Style.NEWS) for row in news_votes(folder)]
        super().__init__(network, [labelled_lesson(row, Style.NEWS) for row in news_questions(folder, "dev")])

    @torch.no_grad()
    def prepare(self) -> None:
        """The output vocabulary, its prior, and the words' usual case."""
        size = self.network.config.output_words
        lower = lower_case_pieces(self.sets[Style.NEWS], self.tokenizer)
        counts = generated_pieces(self.sets[Style.NEWS] + self.sets[Style.SQUAD][::8], lower, self.tokenizer)
        chosen = [piece for piece, _ in counts.most_common(size)]
        chosen += [piece for piece in range(size) if piece not in counts][: size - len(chosen)]  # a small data set
        chosen.sort()
        self.network.vocabulary.copy_(torch.tensor(chosen))
        self.network.output_bias.copy_(prior([counts[piece] for piece in chosen]))
        self.network.usually_lower[sorted(lower)] = True

    def batches(self, seed: int, steps: int) -> Iterator[list[Example]]:
        streams = []
        for style, share in SHARES.items():
            lessons = [labelled_lesson(row, style) for row in self.sets[style]]
            streams.append((self.stream(lessons, f"{seed} {style}", HEADLINE_DROPOUT), share))
        yield from islice(mix(streams, seed), int(JUDGED_FROM * steps))
        if self.judged:  # a verdict holds for the headline that the judge saw
            streams.append((self.stream(self.judged, f"{seed} judged", 0), JUDGED_SHARE))
        if self.disputes:
            streams.append((self.stream(self.disputes, f"{seed} disputes", HEADLINE_DROPOUT), VOTES_SHARE))
        yield from mix(streams, seed)


def prior(counts: Sequence[int]) -> Tensor:
    frequency = torch.tensor(counts) + 1.0
    return (frequency / frequency.mean()).log()
