"""`fivews train`: start a network afresh or from trained weights, run its recipe, and write the result."""

import filecmp
import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch

from model import weights
from model.bertjoint.network import Config as ReaderConfig
from model.bertjoint.reader import Reader
from model.bertpgn.network import Config as GeneratorConfig
from model.devices import fastest_format, find_device
from model.errors import FivewsError
from model.training.entailment import EntailmentRecipe
from model.training.generator import GeneratorRecipe, NewsRecipe
from model.training.loop import Run, train
from model.training.paper import PAPER, PaperRecipe
from model.training.reader import ReaderRecipe

FILES = {"generator": weights.GENERATOR_FILE, "reader": weights.READER_FILE, "entailment": weights.ENTAILMENT_FILE}
FIRST_STEPS = {"generator": 7000, "reader": 3000, "entailment": 1400}  # from the backbones
FURTHER_STEPS = {"generator": 7000, "reader": 1700}  # not the entailment model, which would learn its labels by heart
FURTHER_RATE = 0.1  # the shipped weights come of batches twenty times as large, and a higher rate undoes that
BATCH_TOKENS = {"generator": 2200, "reader": 2000, "entailment": 1600}  # for a CPU; a GPU takes far more


@dataclass(frozen=True)
class Job:
    network: str  # the part to train
    data: Path
    out: Path
    start: Path | None  # a weights folder to go on from, or none to start from the backbones
    steps: int | None = None
    rate: float | None = None
    device: str | None = None
    paper: bool = False  # the generator in the paper's configuration, on its data
    batch: int | None = None  # tokens


def complete(job: Job) -> None:
    """Give `job.out` whatever it lacks of a whole weights folder."""
    job.out.mkdir(parents=True, exist_ok=True)
    for file in (job.start or weights.SHIPPED).iterdir():
        if file.suffix in (".safetensors", ".json") and not (job.out / file.name).exists():
            shutil.copyfile(file, job.out / file.name)


def trained_reader(job: Job) -> Reader:
    """The one in `job.out`, for the small models that are fitted to its output."""
    complete(job)
    device = find_device(job.device)
    return Reader(weights.load_reader(job.out), device, fastest_format(device))


def make_recipe(job: Job) -> GeneratorRecipe | ReaderRecipe | EntailmentRecipe:
    start, batch = job.start, job.batch or BATCH_TOKENS[job.network]
    if job.network == "entailment":
        return EntailmentRecipe(weights.new_inference(), job.data, batch)
    if job.network == "reader":
        reader = weights.load_reader(start) if start else weights.new_reader(ReaderConfig())
        return ReaderRecipe(reader, job.data, batch)
    config = PAPER if job.paper else GeneratorConfig()
    generator = weights.load_generator(start) if start else weights.new_generator(config)
    if job.paper and generator.config != PAPER:
        raise FivewsError(f"{start} was not trained with --preset paper: leave out --weights, or the preset.")
    recipe = (PaperRecipe if job.paper else NewsRecipe)(generator, job.data, batch)
    if not start:
        recipe.prepare()
    return recipe


def run_job(job: Job) -> dict[str, Any]:
    """Train a network, and leave `job.out` a whole weights folder. Returns the run's record."""
    device = find_device(job.device)
    start = job.start if job.network in FURTHER_STEPS else None
    file, checkpoint = FILES[job.network], job.out / f"{job.network}.checkpoint"
    origin, target = (job.start or weights.SHIPPED) / file, job.out / file
    earlier = weights.read_header(origin)["runs"] if start else []
    both_exist = target.exists() and origin.exists()
    is_origin, is_copy = both_exist and target.samefile(origin), both_exist and filecmp.cmp(target, origin, False)
    if is_origin or target.resolve() == origin.resolve() or (target.exists() and not (checkpoint.exists() or is_copy)):
        raise FivewsError(f"Training would replace {target}: give --out a new folder, and this one as --weights.")
    torch.manual_seed(0)
    recipe = make_recipe(job)
    usual = recipe.steps if isinstance(recipe, PaperRecipe) else (FURTHER_STEPS if start else FIRST_STEPS)[job.network]
    rate = job.rate or (FURTHER_RATE if start else 1.0)
    lineage = json.dumps([asdict(recipe.network.config), earlier], sort_keys=True)
    # Each run that goes on from another sees the data in a new order.
    run = Run(job.steps or usual, checkpoint, device, len(earlier), rate, origin=lineage)
    figures = train(recipe, run)
    record = {"steps": run.steps, "seed": run.seed, "rate": run.rate, "batch": recipe.batch_tokens, **figures}
    weights.save(recipe.network, target, [*earlier, record])
    complete(job)
    return record
