"""What a writer of questions learns from: labels of every kind as prompts and questions, laid out in contexts."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from tokenizers import Tokenizer

from model.article import Article
from model.bertpgn.inputs import Context, Framer
from model.bertpgn.network import Config
from model.bertpgn.prompts import Kind, Prompt, Style
from model.marks import chance_of_no_fault
from model.tokens import Tokens
from model.training.datasets import Labelled
from model.training.judged import Judged
from model.training.taught import Taught

KINDS = {"intro": Kind.INTRO, "long": Kind.PASSAGE, "short": Kind.SHORT, "yes": Kind.YES_NO, "no": Kind.YES_NO}
QUESTIONS_A_CONTEXT = 32  # more than the search takes, since here the encoder is the larger cost
HEADLINE_DROPOUT = 0.2  # pasted text often has none
PASSING = 0.6  # the chance that a question is good


@dataclass(frozen=True)
class Target:
    prompt: Prompt
    question: str
    marks: Mapping[str, float] = field(default_factory=dict, compare=False)  # the chance of each, where it is known
    imitated: bool = field(default=True, compare=False)

    @property
    def good(self) -> float:
        return chance_of_no_fault(self.marks)


@dataclass(frozen=True)
class Lesson:
    article: Article
    targets: tuple[Target, ...]


@dataclass(frozen=True)
class Example:
    context: Context
    targets: tuple[Target, ...]
    questions: tuple[list[int], ...]  # their tokens

    @property
    def size(self) -> int:
        return len(self.context.ids) + 2 * sum(map(len, self.questions))  # question tokens cost more to train on


def labelled_lesson(row: Labelled, rng: random.Random | None = None, *, style: Style = Style.NEWS) -> Lesson:
    """Given `rng`, it may lose its headline."""
    targets = []
    for label in row.labels:
        if label.passage and label.kind in KINDS:
            # The SQuAD style is the paper's baseline, which is not told where in the sentence the answer lies.
            kind = Kind.PASSAGE if style is Style.SQUAD else KINDS[label.kind]
            prompt = Prompt(kind, label.passage, label.span if kind is Kind.SHORT else None, style)
            targets.append(Target(prompt, label.question))
    bare = rng and rng.random() < HEADLINE_DROPOUT
    return Lesson(replace(row.article, title="") if bare else row.article, tuple(targets))


def judged_lesson(row: Judged) -> Lesson:
    """Only the corrections are imitated: the drafts that pass are the blandest."""
    written = (Target(v.prompt, v.question, v.known_marks, imitated=False) for v in row.labels)
    # Unmarked, or the critic learns that whatever the generator wouldn't write is good.
    corrected = (Target(v.prompt, v.better) for v in row.labels if v.better)
    return Lesson(row.article, tuple(dict.fromkeys([*written, *corrected])))


def taught_lesson(row: Taught, rng: random.Random) -> Lesson:
    """For each prompt, up to two of the teacher's passing questions to imitate, and one or two of anyone's to mark."""
    targets = []
    for exercise in row.labels:
        passing = [answer for answer in exercise.teacher if answer.good >= PASSING]
        chosen = rng.choices(passing, [answer.good**5 for answer in passing], k=2) if passing else []
        targets += [Target(exercise.prompt, answer.question) for answer in chosen]
        marked = [exercise.any_attempt(rng) for _ in range(2 if exercise.pupil else 1)]
        targets += [Target(exercise.prompt, x.question, x.marks, imitated=x in chosen) for x in marked]
    return Lesson(row.article, tuple(dict.fromkeys(reversed(targets))))


def examples(lesson: Lesson, config: Config, tokenizer: Tokenizer) -> list[Example]:
    """For the generator, which takes each question as a prompt of its own."""
    prompts, wanted = [], {}  # by the prompt's identity: two questions may have equal prompts
    for target in lesson.targets:
        ids = Tokens.of(target.question.rstrip(" ?") + "?", tokenizer).ids
        if len(ids) <= config.question_tokens:
            prompts.append(replace(target.prompt))
            wanted[id(prompts[-1])] = target, ids
    most = 1 if config.tags_in_encoder else QUESTIONS_A_CONTEXT
    contexts = Framer(lesson.article, tokenizer).contexts(prompts, config.context_tokens, most)
    return [Example(context, *zip(*(wanted[id(p)] for p in context.prompts), strict=True)) for context in contexts]
