"""The letters that a judge gives a question: see docs/judging.md."""

FAULTS = "BCFNAT"
MARKS = FAULTS + "PS"
