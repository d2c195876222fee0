"""What the generator makes of given questions, and its loss. Shapes in comments: C contexts, P prompts."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from model.bertpgn.inputs import CLS, PAD, Batch
from model.bertpgn.network import BertPgn
from model.marks import MARKS
from model.tokens import padded
from model.training.lessons import Example

RANKING_WEIGHT, SHARPNESS = 1.0, 4.0
CRITIC_WEIGHT = 0.4


class Likelihoods(NamedTuple):
    totals: Tensor  # [C, P] each question's log-probability
    lengths: Tensor  # [C, P] the number of its tokens that can be written at all
    marks: Tensor  # [C, P, 8] the critic's log-odds

    @property
    def scores(self) -> Tensor:
        """As the search gives them."""
        return self.totals / self.lengths.clamp(min=1)


def likelihoods(network: BertPgn, batch: Sequence[Example]) -> Likelihoods:
    device = network.vocabulary.device
    longest = network.config.question_tokens
    histories = [
        [[*ids[:n][::-1], CLS, *[PAD] * (longest - n)] for ids in example.questions for n in range(len(ids))]
        for example in batch
    ]
    targets = padded([[token for ids in e.questions for token in ids] for e in batch], PAD, device)
    prompts = padded([[i for i, ids in enumerate(e.questions) for _ in ids] for e in batch], 0, device)
    positions = padded([[n for ids in e.questions for n in range(len(ids))] for e in batch], 0, device)
    visible = (prompts[:, :, None] == prompts[:, None, :]).tril()

    memory = network.encode(Batch.of([example.context for example in batch], device))
    prediction = network(memory, network.caches(), prompts, padded(histories, PAD, device), positions, visible)
    slots = network.slots(targets, memory.ids)
    likelihood = prediction.mixed(memory.slots).gather(-1, slots.clamp(min=0)[..., None])
    real = (targets != PAD)[..., None]
    writable = (real & (slots >= 0)[..., None]).float()
    by_token = torch.cat([(likelihood + 1e-9).log() * writable, writable, prediction.marks * real], -1)
    sums = by_token.new_zeros(*memory.openings.shape[:2], by_token.shape[-1])
    sums = sums.scatter_add(1, prompts[..., None].expand_as(by_token), by_token)
    return Likelihoods(sums[..., 0], sums[..., 1], sums[..., 2:])


def marks_loss(logits: Tensor, marks: Tensor) -> Tensor:
    """Summed over the marks that are known; the others are -1."""
    losses = functional.binary_cross_entropy_with_logits(logits, marks.clamp(min=0).float(), reduction="none")
    return (losses * (marks >= 0)).sum()


def loss(network: BertPgn, batch: Sequence[Example]) -> Tensor:
    """Good questions' nats per token, a push for them to outscore faulty ones (Liu et al. 2022), and the critic's."""
    found, device = likelihoods(network, batch), network.vocabulary.device
    faulty = padded([[target.faulty for target in example.targets] for example in batch], 0, device).bool()
    good = ~faulty & (found.lengths > 0)
    imitation = -(found.totals * good).sum() / (found.lengths * good).sum().clamp(min=1)

    pairs = good[:, :, None] & faulty[:, None, :]
    inversions = functional.softplus(SHARPNESS * (found.scores[:, None, :] - found.scores[:, :, None])) / SHARPNESS
    ranking = (inversions * pairs).sum() / pairs.sum().clamp(min=1)

    marks = padded([[[t.marks.get(mark, -1) for mark in MARKS] for t in e.targets] for e in batch], -1, device)
    criticism = marks_loss(found.marks, marks) / (found.lengths > 0).sum()
    return imitation + RANKING_WEIGHT * ranking + CRITIC_WEIGHT * criticism
