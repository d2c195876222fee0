"""Tallies with the shipped weights."""

import pytest

from model.errors import FivewsError
from model.evaluation.votes import news_figures
from model.segment import make_article
from model.training.votes import Poll
from model.yesno.tally import Vote
from model.yesno.votes import TALLY_TOKENS

QUESTION = "Is the ferry safe?"


@pytest.fixture(scope="module")
def voter(pipeline):
    return pipeline.voter


@pytest.fixture(scope="module")
def article(dispute):
    return make_article(dispute)


def test_each_side_gets_its_passages_and_the_rest_no_vote(voter, article):
    votes = voter.tally(QUESTION, [article]).votes
    assert [(vote.side, vote.passage) for vote in votes] == list(
        zip(["yes", "yes", "no"], article.paragraphs[:3], strict=True)
    )
    assert [vote.text for vote in votes] == article.text.split("\n\n")[:3]
    assert votes[2].score < 0 < votes[0].score


def test_a_question_on_another_subject_gets_no_votes(voter, article):
    assert voter.tally("Do penguins enjoy opera?", [article]).votes == ()


def test_wire_copy_counts_once_and_names_who_else_carries_it(voter, article, dispute):
    copy = make_article(f"{dispute.replace('last week', 'on Friday')}\n\nEngineers also found that the ferry is safe.")
    alone, both = (voter.tally(QUESTION, articles).votes for articles in ([article], [article, copy]))
    assert [(v.text, v.source, v.repeated_in) for v in both] == [
        *((vote.text, 0, (1,)) for vote in alone),
        ("Engineers also found that the ferry is safe.", 1, ()),
    ]


def test_a_long_article_is_read_where_it_is_relevant_and_says_so(voter, dispute, monkeypatch):
    filler = [f"Stall {n} at the market sold {n + 7} baskets of plums and {3 * n} jars of honey." for n in range(400)]
    look, lengths = voter.models.reader.look, []
    monkeypatch.setattr(voter.models.reader, "look", lambda ws: lengths.extend(len(w.ids) for w in ws) or look(ws))
    tally = voter.tally(QUESTION, [make_article("\n".join([*filler, dispute]))])
    assert 2 * sum(lengths) <= TALLY_TOKENS
    assert tally.passages_read < tally.passages == 404
    assert [vote.text for vote in tally.votes] == dispute.split("\n\n")[:3]


def test_sides_need_a_passage_each_way(voter, article, dispute):
    assert voter.has_sides(QUESTION, article)
    assert not voter.has_sides(QUESTION, make_article(dispute.partition("But")[0]))


def test_other_questions_are_sent_to_ask(voter, article):
    with pytest.raises(FivewsError, match="`ask`"):
        voter.tally("Who examined the ferry?", [article])


def test_the_measures_count_a_passage_with_no_vote_as_neutral(article):
    spans = article.paragraphs
    poll = Poll(article, QUESTION, tuple(zip(["yes", "yes", "no", "neutral"], spans, strict=True)))
    votes = [Vote("yes", 0, "", spans[0], 1), Vote("no", 0, "", spans[2], -1)]
    assert news_figures([poll], [votes]) == pytest.approx(
        {"macro-F1": (2 / 3 + 1 + 2 / 3) / 3, "leans the right way": 0, "yes and no votes that are right": 1}
    )
