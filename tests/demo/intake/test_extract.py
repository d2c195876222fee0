import json
import time

import pytest

from demo.intake.sources import article_from_file
from model.errors import FivewsError

TITLE = "Island ferry to stop in March"
FILLER = "This is some of the other text that is on the page, and it has nothing to do with what the story is about. "


def page(body, head=""):
    return (
        f"<!DOCTYPE html><html><head>{head}<title>{TITLE} | The Coast Courier</title></head><body>"
        f'<nav><a href="/">Home</a> <a href="/sport">Sport</a></nav>'
        f"{body}<footer>© The Coast Courier</footer></body></html>"
    )


def tagged(paragraphs):
    return "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)


def article(inner):
    return f"<article><h1>{TITLE}</h1>{inner}</article>"


def linked_data(**fields):
    return f'<script type="application/ld+json">{json.dumps({"@graph": [{"@type": "NewsArticle", **fields}]})}</script>'


def read(markup):
    return article_from_file("page.html", markup.encode())


FIGURE = '<figure><img src="a.jpg"><figcaption>The ferry is seen on one of its last trips.</figcaption></figure>'


@pytest.mark.parametrize(
    "layout",
    [
        "{0}{1}{2}",
        "<div>{0}</div>" + FIGURE + "<div>{1}</div>" + FIGURE + "<div>{2}</div>",
        '<section><div class="part-1">{0}</div></section><section><div class="part-2">{1}{2}</div></section>',
        '{0}<div class="subscriber-content">{1}{2}</div>',
        '<div class="has-sidebar comments-open">{0}{1}{2}</div>',
        '<form id="page">{0}{1}{2}</form>',
    ],
)
def test_a_split_body_is_read_whole(story, paragraphs, layout):
    assert read(page(article(layout.format(*(tagged(paragraphs[i : i + 2]) for i in (0, 2, 4)))))) == story


def test_lists_quotations_and_subheadings_are_kept(paragraphs):
    extras = "<h2>What changes</h2><ul><li>No cars</li><li>Fewer trips</li></ul><blockquote>Save our boat</blockquote>"
    found = read(
        page(article(f"{tagged(paragraphs[:3])}{extras}{tagged(paragraphs[3:])}<ol><li>Vote in May</li></ol>"))
    )
    kept = ["What changes", "No cars", "Fewer trips", "Save our boat"]
    assert found.text.split("\n\n") == [*paragraphs[:3], *kept, *paragraphs[3:], "Vote in May"]


def test_paragraphs_parted_only_by_line_breaks(story, paragraphs):
    assert read(page(article(f"<div>{'<br><br>'.join(paragraphs)}</div>"))) == story


@pytest.mark.parametrize(
    "intruder",
    [
        FIGURE,
        "<p>Advertisement</p>",
        "<p>Story continues below advertisement</p>",
        '<p class="wp-caption-text">The ferry is seen at the landing on one of its last trips.</p>',
        '<p><a href="/other">Council votes to close the last of the town\'s three libraries</a></p>',
        '<p>Read more: <a href="/other">Libraries to close</a></p>',
        "<p>Sign up for our newsletter to get all of the news from the coast.</p>",
        f"<aside><p>{FILLER}</p></aside>",
        f'<p style="display: none">{FILLER}</p>',
    ],
)
def test_what_interrupts_the_body_is_dropped(story, paragraphs, intruder):
    assert read(page(article(tagged(paragraphs[:3]) + intruder + tagged(paragraphs[3:])))) == story


@pytest.mark.parametrize("name", ["cookie-notice", "sidebar", "comments", "photo-gallery"])
def test_longer_prose_beside_the_article_is_not_taken_for_it(story, paragraphs, name):
    rival = tagged(f"{FILLER * 2}It is number {number} of the notes about cookies." for number in range(12))
    assert read(page(f'<div class="{name}">{rival}</div>{article(tagged(paragraphs))}')) == story


def test_json_ld_gives_the_body_that_scripts_would_show(story, paragraphs):
    assert read(page('<div id="app"></div>', linked_data(articleBody=tagged(paragraphs)))) == story


def test_broken_json_ld_is_ignored(story, paragraphs):
    assert read(page(article(tagged(paragraphs)), '<script type="application/ld+json">{"a": [</script>')) == story


@pytest.mark.parametrize(
    ("start", "head", "encoding"),
    [
        ("", '<meta charset="iso-8859-1">', "cp1252"),
        ("", '<meta http-equiv="Content-Type" content="text/html; charset=gb18030">', "gb18030"),
        ('<?xml version="1.0" encoding="windows-1252"?>', "", "cp1252"),
        ('<?xml version="1.0" encoding="utf-8"?>', "", "utf-8"),
        ("", '<meta charset="utf-8">', "utf-16"),
        ("", "", "cp1252"),
    ],
)
def test_charsets(story, paragraphs, start, head, encoding):
    assert article_from_file("SAVED.HTM", (start + page(article(tagged(paragraphs)), head)).encode(encoding)) == story


def test_controls_surrogates_and_flags(story, paragraphs):
    markup = page(article(tagged(paragraphs)), '<meta charset="utf-8">').replace(
        "About", "🇸🇪 A\x01b&#2;out \ud800&#xDC00;"
    )
    found = article_from_file("page.html", markup.encode("utf-8", "surrogatepass"))
    assert " ".join(found.text.replace("\ufffd", "").split()) == " ".join(
        story.text.replace("About", "🇸🇪 About").split()
    )
    assert found.slice(found.sentences[2]) == story.slice(story.sentences[2])


def test_any_language_is_extracted():
    lines = [f"Паром номер {n} перестанет ходить в марте, сообщил во вторник совет порта." for n in range(6)]
    assert read(page(article(tagged(lines)))).text == "\n\n".join(lines)


def test_a_very_long_article_is_not_cut():
    lines = [f"{FILLER * 4}That was part {number}." for number in range(260)]
    assert read(page(article(tagged(lines)))).text == "\n\n".join(lines)


def test_a_brief_among_many_links_is_an_article(paragraphs):
    links = "".join(f'<li><a href="/{n}">Another story from along the coast, number {n}</a></li>' for n in range(20))
    assert read(page(f"{article(tagged(paragraphs[:1]))}<ul>{links}</ul>")).text == paragraphs[0]


TEASERS = "".join(
    f'<div><h2><a href="/{n}">Another story from along the coast, number {n}</a></h2><p>{FILLER}It is {n}.</p></div>'
    for n in range(10)
)


@pytest.mark.parametrize(
    ("markup", "reason"),
    [
        (page("<p>One moment.</p>", '<meta http-equiv="refresh" content="0; URL=/new">'), "redirects"),
        (page('<script>window.location.replace("/new")</script>'), "redirects"),
        (page(article(tagged([FILLER * 3, "Subscribe now to continue reading."]))), "paywall"),
        (page(article(tagged([FILLER * 2])), linked_data(isAccessibleForFree=False)), "paywall"),
        (page(f"<main><h1>Local news</h1>{TEASERS}</main>"), "section front"),
        (page('<div id="root"></div><script src="app.js"></script>'), "JavaScript"),
        (page("<noscript>You need to enable JavaScript to run this app.</noscript>"), "JavaScript"),
        (page(""), "No article"),
        ("", "No article"),
    ],
    ids=lambda value: value if len(value) < 20 else "page",
)
def test_a_page_without_an_article_says_why(markup, reason):
    with pytest.raises(FivewsError, match=f"{reason}.*paste"):
        read(markup)


def test_a_whole_article_is_not_taken_for_a_teaser(story, paragraphs):
    notice = "<p>Already a subscriber? Log in.</p><noscript>Please enable JavaScript.</noscript>"
    assert read(page(article(tagged(paragraphs)) + notice)) == story


@pytest.mark.parametrize(
    ("unit", "count", "limit"),
    [("<div>", 100_000, "nesting"), ("<b></b>", 500_000, "elements"), ("word ", 200_000, "words")],
)
def test_an_oversized_page_is_refused_at_once(unit, count, limit):
    import demo.intake.extract  # noqa: F401  # its loading time isn't the refusal's

    started = time.process_time()
    with pytest.raises(FivewsError, match=limit):
        read(page(unit * count))
    assert time.process_time() - started < 1
