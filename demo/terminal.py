"""Results as text for people. Intake has already removed the control characters that a terminal would obey."""

import math
import shutil
import textwrap
from typing import Any

Row = dict[str, Any]
WIDEST = 100
ANSWER_PREFIXES = {"yes": "Yes. ", "no": "No. ", "none": "The article doesn't answer this."}
SIDE_NAMES = {"yes": "For", "no": "Against", "neutral": "Neutral"}
NO_FACT_CHECK = "This counts what passages say, not what is true. A model sorts them, and can be wrong."
BAR_SIGNS, BAR_WIDTH = {"yes": "+", "no": "-", "neutral": "."}, 30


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


def votes(row: Row) -> str:
    names = [source["title"] or str(source["id"]) for source in row["sources"]]
    lines = [*(wrapped(name, f"[{n}] " if names[1:] else "") for n, name in enumerate(names, 1)), ""]
    for question in row["questions"]:
        found = [wrapped(question["error"], "  ", "  ")] if "error" in question else tally(question, len(names) > 1)
        lines += [wrapped(question["question"]), *found, ""]
    return "\n".join(lines)


def tally(question: Row, with_sources: bool) -> list[str]:
    counts, passages = question["tally"], question["passages"]
    notes = [NO_FACT_CHECK] if question["votes"] else []
    if not counts["yes"] + counts["no"]:
        notes.insert(0, "No passage takes a side on this.")
    if passages["read"] < passages["all"]:
        notes.append(f"Only the {passages['read']} most relevant of {passages['all']} passages were read.")
    lines = [wrapped(" ".join(notes), "  ", "  ")]
    if total := sum(counts.values()):
        bar = "".join(sign * math.ceil(BAR_WIDTH * counts[side] / total) for side, sign in BAR_SIGNS.items())
        lines.insert(
            0, f"  [{bar}] " + ", ".join(f"{counts[side]} {name.lower()}" for side, name in SIDE_NAMES.items())
        )
    for side, name in SIDE_NAMES.items():
        lines += ["", f"  {name}"] if counts[side] else []
        for vote in (vote for vote in question["votes"] if vote["vote"] == side):
            sources = "".join(f" [{n + 1}]" for n in (vote["source_index"], *vote["repeated_in"]) if with_sources)
            lines.append(wrapped(vote["text"] + sources, "    > ", "      "))
    return lines


def fields(row: Row) -> str:
    return ", ".join(f"{name} {value}" for name, value in row.items())


def table(row: Row) -> str:
    """In Markdown, as the docs have it."""
    names = list(row["rows"][0])
    lines = [names, ["---"] * len(names), *([cell(entry[name]) for name in names] for entry in row["rows"])]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def cell(value: object) -> str:
    return "" if value is None else str(value)
