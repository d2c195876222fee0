"""What each method knows of a passage: the paper its words and tone, and ours the networks' evidence as well."""

from collections.abc import Callable
from functools import partial

import numpy as np

from model.yesno.features import opinion
from model.yesno.hearing import Hearing
from model.yesno.rule import Features


def paper_features(hearing: Hearing, chosen: list[int]) -> Features:
    relevance, question, article = hearing.models.relevance, hearing.question, hearing.article
    opinions = [opinion(relevance, question, article, hearing.passages[i]) for i in chosen]
    return Features(np.array(opinions), np.empty((len(chosen), 0)))


def network_features(hearing: Hearing, chosen: list[int], networks: int) -> Features:
    yes, no, neither = np.moveaxis(hearing.logits(chosen)[:, :networks], -1, 0)
    each = np.ones(len(chosen))
    lean = [paper_features(hearing, chosen).lean, yes - no, each]
    stake = [
        np.logaddexp(yes, no) - neither,
        hearing.by_words[chosen],
        hearing.by_topics[chosen],
        hearing.nearby[chosen],
        each * np.sqrt(hearing.by_words.max()),  # whether the article is about the question at all
        np.log([len(hearing.texts[i].split()) for i in chosen]),
    ]
    return Features(np.column_stack(lean), np.column_stack(stake))


SHIPPED_METHOD = "with the reader and entailment"
METHODS: dict[str, Callable[[Hearing, list[int]], Features]] = {
    "He and Dai": paper_features,
    "with the reader": partial(network_features, networks=1),
    SHIPPED_METHOD: partial(network_features, networks=2),
}
