"""The passages that may vote: sentences, with a speaker's quoted words kept together."""

from bisect import bisect_right

from model.article import Article, Span

MOST_SENTENCES = 3
MOST_WORDS = 80
OPENING_QUOTES = '"“'


def paragraph_of(article: Article, span: Span) -> Span:
    return article.paragraphs[bisect_right(article.paragraphs, span[0], key=lambda paragraph: paragraph[0]) - 1]


def leaves_quote_open(text: str) -> bool:
    return text.count("“") > text.count("”") or text.count('"') % 2 == 1


def can_join(article: Article, first: Span, second: Span) -> bool:
    """Whether they are neighbours in one paragraph, and short enough to quote together."""
    joined = first[0], second[1]
    return (
        article.text[first[1] : second[0]] in ("", " ")
        and len(article.sentences_in(joined)) <= MOST_SENTENCES
        and len(article.slice(joined).split()) <= MOST_WORDS
    )


def voting_passages(article: Article) -> list[Span]:
    passages: list[Span] = []
    for sentence in article.sentences:
        last = passages[-1] if passages else None
        goes_on = last and (article.text[sentence[0]] in OPENING_QUOTES or leaves_quote_open(article.slice(last)))
        if last and goes_on and can_join(article, last, sentence):
            passages[-1] = last[0], sentence[1]
        else:
            passages.append(sentence)
    return passages
