"""Which word pieces the generator may write without copying them. Names and numbers are never among them."""

import re
from collections import Counter
from collections.abc import Sequence

from tokenizers import Tokenizer

from model.tokens import Tokens
from model.training.datasets import Labelled

ENDINGS = {"##s", "##es", "##d", "##ed", "##ing", "##e"}
PUNCTUATION = set("?'-,.")


def lower_case_pieces(rows: Sequence[Labelled], tokenizer: Tokenizer, *, in_questions: bool = True) -> set[int]:
    """The whole-word pieces that are mostly in lower case where they don't start a sentence."""
    texts = [row.article.text for row in rows]
    texts += [label.question for row in rows for label in row.labels if in_questions]
    seen = Counter(word for text in texts for word in re.findall(r"(?<=[a-z,] )[A-Za-z]+\b", text))
    lean: Counter[str] = Counter()
    for word, times in seen.items():
        lean[word.lower()] += times if word.islower() else -times
    return {piece for word, piece in tokenizer.get_vocab().items() if lean[word] > 0}


def generated_pieces(rows: Sequence[Labelled], lower: set[int], tokenizer: Tokenizer) -> Counter[int]:
    """How much the questions need each piece: ten times as much where the article doesn't have it to copy."""
    allowed = lower | {tokenizer.token_to_id(piece) for piece in (*ENDINGS, *PUNCTUATION, "s", "t")}
    counts: Counter[int] = Counter()
    for row in rows:
        copyable = set(Tokens.of(f"{row.article.title} {row.article.text}", tokenizer).ids)
        for piece in Tokens.of(" ".join(label.question for label in row.labels), tokenizer).ids:
            if piece in allowed:
                counts[piece] += 1 if piece in copyable else 10
    return counts
