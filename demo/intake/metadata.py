"""What a page says about itself: JSON-LD, Open Graph and its title."""

import html
import json
import re
from dataclasses import dataclass
from typing import Any

from lxml.html import HtmlElement

from model.errors import FivewsError
from model.limits import MAX_LINKED_DATA_CHARACTERS, MAX_TITLE_CHARACTERS
from model.segment import clean_line, require_within_limits

_TITLE_SEPARATOR = re.compile(r" (?:[|·•»–—-]|::) ")
_BLOCK_END = re.compile(r"</(?:p|div|li|h\d|blockquote)>|<br ?/?>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


@dataclass(frozen=True)
class Metadata:
    title: str
    body: str  # JSON-LD's articleBody, a paragraph to a line
    is_article: bool
    is_paid: bool
    has_scripts: bool
    redirects: bool


def read_metadata(root: HtmlElement) -> Metadata:
    things = _linked_data(root)
    articles = [thing for thing in things if re.search("Article|Posting|Report", str(thing.get("@type")))]
    meta = {
        (tag.get("property") or tag.get("name") or tag.get("http-equiv") or "").lower(): tag.get("content", "")
        for tag in reversed(list(root.iter("meta")))
    }
    bodies = [body for thing in articles if isinstance(body := thing.get("articleBody"), str)]
    headlines = [html.unescape(line) for thing in articles[:1] if isinstance(line := thing.get("headline"), str)]
    scripts = [script.text or "" for script in root.iter("script") if "json" not in script.get("type", "")]
    return Metadata(
        title=_title(root, [meta.get("og:title", ""), *headlines, root.findtext(".//title") or ""]),
        body=_plain(max(bodies, key=len, default="")),
        is_article=bool(articles) or meta.get("og:type") == "article",
        is_paid=any(str(thing.get("isAccessibleForFree")).lower() == "false" for thing in things),
        has_scripts=bool(scripts),
        redirects="url" in meta.get("refresh", "").lower()
        or any(re.match(r"\s*(?:\w+\.)?location(?:\.href)?(?: ?=|\.replace\()", script) for script in scripts),
    )


def _linked_data(root: HtmlElement) -> list[dict[str, Any]]:
    """Every object, however it is nested in lists and graphs."""
    things: list[dict[str, Any]] = []
    scripts = [script.text or "" for script in root.iterfind('.//script[@type="application/ld+json"]')]
    if sum(map(len, scripts)) > MAX_LINKED_DATA_CHARACTERS:
        raise FivewsError(
            f"The page's JSON-LD is past the limit of {MAX_LINKED_DATA_CHARACTERS:,} characters: paste its text."
        )
    for script in scripts:
        try:
            json.loads(script, strict=False, object_hook=things.append)
        except (ValueError, RecursionError):
            continue  # often malformed, and never the only evidence
    return things


def _plain(body: str) -> str:
    """Publishers put markup in articleBody, some of it escaped."""
    require_within_limits(body)
    return html.unescape(_TAG.sub("", _BLOCK_END.sub("\n", html.unescape(body))))


def _title(root: HtmlElement, declared: list[str]) -> str:
    """The heading that the page's declared titles agree with, else a declared title less the site's name."""
    declared = _headline_sized(declared)
    headings = _headline_sized([heading.text_content() for heading in root.xpath("(.//h1)[position() <= 20]")])
    for heading in headings:
        if any(heading.casefold() in title.casefold() and 2 * len(heading) > len(title) for title in declared):
            return heading
    if not declared:
        return headings[0] if headings else ""
    title = max(_TITLE_SEPARATOR.split(declared[0]), key=len)
    return headings[0] if len(headings) == 1 and len(title.split()) < 4 <= len(headings[0].split()) else title


def _headline_sized(candidates: list[str]) -> list[str]:
    lines = (clean_line(candidate) for candidate in candidates if len(candidate) < 10 * MAX_TITLE_CHARACTERS)
    return [line for line in lines if 0 < len(line) <= MAX_TITLE_CHARACTERS]
