"""From prompts to answered and scored candidates: write many, glance at all, and read for the most promising."""

from collections.abc import Sequence
from dataclasses import dataclass

from model.article import Article, shared
from model.bertjoint.reader import Reader, answered
from model.bertpgn.generator import Draft
from model.bertpgn.prompts import Kind, Prompt
from model.grounding import Grounding, centrality
from model.passages import neighbourhood
from model.ranker import Features, Odds, Ranker, answer_features, glance_features
from model.reading import Question
from model.words import similar

MOST_READ, MOST_DISPUTES_READ = 20, 2
MAIN_STORY_READS, MAIN_STORY_PULL = 3, 1.5  # the first places go to drafts that are also close to the headline
SIBLING_DISCOUNT = 0.6  # for each better draft about the same place or in like words: only one will be shown


@dataclass(frozen=True)
class Candidate:
    question: Question
    prompt: Prompt
    odds: Odds
    centrality: float = 0.0


def shortlist(
    ranker: Ranker, grounding: Grounding, drafts: Sequence[Draft], most: int, *, broad: bool = True
) -> list[tuple[Draft, Features]]:
    """The distinct drafts most worth reading for, each with what a glance showed."""
    distinct: dict[str, Draft] = {}
    for draft in sorted(drafts, key=lambda draft: -draft.trace.score):
        distinct.setdefault(draft.question, draft)
    known = {question: glance_features(grounding, draft) for question, draft in distinct.items()}
    odds = {question: ranker.odds("glance", features) for question, features in known.items()}
    promise = {question: its.good + broad * its.introductory for question, its in odds.items()}
    central = {question: centrality(grounding.article, question) for question in distinct}
    listed: list[Draft] = []
    while promise and len(listed) < most:
        pull = MAIN_STORY_PULL * (broad and len(listed) < MAIN_STORY_READS)
        listed.append(best := distinct[max(promise, key=lambda q: promise[q] + pull * central[q])])
        del promise[best.question]
        for question in promise:
            same_place = shared(distinct[question].trace.written_for, best.trace.written_for)
            promise[question] *= SIBLING_DISCOUNT ** max(same_place, similar(question, best.question))
    return [(draft, known[draft.question]) for draft in listed]


def candidates(
    reader: Reader, ranker: Ranker, article: Article, drafts: Sequence[Draft], *, broad: bool = True
) -> list[Candidate]:
    """Yes/no drafts have places of their own, since they would lose to the others."""
    disputes = [draft for draft in drafts if draft.prompt.kind is Kind.YES_NO]
    others = [draft for draft in drafts if draft.prompt.kind is not Kind.YES_NO]
    grounding, windower = Grounding(article), reader.windower(article)
    listed = shortlist(ranker, grounding, others, MOST_READ, broad=broad)
    listed += shortlist(ranker, grounding, disputes, MOST_DISPUTES_READ, broad=False)
    read = reader.read(windower, [(draft.question, neighbourhood(article, draft.prompt)) for draft, _ in listed])
    return [
        Candidate(
            answered(draft.question, evidence, windower, draft.trace),
            draft.prompt,
            ranker.odds("answered", known | answer_features(evidence)),
            centrality(article, draft.question),
        )
        for (draft, known), evidence in zip(listed, read, strict=True)
    ]
