"""Text as people paste and save it, to the same Article as clean text gives."""

from demo.intake.furniture import is_advertisement
from demo.intake.markdown import looks_like_markdown, plain_text
from demo.intake.masthead import split_masthead
from demo.intake.wrapping import paragraphs_of
from model.article import Article
from model.segment import clean_lines, make_article, require_within_limits


def article_from_text(text: str, is_markdown: bool = False) -> Article:
    require_within_limits(text)
    title, lines = "", clean_lines(text)
    text = "\n".join(lines).strip()
    if is_markdown or looks_like_markdown(text):
        title, text = plain_text(text)
    paragraphs = [line for line in paragraphs_of(clean_lines(text)) if not is_advertisement(line)]
    title, body = split_masthead(paragraphs, title)
    return make_article("\n".join(body), title)
