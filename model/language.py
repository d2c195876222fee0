"""Whether the models can read an article: they need some length, and know only English."""

import re

from model.article import Article
from model.errors import FivewsError
from model.limits import MIN_ARTICLE_WORDS

# English is told from other languages by comparison, not by a quota: a table of results has no function words at all.
_ENGLISH = frozenset(
    """the and of to that with for from by at it its he she his her they their this these has have had were are be been
    will would not but who which said says after about than when there you we our""".split()  # noqa: SIM905
)
# Frequent words of the languages written in Latin letters, less any that English has too.
_FOREIGN = frozenset(
    """de la el que los las del por con una para se su al es lo más como
    le les des du et une est dans qui pour pas sur au il ce à
    der das und den von zu mit sich auf für ist im dem nicht ein eine auch
    di che è della non sono gli nel dei e o da em um uma não os ao dos foi
    het een van en dat op te zijn voor niet ook
    och att det som på är av för med og til er af ikke å har
    ja ei että oli ole hän sekä mutta kun myös ka oma
    się w z na nie że jest po od za je ve sa ako ale u si
    bir bu için ile olarak çok daha az és hogy egy nem meg
    și în cu pe din că yang dan ini itu dengan untuk dari tidak akan
    ng ang mga ya wa kwa katika và của các là có trong được
    yn yr ac ar agus ir kad un dhe të në eta ez""".split()  # noqa: SIM905
)


def require_readable(article: Article) -> None:
    if not _is_english(article.text):
        raise FivewsError(
            "This text doesn't seem to be English, the only language that the models read: translate it first."
        )
    count = len(article.text.split())
    if count < MIN_ARTICLE_WORDS:
        words = "1 word" if count == 1 else f"{count} words"
        raise FivewsError(f"The text has only {words}: give a whole article, of {MIN_ARTICLE_WORDS} words or more.")


def _is_english(text: str) -> bool:
    words = re.findall(r"(?<!['’\w])[^\W\d_]+", text)
    latin = sum(len(word) for word in words if word[0] < "\u0250" or "\u1e00" <= word[0] <= "\u1eff")
    if 2 * latin < sum(map(len, words)):
        return False
    # Capitalised words aren't counted as foreign: "Los Angeles" and "De Bruyne" are names.
    foreign = [word for word in words if word in _FOREIGN]
    english = sum(word.lower() in _ENGLISH for word in words)
    return len(foreign) <= english or len(set(foreign)) < 3
