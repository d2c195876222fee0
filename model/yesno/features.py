"""He and Dai's features of an answer, here a passage: the three sums of their equation 1."""

from functools import cache
from statistics import fmean

import numpy as np
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from model.article import Article, Span
from model.words import content_stems
from model.yesno.passages import paragraph_of
from model.yesno.relevance import Floats, Relevance
from model.yesno.words import NEGATIONS, plain_words, word_set

YES_NO_WORDS = {
    **dict.fromkeys(word_set("yes yeah yep yup yea"), 3),
    **dict.fromkeys(word_set("absolutely certainly definitely indeed sure surely"), 2),
    **dict.fromkeys(word_set("agree agreed always correct likely probably true"), 1),
    **dict.fromkeys(NEGATIONS | word_set("disagree doubt false hardly unlikely untrue"), -1),
    **dict.fromkeys(word_set("no never"), -2),
    **dict.fromkeys(word_set("nope nah"), -3),
}
STRONGEST_VALENCE = 4  # in VADER's lexicon


@cache
def vader() -> SentimentIntensityAnalyzer:
    return SentimentIntensityAnalyzer()


@cache
def stem_valences() -> dict[str, float]:
    valences: dict[str, list[float]] = {}
    for word, valence in vader().lexicon.items():
        for stem in content_stems(word) if word.isalpha() else ():
            valences.setdefault(stem, []).append(valence)
    return {stem: fmean(found) for stem, found in valences.items()}


def yes_no(sentence: str) -> float:
    """yesno(s), from -3 to 3. A "not" beside a word of assent turns it: "certainly not", "not true"."""
    scores = [YES_NO_WORDS.get(word, 0) for word in plain_words(sentence)]
    turned = (-s if s > 0 and -1 in scores[max(at - 1, 0) : at + 2] else s for at, s in enumerate(scores))
    return max(-3, min(sum(turned), 3))


def sentiment(sentence: str) -> float:
    """sen(s), from -3 to 3."""
    return 3 * vader().polarity_scores(sentence)["compound"]


def extended_sentiment(sentence: str) -> float:
    """sen'(s), from -1 to 1. Matching the lexicon by stems covers more words, and less precisely."""
    total = sum(stem_valences().get(stem, 0) for stem in sorted(content_stems(sentence)))
    return max(-1, min(total / STRONGEST_VALENCE, 1))


def position(article: Article, sentence: Span) -> int:
    """pos(s), up to 3: a writer takes a side at the start of a paragraph, or else at its end."""
    start, end = paragraph_of(article, sentence)
    return 3 if sentence[0] == start else 2 if sentence[1] == end else 1


def opinion(relevance: Relevance, question: str, article: Article, passage: Span) -> Floats:
    """The sums over its sentences of rel(q, s) pos(s) times each of yesno(s), sen(s) and sen'(s)."""
    sentences = [article.sentences[i] for i in article.sentences_in(passage)]
    texts = [article.slice(sentence) for sentence in sentences]
    weights = relevance.parts(question, texts).mean(1) * [position(article, sentence) for sentence in sentences]
    return weights @ np.array([(yes_no(text), sentiment(text), extended_sentiment(text)) for text in texts])
