import pytest

from model.yesno.detector import english, is_yes_no


@pytest.mark.parametrize(
    "question",
    [
        "Should the city close the quay?",
        "is the ferry free",
        "WILL THE BRIDGE REOPEN",
        "Won’t the shops lose trade?",
        "isnt it too late",
        "After the vote, will the mayor resign?",
        "after the vote will the mayor resign",
        "When the repairs are done, can trucks cross?",
        "After the vote, which was close, did anyone resign?",
        "The plan passed. Was it legal?",
        "So, does the mayor know who paid?",
        "Is the mayor, who won in May, popular?",
        "Did anyone know about the cracks?",
        "Was anyone killed or hurt?",
        "Will it take six months or more?",
        "“Can the town afford it?”",
    ],
)
def test_yes_no_questions(question):
    assert is_yes_no(question)


@pytest.mark.parametrize(
    "question",
    [
        "Why did the bridge close?",
        "when will it reopen",
        "After the vote, who will lead the council?",
        "In which year, according to the mayor, was it built?",
        "What, if anything, did the mayor say?",
        "Will it reopen in May or in June?",
        "Is the ferry free or not?",
        "Does anyone know how much it costs?",
        "Can you tell me who the mayor is?",
        "Do we know why it cracked?",
        "Did it pass, and why was it close?",
        "Will Smith said what?",
        "May's budget",
        "The U.S. will send how many engineers?",
        "cost of repairs",
        "Is",
        "?",
        "",
    ],
)
def test_other_questions(question):
    assert not is_yes_no(question)


def test_no_word_of_a_question_is_kept():
    assert is_yes_no("Is Voskuijlenhaven open?")
    assert "Voskuijlenhaven" not in english().vocab.strings
