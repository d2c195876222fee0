"""Plain words, for the word lists that the tally consults."""

import re


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


NEGATIONS = word_set("no not never nor neither none nobody nothing cannot without")


def plain_words(text: str) -> list[str]:
    """In lower case and without punctuation. "Doesn't" is "does", "not"."""
    return re.findall(r"\w+", re.sub(r"n['’]t\b", " not", text.casefold()))
