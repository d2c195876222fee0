"""Articles from addresses, pasted text, files and batches."""

import gzip
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from model.article import Article
from model.errors import FivewsError
from model.segment import clean_question, make_article


@dataclass(frozen=True)
class Item:
    id: str
    article: Article
    questions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Failure:
    id: str
    error: str


def article_from_input(typed: str) -> Article:
    return make_article(typed)


def article_from_file(name: str, data: bytes) -> Article:
    return make_article(data.decode("utf-8", "replace"))


def read_sources(sources: Iterable[str]) -> Iterator[Item | Failure]:
    for source in sources:
        try:
            if ".jsonl" in source:
                with (gzip.open if source.endswith(".gz") else open)(source, "rb") as lines:
                    for row in map(json.loads, lines):
                        questions = tuple(clean_question(q["question"]) for q in row.get("questions", []))
                        yield Item(row["id"], make_article(row["text"], row.get("title") or ""), questions)
            else:
                yield Item(source, article_from_file(source, Path(source).read_bytes()))
        except (FivewsError, OSError) as error:
            yield Failure(source, str(error))
