"""Choosing, asking and inspecting questions."""

from playwright.sync_api import expect

from model.segment import make_article

LOOK = """(mark) => {
    const style = getComputedStyle(mark);
    return [style.outlineStyle, style.textDecorationLine, style.textDecorationStyle].join();
}"""


def test_a_click_marks_the_answer_and_scrolls_to_it_without_a_request(shown, saved):
    requests, looks = [], set()
    shown.on("request", lambda request: requests.append(request.url))
    for index, name in enumerate(["Passage", "Short answer", "Yes", "No"]):
        shown.click(f'button[data-question="{index}"]')
        answer = saved["questions"][index]["answer"]
        expect(shown.locator("mark")).to_have_text(answer["text"])
        expect(shown.locator("mark")).to_be_in_viewport(ratio=1)
        expect(shown.locator(".selected blockquote")).to_have_text(answer["text"])
        expect(shown.locator(".selected .kind")).to_have_text(name)
        looks.add(shown.locator("mark").evaluate(LOOK))
    assert len(looks) == 4, "the kinds differ by more than colour"
    shown.click('button[data-question="1"]')
    expect(shown.locator(".passage")).to_have_text("Repairs will cost $3 million and take six months.")
    assert "\n\n".join(shown.locator("#text p").all_text_contents()) == saved["text"]
    assert requests == []


def test_an_unanswered_question_says_so(shown):
    shown.click('button[data-question="0"]')
    shown.click('button[data-question="4"]')
    expect(shown.locator(".selected")).to_contain_text("The article doesn’t answer this.")
    expect(shown.locator("mark")).to_have_count(0)


def test_follow_ups_are_the_nearest_unread_questions(shown):
    shown.click('button[data-question="1"]')
    shown.click('button[data-question="3"]')
    expect(shown.locator(".follow-ups button")).to_have_text(["When was the bridge built?", "Is the ferry free?"])
    shown.locator(".follow-ups button").first.click()
    expect(shown.locator("mark")).to_have_text("1931")


def test_more_questions(shown):
    shown.click("text=More questions")
    expect(shown.locator('button[data-question="4"]')).to_have_text("When was the bridge built?")
    expect(shown.locator('button[data-question="4"]')).to_be_focused()
    expect(shown.locator("#more")).to_have_count(0)


def test_how_it_was_written(shown):
    shown.click('button[data-question="0"]')
    shown.click("text=How it was written")
    expect(shown.locator(".gated .copied .word")).to_have_text(["Orrin", "deep", "cracks"])
    expect(shown.locator(".gated .generated .word")).to_have_text(["Why", "did", "find", "?"])
    expect(shown.locator(".gated .copied").first).to_contain_text("90%")
    expect(shown.locator(".sources .source")).to_have_text(["Orrin", "deep cracks"])
    expect(shown.locator("#headline .source")).to_have_text("Orrin")
    expect(shown.locator("#text .source")).to_have_text(["deep", "cracks"])
    expect(shown.locator(".trace td")).to_have_text(
        ["Why did Orrin find deep cracks?", "−0.31", "What did inspectors find?", "−0.52"]
    )


def test_a_typed_question_is_answered_marked_and_plotted(live, pipeline, brief):
    asked = "How much will the repairs cost?"
    answer = pipeline.ask(make_article(brief), [asked]).questions[0].answer
    live.fill("#ask", "Why? " * 200)
    live.press("#ask", "Enter")
    expect(live.locator("#ask-problem")).to_contain_text("500 characters")
    expect(live.locator("#ask")).to_have_value("Why? " * 200)
    live.fill("#ask", asked)
    live.press("#ask", "Enter")
    expect(live.locator(".own.selected button[data-question]")).to_have_text(asked)
    assert "\n\n".join(live.locator("mark").all_text_contents()) == answer.text != ""
    expect(live.locator('svg .own[aria-pressed="true"]')).to_be_visible()
    expect(live.locator("#ask")).to_have_value("")
    expect(live.locator("#ask-problem")).to_be_empty()


def test_selected_words_get_a_question_at_offsets_that_count_an_emoji_once(shown, saved, pipeline, monkeypatch):
    article, spans = make_article(saved["text"]), []

    def about(_, span):
        spans.append(article.slice(span))
        return pipeline.ask(article, [f"What about selection {len(spans)}?"]).questions[0]

    monkeypatch.setattr(pipeline, "about", about)
    shown.click('button[data-question="1"]')  # so that the paragraph is split into several nodes
    shown.locator("mark").select_text()
    shown.click("#ask-about")
    expect(shown.locator(".own.selected")).to_contain_text("What about selection 1?")
    shown.locator("#text p").nth(1).click(click_count=3)
    shown.click("#ask-about")
    expect(shown.locator(".own.selected")).to_contain_text("What about selection 2?")
    shown.focus("#article")
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        shown.keyboard.press(key)
    expect(shown.locator(".own.selected")).to_contain_text("What about selection 3?")
    assert spans == ["$3 million", saved["text"].split("\n\n")[1], "Repairs will cost $3 million and take six months."]


def test_the_models_write_for_a_selection_for_quick_facts_and_for_the_baseline(live, pipeline, brief):
    article = make_article(brief)
    broad = live.locator(".suggested button[data-question]").all_text_contents()
    live.click("text=Quick facts")
    facts = [question.question for question in pipeline.suggest(article, focus="facts").questions]
    expect(live.locator(".suggested button[data-question]")).to_have_text(facts)
    live.get_by_role("button", name="Broad", exact=True).click()
    expect(live.locator(".suggested button[data-question]")).to_have_text(broad)

    live.check("#compare")
    baseline = [question.question for question in pipeline.squad_style(article).questions]
    expect(live.locator("#baseline button[data-question]")).to_have_text(baseline)
    expect(live.locator("svg .baseline")).to_have_count(len(baseline))

    live.locator("#text p").first.select_text()
    live.click("#ask-about")
    written = pipeline.about(article, article.paragraphs[0])
    expect(live.locator(".own.selected button[data-question]")).to_have_text(written.question)
    live.click("text=How it was written")
    expect(live.locator(".gated .word")).to_have_text([word.text.strip() for word in written.trace.words])
