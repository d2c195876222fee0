"""What a stranger can't make the server do."""

import json
import tempfile

import pytest

from demo import guard
from model.limits import MAX_SOURCE_BYTES


def test_a_typed_path_is_never_read(http, gradio_call, brief, tmp_path):
    path = tmp_path / "private.txt"
    path.write_text(brief, encoding="utf-8")
    as_file = {"path": str(path), "meta": {"_type": "gradio.FileData"}}
    replies = [
        *(http.post("api/suggest", json={"source": typed}) for typed in (str(path), path.as_uri())),
        http.post("page/article", json={"typed": str(path)}),
        http.post("page/file", params={"name": str(path)}),
        http.get("page/sample", params={"number": str(path)}),
        http.get(f"gradio_api/file={path}"),
        http.get(f"page/web/{path}"),
        http.get("page/web/%2e%2e/samples/1-local.txt"),
    ]
    assert [reply.status_code for reply in replies] == [422] * 5 + [404] * 3
    assert "send a file's text" in gradio_call("suggest", as_file)
    assert "send a file's text" in gradio_call("ask", brief, [as_file])


@pytest.mark.parametrize(
    "path", ["gradio_api/upload", "gradio_api/component_server", "config?deep_link=x", "monitoring"]
)
def test_gradios_other_routes_are_closed(http, path):
    assert http.post(path).json() == http.get(path).json() == {"error": "There is nothing at this address."}


def test_an_upload_past_the_limit_is_refused_with_or_without_a_declared_length(http):
    for content in (b"x" * (MAX_SOURCE_BYTES + 1), (b"x" * 1_000_000 for _ in range(11))):
        reply = http.post("page/file", params={"name": "big.txt"}, content=content)
        assert (reply.status_code, reply.json()) == (413, {"error": guard.TOO_LARGE})


def test_each_visitor_has_a_rate_limit_of_their_own(http, monkeypatch):
    def status(visitor):  # a proxy on loopback is trusted to name its client
        return http.post("page/article", json={"typed": ""}, headers={"X-Forwarded-For": visitor}).status_code

    monkeypatch.setattr(guard, "MAX_REQUESTS_A_MINUTE", 3)
    monkeypatch.setattr(guard, "current_minute", lambda: -1)
    assert [status("203.0.113.1") for _ in range(4)] == [422, 422, 422, 429]
    assert status("203.0.113.2") == 422
    assert [status("127.0.0.1") for _ in range(4)] == [422] * 4
    monkeypatch.setattr(guard, "current_minute", lambda: -2)
    assert status("203.0.113.1") == 422


def test_no_article_is_logged_or_left_on_disk(http, gradio_call, pipeline, brief, monkeypatch, tmp_path, capfd, caplog):
    def crash(article, *_):
        raise KeyError(article.text)

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(pipeline, "suggest", crash)
    padded = brief + " " * 400_000
    assert http.post("page/file", params={"name": "a.txt"}, content=padded.encode()).json()["text"] == brief
    assert "fault of its own" in http.post("api/suggest", json={"source": brief}).json()["error"]
    assert "fault of its own" in gradio_call("suggest", brief)
    assert "event: error" in gradio_call("ask", brief)
    assert "event: complete" in gradio_call("ask", brief, ["Who is Voskuijlen?"], brief)
    assert http.post("api/ask", json={"source": [brief]}).status_code == 422
    assert http.get("", params={"url": "https://news.example/Voskuijlen"}).status_code == 200

    logged = [record.getMessage() for record in caplog.records if record.name != "httpx"]
    assert any("KeyError" in message for message in logged)
    assert "Voskuijlen" not in json.dumps([*capfd.readouterr(), *logged])
    assert list(tmp_path.iterdir()) == []
