"""Train the teacher, and have it write assets/labels/taught.train.jsonl.gz afresh. See docs/training.md."""

import argparse
import json
from pathlib import Path

from tqdm import tqdm

from model import weights
from model.backbone import load_tokenizer
from model.bertpgn.generator import Generator
from model.devices import fastest_format, find_device
from model.training.datasets import read_rows, write_rows
from model.training.loop import Run, train
from model.training.own_labels import labels_file, sources
from model.training.teacher.network import BACKBONE, new_teacher
from model.training.teacher.recipe import TeacherRecipe
from model.training.teacher.teaching import pupils_drafts, sheets, teach

STEPS, BATCH_TOKENS = 1700, 24000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path, help="a folder for the pupil's drafts and the checkpoint, to resume from")
    parser.add_argument("--weights", type=Path, default=weights.SHIPPED, help="the pupil's folder")
    parser.add_argument("--backbone", default=BACKBONE, help="a BART on the Hugging Face hub")
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--batch", type=int, default=BATCH_TOKENS, help="tokens")
    arguments, device = parser.parse_args(), find_device()

    kept_out = {row["id"] for row in read_rows(labels_file("judged.tune"))}
    articles = [source for name, source in sources(arguments.data).items() if name not in kept_out]
    drafts = arguments.work / "drafts.jsonl.gz"
    if not drafts.exists():
        arguments.work.mkdir(parents=True, exist_ok=True)
        pupil = Generator(weights.load_generator(arguments.weights), device, fastest_format(device))
        write_rows(drafts, (pupils_drafts(pupil, source) for source in tqdm(articles, unit=" articles")))

    backbone = arguments.backbone
    recipe = TeacherRecipe(new_teacher(backbone), load_tokenizer(backbone), arguments.data, arguments.batch)
    figures = train(recipe, Run(arguments.steps, arguments.work / "teacher.checkpoint", device, origin=backbone))
    recipe.network.eval().requires_grad_(False).to(fastest_format(device))
    calibration, sorting = recipe.calibration()
    print(json.dumps(figures | sorting), flush=True)
    every = sheets(recipe, articles, {row["id"]: row["questions"] for row in read_rows(drafts)})
    write_rows(labels_file("taught.train"), teach(recipe, calibration, tqdm(every, unit=" batches")))


if __name__ == "__main__":
    main()
