"""The trained teacher at work: its own questions for every article, and its marks for those and the pupil's."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from model import passages
from model.bertpgn.generator import Generator
from model.bertpgn.prompts import Kind, Prompt
from model.pipeline import HOPELESS, reading_prompts
from model.training.feed import Shard, feed, pooled_batches
from model.training.lessons import Example, Lesson, Target
from model.training.likelihood import Packed
from model.training.own_labels import article_to_label, keeps_headline, prompt_of, prompt_row
from model.training.teacher.recipe import TeacherRecipe, signs
from model.training.teacher.sampling import sample
from model.yesno.disputes import OPENINGS

Row = dict[str, Any]
MORE_PASSAGES, PASSAGE_WORDS, MORE_FACTS = 14, (1, 20, 35, 60), 4
PROMPTS_A_POOL = 3000
SAMPLES_COST = 120  # in source tokens
MOST_DRAFTS = 3  # for a prompt, since a batch is padded to its longest
BATCH_FACTOR = 11  # with no gradients, a batch can be that much larger than in training
NO_DRAFT = "?"  # holds the place of a prompt that the pupil has none for


class Sheet(NamedTuple):
    packed: Packed
    prompts: list[tuple[str, Prompt, list[str]]]  # for each context: the article's id, and the pupil's drafts


def pupils_drafts(generator: Generator, source: Row) -> Row:
    article = article_to_label(source)
    drafts = (d for beams in generator.write(article, reading_prompts(article, broad=True), HOPELESS) for d in beams)
    return {"id": source["id"], "questions": [{"question": d.question, **prompt_row(d.prompt)} for d in drafts]}


def lesson(source: Row, drafts: Sequence[Row]) -> Lesson:
    """A reading's prompts, and as many again of other lengths and places."""
    article, rng = article_to_label(source), random.Random(source["id"])
    prose = passages.prose_sentences(article)
    starts = rng.sample(prose, min(MORE_PASSAGES, len(prose) // 2))
    prompts = [replace(prompt, openings=()) for prompt in reading_prompts(article, broad=True)]
    prompts += [Prompt(Kind.PASSAGE, passages.passage_from(article, n, rng.choice(PASSAGE_WORDS))) for n in starts]
    prompts += passages.fact_prompts(article, MORE_FACTS)
    drafted: dict[Prompt, list[str]] = {prompt: [] for prompt in prompts}
    for draft in rng.sample(drafts, len(drafts)):
        drafted.setdefault(prompt_of(draft), []).append(draft["question"])
    targets = (Target(prompt, draft) for prompt, its in drafted.items() for draft in its[:MOST_DRAFTS] or [NO_DRAFT])
    return Lesson(article, tuple(dict.fromkeys(targets)))


def sheets(recipe: TeacherRecipe, sources: Sequence[Row], drafts: Mapping[str, list[Row]]) -> Iterator[Sheet]:
    def size(item: tuple[str, Example]) -> int:
        return len(item[1].context.ids) + SAMPLES_COST

    def of_shard(shard: Shard) -> Iterator[Sheet]:
        every = (
            (source["id"], example)
            for source in shard.of(sources)
            for example in recipe.examples(lesson(source, drafts.get(source["id"], [])))
        )
        for batch in pooled_batches(every, size, PROMPTS_A_POOL, BATCH_FACTOR * recipe.batch_tokens, random.Random(0)):
            prompts = [(name, e.targets[0].prompt, [t.question for t in e.targets]) for name, e in batch]
            yield Sheet(Packed.of([example for _, example in batch]), prompts)

    return feed(of_shard, 0, recipe.network.kinds.weight.device)


@torch.no_grad()
def teach(recipe: TeacherRecipe, calibration: Tensor, every: Iterable[Sheet]) -> list[Row]:
    """The rows of `taught.train`."""
    teacher, taught = recipe.network.eval(), defaultdict(list)
    for packed, prompts in every:
        memory = teacher.encode(packed.contexts)
        tokens, own = sample(teacher, memory)
        theirs, ours = (percentages(signs(found), calibration) for found in (recipe.likelihoods(packed, memory), own))
        texts = iter(recipe.tokenizer.decode_batch(tokens.flatten(0, 1).tolist()))
        for (name, prompt, drafts), pupils_marks, own_marks in zip(prompts, theirs, ours, strict=True):
            written = {next(texts).strip(): marks for marks in own_marks}
            attempts = {
                "teacher": [(question, marks) for question, marks in written.items() if answers(question, prompt)],
                "pupil": [pair for pair in zip(drafts, pupils_marks, strict=False) if pair[0] != NO_DRAFT],
            }
            if any(attempts.values()):
                taught[name].append(prompt_row(prompt) | attempts)
    return [{"id": name, "headline": keeps_headline(name), "prompts": prompts} for name, prompts in taught.items()]


def answers(question: str, prompt: Prompt) -> bool:
    """Whether it is whole, and of the kind that was asked for."""
    return question.endswith("?") and (prompt.kind is not Kind.YES_NO or question.split()[0].lower() in OPENINGS)


def percentages(known: Tensor, calibration: Tensor) -> list[list[list[int]]]:
    weights = calibration.to(known.device)
    return (100 * functional.linear(known, weights[:, :-1], weights[:, -1]).float().sigmoid()).round().int().tolist()
