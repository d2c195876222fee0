"""The generator's recipe: its examples, their mix and its loss."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from model.article import Article
from model.backbone import load_tokenizer
from model.bertpgn.inputs import CLS, PAD, Batch, Context, Framer
from model.bertpgn.network import BertPgn, Config
from model.bertpgn.prompts import Kind, Prompt, Style
from model.tokens import Tokens, padded
from model.training.datasets import Labelled, news_questions, wikipedia_questions
from model.training.judged import Judged
from model.training.loop import length_batches, mix
from model.training.vocabulary import generated_pieces, lower_case_pieces

KINDS = {"intro": Kind.INTRO, "long": Kind.PASSAGE, "short": Kind.SHORT, "yes": Kind.YES_NO, "no": Kind.YES_NO}
HEADLINE_DROPOUT = 0.2  # pasted text often has none
SHARES = {Style.NEWS: 0.88, Style.NQ: 0.06, Style.SQUAD: 0.06}
JUDGED_SHARE = 0.6  # on top of those
RANKING_WEIGHT, SHARPNESS = 1.0, 4.0
BATCH_TOKENS = 2200
ARTICLES_A_POOL = 200  # sorted by length together, so that a batch holds little padding


@dataclass(frozen=True)
class Example:
    context: Context
    questions: tuple[list[int], ...]  # one for each prompt
    faulty: tuple[bool, ...]  # which of them to make less likely

    @property
    def size(self) -> int:
        return len(self.context.ids) + 2 * sum(map(len, self.questions))  # question tokens cost more to train on


@dataclass(frozen=True)
class Target:
    prompt: Prompt
    question: str
    faulty: bool = False


@dataclass(frozen=True)
class Lesson:
    article: Article
    targets: tuple[Target, ...]


def labelled_lesson(row: Labelled, style: Style) -> Lesson:
    targets = []
    for label in row.labels:
        if label.passage:
            # The SQuAD style is the paper's baseline, which is not told where in the sentence the answer lies.
            kind = Kind.PASSAGE if style is Style.SQUAD else KINDS[label.kind]
            prompt = Prompt(kind, label.passage, label.span if kind is Kind.SHORT else None, style)
            targets.append(Target(prompt, label.question))
    return Lesson(row.article, tuple(targets))


def judged_lesson(row: Judged) -> Lesson:
    written = (Target(v.prompt, v.question, not v.good) for v in row.labels)
    corrected = (Target(v.prompt, v.better) for v in row.labels if v.better)
    return Lesson(row.article, tuple(dict.fromkeys([*written, *corrected])))


def examples(lesson: Lesson, config: Config, tokenizer: Tokenizer) -> list[Example]:
    prompts, wanted = [], {}  # by the prompt's identity: two questions may have equal prompts
    for target in lesson.targets:
        ids = Tokens.of(target.question.rstrip(" ?") + "?", tokenizer).ids
        if len(ids) <= config.question_tokens:
            prompts.append(replace(target.prompt))
            wanted[id(prompts[-1])] = ids, target.faulty
    contexts = Framer(lesson.article, tokenizer).contexts(prompts, config.context_tokens, config.prompts_a_context)
    return [Example(context, *zip(*(wanted[id(p)] for p in context.prompts), strict=True)) for context in contexts]


def log_likelihoods(network: BertPgn, batch: Sequence[Example]) -> tuple[Tensor, Tensor]:
    """Each question's log-probability, and the number of its tokens that can be written at all: [C, P] each."""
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
    focus = network.focus(memory, prompts)
    prediction = network(memory, focus, network.caches(memory), padded(histories, PAD, device), positions, visible)
    slots = network.slots(targets, memory.ids)
    likelihood = prediction.mixed(memory.slots).gather(-1, slots.clamp(min=0)[..., None]).squeeze(-1)
    writable = ((slots >= 0) & (targets != PAD)).float()
    nothing = writable.new_zeros(memory.openings.shape[:2])
    totals = nothing.scatter_add(1, prompts, (likelihood + 1e-9).log() * writable)
    return totals, nothing.scatter_add(1, prompts, writable)


def loss(network: BertPgn, batch: Sequence[Example]) -> Tensor:
    """Good questions' nats per token, plus a push for them to outscore faulty ones in the search (Liu et al. 2022)."""
    totals, lengths = log_likelihoods(network, batch)
    faulty = padded([example.faulty for example in batch], 0, totals.device).bool()
    good = ~faulty & (lengths > 0)
    scores = totals / lengths.clamp(min=1)
    pairs = good[:, :, None] & faulty[:, None, :]
    inversions = functional.softplus(SHARPNESS * (scores[:, None, :] - scores[:, :, None])) / SHARPNESS
    imitation = -(totals * good).sum() / (lengths * good).sum().clamp(min=1)
    return imitation + RANKING_WEIGHT * (inversions * pairs).sum() / pairs.sum().clamp(min=1)


class GeneratorRecipe:
    def __init__(self, network: BertPgn, folder: Path, judged: Sequence[Judged]) -> None:
        self.network = network
        self.tokenizer = load_tokenizer(network.config.encoder)
        self.sets = {
            Style.NEWS: news_questions(folder, "train"),
            Style.NQ: wikipedia_questions(folder, "nq.train"),
            Style.SQUAD: wikipedia_questions(folder, "squad_du.train"),
        }
        self.judged = [judged_lesson(row) for row in judged]
        dev = (labelled_lesson(row, Style.NEWS) for row in news_questions(folder, "dev"))
        self.dev = [example for lesson in dev for example in examples(lesson, network.config, self.tokenizer)]

    @torch.no_grad()
    def prepare(self) -> None:
        """Fit what is counted rather than learned: the output vocabulary, its prior, and the words' usual case."""
        size = self.network.config.output_words
        lower = lower_case_pieces(self.sets[Style.NEWS], self.tokenizer)
        counts = generated_pieces(self.sets[Style.NEWS] + self.sets[Style.SQUAD][::8], lower, self.tokenizer)
        chosen = [piece for piece, _ in counts.most_common(size)]
        chosen += [piece for piece in range(size) if piece not in counts][: size - len(chosen)]  # a small data set
        chosen.sort()
        frequency = torch.tensor([counts[piece] + 1.0 for piece in chosen])
        self.network.vocabulary.copy_(torch.tensor(chosen))
        self.network.output_bias.copy_((frequency / frequency.mean()).log())
        self.network.usually_lower[sorted(lower)] = True

    def learning_rate(self, parameter: str) -> float:
        return 2e-4 if parameter.startswith(("encoder.", "language_model.")) else 6e-4

    def stream(self, lessons: list[Lesson], seed: str, headline_dropout: float) -> Iterator[list[Example]]:
        for epoch in count():
            rng = random.Random(f"{seed} {epoch}")
            order = rng.sample(lessons, len(lessons))
            for start in range(0, len(order), ARTICLES_A_POOL):
                pool = []
                for lesson in order[start : start + ARTICLES_A_POOL]:
                    title = "" if rng.random() < headline_dropout else lesson.article.title
                    shown = replace(lesson, article=replace(lesson.article, title=title))
                    pool += examples(shown, self.network.config, self.tokenizer)
                yield from length_batches(pool, lambda example: example.size, BATCH_TOKENS, rng)

    def batches(self, seed: int) -> Iterator[list[Example]]:
        streams = []
        for style, share in SHARES.items():
            lessons = [labelled_lesson(row, style) for row in self.sets[style]]
            streams.append((self.stream(lessons, f"{seed} {style}", HEADLINE_DROPOUT), share))
        if self.judged:  # a verdict holds for the headline that the judge saw
            streams.append((self.stream(self.judged, f"{seed} judged", 0), JUDGED_SHARE))
        return mix(streams, seed)

    def loss(self, batch: list[Example]) -> Tensor:
        return loss(self.network, batch)

    def figures(self) -> dict[str, float]:
        batches = length_batches(self.dev, lambda example: example.size, BATCH_TOKENS, random.Random(0))
        total, tokens = torch.cat([torch.stack(log_likelihoods(self.network, b)).flatten(1) for b in batches], 1).sum(1)
        return {"dev_nats_per_token": round(float(-total / tokens), 4)}
