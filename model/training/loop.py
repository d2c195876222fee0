"""The one training loop. A recipe supplies the network, its batches, its loss and its dev figures."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Protocol

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from tqdm import tqdm

from model.devices import fastest_format
from model.errors import FivewsError
from model.training.feed import Shard, feed

WARM_UP_STEPS = 100
DECAY_SHARE = 0.7  # the rate is flat, then falls to zero over this last share of the steps
SECONDS_BETWEEN_CHECKPOINTS = 180
STEPS_BETWEEN_LOSSES = 20  # reading one makes the CPU wait for a GPU


class Recipe(Protocol):
    @property
    def network(self) -> nn.Module: ...
    def learning_rate(self, parameter: str) -> float: ...
    def batches(self, shard: Shard) -> Iterator[Any]: ...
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


def schedule(step: int, steps: int) -> float:
    return min((step + 1) / WARM_UP_STEPS, 1.0, (steps - step) / (DECAY_SHARE * steps))


def mixed_precision(device: torch.device) -> torch.autocast:
    dtype = fastest_format(device)
    return torch.autocast(device.type, dtype, enabled=dtype != torch.float32)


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
    precision = mixed_precision(run.device)

    def figures() -> dict[str, float]:
        network.eval()
        with torch.no_grad(), precision:
            return recipe.figures()

    saved, recent = time.monotonic(), torch.zeros((), device=run.device)
    batches = islice(feed(recipe.batches, run.seed, run.device), done, run.steps)  # replayed, to keep their order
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
        recent.lerp_(loss.detach().float(), max(0.02, 1 / (step - done + 1)))
        if step % STEPS_BETWEEN_LOSSES == 0:
            progress.set_postfix(loss=f"{recent.item():.3f}", refresh=False)
        if time.monotonic() - saved > SECONDS_BETWEEN_CHECKPOINTS or step + 1 == run.steps:
            save_checkpoint(run, network, optimiser, step + 1)
            saved = time.monotonic()
        if (step + 1) % run.steps_between_figures == 0 and step + 1 < run.steps:
            progress.write(f"step {step + 1}: {json.dumps(figures())}")
    return figures()
