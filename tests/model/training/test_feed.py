import gzip
import json
import random
from itertools import chain, islice

from model.training import own_labels, reader_examples
from model.training.datasets import wikipedia_questions, write_rows
from model.training.feed import Shard
from model.training.own_labels import training_votes, typed_questions


def test_the_workers_share_out_each_epoch():
    pools = (Shard(0, worker, 3).pools(range(12), 2, random.Random(0)) for worker in range(3))
    assert sorted(chain.from_iterable(pool for its in pools for pool in islice(its, 2))) == list(range(12))


def test_a_worker_with_no_rows_of_its_own_does_not_wait_for_ever():
    assert next(Shard(0, 5, 14).pools(["only"], 2, random.Random(0))) == ["only"]


def test_a_question_full_of_spaces_is_tidied(data):
    row = {"title": "", "context": "A ferry carries people.", "kind": "long", "question": f"What{' ' * 9000}carries?"}
    (data / "qa" / "spaced.jsonl.gz").write_bytes(gzip.compress(json.dumps(row).encode()))
    assert wikipedia_questions(data, "spaced")[0].labels[0].question == "What carries?"


def test_our_own_labels_join_the_data_folders_articles(data, article, pipeline, tmp_path, monkeypatch):
    monkeypatch.setattr(own_labels, "LABELS", tmp_path)
    year = article.text.index("1931")
    typed = {"kind": "short", "question": "how old is it", "passage": article.sentences[4], "span": [year, year + 4]}
    rows = [{"id": name, "headline": False, "questions": [typed]} for name in ("orrin", "not in the folder")]
    write_rows(own_labels.labels_file("typed.train"), rows)
    votes = {"question": "Is it safe?", "votes": [{"vote": "no", "passage": article.sentences[0]}]}
    write_rows(
        own_labels.labels_file("votes.train"),
        [{"id": "orrin", "sentences": article.sentences[:1], "questions": [votes]}],
    )

    (row,) = typed_questions(data)
    windower = pipeline.reader.windower(row.article)
    (example,) = reader_examples.typed_examples(windower, row.labels[0], random.Random(0))
    assert windower.tokenizer.decode(example.window.ids[example.start : example.end + 1]) == " 1931"
    assert [(label.kind, label.question) for label in training_votes(data)[-1].labels] == [("no", "Is it safe?")]
