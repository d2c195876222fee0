"""A web page to its article, or to the reason why it has none."""

import re
from collections.abc import Sequence

from lxml.html import HtmlElement

from demo.intake import dom
from demo.intake.body import FEW_LINKS, MOSTLY_LINKS, article_blocks
from demo.intake.extractors import by_newspaper, by_trafilatura
from demo.intake.furniture import SHORT_LINE, drop_consent_notices, find_rivals, is_furniture_text
from demo.intake.metadata import Metadata, read_metadata
from model.article import Article
from model.errors import FivewsError
from model.limits import MAX_ARTICLE_CHARACTERS, MAX_PAGE_WORDS
from model.segment import clean_lines, make_article

# Characters, which unlike words can be counted in any language:
STUB = 300  # less than this may be a notice and no article
SHORT_ARTICLE = 600
TEASER = 900
DECLARED_TEASER = 1500  # on a page that declares itself paid for

_PAYWALL = re.compile(
    r"(?:subscribe|subscription|(?:sign|log) ?in|register|create an? (?:free )?account)\b[^.]{0,50}"
    r"\bto (?:continue|keep) reading|(?:subscribe|(?:sign|log) ?in|register)\b[^.]{0,30}\bto (?:read|unlock|continue)\b"
    r"|to (?:continue reading|keep reading|read (?:the (?:full|rest)|this (?:article|story)))[^.]{0,50}"
    r"\b(?:subscri|(?:sign|log) ?in|register)|(?:article|story|content) is [^.]{0,30}(?:subscribers|members)"
    r"|reached your [^.]{0,30}limit|already a subscriber",
    re.IGNORECASE,
)
_NEEDS_SCRIPTS = re.compile(
    r"(?:enable|turn on|requires?|needs?) (?:javascript|js)\b|javascript is (?:dis|req|not)", re.IGNORECASE
)
_REDIRECT = re.compile(r"\bredirect|\b(?:page|document|article) has (?:been )?moved", re.IGNORECASE)


def extract_article(markup: str, url: str = "") -> Article:
    root = dom.parse(markup)
    metadata = read_metadata(root)
    dom.drop_code(root)
    drop_consent_notices(root)
    _require_modest(root.text_content())
    blocks, chosen = _choose(root, metadata)
    lines = [block.text for block in chosen if block.text != metadata.title]
    if len(metadata.body) > 1.5 * sum(map(len, lines)):  # scripts would have put the rest on the page
        chosen, lines = [], [line for line in clean_lines(metadata.body) if not is_furniture_text(line)]
    text = "\n".join(line for line in lines if not _is_paywall_notice(line))
    if reason := _why_no_article(text, chosen, blocks, metadata):
        raise FivewsError(f"{reason}: open the article in a browser and paste its text.")
    return make_article(text, metadata.title, url)


def _choose(root: HtmlElement, metadata: Metadata) -> tuple[list[dom.Block], list[dom.Block]]:
    """All of the page's blocks, and the article's. If comments or a gallery won votes, look again without them."""

    def vote() -> tuple[list[dom.Block], list[dom.Block]]:
        blocks = list(dom.blocks_of(root))
        return blocks, article_blocks(root, blocks, [by_trafilatura(root), by_newspaper(root), metadata.body])

    blocks, chosen = vote()
    rivals = find_rivals(root)
    if any(block.element in rivals for block in chosen):
        for rival in rivals:
            rival.clear(keep_tail=True)
        fewer, rechosen = vote()
        if sum(len(block.text) for block in rechosen) >= SHORT_ARTICLE:
            return fewer, rechosen
    return blocks, chosen


def _require_modest(shown: str) -> None:
    """Refuse before the extractors spend seconds on it. Menus and comments count too, hence a higher limit."""
    words = shown.split(maxsplit=MAX_PAGE_WORDS)
    if len(words) > MAX_PAGE_WORDS or sum(map(len, words)) > MAX_ARTICLE_CHARACTERS:
        raise FivewsError(
            f"The page shows more than the limit of {MAX_PAGE_WORDS:,} words or {MAX_ARTICLE_CHARACTERS:,} characters: "
            "paste just the article's text."
        )


def _why_no_article(text: str, chosen: Sequence[dom.Block], blocks: Sequence[dom.Block], metadata: Metadata) -> str:
    notices = [block.text for block in blocks if len(block.text) < STUB]
    if len(text) < STUB and (metadata.redirects or _REDIRECT.search(text)):
        return "This page only redirects to another"
    has_paywall = any(map(_is_paywall_notice, notices))
    if (len(text) < TEASER and has_paywall) or (
        metadata.is_paid and len(text) < (DECLARED_TEASER if has_paywall else STUB)
    ):
        return "This page shows only a teaser, and the rest is behind a paywall"
    if _is_section_front(text, chosen, blocks, metadata):
        return "This page is a section front or a list of links, not one article"
    is_bare = len(text) < STUB // 3
    if (len(text) < STUB and any(map(_NEEDS_SCRIPTS.search, notices))) or (is_bare and metadata.has_scripts):
        return "This page needs JavaScript to show its text"
    return "No article was found on this page" if is_bare else ""


def _is_paywall_notice(line: str) -> bool:
    return len(line) < SHORT_LINE and not re.search('["“]', line) and bool(_PAYWALL.search(line))


def _is_section_front(text: str, chosen: Sequence[dom.Block], blocks: Sequence[dom.Block], metadata: Metadata) -> bool:
    """A front is linked headlines, each with a summary at most; an article's paragraphs follow one another."""
    is_headline = [block.linked >= MOSTLY_LINKS and len(block.text) > 25 for block in blocks]
    if metadata.is_article or sum(is_headline) < 5:
        return False
    prose = {block for block in chosen if block.linked < FEW_LINKS}
    longest = stretch = 0
    for block, interrupts in zip(blocks, is_headline, strict=True):
        stretch = 0 if interrupts else stretch + len(block.text) * (block in prose)
        longest = max(longest, stretch)
    return longest < STUB // 3 or (longest < STUB and 3 * longest < len(text))
