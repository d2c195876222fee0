"""Taking a reading away, and bringing it back."""

import json

import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import expect

MARKUP = "</script><img src=x onerror=alert(1)> {{7*7}} ${7*7} $& [a](javascript:alert(1)) <!-- *b*"


def test_a_live_reading_reopens_from_json_as_a_saved_one(live, export, new_page, server, brief):
    questions = live.locator("button[data-question]").all_text_contents()
    path = export(live, "json")
    row = json.loads(path.read_text(encoding="utf-8"))
    assert (row["format_version"], row["text"], row["questions"][0]["question"]) == (1, brief, questions[0])

    later = new_page()
    later.goto(server, wait_until="networkidle")
    later.context.set_offline(True)
    later.set_input_files("#file", path)
    expect(later.locator("button[data-question]")).to_have_text(questions)
    expect(later.locator("#byline")).to_contain_text("Saved reading")
    expect(later.locator(".timing")).to_have_count(0)
    assert (
        json.loads(export(later, "json").read_text(encoding="utf-8"))["questions"][0]["trace"]
        == row["questions"][0]["trace"]
    )


def test_a_file_that_is_no_saved_reading_is_refused(page, open_saved, saved):
    stray = saved["questions"][0] | {"answer": {"kind": "long", "passage": [5, 10**6]}}
    for broken, said in (
        (None, "isn’t a saved reading"),
        (saved | {"format_version": 2}, "newer fivews"),
        (saved | {"questions": [stray]}, "isn’t a saved reading"),
        (saved | {"rejected": [None]}, "isn’t a saved reading"),
    ):
        expect(open_saved(page, broken).locator("#source-problem")).to_contain_text(said)


def test_markdown_holds_the_questions_on_show(shown, export):
    shown.click('button[data-question="2"]')
    shown.get_by_role("button", name="Hide this question").click()
    markdown = export(shown, "markdown").read_text(encoding="utf-8")
    assert markdown.startswith("# Orrin closes its only bridge\n\nSource: <https://news.example/story>\n")
    assert "## How much will repairs cost?\n\nShort answer:\n\n> \\$3 million\n" in markdown
    assert "Is the ferry free?" not in markdown


def test_the_html_file_works_alone(shown, export, new_page):
    path, alone, requests = export(shown, "html"), new_page(offline=True), []
    alone.on("request", lambda request: requests.append(request.url))
    alone.goto(path.as_uri())
    alone.click('button[data-question="1"]')
    expect(alone.locator("mark")).to_have_text("$3 million")
    expect(alone.locator("mark")).to_have_css("outline-style", "solid")
    alone.check("#compare")
    alone.click('svg [data-question="5"]')
    expect(alone.locator("mark")).to_have_text("Monday")
    expect(alone.locator("#ask")).to_be_hidden()
    expect(alone.get_by_text("Quick facts")).to_be_hidden()
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]


@pytest.fixture
def hostile(saved):
    span = [0, len(MARKUP)]
    trace = {
        "words": [{"text": MARKUP, "copied": 1, "source": span}],
        "score": 0,
        "other_beams": [{"question": MARKUP, "score": -1}],
        "written_for": span,
    }
    question = saved["questions"][0] | {"question": MARKUP, "answer": {"kind": "long", "passage": span}, "trace": trace}
    texts = {"title": MARKUP, "text": MARKUP, "url": "javascript:alert(1)"}
    return saved | texts | {"questions": [question], "rejected": [question | {"reason": MARKUP}]}


def test_text_stays_text_in_the_page_the_plot_and_the_exports(page, new_page, open_saved, hostile, export):
    open_saved(page, hostile)
    exported, path = new_page(), export(page, "html")
    exported.goto(path.as_uri())
    for view in (page, exported):
        view.click('svg [data-question="0"]')
        view.click("text=How it was written")
        view.check("#show-rejected")
        for place in (
            "#headline",
            "mark",
            "button[data-question]",
            "blockquote",
            "#point-name b",
            ".word",
            "#rejected i",
        ):
            expect(view.locator(place)).to_have_text(MARKUP)
        expect(view.locator("img, a")).to_have_count(0)

    markdown = export(page, "markdown").read_text(encoding="utf-8")
    spans = [span for block in MarkdownIt().parse(markdown) for span in block.children or []]
    assert [span.content for span in spans if span.type == "text"].count(MARKUP) == 3
    for text in (markdown, path.read_text(encoding="utf-8")):
        assert "{{" not in text and "${" not in text


def test_markup_in_a_pasted_article_and_a_typed_question_stays_text(page, brief):
    page.fill("#source", f"{brief} The sign read <img src=x onerror=alert(1)> {{{{7*7}}}} [SEP] in red.")
    page.keyboard.press("Enter")
    page.fill("#ask", MARKUP)
    page.press("#ask", "Enter")
    expect(page.locator(".own button[data-question]")).to_have_text(MARKUP)
    expect(page.locator("#text")).to_contain_text("{{7*7}} [SEP]")
    expect(page.locator("img")).to_have_count(0)
