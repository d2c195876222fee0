"""A second opinion on whether an answer is yes or no."""

from dataclasses import replace

from model.bertjoint.answers import Evidence
from model.bertjoint.network import AnswerType
from model.reading import Question
from model.yesno.entailment import Entailment, as_statement

# A logistic regression on 300 training questions, where either model alone was right five times in six.
ENTAILMENT_WEIGHT, BIAS = 0.6, 0.9


def with_side_checked(found: Question, evidence: Evidence, entailment: Entailment) -> Question:
    if found.answer.kind not in ("yes", "no"):
        return found
    ((bears_out, contradicts, _),) = entailment.logits([found.answer.text], as_statement(found.question))
    lean = evidence.types[AnswerType.YES] - evidence.types[AnswerType.NO]
    is_yes = lean + ENTAILMENT_WEIGHT * (bears_out - contradicts) + BIAS > 0
    return replace(found, answer=replace(found.answer, kind="yes" if is_yes else "no"))
