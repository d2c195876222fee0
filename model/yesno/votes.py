"""The tally: each passage that bears on a yes/no question votes yes, no or neutral. Safe to share between threads."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from model import weights
from model.article import Article
from model.bertjoint.reader import Reader
from model.language import require_readable
from model.segment import clean_question
from model.yesno.detector import require_yes_no
from model.yesno.entailment import Entailment
from model.yesno.fitted import Fitted
from model.yesno.hearing import Hearing, Models
from model.yesno.methods import METHODS, SHIPPED_METHOD
from model.yesno.passages import can_join
from model.yesno.repeats import Seen
from model.yesno.tally import Tally, Vote

TALLY_TOKENS = 3500  # for each article: what a reading gives the reader
GLANCE_TOKENS = 1200  # for a question that is only a candidate
CLEAR_SCORE = 0.2
Place = tuple[int, int]  # an article's index, and the start of a passage in it


class Voter:
    def __init__(self, reader: Reader, folder: Path) -> None:
        """The first time, this downloads the entailment model."""
        self.fitted = Fitted.load(folder)
        self.models = Models(self.fitted.relevance, reader, Entailment(weights.load_inference(folder), reader))

    def tally(self, question: str, articles: Sequence[Article]) -> Tally:
        require_yes_no(question := clean_question(question))
        for article in articles:
            require_readable(article)
        return self.count([Hearing(self.models, question, article) for article in articles])

    def count(self, hearings: Sequence[Hearing], method: str = SHIPPED_METHOD) -> Tally:
        """A passage that several articles carry votes in the first of them only."""
        seen: Seen[Place] = Seen()
        carriers: defaultdict[Place, set[int]] = defaultdict(set)
        votes: list[Vote] = []
        read = passages = 0
        for source, hearing in enumerate(hearings):
            chosen = hearing.most_relevant(TALLY_TOKENS)
            for index in chosen:  # with a vote or not, so that a copy can't add one
                carriers[seen.first_with(hearing.texts[index], (source, hearing.passages[index][0]))].add(source)
            votes += (v for v in self.votes(hearing, chosen, source, method) if (source, v.passage[0]) in carriers)
            read, passages = read + len(chosen), passages + len(hearing.passages)
        credited = (replace(v, repeated_in=tuple(sorted(carriers[v.source, v.passage[0]] - {v.source}))) for v in votes)
        return Tally(hearings[0].question, tuple(joined(credited, [h.article for h in hearings])), read, passages)

    def has_sides(self, question: str, article: Article) -> bool:
        """Whether some of the most relevant passages are clearly for, and some clearly against."""
        hearing = Hearing(self.models, question, article)
        votes = self.votes(hearing, hearing.most_relevant(GLANCE_TOKENS))
        return {"yes", "no"} <= {vote.side for vote in votes if abs(vote.score) >= CLEAR_SCORE}

    def votes(
        self, hearing: Hearing, chosen: list[int], source: int = 0, method: str = SHIPPED_METHOD
    ) -> Iterator[Vote]:
        """A passage that neither takes a side nor bears on the question has no vote."""
        if not (chosen and hearing.by_words.any()):  # an article with none of the question's words is on another story
            return
        rule, features = self.fitted.rules[method], METHODS[method](hearing, chosen)
        for index, side, score in zip(chosen, rule.sides(features), rule.scores(features), strict=True):
            if side != "neutral" or hearing.relevance[index] >= self.fitted.on_topic:
                yield Vote(side, source, hearing.texts[index], hearing.passages[index], round(float(score), 2))


def joined(votes: Iterable[Vote], articles: Sequence[Article]) -> list[Vote]:
    """Neighbours in a paragraph that vote alike make one point, and so one vote."""
    kept: list[Vote] = []
    for vote in votes:
        last, article = kept[-1] if kept else None, articles[vote.source]
        alike = last and (last.side, last.source, last.repeated_in) == (vote.side, vote.source, vote.repeated_in)
        if last and alike and can_join(article, last.passage, vote.passage):
            passage = last.passage[0], vote.passage[1]
            score = max(last.score, vote.score, key=abs)
            kept[-1] = replace(last, text=article.slice(passage), passage=passage, score=score)
        else:
            kept.append(vote)
    return kept
