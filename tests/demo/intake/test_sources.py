import gzip
import json
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from demo.intake.sources import Failure, Item, article_from_file, read_sources
from model.errors import FivewsError
from model.limits import MAX_SOURCE_BYTES


def read(path, data):
    path.write_bytes(data)
    return list(read_sources([str(path)]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["story.txt", "STORY.MD", "story.txt.gz", "story"])
def test_saved_text(tmp_path, story, name, encoding):
    data = f"{story.title}\n\n{story.text}\n".replace("\n", "\r\n").encode(encoding)
    assert read(tmp_path / name, gzip.compress(data) if ".gz" in name else data) == [Item(str(tmp_path / name), story)]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"%PDF-1.7 and so on", "PDF"),
        (b"\x89PNG\r\n\x1a\n", "image"),
        (b"\xff\xd8\xff\xe0", "image"),
        (b"PK\x03\x04", "document"),
        (bytes(range(256)) * 4, "binary"),
        (b"", "no text"),
        (gzip.compress(b"cut short " * 99)[:-12], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_an_article_says_what_it_is(tmp_path, data, reason):
    with pytest.raises(FivewsError, match=reason):
        article_from_file("story.txt", data)
    assert reason in read(tmp_path / "story.txt", data)[0].error


def test_a_gzip_bomb_is_refused_in_little_memory(tmp_path):
    bomb = gzip.compress(b"a" * 10**6) * 2000
    tracemalloc.start()
    try:
        with pytest.raises(FivewsError, match="10 MB"):
            article_from_file("story.txt.gz", bomb)
        assert "10 MB" in read(tmp_path / "story.txt.gz", bomb)[0].error
        assert tracemalloc.get_traced_memory()[1] < 5 * MAX_SOURCE_BYTES
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["rows.jsonl", "rows.JSONL.gz"])
def test_a_batch(tmp_path, story, name, encoding):
    row = {"id": 7, "title": story.title, "text": story.text, "questions": [{"question": " Why?\n"}]}
    data = (f"\r\n{json.dumps(row, ensure_ascii=False)}\r\n" * 2).encode(encoding)
    assert read(tmp_path / name, gzip.compress(data) if ".gz" in name else data) == [Item("7", story, ("Why?",))] * 2


def test_a_row_keeps_every_line_so_that_its_offsets_hold(tmp_path):
    text = "A headline\n\nAdvertisement\n\nThe **ferry** \u200bstopped."
    assert read(tmp_path / "rows.jsonl", json.dumps({"text": text}).encode())[0].article.text == text


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (b'{"text": ', "JSON"),
        (b"[" * 100_000, "JSON"),
        (b'["text"]', "JSON"),
        (b'{"text": "caf\xe9"}', "UTF-8"),
        (b'{"title": "No body"}', '"text"'),
        (b'{"text": "Hi.", "title": 3}', '"title"'),
        (b'{"text": " "}', "no text"),
        (b'{"text": "Hi.", "questions": [{}]}', '"questions"'),
        (b"x" * (MAX_SOURCE_BYTES + 9), "10 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_row_is_named_by_its_line_and_the_rest_go_on(tmp_path, row, reason):
    first, bad, last = read(
        tmp_path / "rows.jsonl", b'{"id": "a", "text": "A."}\n\n%s\n{"id": "b", "text": "B."}' % row
    )
    assert (first.id, last.article.text) == ("a", "B.")
    assert bad.error.startswith("Line 3 of") and reason in bad.error


def test_an_id_cannot_drive_the_terminal(tmp_path):
    (failure,) = read(tmp_path / "rows.jsonl", rb'{"id": "a\u001b[2J\ud800", "text": ""}')
    assert failure.id == "a\ufffd"


def test_a_failed_source_does_not_stop_the_next(tmp_path):
    (tmp_path / "good.txt").write_text("The ferry stopped.")
    missing, folder, address, good = read_sources(
        ["missing.txt", str(tmp_path), "news.example/a", f"{tmp_path}/good.txt"]
    )
    assert isinstance(missing, Failure) and "no file named missing.txt" in missing.error
    assert "folder" in folder.error
    assert "No site" in address.error
    assert good.article.text == "The ferry stopped."


def test_standard_input_and_no_heavy_import(paragraphs):
    script = (
        "import sys; from demo.intake.sources import read_sources;"
        "print([len(item.article.paragraphs) for item in read_sources(['-'])], {'torch', 'gradio'} & set(sys.modules))"
    )
    for given, printed in (
        (f"<html><body><p>{'<p>'.join(paragraphs)}", b"[6] set()"),
        ('{"text": "A."}\n{"text": "B.\\n\\nC."}', b"[1, 2] set()"),
    ):
        root = Path(__file__).parents[3]
        done = subprocess.run([sys.executable, "-c", script], input=given.encode(), capture_output=True, cwd=root)
        assert (done.stdout.strip(), done.stderr) == (printed, b"")


def test_threads_do_not_mix_up_pages(paragraphs):
    texts = [[*paragraphs, f"That is all that there is to say about ferry number {number}."] for number in range(16)]
    pages = [f"<html><body><article><p>{'<p>'.join(text)}".encode() for text in texts]
    with ThreadPoolExecutor(8) as pool:
        articles = list(pool.map(lambda page: article_from_file("page.html", page), pages))
    assert [article.text.split("\n\n") for article in articles] == texts
