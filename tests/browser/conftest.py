"""One Chromium for the whole run. Every page fails its test on a script error or a request that leaves the server."""

import json
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)

SIDEWAYS = """() => [document.documentElement, ...document.querySelectorAll("#rail, #article, #questions, #map-pane")]
    .filter((pane) => pane.scrollWidth > pane.clientWidth + 1).map((pane) => pane.id || "page")"""


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def new_page(browser, server):
    """Each page is a visitor of its own."""
    contexts, faults = [], []

    def check_request(request):
        if not request.url.startswith((server, "data:", "blob:", "file:")):
            faults.append(f"request to {request.url}")

    def check_message(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    def make(width=1440, height=900, **options):
        contexts.append(
            browser.new_context(viewport={"width": width, "height": height}, reduced_motion="reduce", **options)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", check_message)
        page.on("request", check_request)
        return page

    yield make
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page, server):
    page = new_page()
    page.goto(server)
    return page


@pytest.fixture
def live(page, brief):
    """The brief, with the questions that the models wrote for it."""
    page.fill("#source", brief)
    page.click("text=Find the questions")
    expect(page.locator("button[data-question]").first).to_be_visible()
    return page


@pytest.fixture
def saved(brief):
    """A saved reading with every kind of answer, so that tests of the page don't depend on what the models write."""
    filler = "Councillors discussed other business for a while, none of which concerned the river."
    text = "\n\n".join([brief, *[filler] * 25, "The ferry will not carry trucks."])

    def find(words):
        return [text.index(words), text.index(words) + len(words)]

    def question(asked, kind, passage=None, span=None, scores=(6.0, 2.0), **more):
        answer = {
            "kind": kind,
            "text": span or passage or "",
            "span": span and find(span),
            "passage": passage and find(passage),
        }
        return {
            "question": asked,
            "answer": answer,
            "answerability": scores[0],
            "granularity": scores[1],
            "origin": "broad",
        } | more

    lead = brief.partition(" Repairs")[0]
    trace = {
        "words": [
            {"text": "Why", "copied": 0.02},
            {"text": " did", "copied": 0.1},
            {"text": " Orrin", "copied": 0.9, "source": [0, 5], "in_headline": True},
            {"text": " find", "copied": 0.3},
            {"text": " deep", "copied": 0.97, "source": find("deep")},
            {"text": " cracks", "copied": 0.99, "source": find("cracks")},
            {"text": "?", "copied": 0.0},
        ],
        "score": -0.31,
        "other_beams": [{"question": "What did inspectors find?", "score": -0.52}],
        "written_for": find(lead),
    }
    cost, ferry = (
        "Repairs will cost $3 million and take six months.",
        "a free ferry would carry people across the river",
    )
    return {
        "format_version": 1,
        "id": "text",
        "title": "Orrin closes its only bridge",
        "text": text,
        "url": "https://news.example/story",
        "focus": "broad",
        "seconds_by_origin": {"broad": 0.5, "baseline": 0.2},
        "questions": [
            question("Why did Orrin find deep cracks?", "long", lead, trace=trace),
            question("How much will repairs cost?", "short", cost, "$3 million", (9.0, -3.0)),
            question("Is the ferry free?", "yes", ferry),
            question("Will the ferry carry trucks?", "no", "The ferry will not carry trucks."),
            question("When was the bridge built?", "short", "The bridge was built in 1931", "1931", held=True),
            question("Who built the bridge?", "none", scores=(-4.0, -1.0), origin="typed"),
            question("On what day did it close?", "short", lead, "Monday", (8.0, -4.0), origin="baseline"),
        ],
        "rejected": [
            question(f"What is piers {n}?", "none", reason="The article doesn't answer it") for n in range(25)
        ],
    }


@pytest.fixture
def open_saved():
    def choose(page, reading):
        page.set_input_files(
            "#file", {"name": "r.json", "mimeType": "application/json", "buffer": json.dumps(reading).encode()}
        )
        return page

    return choose


@pytest.fixture
def shown(page, open_saved, saved):
    expect(open_saved(page, saved).locator("button[data-question]")).to_have_count(5)
    return page


@pytest.fixture
def assert_accessible():
    def check(page):
        violations = Axe().run(page).response["violations"]
        serious = [v for v in violations if v["impact"] in ("serious", "critical")]
        assert [(v["id"], node["target"], node["failureSummary"]) for v in serious for node in v["nodes"]] == []
        assert page.evaluate(SIDEWAYS) == []

    return check


@pytest.fixture
def export(tmp_path):
    def download(page, kind):
        page.click("#export")
        with page.expect_download() as started:
            page.click(f'[data-export="{kind}"]')
        path = tmp_path / started.value.suggested_filename
        started.value.save_as(path)
        return path

    return download
