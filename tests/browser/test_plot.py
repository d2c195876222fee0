"""The map of the questions."""

from itertools import combinations
from math import dist

from playwright.sync_api import expect

CENTRES = """(shapes) => shapes.map((shape) => shape.getBoundingClientRect())
    .map((box) => [box.x + box.width / 2, box.y + box.height / 2, box.width / 2])"""


def test_points_lie_on_the_right_sides_of_the_zero_lines(shown):
    (zero_x, _, _), (_, zero_y, _) = shown.locator("#plot .zero").evaluate_all(CENTRES)
    sides = [(x > zero_x, y < zero_y) for x, y, _ in shown.locator("svg [data-question] .shape").evaluate_all(CENTRES)]
    assert sides == [(True, True), (True, False), (True, True), (True, True), (False, False)]
    expect(shown.locator("#plot .corner.best")).to_have_text("broad, well answered")
    expect(shown.locator(".axes-explained p")).to_contain_text(["Answerability", "Granularity"])


def test_points_with_equal_scores_never_hide_one_another(shown):
    shown.check("#show-rejected")
    discs = shown.locator("#plot .shape").evaluate_all(CENTRES)
    assert len(discs) == 30
    assert all(dist(a[:2], b[:2]) >= a[2] + b[2] - 1 for a, b in combinations(discs, 2))


def test_points_and_questions_name_light_and_select_each_other(shown):
    shown.hover('svg [data-question="2"]')
    expect(shown.locator("#point-name")).to_contain_text("Is the ferry free?")
    shown.click('svg [data-question="1"]')
    expect(shown.locator('button[data-question="1"]')).to_have_attribute("aria-expanded", "true")
    expect(shown.locator("mark")).to_have_text("$3 million")
    shown.click('button[data-question="3"]')
    expect(shown.locator('svg [aria-pressed="true"]')).to_have_attribute("data-question", "3")


def test_rejected_candidates_give_their_reasons(shown):
    expect(shown.locator("#plot .rejected")).to_have_count(0)
    shown.check("#show-rejected")
    shown.locator("#plot .rejected").first.hover()
    expect(shown.locator("#point-name")).to_contain_text("Rejected. The article doesn't answer it.")
    expect(shown.locator("#rejected li").first).to_have_text("What is piers 0? The article doesn't answer it")


def test_the_baseline_stands_beside_our_questions_and_on_the_same_plot(shown):
    shown.check("#compare")
    ours, theirs = (shown.locator(f'button[data-question="{index}"]').bounding_box() for index in (0, 5))
    assert theirs["x"] >= ours["x"] + ours["width"]
    shown.click('svg .baseline[data-question="5"]')
    expect(shown.locator("mark")).to_have_text("Monday")
    shown.uncheck("#compare")
    expect(shown.locator("svg .baseline, mark")).to_have_count(0)
