"""BLEU, ROUGE-L and METEOR of the generator's best beam against people's questions, as in the paper's Table 2."""

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from types import SimpleNamespace
from typing import Any

import torch
from tqdm import tqdm

from model.bertpgn.generator import Generator
from model.bertpgn.inputs import PAD, Batch, Context, Framer
from model.bertpgn.prompts import Style
from model.bertpgn.search import search
from model.bertpgn.surface import whole_words
from model.evaluation.extras import extra
from model.pipeline import Pipeline
from model.tokens import Tokens
from model.training.datasets import Labelled, wikipedia_questions
from model.training.lessons import labelled_lesson

BATCH_CONTEXTS = 24
Words = list[str]
# The file, the kinds of its rows, the style to write in, and the paper's BLEU-4.
PARTS = {
    "NQ, long answers": ("nq.dev", ("long",), Style.NQ, 20.1),
    "NQ, short answers": ("nq.dev", ("short",), Style.NQ, 28.1),
    "SQuAD sentences": ("squad_du.test", ("long", "short"), Style.SQUAD, None),
}


def part(folder: Path, name: str, first: int | None) -> list[Labelled]:
    """A row for each question."""
    file, kinds, *_ = PARTS[name]
    rows = wikipedia_questions(folder, file)
    return [Labelled(row.article, (label,)) for row in rows for label in row.labels if label.kind in kinds][:first]


@torch.inference_mode()
def written(generator: Generator, rows: Sequence[Labelled], style: Style) -> Iterator[tuple[Words, Words]]:
    """Each row's best beam, however garbled, and its own question: both as BERT's lower-case words."""
    config, device = generator.network.config, generator.once_only.device

    def words(ids: Sequence[int]) -> Words:
        spelled = [word for word, _ in whole_words([generator.pieces[id_] for id_ in ids if id_ != PAD])]
        return [word for word in spelled if word != "?" or style is not Style.NQ]  # search queries have none

    cases: list[tuple[Context, str]] = []
    for row in rows:
        (target,) = labelled_lesson(row, style=style).targets
        (context,) = Framer(row.article, generator.tokenizer).contexts([target.prompt], config.context_tokens, 1)
        cases.append((context, target.question))
    cases.sort(key=lambda case: len(case[0].ids))
    for start in tqdm(range(0, len(cases), BATCH_CONTEXTS), unit=" batches", disable=None, leave=False):
        contexts, questions = zip(*cases[start : start + BATCH_CONTEXTS], strict=True)
        batch = Batch.of(contexts, device)
        found = search(generator.network, batch, torch.full_like(batch.kinds, PAD)[..., None], generator.once_only)
        for ids, question in zip(found.tokens[:, 0, 0].tolist(), questions, strict=True):
            yield words(ids), words(Tokens.of(question, generator.tokenizer).ids)


def scores(pairs: Sequence[tuple[Words, Words]]) -> dict[str, float | None]:
    """Out of 100. METEOR is None where NLTK finds no WordNet."""
    beams, references = [beam for beam, _ in pairs], [[reference] for _, reference in pairs]
    with warnings.catch_warnings(action="ignore"):  # of a small sample with no 4-gram right, which scores 0
        bleus = extra("nltk.translate").bleu_score.corpus_bleu(references, beams, [(1 / n,) * n for n in range(1, 5)])
    rouge = extra("rouge_score.rouge_scorer").RougeScorer(["rougeL"], tokenizer=SimpleNamespace(tokenize=list))
    found: dict[str, float | None] = {f"BLEU-{n}": bleu for n, bleu in enumerate(bleus, 1)}
    found["ROUGE-L"] = fmean(rouge.score(reference, beam)["rougeL"].fmeasure for beam, reference in pairs)
    try:
        found["METEOR"] = fmean(map(extra("nltk.translate").meteor, references, beams))
    except LookupError:
        found["METEOR"] = None
    return {name: None if score is None else round(100.0 * score, 1) for name, score in found.items()}


def table(pipeline: Pipeline, folder: Path, first: int | None) -> list[dict[str, Any]]:
    rows = []
    for name, (*_, style, published) in PARTS.items():
        pairs = list(written(pipeline.generator, part(folder, name, first), style))
        rows.append({"questions": f"{name} ({len(pairs)})", **scores(pairs), "the paper's BLEU-4": published})
    return rows
