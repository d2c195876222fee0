"""What the pipeline makes of an article: one immutable value that the page, the command line and the API render."""

from dataclasses import dataclass
from typing import Any, Literal

from model.article import Article, Span

Focus = Literal["broad", "facts"]
AnswerKind = Literal["long", "short", "yes", "no", "none"]


@dataclass(frozen=True)
class Answer:
    kind: AnswerKind
    text: str = ""  # exactly the article's text[span or passage]
    span: Span | None = None  # for a short answer only
    passage: Span | None = None  # whole sentences; for every kind but none


@dataclass(frozen=True)
class Word:
    """A word or punctuation mark of a generated question. Joined, the words' texts are the question."""

    text: str  # with the space before it, if any
    copied: float  # the share of its probability that came through the copy gate, 0 to 1
    source: Span | None = None  # where it was copied from, if mostly copied
    in_headline: bool = False  # whether `source` counts in the title rather than the text


@dataclass(frozen=True)
class Beam:
    question: str
    score: float  # mean log-probability of its tokens


@dataclass(frozen=True)
class Trace:
    """How the generator wrote a question."""

    words: tuple[Word, ...]
    score: float
    other_beams: tuple[Beam, ...]
    written_for: Span  # the tagged passage or span


@dataclass(frozen=True)
class Question:
    question: str
    answer: Answer
    answerability: float
    granularity: float
    trace: Trace | None = None  # none for a typed question

    def as_json(self) -> dict[str, Any]:
        answer = self.answer
        span, passage = (list(part) if part else None for part in (answer.span, answer.passage))
        return {
            "question": self.question,
            "answer": {"kind": answer.kind, "text": answer.text, "span": span, "passage": passage},
            "answerability": self.answerability,
            "granularity": self.granularity,
        }


@dataclass(frozen=True)
class Rejection:
    question: Question
    reason: str  # a phrase for readers, such as "The article doesn't answer it"


@dataclass(frozen=True)
class Reading:
    article: Article
    questions: tuple[Question, ...]  # best first
    more: tuple[Question, ...] = ()  # further ones that passed selection, in the same order
    rejected: tuple[Rejection, ...] = ()

    def as_json(self) -> dict[str, Any]:
        questions = [question.as_json() for question in self.questions]
        return {"title": self.article.title, "text": self.article.text, "questions": questions}
