"""How the question side attends: to the source, weighed by each prompt's tags, and to the questions so far.

Shapes in comments: C contexts, H heads, S source tokens, P prompts, N question tokens, d a head's width.
"""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional


class Part(NamedTuple):
    """Some of what the question tokens attend to."""

    query: Tensor  # [C, H, N, d or more]
    keys: Tensor  # [C, H, keys, as the query], already scaled
    values: Tensor  # [C, H, keys, d]
    bias: Tensor | None = None  # [C, 1, N, keys]

    def scores(self) -> Tensor:
        products = self.query @ self.keys.mT
        return products if self.bias is None else products + self.bias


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
        marked = torch.cat([query, prompts.to(query.dtype).expand(*query.shape[:3], -1)], -1)
        return Part(marked, self.keys, self.values)


class Cache:
    """One layer's keys and values for the question tokens so far."""

    def __init__(self) -> None:
        self.held: tuple[Tensor, Tensor] | None = None

    def part(self, query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Part:
        """Take in the new tokens' keys and values, and offer the queries all."""
        key = key * key.shape[-1] ** -0.5
        if self.held:
            key, value = torch.cat([self.held[0], key], 2), torch.cat([self.held[1], value], 2)
        self.held = key, value
        return Part(query, key, value, bias)


def attend_to(*parts: Part) -> Tensor:
    """One softmax over all the parts' keys, with the heads joined again: [C, N, H d]"""
    return (piecewise if parts[0].query.is_cpu else fused)(parts).transpose(1, 2).flatten(2)


def joined(pieces: list[Tensor], dimension: int) -> Tensor:
    return torch.cat(pieces, dimension) if len(pieces) > 1 else pieces[0]


def piecewise(parts: tuple[Part, ...]) -> Tensor:
    """Copies no key or value, which is what costs most on a CPU."""
    scores = joined([part.scores() for part in parts], -1)
    weights = scores.softmax(-1).split([part.keys.shape[2] for part in parts], -1)
    mixed, *others = (weight @ part.values for weight, part in zip(weights, parts, strict=True))
    return sum(others, mixed)


def fused(parts: tuple[Part, ...]) -> Tensor:
    """In one kernel, which never stores the scores. The first part's query must begin with every other's."""
    query = parts[0].query
    width = -(-query.shape[-1] // 8) * 8  # what the kernel takes

    def widened(x: Tensor) -> Tensor:
        return functional.pad(x, (0, width - x.shape[-1])) if x.shape[-1] < width else x

    keys, values = joined([widened(p.keys) for p in parts], 2), joined([p.values for p in parts], 2)
    bias = parts[-1].bias  # only the question's own tokens are masked, and they come last
    if bias is not None:
        bias = functional.pad(bias.to(query.dtype), (keys.shape[2] - bias.shape[-1], 0))
    return functional.scaled_dot_product_attention(widened(query), keys, values, bias, scale=1)
