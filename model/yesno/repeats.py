"""Wire copy: the same passage in several articles, give or take an editor's touches."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import Generic, TypeVar

from model.yesno.words import NEGATIONS, plain_words

Key = TypeVar("Key")
SHARED_PAIRS = 0.75  # of the shorter passage's pairs of neighbouring words
FEWEST_PAIRS = 7  # a shorter passage must match whole


@dataclass(frozen=True)
class Wording:
    pairs: frozenset[tuple[str, str]]
    denied: frozenset[str]  # the words that follow a "not" or the like

    @classmethod
    def of(cls, text: str) -> "Wording":
        pairs = frozenset(pairwise(["", *plain_words(text), ""]))
        return cls(pairs, frozenset(word for before, word in pairs if before in NEGATIONS))

    @property
    def words(self) -> set[str]:
        return {word for _, word in self.pairs}

    def repeats(self, other: "Wording") -> bool:
        shorter = min(len(self.pairs), len(other.pairs))
        if shorter < FEWEST_PAIRS:
            return self.pairs == other.pairs
        contradicts = (self.denied ^ other.denied) & self.words & other.words
        return len(self.pairs & other.pairs) >= SHARED_PAIRS * shorter and not contradicts


class Seen(Generic[Key]):
    def __init__(self) -> None:
        self.wordings: dict[Key, Wording] = {}
        self.holders: defaultdict[tuple[str, str], list[Key]] = defaultdict(list)

    def first_with(self, text: str, key: Key) -> Key:
        """The key of the passage that this one repeats; or its own, under which it is then remembered."""
        wording = Wording.of(text)
        sharing = Counter(holder for pair in sorted(wording.pairs) for holder in self.holders.get(pair, ()))
        for earlier, _ in sharing.most_common(3):
            if wording.repeats(self.wordings[earlier]):
                return earlier
        self.wordings[key] = wording
        for pair in wording.pairs:
            self.holders[pair].append(key)
        return key
