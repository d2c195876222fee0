"""One pipeline with the shipped weights, and one server around it, for the whole run."""

from functools import partial

import httpcore
import httpx
import pytest


@pytest.fixture(scope="session")
def pipeline():
    from model.pipeline import Pipeline

    return Pipeline()


@pytest.fixture(scope="session")
def engine(pipeline):
    from demo.engine import Engine

    engine = Engine()
    engine.load(lambda: pipeline)
    return engine


@pytest.fixture(scope="session")
def running_server(engine):
    from demo.page.server import Server

    server = Server(engine)
    yield server.start(host=None, port=None)
    server.get_blocks().close(verbose=False)


@pytest.fixture
def news_site(monkeypatch):
    """The server's whole outside world: news.example, which sends what it is given. No socket is opened."""
    from demo.intake import fetch

    replies = []

    def publish(body, status="200 OK"):
        data = body.encode()
        head = f"HTTP/1.1 {status}\r\nContent-Type: text/html; charset=utf-8\r\nContent-Length: {len(data)}\r\n\r\n"
        replies[:] = [head.encode(), data]
        return "https://news.example/story"

    def resolve(host):
        return ["93.184.216.34"] if host == "news.example" else []

    monkeypatch.setattr(fetch, "Network", partial(fetch.Network, resolve, httpcore.MockBackend(replies)))
    return publish


@pytest.fixture
def server(running_server, news_site):
    """The page's address, ending in a slash."""
    return running_server


@pytest.fixture
def http(server):
    with httpx.Client(base_url=server, timeout=120) as client:
        yield client


@pytest.fixture
def gradio_call(http):
    """Gradio's two-step HTTP call, giving its stream of events."""

    def call(name, *arguments):
        event = http.post(f"gradio_api/call/{name}", json={"data": arguments}).json()["event_id"]
        return http.get(f"gradio_api/call/{name}/{event}").text

    return call


@pytest.fixture(scope="session")
def brief():
    """A short article, quick to read. The flag is two code points and four UTF-16 units."""
    return (
        "The town of Orrin 🇳🇴 closed its only bridge on Monday because inspectors found deep cracks in its piers. "
        "Repairs will cost $3 million and take six months.\n\n"
        "Mayor Lena Voskuijlen said that a free ferry would carry people across the river until the work is done. "
        "Shop owners fear that they will lose customers, since the nearest other bridge is 20 miles away.\n\n"
        "The bridge was built in 1931 and carries about 4,000 vehicles a day. "
        "Engineers blame the damage on last winter's floods, which washed away the riverbed around the piers."
    )


@pytest.fixture(scope="session")
def dispute():
    """Another report of the brief's story. Asked "Is the ferry safe?", two paragraphs say yes and one says no."""
    return (
        "The ferry is safe, according to the inspectors who examined it last week.\n\n"
        "Mayor Lena Voskuijlen agreed that the ferry is completely safe and said that it had passed every test.\n\n"
        "But the pilots' union disputes that, and said that the ferry is not safe because its hull leaks.\n\n"
        "The town library will hold its book sale on Saturday."
    )


@pytest.fixture
def story_address(news_site, brief):
    paragraphs = "".join(f"<p>{paragraph}</p>" for paragraph in brief.split("\n\n"))
    title = "Orrin closes its only bridge"
    return news_site(f"<html><head><title>{title}</title></head><body><article><h1>{title}</h1>{paragraphs}</article>")
