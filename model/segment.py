"""Text to Article: normalise once, then find the paragraphs and sentences."""

import re
from collections.abc import Iterator
from itertools import islice

import sentencex

from model.article import Article, Span
from model.errors import FivewsError
from model.limits import (
    MAX_ARTICLE_CHARACTERS,
    MAX_ARTICLE_WORDS,
    MAX_QUESTION_CHARACTERS,
    MAX_SENTENCE_CHARACTERS,
    MAX_TITLE_CHARACTERS,
)
from model.stopwatch import stage

_LINE_END = re.compile(r"\r\n?|[\v\f\x85\u2028]")
_TERMINAL_ESCAPE = re.compile(
    r"\x1b\[[0-?]{0,64}[ -/]{0,4}[@-~]"  # colours and cursor moves
    r"|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)"  # window titles, links, the clipboard
)
# Controls, soft hyphens, byte-order marks, direction overrides and non-characters.
# Joiners stay: emoji and several scripts need them.
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]")
# Published text has these, so make_article keeps them among words: labelled rows count them in their offsets.
_ZERO_WIDTH = dict.fromkeys(map(ord, "\u200b\u2060"))
_SPACES = re.compile(r"[^\S\n]{2,}|[^\S\n ]")
_WORD = re.compile(r"\S+")

# sentencex keeps a quotation or a bracket whole, but news quotes run to many sentences: hide the marks from it.
_QUOTES_AS_SPACES = str.maketrans(dict.fromkeys('"“”‘«»()[]', " "))
# Where sentencex breaks and news style goes on: "Ms. Ruiz", "then-Sen. Lee", "9 p.m. ET", "Nov. 2, 2004", "so ... on".
_GOES_ON = re.compile(
    r"\b(?:Mr|Mrs|Ms|Mx|Dr|Prof|Rev|Sen|Rep|Gov|Lt|Gen|Col|Maj|Capt|Sgt|Cpl|Adm|Det|Supt|Atty|Mt|Ft|vs?)\.\n"
    r"|\b(?:Spc|Pfc|Pvt|Cmdr|Cdr|Brig|Ens|Insp|Ofc|Amb|Pres|Sens|Reps|Govs|Drs|Msgr|Fr|Hon)\.\n"
    r"|\b(?:Nos?|Prop|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\.\n\d"
    r"|\b[ap]\.m\.\n(?:[(\d]|[A-Z]{1,3}T\b|UTC|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|[A-Z][a-z]{2,4}\. "
    r"|Eastern|Central|Mountain|Pacific|(?:March|April|May|June|July) \d)"
    r"|[?!][\"”’']\n(?:[A-Z]\S* ){1,4}(?:said|says|asked|asks|wrote|added|shouted)(?:[.,]| (?:in|on|at|of|to)\b)"
    r"|\n\W*$|\n[.,;:—–]|[\w,]\n"
)
_WINDOW, _CONTEXT = 1000, 100
_GAPS_BEST_FIRST = (". ", "? ", "! ", "; ", ": ", " — ", " – ", ", ", " ")


@stage("segment")
def make_article(text: str, title: str = "", url: str = "") -> Article:
    """Each line of `text` is a paragraph. Clean text comes back unchanged, so offsets into it still hold."""
    require_within_limits(text)
    lines = [line for line in clean_lines(text) if without_zero_width(line).strip()]
    if not lines:
        raise FivewsError("There is no text to read: give a news article or its address.")
    text = "\n\n".join(lines)
    paragraphs = tuple(match.span() for match in re.finditer(r"[^\n]+", text))
    sentences = tuple(
        (offset + start, offset + end)
        for (offset, _), line in zip(paragraphs, lines, strict=True)
        for sentence in _sentences(line)
        for start, end in _short_pieces(line, sentence)
    )
    return Article(_limited_line(title, "title", MAX_TITLE_CHARACTERS), text, paragraphs, sentences, clean_line(url))


def clean_question(question: str) -> str:
    question = _limited_line(question, "question", MAX_QUESTION_CHARACTERS)
    if not question:
        raise FivewsError("The question is empty: type what you want to know.")
    return question


def clean_lines(text: str) -> list[str]:
    """The lines of `text`, blank ones included, with single spaces and nothing that a terminal would obey."""
    # Surrogates in pairs become their character, and lone ones U+FFFD.
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    text = _LINE_END.sub("\n", text).replace("\u2029", "\n\n")
    text = _INVISIBLE.sub("", _TERMINAL_ESCAPE.sub("", text))
    return [line.strip() for line in _SPACES.sub(" ", text).split("\n")]


def clean_line(text: str) -> str:
    return " ".join(filter(None, clean_lines(without_zero_width(text))))


def without_zero_width(text: str) -> str:
    return text.translate(_ZERO_WIDTH)


def require_within_limits(text: str) -> None:
    if len(text) > MAX_ARTICLE_CHARACTERS:
        limit = f"{MAX_ARTICLE_CHARACTERS:,} characters"
    elif next(islice(_WORD.finditer(text), MAX_ARTICLE_WORDS, None), None):
        limit = f"{MAX_ARTICLE_WORDS:,} words"
    else:
        return
    raise FivewsError(f"The text is longer than the limit of {limit}: give one article, or a part of it.")


def _limited_line(text: str, what: str, limit: int) -> str:
    if len(text) > MAX_ARTICLE_CHARACTERS or len(line := clean_line(text)) > limit:
        raise FivewsError(f"The {what} is longer than the limit of {limit} characters: shorten it.")
    return line


def _sentences(paragraph: str) -> Iterator[Span]:
    start = 0
    for last in _sentence_ends(paragraph.translate(_QUOTES_AS_SPACES)):
        end = paragraph.find(" ", last, last + 5)  # past the closing marks
        if end > start and _breaks_at(paragraph, end):
            yield start, end
            start = end + 1
    yield start, len(paragraph)


def _sentence_ends(paragraph: str) -> Iterator[int]:
    """In windows, since sentencex takes quadratic time on text without spaces."""
    for start in range(0, len(paragraph), _WINDOW):
        offset = max(0, start - _CONTEXT)
        for found in sentencex.get_sentence_boundaries("en", paragraph[offset : start + _WINDOW + _CONTEXT]):
            end = offset + found["start_index"] + len(found["text"].rstrip())
            if start < end <= start + _WINDOW:
                yield end


def _breaks_at(paragraph: str, space: int) -> bool:
    before, after = paragraph[max(0, space - 12) : space], paragraph[space + 1 : space + 60]
    return not after[0].islower() and not _GOES_ON.search(f"{before}\n{after}")


def _short_pieces(paragraph: str, sentence: Span) -> Iterator[Span]:
    """Split a run-on sentence at the strongest punctuation that leaves no tiny piece."""
    start, end = sentence
    while end - start > MAX_SENTENCE_CHARACTERS:
        earliest = start + MAX_SENTENCE_CHARACTERS // 4
        latest = min(start + MAX_SENTENCE_CHARACTERS, end - MAX_SENTENCE_CHARACTERS // 4)
        for gap in _GAPS_BEST_FIRST:
            if (found := paragraph.rfind(gap, earliest, latest)) >= 0:
                yield start, found + len(gap) - 1
                start = found + len(gap)
                break
        else:
            yield start, latest
            start = latest + (paragraph[latest] == " ")
    yield start, end
