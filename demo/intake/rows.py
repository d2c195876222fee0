"""The rows of a .jsonl batch: {"id", "title", "text", "url", "questions"}, of which only "text" is required."""

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from demo.intake.decoding import too_large
from demo.intake.wrapping import paragraphs_of
from model.article import Article
from model.errors import FivewsError
from model.limits import MAX_SOURCE_BYTES
from model.segment import clean_line, clean_lines, clean_question, make_article, require_within_limits


@dataclass(frozen=True)
class Item:
    id: str
    article: Article
    questions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Failure:
    id: str
    error: str


def printable(name: str) -> str:
    return name if name.isprintable() else clean_line(name)


def read_rows(source: str, stream: "io.BufferedReader[Any]") -> Iterator[Item | Failure]:
    lines = io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)), errors="surrogateescape")
    number = rows = 0
    while line := lines.readline(MAX_SOURCE_BYTES + 1):
        number += 1
        if line.isspace():
            continue
        rows += 1
        name = source
        try:
            row = _parse(line)
            name = source if row.get("id") in (None, "") else printable(str(row["id"]))
            yield Item(name, _article(row), _questions(row))
        except FivewsError as error:
            yield Failure(name, f"Line {number} of {source}: {error}")
        while line and not line.endswith("\n"):  # the rest of a row that was too large
            line = lines.readline(MAX_SOURCE_BYTES)
    if not rows:
        raise FivewsError('The batch has no rows: put one {"id", "title", "text"} object on each line.')


def _parse(line: str) -> dict[str, Any]:
    if len(line) > MAX_SOURCE_BYTES:
        raise too_large("row")
    try:
        row = json.loads(line.lstrip("\ufeff").encode())  # files joined end to end have a byte-order mark each
    except UnicodeError:
        raise FivewsError("The row isn't UTF-8: save the file in that encoding.") from None
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict):
        raise FivewsError('The row isn\'t a valid JSON object: put one {"id", "title", "text"} object on each line.')
    return row


def _article(row: dict[str, Any]) -> Article:
    text, title, url = row.get("text"), row.get("title") or "", row.get("url") or ""
    for name, value in (("text", text), ("title", title), ("url", url)):
        if not isinstance(value, str):
            raise FivewsError(f"The row's \"{name}\" is missing or isn't a string: give it as one.")
    require_within_limits(row["text"])
    # No line is dropped, as it would be from pasted text: a row may carry offsets into its text.
    return make_article("\n".join(paragraphs_of(clean_lines(row["text"]))), title, url)


def _questions(row: dict[str, Any]) -> tuple[str, ...]:
    entries = row.get("questions") or []
    if isinstance(entries, list):
        questions: list[Any] = [entry.get("question") if isinstance(entry, dict) else entry for entry in entries]
        if all(isinstance(question, str) for question in questions):
            return tuple(map(clean_question, questions))
    raise FivewsError('The row\'s "questions" has the wrong form: give a list of {"question": "..."} objects.')
