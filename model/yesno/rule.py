"""From a passage's features to its side: He and Dai's equations 1 and 2."""

from dataclasses import dataclass

import numpy as np

from model.yesno.relevance import Floats
from model.yesno.tally import Side


@dataclass(frozen=True)
class Features:
    lean: Floats  # [passages, n]: what tells yes from no
    stake: Floats  # [passages, m]: what tells either from neither. The paper has none.


@dataclass(frozen=True)
class Rule:
    """With no stake features this is the paper's: the sign of F, where |F| passes a threshold."""

    lean: list[float]
    stake: list[float]  # for |F|, then for each stake feature
    threshold: float

    def scores(self, features: Features) -> Floats:
        return features.lean @ self.lean

    def stakes(self, features: Features) -> Floats:
        return np.column_stack([abs(self.scores(features)), features.stake])

    def strengths(self, features: Features) -> Floats:
        return self.stakes(features) @ self.stake

    def sides(self, features: Features) -> list[Side]:
        pairs = zip(self.scores(features), self.strengths(features), strict=True)
        return ["neutral" if strength <= self.threshold else "yes" if score > 0 else "no" for score, strength in pairs]
