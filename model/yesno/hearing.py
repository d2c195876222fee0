"""One question put to the passages of one article: which bear on it, and what the networks make of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.article import Article, Span
from model.bertjoint.network import AnswerType
from model.bertjoint.reader import Reader
from model.bertjoint.windows import WINDOW_TOKENS
from model.yesno.entailment import Entailment, as_statement
from model.yesno.passages import voting_passages
from model.yesno.relevance import Floats, Relevance

NEIGHBOURS_SHARE = 0.5  # a quotation seldom repeats the question's words, but the sentence beside it often does
NETWORKS = 2  # of one size, each reading every chosen passage


@dataclass(frozen=True)
class Models:
    relevance: Relevance
    reader: Reader
    entailment: Entailment


class Hearing:
    def __init__(self, models: Models, question: str, article: Article, passages: Sequence[Span] = ()) -> None:
        self.models, self.question, self.article = models, question, article
        self.passages = passages or voting_passages(article)
        self.texts = [article.slice(passage) for passage in self.passages]
        self.by_words, self.by_topics = models.relevance.parts(question, self.texts).T
        self.relevance = (self.by_words + self.by_topics) / 2
        windower = models.reader.windower(article)
        pieces = (windower.tokens.within(passage)[:WINDOW_TOKENS] for passage in self.passages)
        self.windows = [windower.window(question, text, headline=False) for text in pieces]
        self._logits: dict[int, Floats] = {}

    def most_relevant(self, tokens: int) -> list[int]:
        """The passages that the networks can get through in that many tokens, in the article's order."""
        nearby = np.maximum(np.r_[0, self.relevance[:-1]], np.r_[self.relevance[1:], 0])
        ranked = np.argsort(-(self.relevance + NEIGHBOURS_SHARE * nearby), kind="stable")
        spent = NETWORKS * np.cumsum([len(self.windows[i].ids) for i in ranked])
        return sorted(int(i) for i in ranked[spent <= tokens] if self.windows[i].text)

    def logits(self, chosen: Sequence[int]) -> Floats:
        """[chosen, 2, 3]: yes, no and neither, by the reader's type head and by the entailment model."""
        if unread := [i for i in chosen if i not in self._logits]:
            types = [AnswerType.YES, AnswerType.NO, AnswerType.UNDETERMINED]
            read = [evidence.types[types] for evidence in self.models.reader.look([self.windows[i] for i in unread])]
            inferred = self.models.entailment.logits([self.texts[i] for i in unread], as_statement(self.question))
            self._logits.update(zip(unread, np.stack([read, inferred], 1), strict=True))
        return np.array([self._logits[i] for i in chosen])
