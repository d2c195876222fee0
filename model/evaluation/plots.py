"""The paper's Figures 3 and 4, for our systems."""

from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from model.evaluation.extras import extra

BAR_WIDTH = 0.27


class Scores(NamedTuple):
    answerability: float
    granularity: float


def draw(found: dict[str, dict[str, list[Scores]]], out: Path) -> None:
    """`found` holds each system's scores against the article, and against its highlights."""
    out.mkdir(parents=True, exist_ok=True)
    figure_class = extra("matplotlib.figure").Figure
    means = figure_class((8, 3), layout="constrained")
    for axes, score in zip(means.subplots(1, 2), Scores._fields, strict=True):
        for index, (system, texts) in enumerate(found.items()):
            heights = [fmean(getattr(s, score) for s in scores) for scores in texts.values()]
            places = [place + (index - 1) * BAR_WIDTH for place in range(len(heights))]
            axes.bar_label(axes.bar(places, heights, BAR_WIDTH, label=system), fmt="%.1f")
        axes.set(title=f"Mean {score}", xticks=(0, 1), xticklabels=("article", "highlights"), ymargin=0.15)
        axes.axhline(0, color="black", linewidth=0.6)
    means.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False)
    means.savefig(out / "news-la-means.png")

    scatter = figure_class((9, 3.2), layout="constrained")
    panels = scatter.subplots(1, len(found), sharex=True, sharey=True)
    for index, (axes, (system, texts)) in enumerate(zip(panels, found.items(), strict=True)):
        points = texts["article"]
        axes.scatter([s.answerability for s in points], [s.granularity for s in points], 8, f"C{index}", alpha=0.5)
        axes.set(title=system, xlabel="answerability", ylabel="" if index else "granularity")
        axes.axhline(0, color="black", linewidth=0.6)
        axes.axvline(0, color="black", linewidth=0.6)
    scatter.savefig(out / "news-la-scatter.png")
