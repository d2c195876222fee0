"""BART (Lewis et al. 2020) with the generator's tags and critic. Its layers are BERT's, under other names.

Shapes in comments: C contexts of one prompt each, S source tokens, N question tokens, V words.
"""

import json
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from model.backbone import hub_file, load_checkpoint
from model.bert import Bert, Shape, Stack, attend, hide_unless, split_heads
from model.bertpgn.attention import Cache, attend_to
from model.bertpgn.inputs import Batch, Tag
from model.bertpgn.network import CRITIC_SCALE, DecoderLayer
from model.bertpgn.prompts import Kind
from model.marks import MARKS

BACKBONE = "facebook/bart-large-cnn"
FIRST_POSITION = 2
PARTS = {
    "qkv": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "out": ("self_attn.out_proj",),
    "attention_norm": ("self_attn_layer_norm",),
    "cross_query": ("encoder_attn.q_proj",),
    "cross_source": ("encoder_attn.k_proj", "encoder_attn.v_proj"),
    "cross_out": ("encoder_attn.out_proj",),
    "cross_norm": ("encoder_attn_layer_norm",),
    "up": ("fc1",),
    "down": ("fc2",),
    "norm": ("final_layer_norm",),
}


class Memory(NamedTuple):
    kinds: Tensor  # [C, 1]
    layers: list[tuple[Tensor, ...]]  # each decoder layer's keys and values
    padding: Tensor  # [C, 1, 1, S]


class Teacher(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.encoder = Bert(shape)
        self.positions, self.kinds = nn.Embedding(shape.positions, shape.width), nn.Embedding(len(Kind), shape.width)
        self.norm = nn.LayerNorm(shape.width, shape.epsilon)
        self.decoder: Stack[DecoderLayer] = Stack(DecoderLayer(shape) for _ in range(shape.layers))
        self.critic = nn.Sequential(nn.Linear(shape.width, shape.width), nn.GELU(), nn.Linear(shape.width, len(MARKS)))
        self.encoder.words.requires_grad_(False)
        for layer in (*self.encoder.layers, *self.decoder):
            layer.dropout.p = 0.1

    def encode(self, batch: Batch) -> Memory:
        tags = batch.tags[:, 0]
        real, positions = tags != Tag.PADDING, torch.arange(tags.shape[1], device=tags.device)
        states, _ = self.encoder(self.encoder.embed(batch.ids, positions, self.encoder.types(tags)), real)
        layers = [split_heads(layer.cross_source(states), 2, layer.heads) for layer in self.decoder]
        return Memory(batch.kinds, layers, hide_unless(real)[:, None, None])

    def caches(self) -> list[Cache]:
        return [Cache() for _ in self.decoder]

    def forward(
        self, memory: Memory, caches: list[Cache], tokens: Tensor, positions: Tensor, visible: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Logits [C, N, V] for what follows each token, and what each adds to the critic's marks [C, N, 8]."""
        x = self.norm(self.encoder.words(tokens) + self.positions(positions) + self.kinds(memory.kinds))
        own = hide_unless(visible)[:, None]
        for layer, cache, (keys, values) in zip(self.decoder, caches, memory.layers, strict=True):
            query, key, value = layer.project(x)
            x = layer.absorb(x, attend_to(cache.part(query, key, value, own.to(query.dtype))))
            (query,) = split_heads(layer.cross_query(x), 1, layer.heads)
            x = layer.feed_forward(layer.absorb_source(x, attend(query, keys, values, memory.padding)))
        return functional.linear(x, self.encoder.words.weight), self.critic(x).float() / CRITIC_SCALE


def new_teacher(name: str = BACKBONE) -> Teacher:
    config = json.loads(hub_file(name, "config.json").read_bytes())
    source = {key.removeprefix("model."): tensor for key, tensor in load_checkpoint(name).items()}
    words = next(source[key] for key in source if key.endswith(("embed_tokens.weight", "shared.weight")))
    shape = Shape(
        words=len(words),
        positions=config["max_position_embeddings"],
        types=len(Tag),
        layers=config["encoder_layers"],
        width=config["d_model"],
        heads=config["encoder_attention_heads"],
        inner=config["encoder_ffn_dim"],
        epsilon=1e-5,
    )
    with torch.device("meta"):
        teacher = Teacher(shape)
    state = {key: torch.zeros(tensor.shape) for key, tensor in teacher.state_dict().items() if "layers" not in key}
    state |= {"encoder.words.weight": words}
    nn.init.normal_(state["critic.0.weight"], std=0.03)
    for side, embeddings, layers in (("encoder", "encoder.", "encoder.layers"), ("decoder", "", "decoder")):
        state[f"{embeddings}positions.weight"] = source[f"{side}.embed_positions.weight"][FIRST_POSITION:]
        for part in ("weight", "bias"):
            state[f"{embeddings}norm.{part}"] = source[f"{side}.layernorm_embedding.{part}"]
            for index in range(shape.layers):
                for ours, theirs in PARTS.items():
                    if (keys := [f"{side}.layers.{index}.{key}.{part}" for key in theirs])[0] in source:
                        state[f"{layers}.{index}.{ours}.{part}"] = torch.cat([source[key] for key in keys])
    teacher.load_state_dict({key: tensor.float() for key, tensor in state.items()}, assign=True)
    return teacher
