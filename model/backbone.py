"""Pretrained BERT and RoBERTa checkpoints, fetched from the Hugging Face hub by name."""

import json
import re
from functools import cache
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, cat

from model.bert import Bert, Shape
from model.errors import FivewsError

LAYER_PARTS = {
    "out": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "norm": "output.LayerNorm",
}


def hub_file(name: str, filename: str) -> Path:
    """A file of a hub model. The cache is asked first, so that only the first start needs the network."""
    cached = try_to_load_from_cache(name, filename)
    try:
        return Path(cached if isinstance(cached, str) else hf_hub_download(name, filename))
    except Exception as error:  # the hub client passes on the exceptions of whichever transport it uses
        raise FivewsError(
            f"The model {name} is not on this machine and could not be downloaded: "
            f"connect to the internet and start again, or run `hf download {name}`."
        ) from error


@cache
def load_tokenizer(name: str) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(hub_file(name, "tokenizer.json")))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # "[SEP]" in an article is text, not a separator
    return tokenizer


def load_checkpoint(name: str) -> dict[str, Tensor]:
    tensors = load_file(hub_file(name, "model.safetensors"))
    return {re.sub(r"^(ro)?berta?\.", "", key): tensor for key, tensor in tensors.items()}


def load_bert(name: str, layers: int) -> Bert:
    """The checkpoint's embeddings and its first `layers` layers."""
    config = json.loads(hub_file(name, "config.json").read_bytes())
    source = load_checkpoint(name)
    first_position = 2 if config["model_type"] == "roberta" else 0  # RoBERTa keeps two rows for padding
    state = {
        "words.weight": source["embeddings.word_embeddings.weight"],
        "positions.weight": source["embeddings.position_embeddings.weight"][first_position:],
        "types.weight": source["embeddings.token_type_embeddings.weight"],
    }
    for part in ("weight", "bias"):
        legacy = {"weight": "gamma", "bias": "beta"}[part]  # what the first BERT checkpoints call a norm's parts
        source |= {key.removesuffix(legacy) + part: source[key] for key in source if key.endswith(legacy)}
        state[f"norm.{part}"] = source[f"embeddings.LayerNorm.{part}"]
        for index in range(layers):
            prefix = f"encoder.layer.{index}"
            state[f"layers.{index}.qkv.{part}"] = cat(
                [source[f"{prefix}.attention.self.{role}.{part}"] for role in ("query", "key", "value")]
            )
            for ours, theirs in LAYER_PARTS.items():
                state[f"layers.{index}.{ours}.{part}"] = source[f"{prefix}.{theirs}.{part}"]
    shape = Shape(
        words=len(state["words.weight"]),
        positions=len(state["positions.weight"]),
        types=len(state["types.weight"]),
        layers=layers,
        width=config["hidden_size"],
        heads=config["num_attention_heads"],
        inner=config["intermediate_size"],
        epsilon=config["layer_norm_eps"],
    )
    return Bert.from_state(shape, state)
