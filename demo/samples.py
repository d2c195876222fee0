"""The fictional articles that the page offers. A file is NUMBER-SECTION.txt, with the headline on its first line."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import assets
from model.article import Article
from model.segment import make_article

FOLDER = Path(assets.__file__).parent / "samples"


@dataclass(frozen=True)
class Sample:
    section: str
    article: Article


@cache
def samples() -> tuple[Sample, ...]:
    return tuple(map(read_sample, sorted(FOLDER.glob("*.txt"))))


def read_sample(path: Path) -> Sample:
    title, _, text = path.read_text(encoding="utf-8").partition("\n")
    return Sample(path.stem.partition("-")[2].capitalize(), make_article(text, title))
