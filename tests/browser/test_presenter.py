from playwright.sync_api import expect


def test_presenter_mode_steps_and_hides_in_large_type_with_no_network(shown):
    def type_size():
        return shown.locator("#text").evaluate("(text) => parseFloat(getComputedStyle(text).fontSize)")

    usual, stage = type_size(), shown.locator("#stage-question")
    shown.context.set_offline(True)
    shown.click("#present")
    assert type_size() > 1.3 * usual
    expect(stage).to_have_text("Why did Orrin find deep cracks?")
    shown.keyboard.press("w")
    expect(shown.locator(".trace")).to_be_visible()
    for key in ("ArrowRight", "PageDown", "ArrowLeft"):
        shown.keyboard.press(key)
    expect(shown.locator("mark")).to_have_text("$3 million")
    shown.keyboard.press("h")
    expect(stage).to_have_text("Is the ferry free?")
    expect(shown.locator("#stage-position")).to_have_text("2 of 4")
    expect(shown.locator("svg [data-question]")).to_have_count(4)
    shown.keyboard.press("c")
    expect(shown.locator("#baseline")).to_be_visible()

    shown.locator("#ask").press_sequentially("how")
    expect(shown.locator("#ask")).to_have_value("how")
    shown.keyboard.press("Escape")
    shown.keyboard.press("Escape")
    assert type_size() == usual
    shown.click("text=Restore 1 hidden")
    expect(shown.locator('button[data-question="1"]')).to_have_text("How much will repairs cost?")
