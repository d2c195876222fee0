"""What each command does. A command's docstring is its help, and it returns the exit status."""

import json
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from demo import terminal
from demo.intake.sources import Failure, Item, read_sources
from demo.results import result_row
from model.errors import FivewsError
from model.language import require_readable
from model.reading import Reading

if TYPE_CHECKING:
    from model.pipeline import Pipeline

Command = Callable[[Namespace], int]
Row = dict[str, Any]
TRAINED = ("generator", "reader")
EVALUATED = ("answers",)


class ModelsUnavailable(FivewsError):
    """Unlike a fault in one source, this ends the command."""


@cache
def load_pipeline(weights: Path | None, device: str | None) -> "Pipeline":
    from model.pipeline import Pipeline

    try:
        return Pipeline(weights, device)
    except FivewsError as error:
        raise ModelsUnavailable(str(error)) from error


def print_row(row: Row, as_json: bool, for_people: Callable[[Row], str]) -> None:
    if as_json:  # JSON is UTF-8 whatever the terminal's encoding
        with tqdm.external_write_mode():
            sys.stdout.buffer.write(json.dumps(row, ensure_ascii=False).encode() + b"\n")
    elif "error" in row:
        tqdm.write(f"fivews: {row['id']}: {row['error']}", file=sys.stderr)
    else:
        tqdm.write(for_people(row).encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))
    sys.stdout.flush()


def each_source(arguments: Namespace, work: Callable[[Item], Row], for_people: Callable[[Row], str]) -> int:
    """Print each article's row as soon as it is ready. A source that fails is reported, and the rest go on."""
    status = 0
    for item in tqdm(read_sources(arguments.sources), unit=" articles", delay=8, disable=None, leave=False):
        try:
            row = {"id": item.id, "error": item.error} if isinstance(item, Failure) else work(item)
        except ModelsUnavailable:
            raise
        except FivewsError as error:
            row = {"id": item.id, "error": str(error)}
        status |= "error" in row
        print_row(row, arguments.json, for_people)
    return status


def each_reading(arguments: Namespace, read: Callable[["Pipeline", Item], Reading]) -> int:
    def work(item: Item) -> Row:
        require_readable(item.article)  # before the models load, so that the refusal is quick
        pipeline, began = load_pipeline(arguments.weights, arguments.device), time.perf_counter()
        return result_row(item.id, read(pipeline, item), time.perf_counter() - began)

    return each_source(arguments, work, terminal.reading)


def serve(arguments: Namespace) -> int:
    from demo import page

    page.serve(arguments.host, arguments.port, arguments.weights, arguments.device)
    return 0


def extract(arguments: Namespace) -> int:
    """print the article as fivews reads it; loads no model"""
    return each_source(
        arguments,
        lambda item: {"id": item.id, "title": item.article.title, "text": item.article.text},
        terminal.article,
    )


def suggest(arguments: Namespace) -> int:
    """suggest questions, best first, each with its answer"""
    return each_reading(arguments, lambda models, item: models.suggest(item.article, arguments.count, arguments.focus))


def ask(arguments: Namespace) -> int:
    """answer questions in the article's own words"""

    def read(pipeline: "Pipeline", item: Item) -> Reading:
        if not (questions := arguments.question or item.questions):
            raise FivewsError('There is no question to answer: give one with -q "QUESTION".')
        return pipeline.ask(item.article, questions)

    return each_reading(arguments, read)


def train(arguments: Namespace) -> int:
    """train weights from a data folder; run it again to resume"""
    from model.training.jobs import Job, run_job
    from model.weights import SHIPPED

    start = None if arguments.from_scratch else arguments.weights or SHIPPED
    for part in [arguments.only] if arguments.only else TRAINED:
        job = Job(part, arguments.data, arguments.out, start, arguments.steps, arguments.rate, arguments.device)
        print_row({"trained": part, **run_job(job), "weights": str(job.out)}, arguments.json, terminal.fields)
    return 0


def evaluate(arguments: Namespace) -> int:
    """measure the weights on a data folder's dev files"""
    from model.evaluation import answers

    tables = {"answers": answers.table}
    for name in [arguments.only] if arguments.only else EVALUATED:
        rows = tables[name](load_pipeline(arguments.weights, arguments.device), arguments.data, arguments.first)
        print_row({"table": name, "rows": rows}, arguments.json, terminal.table)
    return 0
