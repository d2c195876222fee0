"""How well typed questions are answered, beside the reader's backbone as it was published."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any

from tqdm import tqdm

from model.article import Article, Span, overlap, shared
from model.bertjoint.answers import short_span
from model.bertjoint.reader import Reader
from model.pipeline import Pipeline
from model.reading import Answer, Question
from model.segment import make_article
from model.training.corruptions import typed
from model.training.datasets import Label, news_questions, read_rows
from model.weights import new_reader


@dataclass(frozen=True)
class Case:
    article: Article
    label: Label
    spans: tuple[Span, ...] = ()  # where people marked an answer, for NewsQA


def words(text: str) -> Counter[str]:
    return Counter(word for word in re.findall(r"\w+", text.lower()) if word not in ("a", "an", "the"))


def word_f1(shown: str, labelled: str) -> float:
    a, b = words(shown), words(labelled)
    return 2 * (a & b).total() / max(a.total() + b.total(), 1)


def passage_is_right(case: Case, found: Question) -> bool:
    shown, labelled = found.answer.passage, case.label.passage
    if not shown or not labelled:
        return False
    shown_words, labelled_words = (len(case.article.slice(span).split()) for span in (shown, labelled))
    return shared(shown, labelled) >= 0.5 and shown_words <= 3 * labelled_words + 40


def span_f1(case: Case, found: Question) -> float:
    return word_f1(found.answer.text, case.article.slice(case.label.span or (0, 0)))


def same_kind(case: Case, found: Question) -> bool:
    return found.answer.kind == case.label.kind


def right_sign(case: Case, found: Question) -> bool:
    return (found.granularity < 0) == bool(case.label.span)


def holds_answer(case: Case, found: Question) -> bool:
    passage = found.answer.passage
    return bool(passage and any(overlap(passage, span) == span[1] - span[0] for span in case.spans))


# The name, the kinds of label that it counts, the measure, and whether it applies to a reader with no type head.
MEASURES: list[tuple[str, tuple[str, ...], Callable[[Case, Question], float], bool]] = [
    ("passage is right", ("intro", "long"), passage_is_right, True),
    ("word F1 of the span", ("short",), span_f1, True),
    ("right side", ("yes", "no"), same_kind, False),
    ("says there is no answer", ("none",), same_kind, True),
    ("granularity has the right sign", ("intro", "long", "short"), right_sign, False),
    ("passage holds the answer", ("newsqa",), holds_answer, True),
]


def cases(folder: Path, first: int | None) -> Iterator[Case]:
    for labelled in news_questions(folder, "dev")[:first]:
        article = make_article(labelled.article.text, labelled.article.title)  # with our sentences, as `ask` has it
        yield from (Case(article, label) for label in labelled.labels)
    for row in islice(read_rows(folder / "news" / "newsqa.dev.jsonl.gz"), first):
        article = make_article(row["text"], row["title"] or "")
        for question in row["questions"]:
            spans = tuple(relocated(row["text"], article.text, (a, b)) for a, b in question["spans"])
            yield Case(article, Label("newsqa", question["question"], None), spans)


def relocated(raw: str, clean: str, span: Span) -> Span:
    """The span's letters and digits in the text as intake cleaned it, which changes nothing else about them."""
    before, inside = (len(re.findall(r"\w", part)) for part in (raw[: span[0]], raw[span[0] : span[1]]))
    places = [match.start() for match in re.finditer(r"\w", clean)][before : before + max(inside, 1)]
    return places[0], places[-1] + 1


def untouched(pipeline: Pipeline) -> Callable[[Article, str], Question]:
    """The backbone with its own SQuAD span head: a span or no answer, the span's sentences being the passage."""
    weight = pipeline.reader.network.span.weight
    reader = Reader(new_reader(pipeline.reader.network.config), weight.device, weight.dtype, refusal_prior=0)

    def ask(article: Article, question: str) -> Question:
        windower = reader.windower(article)
        evidence = reader.find(windower, question)
        span = short_span(evidence, windower)
        answer = Answer("short", article.slice(span), span, article.whole_sentences(span))
        return Question(question, answer if evidence.answerability >= 0 else Answer("none"), evidence.answerability, 0)

    return ask


def scores(every: Sequence[Case], ask: Callable[[Article, str], Question]) -> list[float]:
    found = [(case, ask(case.article, case.label.question)) for case in tqdm(every, unit=" questions", disable=None)]
    return [
        round(fmean(measure(case, question) for case, question in found if case.label.kind in kinds), 3)
        for _, kinds, measure, _ in MEASURES
    ]


def table(pipeline: Pipeline, folder: Path, first: int | None) -> list[dict[str, Any]]:
    every = list(cases(folder, first))
    ours = scores(every, lambda article, question: pipeline.ask(article, [question]).questions[0])
    lower = scores(every, lambda article, question: pipeline.ask(article, [typed(question)]).questions[0])
    backbone = scores(every, untouched(pipeline))
    return [
        {
            "questions": f"{', '.join(kinds)} ({sum(case.label.kind in kinds for case in every)})",
            "measure": name,
            "fivews": figures[0],
            "in lower case, no ?": figures[1],
            "untouched backbone": figures[2] if applies else None,
        }
        for (name, kinds, _, applies), *figures in zip(MEASURES, ours, lower, backbone, strict=True)
    ]
