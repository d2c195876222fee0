"""Bytes to text, with a plain message for what isn't text at all."""

import gzip
import io
import re
import zlib

from w3lib.encoding import html_to_unicode

from model.errors import FivewsError
from model.limits import MAX_SOURCE_BYTES

GZIP_MAGIC = b"\x1f\x8b"
_NOT_TEXT = {
    "a PDF": rb"%PDF-",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|....ftyp(?:avif|hei|mif)",
    "a word processor's document or an archive": rb"PK\x03\x04|\xd0\xcf\x11\xe0|\{\\rtf",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")


def unpacked(data: bytes) -> bytes:
    """Gunzip if need be. A bomb is stopped at the size limit, not after it has gone off."""
    if data.startswith(GZIP_MAGIC) and len(data) <= MAX_SOURCE_BYTES:
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_SOURCE_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise FivewsError("The gzipped data is damaged or incomplete: get a new copy.") from None
    if len(data) > MAX_SOURCE_BYTES:
        raise too_large("page or file")
    return data


def too_large(what: str) -> FivewsError:
    return FivewsError(
        f"The {what} is larger than the limit of {MAX_SOURCE_BYTES // 10**6} MB: give just the article's text."
    )


def decode(data: bytes, content_type: str = "") -> str:
    _, text = html_to_unicode(content_type, data)  # finds the encoding as a browser does
    kind = next((kind for kind, magic in _NOT_TEXT.items() if re.match(magic, data, re.DOTALL)), None)
    if kind or len(_CONTROL.findall(text[:2000])) > 10 + len(text[:2000]) // 20:
        raise FivewsError(
            f"This is {kind or 'binary data'}, not text or a web page: copy the article's text and paste it."
        )
    return text
