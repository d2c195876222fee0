"""Which typed strings are web addresses, and which hosts may be fetched."""

import ipaddress
import re

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]{0,30}://|(?:javascript|data|file|mailto|about):", re.IGNORECASE)
_BARE = re.compile(
    r"(?:(?:[\w-]{1,63}\.){1,10}(?:[^\W\d_]{2,}|xn--\w+)|localhost|\d+(?:\.\d+){3}|\[[\da-f:.]+\])(?::\d+)?(?:[/?#]|$)",
    re.IGNORECASE,
)
_FILE_NAME = re.compile(r"[^/]*\.(?:txt|md|markdown|x?html?|jsonl?|gz|pdf|docx?|rtf|csv|png|jpe?g)", re.IGNORECASE)
_AROUND = " \t\r\n\xa0\u200b\ufeff\"'“”‘’<>`"

_GLOBAL_UNICAST_V6 = ipaddress.ip_network("2000::/3")  # leaves out every form that embeds IPv4, bar two tunnels
_PROTOCOL_ASSIGNMENTS = ipaddress.ip_network("192.0.0.0/24")  # some Python versions call these global


def as_address(typed: str) -> str | None:
    """The address, less the spaces and quotes around it and with a scheme; None if this is something else."""
    typed = typed.strip(_AROUND)
    if re.search(r"\s", typed):
        return None
    if _SCHEME.match(typed):
        return typed
    typed = typed.removeprefix("//")
    return f"https://{typed}" if _BARE.match(typed) and not _FILE_NAME.fullmatch(typed) else None


def is_public(ip: str) -> bool:
    address = ipaddress.ip_address(ip)
    if isinstance(address, ipaddress.IPv6Address):
        return address in _GLOBAL_UNICAST_V6 and address.is_global and not (address.sixtofour or address.teredo)
    return address.is_global and not address.is_multicast and address not in _PROTOCOL_ASSIGNMENTS
