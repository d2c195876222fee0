"""Where an article seems to have sides, going by its words alone: the places to write a yes/no question for."""

import re

from model.article import Article
from model.bertpgn.prompts import Kind, Prompt

DISPUTE = re.compile(
    r"\b(?:oppos(?:e[sd]?|ing|ition)|opponents?|critic(?:s|i[sz]\w+)|supporters|backers|proponents|advocates|s[kc]eptic\w*"
    r"|argu(?:e[sd]?|ing)|contend(?:s|ed)?|insist\w*|den(?:y|ies|ied)|disput\w+|disagree\w*|reject\w*|objected|accus\w+"
    r"|defend(?:s|ed|ers|ing)?|dismissed|countered|doubts?|warn(?:s|ed)?|controvers\w+|debated?|divided)\b",
    re.IGNORECASE,
)
CLAIM = re.compile(r"\b(?:should|would|could|will|must|that)\b")
# Left to itself, the generator often opens with "why" all the same.
OPENINGS = ("is", "are", "was", "were", "do", "does", "did", "has", "have", "will", "would", "should", "can", "could")
FEWEST_DISPUTING = 2  # sentences
MOST_PROMPTS = 3


def dispute_prompts(article: Article) -> list[Prompt]:
    """For the sentences that report someone's claim, earlier ones first; none where the article reports no dispute."""
    disputing = [sentence for sentence in article.sentences if DISPUTE.search(article.slice(sentence))]
    if len(disputing) < FEWEST_DISPUTING:
        return []
    claims_first = sorted(disputing, key=lambda sentence: not CLAIM.search(article.slice(sentence)))
    return [Prompt(Kind.YES_NO, span, openings=OPENINGS) for span in claims_first[:MOST_PROMPTS]]
