"""How a question's words stand to the article's. The generator's senseless questions splice words that never meet."""

import math
from collections import Counter
from itertools import pairwise
from statistics import fmean

from model.article import Article, Span
from model.words import FUNCTION_WORDS, content_stems, stemmed


def runs_of_three(words: list[str]) -> list[tuple[str, ...]]:
    return list(zip(words, words[1:], words[2:], strict=False))


def centrality(article: Article, words: str) -> float:
    """How much of the main story the words name: the headline's, or else the first sentence's."""
    story = content_stems(article.title) or content_stems(article.slice(article.sentences[0]))
    return len(content_stems(words) & story) / max(len(story), 1)


class Grounding:
    def __init__(self, article: Article) -> None:
        self.article = article
        words = stemmed(f"{article.title}\n{article.text}")
        self.counts, self.runs = Counter(words), set(runs_of_three(words))
        self.pairs = set(pairwise(words))
        self.headline = content_stems(article.title)
        self.sentences = [self.headline, *(content_stems(article.slice(span)) for span in article.sentences)]

    def features(self, question: str, passage: Span) -> dict[str, float]:
        words, content = stemmed(question), content_stems(question)
        runs = runs_of_three(words)
        found = {stem for stem in content if stem in self.counts}
        return {
            "words not in the article": len(content) - len(found),
            "words that no one sentence holds": len(found) - max(len(found & stems) for stems in self.sentences),
            "share from the headline": len(content & self.headline) / max(len(content), 1),
            "share in copied runs": sum(run in self.runs for run in runs) / max(len(runs), 1),
            "new possessives": sum(run[1] == "s" and run not in self.runs for run in runs),
            "new compounds": sum(found.issuperset(pair) and pair not in self.pairs for pair in pairwise(words)),
            "repeated words": sum(word not in FUNCTION_WORDS for word in words) - len(content),
            "names the headline's subject": bool(content & self.headline),
            "asks why": words[:1] == ["why"],
            "topic frequency": fmean([math.log1p(self.counts[stem]) for stem in sorted(content)] or [0]),
            "passage length": math.log(passage[1] - passage[0]),
            "place": math.log1p(self.article.sentences_in(passage).start),
        }
