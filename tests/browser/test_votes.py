"""A yes/no question's tally."""

import json

import pytest
from playwright.sync_api import expect

from model.segment import make_article

MARKUP = "<img src=x onerror=alert(1)> *Close* it"
OTHER = f"Pilots 🇳🇴 praise the boat. {MARKUP}, they say of the bridge."
QUESTION = "Will the ferry carry people across the river?"


@pytest.fixture
def tallied(saved):
    """The saved reading, with a tally over two articles for its third question."""

    def vote(side, source, words, repeated_in=()):
        start = [saved["text"], OTHER][source].index(words)
        passage = [start, start + len(words)]
        return {"vote": side, "source_index": source, "passage": passage, "score": 1, "repeated_in": repeated_in}

    saved["questions"][2] |= {
        "yes_no": True,
        "passages": {"read": 30, "all": 35},
        "votes": [
            vote("neutral", 0, "Repairs will cost $3 million and take six months."),
            vote("yes", 0, "a free ferry would carry people", [1]),
            vote("no", 0, "The ferry will not carry trucks."),
            vote("yes", 1, MARKUP),
        ],
    }
    return saved | {"added_articles": [{"title": MARKUP, "text": OTHER, "url": ""}]}


@pytest.fixture
def tally(page, open_saved, tallied):
    open_saved(page, tallied).click('button[data-question="2"]')
    return page


def ask(page, question):
    page.fill("#ask", question)
    page.press("#ask", "Enter")
    expect(page.locator(".own.selected button[data-question]")).to_have_text(question)


def expect_votes(page, counted):
    for side in ("yes", "no", "neutral"):
        texts = [vote.text for vote in counted.votes if vote.side == side]
        expect(page.locator(f'[data-vote="{side}"] .quote')).to_have_text(texts)


def test_the_bar_shows_the_shares_and_says_what_it_counts(tally):
    expect(tally.locator(".tally .counts li")).to_have_text(["2 for", "1 against", "1 neutral"])
    widths = [part.bounding_box()["width"] for part in tally.locator(".tally .bar span").all()]
    assert widths == pytest.approx([2 * widths[1], widths[1], widths[1]], abs=1)
    expect(tally.locator(".tally")).to_contain_text("what passages say, not what is true")
    expect(tally.locator(".tally")).to_contain_text("Only the 30 most relevant of 35 passages were read.")
    expect(tally.locator("#announcer")).to_contain_text("2 for, 1 against, 1 neutral")
    assert [mark.get_attribute("data-kind") for mark in tally.locator("mark").all()] == ["Neutral", "For", "Against"]
    expect(tally.locator("cite").first).to_contain_text("[1] news.example; also in [2]")


def test_a_vote_is_found_in_its_own_article_in_the_page_and_the_html_file(tally, export, new_page):
    alone = new_page(offline=True)
    alone.goto(export(tally, "html").as_uri())
    alone.click('button[data-question="2"]')
    for view in (tally, alone):
        view.click('[data-vote="no"]')
        expect(view.locator("mark.no.chosen")).to_have_text("The ferry will not carry trucks.")
        expect(view.locator("mark.chosen")).to_be_in_viewport(ratio=1)
        view.locator('[data-vote="yes"]').last.press("Enter")
        expect(view.locator("mark")).to_have_text(MARKUP)
        expect(view.locator("#headline")).to_have_text(MARKUP)
        expect(view.locator(":focus")).to_have_attribute("aria-pressed", "true")
        expect(view.locator("img")).to_have_count(0)
        view.click("text=Back to the first article")
        expect(view.locator("mark")).to_have_count(3)
    expect(alone.locator("#add-article")).to_have_count(0)


def test_a_presenter_steps_through_the_votes(tally):
    tally.click("#present")
    expect(tally.locator("#stage-tally")).to_contain_text("2 for")
    for words in ("a free ferry", MARKUP, "will not carry trucks"):
        tally.keyboard.press("v")
        expect(tally.locator("mark.chosen")).to_contain_text(words)


def test_markdown_and_json_hold_the_tally(tally, export):
    markdown = export(tally, "markdown").read_text(encoding="utf-8")
    assert "## Is the ferry free?\n\nPassages: 2 for, 1 against, 1 neutral. This counts what passages say" in markdown
    assert "### Against\n\n> The ferry will not carry trucks. — \\[1\\] news.example\n" in markdown
    assert "<img" not in markdown.replace("\\<", "")
    row = json.loads(export(tally, "json").read_text(encoding="utf-8"))
    assert row["questions"][2]["tally"] == {"yes": 2, "no": 1, "neutral": 1}
    assert (row["questions"][2]["votes"][3]["text"], row["added_articles"][0]["text"]) == (MARKUP, OTHER)


def test_a_saved_vote_from_no_article_is_refused(page, open_saved, tallied):
    open_saved(page, tallied | {"added_articles": []})
    expect(page.locator("#source-problem")).to_contain_text("isn’t a saved reading")


@pytest.mark.parametrize(("width", "scheme"), [(1440, "light"), (390, "dark")])
def test_the_tally_is_accessible(new_page, server, open_saved, tallied, assert_accessible, width, scheme):
    page = new_page(width, 844, color_scheme=scheme)
    page.goto(server)
    open_saved(page, tallied).click('button[data-question="2"]')
    page.click('[data-vote="neutral"]')
    assert_accessible(page)
    page.click("#add-article")
    assert_accessible(page)


def test_a_typed_question_is_tallied_and_articles_are_added_and_removed(live, pipeline, brief, dispute):
    articles = [make_article(brief), make_article(dispute)]
    ask(live, QUESTION)
    expect_votes(live, pipeline.voter.tally(QUESTION, articles[:1]))
    live.click("#add-article")
    for typed, said in (("Too short.", "whole article"), (brief, "already counted")):
        live.fill("#adding-source", typed)
        live.keyboard.press("Enter")
        expect(live.locator("#adding-problem")).to_contain_text(said)
        expect(live.locator("#adding-source")).to_have_value(typed)
    live.fill("#adding-source", dispute)
    live.keyboard.press("Enter")
    expect(live.locator("cite").first).to_be_visible()
    expect_votes(live, pipeline.voter.tally(QUESTION, articles))
    expect(live.locator("#add-article")).to_be_focused()
    live.get_by_role("button", name="Remove [2] Added article").click()
    expect(live.locator("cite")).to_have_count(0)
    expect_votes(live, pipeline.voter.tally(QUESTION, articles[:1]))

    ask(live, "Do penguins enjoy opera?")
    expect(live.locator(".tally")).to_contain_text("No passage takes a side on this.")
    expect(live.locator("mark, .bar")).to_have_count(0)


def test_a_suggested_question_is_tallied_and_a_failed_count_can_be_tried_again(page, open_saved, saved, pipeline):
    saved["questions"][3]["yes_no"] = True
    page.route("**/page/votes", lambda route: route.abort())
    open_saved(page, saved).click('button[data-question="3"]')
    expect(page.locator(".tally .problem")).to_contain_text("can’t be reached")
    page.unroute("**/page/votes")
    page.click("text=Try again")
    expect(page.locator(".tally .bar")).to_be_visible()
    article = make_article(saved["text"], saved["title"])
    expect_votes(page, pipeline.voter.tally(saved["questions"][3]["question"], [article]))
