"""What the generator learns from: labels of every kind as prompts and questions, laid out in contexts."""

from dataclasses import dataclass, field, replace

from tokenizers import Tokenizer

from model.article import Article
from model.bertpgn.inputs import Context, Framer
from model.bertpgn.network import Config
from model.bertpgn.prompts import Kind, Prompt, Style
from model.marks import FAULTS
from model.tokens import Tokens
from model.training.datasets import Labelled
from model.training.judged import Judged

KINDS = {"intro": Kind.INTRO, "long": Kind.PASSAGE, "short": Kind.SHORT, "yes": Kind.YES_NO, "no": Kind.YES_NO}
QUESTIONS_A_CONTEXT = 24  # more than the search takes, since here the encoder is the larger cost


@dataclass(frozen=True)
class Target:
    prompt: Prompt
    question: str
    marks: dict[str, bool] = field(default_factory=dict, compare=False)  # those that are known

    @property
    def faulty(self) -> bool:
        return any(self.marks.get(mark) for mark in FAULTS)


@dataclass(frozen=True)
class Lesson:
    article: Article
    targets: tuple[Target, ...]


@dataclass(frozen=True)
class Example:
    context: Context
    targets: tuple[Target, ...]  # one for each prompt
    questions: tuple[list[int], ...]  # their tokens

    @property
    def size(self) -> int:
        return len(self.context.ids) + 2 * sum(map(len, self.questions))  # question tokens cost more to train on


def labelled_lesson(row: Labelled, style: Style) -> Lesson:
    targets = []
    for label in row.labels:
        if label.passage and label.kind in KINDS:
            # The SQuAD style is the paper's baseline, which is not told where in the sentence the answer lies.
            kind = Kind.PASSAGE if style is Style.SQUAD else KINDS[label.kind]
            prompt = Prompt(kind, label.passage, label.span if kind is Kind.SHORT else None, style)
            targets.append(Target(prompt, label.question))
    return Lesson(row.article, tuple(targets))


def judged_lesson(row: Judged) -> Lesson:
    written = (Target(v.prompt, v.question, v.known_marks) for v in row.labels)
    # Unmarked, or the critic learns that whatever the generator wouldn't write is good.
    corrected = (Target(v.prompt, v.better) for v in row.labels if v.better)
    return Lesson(row.article, tuple(dict.fromkeys([*written, *corrected])))


def examples(lesson: Lesson, config: Config, tokenizer: Tokenizer) -> list[Example]:
    prompts, wanted = [], {}  # by the prompt's identity: two questions may have equal prompts
    for target in lesson.targets:
        ids = Tokens.of(target.question.rstrip(" ?") + "?", tokenizer).ids
        if len(ids) <= config.question_tokens:
            prompts.append(replace(target.prompt))
            wanted[id(prompts[-1])] = target, ids
    most = 1 if config.tags_in_encoder else QUESTIONS_A_CONTEXT
    contexts = Framer(lesson.article, tokenizer).contexts(prompts, config.context_tokens, most)
    return [Example(context, *zip(*(wanted[id(p)] for p in context.prompts), strict=True)) for context in contexts]
