"""Lower-case word pieces back to a question in the article's own casing and punctuation."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from model.article import Article, Span
from model.bertpgn.inputs import Context, Tag
from model.reading import Word
from model.words import FUNCTION_WORDS

# A name or number with all that holds it together: U.S., O'Brien, 4.6, AT&T, F-16, Jean-Pierre.
ATOM = re.compile(r"(?:[A-Z]\.){2,}|\w+(?:(?:[.&]|(?<=\d)[,:](?=\d)|'(?=\w{3})|(?<=\b[A-Z])-|-(?=[A-Z][a-z]))\w+)*")
MID_SENTENCE_WORD = re.compile(r"(?<=[\w,;][ -])\w+\b(?!\.[a-z])")
INITIAL_OF_A_NAME = re.compile(r"[A-Z]['’]\w\w")  # O'Hara, D'andre
IN_AN_ADDRESS = re.compile(r"(?<=[@#/])\w|\w+\.(?:com|org|gov|net)\b")
BEFORE_A_NAME = r"""(?:[\w,;] |[a-z] ["“‘])"""  # mid-sentence, where no capital is forced
NEXT_NAME = re.compile(r" [A-Z][a-z]+")
OPENING_MARK = re.compile(r"""["“‘(:—]\s?$|(?:[-|?!] |(?<![A-Z])\. |(?<!\w)')$""")
BEFORE_NAMES = FUNCTION_WORDS | {"former", "then", "some", "last", "next", "all", "both", "other", "young", "but"}
MISPLACED_MARK = re.compile(
    r"""[-,:;(/$"]\?|^\w+-|["“‘]|(?<!\d)%|[$£€](?!\d)"""
    r"|(?<!n)'t\b|'s's|(?<![\w.)])'|[^sxzS]'\W"  # apostrophes that belong to no word
)
ENDINGS = ("", "e", "s", "es", "d", "ed", "ing")
CLINGS_LEFT, CLINGS_RIGHT = set("?,.:;%)-/'’”*+"), set("$£€(-/“")
CLITICS = {"s", "t", "re", "ve", "ll", "d"}
PAIRS = (("(", ")"), ("[", "]"), ("“", "”"))


@dataclass(frozen=True)
class Piece:
    """One step of a beam."""

    text: str  # as the vocabulary spells it: "##ing"
    copied: float
    source: int  # its place in the context


@dataclass(frozen=True)
class SourceWord:
    key: str  # lower-case pieces, joined
    text: str
    span: Span
    in_headline: bool
    places: range


def plain(text: str) -> str:
    return text.replace("’", "'")


def whole_words(pieces: Sequence[str]) -> list[tuple[str, range]]:
    starts = [i for i, piece in enumerate(pieces) if i == 0 or not piece.startswith("##")]
    bounds = zip(starts, [*starts[1:], len(pieces)], strict=True)
    return [(plain(pieces[a] + "".join(p[2:] for p in pieces[a + 1 : b])), range(a, b)) for a, b in bounds]


def stems(word: str) -> set[str]:
    return {word.removesuffix(ending) for ending in ENDINGS if len(word) - len(ending) > 2}


class Surface:
    """Spells questions about one article. `is_common` says whether a word is usually written in lower case."""

    def __init__(self, article: Article, is_common: Callable[[str], bool]) -> None:
        self.article, self.is_common = article, is_common
        self.atoms = {atom.casefold() for atom in ATOM.findall(plain(f"{article.title}\n{article.text}"))}
        self.styled_headline = set(re.findall(r"(?<= )[a-z]{4,}", article.title)) <= FUNCTION_WORDS  # Like This One
        self.spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for word in MID_SENTENCE_WORD.findall(article.text):
            self.spellings[word.casefold()][word] += 1

    def source_words(self, context: Context, pieces: Sequence[str]) -> list[SourceWord]:
        words, offsets = [], context.offsets.tolist()
        for key, places in whole_words(pieces):
            span, in_headline = (
                (offsets[places[0]][0], offsets[places[-1]][1]),
                context.tags[0, places[0]] == Tag.HEADLINE,
            )
            text = (self.article.title if in_headline else self.article.text)[span[0] : span[1]]
            words.append(SourceWord(key, text, span, bool(in_headline), places))
        return words

    def spell(self, pieces: Sequence[Piece], source: Sequence[SourceWord]) -> tuple[Word, ...] | None:
        """The question's words, or nothing where it is cut off or holds a fragment of a word, name or number."""
        written = whole_words([piece.text for piece in pieces])
        keys = [key for key, _ in written]
        words: list[Word] = []
        before: SourceWord | None = None
        for index, (key, steps) in enumerate(written):
            copied = min(sum(pieces[step].copied for step in steps) / len(steps), 1.0)
            pointed = pieces[steps[0]].source
            origin = self.origin(keys, index, source, pointed, copied > 0.5)
            if origin is None and not self.is_word(key, source, pointed if copied > 0.5 else -1):
                return None
            is_clitic = key in CLITICS and keys[index - 1] == "'"
            text = self.cased(origin) if origin and not is_clitic else key
            if index == 0:
                text = text if text[1:] != text[1:].lower() else text.capitalize()
            elif self.spaced(keys[index - 1], key, before, origin):
                text = " " + text
            taken = (origin.span, origin.in_headline) if origin and copied > 0.5 else ()
            words.append(Word(plain(text), round(copied, 3), *taken))
            before = origin
        return tuple(words) if self.is_whole("".join(word.text for word in words)) else None

    def origin(
        self, keys: list[str], index: int, source: Sequence[SourceWord], pointed: int, copied: bool
    ) -> SourceWord | None:
        """The word's occurrence in the source: the one among the same neighbours, else the one pointed at."""

        def shared_neighbours(at: int) -> int:
            near = ((index + step, at + step) for step in (-1, 1))
            return sum(0 <= i < len(keys) and 0 <= j < len(source) and keys[i] == source[j].key for i, j in near)

        matches = [at for at, word in enumerate(source) if word.key == keys[index]]
        if not matches:
            return None
        best = max(
            matches, key=lambda at: (shared_neighbours(at), not source[at].in_headline, pointed in source[at].places)
        )
        if index == 0 and not copied and self.is_common(keys[index]):
            return None
        # A generated "us" or "may" is not the article's "US" or "May".
        return source[best] if copied or shared_neighbours(best) or not self.is_common(keys[index]) else None

    def is_word(self, key: str, source: Sequence[SourceWord], pointed: int) -> bool:
        """Whether a word that wasn't copied whole is a word at all: a common one, or a form of one in the source."""
        if any(pointed in word.places and len(word.places) > 1 and not word.text.islower() for word in source):
            return False
        if key in CLITICS or key in CLINGS_LEFT or self.is_common(key):
            return True
        related = (word.key for word in source if word.text.islower() and stems(word.key) & stems(key))
        return any(key.endswith(ENDINGS[1:]) or word in (key + "s", key + "ed") for word in related)

    def cased(self, word: SourceWord) -> str:
        """A capital that grammar or a headline's style forces says nothing, so the rest of the article decides."""
        text = self.article.title if word.in_headline else self.article.text
        styled = word.in_headline and self.styled_headline
        if IN_AN_ADDRESS.match(text, word.span[0]) and (seen := self.spellings.get(word.key)):
            return seen.most_common(1)[0][0]
        if not (word.text[0].isupper() and (styled or self.starts_a_sentence(word, text))):
            return word.text
        if INITIAL_OF_A_NAME.match(text, word.span[0]):
            return word.text
        following = None if styled else NEXT_NAME.match(text, word.span[1])
        if following and re.search(BEFORE_A_NAME + re.escape(word.text + following[0]), self.article.text):
            return word.text
        if seen := self.spellings.get(word.text.casefold()):
            return seen.most_common(1)[0][0]
        opens_a_name = following and word.key not in BEFORE_NAMES
        acronym = word.text.isupper() and word.text != "A" and not text.isupper()
        return word.text.lower() if self.is_common(word.key) and not (acronym or opens_a_name) else word.text

    def starts_a_sentence(self, word: SourceWord, text: str) -> bool:
        start = word.span[0]
        first = 0 if word.in_headline else self.article.whole_sentences(word.span)[0]
        return start == first or bool(OPENING_MARK.search(text[max(start - 3, 0) : start]))

    @staticmethod
    def spaced(left: str, right: str, before: SourceWord | None, origin: SourceWord | None) -> bool:
        if before and origin and before.places.stop == origin.places.start:
            return before.span[1] != origin.span[0]
        return not (right in CLINGS_LEFT or left in CLINGS_RIGHT or (left == "'" and right in CLITICS))

    def is_whole(self, question: str) -> bool:
        names = (atom for atom in ATOM.findall(question)[1:] if not atom.islower())
        return (
            question.endswith("?")
            and question[0].isalpha()
            and not MISPLACED_MARK.search(question)
            and all(question.count(left) == question.count(right) for left, right in PAIRS)
            and all(name.casefold() in self.atoms for name in names)
        )
