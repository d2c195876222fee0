"""Choose the article's blocks from a page, by the extractors' votes and the page's own structure.

The blocks that the extractors agree on (the core) show where the article is and how its paragraphs are marked up. The
rest of it lies in the same place or is marked up in the same way. The words come from the page, in the page's order.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from lxml.html import HtmlElement

from demo.intake.dom import Block, subtrees
from demo.intake.furniture import is_furniture_element, is_furniture_text

# Shares of the core's text:
CONTAINER_SHARE = 0.85  # held by the article's container; the rest may be a stray that both extractors fell for
WRAPPER_SHARE = 0.4  # an element that holds this much isn't furniture, whatever it is called ("has-sidebar")
STYLE_SHARE = 0.2  # marked up in one way, which makes that a style of the body
# Shares of a block's text:
MOSTLY_LINKS = 0.8
FEW_LINKS = 0.3
# Characters:
FULL_PARAGRAPH = 80

_PROSE_TAGS = frozenset({"p", "li", "dt", "dd", "blockquote", "h2", "h3", "h4", "h5", "h6", "tr", "pre"})


def article_blocks(root: HtmlElement, blocks: Sequence[Block], opinions: Sequence[str]) -> list[Block]:
    """`opinions` are the texts that the extractors gave, the most trusted first."""
    ballots = [_blocks_in(opinion, blocks) for opinion in opinions]
    if not any(ballots):
        return []
    layout = _Layout(root, ballots)
    candidates = [block for block in blocks if not layout.is_furniture(block)]
    sure = [index for index, block in enumerate(candidates) if layout.is_sure(block)]
    stretch = candidates[sure[0] : sure[-1] + 1] if sure else []
    return [block for block in stretch if layout.is_sure(block) or layout.fits_between(block)]


class _Layout:
    """Where the core lies and how it looks."""

    def __init__(self, root: HtmlElement, ballots: Sequence[set[Block]]) -> None:
        self.trusted = next(filter(None, ballots))
        self.voted = set[Block]().union(*ballots)
        agreed = _agreed(ballots)
        self.core = agreed if 3 * _size(agreed) >= _size(self.trusted) else self.trusted
        total = _size(self.core)

        held, styles = Counter[HtmlElement](), Counter[str]()
        for block in self.core:
            held[block.element] += len(block.text)
            styles[_style(block)] += len(block.text)
        elements = list(root.iter())
        for element in reversed(elements[1:]):  # children before their parents
            held[element.getparent()] += held[element]
        self.styles = {style for style, size in styles.items() if size >= STYLE_SHARE * total}
        self.parents = {block.paragraph.getparent() for block in self.core}
        self.furniture = subtrees(root, lambda each: held[each] < WRAPPER_SHARE * total and is_furniture_element(each))

        outwards = [element for element in reversed(elements) if held[element] >= CONTAINER_SHARE * total]
        self.inside = set(outwards[0].iter())
        surroundings = next((element for element in outwards if element.tag == "article"), outwards[:3][-1])
        self.nearby = set(surroundings.iter())

    def is_furniture(self, block: Block) -> bool:
        return (
            block.element in self.furniture
            or block.paragraph.tag == "h1"
            or block.linked >= MOSTLY_LINKS
            or is_furniture_text(block.text)
        )

    def is_sure(self, block: Block) -> bool:
        styled = _style(block) in self.styles
        is_full = len(block.text) > FULL_PARAGRAPH
        if block.element in self.inside:
            return block in self.core or styled or (is_full and block in self.trusted) or self._is_set_off(block)
        if block.element in self.nearby and is_full and block.linked < FEW_LINKS:
            return styled or (block in self.trusted and block.paragraph.tag == "p")
        return styled and block in self.voted

    def fits_between(self, block: Block) -> bool:
        """Whether it belongs, given that sure blocks come before and after it."""
        is_prose = block.paragraph.tag in _PROSE_TAGS and block.linked < FEW_LINKS
        return block.element in self.nearby and (block in self.trusted or (is_prose and block.element in self.inside))

    def _is_set_off(self, block: Block) -> bool:
        """Whether it is in a list or a quotation that stands among the core's paragraphs."""
        return block.linked < FEW_LINKS and any(
            holder is not None and holder.tag in ("ul", "ol", "blockquote") and holder.getparent() in self.parents
            for holder in (block.paragraph, block.paragraph.getparent())
        )


def _blocks_in(opinion: str, blocks: Sequence[Block]) -> set[Block]:
    """Whole lines are matched first, so that a teaser which repeats the lead doesn't share its vote."""
    words = {block: _words(block.text) for block in blocks}
    lines = set(filter(None, map(_words, opinion.splitlines())))
    left_over = {shingle for line in lines - set(words.values()) for shingle in _shingles(line)}
    return {
        block
        for block, own in words.items()
        if own in lines or len((shingles := _shingles(own)) & left_over) > 0.7 * len(shingles)
    }


def _agreed(ballots: Iterable[set[Block]]) -> set[Block]:
    votes = Counter(block for ballot in ballots for block in ballot)
    return {block for block, count in votes.items() if count > 1}


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text))


def _shingles(words: tuple[str, ...]) -> set[tuple[str, ...]]:
    return {words[start : start + 3] for start in range(len(words) - 2)}


def _size(blocks: Iterable[Block]) -> int:
    return sum(len(block.text) for block in blocks)


def _style(block: Block) -> str:
    """How a paragraph is marked up: its tag and class, and its parent's, less serial numbers ("part-2")."""
    elements = (block.paragraph, block.paragraph.getparent())
    return re.sub(r"\d+", "", "<".join(f"{each.tag}.{each.get('class', '')}" for each in elements if each is not None))
