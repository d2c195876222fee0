"""Every way of getting an article onto the page."""

from urllib.parse import quote

from playwright.sync_api import expect

from demo.engine import Status
from demo.samples import samples
from model.yesno.detector import is_yes_no


def test_a_sample_shows_at_once_then_gets_live_questions_that_mark_their_answers(page, pipeline):
    article, held = samples()[0].article, []
    page.route("**/page/suggest", lambda route: held.append(route))
    page.get_by_role("button", name=article.title).click()
    expect(page.locator("#text p")).to_have_text(article.text.split("\n\n"))
    expect(page.locator("#questions .progress")).to_contain_text("writing questions")
    assert page.url.endswith("?sample=1")
    expected = pipeline.suggest(article).questions
    expect(page.locator("button[data-question]")).to_have_count(0)
    held[0].continue_()
    expect(page.locator("button[data-question]")).to_have_text([question.question for question in expected])
    for index, question in enumerate(expected):
        page.click(f'button[data-question="{index}"]')
        if is_yes_no(question.question):
            expect(page.locator(".tally > .note")).to_be_attached()
        else:
            assert "\n\n".join(page.locator("mark").all_text_contents()) == question.answer.text
    expect(page.locator("#byline")).to_contain_text("Fictional sample")
    expect(page.locator("#byline")).to_contain_text("machine-written")
    page.go_back()
    expect(page.locator("#source")).to_be_visible()


def test_links_reopen_a_sample_or_an_address(page, server, story_address):
    page.route("**/page/suggest", lambda route: route.abort())
    page.goto(f"{server}?sample=2")
    expect(page.locator("#headline")).to_have_text(samples()[1].article.title)
    page.goto(f"{server}?sample=9")
    expect(page.locator("#source-problem")).to_contain_text("no such sample")
    page.fill("#source", story_address)
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{server}?url={quote(story_address, safe='')}")
    page.reload()
    expect(page.locator("#headline")).to_have_text("Orrin closes its only bridge")
    expect(page.get_by_role("link", name="news.example")).to_have_attribute("href", story_address)

    expect(page.locator("#questions .problem")).to_contain_text("can’t be reached")
    page.unroute("**/page/suggest")
    page.click("text=Try again")
    expect(page.locator("button[data-question]").first).to_be_visible()


def test_an_error_leaves_the_input_and_says_what_to_do(page, news_site):
    for typed, advice in ((news_site("Subscribe", "403 Forbidden"), "paste"), ("Just a few words", "whole article")):
        page.fill("#source", typed)
        page.click("text=Find the questions")
        expect(page.locator("#source-problem")).to_contain_text(advice)
        expect(page.locator("#source")).to_have_value(typed)


def test_a_dropped_file_is_read_and_a_bad_one_changes_nothing(page, brief):
    drop = """([text, times]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text.repeat(times)], "story.txt"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    page.evaluate(drop, ["x", 10_000_001])
    expect(page.locator("#source-problem")).to_contain_text("10 MB")
    page.evaluate(drop, [brief, 1])
    expect(page.locator("button[data-question]").first).to_be_visible()
    page.evaluate(drop, ["Too short.", 1])
    expect(page.locator("#ask-problem")).to_contain_text("whole article")
    expect(page.locator("#text p")).to_have_text(brief.split("\n\n"))


def test_the_models_progress_and_failure_are_shown(page, engine, monkeypatch):
    monkeypatch.setattr(engine, "status", Status("loading", "Loading the models."))
    page.reload()
    expect(page.locator("#start .progress")).to_have_text("Loading the models.")
    monkeypatch.setattr(engine, "status", Status("failed", "The model <b>x</b> is missing."))
    expect(page.locator("#start-progress .problem")).to_have_text("The model <b>x</b> is missing.")


def test_two_visitors_never_see_each_others_article(live, new_page, server, brief):
    other = new_page()
    other.goto(server)
    assert "Orrin" not in other.content()
    other.fill("#source", brief.replace("Orrin", "Tavish").replace("Lena Voskuijlen", "Ada Quill"))
    other.keyboard.press("Enter")
    for page in (other, live):
        page.fill("#ask", "Who is the mayor?")
        page.press("#ask", "Enter")
    for page, stranger in ((live, "Tavish"), (other, "Orrin")):
        expect(page.locator(".own.selected")).to_be_visible()
        assert stranger not in page.content()
