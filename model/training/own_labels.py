"""The labels in assets/labels, joined to the data folder's articles. docs/training.md lists the files."""

import random
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import assets
from model.article import Article
from model.bertpgn.prompts import Kind, Prompt
from model.segment import make_article
from model.training.datasets import Labelled, as_span, label_of, read_rows, vote_rows, voted

LABELS = Path(assets.__file__).parent / "labels"
LABELLED_WITHOUT_HEADLINE = 0.15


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


def article_to_label(source: dict[str, Any]) -> Article:
    return shown_article({"headline": keeps_headline(source["id"])}, source)


def prompt_of(row: dict[str, Any]) -> Prompt:
    start, end = row["passage"]
    return Prompt(Kind[row["kind"].upper()], (start, end), as_span(row["span"]))


def prompt_row(prompt: Prompt) -> dict[str, Any]:
    return {"kind": prompt.kind.name.lower(), "passage": prompt.passage, "span": prompt.span}


def typed_questions(folder: Path) -> list[Labelled]:
    return [
        Labelled(shown_article(row, source), tuple(map(label_of, row["questions"])))
        for row, source in labels_with_sources(folder, "typed.train")
    ]


def training_votes(folder: Path) -> list[Labelled]:
    """The data folder's that aren't held out, and our own, whose `sentences` are those that the labeller read."""
    own = (source | row for row, source in labels_with_sources(folder, "votes.train"))
    return [voted(row) for row in (*vote_rows(folder, held_out=False), *own)]
