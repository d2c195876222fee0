"""What the reader learns from: labels of every kind as windows, with their answers and marks."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from model.article import Span
from model.bertjoint.network import AnswerType
from model.bertjoint.windows import WINDOW_TOKENS, Window, Windower
from model.bertpgn.prompts import Kind
from model.passages import neighbourhood
from model.training import corruptions
from model.training.datasets import Label
from model.training.judged import Verdict
from model.training.taught import Exercise

TYPES = {
    "intro": AnswerType.LONG,
    "long": AnswerType.LONG,
    "short": AnswerType.SHORT,
    "yes": AnswerType.YES,
    "no": AnswerType.NO,
    "none": AnswerType.UNDETERMINED,
}
BROKEN_SHARE = 0.6  # of the broken questions, which are the easiest to learn
REFUSED_SHARE = 0.3  # of the unanswerable ones, to teach as such; with all, it refuses people's questions too
TAUGHT_SHARE = 0.4  # of an article's prompts, each time round
ELSEWHERE_SHARE = 0.3
TERSE_SHARE, TYPED_SHARE = 0.3, 0.33
IGNORED = -100


@dataclass(frozen=True)
class Example:
    window: Window
    type: int = IGNORED
    start: int = IGNORED
    end: int = IGNORED
    marks: Mapping[str, float] = field(default_factory=dict)  # the chance of each, where it is known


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


def typed_examples(windower: Windower, label: Label, rng: random.Random) -> Iterator[Example]:
    """In the windows that `ask` cuts the whole article into."""
    stretches = windower.nearest_first(label.question)
    answer = windower.tokens.within(label.passage) if label.passage else range(0)
    holding = [text for text in stretches if answer and answer[0] in text and answer[-1] in text]
    if holding:
        moved = around(windower, label.passage, rng) if label.passage and rng.random() < 0.5 else None
        yield example(windower, label, moved or rng.choice(holding), rng)
    others = [text for text in stretches if text.stop <= answer.start or text.start >= answer.stop]
    if others and (not answer or rng.random() < ELSEWHERE_SHARE):
        yield example(windower, Label("none", label.question, None), rng.choice(others), rng)


def taught_examples(windower: Windower, exercise: Exercise, rng: random.Random) -> Iterator[Example]:
    """The marks alone: the teacher doesn't say which of a passage's sentences answer."""
    if rng.random() < TAUGHT_SHARE:
        attempt, text = exercise.any_attempt(rng), windower.stretches(neighbourhood(windower.article, exercise.prompt))
        yield Example(windower.window(attempt.question, text[0]), marks=attempt.marks)


def judged_examples(windower: Windower, verdict: Verdict, rng: random.Random) -> Iterator[Example]:
    """In the window that a reading would give the question."""
    text = windower.stretches(neighbourhood(windower.article, verdict.prompt))[0]
    window = windower.window(verdict.question, text)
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
