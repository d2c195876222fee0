"""What trafilatura and newspaper3k each take for a page's article. Neither is given an address to fetch."""

import newspaper
import trafilatura
from lxml import html
from lxml.html import HtmlElement


def by_trafilatura(root: HtmlElement) -> str:
    return trafilatura.extract(root, include_comments=False) or ""


def by_newspaper(root: HtmlElement) -> str:
    # Not Article.parse(), which downloads images and cuts the text at 100,000 characters.
    try:
        return newspaper.fulltext(html.tostring(root, encoding="unicode"))
    except (AttributeError, ValueError):  # how it reports a page without prose, and one with control characters
        return ""
