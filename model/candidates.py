"""From prompts to answered and scored candidates: write many, glance at all, and read for the most promising."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from model.article import Article
from model.bertjoint.reader import Reader, answered
from model.bertpgn.generator import Draft
from model.bertpgn.prompts import Prompt
from model.grounding import Grounding
from model.passages import neighbourhood
from model.ranker import Features, Odds, Ranker, answer_features, glance_features
from model.reading import Question

MOST_READ = 28
SIBLING_DISCOUNT = 0.6  # for each better draft about the same place, since at most one of them will be shown


@dataclass(frozen=True)
class Candidate:
    question: Question
    prompt: Prompt
    odds: Odds


def shortlist(
    ranker: Ranker, article: Article, drafts: Sequence[Draft], most: int, *, broad: bool = True
) -> list[tuple[Draft, Features]]:
    """The distinct drafts most worth reading for, each with what a glance showed."""
    distinct: dict[str, Draft] = {}
    for draft in sorted(drafts, key=lambda draft: -draft.trace.score):
        distinct.setdefault(draft.question, draft)
    grounding, rated = Grounding(article), []
    for draft in distinct.values():
        known = glance_features(grounding, draft)
        odds = ranker.odds("glance", known)
        rated.append((odds.good + broad * odds.introductory, draft, known))
    siblings: Counter[int] = Counter()
    discounted = []
    for promise, draft, known in sorted(rated, key=lambda entry: -entry[0]):
        place = draft.trace.written_for[0]
        discounted.append((promise * SIBLING_DISCOUNT ** siblings[place], draft, known))
        siblings[place] += 1
    return [(draft, known) for _, draft, known in sorted(discounted, key=lambda entry: -entry[0])[:most]]


def candidates(
    reader: Reader, ranker: Ranker, article: Article, drafts: Sequence[Draft], *, broad: bool = True
) -> list[Candidate]:
    listed, windower = shortlist(ranker, article, drafts, MOST_READ, broad=broad), reader.windower(article)
    read = reader.read(windower, [(draft.question, neighbourhood(article, draft.prompt)) for draft, _ in listed])
    return [
        Candidate(
            answered(draft.question, evidence, windower, draft.trace),
            draft.prompt,
            ranker.odds("answered", known | answer_features(evidence)),
        )
        for (draft, known), evidence in zip(listed, read, strict=True)
    ]
