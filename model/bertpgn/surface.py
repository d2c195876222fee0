"""Lower-case word pieces back to a question in the article's own casing and punctuation."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from model.article import Article, Span
from model.bertpgn.casing import Casing
from model.bertpgn.inputs import Context, Tag
from model.reading import Word

# A name or number with all that holds it together: U.S., O'Brien, 4.6, AT&T, F-16, Jean-Pierre.
ATOM = re.compile(r"(?:[A-Z]\.){2,}|\w+(?:(?:[.&]|(?<=\d)[,:](?=\d)|'(?=\w{3})|(?<=\b[A-Z])-|-(?=[A-Z][a-z]))\w+)*")
AFTER_AN_INITIAL = re.compile(r"(?<=\b[A-HJ-Z]['’])\w\w")
MISPLACED_MARK = re.compile(
    r"""[-,:;(/$"]\?|^\w+-|["“‘]|(?<!\d)%|[$£€](?!\d)"""
    r"|(?<!n)'t\b|'s'|(?<![\w.)])'|[^sxzS]'\W"  # apostrophes that belong to no word
)
TAKES = {
    " an": re.compile(r" (?!eu|on[ce]|ubi|uni|us[aeu]|ut|ur[ai]|unan)[aeiou][a-z]"),
    " a": re.compile(r" [^\Waeiouhx\dA-Z][a-z]"),
}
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
    ends_a_name: bool  # as "ja" does in "A'ja"


def plain(text: str) -> str:
    return text.replace("’", "'")


def whole_words(pieces: Sequence[str]) -> list[tuple[str, range]]:
    starts = [i for i, piece in enumerate(pieces) if i == 0 or not piece.startswith("##")]
    bounds = zip(starts, [*starts[1:], len(pieces)], strict=True)
    return [(plain(pieces[a] + "".join(p[2:] for p in pieces[a + 1 : b])), range(a, b)) for a, b in bounds]


def stems(word: str) -> set[str]:
    return {word.removesuffix(ending) for ending in ENDINGS if len(word) - len(ending) > 2}


def agreeing(word: Word, following: str) -> Word:
    """An article is written before the word that decides its form is chosen."""
    if word.text in TAKES:
        form = next((form for form, words in TAKES.items() if words.match(following)), word.text)
        return word if form == word.text else Word(form, 0.0)
    return replace(word, text=word.text.lower()) if word.text in (" The", " An") and following.islower() else word


class Surface:
    """Spells questions about one article. `is_common` says whether a word is usually written in lower case."""

    def __init__(self, article: Article, is_common: Callable[[str], bool]) -> None:
        self.article, self.is_common = article, is_common
        self.atoms = {atom.casefold() for atom in ATOM.findall(plain(f"{article.title}\n{article.text}"))}
        self.casing = Casing(article, is_common)

    def source_words(self, context: Context, pieces: Sequence[str]) -> list[SourceWord]:
        words, offsets = [], context.offsets.tolist()
        for key, places in whole_words(pieces):
            span, in_headline = (
                (offsets[places[0]][0], offsets[places[-1]][1]),
                context.tags[0, places[0]] == Tag.HEADLINE,
            )
            text = self.article.title if in_headline else self.article.text
            ends_a_name = bool(AFTER_AN_INITIAL.match(text, span[0]))
            words.append(SourceWord(key, text[slice(*span)], span, bool(in_headline), places, ends_a_name))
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
            origin = self.origin(keys, index, source, pointed, copied > 0.5, words[-1].text.strip() if words else "")
            if origin is None and not self.is_word(key, source, pointed if copied > 0.5 else -1):
                return None
            if origin and origin.ends_a_name and keys[index - 1] != "'":
                return None
            is_clitic = key in CLITICS and keys[index - 1] == "'"
            text = self.casing.of(origin.span, origin.in_headline) if origin and not is_clitic else key
            if index == 0:
                text = text if text[1:] != text[1:].lower() else text.capitalize()
            elif self.spaced(keys[index - 1], key, before, origin):
                text = " " + text
            taken = (origin.span, origin.in_headline) if origin and copied > 0.5 else ()
            words.append(Word(plain(text), round(copied, 3), *taken))
            before = origin
        if not self.is_whole("".join(word.text for word in words)):
            return None
        return (words[0], *(agreeing(word, following.text) for word, following in pairwise(words[1:])), words[-1])

    def origin(
        self, keys: list[str], index: int, source: Sequence[SourceWord], pointed: int, copied: bool, last: str
    ) -> SourceWord | None:
        """The word's place in the source: ending the name just written, else among like neighbours, else pointed at."""

        def shared_neighbours(at: int) -> int:
            near = ((index - 1, at - 1, 2), (index + 1, at + 1, 3))  # what follows says more of its form
            return sum(
                n for i, j, n in near if 0 <= i < len(keys) and 0 <= j < len(source) and keys[i] == source[j].key
            )

        def ends_the_name(at: int) -> bool:
            capitals = last.istitle() and source[at].text.istitle() and not source[at + 1].text.istitle()
            return index > 1 and capitals and source[at - 1].text == last

        matches = [at for at, word in enumerate(source) if word.key == keys[index]]
        if not matches:
            return None
        best = max(
            matches,
            key=lambda at: (
                ends_the_name(at),
                shared_neighbours(at),
                not source[at].in_headline,
                pointed in source[at].places,
            ),
        )
        if index == 0 and not copied and self.is_common(keys[index]):
            return None
        # A generated "us" or "may" is not the article's "US" or "May".
        is_name = not self.is_common(keys[index]) or self.casing.is_surname(keys[index])
        return source[best] if copied or shared_neighbours(best) or is_name else None

    def is_word(self, key: str, source: Sequence[SourceWord], pointed: int) -> bool:
        """Whether a word that wasn't copied whole is a word at all: a common one, or a form of one in the source."""
        if any(pointed in word.places and len(word.places) > 1 and not word.text.islower() for word in source):
            return False
        if key in CLITICS or key in CLINGS_LEFT or self.is_common(key):
            return True
        related = (word.key for word in source if word.text.islower() and stems(word.key) & stems(key))
        return any(key.endswith(ENDINGS[1:]) or word in (key + "s", key + "ed") for word in related)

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
