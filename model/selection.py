"""From many candidates to the few worth showing."""

from collections.abc import Sequence

from model.article import Span, overlap, shared
from model.bertpgn.prompts import Kind
from model.candidates import Candidate
from model.reading import Question, Rejection
from model.words import likeness, similar

UNANSWERED = "The article doesn't answer it"
ANSWERED_ELSEWHERE = "Its answer isn't in the passage it was written for"
DOUBTFUL = "It may be garbled, unclear or mistaken"
ONE_SIDED = "The article takes only one side on it"
OTHER_DISPUTE = "Another yes/no question was chosen"
REPEAT = "It asks the same as a better question"
SAME_ANSWER = "It has the same answer as a better question"
SURE_ENOUGH, SURE_OF_A_DISPUTE = 0.4, 0.5
FEWEST_SHOWN = 5  # up to this many, a less sure question is better than an empty place
NEVER_BELOW = 0.1
INTRO_BONUS, LEAD_BONUS, CENTRALITY_BONUS = 0.15, 0.2, 0.7  # for the first question only
CROWDING_PENALTY = 0.15
SAMENESS_PENALTY = 0.15  # for each question shown that opens with the same three words
LIKENESS_PENALTY = 0.3  # for having all the topic words of a question shown


def answer_of(candidate: Candidate) -> Span:
    return candidate.question.answer.span or candidate.question.answer.passage or (0, 0)


def frame_of(candidate: Candidate) -> list[str]:
    return candidate.question.question.split()[:3]


def fault(candidate: Candidate, chosen: Sequence[Candidate]) -> str | None:
    if candidate.question.answer.kind == "none":
        return UNANSWERED
    if not overlap(answer_of(candidate), candidate.prompt.answer):
        return ANSWERED_ELSEWHERE
    if any(similar(candidate.question.question, other.question.question) for other in chosen):
        return REPEAT
    for other in chosen:
        longer = max(span[1] - span[0] for span in (answer_of(candidate), answer_of(other)))
        if overlap(answer_of(candidate), answer_of(other)) > 0.7 * longer:
            return SAME_ANSWER
    least = SURE_ENOUGH if len(chosen) >= FEWEST_SHOWN else NEVER_BELOW
    return (
        DOUBTFUL
        if candidate.odds.good < (SURE_OF_A_DISPUTE if candidate.prompt.kind is Kind.YES_NO else least)
        else None
    )


def select(candidates: Sequence[Candidate], *, broad: bool = True) -> tuple[list[Question], list[Rejection]]:
    """The questions that pass, best first, and why each of the others didn't."""
    chosen: list[Candidate] = []
    rejected: list[Rejection] = []
    lead = min((candidate.prompt.passage[0] for candidate in candidates), default=0)

    def appeal(candidate: Candidate) -> float:
        merit = candidate.odds.merit(broad=broad)
        if not chosen:
            is_intro, on_the_lead = candidate.prompt.kind is Kind.INTRO, candidate.prompt.passage[0] == lead
            return merit + INTRO_BONUS * is_intro + LEAD_BONUS * on_the_lead + CENTRALITY_BONUS * candidate.centrality
        crowding = sum(shared(answer_of(candidate), answer_of(other)) for other in chosen)
        sameness = sum(frame_of(candidate) == frame_of(other) for other in chosen)
        alike = max(likeness(candidate.question.question, other.question.question) for other in chosen)
        return merit - CROWDING_PENALTY * crowding - SAMENESS_PENALTY * sameness - LIKENESS_PENALTY * alike

    waiting = list(candidates)
    while waiting:
        best = waiting.pop(max(range(len(waiting)), key=lambda i: appeal(waiting[i])))
        if reason := fault(best, chosen):
            rejected.append(Rejection(best.question, reason))
        else:
            chosen.append(best)
    return [candidate.question for candidate in chosen], rejected
