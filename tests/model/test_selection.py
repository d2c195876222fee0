from dataclasses import replace

from model import selection
from model.bertpgn.prompts import Kind, Prompt
from model.candidates import Candidate
from model.ranker import Odds
from model.reading import Answer, Question
from model.selection import select


def candidate(question, at, good=0.8, *, kind=Kind.PASSAGE, introductory=None, false_premise=0.0, answer=None):
    passage = (100 * at, 100 * at + 90)
    found = Question(question, answer or Answer("long", "...", None, passage), 5.0, 2.0)
    return Candidate(found, Prompt(kind, passage), Odds(good, introductory or good, false_premise))


def test_each_rejection_has_its_reason():
    shown, rejected = select(
        [
            candidate("Why did Orrin close its bridge?", 0, 0.9),
            candidate("Why was Orrin's bridge closed?", 1),
            candidate("What did inspectors find?", 0),
            candidate("Who pays for the ferry?", 2, answer=Answer("none")),
            candidate("How long will repairs take?", 3, answer=Answer("long", "...", None, (900, 950))),
            candidate("What did the piers has washed?", 4, 0.02),
        ]
    )
    assert [question.question for question in shown] == ["Why did Orrin close its bridge?"]
    assert {rejection.question.question: rejection.reason for rejection in rejected} == {
        "Why was Orrin's bridge closed?": selection.REPEAT,
        "Who pays for the ferry?": selection.UNANSWERED,
        "How long will repairs take?": selection.ANSWERED_ELSEWHERE,
        "What did inspectors find?": selection.SAME_ANSWER,
        "What did the piers has washed?": selection.DOUBTFUL,
    }


def test_the_main_story_leads_and_a_likely_false_premise_sinks():
    shown, _ = select(
        [
            candidate("Why was the mayor arrested?", 3, 0.8, false_premise=0.2),
            candidate("When does the ferry run?", 2, 0.8, introductory=0.1),
            candidate("Why are shop owners worried?", 1, 0.8),
            candidate("Why did Orrin close its bridge?", 0, 0.75, kind=Kind.INTRO),
        ]
    )
    assert [question.answer.passage[0] for question in shown] == [0, 100, 200, 300]


def test_a_question_close_to_the_headline_goes_first_though_another_is_surer():
    aside, central = candidate("What do anglers say?", 1, 0.9), candidate("Why did Orrin close its bridge?", 2, 0.7)
    shown, _ = select([candidate("Who is Lena?", 0, 0.3), aside, replace(central, centrality=0.75)])
    assert shown[:2] == [central.question, aside.question]


def test_a_question_in_another_tense_is_a_repeat_and_one_in_like_words_waits():
    asked = [
        "What did inspectors find under the old bridge?",
        "How did engineers find damage under the old bridge?",
        "What does the mayor say about shops?",
        "What has the mayor said about shops?",
    ]
    shown, rejected = select([candidate(question, at, 0.8 - at / 50) for at, question in enumerate(asked)])
    assert [question.question for question in shown] == [asked[0], asked[2], asked[1]]
    assert [rejection.reason for rejection in rejected] == [selection.REPEAT]


def test_a_question_in_another_frame_goes_before_a_slightly_better_one_in_the_same():
    asked = ["What is known about the bridge?", "What is known about the mayor's ferry plan?", "Why are shops worried?"]
    shown, _ = select([candidate(question, at, 0.8 - at / 50) for at, question in enumerate(asked)])
    assert [question.answer.passage[0] for question in shown] == [0, 200, 100]
