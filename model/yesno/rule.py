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
    least_lean: float = 0.0  # however much is at stake, a smaller |F| is a toss-up

    def scores(self, features: Features) -> Floats:
        return features.lean @ self.lean

    def stakes(self, features: Features) -> Floats:
        return np.column_stack([abs(self.scores(features)), features.stake])

    def strengths(self, features: Features) -> Floats:
        return self.stakes(features) @ self.stake

    def sides(self, features: Features) -> list[Side]:
        scores = self.scores(features)
        is_sided = (self.strengths(features) > self.threshold) & (abs(scores) > self.least_lean)
        return np.where(is_sided, np.where(scores > 0, "yes", "no"), "neutral").tolist()
