"""`fivews train`: start a network afresh or from trained weights, run its recipe, and write the result."""

import filecmp
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from model import weights
from model.bertjoint.network import Config as ReaderConfig
from model.bertpgn.network import Config as GeneratorConfig
from model.devices import find_device
from model.errors import FivewsError
from model.training.generator import GeneratorRecipe
from model.training.loop import Run, train
from model.training.reader import ReaderRecipe

FILES = {"generator": weights.GENERATOR_FILE, "reader": weights.READER_FILE}
STEPS = {"generator": 8000, "reader": 5000}


@dataclass(frozen=True)
class Job:
    network: str  # generator or reader
    data: Path
    out: Path
    start: Path | None  # a weights folder to go on from, or none to start from the backbones
    steps: int | None = None
    rate: float = 1.0
    device: str | None = None


def run_job(job: Job) -> dict[str, Any]:
    """Train, and leave `job.out` a complete weights folder. Returns the run's record."""
    device, start = find_device(job.device), job.start
    file, checkpoint = FILES[job.network], job.out / f"{job.network}.checkpoint"
    origin, target = (start or weights.SHIPPED) / file, job.out / file
    if target.exists() and (target.samefile(origin) or not (checkpoint.exists() or filecmp.cmp(target, origin, False))):
        raise FivewsError(f"Training would replace {target}: give --out a new folder, and this one as --weights.")
    torch.manual_seed(0)
    recipe: GeneratorRecipe | ReaderRecipe
    if job.network == "generator":
        generator = weights.load_generator(start) if start else weights.new_generator(GeneratorConfig())
        recipe = GeneratorRecipe(generator, job.data)
        if not start:
            recipe.prepare()
    else:
        reader = weights.load_reader(start) if start else weights.new_reader(ReaderConfig())
        recipe = ReaderRecipe(reader, job.data)
    earlier = weights.read_header(start / file)["runs"] if start else []
    # Each run that goes on from another sees the data in a new order.
    run = Run(job.steps or STEPS[job.network], checkpoint, device, len(earlier), job.rate)
    record = {"steps": run.steps, "seed": run.seed, "rate": run.rate, **train(recipe, run)}
    weights.save(recipe.network, target, [*earlier, record])
    for other in (start or weights.SHIPPED).iterdir():
        if not (job.out / other.name).exists():
            shutil.copyfile(other, job.out / other.name)
    return record
