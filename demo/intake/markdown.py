"""Markdown to plain text."""

import re

from model.errors import FivewsError
from model.limits import MAX_MARKDOWN_DEPTH, MAX_MARKDOWN_MARKS

_SIGNS = re.compile(r"^#{1,6} \S|^={3,}$|(?<![\w*])\*\*\w[^*\n]{0,200}\*\*|\w\]\((?:https?:)?/", re.MULTILINE)
_FRONT_MATTER = re.compile(r"---\n(\w+:.*?)\n---\n", re.DOTALL)


def looks_like_markdown(text: str) -> bool:
    return bool(_SIGNS.search(text))


def plain_text(markdown: str) -> tuple[str, str]:
    """The title, if the document declares one, and the rest with a blank line between blocks."""
    from markdown_it import MarkdownIt

    if sum(map(markdown.count, "[]*_`>&\\")) > MAX_MARKDOWN_MARKS:
        raise _too_intricate(f"{MAX_MARKDOWN_MARKS:,} marks")
    title = ""
    if front := _FRONT_MATTER.match(markdown):
        title = "".join(re.findall(r"^title:(.*)", front[1], re.MULTILINE)[:1]).strip(" \"'")
        markdown = markdown[front.end() :]
    tokens = MarkdownIt("commonmark", {"html": False, "maxNesting": MAX_MARKDOWN_DEPTH + 1}).parse(markdown)
    if any(token.nesting == 1 and token.level >= MAX_MARKDOWN_DEPTH for token in tokens):
        raise _too_intricate(f"{MAX_MARKDOWN_DEPTH} levels of nesting")  # the parser would drop the rest
    blocks = [
        token.content
        if token.children is None
        else "".join("\n" if "break" in part.type else part.content for part in token.children if part.type != "image")
        for token in tokens
        if token.content
    ]
    if blocks and tokens[0].type == "heading_open" and tokens[1].content and (not title or title == blocks[0]):
        title = blocks.pop(0)
    return title, "\n\n".join(blocks)


def _too_intricate(limit: str) -> FivewsError:
    return FivewsError(f"The Markdown is past the limit of {limit}: give the article as plain text.")
