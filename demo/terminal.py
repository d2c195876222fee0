"""Results as text for people. Intake has already removed the control characters that a terminal would obey."""

import shutil
import textwrap
from typing import Any

Row = dict[str, Any]
WIDEST = 100
ANSWER_PREFIXES = {"yes": "Yes. ", "no": "No. ", "none": "The article doesn't answer this."}


def wrapped(text: str, first: str = "", rest: str = "") -> str:
    width = min(shutil.get_terminal_size().columns, WIDEST)
    return textwrap.fill(" ".join(text.split()), width, initial_indent=first, subsequent_indent=rest)


def article(row: Row) -> str:
    return f"{row['title']}\n\n{row['text']}\n".lstrip("\n")


def reading(row: Row) -> str:
    lines = [wrapped(row["title"] or str(row["id"])), ""]
    for number, question in enumerate(row["questions"], 1):
        answer = question["answer"]
        lines += [
            wrapped(question["question"], f"{number:>2}. ", "    "),
            wrapped(ANSWER_PREFIXES.get(answer["kind"], "") + answer["text"], "    > ", "    > "),
            f"    answerability {question['answerability']:.1f}, granularity {question['granularity']:.1f}",
            "",
        ]
    return "\n".join(lines if row["questions"] else [*lines, "No good question came of this text.", ""])


def fields(row: Row) -> str:
    return ", ".join(f"{name} {value}" for name, value in row.items())


def table(row: Row) -> str:
    """In Markdown, as the docs have it."""
    names = list(row["rows"][0])
    lines = [names, ["---"] * len(names), *([cell(entry[name]) for name in names] for entry in row["rows"])]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def cell(value: object) -> str:
    return "" if value is None else str(value)
