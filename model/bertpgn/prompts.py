"""What the generator is asked to write."""

from dataclasses import dataclass
from enum import IntEnum

from model.article import Span


class Style(IntEnum):
    """The training set whose manner to write in."""

    NEWS = 0
    NQ = 1
    SQUAD = 2


class Kind(IntEnum):
    INTRO = 0
    PASSAGE = 1
    SHORT = 2
    YES_NO = 3


@dataclass(frozen=True)
class Prompt:
    kind: Kind
    passage: Span
    span: Span | None = None  # the short answer, inside the passage
    style: Style = Style.NEWS
    openings: tuple[str, ...] = ()  # if any, the search must take one of these as its first word

    @property
    def answer(self) -> Span:
        return self.span or self.passage
