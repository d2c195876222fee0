import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from demo.intake.addresses import as_address
from demo.intake.pasted import article_from_text
from demo.intake.sources import article_from_input
from model.errors import FivewsError


@pytest.mark.parametrize(
    "between", ["\n\n", "\n", "\r\n\r\n", "\n \n\n", "\n\nAdvertisement\n\n", "\n- ADVERTISEMENT -\n"]
)
def test_paragraphs_however_parted(story, paragraphs, between):
    assert article_from_input(between.join([story.title, *paragraphs])) == story


@pytest.mark.parametrize("width", [40, 60, 72, 80, 100, 120])
def test_hard_wraps_are_undone(story, paragraphs, width):
    assert article_from_input("\n\n".join(textwrap.fill(p, width) for p in [story.title, *paragraphs])) == story


def test_hard_wraps_without_blank_lines(story, paragraphs):
    lines = [story.title, "By Mina Holt", *paragraphs[:2], "Advertisement", *paragraphs[2:]]
    assert article_from_input("\n".join(textwrap.fill(line, 72) for line in lines)) == story


def test_hard_wraps_above_a_long_list(story, paragraphs):
    names = [f"Passenger {number}" for number in range(200)]
    article = article_from_input("\n".join(textwrap.fill(line, 72) for line in paragraphs + names))
    assert article.text.split("\n\n") == paragraphs + names


def test_invisible_characters_change_nothing(story):
    text = story.text.replace("harbour ", "har\xadbour\xa0").replace("island", "is\u200bland")
    assert article_from_input(f"\ufeff{story.title}\n{text}") == story


def test_a_word_broken_at_a_line_end_is_joined():
    text = "The board has asked the county for a second-\nhand boat, which is neces\xad\nsary for all."
    assert article_from_input(text).text == text.replace("\xad\n", "").replace("\n", "")


def test_rows_of_results_are_not_taken_for_wrapped_lines():
    rows = ["The results are in.", *(f"Port Ansel Rovers {goals}, Gull Island United 1" for goals in range(6))]
    assert article_from_input("\n".join(rows)).text == "\n\n".join(rows)


def test_text_without_breaks_has_the_same_sentences(story, paragraphs):
    article = article_from_input(" ".join(paragraphs))
    assert article.title == ""
    assert list(map(article.slice, article.sentences)) == list(map(story.slice, story.sentences))


@pytest.mark.parametrize(
    "masthead",
    [
        "{}\nBy Mina Holt",
        "{}\n\nBy Mina Holt and Jo de Wit, The Coast Courier\nUpdated 9:14 a.m. ET, Tue March 4, 2025\n3 min read",
        "Local News\n{}\nMina Holt, transport correspondent\n4 March 2025",
        "# {}\n\n*By Mina Holt*",
        "{}\n=====",
    ],
)
def test_the_headline_is_found_and_credits_dropped(story, masthead):
    assert article_from_input(f"{masthead.format(story.title)}\n\n{story.text}") == story


@pytest.mark.parametrize(
    "lead", ["It is over.", "By Monday, the boat had gone.", "“Is that all?”", "Here is what we know:", "Advertising."]
)
def test_a_short_lead_stays_in_the_text(story, lead):
    article = article_from_input(f"{lead}\n\n{story.text}")
    assert (article.title, article.text) == ("", f"{lead}\n\n{story.text}")


def test_markdown_gives_plain_text(story):
    marked = (
        story.text.replace("Gull Island", "[Gull Island](https://news.example/gull_(island))")
        .replace("400 people", "**400** _people_")
        .replace("“We", "![A boat](boat.png)\n\n---\n\n> “We")
        .replace("If the", "- If the")
    )
    assert article_from_input(f"# {story.title}\n\n{marked}") == story
    assert article_from_text(f'---\ntitle: "{story.title}"\ntags: x\n---\n{marked}', is_markdown=True) == story


def test_markup_and_templates_in_plain_text_stay_as_they_are():
    text = "He wrote <script>alert(1)</script>, {{ 7*7 }}, ${x}, [SEP] and </s>, then said f**k and s**t."
    assert article_from_input(text).text == text


@pytest.mark.parametrize(
    ("text", "limit"), [("> " * 30 + "deep", "nesting"), ("[" * 30_000, "marks")], ids=["deep", "wide"]
)
def test_intricate_markdown_is_refused_not_cut(text, limit):
    with pytest.raises(FivewsError, match=limit):
        article_from_text(text, is_markdown=True)


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ('  "https://news.example/a?b=1"\n', "https://news.example/a?b=1"),
        ("<HTTP://news.example/a>", "HTTP://news.example/a"),
        ("www.news.example/a.html", "https://www.news.example/a.html"),
        ("news.example", "https://news.example"),
        ("story.txt", None),
        ("saved/story.html", None),
        ("news.example reported it", None),
        ("U.S.", None),
    ],
)
def test_addresses_are_told_from_text(typed, address):
    assert as_address(typed) == address


def test_a_typed_path_is_never_read(tmp_path, monkeypatch, story):
    (tmp_path / "story.txt").write_text(story.text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    for typed in ("story.txt", str(tmp_path / "story.txt")):
        assert article_from_input(typed).text == typed
    with pytest.raises(FivewsError, match="Only http"):
        article_from_input((tmp_path / "story.txt").as_uri())


PIECES = [
    "# ",
    "By Al",
    "\n",
    "\n\n",
    "**a**",
    "> ",
    "---\n",
    "Ad",
    "![](x)",
    "&#27;",
    "a line that runs on and on and on",
]


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=20), st.booleans())
def test_any_paste_gives_clean_text_or_a_clear_error(pieces, is_markdown):
    try:
        article = article_from_text("".join(pieces), is_markdown)
    except FivewsError as error:
        assert "no text" in str(error)
    else:
        assert "\n\n".join(map(article.slice, article.paragraphs)) == article.text
        assert "\x1b" not in article.title + article.text
