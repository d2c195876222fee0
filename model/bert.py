"""BERT's layers, opened up so that the generator can cache and share their keys and values.

Shapes in comments: B batch, T tokens, D width, H heads, d = D / H.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

L = TypeVar("L", bound=nn.Module)
HIDDEN = -1e4  # added to an attention score to hide its key; finite, so that a padded row gives no NaN


@dataclass(frozen=True)
class Shape:
    words: int
    positions: int
    types: int
    layers: int
    width: int
    heads: int
    inner: int
    epsilon: float = 1e-12


def split_heads(x: Tensor, parts: int, heads: int) -> tuple[Tensor, ...]:
    """[B, T, parts * D] -> `parts` tensors [B, H, T, d]"""
    return x.unflatten(-1, (parts, heads, -1)).permute(2, 0, 3, 1, 4).unbind()


def attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Tensor:
    """softmax(q k' / sqrt(d) + bias) v, with the heads joined again: [B, T, D]"""
    bias = bias.to(query.dtype)
    if query.is_cpu:  # measured: the fused CPU kernel is twice as slow forward, and four times backward
        mixed = ((query * query.shape[-1] ** -0.5) @ key.mT + bias).softmax(-1) @ value
    else:
        mixed = functional.scaled_dot_product_attention(query, key, value, bias)
    return mixed.transpose(1, 2).flatten(2)


def hide_unless(visible: Tensor) -> Tensor:
    return ~visible * HIDDEN


class Layer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.qkv = nn.Linear(shape.width, 3 * shape.width)
        self.out = nn.Linear(shape.width, shape.width)
        self.attention_norm = nn.LayerNorm(shape.width, shape.epsilon)
        self.up = nn.Linear(shape.width, shape.inner)
        self.down = nn.Linear(shape.inner, shape.width)
        self.norm = nn.LayerNorm(shape.width, shape.epsilon)
        self.dropout = nn.Dropout(0.0)

    def project(self, x: Tensor) -> tuple[Tensor, ...]:
        return split_heads(self.qkv(x), 3, self.heads)

    def absorb(self, x: Tensor, attended: Tensor) -> Tensor:
        return self.attention_norm(x + self.dropout(self.out(attended)))

    def feed_forward(self, x: Tensor) -> Tensor:
        return self.norm(x + self.dropout(self.down(functional.gelu(self.up(x)))))


class Stack(nn.ModuleList, Generic[L]):
    """A list of layers that keeps their type."""

    def __iter__(self) -> Iterator[L]:
        return cast(Iterator[L], super().__iter__())


def embedding(rows: int, width: int) -> nn.Embedding:
    """nn.Embedding's own normal start would, on the meta device, spend three seconds importing torch's compiler."""
    return nn.Embedding.from_pretrained(torch.empty(rows, width).uniform_(-(3**0.5), 3**0.5), freeze=False)


class Bert(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.words = embedding(shape.words, shape.width)
        self.positions = embedding(shape.positions, shape.width)
        self.types = embedding(shape.types, shape.width)
        self.norm = nn.LayerNorm(shape.width, shape.epsilon)
        self.layers: Stack[Layer] = Stack(Layer(shape) for _ in range(shape.layers))

    @classmethod
    def from_state(cls, shape: Shape, state: dict[str, Tensor]) -> "Bert":
        with torch.device("meta"):
            bert = cls(shape)
        bert.load_state_dict({key: tensor.float() for key, tensor in state.items()}, assign=True)
        return bert

    @torch.no_grad()
    def forget(self) -> None:
        """Back to BERT's state before pretraining."""
        for name, parameter in self.named_parameters():
            if parameter.ndim == 2:
                parameter.normal_(std=0.02)
            else:
                parameter.fill_(name.endswith("norm.weight"))

    def embed(self, ids: Tensor, positions: Tensor, extra: Tensor) -> Tensor:
        x = self.norm(self.words(ids) + self.positions(positions) + extra)
        device = x.device.type
        autocast = torch.amp.is_autocast_available(device) and torch.is_autocast_enabled(device)
        # A narrow residual stream halves the memory traffic of everything but the matrix products.
        return x.to(torch.get_autocast_dtype(device)) if autocast else x

    def forward(self, x: Tensor, real: Tensor) -> tuple[Tensor, list[tuple[Tensor, Tensor]]]:
        """The last layer's output for embedded tokens, and every layer's keys and values. `real` is not padding."""
        bias = hide_unless(real)[:, None, None, :].to(x.dtype)
        keys_and_values = []
        for layer in self.layers:
            query, key, value = layer.project(x)
            keys_and_values.append((key, value))
            x = layer.feed_forward(layer.absorb(x, attend(query, key, value, bias)))
        return x, keys_and_values
