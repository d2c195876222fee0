"""Good questions made bad or careless, so that the reader learns which to refuse and which to answer all the same."""

import random
import re

NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*|(?<= )\d[\d,.]*\d")
LAST_PHRASE = re.compile(r"((?:\S+ ){3,}\S+) (?:in|of|at|for|about|on|from|during|after) .+")


def false_premise(question: str, article: str, passage: str, rng: random.Random) -> str | None:
    """The question with one name or number swapped for another of the article's."""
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


def terse(question: str) -> str:
    """Without its last phrase, as someone asks who has the article in front of them."""
    return LAST_PHRASE.sub(r"\1?", question)


def typed(question: str) -> str:
    """As people type into a search box."""
    return question.lower().rstrip("?")
