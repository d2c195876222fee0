"""An article as every other module sees it."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass

Span = tuple[int, int]  # code points in Article.text, end exclusive


@dataclass(frozen=True)
class Article:
    title: str  # empty where there is no headline
    text: str
    paragraphs: tuple[Span, ...]
    sentences: tuple[Span, ...]
    url: str = ""

    def slice(self, span: Span) -> str:
        return self.text[span[0] : span[1]]

    def sentences_in(self, span: Span) -> range:
        """The indices of the sentences that the span touches."""
        first = bisect_right(self.sentences, span[0], key=lambda sentence: sentence[1])
        return range(first, bisect_left(self.sentences, span[1], key=lambda sentence: sentence[0]))

    def whole_sentences(self, span: Span) -> Span:
        touched = self.sentences_in(span)
        return self.sentences[touched[0]][0], self.sentences[touched[-1]][1]


def overlap(a: Span, b: Span) -> int:
    return max(0, min(a[1], b[1]) - max(a[0], b[0]))


def shared(a: Span, b: Span) -> float:
    """How much of the shorter span lies in the other."""
    return overlap(a, b) / max(min(a[1] - a[0], b[1] - b[0]), 1)
