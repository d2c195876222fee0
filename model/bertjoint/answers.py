"""From one window's logits to an answer and the paper's two scores."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from model.article import Span
from model.bertjoint.network import AnswerType
from model.bertjoint.windows import Window, Windower
from model.reading import Answer, AnswerKind

Floats = NDArray[np.float32]
KINDS: dict[AnswerType, AnswerKind] = {
    AnswerType.LONG: "long",
    AnswerType.SHORT: "short",
    AnswerType.YES: "yes",
    AnswerType.NO: "no",
}
OPEN_QUESTION = re.compile(r"(?:who|whose|what|which|why|how)\b|(?:when|where)\b[^,]*$", re.IGNORECASE)
SHORT_TOKENS = 30
PASSAGE_SENTENCES = 5


@dataclass(frozen=True)
class Evidence:
    """The network's logits for one window. In `start` and `end`, position 0 is [CLS]."""

    window: Window
    start: Floats
    end: Floats
    types: Floats
    marks: Floats

    @property
    def in_text(self) -> slice:
        return slice(self.window.text.start + self.window.shift, self.window.text.stop + self.window.shift)

    @property
    def answerability(self) -> float:
        """log( max p_start(i) p_end(j) / p_start([CLS]) p_end([CLS]) ); the softmaxes' denominators cancel."""
        best = (np.maximum.accumulate(self.start[self.in_text]) + self.end[self.in_text]).max()
        return float(best - self.start[0] - self.end[0])

    @property
    def granularity(self) -> float:
        """log( p_long / p_short )"""
        return float(self.types[AnswerType.LONG] - self.types[AnswerType.SHORT])


def best_pair(start: Floats, end: Floats, longest: int) -> tuple[int, int]:
    """The i <= j < i + longest with the highest start[i] + end[j]."""
    lengths = np.arange(len(end)) - np.arange(len(start))[:, None]
    scores = np.where((lengths >= 0) & (lengths < longest), start[:, None] + end, -np.inf)
    return divmod(int(scores.argmax()), len(end))


def short_span(evidence: Evidence, windower: Windower) -> Span:
    i, j = best_pair(evidence.start[evidence.in_text], evidence.end[evidence.in_text], SHORT_TOKENS)
    tokens, text = windower.tokens, windower.article.text
    start, end = tokens.starts[evidence.window.text[i]], tokens.ends[evidence.window.text[j]]
    first, last = windower.article.whole_sentences((start, end))
    rest_of_word = re.compile(r"(?:(?<=\w)\w+|(?<=\d)[.,]\d+)*")
    before, after = rest_of_word.match(text[first : start + 1][::-1], 1), rest_of_word.match(text, end, last)
    return start - (len(before[0]) if before else 0), after.end() if after else end


def passage(evidence: Evidence, windower: Windower) -> Span:
    """The run of whole sentences that holds the most start and end probability."""
    article, tokens, text = windower.article, windower.tokens, evidence.window.text
    touched = article.sentences_in((tokens.starts[text[0]], tokens.ends[text[-1]]))
    sentences = [article.sentences[i] for i in touched if tokens.within(article.sentences[i])]
    firsts = [max(tokens.within(sentence).start - text.start, 0) for sentence in sentences]
    start, end = (np.logaddexp.reduceat(x[evidence.in_text], firsts) for x in (evidence.start, evidence.end))
    i, j = best_pair(start, end, PASSAGE_SENTENCES)
    return sentences[i][0], sentences[j][1]


def answer(question: str, evidence: Evidence, windower: Windower) -> Answer:
    if evidence.answerability < 0:
        return Answer("none")
    possible = (AnswerType.LONG, AnswerType.SHORT) if OPEN_QUESTION.match(question) else KINDS
    kind, article = KINDS[max(possible, key=lambda kind: evidence.types[kind])], windower.article
    if kind == "short":
        span = short_span(evidence, windower)
        return Answer(kind, article.slice(span), span, article.whole_sentences(span))
    found = passage(evidence, windower)
    return Answer(kind, article.slice(found), None, found)
