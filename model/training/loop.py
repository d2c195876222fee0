"""The one training loop. A recipe supplies the network, its batches, its loss and its dev figures."""

import json
import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, TypeVar

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from tqdm import tqdm

from model.devices import fastest_format
from model.errors import FivewsError

T = TypeVar("T")
WARM_UP_STEPS = 60
DECAY_SHARE = 0.7  # the rate is flat, then falls to zero over this last share of the steps
SECONDS_BETWEEN_CHECKPOINTS = 180


class Recipe(Protocol):
    @property
    def network(self) -> nn.Module: ...
    def learning_rate(self, parameter: str) -> float: ...
    def batches(self, seed: int, steps: int) -> Iterator[Any]: ...
    def loss(self, batch: Any) -> Tensor: ...
    def figures(self) -> dict[str, float]: ...


@dataclass(frozen=True)
class Run:
    steps: int
    checkpoint: Path
    device: torch.device
    seed: int = 0
    rate: float = 1.0  # scales the recipe's learning rates
    steps_between_figures: int = 1000
    origin: str = ""  # names the network and its start, so that another run's checkpoint is never resumed


def length_batches(items: Sequence[T], size: Callable[[T], int], budget: int, rng: random.Random) -> list[list[T]]:
    """Items of like size together, at most `budget` padded tokens to a batch, the batches in random order."""
    batches: list[list[T]] = []
    for item in sorted(items, key=size):
        if not batches or (len(batches[-1]) + 1) * size(item) > budget:
            batches.append([])
        batches[-1].append(item)
    return rng.sample(batches, len(batches))


def mix(streams: Sequence[tuple[Iterator[T], float]], seed: int) -> Iterator[T]:
    """Draws from endless streams, each by its share."""
    rng = random.Random(seed)
    while True:
        yield next(rng.choices([stream for stream, _ in streams], [share for _, share in streams])[0])


def pooled_batches(
    items: Iterator[T], size: Callable[[T], int], pool: int, budget: int, seed: int
) -> Iterator[list[T]]:
    """An endless stream in batches, `pool` items sorted by size at a time."""
    rng = random.Random(seed)
    while True:
        yield from length_batches(list(islice(items, pool)), size, budget, rng)


def schedule(step: int, steps: int) -> float:
    return min((step + 1) / WARM_UP_STEPS, 1.0, (steps - step) / (DECAY_SHARE * steps))


def save_checkpoint(run: Run, network: nn.Module, optimiser: torch.optim.Optimizer, step: int) -> None:
    tensors = dict(network.named_buffers())
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            tensors[name] = parameter.detach()
            tensors |= {f"{name}/{key}": value for key, value in optimiser.state[parameter].items()}
    run.checkpoint.parent.mkdir(parents=True, exist_ok=True)
    partial = run.checkpoint.with_suffix(".partial")
    save_file(tensors, partial, {"step": str(step), "origin": run.origin})
    partial.replace(run.checkpoint)  # a run that is killed mid-write keeps its last checkpoint


def load_checkpoint(run: Run, network: nn.Module, optimiser: torch.optim.Optimizer) -> int:
    with safe_open(run.checkpoint, "pt") as file:
        header = file.metadata()
    if header.get("origin", run.origin) != run.origin:
        raise FivewsError(f"{run.checkpoint} is another run's: give that run's options again, or a new --out folder.")
    tensors = load_file(run.checkpoint)
    network.load_state_dict({key: value for key, value in tensors.items() if "/" not in key}, strict=False)
    parameters = dict(network.named_parameters())
    for key, value in tensors.items():
        name, _, part = key.partition("/")
        if part:
            optimiser.state[parameters[name]][part] = value.to(parameters[name].device, copy=True)
    return int(header["step"])


def train(recipe: Recipe, run: Run) -> dict[str, float]:
    """Train to `run.steps`, from the checkpoint if there is one, and return the last dev figures."""
    network = recipe.network.to(run.device)
    groups: dict[tuple[float, bool], list[nn.Parameter]] = {}
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            groups.setdefault((run.rate * recipe.learning_rate(name), parameter.ndim == 2), []).append(parameter)
    optimiser = torch.optim.AdamW(
        [{"params": group, "peak": rate, "weight_decay": 0.01 * matrix} for (rate, matrix), group in groups.items()],
        betas=(0.9, 0.98),
        fused=True,
    )
    done = load_checkpoint(run, network, optimiser) if run.checkpoint.exists() else 0
    if done > run.steps:
        raise FivewsError(f"{run.checkpoint} is already at step {done}: give more --steps, or a new --out folder.")
    dtype = fastest_format(run.device)
    precision = torch.autocast(run.device.type, dtype, enabled=dtype != torch.float32)

    def figures() -> dict[str, float]:
        network.eval()
        with torch.no_grad(), precision:
            return recipe.figures()

    saved, recent = time.monotonic(), None
    batches = islice(recipe.batches(run.seed, run.steps), done, run.steps)  # replayed: the order survives a resume
    progress = tqdm(batches, initial=done, total=run.steps, unit="step", mininterval=5, smoothing=0.02)
    for step, batch in enumerate(progress, done):
        torch.manual_seed(run.seed * run.steps + step)
        network.train()
        for group in optimiser.param_groups:
            group["lr"] = group["peak"] * schedule(step, run.steps)
        with precision:
            loss = recipe.loss(batch)
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        recent = loss.item() if recent is None else 0.98 * recent + 0.02 * loss.item()
        progress.set_postfix(loss=f"{recent:.3f}", refresh=False)
        if time.monotonic() - saved > SECONDS_BETWEEN_CHECKPOINTS or step + 1 == run.steps:
            save_checkpoint(run, network, optimiser, step + 1)
            saved = time.monotonic()
        if (step + 1) % run.steps_between_figures == 0 and step + 1 < run.steps:
            progress.write(f"step {step + 1}: {json.dumps(figures())}")
    return figures()
