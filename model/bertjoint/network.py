"""BERT-joint: start and end distributions over a window and an answer type, plus an editor's marks for the question."""

from dataclasses import dataclass
from enum import IntEnum

import torch
from torch import Tensor, nn

from model.bert import Bert, hide_unless
from model.bertjoint.windows import Batch
from model.lowrank import adapt
from model.marks import MARKS


class AnswerType(IntEnum):
    UNDETERMINED = 0
    LONG = 1
    SHORT = 2
    YES = 3
    NO = 4


@dataclass(frozen=True)
class Config:
    backbone: str = "deepset/tinyroberta-squad2"
    layers: int = 6
    frozen_layers: int = 0
    rank: int = 64


@dataclass(frozen=True)
class Logits:
    start: Tensor  # [B, T], hidden outside the article's tokens and the first one, [CLS]
    end: Tensor  # [B, T]
    types: Tensor  # [B, 5]
    marks: Tensor  # [B, 8] log-odds that an editor gives the question each of MARKS


class BertJoint(nn.Module):
    def __init__(self, config: Config, bert: Bert) -> None:
        super().__init__()
        self.config, self.bert = config, bert.requires_grad_(False)
        trained = bert.layers[config.frozen_layers :].requires_grad_(True)
        adapt(trained, config.rank)
        width = bert.shape.width
        self.span = nn.Linear(width, 2)
        self.types = nn.Sequential(nn.Linear(2 * width, width // 4), nn.GELU(), nn.Linear(width // 4, len(AnswerType)))
        self.marks = nn.Sequential(nn.Linear(2 * width, width // 4), nn.GELU(), nn.Linear(width // 4, len(MARKS)))

    def forward(self, batch: Batch) -> Logits:
        positions = torch.arange(batch.ids.shape[1], device=batch.ids.device)
        states, _ = self.bert(self.bert.embed(batch.ids, positions, self.bert.types.weight[0]), batch.real)
        start, end = (self.span(states).float() + hide_unless(batch.answerable)[..., None]).unbind(-1)
        # SQuAD left [CLS] knowing only whether there is a span, so the heads also see the question's own tokens.
        question = (batch.question / batch.question.sum(-1, keepdim=True)).to(states.dtype)
        summary = torch.cat([states[:, 0], (question[:, None] @ states)[:, 0]], -1)
        return Logits(start, end, self.types(summary).float(), self.marks(summary).float())
