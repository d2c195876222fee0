"""The words that carry a question's meaning."""

import re

FUNCTION_WORDS = frozenset(
    """a about after against an and any are as at be been before being between by can could did do does during for from
    had has have he her him his how if in into is it its may might more most much many not of off on or out over s
    shall she should so than that the their them there these they this those to under up was were what when where
    which who whom whose why will with would""".split()  # noqa: SIM905
)
STEM_LETTERS = 5
FRAME_STEMS = frozenset({"say", "said", "known"})  # of words that frame a question on any topic


def stem(word: str) -> str:
    """Cut short, so that "resigned" meets "resignation"."""
    return word.removesuffix("s")[:STEM_LETTERS]


def stemmed(text: str) -> list[str]:
    return [word if word in FUNCTION_WORDS else stem(word) for word in re.findall(r"\w+", text.casefold())]


def content_stems(text: str) -> frozenset[str]:
    return frozenset(stem(word) for word in re.findall(r"\w+", text.casefold()) if word not in FUNCTION_WORDS)


def likeness(a: str, b: str) -> float:
    """The share of two questions' topic words that both have."""
    stems, other = content_stems(a) - FRAME_STEMS, content_stems(b) - FRAME_STEMS
    return len(stems & other) / len(stems | other) if stems or other else 1.0


def similar(a: str, b: str) -> bool:
    """Whether two questions ask much the same."""
    return likeness(a, b) >= (0.6 if a.split()[0] == b.split()[0] else 0.8)
