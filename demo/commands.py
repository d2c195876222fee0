"""What each command does. A command's docstring is its help, and it returns the exit status."""

import json
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from tqdm import tqdm

from demo import terminal
from demo.intake.sources import Failure, Item, read_sources
from demo.results import result_row, votes_row
from demo.terminal import Row
from model.errors import FivewsError
from model.language import require_readable
from model.reading import Reading
from model.segment import clean_question
from model.yesno.detector import NOT_YES_NO, is_yes_no

if TYPE_CHECKING:
    from model.pipeline import Pipeline

Command = Callable[[Namespace], int]
TRAINED = ("generator", "reader", "entailment", "ranker", "votes")
EVALUATED = ("answers", "detector", "votes")
FROM_THE_PAPER = ("overlap", "news-la", "correlations", "ablations")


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


def report(arguments: Namespace, id: str, work: Callable[[], Row | None], for_people: Callable[[Row], str]) -> int:
    """Print the row that the work gives, or its error."""
    try:
        row = work()
    except ModelsUnavailable:
        raise
    except FivewsError as error:
        row = {"id": id, "error": str(error)}
    if row is None:
        return 0
    print_row(row, arguments.json, for_people)
    return int(any("error" in part for part in (row, *row.get("questions", ()))))


def each_source(arguments: Namespace, work: Callable[[Item], Row | None], for_people: Callable[[Row], str]) -> int:
    """Print each article's row as soon as it is ready. A source that fails is reported, and the rest go on."""

    def row_of(item: Item | Failure) -> Row | None:
        return {"id": item.id, "error": item.error} if isinstance(item, Failure) else work(item)

    status = 0
    for item in tqdm(read_sources(arguments.sources), unit=" articles", delay=8, disable=None, leave=False):
        status |= report(arguments, item.id, partial(row_of, item), for_people)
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
        return pipeline.ask(item.article, arguments.question or own_questions(item))

    return each_reading(arguments, read)


def own_questions(item: Item) -> Sequence[str]:
    if not item.questions:
        raise FivewsError('There is no question to answer: give one with -q "QUESTION".')
    return item.questions


def votes(arguments: Namespace) -> int:
    """count the passages for and against a yes/no question"""
    if not arguments.question:
        return each_source(arguments, lambda item: tallied(arguments, own_questions(item), [item]), terminal.votes)
    items: list[Item] = []

    def gather(item: Item) -> None:
        require_readable(item.article)
        items.append(item)

    status = each_source(arguments, gather, terminal.votes)
    if items:
        status |= report(arguments, items[0].id, partial(tallied, arguments, arguments.question, items), terminal.votes)
    return status


def tallied(arguments: Namespace, questions: Sequence[str], items: Sequence[Item]) -> Row:
    """A row may mix yes/no questions with others, each of which gets an error of its own."""
    ids, articles = [item.id for item in items], [item.article for item in items]
    questions = [clean_question(question) for question in questions]
    if not any(map(is_yes_no, questions)):
        raise FivewsError(NOT_YES_NO)
    voter, began = load_pipeline(arguments.weights, arguments.device).voter, time.perf_counter()
    entries = [
        voter.tally(asked, articles).as_json(ids) if is_yes_no(asked) else {"question": asked, "error": NOT_YES_NO}
        for asked in questions
    ]
    return votes_row(ids, articles, entries, time.perf_counter() - began)


def train(arguments: Namespace) -> int:
    """train weights from a data folder; run it again to resume"""
    from model.training.jobs import Job, run_job
    from model.training.ranker import train_ranker
    from model.training.votes import train_votes
    from model.weights import SHIPPED

    paper = arguments.preset == "paper"
    if paper and arguments.only not in (None, "generator"):
        raise FivewsError("--preset paper is for the generator alone: leave out --only, or the preset.")
    start = None if arguments.from_scratch else arguments.weights or (None if paper else SHIPPED)
    every_part = ("generator",) if paper else TRAINED
    for part in [arguments.only] if arguments.only else every_part:
        settings = {name: getattr(arguments, name) for name in ("steps", "rate", "batch", "device")}
        job = Job(part, arguments.data, arguments.out, start, paper=paper, **settings)
        record = {"ranker": train_ranker, "votes": train_votes}.get(part, run_job)(job)
        print_row({"trained": part, **record, "weights": str(job.out)}, arguments.json, terminal.fields)
    return 0


def evaluate(arguments: Namespace) -> int:
    """measure the weights on a data folder's dev files"""
    from model.evaluation import ablations, answers, news_la, overlap, votes

    tables: dict[str, Callable[[Pipeline, Path, int | None], list[Row]]] = {
        "answers": answers.table,
        "detector": votes.detector_table,
        "votes": votes.table,
        "overlap": overlap.table,
        "news-la": partial(news_la.table, out=arguments.out),
        "correlations": news_la.correlations,
        "ablations": partial(ablations.table, out=arguments.out),
    }
    for name in [arguments.only] if arguments.only else FROM_THE_PAPER if arguments.paper else EVALUATED:
        rows = tables[name](load_pipeline(arguments.weights, arguments.device), arguments.data, arguments.first)
        print_row({"table": name, "rows": rows}, arguments.json, terminal.table)
    return 0


def bench(arguments: Namespace) -> int:
    """time each stage of a reading, and other systems on the same articles"""
    from demo.bench import table

    items = islice(read_sources(arguments.sources), arguments.first)
    rows = table(load_pipeline(arguments.weights, arguments.device), items, arguments.against)
    print_row({"table": "seconds", "rows": rows}, arguments.json, terminal.table)
    return 0
