"""Text as word pieces that remember where they came from."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import ArrayLike
from tokenizers import Tokenizer
from torch import Tensor

from model.article import Span


@dataclass(frozen=True)
class Tokens:
    text: str
    ids: list[int]
    starts: list[int]
    ends: list[int]

    @classmethod
    def of(cls, text: str, tokenizer: Tokenizer) -> "Tokens":
        # Byte-level vocabularies have pieces for line breaks, and spell the word after one differently.
        encoding = tokenizer.encode(text.replace("\n", " "), add_special_tokens=False)
        pieces = [(id_, a, b) for id_, (a, b) in zip(encoding.ids, encoding.offsets, strict=True) if text[a:b].strip()]
        return cls(text, [p[0] for p in pieces], [p[1] for p in pieces], [p[2] for p in pieces])

    def within(self, span: Span) -> range:
        """The indices of the pieces that the span touches."""
        return range(bisect_right(self.ends, span[0]), bisect_left(self.starts, span[1]))


def padded(rows: Sequence[ArrayLike], fill: int, device: torch.device) -> Tensor:
    """Ragged integer arrays of one rank, stacked and filled out to the largest in every dimension."""
    arrays = [np.asarray(row, dtype=np.int64) for row in rows]
    stack = np.full((len(arrays), *np.max([array.shape for array in arrays], axis=0)), fill, dtype=np.int64)
    for target, array in zip(stack, arrays, strict=True):
        target[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(stack).to(device)
