"""The reader's recipe: its examples, their mix and its loss."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from model.article import Span
from model.backbone import load_tokenizer
from model.bertjoint.network import AnswerType, BertJoint
from model.bertjoint.windows import WINDOW_TOKENS, Batch, Window, Windower
from model.bertpgn.prompts import Kind
from model.marks import FAULTS, MARKS
from model.passages import neighbourhood
from model.training import corruptions
from model.training.datasets import Label, Labelled, news_questions, news_votes, wikipedia_questions
from model.training.judged import Judged, Verdict
from model.training.likelihood import marks_loss
from model.training.loop import length_batches, mix, pooled_batches

TYPES = {
    "intro": AnswerType.LONG,
    "long": AnswerType.LONG,
    "short": AnswerType.SHORT,
    "yes": AnswerType.YES,
    "no": AnswerType.NO,
    "none": AnswerType.UNDETERMINED,
}
BATCH_TOKENS = 2000
EXAMPLES_A_POOL = 1000
CORRECTIONS_SHARE = 0.15
BROKEN_SHARE = 0.6  # of the broken questions, which are the easiest to learn
REFUSED_SHARE = 0.3  # of the unanswerable ones, to teach as such; with all, it refuses people's questions too
TERSE_SHARE, TYPED_SHARE = 0.3, 0.33
IGNORED = -100


@dataclass(frozen=True)
class Example:
    window: Window
    type: int = IGNORED
    start: int = IGNORED
    end: int = IGNORED
    marks: dict[str, bool] = field(default_factory=dict)  # those that are known


def around(windower: Windower, span: Span, rng: random.Random) -> range | None:
    """The span's sentences at a random place in a window of random length, lest the reader learn where answers lie."""
    sentences, touched = windower.article.sentences, windower.article.sentences_in(span)
    first, last = touched[0], touched[-1]
    budget = rng.choice([60, 90, 120, 160, WINDOW_TOKENS])
    text = windower.tokens.within((sentences[first][0], sentences[last][1]))
    for attempt in range(8):
        wider = (max(first - 1, 0), last) if rng.random() < 0.5 else (first, min(last + 1, len(sentences) - 1))
        tokens = windower.tokens.within((sentences[wider[0]][0], sentences[wider[1]][1]))
        if len(tokens) <= (budget if attempt else WINDOW_TOKENS):
            (first, last), text = wider, tokens
    return text if len(text) <= WINDOW_TOKENS else None


def example(windower: Windower, label: Label, text: range, rng: random.Random, **marks: bool) -> Example:
    question = label.question
    if rng.random() < TYPED_SHARE and not marks.get("B"):
        question, marks = corruptions.typed(question), {}
    window = windower.window(question, text, headline=rng.random() < 0.6)
    if label.kind == "none" or not label.passage:
        return Example(window, AnswerType.UNDETERMINED, 0, 0, marks)
    answer = windower.tokens.within(label.span or label.passage)
    return Example(window, TYPES[label.kind], answer[0] + window.shift, answer[-1] + window.shift, marks)


def nearest_sentence(windower: Windower, question: str, avoid: Span | None, rng: random.Random) -> Span:
    """A sentence that shares many words with the question: where a careless reader would find an answer."""
    words = {word for word in question.lower().rstrip("?").split() if len(word) > 3}
    article = windower.article
    others = [s for s in article.sentences if not avoid or s[1] <= avoid[0] or s[0] >= avoid[1]] or article.sentences
    return max(others, key=lambda s: sum(w in article.slice(s).lower() for w in words) + 2 * rng.random())


def news_examples(windower: Windower, label: Label, rng: random.Random) -> Iterator[Example]:
    article = windower.article
    text = around(windower, label.passage or nearest_sentence(windower, label.question, None, rng), rng)
    if text is None:
        return
    if not label.passage:
        yield example(windower, label, text, rng, B=False)
        return
    if label.kind in ("yes", "no") or rng.random() < 0.55:
        if label.kind in ("long", "short") and rng.random() < TERSE_SHARE:
            yield example(windower, replace(label, question=corruptions.terse(label.question)), text, rng)
        else:
            yield example(windower, label, text, rng, B=False, F=False)
    draw, passage = rng.random(), article.slice(label.passage)
    if draw < 0.16 and label.kind != "intro":  # the main story is often told twice, so elsewhere may answer it too
        elsewhere = around(windower, nearest_sentence(windower, label.question, label.passage, rng), rng)
        answer = windower.tokens.within(label.passage)
        if elsewhere:
            left = elsewhere.start < answer.start
            kept = (
                elsewhere[: answer.start - elsewhere.start]
                if left
                else elsewhere[max(answer.stop - elsewhere.start, 0) :]
            )
            if kept:
                yield example(windower, Label("none", label.question, None), kept, rng, B=False)
    elif 0.16 <= draw < 0.22 and label.kind not in ("yes", "no"):
        if false := corruptions.false_premise(label.question, article.text, passage, rng):
            yield example(windower, Label("none", false, None), text, rng, F=True)
    elif 0.22 <= draw < 0.25:
        yield Example(windower.window(corruptions.garbled(label.question, passage, rng), text), marks={"B": True})


def plain_examples(windower: Windower, label: Label, rng: random.Random) -> Iterator[Example]:
    if label.passage and (text := around(windower, label.passage, rng)):
        yield example(windower, label, text, rng)


def vote_examples(windower: Windower, label: Label, rng: random.Random) -> Iterator[Example]:
    """The passage alone, as a tally reads it: its neighbours may vote too."""
    if label.passage and len(text := windower.tokens.within(label.passage)) <= WINDOW_TOKENS:
        yield example(windower, label, text, rng)


def judged_examples(windower: Windower, verdict: Verdict, rng: random.Random) -> Iterator[Example]:
    """In the window that a reading would give the question."""
    text = windower.stretches(neighbourhood(windower.article, verdict.prompt))[0]
    window = windower.window(verdict.question, text)
    if verdict.better and rng.random() < CORRECTIONS_SHARE:
        yield Example(windower.window(verdict.better, text), marks=dict.fromkeys(FAULTS, False))
    marks, answer = verdict.known_marks, windower.tokens.within(verdict.answer) if verdict.answer else range(0)
    if marks["B"]:
        if rng.random() < BROKEN_SHARE:
            yield Example(window, marks=marks)
    elif marks["N"] or marks["F"]:
        refused = not answer and rng.random() < REFUSED_SHARE
        yield Example(window, AnswerType.UNDETERMINED, 0, 0, marks) if refused else Example(window, marks=marks)
    elif not answer or answer[0] not in text or answer[-1] not in text or verdict.prompt.kind is Kind.YES_NO:
        yield Example(window, marks=marks)
    elif marks["S"]:
        yield Example(window, AnswerType.SHORT, marks=marks)
    else:
        yield Example(window, AnswerType.LONG, answer[0] + window.shift, answer[-1] + window.shift, marks)


Maker = Callable[[Windower, Any, random.Random], Iterator[Example]]


def losses(network: BertJoint, batch: Sequence[Example]) -> dict[str, Tensor]:
    device = network.span.weight.device
    logits = network(Batch.of([e.window for e in batch], device))
    types, starts, ends = torch.tensor([(e.type, e.start, e.end) for e in batch], device=device).unbind(-1)
    marks = torch.tensor([[float(e.marks.get(mark, -1)) for mark in MARKS] for e in batch], device=device)
    return {
        "span": sum(
            (functional.cross_entropy(x, y, reduction="sum") for x, y in ((logits.start, starts), (logits.end, ends))),
            start=marks.new_zeros(()),
        )
        / 2,
        "type": functional.cross_entropy(logits.types, types, reduction="sum"),
        "marks": marks_loss(logits.marks, marks),
    }


class ReaderRecipe:
    def __init__(self, network: BertJoint, folder: Path, judged: Sequence[Judged]) -> None:
        self.network = network
        self.tokenizer = load_tokenizer(network.config.backbone)
        self.sets: list[tuple[Sequence[Labelled | Judged], Maker, float]] = [
            (news_questions(folder, "train"), news_examples, 0.86),
            (news_votes(folder), vote_examples, 0.2),
            (wikipedia_questions(folder, "nq.train"), plain_examples, 0.045),
            (wikipedia_questions(folder, "boolq.train"), plain_examples, 0.025),
            (wikipedia_questions(folder, "squad_du.train"), plain_examples, 0.1),
            (judged, judged_examples, 1.8),
        ]
        self.dev = self.pool(news_questions(folder, "dev")[::3], news_examples, random.Random(0))

    def learning_rate(self, parameter: str) -> float:
        return 5e-4

    def pool(self, rows: Sequence[Labelled | Judged], make: Maker, rng: random.Random) -> list[Example]:
        windowers = [(Windower(row.article, self.tokenizer), row.labels) for row in rows]
        return [e for windower, labels in windowers for label in labels for e in make(windower, label, rng)]

    def stream(self, rows: Sequence[Labelled | Judged], make: Maker, seed: int) -> Iterator[Example]:
        for epoch in count():
            rng = random.Random(f"{seed} {epoch}")
            order = rng.sample(rows, len(rows))
            for start in range(0, len(order), 100):
                pool = self.pool(order[start : start + 100], make, rng)
                yield from rng.sample(pool, len(pool))

    def batches(self, seed: int, steps: int) -> Iterator[list[Example]]:
        examples = mix([(self.stream(rows, make, seed), share) for rows, make, share in self.sets if rows], seed)
        return pooled_batches(examples, lambda e: len(e.window.ids), EXAMPLES_A_POOL, BATCH_TOKENS, seed)

    def loss(self, batch: list[Example]) -> Tensor:
        return torch.stack(list(losses(self.network, batch).values())).sum() / len(batch)

    def figures(self) -> dict[str, float]:
        batches = length_batches(self.dev, lambda e: len(e.window.ids), BATCH_TOKENS, random.Random(0))
        parts = [losses(self.network, batch) for batch in batches]
        return {f"dev_{name}_loss": round(sum(float(p[name]) for p in parts) / len(self.dev), 4) for name in parts[0]}
