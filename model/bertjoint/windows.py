"""A question beside a stretch of an article: `<s> question </s></s> headline </s> text </s>`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor

from model.article import Article, Span
from model.errors import FivewsError
from model.tokens import Tokens, padded
from model.words import content_stems

CLS, PAD, SEP = 0, 1, 2  # in RoBERTa's vocabulary
HEADLINE_TOKENS = 28
WINDOW_TOKENS = 224
OVERLAP_TOKENS = 64
QUESTION_TOKENS = 250  # what 512 positions leave


@dataclass(frozen=True)
class Window:
    ids: list[int]
    question_length: int
    text: range  # which of the article's tokens it holds

    @property
    def shift(self) -> int:
        """Add this to a token's index in the article to get its position in the window."""
        return len(self.ids) - 1 - self.text.stop


class Batch(NamedTuple):
    """Each is [B, T]; all but the first are masks."""

    ids: Tensor
    real: Tensor
    question: Tensor
    answerable: Tensor

    @classmethod
    def of(cls, windows: Sequence[Window], device: torch.device) -> "Batch":
        ids = padded([window.ids for window in windows], PAD, device)
        bounds = padded([(w.question_length, w.text.start + w.shift, len(w.ids)) for w in windows], 0, device)
        question_length, first, length = bounds[..., None].unbind(1)
        at = torch.arange(ids.shape[1], device=device)
        in_text = (at >= first) & (at < length - 1)
        return cls(ids, at < length, (at > 0) & (at <= question_length), in_text | (at == 0))


class Windower:
    """Cuts one article into windows."""

    def __init__(self, article: Article, tokenizer: Tokenizer) -> None:
        self.article, self.tokenizer = article, tokenizer
        self.headline = Tokens.of(article.title, tokenizer).ids[:HEADLINE_TOKENS]
        self.tokens = Tokens.of(article.text, tokenizer)

    def window(self, question: str, text: range, *, headline: bool = True) -> Window:
        asked = self.tokenizer.encode(question, add_special_tokens=False).ids
        if len(asked) > QUESTION_TOKENS:
            raise FivewsError("The question has too many unusual characters to read: ask it in plain English words.")
        heading = [*self.headline, SEP] if headline and self.headline else []
        return Window(
            [CLS, *asked, SEP, SEP, *heading, *self.tokens.ids[text.start : text.stop], SEP], len(asked), text
        )

    def stretches(self, span: Span) -> list[range]:
        """Overlapping runs of tokens that cover the span. They break between sentences where a sentence fits."""
        wanted = self.tokens.within(span)
        touched = self.article.sentences_in(span)
        breaks = [self.tokens.within(self.article.sentences[i]).start for i in touched] + [wanted.stop]
        stretches, start, at = [], wanted.start, 0
        while wanted.stop - start > WINDOW_TOKENS:
            while breaks[at + 1] <= start + WINDOW_TOKENS:
                at += 1
            stop = breaks[at] if breaks[at] > start + 2 * OVERLAP_TOKENS else start + WINDOW_TOKENS
            stretches.append(range(start, stop))
            nearby = (b for b in breaks[max(at - OVERLAP_TOKENS, 0) : at + 1] if stop - OVERLAP_TOKENS <= b <= stop)
            start = next(nearby, stop - OVERLAP_TOKENS)
        return [*stretches, range(start, wanted.stop)]

    def nearest_first(self, question: str) -> list[range]:
        """The whole article's stretches: the lead, then the others by the question's words that they hold."""
        lead, *others = self.stretches((0, len(self.article.text)))
        asked, starts, ends = content_stems(question), self.tokens.starts, self.tokens.ends
        held = {text: asked & content_stems(self.article.text[starts[text[0]] : ends[text[-1]]]) for text in others}
        holders = Counter(stem for stems in held.values() for stem in stems)
        return [lead, *sorted(others, key=lambda text: -sum(1 / holders[stem] for stem in sorted(held[text])))]
