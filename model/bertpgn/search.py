"""Beam search over every prompt of every context at once.

The cache is never reordered: each step appends a key for each beam, and a beam's row of `visible` marks its ancestors.
Only the beams that are still writing go through the network.
Shapes in comments: C contexts, P prompts, K beams, N = P K, T steps, W = V + S output slots.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from model.bertpgn.inputs import CLS, PAD, QUESTION_MARK, Batch
from model.bertpgn.network import REACH, BertPgn
from model.marks import MARKS

BEAMS = 3
FEWEST_TOKENS = 3
IMPOSSIBLE = -1e4


@dataclass(frozen=True)
class Hypotheses:
    """Each prompt's beams, best first. One that was given up, or ran out of steps, has no question mark."""

    tokens: Tensor  # [C, P, K, T] padded
    scores: Tensor  # [C, P, K] mean log-probability
    marks: Tensor  # [C, P, K, 8] the critic's log-odds
    copied: Tensor  # [C, P, K, T] the share of each token's probability that came from the copy
    sources: Tensor  # [C, P, K, T] the token's most attended place in the context; meaningless where it has none


def rows_of(x: Tensor, rows: Tensor) -> Tensor:
    """x[c, rows[c]] for each context c."""
    return x.flatten(0, 1).index_select(0, flat(rows, x.shape[1])).unflatten(0, rows.shape)


def flat(rows: Tensor, width: int) -> Tensor:
    return (rows + width * torch.arange(len(rows), device=rows.device)[:, None]).flatten()


def most_writing(idle: Tensor) -> int:
    """The one value that a step reads back. On a GPU too, that costs less than the steps that it saves."""
    return int((~idle).sum(1).max())


def search(
    network: BertPgn, batch: Batch, openings: Tensor, once_only: Tensor, floor: float = IMPOSSIBLE
) -> Hypotheses:
    """`openings` [C, P, O] are the first tokens to choose from, or all padding; `once_only` marks the pieces that may
    not be repeated. A beam is given up once its log-probability falls to `floor`."""
    steps, device = network.config.question_tokens, batch.ids.device
    contexts, prompts = batch.kinds.shape
    memory, caches = network.encode(batch), network.caches()
    rows = torch.arange(prompts * BEAMS, device=device).expand(contexts, -1)
    slot_tokens = torch.cat([network.vocabulary.expand(contexts, -1), batch.ids], -1)  # [C, W]
    stay = (torch.arange(BEAMS, device=device) > 0) * IMPOSSIBLE  # a finished beam has one heir: itself

    history = torch.full((*rows.shape, REACH), PAD, device=device)
    history[..., 0] = CLS
    totals = (rows % BEAMS > 0) * IMPOSSIBLE  # a prompt's beams start alike, so only one may count
    lengths, marks = torch.zeros_like(totals), totals.new_zeros(*rows.shape, len(MARKS))
    finished = (batch.tags[..., 0] == 0).repeat_interleave(BEAMS, 1)  # padding prompts have nothing to write
    visible, copied, sources = (x.new_zeros(*rows.shape, 0) for x in (finished, totals, history))
    used = history.new_zeros(*rows.shape, 0)  # the slots that may not come again
    for step in range(steps):
        idle = finished | (totals <= floor)
        busy = most_writing(idle)
        if not busy:
            break
        order = idle.byte().argsort(dim=1, stable=True)
        live, places = order[:, :busy], order.argsort(1).clamp(max=busy - 1)  # [C, busy], and back: [C, N]
        visible = torch.cat([visible, rows[..., None] == live[:, None]], -1)
        prediction = network(
            memory, caches, live // BEAMS, rows_of(history, live), torch.full_like(live, step), rows_of(visible, live)
        )
        likelihoods = prediction.mixed(memory.slots).scatter_(-1, rows_of(used, live), 0)
        if step == 0:
            allowed = rows_of(openings, live // BEAMS)[..., None]
            likelihoods *= (allowed[:, :, 0] == PAD) | (allowed == slot_tokens[:, None, None]).any(2)
        if step < FEWEST_TOKENS:
            likelihoods *= slot_tokens[:, None] != QUESTION_MARK
        gains, slots = (rows_of(x, places) for x in likelihoods.topk(BEAMS))  # no beam needs more heirs than K
        offers = totals[..., None] + torch.where(idle[..., None], stay, gains.log().clamp(min=IMPOSSIBLE))
        offers = offers.masked_fill((idle & ~finished)[..., None], IMPOSSIBLE * steps)
        lengths = lengths + ~finished
        marks = marks + rows_of(prediction.marks, places) * ~idle[..., None]
        best = (offers / lengths.clamp(min=1)[..., None]).view(contexts, prompts, -1).topk(BEAMS).indices
        picks = best.flatten(1) + rows // BEAMS * BEAMS * BEAMS  # [C, N] into the flat N K offers
        parents = picks // BEAMS

        totals, slot, gain = (x.flatten(1).gather(1, picks) for x in (offers, slots, gains))
        lengths, marks, finished, idle, history, visible, used, copied, sources = (
            rows_of(x, parents) for x in (lengths, marks, finished, idle, history, visible, used, copied, sources)
        )
        token = slot_tokens.gather(1, slot).masked_fill(idle, PAD)[..., None]
        copies = rows_of((1 - prediction.gate) * prediction.pointer, rows_of(places, parents))
        copies = copies * (batch.ids[:, None] == token)
        copied = torch.cat([copied, (copies.sum(-1) / gain.clamp(min=1e-30))[..., None]], -1)
        sources = torch.cat([sources, copies.argmax(-1, keepdim=True)], -1)
        history = torch.cat([token, history], -1)
        # The first source slot is [CLS]'s, which is never written anyway.
        used = torch.cat([used, torch.where(once_only[token], slot[..., None], len(network.vocabulary))], -1)
        finished = finished | (token[..., 0] == QUESTION_MARK)
    found = history[..., :-REACH].flip(-1), totals / lengths.clamp(min=1), marks, copied, sources
    return Hypotheses(*(x.unflatten(1, (prompts, BEAMS)) for x in found))
