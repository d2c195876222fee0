"""Good questions made bad, so that the reader learns to refuse what a weak generator or a mistaken person asks."""

import random
import re

NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*|(?<= )\d[\d,.]*\d")


def false_premise(question: str, article: str, passage: str, rng: random.Random) -> str | None:
    """The question with one name or number swapped for another of the article's, or with two names' roles swapped."""
    names = [name for name in NAME.findall(question) if name.split()[-1] in passage]
    if not names:
        return None
    name = rng.choice(names)
    rivals = [
        other
        for other in NAME.findall(article)
        if other[0].isdigit() == name[0].isdigit() and not any(w in question or w in passage for w in other.split())
    ]
    return question.replace(name, rng.choice(rivals), 1) if rivals else None


def garbled(question: str, passage: str, rng: random.Random) -> str:
    """The question cut off, with a piece repeated, or with a piece of the passage pasted into it."""
    words, source = question.rstrip("?").split(), re.findall(r"[\w'$%-]+", passage) or ["the"]
    cut, start = rng.randrange(1, max(len(words) - 1, 2)), rng.randrange(len(source))
    pasted = source[start : start + rng.randint(2, 5)]
    again = rng.randrange(len(words))
    words = rng.choice(
        [
            words[:cut] + pasted + words[cut + rng.randint(1, 3) :],
            words[: cut + 1] + pasted,
            words[:cut] + words[cut + 2 :] if cut + 2 < len(words) else words[:2],
            words + words[again : again + 3],
        ]
    )
    return " ".join(words) + "?"


def typed(question: str) -> str:
    """As people type into a search box."""
    return question.lower().rstrip("?")
