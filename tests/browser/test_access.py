"""Keyboards, screen readers and small screens."""

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize(("width", "scheme"), [(1440, "light"), (390, "dark")])
def test_axe_finds_no_serious_fault_and_nothing_scrolls_sideways(
    new_page, server, open_saved, saved, assert_accessible, width, scheme
):
    page = new_page(width, 844, color_scheme=scheme)
    page.goto(server)
    assert_accessible(page)
    open_saved(page, saved | {"text": f"{saved['text']} {'long' * 100}", "comparing": True})
    page.check("#show-rejected")
    page.click('button[data-question="0"]')
    page.click("text=How it was written")
    assert_accessible(page)
    page.click('button[data-question="3"]')
    page.click("#present")
    assert_accessible(page)


@pytest.mark.parametrize("size", [(390, 844), (1024, 768)])
def test_the_answer_and_its_mark_are_in_sight_together(new_page, server, open_saved, saved, size):
    page = new_page(*size)
    page.emulate_media(reduced_motion="no-preference")  # two panes glide at once
    page.goto(server)
    open_saved(page, saved).click('button[data-question="3"]')
    expect(page.locator("mark")).to_be_in_viewport(ratio=1)
    expect(page.locator("blockquote")).to_be_in_viewport(ratio=1)
    page.click("#to-map")
    page.click('svg [data-question="1"]')
    expect(page.locator("mark")).to_be_in_viewport(ratio=1)
    expect(page.locator('svg [data-question="1"]')).to_be_in_viewport()


def test_the_keyboard_reaches_questions_and_points_and_keeps_its_place(shown):
    def tab_to(selector):
        for _ in range(25):
            shown.keyboard.press("Tab")
            if shown.evaluate("(selector) => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab never reached {selector}")

    for selector, answer in (('button[data-question="1"]', "$3 million"), ('svg [data-question="2"]', "a free ferry")):
        tab_to(selector)
        shown.keyboard.press("Enter")
        expect(shown.locator("mark")).to_contain_text(answer)
        expect(shown.locator("#announcer")).to_contain_text(answer)
        expect(shown.locator(selector)).to_be_focused()
    expect(shown.locator(":focus")).to_have_accessible_name(
        "Question 3: Is the ferry free? Answerability 6.0, granularity 2.0"
    )
    tab_to("#article")
