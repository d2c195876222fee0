"""Score extraction on saved pages: python -m demo.intake.benchmark FOLDER...

A folder holds ID.html.gz files and a gold.json of {ID: {"text": ...}}.
"""

import json
import re
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import fmean, harmonic_mean, median

from demo.intake.sources import Item, read_sources


def score_folder(folder: Path) -> dict[str, float]:
    precisions, recalls, seconds = [], [], []
    for page, gold in json.loads((folder / "gold.json").read_bytes()).items():
        started = time.process_time()
        (result,) = read_sources([str(folder / f"{page}.html.gz")])
        seconds.append(time.process_time() - started)
        found = _four_grams(result.article.text if isinstance(result, Item) else "")
        wanted = _four_grams(gold["text"])
        right = (found & wanted).total()
        precisions += [right / found.total()] if found else []
        recalls += [right / wanted.total()] if wanted else []
    precision, recall = fmean(precisions or [0]), fmean(recalls)
    f1 = harmonic_mean([precision, recall])
    return {"F1": f1, "precision": precision, "recall": recall, "median CPU seconds": median(seconds)}


def _four_grams(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(zip(words, words[1:], words[2:], words[3:], strict=False))


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(name, *(f"{figure} {value:.3f}" for figure, value in score_folder(Path(name)).items()), sep=", ")
