import gzip
import json
from dataclasses import replace

import pytest
import torch

from model.bertpgn.inputs import Batch, Framer
from model.bertpgn.prompts import Kind, Prompt
from model.evaluation import ablations, news_la, overlap
from model.training.paper import ABLATIONS


def test_overlap_scores_match_a_count_by_hand():
    scores = overlap.scores([("when was the bridge shut".split(), "when was the bridge built".split())])  # noqa: SIM905
    assert (scores["BLEU-1"], scores["ROUGE-L"]) == (80, 80)
    assert scores["BLEU-4"] == pytest.approx(100 * (4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25, abs=0.05)


def test_the_shipped_weights_write_something_like_peoples_questions(pipeline, data):
    rows = overlap.table(pipeline, data, None)
    assert len(rows) == 3 and all(row["ROUGE-L"] > 20 for row in rows)


def test_news_la_scores_three_systems_on_articles_and_highlights_and_draws_them(pipeline, data, tmp_path):
    rows = news_la.table(pipeline, data, None, tmp_path / "figures")
    assert [row["against"] for row in rows] == ["article", "highlights"] * 3
    assert rows[4]["system"] == "news style (1)" and rows[4]["answerability"] > 0
    assert [file.read_bytes()[1:4] for file in (tmp_path / "figures").iterdir()] == [b"PNG"] * 2


def test_marks_are_correlated_with_the_readers_scores(pipeline, data, tmp_path, monkeypatch):
    asked = {"When was the bridge built?": "S", "Why are shop owners worried?": "", "Who won the tennis final?": "N"}
    questions = [{"question": question, "marks": marks, "style": "nq"} for question, marks in asked.items()]
    (tmp_path / "labels").write_bytes(gzip.compress(json.dumps({"id": "orrin", "questions": questions}).encode()))
    monkeypatch.setattr(news_la, "labels_file", lambda split: tmp_path / "labels")
    shares, answerability, granularity = news_la.correlations(pipeline, data, None)
    assert (shares["span"], shares["broken"], answerability["broken"]) == (0.33, 0, None)
    assert answerability["no answer"] < -0.5 and granularity["span"] < 0


def test_each_ablation_trains_and_is_scored(pipeline, data, tmp_path, monkeypatch):
    small = {name: replace(config, output_words=2100, decoder_layers=1) for name, config in ABLATIONS.items()}
    monkeypatch.setattr(ablations, "ABLATIONS", small)
    monkeypatch.setattr(ablations, "STEPS", 1)
    monkeypatch.setattr(ablations, "BATCH_TOKENS", 200)
    rows = ablations.table(pipeline, data, None, tmp_path)
    assert [row["network"] for row in rows] == list(ABLATIONS) and all(row["nats a token"] > 0 for row in rows)


@pytest.mark.parametrize("answer_tags", [True, False])
def test_without_type_ids_the_answers_place_makes_no_difference(tiny_generator, tokenizer, article, answer_tags):
    network = tiny_generator(jolt=0.1, tags_in_encoder=True, answer_tags=answer_tags)
    prompts = [Prompt(Kind.SHORT, article.sentences[0], span) for span in ((0, 3), (12, 17))]
    memory = network.encode(Batch.of(Framer(article, tokenizer).contexts(prompts, 400, 1), torch.device("cpu")))
    assert torch.allclose(*memory.pointer_keys, atol=1e-6) != answer_tags
