"""How the question side attends: to the source, weighed by each prompt's tags, and to the questions so far.

Shapes in comments: C contexts, H heads, S source tokens, P prompts, N question tokens, d a head's width.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

Part = tuple[Tensor, Tensor]  # scores [C, H, N, keys] and values [C, H, keys, d]


@dataclass(frozen=True)
class Source:
    """One layer's keys and values for the contexts.

    Each key ends in its tag's score for every prompt, and each query in a one-hot of its prompt. So the product
    adds the tags' scores, and no [C, H, N, S] bias is ever built.
    """

    keys: Tensor  # [C, H, S, d + P]
    values: Tensor  # [C, H, S, d]

    @classmethod
    def of(cls, key: Tensor, value: Tensor, tag_scores: Tensor) -> "Source":
        return cls(torch.cat([key * key.shape[-1] ** -0.5, tag_scores.to(key.dtype)], -1), value.contiguous())

    def part(self, query: Tensor, prompts: Tensor) -> Part:
        """`prompts` is one-hot, [C, 1, N, P]."""
        return torch.cat([query, prompts.expand(*query.shape[:3], -1)], -1) @ self.keys.mT, self.values


class Cache:
    """One layer's keys and values for the question tokens so far."""

    def __init__(self) -> None:
        self.held: tuple[Tensor, Tensor] | None = None

    def part(self, query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Part:
        """Take in the new tokens' keys and values, and score the queries against all."""
        key = key * key.shape[-1] ** -0.5
        if self.held:
            key, value = torch.cat([self.held[0], key], 2), torch.cat([self.held[1], value], 2)
        self.held = key, value
        return query @ key.mT + bias, value


def attend_to(*parts: Part) -> Tensor:
    """One softmax over all the parts' keys, with the heads joined again: [C, N, H d]"""
    scores, values = zip(*parts, strict=True)
    joined = torch.cat(scores, -1) if len(parts) > 1 else scores[0]
    weights = joined.softmax(-1).split([value.shape[2] for value in values], -1)
    mixed, *others = (weight @ value for weight, value in zip(weights, values, strict=True))
    return sum(others, mixed).transpose(1, 2).flatten(2)
