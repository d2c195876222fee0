"""HTML to a tree of bounded size, and the tree to the blocks of text that a browser would show."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from lxml import etree, html
from lxml.html import HtmlElement

from model.errors import FivewsError
from model.limits import MAX_HTML_ATTRIBUTES, MAX_HTML_DEPTH, MAX_HTML_ELEMENTS
from model.segment import clean_line

_NEVER_SHOWN = ("script", "style", "template", "svg", "iframe", "object", "video", "audio", "select", "textarea")
_BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hr html li main menu nav noscript ol p pre section summary table tr
    ul""".split()  # noqa: SIM905
)


@dataclass(frozen=True, eq=False)
class Block:
    text: str
    element: HtmlElement  # the innermost one that holds all of the text
    paragraph: HtmlElement  # the innermost such that isn't inline
    linked: float  # the share of the text that is inside links


class _Run(NamedTuple):
    text: str
    holder: HtmlElement
    is_link: bool


def parse(markup: str) -> HtmlElement:
    data = markup.encode("utf-8", "replace") + b"<p>"  # lxml rejects a document without elements
    # Measured before it is built: libxml2 drops what is nested too deeply without a word.
    etree.fromstring(data, etree.HTMLParser(encoding="utf-8", target=_SizeCheck()))
    return html.document_fromstring(data, html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True))


def drop_code(root: HtmlElement) -> None:
    etree.strip_elements(root, *_NEVER_SHOWN, with_tail=False)
    # Such as images written out in full: the extractors would search them many times over.
    for value in root.xpath("//@*[string-length() > 2000]"):
        value.getparent().attrib.pop(value.attrname)


def subtrees(root: HtmlElement, starts: Callable[[HtmlElement], bool]) -> set[HtmlElement]:
    """The elements for which `starts` holds, and all that are in them."""
    found: set[HtmlElement] = set()
    for element in root.iter():
        if element.getparent() in found or starts(element):
            found.add(element)
    return found


def blocks_of(root: HtmlElement) -> Iterator[Block]:
    paragraphs = [root]
    runs: list[_Run] = []
    open_links = 0
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        starts = event == "start"
        if element.tag in _BLOCK_TAGS or element.tag == "br":
            if block := _block(runs, paragraphs[-1]):
                yield block
            runs = []
        if element.tag in _BLOCK_TAGS:
            paragraphs = [*paragraphs, element] if starts else paragraphs[:-1]
        elif element.tag == "a" and "href" in element.attrib:
            open_links += 1 if starts else -1
        elif element.tag in ("td", "th"):
            runs.append(_Run(" ", element, is_link=False))
        if starts and element.tag in ("title", "button"):
            walk.skip_subtree()
        elif text := element.text if starts else element.tail:
            is_link = open_links > 0 and not text.startswith(("http", "www."))  # a written-out address is text
            runs.append(_Run(text, element if starts else element.getparent(), is_link))


def _block(runs: list[_Run], paragraph: HtmlElement) -> Block | None:
    holders = {run.holder for run in runs if not run.text.isspace()}
    if not holders or not (text := clean_line("".join(run.text for run in runs))):
        return None
    linked = sum(len(" ".join(run.text.split())) for run in runs if run.is_link)
    return Block(text, holders.pop() if len(holders) == 1 else paragraph, paragraph, linked / len(text))


class _SizeCheck:
    """A parser target that builds nothing, and stops at the first limit passed."""

    def __init__(self) -> None:
        self.depth = self.elements = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.depth += 1
        self.elements += 1
        for count, limit, what in (
            (self.depth, MAX_HTML_DEPTH, "levels of nesting"),
            (self.elements, MAX_HTML_ELEMENTS, "elements"),
            (len(attributes), MAX_HTML_ATTRIBUTES, "attributes on one element"),
        ):
            if count > limit:
                raise FivewsError(f"The page's HTML is past the limit of {limit:,} {what}: paste the article's text.")

    def end(self, tag: str) -> None:
        self.depth -= 1

    def close(self) -> None:
        pass
