"""The generator's recipe: its examples, their mix and its loss."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor

from model.backbone import load_tokenizer
from model.bertpgn.inputs import CLS, PAD, Batch, Context, Framer
from model.bertpgn.network import BertPgn
from model.bertpgn.prompts import Kind, Prompt, Style
from model.tokens import Tokens, padded
from model.training.datasets import Labelled, news_questions, wikipedia_questions
from model.training.loop import length_batches, mix
from model.training.vocabulary import generated_pieces, lower_case_pieces

KINDS = {"intro": Kind.INTRO, "long": Kind.PASSAGE, "short": Kind.SHORT, "yes": Kind.YES_NO, "no": Kind.YES_NO}
HEADLINE_DROPOUT = 0.2  # pasted text often has none
BATCH_TOKENS = 2200
ARTICLES_A_POOL = 200  # sorted by length together, so that a batch holds little padding


@dataclass(frozen=True)
class Example:
    context: Context
    questions: tuple[list[int], ...]  # one for each prompt

    @property
    def size(self) -> int:
        return len(self.context.ids) + 2 * sum(map(len, self.questions))  # question tokens cost more to train on


def examples(row: Labelled, style: Style, network: BertPgn, tokenizer: Tokenizer) -> list[Example]:
    config = network.config
    questions: dict[int, list[int]] = {}  # by the prompt's identity: two questions may have equal prompts
    prompts = []
    for label in row.labels:
        ids = Tokens.of(label.question.rstrip(" ?") + "?", tokenizer).ids
        if label.passage and len(ids) <= config.question_tokens:
            # The SQuAD style is the paper's baseline, which is not told where in the sentence the answer lies.
            kind = Kind.PASSAGE if style is Style.SQUAD else KINDS[label.kind]
            prompts.append(Prompt(kind, label.passage, label.span if kind is Kind.SHORT else None, style))
            questions[id(prompts[-1])] = ids
    contexts = Framer(row.article, tokenizer).contexts(
        prompts, config.context_tokens, 1 if config.tags_in_encoder else 10
    )
    return [Example(context, tuple(questions[id(prompt)] for prompt in context.prompts)) for context in contexts]


def log_likelihoods(network: BertPgn, batch: Sequence[Example]) -> tuple[Tensor, Tensor]:
    """Each question token's log-probability given those before it, and whether it can be written at all."""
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
    return (likelihood + 1e-9).log(), (slots >= 0) & (targets != PAD)


class GeneratorRecipe:
    def __init__(self, network: BertPgn, folder: Path) -> None:
        self.network = network
        self.tokenizer = load_tokenizer(network.config.encoder)
        self.sets = {
            Style.NEWS: news_questions(folder, "train"),
            Style.NQ: wikipedia_questions(folder, "nq.train"),
            Style.SQUAD: wikipedia_questions(folder, "squad_du.train"),
        }
        self.dev = [e for row in news_questions(folder, "dev") for e in self.examples(row, Style.NEWS)]

    def examples(self, row: Labelled, style: Style) -> list[Example]:
        return examples(row, style, self.network, self.tokenizer)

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

    def stream(self, style: Style, seed: int) -> Iterator[list[Example]]:
        for epoch in count():
            rng = random.Random(f"{seed} {style} {epoch}")
            rows = rng.sample(self.sets[style], len(self.sets[style]))
            for start in range(0, len(rows), ARTICLES_A_POOL):
                pool = []
                for row in rows[start : start + ARTICLES_A_POOL]:
                    title = "" if rng.random() < HEADLINE_DROPOUT else row.article.title
                    pool += self.examples(replace(row, article=replace(row.article, title=title)), style)
                yield from length_batches(pool, lambda example: example.size, BATCH_TOKENS, rng)

    def batches(self, seed: int) -> Iterator[list[Example]]:
        shares = {Style.NEWS: 0.88, Style.NQ: 0.06, Style.SQUAD: 0.06}
        return mix([(self.stream(style, seed), share) for style, share in shares.items()], seed)

    def loss(self, batch: list[Example]) -> Tensor:
        scores, writable = log_likelihoods(self.network, batch)
        return -(scores * writable).sum() / writable.sum()

    def figures(self) -> dict[str, float]:
        total = tokens = 0.0
        for batch in length_batches(self.dev, lambda example: example.size, BATCH_TOKENS, random.Random(0)):
            scores, writable = log_likelihoods(self.network, batch)
            total -= float((scores * writable).sum())
            tokens += float(writable.sum())
        return {"dev_nats_per_token": round(total / tokens, 4)}
