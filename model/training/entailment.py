"""The entailment model's recipe: from inference between sentences to a news passage's side on a question."""

import random
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from model.backbone import load_tokenizer
from model.training.datasets import Labelled, news_questions, vote_rows, voted
from model.training.feed import Shard, length_batches, mix, pooled_batches
from model.training.own_labels import training_votes
from model.yesno.entailment import Inference, as_statement, pair

KINDS = ("yes", "no", "none")
EXAMPLES_A_POOL = 600


class Example(NamedTuple):
    ids: list[int]
    side: int  # among KINDS


class EntailmentRecipe:
    def __init__(self, network: Inference, folder: Path, batch_tokens: int) -> None:
        self.network, self.tokenizer = network, load_tokenizer(network.config.backbone)
        self.batch_tokens, votes = batch_tokens, training_votes(folder)
        self.sets = [
            (self.examples(votes, "yes"), 0.25),
            (self.examples(votes, "no"), 0.25),
            (self.examples(votes, "none"), 0.3),
            (self.examples(news_questions(folder, "train"), "yes", "no"), 0.2),
        ]
        self.dev = self.examples([voted(row) for row in vote_rows(folder, held_out=True)], "yes", "no")

    def examples(self, rows: Sequence[Labelled], *kinds: str) -> list[Example]:
        return [
            Example(pair(row.article.slice(x.passage), as_statement(x.question), self.tokenizer), KINDS.index(x.kind))
            for row in rows
            for x in row.labels
            if x.passage and x.kind in kinds
        ]

    def learning_rate(self, parameter: str) -> float:
        return 4e-4

    def batches(self, shard: Shard) -> Iterator[list[Example]]:
        rng = shard.dice()
        streams = [(chain.from_iterable(shard.pools(rows, len(rows), rng)), share) for rows, share in self.sets if rows]
        return pooled_batches(mix(streams, rng), lambda e: len(e.ids), EXAMPLES_A_POOL, self.batch_tokens, rng)

    def loss(self, batch: list[Example]) -> Tensor:
        logits = self.network([example.ids for example in batch])
        return functional.cross_entropy(logits, torch.tensor([e.side for e in batch], device=logits.device))

    def figures(self) -> dict[str, float]:
        """How often a held-out passage that takes a side is given the right one."""
        right = sum(
            side == example.side
            for batch in length_batches(self.dev, lambda e: len(e.ids), self.batch_tokens, random.Random(0))
            for side, example in zip(self.network([e.ids for e in batch])[:, :2].argmax(1).tolist(), batch, strict=True)
        )
        return {"held_out_side_right": round(right / max(len(self.dev), 1), 4)}
