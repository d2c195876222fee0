"""Which parts of an article to ask about: the lead, passages across the whole text, and a few short spans."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

from model.article import Article, Span
from model.bertpgn.prompts import Kind, Prompt
from model.grounding import centrality
from model.words import content_stems

T = TypeVar("T")
OPENING_SENTENCES, LATENESS = 12, 0.02
MOST_PASSAGES = 16
FEWEST_PASSAGES = 12  # a brief has fewer, so its passages are asked about again with another first word
PASSAGE_WORDS = 35
MOST_SENTENCES = 3
OPENINGS = ("why", "how", "what")
FACT = re.compile(
    r"[$£€]?\b\d[\d,.]*\d?(?<=\d)(?:%|\b(?: (?:million|billion|trillion|percent))?)"
    r"|(?<=[a-z,] )[A-Z][\w-]+(?: [A-Z][\w-]+)+"
)


def spread(items: Sequence[T], most: int) -> list[T]:
    """At most that many, evenly spaced from the first to the last."""
    if len(items) <= most:
        return list(items)
    return [items[round(i * (len(items) - 1) / max(most - 1, 1))] for i in range(most)]


def is_prose(sentence: str) -> bool:
    """Unlike a subheading, a caption's credit or a list item."""
    return len(sentence.split()) >= 5 and sentence.rstrip("\"'”’)")[-1:] in (".", "!", "?")


def passage_from(article: Article, first: int, words: int = PASSAGE_WORDS) -> Span:
    start, end = article.sentences[first]
    for _, later_end in article.sentences[first + 1 : first + MOST_SENTENCES]:
        if len(article.text[start:end].split()) >= words:
            break
        end = later_end
    return start, end


def prose_sentences(article: Article) -> list[int]:
    every = range(len(article.sentences))
    prose = [i for i in every if is_prose(article.slice(article.sentences[i]))]
    return prose if len(prose) >= len(every) / 3 else list(every)  # a transcript may have no full stops


def promising(article: Article, sentences: list[int], most: int) -> list[int]:
    """From each of that many even stretches, the sentence likeliest to open a passage that gives a good question."""
    story = content_stems(f"{article.title} {article.slice(article.sentences[sentences[0]])}")
    paragraphs = {start for start, _ in article.paragraphs}

    def promise(index: int) -> int:
        sentence = article.sentences[index]
        return min(len(content_stems(article.slice(sentence)) & story), 5) + 2 * (sentence[0] in paragraphs)

    bounds = sorted({len(sentences) * part // most for part in range(most + 1)})
    return [max(sentences[start:stop], key=promise) for start, stop in pairwise(bounds)]


def main_sentence(article: Article, opening: list[int]) -> int:
    """The one closest to the headline: a feature may open with an anecdote, and tell its news further on."""
    return max(opening, key=lambda i: centrality(article, article.slice(article.sentences[i])) - LATENESS * i)


def broad_prompts(article: Article) -> list[Prompt]:
    starts = prose_sentences(article)
    main = main_sentence(article, starts[:OPENING_SENTENCES])
    opening = {first: passage_from(article, first, 2 * PASSAGE_WORDS) for first in (*starts[:3], main)}
    prompts = [Prompt(Kind.INTRO, passage) for passage in opening.values()]
    prompts += [Prompt(Kind.INTRO, opening[main], openings=(word,)) for word in OPENINGS]
    passages = [passage_from(article, first) for first in promising(article, starts, MOST_PASSAGES)]
    prompts += [Prompt(Kind.PASSAGE, passage) for passage in passages]
    again = [Prompt(Kind.PASSAGE, passage, openings=(word,)) for word in OPENINGS for passage in passages]
    return prompts + spread(again, max(FEWEST_PASSAGES - len(passages), 0))


def fact_prompts(article: Article, most: int) -> list[Prompt]:
    """For the first mention of each number and full name."""
    facts: dict[str, Prompt] = {}
    for index in prose_sentences(article):
        sentence = article.sentences[index]
        for match in FACT.finditer(article.text, *sentence):
            facts.setdefault(match[0], Prompt(Kind.SHORT, sentence, match.span()))
    return spread(list(facts.values()), most)


def neighbourhood(article: Article, prompt: Prompt) -> Span:
    """The prompt's passage and the sentence before it: where the reader looks for a suggested question's answer."""
    first = article.sentences_in(prompt.passage).start
    return article.sentences[max(first - 1, 0)][0], prompt.passage[1]


def prompts_about(article: Article, span: Span) -> list[Prompt]:
    """For what a reader selected: a few words are a short answer, and more are a passage."""
    passage = article.whole_sentences(span)
    words, passage_words = (len(article.slice(part).split()) for part in (span, passage))
    if words <= 8 and words < passage_words:
        return [Prompt(Kind.SHORT, passage, span)]
    return [Prompt(Kind.PASSAGE, passage), *(Prompt(Kind.PASSAGE, passage, openings=(word,)) for word in OPENINGS)]
