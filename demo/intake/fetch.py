"""Download a page that a stranger named. This is the only code that opens a connection."""

import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import httpcore
import httpx

from demo.intake.addresses import is_public
from demo.intake.decoding import too_large, unpacked
from model.errors import FivewsError
from model.limits import FETCH_SECONDS, MAX_ADDRESS_CHARACTERS, MAX_REDIRECTS, MAX_SOURCE_BYTES

CONNECT_SECONDS = 5.0  # for each of a host's addresses, so that a dead one leaves time for the next
_USUAL_PORTS = {"http": 80, "https": 443}
_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; fivews)",
    "Accept": "text/html,application/xhtml+xml,text/plain;q=0.9,*/*;q=0.1",
    "Accept-Language": "en",
    "Accept-Encoding": "gzip",
}
_PASTE = "open the article in a browser and paste its text."
_STATUS_MESSAGES = {
    401: f"The site asks for a login (HTTP 401): {_PASTE}",
    402: f"The site asks for payment (HTTP 402): {_PASTE}",
    403: f"The site refuses automated readers (HTTP 403): {_PASTE}",
    404: "The site has no page at that address (HTTP 404): check the address.",
    410: "The site has removed that page (HTTP 410): look for another copy.",
    429: f"The site has had too many requests (HTTP 429): wait a while, or {_PASTE}",
}


def resolve_host(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


@dataclass(frozen=True)
class Network:
    """The outside world. Tests pass their own; the rules on addresses apply to any."""

    resolve: Callable[[str], Sequence[str]] = resolve_host
    backend: httpcore.NetworkBackend = field(default_factory=httpcore.SyncBackend)
    seconds: float = FETCH_SECONDS


@dataclass(frozen=True)
class Download:
    url: str  # after redirects
    content_type: str
    data: bytes


def fetch(address: str, network: Network | None = None) -> Download:
    network = network or Network()
    if len(address) > MAX_ADDRESS_CHARACTERS:
        raise FivewsError(f"The address is longer than the limit of {MAX_ADDRESS_CHARACTERS:,} characters: check it.")
    try:
        with httpx.Client(transport=_Transport(network), headers=_HEADERS, trust_env=False) as client:
            return _follow(client, client.build_request("GET", _checked(httpx.URL(address))))
    except (httpx.InvalidURL, httpx.RemoteProtocolError, httpcore.LocalProtocolError, ValueError):
        raise FivewsError("The address, or one that it redirects to, isn't a valid web address: check it.") from None
    except (httpcore.TimeoutException, TimeoutError):
        raise FivewsError(f"The site timed out after {network.seconds:g} seconds: try again, or {_PASTE}") from None
    except (httpcore.NetworkError, httpcore.ProtocolError) as error:
        if error.args and isinstance(error.args[0], ssl.SSLCertVerificationError):
            raise FivewsError("The site's security certificate can't be trusted: paste the article's text.") from None
        raise FivewsError("The site didn't answer, or broke off: check the address, or paste the text.") from None


def _follow(client: httpx.Client, request: httpx.Request) -> Download:
    # By hand, since httpx reads each redirect's body, however large.
    for _ in range(MAX_REDIRECTS + 1):
        with closing(client.send(request, stream=True)) as response:
            if response.next_request is None:
                return _download(response)
            request = response.next_request
            _checked(request.url)
    raise FivewsError(f"The address redirects more than {MAX_REDIRECTS} times: {_PASTE}")


def _checked(url: httpx.URL) -> httpx.URL:
    if url.scheme not in _USUAL_PORTS or url.port not in (None, _USUAL_PORTS[url.scheme]):
        raise FivewsError("Only http and https addresses on their usual ports are fetched: paste the article's text.")
    if url.userinfo:
        raise FivewsError("An address with a user name or a password isn't fetched: paste the article's text.")
    if not url.host:
        raise httpx.InvalidURL("no host")
    return url


def _download(response: httpx.Response) -> Download:
    status = response.status_code
    if not response.is_success:
        raise FivewsError(
            _STATUS_MESSAGES.get(status, f"The site gave an error (HTTP {status}): try again, or {_PASTE}")
        )
    if response.headers.get("Content-Encoding", "").lower() in ("br", "zstd", "deflate", "compress"):
        raise FivewsError(f"The site sent a kind of compression that wasn't asked for: {_PASTE}")
    if int(response.headers.get("Content-Length", "0").partition(",")[0]) > MAX_SOURCE_BYTES:
        raise too_large("page")
    data = bytearray()
    for chunk in response.iter_raw():  # raw, since httpx would inflate without a bound
        data += chunk
        if len(data) > MAX_SOURCE_BYTES:
            raise too_large("page")
    return Download(str(response.url), response.headers.get("Content-Type", ""), unpacked(bytes(data)))


class _Transport(httpx.BaseTransport):
    """httpx's own transport has no way to choose how connections are made."""

    def __init__(self, network: Network) -> None:
        self.pool = httpcore.ConnectionPool(httpx.create_ssl_context(), network_backend=_GuardedBackend(network))

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        url = request.url
        target = httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)
        answer = self.pool.handle_request(httpcore.Request("GET", target, headers=request.headers.raw))
        return httpx.Response(answer.status, headers=answer.headers, stream=_Body(answer))

    def close(self) -> None:
        self.pool.close()


@dataclass
class _Body(httpx.SyncByteStream):
    answer: httpcore.Response

    def __iter__(self) -> Iterator[bytes]:
        return self.answer.iter_stream()

    def close(self) -> None:
        self.answer.close()


class _GuardedBackend(httpcore.NetworkBackend):
    """Looks a name up once and connects to the very IP address that it checked, all before one deadline."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.deadline = time.monotonic() + network.seconds

    def seconds_left(self) -> float:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left

    def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> httpcore.NetworkStream:
        ips = self._look_up(host)
        if not all(map(is_public, ips)):
            raise FivewsError("That address leads to a private or local network, which isn't fetched: paste the text.")
        for ip in ips[:-1]:
            try:
                return self._connect(ip, port, min(CONNECT_SECONDS, self.seconds_left()))
            except (httpcore.ConnectError, httpcore.ConnectTimeout):
                continue
        return self._connect(ips[-1], port, self.seconds_left())

    def _connect(self, ip: str, port: int, seconds: float) -> httpcore.NetworkStream:
        return _TimedStream(self.network.backend.connect_tcp(ip, port, seconds), self.seconds_left)

    def _look_up(self, host: str) -> Sequence[str]:
        found: Future[Sequence[str]] = Future()

        def look_up() -> None:
            try:
                found.set_result(self.network.resolve(host))
            except (OSError, UnicodeError):
                found.set_result([])

        threading.Thread(target=look_up, daemon=True).start()  # getaddrinfo has no timeout of its own
        if ips := found.result(self.seconds_left()):
            return ips
        raise FivewsError("No site of that name was found: check the address and the connection, or paste the text.")


@dataclass
class _TimedStream(httpcore.NetworkStream):
    """Each wait gets only the time that is left, so a server that drips bytes gains nothing."""

    stream: httpcore.NetworkStream
    seconds_left: Callable[[], float]

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self.stream.read(max_bytes, self.seconds_left())

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self.stream.write(buffer, self.seconds_left())

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.NetworkStream:
        return _TimedStream(self.stream.start_tls(ssl_context, server_hostname, self.seconds_left()), self.seconds_left)

    def get_extra_info(self, info: str) -> Any:
        return self.stream.get_extra_info(info)

    def close(self) -> None:
        self.stream.close()
