import gzip
import json

import pytest

from demo.cli import main
from model import weights
from model.training import jobs, paper
from model.training.natural_questions import natural_questions

PAGE = (
    "<H1> Orrin Bridge </H1> <P> The Orrin Bridge was built in 1931 by the county . It carries the only road . </P> "
    "<Table> <Tr> <Td> Length </Td> <Td> 90 m </Td> </Tr> </Table>"
)
TOKENS = PAGE.split()
PARAGRAPH = "The Orrin Bridge was built in 1931 by the county . It carries the only road ."


def tokens_from(first, last):
    return {"start_token": TOKENS.index(first), "end_token": TOKENS.index(last) + 1}


def row(question, long_answer, *short_answers, simplified):
    page = (
        {"document_text": PAGE, "document_url": "https://wiki.example/w/index.php?title=Orrin_Bridge&amp;oldid=1"}
        if simplified
        else {
            "document_title": "Orrin Bridge",
            "document_tokens": [{"token": t, "html_token": "<" in t} for t in TOKENS],
        }
    )
    annotation = {"long_answer": long_answer, "short_answers": short_answers, "yes_no_answer": "NONE"}
    return {**page, "question_text": question, "annotations": [annotation]}


def official_folder(tmp_path, *, simplified):
    whole = tokens_from("<P>", "</P>")
    rows = [
        row("what is the orrin bridge for", whole, simplified=simplified),
        row("when was the orrin bridge built", whole, tokens_from("1931", "1931"), simplified=simplified),
        row("how long is the orrin bridge", tokens_from("<Table>", "</Table>"), simplified=simplified),
        row("who paints the orrin bridge", {"start_token": -1, "end_token": -1}, simplified=simplified),
    ]
    path = tmp_path / "nq" / ("v1.0-simplified-nq-train.jsonl.gz" if simplified else "v1.0/train/nq-train-00.jsonl.gz")
    path.parent.mkdir(parents=True)
    path.write_bytes(gzip.compress("".join(json.dumps(r) + "\n" for r in rows).encode()))
    return tmp_path / "nq"


@pytest.mark.parametrize("simplified", [True, False])
def test_official_rows_become_pairs_where_a_paragraph_answers(tmp_path, simplified):
    (short,), (long,) = natural_questions(official_folder(tmp_path, simplified=simplified))
    assert (short.article.title, short.article.text) == ("Orrin Bridge", PARAGRAPH)
    assert short.article.slice(short.labels[0].span) == "1931"
    assert (long.labels[0].kind, long.labels[0].question) == ("long", "what is the orrin bridge for")


def test_the_papers_preset_trains_on_official_files_and_the_product_runs_on_it(tmp_path, brief, capsys):
    data, out, story = official_folder(tmp_path, simplified=False), tmp_path / "out", tmp_path / "story.txt"
    assert main(["train", str(data), "--preset", "paper", "--steps", "3", "--out", str(out)]) == 0
    header = weights.read_header(out / weights.GENERATOR_FILE)
    assert jobs.GeneratorConfig(**header["config"]) == paper.PAPER and header["runs"][0]["steps"] == 3

    story.write_text(brief)
    capsys.readouterr()
    assert main(["suggest", str(story), "--weights", str(out), "--json"]) == 0
    assert "questions" in json.loads(capsys.readouterr().out)
