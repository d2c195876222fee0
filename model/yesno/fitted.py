"""All that `fivews train --only votes` fits, and its file."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from model.errors import FivewsError
from model.yesno.relevance import Relevance
from model.yesno.rule import Rule

VOTES_FILE = "votes.safetensors"
TABLES = ("idf", "asked", "answering")


@dataclass(frozen=True)
class Fitted:
    relevance: Relevance
    rules: dict[str, Rule]  # by method
    on_topic: float  # the relevance from which a passage that takes no side is counted as neutral

    def save(self, folder: Path) -> None:
        tables = {name: np.ascontiguousarray(getattr(self.relevance, name), np.float16) for name in TABLES}
        rules = {method: asdict(rule) for method, rule in self.rules.items()}
        header = {"stems": self.relevance.stems, "rules": rules, "on_topic": self.on_topic}
        (folder / VOTES_FILE).write_bytes(save(tables, {"votes": json.dumps(header, sort_keys=True)}))

    @classmethod
    def load(cls, folder: Path) -> "Fitted":
        try:
            with safe_open(folder / VOTES_FILE, "np") as file:
                header = json.loads((file.metadata() or {})["votes"])
                relevance = Relevance(header["stems"], *map(file.get_tensor, TABLES))
            rules = {method: Rule(**rule) for method, rule in header["rules"].items()}
            return cls(relevance, rules, header["on_topic"])
        except (OSError, SafetensorError, KeyError) as error:
            raise FivewsError(
                f"{folder / VOTES_FILE} is missing or damaged: make it with `fivews train --only votes`, or reinstall."
            ) from error
