"""`fivews votes`."""

import json

import pytest

from demo import commands
from demo.cli import main

QUESTION = "Is the ferry safe?"


@pytest.fixture
def votes(pipeline, monkeypatch, tmp_path, capsys, brief, dispute):
    """Runs the command in a folder of two stories and a batch, and gives its status and output."""
    monkeypatch.setattr(commands, "load_pipeline", lambda *_: pipeline)
    monkeypatch.chdir(tmp_path)
    rows = [
        {"id": "mixed", "text": dispute, "questions": [{"question": QUESTION}, {"question": "Who is the mayor?"}]},
        {"id": "again", "text": dispute, "questions": [{"question": QUESTION}]},
        {"id": "unasked", "text": brief},
    ]
    for name, text in {"a.txt": brief, "b.txt": dispute, "rows.jsonl": "\n".join(map(json.dumps, rows))}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")

    def run(*arguments):
        status, output = main(["votes", *arguments]), capsys.readouterr()
        return status, list(map(json.loads, output.out.splitlines())) if "--json" in arguments else output

    return run


def test_one_line_covers_all_sources_and_a_missing_one_is_reported(votes):
    status, (failure, row) = votes("a.txt", "gone.txt", "b.txt", "-q", QUESTION, "--json")
    assert (status, failure["id"]) == (1, "gone.txt")
    texts, (question,) = {source["id"]: source["text"] for source in row["sources"]}, row["questions"]
    sides = [vote["vote"] for vote in question["votes"]]
    assert list(texts) == ["a.txt", "b.txt"]
    assert question["tally"] == {side: sides.count(side) for side in ("yes", "no", "neutral")}
    assert [vote["vote"] for vote in question["votes"] if vote["source"] == "b.txt"] == ["yes", "yes", "no"]
    assert all(vote["text"] == texts[vote["source"]][slice(*vote["passage"])] for vote in question["votes"])


def test_without_a_question_each_row_is_tallied_alone(votes):
    status, (mixed, again, unasked) = votes("rows.jsonl", "--json")
    assert status == 1
    assert mixed["questions"][0]["tally"] == again["questions"][0]["tally"] == {"yes": 2, "no": 1, "neutral": 0}
    assert "`ask`" in mixed["questions"][1]["error"]
    assert "-q" in unasked["error"]


def test_for_people(votes):
    status, output = votes("b.txt", "-q", QUESTION, "-q", "Do penguins enjoy opera?")
    assert status == 0
    assert f"[{'+' * 20}{'-' * 10}] 2 for, 1 against, 0 neutral" in output.out
    assert "Against\n    > But the pilots' union" in output.out
    assert "not what is true" in output.out
    assert "opera?\n  No passage takes a side on this.\n" in output.out


def test_another_kind_of_question_is_sent_to_ask(votes):
    status, output = votes("a.txt", "-q", "Why did the bridge close?")
    assert (status, output.out) == (1, "")
    assert "use `ask`" in output.err
