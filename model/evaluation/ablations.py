"""The paper's Table 3: a small copy of its network, trained whole and without each part for the same few steps."""

from pathlib import Path
from typing import Any

import torch

from model import weights
from model.bertpgn.generator import Generator
from model.bertpgn.prompts import Style
from model.devices import fastest_format
from model.evaluation import overlap
from model.pipeline import Pipeline
from model.training.loop import Run, train
from model.training.paper import ABLATIONS, NaturalQuestionsRecipe

STEPS, BATCH_TOKENS = 400, 2200
MOST_QUESTIONS = 300


def table(pipeline: Pipeline, folder: Path, first: int | None, out: Path) -> list[dict[str, Any]]:
    """The runs' checkpoints go to `out`, so that a second call resumes."""
    rows, device = [], pipeline.device
    for name, config in ABLATIONS.items():
        torch.manual_seed(0)
        recipe = NaturalQuestionsRecipe(weights.new_generator(config), folder, BATCH_TOKENS)
        recipe.prepare()
        figures = train(recipe, Run(STEPS, out / f"{name.replace(' ', '-')}.checkpoint", device))
        row: dict[str, Any] = {"network": name, "nats a token": round(figures["dev_nats_per_token"], 2)}
        generator = Generator(recipe.network, device, fastest_format(device))
        for kind in ("long", "short"):
            asked = overlap.part(folder, f"NQ, {kind} answers", first or MOST_QUESTIONS)
            scores = overlap.scores(list(overlap.written(generator, asked, Style.NQ)))
            row |= {f"{measure}, {kind}": scores[measure] for measure in ("BLEU-4", "ROUGE-L")}
        rows.append(row)
    return rows
