"""Names resolve by a table, and every connection goes to this test's loopback server, whichever IP it asked for."""

import contextlib
import datetime
import gzip
import socket
import ssl
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpcore
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from demo.intake.fetch import Network, fetch
from demo.intake.sources import article_from_address
from model.errors import FivewsError

PUBLIC = "11.22.33.44"  # never dialled
HOME = "http://news.example/"


class Site(httpcore.SyncBackend):
    def __init__(self):
        self.names = {"news.example": [PUBLIC], "inside.example": ["10.0.0.9"]}
        self.pages = {}  # path: the chunks of the whole reply
        self.dialled, self.requests = [], []
        self.pause = 0.0
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.requests.append(self.headers)
                with contextlib.suppress(OSError):
                    for chunk in site.pages[self.path]:
                        self.wfile.write(chunk)
                        time.sleep(site.pause)

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)

    def resolve(self, host):
        with contextlib.suppress(OSError):  # as the system's resolver reads "2130706433" and "0x7f.1"
            return [socket.inet_ntoa(socket.inet_aton(host))]
        return [host] if ":" in host else self.names.get(host, [])

    def connect_tcp(self, host, port, timeout=None):
        self.dialled.append((host, port))
        return super().connect_tcp("127.0.0.1", self.server.server_port, timeout)

    def serve(self, path, body=b"", status=200, **headers):
        lines = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
        self.pages[path] = [f"HTTP/1.0 {status} X\r\n{lines}\r\n".encode(), body]

    def network(self, seconds=10):
        return Network(self.resolve, self, seconds)

    def refusal(self, address=HOME, seconds=10):
        with pytest.raises(FivewsError) as caught:
            article_from_address(address, self.network(seconds))
        return str(caught.value)


@pytest.fixture
def site(own_ports):
    site = Site()
    own_ports.add(site.server.server_port)
    threading.Thread(target=site.server.serve_forever, args=(0.01,), daemon=True).start()
    yield site
    site.server.shutdown()
    site.server.server_close()


def test_an_article_behind_a_redirect_that_sets_a_cookie(site, story, paragraphs):
    markup = f"<html><title>{story.title}</title><body><article><p>{'<p>'.join(paragraphs)}"
    site.serve("/", status=302, Location="/story", Set_Cookie="seen=1")
    site.serve(
        "/story",
        gzip.compress(markup.encode("cp1252")),
        Content_Type="text/html; charset=latin1",
        Content_Encoding="gzip",
    )
    article = article_from_address(HOME, site.network())
    assert (article.title, article.text, article.url) == (story.title, story.text, HOME + "story")
    assert site.dialled == [(PUBLIC, 80)] * 2
    assert (site.requests[1]["Host"], site.requests[1]["Cookie"]) == ("news.example", "seen=1")


def test_plain_text(site, story):
    site.serve("/", story.text.encode(), Content_Type="text/plain")
    assert article_from_address(HOME, site.network()).text == story.text


NOT_PUBLIC = """inside.example 127.0.0.1 127.1 2130706433 0x7f.1 0.0.0.0 10.1.2.3 172.16.0.9 192.168.0.9 169.254.0.9
    100.64.0.9 192.0.0.9 224.0.0.9 [::1] [::] [::ffff:127.0.0.1] [::ffff:b16:212c] [::127.0.0.1] [64:ff9b::7f00:1]
    [2002:7f00:1::] [2001::9] [fe80::9] [fc00::9] [fec0::9] [ff02::9]"""


def test_no_private_address_is_dialled_however_spelled(site):
    for host in NOT_PUBLIC.split():
        assert "private" in site.refusal(f"http://{host}/"), host
    site.names["news.example"].append("127.0.0.1")
    assert "private" in site.refusal()
    assert site.dialled == []


@pytest.mark.parametrize(
    ("address", "reason"),
    [
        ("http://inside.example/", "private"),
        ("http://[::ffff:10.0.0.9]/", "private"),
        ("http://news.example:8080/", "usual ports"),
        ("https://news.example:80/", "usual ports"),
        ("ftp://news.example/", "Only http"),
        ("file:///story.txt", "Only http"),
        ("http://me:secret@news.example/", "password"),
        ("http://nowhere.example/", "No site"),
        ("http://[bad/", "valid|No site"),
        ("http://news.example:port/", "valid"),
        ("javascript:alert(1)", "Only http|valid"),
    ],
)
def test_the_rules_hold_for_a_redirect_too(site, address, reason):
    site.serve("/", status=301, Location=address)
    for start in (address, HOME):
        with pytest.raises(FivewsError, match=reason):
            fetch(start, site.network())
    assert site.dialled == [(PUBLIC, 80)]


def test_a_name_that_changes_its_address_gains_nothing(site):
    answers = iter([[PUBLIC], ["127.0.0.1"]])
    site.resolve = lambda host: next(answers)
    site.serve("/", status=302, Location="/again")
    assert "private" in site.refusal()
    assert site.dialled == [(PUBLIC, 80)]


def test_five_redirects_at_most(site):
    site.serve("/0", b"here")
    for step in range(1, 7):
        site.serve(f"/{step}", status=307, Location=f"/{step - 1}")
    assert fetch(HOME + "5", site.network()).data == b"here"
    assert "more than 5 times" in site.refusal(HOME + "6")


@pytest.mark.parametrize(("status", "reason"), [(403, "refuses"), (404, "no page"), (429, "too many"), (503, "error")])
def test_each_status_has_its_message(site, status, reason):
    site.serve("/", status=status)
    message = site.refusal()
    assert reason in message and str(status) in message


@pytest.mark.parametrize(
    ("body", "headers", "reason"),
    [
        (b"a" * (10**7 + 1), {}, "10 MB"),
        (b"", {"Content_Length": 10**9}, "10 MB"),
        (gzip.compress(b"a" * 10**6) * 1000, {"Content_Encoding": "gzip"}, "10 MB"),
        (b"abc", {"Content_Encoding": "br"}, "compression"),
        (b"<p>cut", {"Content_Length": 999}, "broke off"),
        (b"%PDF-1.7", {"Content_Type": "application/pdf"}, "PDF"),
        (b"GIF89a", {"Content_Type": "text/html"}, "image"),
        (b"{}", {"Content_Type": "application/json"}, "data file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_body(site, body, headers, reason):
    site.serve("/", body, **headers)
    assert reason in site.refusal()


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n"], ids=["headers", "body"])
def test_dripping_bytes_does_not_stretch_the_deadline(site, start):
    site.pages["/"], site.pause = [start, *[b"a"] * 200], 0.05
    started = time.monotonic()
    assert "timed out" in site.refusal(seconds=0.4)
    assert time.monotonic() - started < 4


def test_a_slow_resolver_is_under_the_deadline_too(site):
    released = threading.Event()
    site.resolve = lambda host: released.wait(10) and []
    assert "timed out" in site.refusal(seconds=0.2)
    released.set()


def test_the_certificate_is_checked_against_the_name(site, tmp_path, monkeypatch):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=news.example"), datetime.timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("news.example")]), critical=False)
    pem, path = serialization.Encoding.PEM, tmp_path / "site.pem"
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(private + builder.sign(key, hashes.SHA256()).public_bytes(pem))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    site.server.socket = context.wrap_socket(site.server.socket, server_side=True)
    site.serve("/", b"here", Content_Length=4)
    site.names["other.example"] = [PUBLIC]

    assert "certificate" in site.refusal("https://news.example/")
    monkeypatch.setenv("SSL_CERT_FILE", str(path))
    assert fetch("https://news.example/", site.network()).data == b"here"
    assert "certificate" in site.refusal("https://other.example/")
    assert set(site.dialled) == {(PUBLIC, 443)}
