"""What trafilatura and newspaper3k each take for a page's article. Neither is given an address to fetch."""

import newspaper
import trafilatura
from lxml import html
from lxml.html import HtmlElement

NEWSPAPER_MAX_SIBLINGS = 1000  # its time grows with the square of this; past it, it has no vote


def by_trafilatura(root: HtmlElement) -> str:
    # Not extract(), whose Unicode normalisation would make the text differ from the page's.
    return getattr(trafilatura.bare_extraction(root, include_comments=False), "text", None) or ""


def by_newspaper(root: HtmlElement) -> str:
    if max(map(len, root.iter())) > NEWSPAPER_MAX_SIBLINGS:
        return ""
    # Not Article.parse(), which downloads images and cuts the text at 100,000 characters.
    try:
        return newspaper.fulltext(html.tostring(root, encoding="unicode"))
    except (AttributeError, ValueError):  # how it reports a page without prose, and one with control characters
        return ""
