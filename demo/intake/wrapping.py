"""Lines to paragraphs, for text that may have been wrapped at a fixed width."""

import re
from collections.abc import Sequence
from itertools import pairwise

from demo.intake.furniture import is_advertisement
from demo.intake.masthead import ends_sentence, is_credit

NARROWEST, WIDEST = 25, 200
_BULLET = re.compile(r"[-•*▪] ")
_BROKEN_AT_HYPHEN = re.compile(r"\w-$")


def paragraphs_of(lines: Sequence[str]) -> list[str]:
    """`lines` are trimmed, with the blank ones kept. Where the text isn't wrapped, each is a paragraph."""
    width = _wrap_width(lines)
    if not width:
        return list(filter(None, lines))
    # Where blank lines part the paragraphs, a short line is weaker evidence that one has ended.
    has_blanks = sum(ends_sentence(line) and not below for line, below in pairwise(lines[:-1])) > 1
    pieces = []
    for line, below in pairwise([*lines, ""]):
        if not line or not below or _ends_paragraph(line, below, width, has_blanks):
            pieces.append(line + "\n")
        else:
            pieces.append(line if _BROKEN_AT_HYPHEN.match(line[-2:]) else line + " ")
    return list(filter(None, "".join(pieces).split("\n")))


def _wrap_width(lines: Sequence[str]) -> int:
    """Text is wrapped if many lines of about one length stop in mid-sentence. Returns 0 if it isn't."""
    # Rows of a list or a table stop without punctuation too, but the next one starts with a capital.
    broken = sorted(len(line) for line, below in pairwise(lines) if line and below[:1].islower())
    width = broken[len(broken) * 9 // 10] if broken else 0
    full = [line for line in lines if len(line) > 0.7 * width]
    return width if NARROWEST <= width <= WIDEST and 5 * len(broken) >= len(full) else 0


def _ends_paragraph(line: str, below: str, width: int, has_blanks: bool) -> bool:
    if is_advertisement(line) or is_advertisement(below):
        return True
    if below[0].islower():
        return False
    filled = (len(line) + 1 + len(below.split()[0])) / width  # had the next word been put on this line
    if ends_sentence(line):
        return filled < (0.7 if has_blanks else 0.95) or bool(_BULLET.match(below))
    return filled < 0.7 or (filled < 1 and is_credit(line)) or (below.startswith(("By ", "BY ")) and is_credit(below))
