"""Trained weights on disk: what training changed in the backbones, at eight bits a weight, as safetensors."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file
from safetensors.torch import save as serialise
from torch import Tensor

import assets
from model.backbone import hub_file, load_bert, load_checkpoint
from model.bertjoint import network as bertjoint
from model.bertpgn import network as bertpgn
from model.errors import FivewsError
from model.yesno import entailment

SHIPPED = Path(assets.__file__).parent / "weights"
GENERATOR_FILE, READER_FILE = "bertpgn.safetensors", "bertjoint.safetensors"
ENTAILMENT_FILE = "entailment.safetensors"
Network = TypeVar("Network", bertpgn.BertPgn, bertjoint.BertJoint, entailment.Inference)


def new_generator(config: bertpgn.Config) -> bertpgn.BertPgn:
    encoder = load_bert(config.encoder, config.encoder_layers)
    return bertpgn.BertPgn(config, encoder, load_bert(config.language_model, config.language_model_layers))


def new_reader(config: bertjoint.Config) -> bertjoint.BertJoint:
    reader = bertjoint.BertJoint(config, load_bert(config.backbone, config.layers))
    checkpoint = load_checkpoint(config.backbone)
    reader.span.load_state_dict({part: checkpoint[f"qa_outputs.{part}"] for part in ("weight", "bias")})
    return reader


def new_inference(config: bertjoint.Config = entailment.CONFIG) -> entailment.Inference:
    network = entailment.Inference(config, load_bert(config.backbone, config.layers))
    head = {key.removeprefix("classifier."): tensor for key, tensor in load_checkpoint(config.backbone).items()}
    network.load_state_dict(head, strict=False)
    return network


def backbone_hashes(config: bertpgn.Config | bertjoint.Config) -> dict[str, str]:
    hashes = {}
    for name in {config.backbone} if isinstance(config, bertjoint.Config) else {config.encoder, config.language_model}:
        with hub_file(name, "model.safetensors").open("rb") as file:
            hashes[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return hashes


def is_pretrained(name: str, config: bertpgn.Config | bertjoint.Config) -> bool:
    """Whether a parameter starts from a backbone, and so is stored as a difference from it."""
    if isinstance(config, bertjoint.Config):
        return False
    return name.startswith("language_model.") or (name.startswith("encoder.") and config.pretrained_encoder)


def save(
    network: bertpgn.BertPgn | bertjoint.BertJoint | entailment.Inference, path: Path, runs: list[dict[str, Any]]
) -> None:
    """`runs` is the settings and dev figures of every training run that led here."""
    start: dict[str, Tensor] = (
        new_generator(network.config).state_dict() if isinstance(network, bertpgn.BertPgn) else {}
    )
    tensors: dict[str, Tensor] = {name: buffer.cpu() for name, buffer in network.named_buffers()}
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            change = parameter.detach().cpu() - (start[name] if is_pretrained(name, network.config) else 0)
            if change.ndim == 2 and len(change) > 16:  # the heads are tiny and sensitive, so they stay whole
                scale = change.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
                tensors[f"{name}/scale"], change = scale, (change / scale).round().to(torch.int8)
            tensors[name] = change
    header = {"config": asdict(network.config), "backbones": backbone_hashes(network.config), "runs": runs}
    path.parent.mkdir(parents=True, exist_ok=True)
    metadata = {key: json.dumps(value, sort_keys=True) for key, value in header.items()}
    path.write_bytes(serialise(tensors, metadata))  # save_file would make it unreadable to other users


def read_header(path: Path) -> dict[str, Any]:
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
        return {key: json.loads(metadata[key]) for key in ("config", "backbones", "runs")}
    except (OSError, SafetensorError, KeyError) as error:
        raise FivewsError(
            f"{path} is missing or is not a fivews weights file: give a folder that `fivews train` wrote, or reinstall."
        ) from error


@torch.no_grad()
def restore(network: Network, path: Path) -> Network:
    expected = read_header(path)["backbones"]
    for name, digest in backbone_hashes(network.config).items():
        if digest != expected[name]:
            raise FivewsError(
                f"The model {name} is not the version that {path.name} was trained on: "
                f"remove it with `hf cache rm model/{name}` and start again, or update fivews."
            )
    tensors = load_file(path)
    for name, buffer in network.named_buffers():
        buffer.copy_(tensors[name])
    for name, parameter in network.named_parameters():
        if parameter.requires_grad and (name in tensors or not name.startswith("critic.")):  # older files have none
            change = tensors[name] * tensors.get(f"{name}/scale", 1.0)
            parameter.copy_(parameter + change if is_pretrained(name, network.config) else change)
    return network


def load_generator(folder: Path = SHIPPED) -> bertpgn.BertPgn:
    path = folder / GENERATOR_FILE
    return restore(new_generator(bertpgn.Config(**read_header(path)["config"])), path)


def load_reader(folder: Path = SHIPPED) -> bertjoint.BertJoint:
    path = folder / READER_FILE
    return restore(new_reader(bertjoint.Config(**read_header(path)["config"])), path)


def load_inference(folder: Path = SHIPPED) -> entailment.Inference:
    """The published model as it is, where the folder has no changes to it."""
    path = folder / ENTAILMENT_FILE
    if not path.exists():
        return new_inference()
    return restore(new_inference(bertjoint.Config(**read_header(path)["config"])), path)
