"""Natural Questions as Google publishes it, whole or simplified, cut to pairs as in the paper's section 4."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

from model.training.datasets import Label, Labelled, paragraph, read_rows, wikipedia_questions

HTML_TAG = re.compile(r"</?[A-Za-z]\w*(?:_colspan=\S+)?>")
VALIDATION_EVERY = 10
MOST_VALIDATION = 1000  # it is scored every thousand steps


def title_of(row: dict[str, Any]) -> str:
    """The simplified files have it only in the page's address."""
    named = row.get("document_title") or parse_qs(urlsplit(row["document_url"]).query).get("title", [""])[0]
    return named.replace("_", " ")


def pairs(row: dict[str, Any]) -> Iterator[Labelled]:
    """One for each annotation whose long answer is a paragraph, unlike a table or a list."""
    tokens = row["document_text"].split(" ") if "document_text" in row else [t["token"] for t in row["document_tokens"]]

    def text(start: int, end: int) -> str:
        return " ".join(token for token in tokens[start:end] if not HTML_TAG.fullmatch(token))

    for annotation in row["annotations"]:
        start, end = annotation["long_answer"]["start_token"], annotation["long_answer"]["end_token"]
        if start < 0 or tokens[start] != "<P>" or not (context := text(start, end)).strip():
            continue
        span = None
        if shorts := annotation["short_answers"]:
            first, last = min(s["start_token"] for s in shorts), max(s["end_token"] for s in shorts)
            span = len(text(start, last)) - len(text(first, last)), len(text(start, last))
        label = Label("short" if span else "long", row["question_text"], (0, len(context)), span)
        yield Labelled(paragraph(title_of(row), context), (label,))


def natural_questions(folder: Path) -> tuple[list[Labelled], list[Labelled]]:
    """To train on and to validate on: the official training files in the folder, or else its `qa/nq.train`."""
    files = sorted(folder.rglob("*nq-train*.jsonl.gz"))
    official = [pair for file in files for row in read_rows(file) for pair in pairs(row)]
    rows = official or wikipedia_questions(folder, "nq.train")
    held_out = rows[::VALIDATION_EVERY][:MOST_VALIDATION]
    return [row for index, row in enumerate(rows) if index % VALIDATION_EVERY] or rows, held_out
