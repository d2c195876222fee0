"""Articles from addresses, pasted text, files and batches."""

import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from demo.intake.addresses import as_address
from demo.intake.decoding import GZIP_MAGIC, decode, too_large, unpacked
from demo.intake.pasted import article_from_text
from demo.intake.rows import Failure, Item, printable, read_rows
from model.article import Article
from model.errors import FivewsError
from model.limits import MAX_SOURCE_BYTES
from model.segment import make_article

if TYPE_CHECKING:
    from demo.intake.fetch import Network

__all__ = ["Failure", "Item", "article_from_address", "article_from_file", "article_from_input", "read_sources"]

_PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
_MARKDOWN_SUFFIXES = (".md", ".markdown")
_BATCH_SUFFIXES = (".jsonl", ".ndjson")
_PAGE_START = re.compile(r"[\s\ufeff]*(?:(?:<\?xml[^>]*>|<!--[^>]*>)\s*)*<(?:!doctype html|html|head|body)\b", re.I)
_BATCH_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"')


def article_from_input(typed: str) -> Article:
    """What a visitor typed: an address, or pasted text. It is never taken for a path."""
    if len(typed) > MAX_SOURCE_BYTES:
        raise too_large("text")
    if address := as_address(typed):
        return article_from_address(address)
    return _article_from_page(typed) if _is_page(typed) else article_from_text(typed)


def article_from_address(address: str, network: "Network | None" = None) -> Article:
    from demo.intake.fetch import fetch

    download = fetch(address, network)
    text = decode(download.data, download.content_type)
    media_type = download.content_type.partition(";")[0].strip().lower()
    if media_type in ("text/plain", "text/markdown") and not _is_page(text):
        article = article_from_text(text, is_markdown=media_type == "text/markdown")
        return make_article(article.text, article.title, download.url)
    if media_type and "html" not in media_type and not _is_page(text):
        raise FivewsError("The address leads to a feed or a data file, not a web page: give the article's own address.")
    return _article_from_page(text, download.url)


def article_from_file(name: str, data: bytes) -> Article:
    """The name's suffix tells the format; without a known one, the content does."""
    suffix = _suffix(name)
    if suffix in _BATCH_SUFFIXES:
        raise FivewsError("A .jsonl file is a batch, which only the command line reads: give one article.")
    text = decode(unpacked(data))
    if suffix in _PAGE_SUFFIXES or _is_page(text):
        return _article_from_page(text)
    return article_from_text(text, is_markdown=suffix in _MARKDOWN_SUFFIXES)


def read_sources(sources: Iterable[str]) -> Iterator[Item | Failure]:
    """For the command line, since it reads paths. One article is in memory at a time."""
    for source in sources:
        name = printable(source)
        try:
            yield from _read_source(source, name)
        except FivewsError as error:
            yield Failure(name, str(error))
        except (gzip.BadGzipFile, EOFError, zlib.error, UnicodeError):
            yield Failure(name, f"{name} is damaged or incomplete: get a new copy.")
        except FileNotFoundError:
            yield Failure(name, f"There is no file named {name}: check the path, or start an address with https://.")
        except IsADirectoryError:
            yield Failure(name, f"{name} is a folder: name the files in it.")
        except OSError as error:
            yield Failure(name, f"{name} can't be read ({error.strerror}): check the path and its permissions.")


def _read_source(source: str, name: str) -> Iterator[Item | Failure]:
    # Not Path.exists, which raises on an address too long to be a file's name.
    if not os.path.exists(source) and (address := as_address(source)):  # noqa: PTH110
        yield Item(name, article_from_address(address))
        return
    with open(sys.stdin.fileno(), "rb", closefd=False) if source == "-" else Path(source).open("rb") as file:
        stream = io.BufferedReader(gzip.GzipFile(fileobj=file)) if file.peek(2).startswith(GZIP_MAGIC) else file
        if _suffix(source) in _BATCH_SUFFIXES or _BATCH_START.match(stream.peek(64)):
            yield from read_rows(name, stream)
        else:
            yield Item(name, article_from_file(source, stream.read(MAX_SOURCE_BYTES + 1)))


def _article_from_page(markup: str, url: str = "") -> Article:
    from demo.intake.extract import extract_article

    return extract_article(markup, url)


def _is_page(text: str) -> bool:
    return bool(_PAGE_START.match(text[:2000]))


def _suffix(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix
