"""The lines above a pasted article's body: section, headline, byline and date."""

import re

HEADLINE_CHARACTERS = 200
HEADLINE_WORDS = 25
LINES_OF_CREDITS = 5

_SENTENCE_END = re.compile(r"[.?!…。؟।][\"”’')\]]*$")
_STOP = re.compile(r"(?:[.…。।][\"”’')\]]*|[:,;]|[?!][\"”])$")
_ABBREVIATION = re.compile(r"(?:\b[A-Za-z]\.[A-Za-z]|\b(?:Jr|Inc|Corp))\.$")
_BYLINE = re.compile(r"(?:(?:[A-Z]\w+ )?[Bb]y|BY|Author):? [A-Z]")
_JOB = re.compile(r"\b(?:staff writer|reporter|correspondent|editor|columnist)$", re.IGNORECASE)
_DATE = re.compile(
    r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d|\b\d+[-/.]\d+[-/.]\d+\b"
    r"|\d (?:min(?:ute)?s?|hours?|days?) (?:read|ago)",
    re.IGNORECASE,
)
# All the lower-case words that a byline or a date line has; a sentence ("By Monday, it had gone") has others.
_CREDIT_WORDS = frozenset(
    """by and for in at on with of the de van von der bin al staff writer reporter correspondent editor columnist senior
    chief news published updated posted last first min mins minute minutes hour hours day days read ago a p m am
    pm""".split()  # noqa: SIM905
)


def split_masthead(paragraphs: list[str], title: str = "") -> tuple[str, list[str]]:
    """The headline (`title`, if that is known) and the body. The credits between them are dropped."""
    top = paragraphs[: LINES_OF_CREDITS + 2]
    start = 0
    if not title and len(top) > 1:
        has_section = len(top) > 2 and len(top[0].split()) <= 2 and len(top[1].split()) > 3 and _is_headline(top[1])
        first = int(has_section and _is_headline(top[0]))
        is_signed = bool(_BYLINE.match(top[1])) and is_credit(top[1]) and len(top[0]) <= HEADLINE_CHARACTERS
        if _is_headline(top[first]) or (is_signed and not is_credit(top[0])):
            title, start = top[first], first + 1
    end = start + LINES_OF_CREDITS
    body = [line for line in paragraphs[start:end] if not is_credit(line)] + paragraphs[end:]
    return (title, body) if body else ("", paragraphs)


def ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-8:]))


def is_credit(line: str) -> bool:
    """Whether it is a byline or a date line."""
    if len(line) > HEADLINE_CHARACTERS or not (_BYLINE.match(line) or _JOB.search(line) or _DATE.search(line)):
        return False
    others = [word for word in re.findall(r"\b[a-z]+", line) if word not in _CREDIT_WORDS]
    if re.match(r"(?:By|BY):? |(?:[A-Z]\S+ ){1,2}[A-Z]\S+, ", line) and not _DATE.match(line):
        return not others or (len(others) <= 2 and bool(_JOB.search(line)))
    # A headline in title case can hold a date or end in "Editor" too, but has more words of its own.
    names = [word for word in re.findall(r"\b[A-Z][a-z]+", line) if word.lower() not in _CREDIT_WORDS]
    return not others and len(names) <= 3


def _is_headline(line: str) -> bool:
    if len(line) > HEADLINE_CHARACTERS or len(line.split()) > HEADLINE_WORDS or is_credit(line):
        return False
    if line.endswith(("?", "!", "...", "…")) or _ABBREVIATION.search(line):  # so may a lead, which is longer
        return len(line.split()) <= 15
    return not _STOP.search(line)
