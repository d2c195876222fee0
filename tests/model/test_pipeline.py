"""The shipped weights at work."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from demo.samples import samples
from model.bertjoint.reader import NEAREST_WINDOWS
from model.errors import FivewsError
from model.segment import make_article


def assert_exact(reading):
    article = reading.article
    for question in (*reading.questions, *reading.more):
        answer = question.answer
        assert (answer.span is not None) == (answer.kind == "short")
        assert (answer.passage is None) == (answer.kind == "none")
        assert answer.text == article.slice(answer.span or answer.passage or (0, 0))
        assert not answer.passage or answer.passage == article.whole_sentences(answer.passage)


@pytest.fixture(scope="module")
def readings(pipeline):
    return [pipeline.suggest(sample.article) for sample in samples()]


def test_each_sample_gets_distinct_answered_questions_chosen_from_the_whole_text(readings):
    for reading in readings:
        assert_exact(reading)
        questions = reading.questions
        assert len({q.question for q in questions}) == len({q.answer.text for q in questions}) == len(questions) >= 5
        assert all(re.fullmatch(r"[A-Z][^#\[\]]+\?", q.question) and q.answerability >= 0 for q in questions)
        considered = (*questions, *reading.more, *(rejection.question for rejection in reading.rejected))
        assert len(considered) >= 15
        assert max(q.trace.written_for[1] for q in considered) > len(reading.article.text) * 2 / 3
        assert sum(q.granularity > 0 for q in questions) > len(questions) / 2


def test_a_trace_spells_its_question_and_names_the_words_that_were_copied(readings):
    for reading in readings:
        for question in reading.questions:
            words = question.trace.words
            assert "".join(word.text for word in words) == question.question
            for word in (word for word in words if word.source):
                source = reading.article.title if word.in_headline else reading.article.text
                assert source[slice(*word.source)].lower().replace("’", "'") == word.text.strip().lower()


def test_the_same_input_gives_the_same_output(pipeline, readings):
    assert pipeline.suggest(readings[0].article) == readings[0]


def test_a_brief_with_no_headline_or_paragraphs_gets_questions(pipeline, brief):
    assert len(pipeline.suggest(make_article(" ".join(brief.split()))).questions) >= 3


def test_a_feature_that_opens_with_an_anecdote_is_first_asked_about_its_news(pipeline, article):
    anecdote = (
        "Tom Averill gets up at five. He feeds his two goats and drinks a cup of tea. Then he looks for his boots. "
        "They are usually under the stairs. On Monday they were in the garden."
    )
    first = pipeline.suggest(make_article(f"{anecdote}\n{article.text}", article.title)).questions[0]
    assert "bridge" in first.question and first.answer.passage[1] > len(anecdote)


def test_a_ranker_fitted_to_other_features_still_orders_questions(pipeline, article, monkeypatch):
    """As in a weights folder from before the critic."""
    older = {"bias": 0.5, "beam score": 2.0, "B alone": -0.3}
    models = {when: dict.fromkeys(fitted, older) for when, fitted in pipeline.ranker.models.items()}
    monkeypatch.setattr(pipeline.ranker, "models", models)
    assert len(pipeline.suggest(article).questions) >= 3


def test_quick_facts_are_mostly_short_answers(pipeline, readings):
    kinds = [q.answer.kind for q in pipeline.suggest(readings[0].article, focus="facts").questions]
    assert kinds.count("short") > len(kinds) / 2


@pytest.mark.parametrize(
    ("question", "kind", "words"),
    [
        ("How much will the repairs cost?", "short", "$3 million"),
        ("when was the bridge built", "short", "1931"),
        ("Who is the mayor of Orrin?", "short", "Lena Voskuijlen"),
        ("Why are shop owners worried?", "long", "lose customers"),
        ("Did Orrin close its bridge?", "yes", "closed its only bridge"),
        ("will the ferry charge a fare", "no", "free ferry"),
        ("Who won the tennis final?", "none", ""),
    ],
)
def test_typed_questions_are_answered(pipeline, article, question, kind, words):
    reading = pipeline.ask(article, [question])
    (found,) = reading.questions
    assert_exact(reading)
    assert found.answer.kind == kind and words in found.answer.text
    assert kind not in ("short", "long") or (found.granularity > 0) == (kind == "long")


def test_an_answer_is_found_at_the_end_of_a_long_article(pipeline, brief):
    text = "\n".join([*(sample.article.text for sample in samples()), brief])
    (found,) = pipeline.ask(make_article(text), ["How many vehicles does Orrin's bridge carry a day?"]).questions
    assert "4,000" in found.answer.text


def test_a_long_article_is_read_whole_only_where_the_nearest_windows_have_no_clear_answer(pipeline, brief, monkeypatch):
    long, look, read = make_article("\n".join([*(s.article.text for s in samples()), brief])), pipeline.reader.look, []
    monkeypatch.setattr(pipeline.reader, "look", lambda windows: read.extend(windows) or look(windows))
    every = len(pipeline.reader.windower(long).stretches((0, len(long.text))))
    pipeline.ask(long, ["When was Orrin's bridge built?"])
    assert len(read) == NEAREST_WINDOWS < every
    pipeline.ask(long, ["Who won the tennis final?"])
    assert len(read) == NEAREST_WINDOWS + every


def test_selected_words_get_a_question_that_they_answer(pipeline, article):
    start = article.text.index("1931")
    found = pipeline.about(article, (start, start + 4))
    assert found.question.startswith(("When", "What year", "In w")) and "1931" in found.answer.text


@settings(max_examples=15, deadline=None, derandomize=True, database=None)
@given(st.lists(st.text(st.characters(), max_size=12), min_size=4, max_size=4), st.text(max_size=20), st.booleans())
def test_any_text_gives_exact_offsets_or_a_clear_error(pipeline, brief, noise, title, among_prose):
    parts = brief.split(". ")[:4] if among_prose else noise * 12
    try:
        article = make_article(" ".join(f"{part}{noise[i % 4]}." for i, part in enumerate(parts)), title)
        readings = [pipeline.suggest(article), pipeline.ask(article, [f"Why {noise[0]}?"])]
    except FivewsError as error:
        assert not among_prose and str(error).endswith(".")
    else:
        for reading in readings:
            assert_exact(reading)
