"""How much a text has to do with a question: rel(q, a) = q (x) a + q M a^T, He and Dai's equation 4."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from model.words import content_stems

Floats = NDArray[np.floating]


@dataclass(frozen=True)
class Relevance:
    """M = asked @ answering.T, of low rank: questions and answers use different words, so each has its own topics."""

    stems: dict[str, int]  # each one's row in the arrays
    idf: Floats  # [stems]
    asked: Floats  # [stems, topics]
    answering: Floats  # [stems, topics]

    def vector(self, text: str) -> dict[str, float]:
        """TF-IDF, of unit length. An unknown word is most likely a name, and counts as the rarest."""
        rarest = float(self.idf.max())
        weights = {
            s: float(self.idf[self.stems[s]]) if s in self.stems else rarest for s in sorted(content_stems(text))
        }
        length = float(np.linalg.norm(list(weights.values())))
        return {stem: weight / length for stem, weight in weights.items()}

    def topics(self, vector: dict[str, float], table: Floats) -> Floats:
        known = [stem for stem in vector if stem in self.stems]
        topics = np.array([vector[stem] for stem in known]) @ table[[self.stems[stem] for stem in known]]
        return topics / max(np.linalg.norm(topics), 1e-9)

    def parts(self, question: str, texts: Sequence[str]) -> Floats:
        """[texts, 2]: the cosines of words and of topics, each from 0 to 1. Their mean is the paper's rel."""
        asked = self.vector(question)
        asked_topics = self.topics(asked, self.asked)
        rows = [
            (
                sum(weight * vector.get(stem, 0) for stem, weight in asked.items()),
                asked_topics @ self.topics(vector, self.answering),
            )
            for vector in map(self.vector, texts)
        ]
        return np.array(rows).reshape(-1, 2).clip(0, 1)
