import pytest

from model.errors import FivewsError
from model.language import require_readable
from model.segment import make_article


def verdict(text):
    try:
        require_readable(make_article(text))
    except FivewsError as error:
        return str(error)
    return "readable"


@pytest.mark.parametrize(
    "text",
    [
        "The harbour closed on Monday after a storm, and the mayor said that it would open soon. ",
        "Los Angeles 3, Las Vegas 1. Scorers: De Bruyne 12, van Dijk 40, da Silva 77. El Paso 0, La Paz 0. ",
        "Stocks up. Oil down 2%. Gold flat. Fed meets Tuesday. Jobs data due Friday. ",
        'Her sign read "el pueblo unido por la paz", and she said that it was for her son, who is in the army. ',
        "THE HARBOUR CLOSED ON MONDAY AFTER A STORM AND WILL OPEN SOON. ",
    ],
)
def test_english_is_read_however_terse(text):
    assert verdict(text * 3) == "readable"


@pytest.mark.parametrize(
    "text",
    [
        "El puerto cerró el lunes por la tormenta y la alcaldesa dijo que abrirá pronto. ",
        "Le port a fermé lundi après la tempête et la maire dit que les bateaux sont à quai. ",
        "Der Hafen ist seit Montag wegen des Sturms zu, und die Stadt will ihn nicht vor Mai öffnen. ",
        "De haven is sinds maandag dicht en het is niet bekend of de boten op tijd varen. ",
        "Порт закрылся в понедельник после шторма, сообщил мэр города. ",
        "港口周一因风暴关闭，市长表示很快会重新开放。",
    ],
)
def test_other_languages_are_refused(text):
    assert "English" in verdict(text * 3)


def test_a_few_words_are_refused():
    assert "only 3 words" in verdict("The harbour closed.")
