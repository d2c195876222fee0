"""The parts of a tally that need no network."""

import numpy as np
import pytest

from model.bertpgn.prompts import Kind
from model.errors import FivewsError
from model.segment import make_article
from model.training.votes import fit_rule
from model.weights import SHIPPED
from model.yesno.disputes import dispute_prompts
from model.yesno.entailment import as_statement
from model.yesno.features import extended_sentiment, opinion, position, sentiment, yes_no
from model.yesno.fitted import Fitted
from model.yesno.passages import voting_passages
from model.yesno.repeats import Seen
from model.yesno.rule import Features
from model.yesno.tally import Vote
from model.yesno.votes import joined

WIRE = "The council will close the old quay to cars next summer, the mayor told reporters outside the town hall."


@pytest.fixture(scope="module")
def relevance():
    return Fitted.load(SHIPPED).relevance


def test_yes_no_words_and_sentiment():
    said = ["Yes, definitely.", "Nope.", "It isn't true.", "Certainly not.", "It rained."]
    assert [yes_no(sentence) for sentence in said] == [3, -3, -2, -3, 0]
    assert sentiment("The plan is not good.") < 0 < sentiment("The plan is good.")
    assert sentiment("They are wonderworkers.") == 0 < extended_sentiment("They are wonderworkers.")


def test_relevance_counts_shared_words_and_shared_topics(relevance):
    question = "Was the judge's ruling fair?"
    texts = [question, "Lawyers will appeal to a higher court.", "Bake the bread for an hour.", "It is."]
    words, topics = relevance.parts(question, texts).T
    assert words == pytest.approx([1, 0, 0, 0])
    assert topics[1] > topics[2] + 0.2


def test_an_opinion_is_weighted_by_relevance_and_position(relevance):
    question, sentence = "Is the ferry safe?", "Yes, the ferry is safe."
    article = make_article(" ".join([sentence] * 3))
    assert [position(article, span) for span in article.sentences] == [3, 1, 2]
    scores = np.array([yes_no(sentence), sentiment(sentence), extended_sentiment(sentence)])
    expected = (3 + 1 + 2) * relevance.parts(question, [sentence]).mean() * scores
    assert opinion(relevance, question, article, article.paragraphs[0]) == pytest.approx(expected)


def test_the_papers_rule_learns_its_weights_and_a_threshold_for_no_vote():
    labels = np.array(["yes", "no", "neutral", "neutral"] * 25)
    noise = np.random.default_rng(0).normal(size=100)
    features = Features(np.column_stack([[-2, 2, 0.1, -0.1] * 25, noise]), np.empty((100, 0)))
    assert fit_rule(features, labels).sides(features) == labels.tolist()


@pytest.mark.parametrize(
    ("question", "statement"),
    [
        ("won’t the shops close", "The shops close."),
        ("After the vote, did the mayor resign?", "After the vote, the mayor resign."),
        ("Should the town close the quay?", "They support the idea that the town close the quay."),
    ],
)
def test_a_question_loses_its_opening_verb(question, statement):
    assert as_statement(question) == statement


def test_a_quotation_stays_with_its_speaker():
    article = make_article("Ms. Ott objects. “It is mad. Stop it,” she said. Work starts in May.\n“Good,” said Lee.")
    assert [article.slice(passage) for passage in voting_passages(article)] == [
        "Ms. Ott objects. “It is mad. Stop it,” she said.",
        "Work starts in May.",
        "“Good,” said Lee.",
    ]


def test_neighbours_that_agree_are_one_vote_within_a_paragraph():
    article = make_article("Cars must go. They are loud. Shops disagree.\nDrivers do too.")
    sides = zip(["yes", "yes", "no", "no"], article.sentences, strict=True)
    votes = joined([Vote(side, 0, article.slice(span), span, 1) for side, span in sides], [article])
    assert [vote.text for vote in votes] == ["Cars must go. They are loud.", "Shops disagree.", "Drivers do too."]


@pytest.mark.parametrize(
    ("text", "repeats"),
    [
        (WIRE.upper(), True),
        (f"PORT ELLERY (Wire) - {WIRE.replace('told reporters', 'told journalists')}", True),
        (WIRE.replace("will close", "will not close"), False),
        ("The council will close the old quay, though shopkeepers have promised to fight it in court.", False),
        ("The mayor told reporters.", False),
    ],
)
def test_wire_copy_is_known_through_light_edits_but_not_a_denial(text, repeats):
    seen = Seen()
    assert seen.first_with(WIRE, "first") == "first"
    assert seen.first_with(text, "second") == ("first" if repeats else "second")


def test_only_a_dispute_gets_yes_no_prompts(brief):
    assert dispute_prompts(make_article(brief)) == []
    claims = ["Supporters argue that a toll would pay for the work.", "Critics say that it would empty the shops."]
    article = make_article(" ".join([brief, "The town is divided.", *claims, "One group objected."]))
    prompts = dispute_prompts(article)
    assert [article.slice(prompt.passage) for prompt in prompts] == [*claims, "The town is divided."]
    assert [(p.kind, "should" in p.openings, "why" in p.openings) for p in prompts] == [(Kind.YES_NO, True, False)] * 3


def test_a_folder_without_the_file_says_how_to_make_it(tmp_path):
    with pytest.raises(FivewsError, match="--only votes"):
        Fitted.load(tmp_path)
