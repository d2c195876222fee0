import pytest

from model.bertpgn.casing import Casing
from model.bertpgn.inputs import Framer
from model.bertpgn.prompts import Kind, Prompt
from model.bertpgn.surface import Piece, Surface
from model.segment import make_article

TEXT = (
    "Port Ellery's mayor met U.S. officials at a McDonald's in Malmö 🇸🇪 on Friday. They discussed COVID-19, "
    "a $4.6 million grant from AT&T and the 28% rise in Kowalczyk’s fees.\n"
    "Former Mayor Odile Farrant announced an F-16 flyover. Officials said that the harbor would close in May.\n"
    "The U.S. Coast Guard and the Harbormaster agreed. See harbormaster.org on the “The Tide” campaign.\n"
    "ODILE FARRANT: We asked Tom Price, and the World Chess Federation asked Price too. ► The award is a trophy.\n"
    "Fishing Options Nearby\nChess players will get an award from Ellery City and the city's clubs.\n"
    "Ask the Harbor Board. The harbor board's vote is on. Ellery Rowers Union: Ellery rowers go."
)


@pytest.fixture
def spell(pipeline):
    """Spells a question as if every word piece that the article has was copied from it."""
    generator = pipeline.generator

    def run(question, title="Mayor Meets Officials Over Harbor Grant"):
        article = make_article(TEXT, title)
        (context,) = Framer(article, generator.tokenizer).contexts(
            [Prompt(Kind.PASSAGE, (0, len(article.text)))], 400, 1
        )
        source = [generator.pieces[piece] for piece in context.ids]
        written = generator.tokenizer.encode(question.lower(), add_special_tokens=False).tokens
        pieces = [Piece(p, 1.0, source.index(p)) if p in source else Piece(p, 0.0, 0) for p in written]
        surface = Surface(article, generator.common.__contains__)
        words = surface.spell(pieces, surface.source_words(context, source))
        return words and "".join(word.text for word in words)

    return run


@pytest.mark.parametrize(
    "question",
    [
        "Why did Port Ellery's mayor meet U.S. officials?",
        "What happened at a McDonald's in Malmö?",
        "Who discussed COVID-19?",
        "Where did the $4.6 million grant from AT&T go?",
        "What caused the 28% rise in Kowalczyk's fees?",
        "Why did former Mayor Odile Farrant announce an F-16 flyover?",
        "What did the U.S. Coast Guard say?",
        "What is The Tide campaign?",
        "Why won't the harbor close in May?",
        "What did officials say about the harbor grant?",
        "What will chess players get?",
        "What are the fishing options nearby?",
        "Why is the award a trophy?",
        "What is Ellery City's award?",
        "Why do Ellery rowers go?",
    ],
)
def test_the_articles_casing_and_punctuation_come_back(spell, question):
    assert spell(question) == question


def test_a_speakers_name_in_capitals_is_spelled_as_elsewhere(spell):
    assert spell("did odile farrant: we asked?") == "Did Odile Farrant: we asked?"


def test_a_name_that_the_article_spells_both_ways_is_not_spelled_half_and_half(spell):
    assert spell("what is harbor board's vote?") in ("What is Harbor Board's vote?", "What is harbor board's vote?")


def test_a_and_an_agree_with_the_next_word(spell):
    assert spell("is a award an trophy?") == "Is an award a trophy?"


def test_a_common_word_that_the_article_has_only_as_a_name_is_one():
    casing = Casing(make_article(TEXT), lambda _: True)
    assert casing.is_surname("price") and not casing.is_surname("chess") and not casing.is_surname("harbor")


def test_a_name_is_not_spelled_as_in_its_web_address(spell):
    assert spell("can you see harbormaster?") == "Can you see Harbormaster?"


def test_a_name_with_an_apostrophe_keeps_its_capital(spell):
    assert spell("who is a'lea moss?", title="Harbor grant: A'lea Moss speaks") == "Who is A'lea Moss?"


def test_the_end_of_a_name_with_an_apostrophe_is_refused_alone(spell):
    assert spell("who is lea moss?", title="Harbor grant: A'lea Moss speaks") is None


def test_a_capital_inside_a_plain_headline_is_kept(spell):
    assert spell("what is the blue line?", title="City opens Blue Line to riders") == "What is the Blue Line?"


@pytest.mark.parametrize(
    "question",
    [
        "who is kowal?",
        "where did the $4 million go?",
        "what did the u. say?",
        "what did the mayor say about",
        "why did the mayor't go?",
        "what is the harbor' grant?",
        "what is mcdonald's' grant?",
        "what% of officials met?",
        "what is the grant from, ?",
        "why did obama meet officials?",
    ],
)
def test_fragments_and_names_from_outside_are_refused(spell, question):
    assert spell(question) is None
