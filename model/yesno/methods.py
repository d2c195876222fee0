"""What each method knows of a passage: the paper its words and tone, and ours the reader's evidence as well."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from model.article import Article, Span
from model.bertjoint.network import AnswerType
from model.bertjoint.reader import Reader
from model.bertjoint.windows import WINDOW_TOKENS, Window
from model.yesno.features import opinion, sentiment
from model.yesno.passages import voting_passages
from model.yesno.relevance import Floats, Relevance
from model.yesno.rule import Features

NEIGHBOURS_SHARE = 0.5  # a quotation seldom repeats the question's words, but the sentence beside it often does


class Hearing:
    """One question put to the passages of one article."""

    def __init__(
        self, reader: Reader, relevance: Relevance, question: str, article: Article, passages: Sequence[Span] = ()
    ) -> None:
        self.reader, self.relevance, self.question, self.article = reader, relevance, question, article
        self.passages = passages or voting_passages(article)
        self.texts = [article.slice(passage) for passage in self.passages]
        self.by_words, self.by_topics = relevance.parts(question, self.texts).T
        self.own = (self.by_words + self.by_topics) / 2
        self.nearby = np.maximum(np.r_[0, self.own[:-1]], np.r_[self.own[1:], 0])

    @cached_property
    def windows(self) -> list[Window]:
        windower = self.reader.windower(self.article)
        return [windower.window(self.question, windower.tokens.within(p)[:WINDOW_TOKENS]) for p in self.passages]

    def most_relevant(self, tokens: int) -> list[int]:
        """The passages that the reader can get through in that many tokens, in the article's order."""
        ranked = np.argsort(-(self.own + NEIGHBOURS_SHARE * self.nearby), kind="stable")
        spent = np.cumsum([len(self.windows[i].ids) for i in ranked])
        return sorted(int(i) for i in ranked[spent <= tokens] if self.windows[i].text)

    def evidence(self, chosen: Sequence[int]) -> Floats:
        """[chosen, 4]: the reader's logits of yes, no and undetermined, and its answerability."""
        types = [AnswerType.YES, AnswerType.NO, AnswerType.UNDETERMINED]
        return np.array(
            [(*e.types[types], e.answerability) for e in self.reader.look([self.windows[i] for i in chosen])]
        )


def paper_features(hearing: Hearing, chosen: list[int]) -> Features:
    opinions = [opinion(hearing.relevance, hearing.question, hearing.article, hearing.passages[i]) for i in chosen]
    return Features(np.array(opinions), np.empty((len(chosen), 0)))


def reader_features(hearing: Hearing, chosen: list[int]) -> Features:
    yes, no, neither, answerability = hearing.evidence(chosen).T
    takes_side = np.logaddexp(yes, no) - neither
    weight = 1 / (1 + np.exp(-takes_side))
    texts, each = [hearing.texts[i] for i in chosen], np.ones(len(chosen))
    lean = [
        paper_features(hearing, chosen).lean,
        yes - no,
        each * np.average(yes - no, weights=weight),
        sentiment(hearing.question) * np.array([sentiment(text) for text in texts]),
        each,
    ]
    stake = [
        takes_side,
        answerability,
        hearing.by_words[chosen],
        hearing.by_topics[chosen],
        hearing.nearby[chosen],
        each * np.sqrt(hearing.by_words.max()),
        np.log([len(text.split()) for text in texts]),
    ]
    return Features(np.column_stack(lean), np.column_stack(stake))


METHODS: dict[str, Callable[[Hearing, list[int]], Features]] = {"paper": paper_features, "reader": reader_features}
