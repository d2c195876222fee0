"""Prompts grouped into contexts, so that the encoder reads each stretch of an article once for all its questions.

A context is `[CLS] headline [SEP] lead ... passages [SEP]`, with a `[SEP]` wherever text is skipped.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor

from model.article import Article
from model.bertpgn.prompts import Kind, Prompt
from model.tokens import Tokens, padded

PAD, CLS, SEP, QUESTION_MARK = 0, 101, 102, 1029  # in BERT's uncased vocabulary
HEADLINE_TOKENS = 32
LEAD_TOKENS = 64
LEAD_SENTENCES = 2


class Tag(IntEnum):
    """What a token is to one prompt."""

    PADDING = 0
    HEADLINE = 1
    LEAD = 2
    ELSEWHERE = 3
    BEFORE = 4
    PASSAGE = 5
    FIRST_SENTENCE = 6  # of the passage
    ANSWER = 7


@dataclass(frozen=True)
class Context:
    ids: NDArray[np.int32]  # [S]
    capitals: NDArray[np.bool_]  # [S], which the uncased vocabulary would otherwise lose
    offsets: NDArray[np.int32]  # [S, 2] in the headline or the text, as the tag says; empty for [CLS] and [SEP]
    tags: NDArray[np.int8]  # [P, S]
    prompts: tuple[Prompt, ...]


class Batch(NamedTuple):
    """C contexts of S tokens, with P prompts each."""

    ids: Tensor  # [C, S]
    capitals: Tensor  # [C, S]
    tags: Tensor  # [C, P, S]
    styles: Tensor  # [C, P]
    kinds: Tensor  # [C, P]

    @classmethod
    def of(cls, contexts: Sequence[Context], device: torch.device) -> "Batch":
        return cls(
            padded([c.ids for c in contexts], PAD, device),
            padded([c.capitals for c in contexts], 0, device),
            padded([c.tags for c in contexts], Tag.PADDING, device),
            padded([[p.style for p in c.prompts] for c in contexts], 0, device),
            padded([[p.kind for p in c.prompts] for c in contexts], 0, device),
        )


class Framer:
    """Lays one article out as contexts."""

    def __init__(self, article: Article, tokenizer: Tokenizer) -> None:
        self.article = article
        self.headline = Tokens.of(article.title, tokenizer)
        self.text = Tokens.of(article.text, tokenizer)
        lead_end = article.sentences[:LEAD_SENTENCES][-1][1]
        self.lead = self.text.within((0, lead_end))[:LEAD_TOKENS]

    def contexts(self, prompts: Sequence[Prompt], most_tokens: int, most_prompts: int) -> list[Context]:
        groups: list[tuple[set[int], list[Prompt]]] = []
        room = most_tokens - len(self.headline.ids[:HEADLINE_TOKENS]) - 2
        for prompt in sorted(prompts, key=lambda prompt: prompt.passage):
            needed = {*self.lead, *self.needed(prompt, room - len(self.lead) - 2)}
            if groups and len(groups[-1][1]) < most_prompts:
                joined = groups[-1][0] | needed
                if len(joined) + sum(i + 1 not in joined for i in joined) <= room:
                    groups[-1] = joined, [*groups[-1][1], prompt]
                    continue
            groups.append((needed, [prompt]))
        return [self.context(places, members) for places, members in groups]

    def before(self, prompt: Prompt) -> range:
        """The sentence before the passage, which often names who "he" is."""
        first = self.article.sentences_in(prompt.passage).start
        return self.text.within(self.article.sentences[first - 1]) if first else range(0)

    def first_sentence(self, prompt: Prompt) -> range:
        return self.text.within(self.article.sentences[self.article.sentences_in(prompt.passage).start])

    def needed(self, prompt: Prompt, room: int) -> range:
        passage = self.text.within(prompt.passage)
        focus = self.text.within(prompt.span).start if prompt.span else passage.start
        start = max(self.before(prompt).start, focus - room // 2)
        return range(start, min(passage.stop, start + room))

    def context(self, places: set[int], prompts: list[Prompt]) -> Context:
        def row(tokens: Tokens, i: int, place: int) -> tuple[int, int, int, int, int]:
            return tokens.ids[i], tokens.text[tokens.starts[i]].isupper(), tokens.starts[i], tokens.ends[i], place

        separator = (SEP, 0, 0, 0, -1)
        headline = [row(self.headline, i, -1) for i in range(len(self.headline.ids[:HEADLINE_TOKENS]))]
        rows = [(CLS, 0, 0, 0, -1), *headline, separator]
        for i in sorted(places):
            rows += [row(self.text, i, i)] if i + 1 in places else [row(self.text, i, i), separator]
        table = np.array(rows, dtype=np.int32)
        tags = np.full((len(prompts), len(rows)), Tag.ELSEWHERE, dtype=np.int8)
        tags[:, 1 : 1 + len(headline)] = Tag.HEADLINE
        for its_tags, prompt in zip(tags, prompts, strict=True):
            answer = prompt.span if prompt.kind is Kind.SHORT else None
            for tag, part in (
                (Tag.LEAD, self.lead),
                (Tag.BEFORE, self.before(prompt)),
                (Tag.PASSAGE, self.text.within(prompt.passage)),
                (Tag.FIRST_SENTENCE, self.first_sentence(prompt)),
                (Tag.ANSWER, self.text.within(answer) if answer else range(0)),
            ):
                its_tags[(table[:, 4] >= part.start) & (table[:, 4] < part.stop)] = tag
        return Context(table[:, 0], table[:, 1] > 0, table[:, 2:4], tags, tuple(prompts))
