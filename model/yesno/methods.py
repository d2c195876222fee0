"""What each method knows of a passage: the paper its words and tone, and ours the networks' evidence as well."""

from collections.abc import Callable
from functools import partial

import numpy as np

from model.yesno.entailment import asks_for_opinion
from model.yesno.features import opinion
from model.yesno.hearing import Hearing
from model.yesno.rule import Features
from model.yesno.words import NEGATIONS, plain_words


def paper_features(hearing: Hearing, chosen: list[int]) -> Features:
    relevance, question, article = hearing.models.relevance, hearing.question, hearing.article
    opinions = [opinion(relevance, question, article, hearing.passages[i]) for i in chosen]
    return Features(np.array(opinions), np.empty((len(chosen), 0)))


def network_features(hearing: Hearing, chosen: list[int], networks: int) -> Features:
    """The reader is the better judge of whether a passage takes a side, and the entailment model of which."""
    logits = hearing.logits(chosen)[:, :networks]
    yes, no, neither = np.moveaxis(logits, -1, 0)  # each [chosen, networks]
    p_yes, p_no, _ = np.moveaxis(np.exp(logits - np.logaddexp.reduce(logits, -1, keepdims=True)), -1, 0)
    takes_side = (np.logaddexp(yes, no) - neither)[:, 0]
    by_words, each = hearing.by_words[chosen], np.ones(len(chosen))
    # The entailment model finds a contradiction in any unrelated passage, so a relevant one counts for more.
    relevant_lean = (p_yes - p_no) * np.sqrt(by_words)[:, None]
    is_opinion = each * asks_for_opinion(hearing.question)  # its statement is worded, and so scored, differently
    lean = [paper_features(hearing, chosen).lean, yes - no, relevant_lean, is_opinion, each]
    stake = [
        takes_side,
        each * takes_side.mean(),
        p_yes,
        by_words,
        hearing.by_topics[chosen],
        each * np.sqrt(hearing.by_words.max()),  # whether the article is about the question at all
        np.log([len(hearing.texts[i].split()) for i in chosen]),
        [bool(NEGATIONS.intersection(plain_words(hearing.texts[i]))) for i in chosen],
    ]
    return Features(np.column_stack(lean), np.column_stack(stake))


SHIPPED_METHOD = "with the reader and entailment"
METHODS: dict[str, Callable[[Hearing, list[int]], Features]] = {
    "He and Dai": paper_features,
    "with the reader": partial(network_features, networks=1),
    SHIPPED_METHOD: partial(network_features, networks=2),
}
