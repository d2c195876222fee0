"""Beam search over every prompt of every context at once.

The cache is never reordered: each step appends a key for each beam, and a beam's row of `visible` marks its ancestors.
Shapes in comments: C contexts, P prompts, K beams, N = P K, T steps, W = V + S output slots.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from model.bertpgn.inputs import CLS, PAD, QUESTION_MARK, Batch
from model.bertpgn.network import REACH, BertPgn

BEAMS = 3
FEWEST_TOKENS = 3
IMPOSSIBLE = -1e4


@dataclass(frozen=True)
class Hypotheses:
    """Each prompt's beams, best first. A beam that ran out of steps doesn't end in a question mark."""

    tokens: Tensor  # [C, P, K, T] padded
    scores: Tensor  # [C, P, K] mean log-probability
    copied: Tensor  # [C, P, K, T] the share of each token's probability that came from the copy
    sources: Tensor  # [C, P, K, T] the token's most attended place in the context; meaningless where it has none


def search(network: BertPgn, batch: Batch, openings: Tensor, once_only: Tensor, beams: int = BEAMS) -> Hypotheses:
    """`openings` [C, P] are forced first tokens, or padding; `once_only` marks the pieces that may not be repeated."""
    steps, device = network.config.question_tokens, batch.ids.device
    contexts, prompts = batch.kinds.shape
    rows = prompts * beams
    memory = network.encode(batch)
    row_numbers = torch.arange(rows, device=device).expand(contexts, -1)
    focus, caches = network.focus(memory, row_numbers // beams), network.caches(memory, room=rows * (steps - 1))
    slot_tokens = torch.cat([network.vocabulary.expand(contexts, -1), batch.ids], -1)  # [C, W]
    slot_is_once_only, width = once_only[slot_tokens], slot_tokens.shape[-1]
    forced = openings.repeat_interleave(beams, 1)[..., None]
    itself = torch.eye(rows, dtype=torch.bool, device=device).expand(contexts, -1, -1)

    history, visible = torch.full((contexts, rows, REACH), PAD, device=device), itself
    history[..., 0] = CLS
    totals = (row_numbers % beams > 0) * IMPOSSIBLE  # a prompt's beams start alike, so only one may count
    lengths = torch.zeros_like(totals)
    finished = (batch.tags[..., 0] == 0).repeat_interleave(beams, 1)  # padding prompts have nothing to write
    used = torch.zeros(contexts, rows, width, dtype=torch.bool, device=device)
    copied, sources = totals.new_zeros(contexts, rows, 0), history.new_zeros(contexts, rows, 0)
    for step in range(steps):
        prediction = network(memory, focus, caches, history, torch.full_like(row_numbers, step), visible)
        likelihoods = prediction.mixed(memory.slots)
        barred = used & slot_is_once_only[:, None]
        if step == 0:
            barred |= (forced != PAD) & (slot_tokens[:, None] != forced)
        if step < FEWEST_TOKENS:
            barred |= slot_tokens[:, None] == QUESTION_MARK
        gains, slots = likelihoods.masked_fill(barred, 0).topk(beams)  # [C, N, K]; no beam needs more heirs than K
        stay = (torch.arange(beams, device=device) > 0) * IMPOSSIBLE  # a finished beam has one heir: itself
        offers = totals[..., None] + torch.where(finished[..., None], stay, gains.log().clamp(min=IMPOSSIBLE))
        lengths = lengths + ~finished
        best = (offers / lengths.clamp(min=1)[..., None]).view(contexts, prompts, -1).topk(beams).indices
        picks = best.flatten(1) + row_numbers // beams * beams * beams  # [C, N] into the flat N K offers
        parents = picks // beams

        totals, slot, gain = (x.flatten(1).gather(1, picks) for x in (offers, slots, gains))
        lengths, finished = lengths.gather(1, parents), finished.gather(1, parents)
        history, visible, used, copied, sources, copies = (
            x.gather(1, parents[..., None].expand_as(x))
            for x in (history, visible, used, copied, sources, (1 - prediction.gate) * prediction.pointer)
        )
        token = slot_tokens.gather(1, slot).masked_fill(finished, PAD)[..., None]
        copies = copies * (batch.ids[:, None] == token)
        copied = torch.cat([copied, (copies.sum(-1) / gain.clamp(min=1e-30))[..., None]], -1)
        sources = torch.cat([sources, copies.argmax(-1, keepdim=True)], -1)
        history, visible = torch.cat([token, history], -1), torch.cat([visible, itself], -1)
        used.scatter_(-1, slot[..., None], True)
        finished = finished | (token[..., 0] == QUESTION_MARK)
        if finished.is_cpu and finished.all():  # elsewhere, asking would cost more than the idle steps
            break
    found = history[..., :-REACH].flip(-1), totals / lengths.clamp(min=1), copied, sources
    return Hypotheses(*(x.unflatten(1, (prompts, beams)) for x in found))
