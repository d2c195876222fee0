import time
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from model.errors import FivewsError
from model.limits import MAX_ARTICLE_CHARACTERS, MAX_ARTICLE_WORDS, MAX_SENTENCE_CHARACTERS
from model.segment import clean_question, make_article


def sentences_of(text):
    article = make_article(text)
    return [article.slice(span) for span in article.sentences]


@pytest.mark.parametrize(
    "sentences",
    [
        ["The army named her as Spc. Ana Reyes.", "Sens. Ode and Lind wrote to Cmdr. Voss."],
        ["Lt. Gov. Ana Reyes spoke first.", "Nobody clapped."],
        ["She was ranked No. 1 in May.", "It didn't last."],
        ["The U.S. Army built the dam.", "It leaks."],
        ["They moved to the U.S.", "It was a long trip."],
        ["He left early.", '"We won," she said.', '"It was close.', 'Very close."', "Then it rained."],
        ["“It is over.”", "The crowd went home."],
        ['"Why now?" he asked.', '"Who knows?" Maria Bell said.', "They laughed."],
        ["Ms. Ruiz met then-Sen. Lee at 9 p.m. ET on Nov. 2, 2004.", "They agreed."],
        ["Acme Inc. paid $4.6 million to J. K. Olsen.", "(He kept it.)", "Shares fell."],
        ["Fans waved 🇸🇪 in Malmö.", "A family 👨‍👩‍👧 sang.", "It snowed."],
    ],
)
def test_sentences_break_as_a_reader_would(sentences):
    assert sentences_of(" ".join(sentences)) == sentences


def test_a_long_paragraph_breaks_like_a_short_one():
    sentences = [f"Lt. Gov. Reyes opened lock No. {number} on Monday." for number in range(300)]
    assert sentences_of(" ".join(sentences)) == sentences


def test_clean_text_is_unchanged():
    text = "Café “Åland” closed — for now…\n\nCafe\u0301 owners 👨‍👩‍👧 <b>wept</b> {{ x }} [SEP]."
    assert make_article(text).text == text


def test_text_is_normalised():
    article = make_article("\ufeff  A har\xadbour\xa0closed.\r\n\r\n\r\nIt\t will  open.\rSoon.\u2029Yes. ")
    assert article.text == "A harbour closed.\n\nIt will open.\n\nSoon.\n\nYes."
    assert [article.slice(span) for span in article.paragraphs] == article.text.split("\n\n")


def test_nothing_is_left_for_a_terminal_to_obey():
    dirty = "\x1b[31mRed\x1b[0m \x1b]0;title\x07al\x00ert\x08 \u202eback \ud83d"
    article = make_article(dirty, title=dirty)
    assert article.text == article.title == clean_question(dirty) == "Red alert back \ufffd"


def test_a_run_on_sentence_is_split_at_its_strongest_gap():
    first = "It rained, " * 30 + "and stopped;"
    assert sentences_of(f"{first} {'it snowed, ' * 40}and stopped.")[0] == first


PIECES = ["Mr.", "U.S.", "Go!", ". ", " ", "\n", "\r\n", '"', "“", "”", "(", "\x1b[", "\xad", "\ud800", "🇸🇪", "A" * 400]


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(st.characters(exclude_categories=()), max_size=8), max_size=40))
def test_any_text_gives_exact_offsets_or_a_clear_error(pieces):
    try:
        article = make_article("".join(pieces))
    except FivewsError as error:
        assert "no text" in str(error)
        return
    sentences = [article.slice(span) for span in article.sentences]
    assert all(s and s == s.strip() and "\n" not in s and len(s) <= MAX_SENTENCE_CHARACTERS for s in sentences)
    assert all(a[1] <= b[0] for a, b in pairwise(article.sentences))
    assert "".join("".join(sentences).split()) == "".join(article.text.split())
    assert not {unicodedata.category(c) for c in article.text.replace("\n", "")} & {"Cc", "Cs"}
    assert make_article(article.text) == article


@pytest.mark.parametrize("unit", ["a", "running on ", "Go!Go?", "你好。"])
def test_one_enormous_word_or_sentence_is_kept_whole_and_quick(unit):
    text = (unit * (100_000 // len(unit))).strip()
    started = time.process_time()
    assert make_article(text).text == text
    assert time.process_time() - started < 1


def test_the_limits_are_exact():
    assert len(make_article("a " * MAX_ARTICLE_WORDS).text.split()) == MAX_ARTICLE_WORDS
    with pytest.raises(FivewsError, match="50,000 words"):
        make_article("a " * (MAX_ARTICLE_WORDS + 1))
    with pytest.raises(FivewsError, match="500,000 characters"):
        make_article("a" * (MAX_ARTICLE_CHARACTERS + 1))
    assert clean_question("q" * 500) == "q" * 500
    with pytest.raises(FivewsError, match="500 characters"):
        clean_question("q" * 501)


def test_a_question_is_one_line_and_not_empty():
    assert clean_question(" Who\r\nwon? ") == "Who won?"
    with pytest.raises(FivewsError, match="empty"):
        clean_question(" \x1b[0m\n")
