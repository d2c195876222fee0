"""What a count of votes gives: one immutable value that the page, the command line and the API render."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from model.article import Span

Side = Literal["yes", "no", "neutral"]
SIDES: tuple[Side, ...] = ("yes", "no", "neutral")


@dataclass(frozen=True)
class Vote:
    side: Side
    source: int  # which of the articles it quotes
    text: str
    passage: Span
    score: float  # how far it leans: above zero to yes, below to no
    repeated_in: tuple[int, ...] = ()  # the other articles that carry it, and get no vote for it


@dataclass(frozen=True)
class Tally:
    question: str
    votes: tuple[Vote, ...]  # by article, and in its order
    passages_read: int
    passages: int

    def count(self, side: Side) -> int:
        return sum(vote.side == side for vote in self.votes)

    def as_json(self, ids: Sequence[str | int]) -> dict[str, Any]:
        """`ids` names the articles."""
        votes = [
            {
                "vote": vote.side,
                "source": ids[vote.source],
                "source_index": vote.source,
                "text": vote.text,
                "passage": list(vote.passage),
                "score": vote.score,
                "repeated_in": list(vote.repeated_in),
            }
            for vote in self.votes
        ]
        return {
            "question": self.question,
            "tally": {side: self.count(side) for side in SIDES},
            "votes": votes,
            "passages": {"read": self.passages_read, "all": self.passages},
        }
