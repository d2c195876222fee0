"""Text as people paste and save it, to the same Article as clean text gives."""

import re

from demo.intake.furniture import is_advertisement
from demo.intake.markdown import looks_like_markdown, plain_text
from demo.intake.masthead import split_masthead
from demo.intake.wrapping import paragraphs_of
from model.article import Article
from model.segment import clean_lines, make_article, require_within_limits, without_zero_width


def article_from_text(text: str, is_markdown: bool = False) -> Article:
    require_within_limits(text)
    text = re.sub(r"\xad\r?\n", "", text)  # a word that was broken at a soft hyphen
    title, text = "", "\n".join(clean_lines(without_zero_width(text))).strip()
    if is_markdown or looks_like_markdown(text):
        title, text = plain_text(text)
    paragraphs = [line for line in paragraphs_of(clean_lines(text)) if not is_advertisement(line)]
    title, body = split_masthead(paragraphs, title)
    return make_article("\n".join(body), title)
