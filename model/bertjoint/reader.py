"""The trained reader at work."""

import math
from collections.abc import Sequence

import torch

from model.article import Article, Span
from model.backbone import load_tokenizer
from model.bertjoint.answers import Evidence, answer
from model.bertjoint.network import BertJoint
from model.bertjoint.windows import Batch, Window, Windower
from model.devices import ready_to_run
from model.lowrank import merge
from model.reading import Question, Trace
from model.stopwatch import stage

CPU_BATCH_TOKENS = 1024  # small enough to stay in the cache, and to hold little padding
GPU_BATCH_TOKENS = 16384
REFUSAL_PRIOR = -3.0  # log-odds: training shows the reader more unanswerable questions than people ask
NEAREST_WINDOWS, CLEAR_ANSWER = 8, 6.0  # past that many, a long text is read only if they have no clear answer
LATENESS, LATE_TOKENS = 4.0, 600  # the most that a window's answerability is marked down, and from where on


class Reader:
    def __init__(
        self, network: BertJoint, device: torch.device, dtype: torch.dtype, refusal_prior: float = REFUSAL_PRIOR
    ) -> None:
        merge(network)
        ready_to_run(network, device, dtype)
        self.network, self.device, self.refusal_prior = network, device, refusal_prior
        self.tokenizer = load_tokenizer(network.config.backbone)

    def windower(self, article: Article) -> Windower:
        return Windower(article, self.tokenizer)

    @torch.inference_mode()
    def look(self, windows: Sequence[Window]) -> list[Evidence]:
        """The evidence in each window, in their order."""
        budget = CPU_BATCH_TOKENS if self.device.type == "cpu" else GPU_BATCH_TOKENS
        waiting = sorted(range(len(windows)), key=lambda i: -len(windows[i].ids))
        found: dict[int, Evidence] = {}
        while waiting:
            size = budget // len(windows[waiting[0]].ids)
            batch, waiting = waiting[:size], waiting[size:]
            logits = self.network(Batch.of([windows[i] for i in batch], self.device))
            logits.start[:, 0] += self.refusal_prior
            parts = (x.cpu().numpy() for x in (logits.start, logits.end, logits.types, logits.marks))
            found |= {i: Evidence(windows[i], *row) for i, *row in zip(batch, *parts, strict=True)}
        return [found[i] for i in range(len(windows))]

    @stage("read")
    def read(self, windower: Windower, asked: Sequence[tuple[str, Span]]) -> list[Evidence]:
        """For each question, the window of its stretch of the article that answers it best."""
        groups = [[windower.window(question, text) for text in windower.stretches(span)] for question, span in asked]
        evidence = iter(self.look([window for group in groups for window in group]))
        return [max([next(evidence) for _ in group], key=preference) for group in groups]

    @stage("read")
    def find(self, windower: Windower, question: str) -> Evidence:
        """The window of the whole article that answers best."""
        windows = [windower.window(question, text) for text in windower.nearest_first(question)]
        found = self.look(windows[:NEAREST_WINDOWS])
        if all(evidence.answerability < CLEAR_ANSWER for evidence in found):
            found += self.look(windows[NEAREST_WINDOWS:])
        return max(found, key=preference)


def preference(evidence: Evidence) -> tuple[bool, float]:
    """News tells its main story first, so a late window that answers must do so more clearly than an early one."""
    lateness = LATENESS * math.sqrt(min(evidence.window.text.start / LATE_TOKENS, 1))
    return evidence.answerability >= 0, evidence.answerability - lateness


def answered(question: str, evidence: Evidence, windower: Windower, trace: Trace | None = None) -> Question:
    scores = round(evidence.answerability, 2), round(evidence.granularity, 2)
    return Question(question, answer(question, evidence, windower), *scores, trace)
