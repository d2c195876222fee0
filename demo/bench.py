"""`fivews bench`: the seconds that each stage takes on whole articles, warm, beside other systems'."""

import gzip
import json
import shlex
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from typing import Any

from tqdm import tqdm

from demo.intake.sources import Failure, Item
from demo.results import result_row
from demo.samples import samples
from model.errors import FivewsError
from model.pipeline import Pipeline
from model.stopwatch import stage, timing

STAGES = ("extract", "segment", "encode", "search", "read", "select", "render")
TYPED = "What will happen next?"


def timed_readings(pipeline: Pipeline, items: Iterator[Item | Failure]) -> Iterator[tuple[Item, dict[str, float]]]:
    while True:
        with timing() as seconds:
            with stage("extract"):
                item = next(items, None)
            if item is None:
                return
            if isinstance(item, Failure):
                raise FivewsError(f"{item.id}: {item.error}")
            reading = pipeline.suggest(item.article)
            with stage("render"):
                json.dumps(result_row(item.id, reading, 0))
        began = time.perf_counter()
        pipeline.ask(item.article, [TYPED])
        yield item, {**seconds, "whole": sum(seconds.values()), "typed": time.perf_counter() - began}


def seconds_of(command: str, items: Sequence[Item]) -> list[float]:
    """Another system's own warm times. It gets the articles as one more argument, and prints a row for each."""
    rows = ({"id": item.id, "title": item.article.title, "text": item.article.text} for item in items)
    with TemporaryDirectory() as folder:
        articles = Path(folder) / "articles.jsonl.gz"
        articles.write_bytes(gzip.compress("".join(json.dumps(row) + "\n" for row in rows).encode()))
        try:
            printed = subprocess.run([*shlex.split(command), articles], stdout=subprocess.PIPE, check=True).stdout
            return [float(json.loads(line)["seconds"]) for line, _ in zip(printed.splitlines(), items, strict=True)]
        except (OSError, subprocess.CalledProcessError, ValueError, KeyError, TypeError) as error:
            raise FivewsError(
                f'{command!r} failed: it must take a .jsonl.gz file, and print a JSON line with "seconds" for each row.'
            ) from error


def table(pipeline: Pipeline, items: Iterator[Item | Failure], against: Sequence[str]) -> list[dict[str, Any]]:
    pipeline.suggest(samples()[0].article)
    timed = list(tqdm(timed_readings(pipeline, items), unit=" articles", disable=None, leave=False))
    if not timed:
        raise FivewsError("There is no article to time: give a file that has some.")
    names = {name: name for name in STAGES} | {"whole": "whole reading", "typed": "one typed question"}
    times = {label: [seconds[name] for _, seconds in timed] for name, label in names.items()}
    times |= {command: seconds_of(command, [item for item, _ in timed]) for command in against}
    whole = fmean(times["whole reading"])
    return [
        {
            "work": label,
            "median seconds": round(median(seconds), 3),
            "mean seconds": round(fmean(seconds), 3),
            "times a reading": round(fmean(seconds) / whole, 2),
        }
        for label, seconds in times.items()
    ]
