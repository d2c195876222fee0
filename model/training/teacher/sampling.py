"""The teacher writing: several questions for each prompt, which share its keys and values.

Shapes in comments: C prompts, K samples.
"""

import torch
from torch import Tensor

from model.bertpgn.inputs import PAD
from model.marks import MARKS
from model.training.likelihood import Likelihoods
from model.training.teacher.network import Memory, Teacher
from model.training.teacher.recipe import QUESTION_MARK, START

SAMPLES, STEPS = 6, 19
OPENING_TEMPERATURE, TEMPERATURE = 1.0, 0.65  # variety comes cheapest from the first word
CHOICES = 8


def sample(teacher: Teacher, memory: Memory) -> tuple[Tensor, Likelihoods]:
    """Tokens [C, K, STEPS], padded after the question mark. The first sample takes the likeliest word each time."""
    device, caches = memory.kinds.device, teacher.caches()
    token = torch.full((len(memory.kinds), SAMPLES), START, device=device)
    own, daring = torch.eye(SAMPLES, dtype=torch.bool, device=device), torch.arange(SAMPLES, device=device) > 0
    writing, written = torch.ones_like(token, dtype=torch.bool), []
    totals, marks = torch.zeros(token.shape, device=device), torch.zeros(*token.shape, len(MARKS), device=device)
    for step in range(STEPS):
        logits, added = teacher(memory, caches, token, torch.full_like(token, step), own.repeat(1, step + 1)[None])
        best, words = logits.topk(CHOICES)
        gains = best.float() - logits.float().logsumexp(-1, keepdim=True)
        noise = -torch.empty_like(gains).exponential_().log() * daring[:, None]  # Gumbel's
        pick = (gains + noise * (TEMPERATURE if step else OPENING_TEMPERATURE)).argmax(-1, keepdim=True)
        token = words.gather(-1, pick)[..., 0].masked_fill(~writing, PAD)
        totals, marks = totals + gains.gather(-1, pick)[..., 0] * writing, marks + added * writing[..., None]
        written.append(token)
        writing = writing & (token != QUESTION_MARK)
    tokens = torch.stack(written, -1)
    return tokens, Likelihoods(totals, (tokens != PAD).sum(-1).float(), marks)
