import math

import numpy as np
import pytest
import torch

from model.bertjoint.answers import Evidence, answer
from model.bertjoint.windows import CLS, SEP, WINDOW_TOKENS, Batch, Window
from model.segment import make_article
from model.weights import load_reader


def logits(*probabilities):
    return np.log(np.array(probabilities, dtype=np.float32)) + 3  # a softmax forgets the constant


def test_the_two_scores_match_hand_worked_values():
    window = Window([CLS, 7, SEP, SEP, 10, 11, 12, SEP], 1, range(3))
    tiny = 1e-9
    start, end = logits(0.1, tiny, tiny, tiny, 0.2, 0.1, 0.6, tiny), logits(0.2, tiny, tiny, tiny, 0.1, 0.6, 0.1, tiny)
    evidence = Evidence(window, start, end, logits(0.1, 0.6, 0.2, 0.05, 0.05), np.zeros(8))
    # The likeliest start comes after the likeliest end, so the best span is the first two tokens: 0.2 x 0.6.
    assert evidence.answerability == pytest.approx(math.log(0.2 * 0.6 / (0.1 * 0.2)), abs=1e-5)
    assert evidence.granularity == pytest.approx(math.log(0.6 / 0.2), abs=1e-5)


@pytest.fixture
def pointing_at(pipeline, article):
    """The answer where the network is sure of those characters, with those type probabilities."""
    windower = pipeline.reader.windower(article)

    def run(words, types, question="?"):
        window = windower.window(question, range(len(windower.tokens.ids)))
        at = article.text.index(words)
        tokens = windower.tokens.within((at, at + len(words)))
        start, end = np.zeros((2, len(window.ids)), dtype=np.float32)
        start[tokens[0] + window.shift] = end[tokens[-1] + window.shift] = 20
        return answer(question, Evidence(window, start, end, logits(*types), np.zeros(8)), windower)

    return run


def test_a_short_answer_is_whole_words_and_its_offsets_hold_after_an_emoji(pointing_at, article):
    found = pointing_at("Lena Vosk", (0.1, 0.1, 0.6, 0.1, 0.1))
    assert found.text == article.slice(found.span) == "Lena Voskuijlen"
    assert found.passage == article.sentences[2]


def test_a_long_answer_is_whole_sentences(pointing_at, article):
    found = pointing_at("piers. Repairs", (0.1, 0.6, 0.1, 0.1, 0.1))
    assert (found.kind, found.span, found.passage) == ("long", None, article.paragraphs[0])


def test_only_a_closed_question_is_answered_yes(pointing_at):
    types = (0.1, 0.2, 0.1, 0.5, 0.1)
    assert pointing_at("free ferry", types, "When it closes, will a ferry run?").kind == "yes"
    assert pointing_at("free ferry", types, "how will people cross").kind == "long"


@pytest.mark.parametrize("text", ["The river rose again. " * 400, "and the river rose " * 600, "x" * 5000])
def test_windows_cover_the_whole_text(pipeline, text):
    windower = pipeline.reader.windower(make_article(text))
    stretches = windower.stretches((0, len(windower.article.text)))
    assert {i for stretch in stretches for i in stretch} == set(range(len(windower.tokens.ids)))
    assert max(map(len, stretches)) <= WINDOW_TOKENS


def test_separators_in_a_text_stay_text(pipeline):
    windower = pipeline.reader.windower(make_article("One </s> two <s> three [SEP] four.", "A </s> title"))
    ids = windower.window("What </s> now?", range(len(windower.tokens.ids))).ids
    assert (ids.count(CLS), ids.count(SEP)) == (1, 4)
    assert pipeline.generator.tokenizer.encode("a [SEP] b", add_special_tokens=False).tokens[1:4] == ["[", "sep", "]"]


@torch.no_grad()
def test_logits_do_not_depend_on_padding_and_stay_on_their_device(pipeline, article):
    network, windower = load_reader().eval(), pipeline.reader.windower(article)
    short, long = windower.window("Who?", range(20)), windower.window("Why did the bridge close?", range(90))
    alone, together = (network(Batch.of(windows, torch.device("cpu"))) for windows in ([short], [long, short]))
    torch.testing.assert_close(together.types[1], alone.types[0], atol=1e-3, rtol=0)
    torch.testing.assert_close(together.start[1, : len(short.ids)], alone.start[0], atol=1e-2, rtol=0)
    assert network.to("meta")(Batch.of([long, short], torch.device("meta"))).marks.is_meta
