"""The reader's recipe: the mix of its examples, and its loss."""

import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from model.backbone import load_tokenizer
from model.bertjoint.network import BertJoint
from model.bertjoint.windows import Batch, Windower
from model.training import reader_examples as made
from model.training.datasets import Labelled, news_questions, wikipedia_questions
from model.training.feed import CPU, Shard, length_batches, mix, moved, pooled_batches
from model.training.judged import Judged, judged_questions
from model.training.likelihood import chances, marks_loss
from model.training.own_labels import training_votes, typed_questions
from model.training.reader_examples import Example
from model.training.taught import Taught, taught_questions

Rows = Sequence[Labelled | Judged | Taught]
Maker = Callable[[Windower, Any, random.Random], Iterator[Example]]
ARTICLES_A_POOL = 30  # whose examples are shuffled together
TOKENS_A_POOLED_EXAMPLE = 10  # so a pool holds a dozen batches
DROPOUT = 0.1


class Packed(NamedTuple):
    windows: Batch
    answers: Tensor  # [B, 3] type, start and end
    marks: Tensor  # [B, 8]

    @classmethod
    def of(cls, batch: Sequence[Example]) -> "Packed":
        answers, marks = [(e.type, e.start, e.end) for e in batch], [chances(e.marks) for e in batch]
        return cls(Batch.of([e.window for e in batch], CPU), torch.tensor(answers), torch.tensor(marks))


def losses(network: BertJoint, packed: Packed) -> dict[str, Tensor]:
    logits = network(packed.windows)
    type_, start, end = (
        functional.cross_entropy(x, y, reduction="sum")
        for x, y in zip((logits.types, logits.start, logits.end), packed.answers.unbind(-1), strict=True)
    )
    return {"span": (start + end) / 2, "type": type_, "marks": marks_loss(logits.marks, packed.marks)}


def size(example: Example) -> int:
    return len(example.window.ids)


class ReaderRecipe:
    def __init__(self, network: BertJoint, folder: Path, batch_tokens: int) -> None:
        self.network, self.batch_tokens = network, batch_tokens
        self.tokenizer = load_tokenizer(network.config.backbone)
        for layer in network.bert.layers:
            layer.dropout.p = DROPOUT
        self.sets: list[tuple[Rows, Maker, float]] = [
            (taught_questions(folder), made.taught_examples, 0.4),
            (news_questions(folder, "train"), made.news_examples, 0.27),
            (judged_questions(folder, "train"), made.judged_examples, 0.13),
            (typed_questions(folder), made.typed_examples, 0.07),
            (training_votes(folder), made.vote_examples, 0.035),
            (wikipedia_questions(folder, "squad_du.train"), made.plain_examples, 0.07),
            (wikipedia_questions(folder, "nq.train"), made.plain_examples, 0.02),
            (wikipedia_questions(folder, "boolq.train"), made.plain_examples, 0.005),
        ]
        self.dev = self.pool(news_questions(folder, "dev"), made.news_examples, random.Random(0))

    def learning_rate(self, parameter: str) -> float:
        return 5e-4

    def pool(self, rows: Rows, make: Maker, rng: random.Random) -> list[Example]:
        windowers = [(Windower(row.article, self.tokenizer), row.labels) for row in rows]
        return [e for windower, labels in windowers for label in labels for e in make(windower, label, rng)]

    def stream(self, rows: Rows, make: Maker, shard: Shard, rng: random.Random) -> Iterator[Example]:
        for some in shard.pools(rows, ARTICLES_A_POOL, rng):
            pool = self.pool(some, make, rng)
            yield from rng.sample(pool, len(pool))

    def batches(self, shard: Shard) -> Iterator[Packed]:
        rng, pool = shard.dice(), self.batch_tokens // TOKENS_A_POOLED_EXAMPLE
        examples = mix([(self.stream(rows, make, shard, rng), share) for rows, make, share in self.sets if rows], rng)
        return map(Packed.of, pooled_batches(examples, size, pool, self.batch_tokens, rng))

    def loss(self, packed: Packed) -> Tensor:
        return torch.stack(list(losses(self.network, packed).values())).sum() / len(packed.marks)

    def figures(self) -> dict[str, float]:
        batches = length_batches(self.dev, size, self.batch_tokens, random.Random(0))
        parts = [losses(self.network, moved(Packed.of(batch), self.network.span.weight.device)) for batch in batches]
        return {f"dev_{name}_loss": round(sum(float(p[name]) for p in parts) / len(self.dev), 4) for name in parts[0]}
