"""The API, through the clients that people use."""

import asyncio
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client

from model.segment import make_article

QUESTIONS = ["Why was the bridge closed?", "How much will the repairs cost?"]


@pytest.fixture(scope="module")
def expected(pipeline, brief):
    article = make_article(brief)
    return {"suggest": pipeline.suggest(article, 2).as_json(), "ask": pipeline.ask(article, QUESTIONS).as_json()}


@pytest.fixture(scope="module")
def client(running_server):
    client = Client(running_server, verbose=False, analytics_enabled=False)
    yield client
    client.close()


def assert_row(row, expected):
    assert list(row) == ["id", "title", "text", "seconds", "questions"]
    assert row["seconds"] > 0
    assert row["questions"]
    assert row == {"id": "text", "seconds": row["seconds"], **expected}


def curl(*arguments):
    command = ["curl", "--silent", "--noproxy", "*", "-H", "Content-Type: application/json", *arguments]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode()


@pytest.fixture(scope="module")
def count(brief, dispute):
    return {"sources": [brief, dispute], "question": "Is the ferry safe?"}


@pytest.fixture(scope="module")
def assert_tally(pipeline, count):
    tally = pipeline.voter.tally(count["question"], [make_article(text) for text in count["sources"]])

    def check(row):
        assert row["questions"] == [tally.as_json(["text 1", "text 2"])]
        assert [source["text"] for source in row["sources"]] == count["sources"]

    return check


def test_curl(server, brief, expected, count, assert_tally):
    assert_tally(json.loads(curl(f"{server}api/votes", "-d", json.dumps(count))))
    for name, arguments in (("suggest", {"count": 2}), ("ask", {"questions": QUESTIONS})):
        row = json.loads(curl(f"{server}api/{name}", "-d", json.dumps({"source": brief, **arguments})))
        assert_row(row, expected[name])


def test_curl_in_gradios_two_steps_may_leave_defaults_out(server, brief, expected):
    event = json.loads(curl(f"{server}gradio_api/call/suggest", "-d", json.dumps({"data": [brief, 2]})))["event_id"]
    stream = curl(f"{server}gradio_api/call/suggest/{event}")
    assert_row(json.loads(stream.partition("event: complete\ndata: ")[2])[0], expected["suggest"])


def test_gradio_client(server, client, brief, expected, count, assert_tally):
    assert_tally(client.predict(**count, api_name="/votes"))
    with pytest.raises(AppError, match="use `ask`"):
        client.predict(sources=[brief], question=QUESTIONS[0], api_name="/votes")
    assert_row(client.predict(source=brief, count=2, api_name="/suggest"), expected["suggest"])
    assert_row(client.predict(source=brief, questions=QUESTIONS, api_name="/ask"), expected["ask"])
    with pytest.raises(AppError, match="only 3 words"):
        client.predict(source="Far too short.", api_name="/suggest")
    with pytest.raises(AppError, match="count"):
        client.predict(source=brief, count=0, api_name="/suggest")


def test_mcp(server, brief, expected, count, assert_tally):
    async def converse():
        async with (
            streamable_http_client(f"{server}gradio_api/mcp/") as (read, write, _),
            ClientSession(read, write) as mcp,
        ):
            await mcp.initialize()
            return (
                (await mcp.list_tools()).tools,
                await mcp.call_tool("suggest", {"source": brief, "count": 2}),
                await mcp.call_tool("ask", {"source": brief, "questions": QUESTIONS}),
                await mcp.call_tool("votes", count),
                await mcp.call_tool("suggest", {"source": "Far too short."}),
            )

    with ThreadPoolExecutor() as thread:  # Playwright may hold this thread's event loop
        tools, suggested, asked, counted, refused = thread.submit(asyncio.run, converse()).result()
    assert {tool.name: tool.inputSchema["required"] for tool in tools} == {
        "suggest": ["source"],
        "ask": ["source", "questions"],
        "votes": ["sources", "question"],
    }
    assert all("news article" in tool.description for tool in tools)
    assert_row(json.loads(suggested.content[0].text), expected["suggest"])
    assert_row(json.loads(asked.content[0].text), expected["ask"])
    assert_tally(json.loads(counted.content[0].text))
    assert refused.isError
    assert "only 3 words" in refused.content[0].text


def test_an_address_is_fetched_and_is_the_id(http, story_address):
    row = http.post("api/ask", json={"source": story_address, "questions": QUESTIONS[:1]}).json()
    assert (row["id"], row["title"]) == (story_address, "Orrin closes its only bridge")


@pytest.mark.parametrize(
    ("path", "body", "said"),
    [
        ("api/suggest", {"source": ""}, "no text"),
        ("api/suggest", {"source": "https://nowhere.example/story"}, "No site of that name"),
        ("api/suggest", {"source": "Lone \ud800 surrogate"}, "words"),
        ("api/suggest", {"source": "word " * 50_001}, "50,000 words"),
        ("api/suggest", {"source": "text", "focus": "wide"}, "focus"),
        ("api/suggest", {"count": 3}, "source"),
        ("api/ask", {"source": "text", "questions": []}, "questions"),
        ("api/ask", {"source": "text", "questions": ["Why?"] * 21}, "at most 20"),
        ("api/votes", {"sources": ["word " * 40, "Too short."], "question": "Is it?"}, "Source 2: The text has only"),
        ("api/votes", {"sources": ["word " * 40], "question": "Why?"}, "use `ask`"),
        ("api/votes", {"sources": ["text"] * 11, "question": "Is it?"}, "at most 10"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_sentence(http, path, body, said):
    reply = http.post(path, content=json.dumps(body), headers={"Content-Type": "application/json"})
    assert reply.status_code == 422
    assert said in reply.json()["error"]
