"""What a writer makes of given questions, and its loss.

Shapes in comments: C contexts, each with P questions, which run as one sequence of N tokens.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from model.bertpgn.inputs import CLS, PAD, Batch
from model.bertpgn.network import BertPgn
from model.marks import MARKS
from model.tokens import padded
from model.training.feed import CPU
from model.training.lessons import Example

RANKING_WEIGHT, SHARPNESS = 2.0, 4.0
CLEARLY_BETTER = 45  # percentage points
CRITIC_WEIGHT = 0.6
UNKNOWN = -1  # in place of a mark's chance


class Likelihoods(NamedTuple):
    totals: Tensor  # [C, P] each question's log-probability
    lengths: Tensor  # [C, P] the number of its tokens that can be written at all
    marks: Tensor  # [C, P, 8] the critic's log-odds

    @property
    def scores(self) -> Tensor:
        """As the search gives them."""
        return self.totals / self.lengths.clamp(min=1)


def chances(marks: Mapping[str, float]) -> list[float]:
    return [float(marks.get(mark, UNKNOWN)) for mark in MARKS]


class Packed(NamedTuple):
    contexts: Batch
    tokens: Tensor  # [C, N]
    owners: Tensor  # [C, N] which question each token is of
    positions: Tensor  # [C, N] in that question
    imitated: Tensor  # [C, P]
    good: Tensor  # [C, P] in percent
    marks: Tensor  # [C, P, 8]

    @classmethod
    def of(cls, batch: Sequence[Example], device: torch.device = CPU) -> "Packed":
        most = max(len(example.targets) for example in batch)
        marks = [[chances(t.marks) for t in e.targets] + [chances({})] * (most - len(e.targets)) for e in batch]
        return cls(
            Batch.of([example.context for example in batch], device),
            padded([[token for ids in e.questions for token in ids] for e in batch], PAD, device),
            padded([[i for i, ids in enumerate(e.questions) for _ in ids] for e in batch], 0, device),
            padded([[n for ids in e.questions for n in range(len(ids))] for e in batch], 0, device),
            padded([[target.imitated for target in e.targets] for e in batch], 0, device).bool(),
            padded([[round(100 * target.good) for target in e.targets] for e in batch], 0, device),
            torch.tensor(marks, device=device),
        )

    def visible(self) -> Tensor:
        """[C, N, N] each token sees its own question so far."""
        return (self.owners[:, :, None] == self.owners[:, None, :]).tril()

    def history(self, start: int, length: int) -> Tensor:
        """[C, N, length] what came before each token, newest first, then `start` and padding."""
        before = functional.pad(self.tokens, (length, 0)).unfold(1, length, 1)[:, :-1].flip(-1)
        left = self.positions[..., None] - torch.arange(length, device=self.tokens.device)
        return before.masked_fill(left == 0, start).masked_fill(left < 0, PAD)

    def summed(self, log_probabilities: Tensor, writable: Tensor, marks: Tensor) -> Likelihoods:
        """From each token's [C, N], [C, N] and [C, N, 8]."""
        real = (self.tokens != PAD)[..., None]
        counted = (real & writable[..., None]).float()
        by_token = torch.cat([log_probabilities[..., None] * counted, counted, marks * real], -1)
        sums = by_token.new_zeros(*self.good.shape, by_token.shape[-1])
        sums = sums.scatter_add(1, self.owners[..., None].expand_as(by_token), by_token)
        return Likelihoods(sums[..., 0], sums[..., 1], sums[..., 2:])


def likelihoods(network: BertPgn, packed: Packed) -> Likelihoods:
    memory, history = network.encode(packed.contexts), packed.history(CLS, network.config.question_tokens + 1)
    prediction = network(memory, network.caches(), packed.owners, history, packed.positions, packed.visible())
    slots = network.slots(packed.tokens, memory.ids)
    likelihood = prediction.mixed(memory.slots).gather(-1, slots.clamp(min=0)[..., None])[..., 0]
    return packed.summed((likelihood + 1e-9).log(), slots >= 0, prediction.marks)


def marks_loss(logits: Tensor, marks: Tensor) -> Tensor:
    """Summed over the marks that are known."""
    losses = functional.binary_cross_entropy_with_logits(logits, marks.clamp(min=0), reduction="none")
    return (losses * (marks != UNKNOWN)).sum()


def loss(found: Likelihoods, packed: Packed, ranking_weight: float = RANKING_WEIGHT) -> Tensor:
    """Good questions' nats per token, a push for them to outscore faulty ones (Liu et al. 2022), and the critic's."""
    imitation = -(found.totals * packed.imitated).sum() / (found.lengths * packed.imitated).sum().clamp(min=1)

    pairs = (packed.good[:, :, None] - packed.good[:, None, :] > CLEARLY_BETTER) & (found.lengths > 0)[:, None, :]
    inversions = functional.softplus(SHARPNESS * (found.scores[:, None, :] - found.scores[:, :, None])) / SHARPNESS
    ranking = (inversions * pairs).sum() / pairs.sum().clamp(min=1)

    criticism = marks_loss(found.marks, packed.marks) / (found.lengths > 0).sum()
    return imitation + ranking_weight * ranking + CRITIC_WEIGHT * criticism
