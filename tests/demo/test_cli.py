import json
import os
import subprocess
import sys

import pytest

from demo import commands
from demo.cli import main


@pytest.fixture
def fivews(pipeline, capsys, monkeypatch):
    """Runs a command in this process, on the models that are already loaded."""
    monkeypatch.setattr(commands, "load_pipeline", lambda weights, device: pipeline)

    def run(*arguments):
        return main([str(argument) for argument in arguments]), *capsys.readouterr()

    return run


@pytest.fixture
def story(tmp_path, brief):
    path = tmp_path / "story.txt"
    path.write_text(f"Orrin closes its only bridge\n\n{brief}", "utf-8")
    return path


def in_a_new_process(*arguments, flags=(), **environment):
    command = [sys.executable, *flags, "-m", "demo.cli", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_suggest_prints_the_documented_json(fivews, story, brief):
    status, out, _ = fivews("suggest", story, "--count", 2, "--json")
    row = json.loads(out)
    assert (status, row["id"], row["title"], row["text"]) == (0, str(story), "Orrin closes its only bridge", brief)
    assert len(row["questions"]) == 2 and row["seconds"] > 0
    for question in row["questions"]:
        assert question.keys() >= {"question", "answer", "answerability", "granularity"}
        answer = question["answer"]
        assert answer["text"] == brief[slice(*answer["span"] or answer["passage"])]


def test_ask_reads_standard_input_and_prints_for_people(fivews, story, monkeypatch):
    with story.open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        status, out, _ = fivews("ask", "-", "-q", "When was the bridge built?", "-q", "Who won the tennis final?")
    assert status == 0 and "> 1931" in out and "The article doesn't answer this." in out


def test_a_bad_row_is_reported_and_the_rest_go_on(fivews, brief, tmp_path):
    good = json.dumps({"id": "a", "text": brief, "questions": [{"question": "When was the bridge built?"}]})
    (tmp_path / "rows.jsonl").write_text("\n".join([good, "{", json.dumps({"id": "b", "text": brief}), good]))
    status, out, _ = fivews("ask", tmp_path / "rows.jsonl", "--json")
    first, broken, unasked, last = map(json.loads, out.splitlines())
    assert status == 1 and first["questions"] == last["questions"] != []
    assert "line 2" in broken["error"].lower() and unasked["id"] == "b" and "-q" in unasked["error"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [(None, "no file"), ("", "no text"), ("Just a few words.", "only 4 words"), ("Мост закрыт. " * 40, "English")],
)
def test_bad_input_gets_one_sentence(fivews, tmp_path, text, cause):
    if text is not None:
        (tmp_path / "a.txt").write_text(text, "utf-8")
    status, out, error = fivews("suggest", tmp_path / "a.txt")
    assert (status, out, error.count("\n")) == (1, "", 1) and cause in error


def test_nothing_that_a_terminal_would_obey_is_printed(fivews, brief, tmp_path):
    attack = "\x1b]0;owned\x07\x1b[2J\x9b31m\u202e"
    rows = [{"id": attack, "title": title, "text": text} for title in ("", attack) for text in (attack + brief, "")]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    _, out, error = fivews("ask", tmp_path / "rows.jsonl", tmp_path / f"{attack}.txt", "-q", f"Why{attack}?")
    assert "Why" in out and not set(out + error) & set("\x1b\x07\x9b\u202e")


@pytest.mark.parametrize("command", ["--help", "--version", "extract"])
def test_quick_commands_import_neither_torch_nor_gradio(story, command):
    done = in_a_new_process(command, story, flags=("-X", "importtime"))
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and done.stdout and "argparse" in imported and not imported & {"torch", "gradio"}


def test_with_no_network_the_first_start_names_the_missing_model(story, tmp_path):
    done = in_a_new_process("suggest", story, HF_HUB_CACHE=str(tmp_path / "empty"), HF_HUB_OFFLINE="1")
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "hf download intfloat/e5-small-v2" in done.stderr


@pytest.mark.parametrize(("option", "cause"), [("--device", "no device"), ("--weights", "not a fivews weights file")])
def test_a_wrong_option_is_explained(story, capsys, option, cause):
    assert main(["suggest", str(story), option, "nowhere"]) == 1
    assert cause in capsys.readouterr().err
