"""Whether a question asks for a yes or a no: the rule of He and Dai's section 3.1, on spaCy's tokens."""

import threading
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

from model.errors import FivewsError
from model.yesno.words import word_set

if TYPE_CHECKING:
    from spacy.language import Language

# The paper's be, modal and auxiliary verbs, and "must".
VERBS = word_set(
    "am is are been being was were can could shall should will would may might must do did does have had has"
)
WH_WORDS = word_set("what why how who whom whose which when where")
PREPOSITIONS = word_set("about after at before by during for from in on over since to under until with within without")
CLAUSE_OPENERS = PREPOSITIONS | word_set("according although as because despite given if once though unless when while")
FILLERS = word_set("and but so well then now also ok okay")
CLAUSE_BREAKS = word_set(", : ; . ! ? - -- – — … ...")
ADDRESSEES = word_set("anyone anybody someone somebody you")
REQUESTS = word_set("know tell explain say describe list name summarize summarise remember recall idea")
# With these, "or" widens one question ("Was anyone killed or hurt?", "ten or more") and offers no choice.
WIDENERS_BEFORE = word_set("any anyone anybody anything ever either whether")
WIDENERS_AFTER = word_set("more fewer so older younger later earlier other")
NOT_YES_NO = (
    'That isn\'t a yes/no question: use `ask` for it, or reword it like "Should the road close?", with no either/or.'
)
_tokenizing = threading.Lock()


@cache
def english() -> "Language":
    import spacy  # takes seconds and imports torch, so only those who need it pay

    return spacy.blank("en")


def words_of(question: str) -> list[str]:
    """In lower case, with contractions spelt out: "won't" is "will", "not"."""
    with _tokenizing, english().memory_zone():  # outside a zone, spaCy keeps every word that it has seen
        tokens = english()(question.lower() if question.isupper() else question)
        ignored = (t.is_quote or t.is_bracket or t.is_space or t.text_with_ws == "-" for t in tokens)
        return [token.norm_ for token, is_ignored in zip(tokens, ignored, strict=True) if not is_ignored]


def is_yes_no(question: str) -> bool:
    asked = from_opening_verb(words_of(question))
    return bool(asked) and not (offers_choice(asked) or is_request(asked) or ends_openly(asked))


def require_yes_no(question: str) -> None:
    if not is_yes_no(question):
        raise FivewsError(NOT_YES_NO)


def clauses_of(words: Sequence[str]) -> list[list[str]]:
    """Without the "and" or "so" that may open one."""
    clauses = [list(run) for is_break, run in groupby(words, CLAUSE_BREAKS.__contains__) if not is_break]
    starts = (next((i for i, word in enumerate(clause) if word not in FILLERS), len(clause)) for clause in clauses)
    return [clause[start:] for clause, start in zip(clauses, starts, strict=True) if clause[start:]]


def from_opening_verb(words: Sequence[str]) -> list[list[str]]:
    """The clauses from the verb that opens the question, past any leading clause; none if no verb does."""
    clauses = clauses_of(words)
    for index, clause in enumerate(clauses):
        if opens_with_verb(clause):
            return clauses[index:]
        is_aside = 0 < index < len(clauses) - 1 and clause[0] in ("which", "who") and clause[-1] not in VERBS
        if opens_with_wh(clause) and not is_aside:
            return []
    if len(clauses) == 1 and clauses[0][0] in CLAUSE_OPENERS and not WH_WORDS & set(clauses[0][1:]):
        verbs = [i for i, word in enumerate(clauses[0][:-1]) if word in VERBS]  # "after the vote will it close"
        return [clauses[0][verbs[-1] :]] if verbs else []
    return []


def opens_with_verb(clause: Sequence[str]) -> bool:
    is_name = clause[1:2] == ["'s"]  # "May's plan"
    return clause[:2] == ["ai", "not"] or (clause[0] in VERBS and len(clause) > 1 and not is_name)


def opens_with_wh(clause: Sequence[str]) -> bool:
    if clause[0] == "when" and len(clause) > 2 and not {"'s", "exactly", *VERBS} & {clause[1]}:
        return False  # "When the vote is over, ..."
    return clause[0] in WH_WORDS or (clause[0] in PREPOSITIONS and bool(WH_WORDS & set(clause[1:2])))


def offers_choice(clauses: Sequence[list[str]]) -> bool:
    words = [word for clause in clauses for word in clause]
    return any(
        word == "or" and not WIDENERS_BEFORE & set(words[:at]) and not WIDENERS_AFTER & set(words[at + 1 : at + 2])
        for at, word in enumerate(words)
    )


def is_request(clauses: Sequence[list[str]]) -> bool:
    """Like "Does anyone know" or "Can you tell me". In the past tense, "Did anyone know" is about the story."""
    verb, subject, *rest = clauses[0]
    addressed = subject in ADDRESSEES or (subject == "we" and bool(WH_WORDS & set(rest[:2])))
    return verb not in ("did", "had") and addressed and bool(REQUESTS & set(rest[:3]))


def ends_openly(clauses: Sequence[list[str]]) -> bool:
    """As "Did it pass, and why?" and "Will Smith said what?" do."""
    last = clauses[-1]
    is_new_question = len(clauses) > 1 and last[0] in ("what", "why", "how") and bool(VERBS & set(last[1:3]))
    return is_new_question or (last[-1] in WH_WORDS and not {"know", "say", "explain"} & set(last[-2:]))
