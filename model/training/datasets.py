"""The labelled files of a data folder, as articles with questions. docs/training.md gives their formats."""

import gzip
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from model.article import Article, Span, overlap
from model.errors import FivewsError

UNLISTED_EVERY = 5
HELD_OUT_EVERY = 5  # of the articles with votes, to fit the tally's rule on the networks' unpractised output


@dataclass(frozen=True)
class Label:
    kind: str  # intro, long, short, yes, no or none
    question: str
    passage: Span | None
    span: Span | None = None


@dataclass(frozen=True)
class Labelled:
    article: Article
    labels: tuple[Label, ...]


def read_rows(path: Path) -> Iterator[dict[str, Any]]:
    if not path.is_file():
        raise FivewsError(f"There is no file {path}: docs/training.md lists what a data folder holds.")
    with gzip.open(path, "rb") as lines:
        yield from map(json.loads, lines)


def write_rows(path: Path, rows: Iterable[dict[str, Any]]) -> None:
    lines = "".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows)
    path.write_bytes(gzip.compress(lines.encode(), 6, mtime=0))


def as_span(pair: list[int] | None) -> Span | None:
    return (pair[0], pair[1]) if pair else None


def label_of(row: dict[str, Any]) -> Label:
    return Label(row["kind"], row["question"], as_span(row["passage"]), as_span(row["span"]))


def labelled_article(row: dict[str, Any]) -> Article:
    sentences = tuple((start, end) for start, end in row["sentences"])
    return Article(row["title"] or "", row["text"], ((0, len(row["text"])),), sentences)


def news_questions(folder: Path, split: str) -> list[Labelled]:
    return [
        Labelled(labelled_article(row), tuple(map(label_of, row["questions"])))
        for row in read_rows(folder / "news" / f"questions.{split}.jsonl.gz")
    ]


def vote_labels(asked: dict[str, Any], article: Article) -> list[Label]:
    """A neutral passage has the kind `none`, and keeps its place. So do a few sentences that have no vote."""
    listed = [
        (vote["vote"].replace("neutral", "none"), (vote["passage"][0], vote["passage"][1])) for vote in asked["votes"]
    ]
    unlisted = [span for span in article.sentences if not any(overlap(span, passage) for _, passage in listed)]
    votes = [*listed, *(("none", span) for span in unlisted[1::UNLISTED_EVERY])]
    return [Label(kind, asked["question"], passage) for kind, passage in votes]


def vote_rows(folder: Path, *, held_out: bool) -> list[dict[str, Any]]:
    rows = read_rows(folder / "news" / "votes.train.jsonl.gz")
    return [row for number, row in enumerate(rows, 1) if (number % HELD_OUT_EVERY == 0) == held_out]


def voted(row: dict[str, Any]) -> Labelled:
    article = labelled_article(row)
    return Labelled(article, tuple(label for asked in row["questions"] for label in vote_labels(asked, article)))


def paragraph(title: str, text: str) -> Article:
    """It counts as one sentence."""
    return Article(title, text, ((0, len(text)),), ((0, len(text)),))


def wikipedia_questions(folder: Path, name: str) -> list[Labelled]:
    """A file of `qa/`. Each context holds all the questions that were asked of it."""
    grouped: dict[tuple[str, str], list[Label]] = {}
    for row in read_rows(folder / "qa" / f"{name}.jsonl.gz"):
        passage = None if row["kind"] == "none" else (0, len(row["context"]))
        question = " ".join(row["question"].split())  # one of SQuAD's holds 25,000 spaces
        label = Label(row["kind"], question, passage, as_span(row.get("span")))
        grouped.setdefault((row.get("title") or "", row["context"]), []).append(label)
    return [Labelled(paragraph(title, text), tuple(labels)) for (title, text), labels in grouped.items()]
