"""The labelled files of a data folder, as articles with questions. docs/training.md gives their formats."""

import gzip
import json
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import assets
from model.article import Article, Span, overlap
from model.bertpgn.prompts import Kind, Prompt
from model.errors import FivewsError
from model.segment import make_article

LABELS = Path(assets.__file__).parent / "labels"
LABELLED_WITHOUT_HEADLINE = 0.15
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


def prompt_of(row: dict[str, Any]) -> Prompt:
    start, end = row["passage"]
    return Prompt(Kind[row["kind"].upper()], (start, end), as_span(row["span"]))


def prompt_row(prompt: Prompt) -> dict[str, Any]:
    return {"kind": prompt.kind.name.lower(), "passage": prompt.passage, "span": prompt.span}


def label_of(row: dict[str, Any]) -> Label:
    return Label(row["kind"], row["question"], as_span(row["passage"]), as_span(row["span"]))


def labels_file(name: str) -> Path:
    return LABELS / f"{name}.jsonl.gz"


@lru_cache(1)
def sources(folder: Path) -> dict[str, dict[str, Any]]:
    """The training articles by id: whole where the folder has them so, and else their openings."""
    files = (folder / "news" / f"{name}.train.jsonl.gz" for name in ("questions", "articles"))
    rows = (row for file in files if file.exists() for row in read_rows(file))
    return {row["id"]: row for row in rows if not row["id"].endswith("-later")}


def labels_with_sources(folder: Path, name: str) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Our own labels hold no article text. Gives those whose articles the data folder has, which may be none."""
    if labels_file(name).exists() and (folder / "news" / "articles.train.jsonl.gz").exists():
        known = sources(folder)
        yield from ((row, known[row["id"]]) for row in read_rows(labels_file(name)) if row["id"] in known)


def keeps_headline(article_id: str) -> bool:
    return random.Random(article_id).random() > LABELLED_WITHOUT_HEADLINE


def shown_article(row: dict[str, Any], source: dict[str, Any]) -> Article:
    """As the labeller saw it: a mark holds only with the headline, or without."""
    return make_article(source["text"], source["title"] if row["headline"] else "")


def typed_questions(folder: Path) -> list[Labelled]:
    return [
        Labelled(shown_article(row, source), tuple(map(label_of, row["questions"])))
        for row, source in labels_with_sources(folder, "typed.train")
    ]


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


def news_votes(folder: Path, *, held_out: bool = False) -> list[Labelled]:
    """The data folder's, and our own, whose `sentences` are those that the labeller read."""
    rows = [(row, labelled_article(row)) for row in vote_rows(folder, held_out=held_out)]
    if not held_out:
        rows += [(row, labelled_article(source | row)) for row, source in labels_with_sources(folder, "votes.train")]
    return [
        Labelled(article, tuple(label for asked in row["questions"] for label in vote_labels(asked, article)))
        for row, article in rows
    ]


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
