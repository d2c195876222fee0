"""How examples reach the training loop: shuffled, mixed, batched by length, and made in other processes for a GPU."""

import os
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

import torch
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

T = TypeVar("T")
CPU = torch.device("cpu")
MOST_WORKERS = 14
BATCHES_AHEAD = 16  # for each worker, since it makes a pool of them at a time


@dataclass(frozen=True)
class Shard:
    """One worker's part of every data set."""

    seed: int = 0
    worker: int = 0
    workers: int = 1

    def of(self, rows: Sequence[T]) -> Sequence[T]:
        return rows[self.worker :: self.workers]

    def dice(self) -> random.Random:
        return random.Random(f"{self.seed} {self.worker}")

    def pools(self, rows: Sequence[T], size: int, rng: random.Random) -> Iterator[list[T]]:
        """The shard's rows, `size` at a time, in a new order for each epoch."""
        mine = self.of(rows) or rows
        while True:
            order = rng.sample(mine, len(mine))
            yield from (order[start : start + size] for start in range(0, len(order), size))


def length_batches(items: Sequence[T], size: Callable[[T], int], budget: int, rng: random.Random) -> list[list[T]]:
    """Items of like size together, at most `budget` padded tokens to a batch, the batches in random order."""
    batches: list[list[T]] = []
    for item in sorted(items, key=size):
        if not batches or (len(batches[-1]) + 1) * size(item) > budget:
            batches.append([])
        batches[-1].append(item)
    return rng.sample(batches, len(batches))


def pooled_batches(
    items: Iterator[T], size: Callable[[T], int], pool: int, budget: int, rng: random.Random
) -> Iterator[list[T]]:
    """A stream in batches, `pool` items sorted by size at a time."""
    while pooled := list(islice(items, pool)):
        yield from length_batches(pooled, size, budget, rng)


def mix(streams: Sequence[tuple[Iterator[T], float]], rng: random.Random) -> Iterator[T]:
    """Draws from endless streams, each by its share."""
    while True:
        yield next(rng.choices([stream for stream, _ in streams], [share for _, share in streams])[0])


def moved(batch: T, device: torch.device) -> T:
    """With the tensors of its named tuples on the device."""
    if isinstance(batch, Tensor):
        return batch.to(device, non_blocking=device.type == "cuda")  # type: ignore[return-value]
    return type(batch)(*(moved(part, device) for part in batch)) if hasattr(batch, "_fields") else batch  # type: ignore[attr-defined]


class Sharded(IterableDataset):
    def __init__(self, batches: Callable[[Shard], Iterator[Any]], seed: int) -> None:
        self.batches, self.seed = batches, seed

    def __iter__(self) -> Iterator[Any]:
        worker = get_worker_info()
        return self.batches(Shard(self.seed, worker.id, worker.num_workers) if worker else Shard(self.seed))


def feed(batches: Callable[[Shard], Iterator[T]], seed: int, device: torch.device) -> Iterator[T]:
    """One core can't lay out examples as fast as a GPU takes them."""
    forks = device.type == "cuda" and sys.platform == "linux"
    workers = min(len(os.sched_getaffinity(0)) - 1, MOST_WORKERS) if forks else 0
    loader = DataLoader(
        Sharded(batches, seed),
        batch_size=None,
        num_workers=workers,
        collate_fn=lambda batch: batch,
        prefetch_factor=BATCHES_AHEAD if workers else None,
        pin_memory=forks,
        multiprocessing_context="fork" if workers else None,
    )
    return (moved(batch, device) for batch in loader)
