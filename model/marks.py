"""The letters that a judge gives a question: see docs/judging.md."""

from collections.abc import Mapping
from math import prod

FAULTS = "BCFNAT"
MARKS = FAULTS + "PS"


def chance_of_no_fault(marks: Mapping[str, float]) -> float:
    return prod(1 - marks.get(fault, 0) for fault in FAULTS)
