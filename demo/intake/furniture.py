"""What surrounds and interrupts an article without being part of it."""

import re
from collections.abc import Iterable

from lxml.html import HtmlElement

from demo.intake.dom import subtrees

SHORT_LINE = 200

_ADVERTISEMENT = re.compile(
    r"[^\w\"“‘']*(?:ads?|advert|advertisements?|advertising|sponsored(?: content| links)?|ad feedback"
    r"|skip (?:ad|advertisement)|(?:advertisement\W+)?"
    r"(?:(?:story|article|content) continues (?:below|after)(?: th(?:is|e))?(?: ad(?:vertisement)?)?"
    r"|continue reading (?:below|the main story)|scroll to continue(?: with content| reading)?))"
    r"[^\w\"”’'.]*(?:\.\.\.)?",
    re.IGNORECASE,
)
# A line that opens with a quotation mark is somebody's words, whatever they are.
_ASIDE_OPENING = re.compile(
    r"[^\w\"“‘']*(?:"
    r"(?:read (?:more|also|next)|also read|see also|related(?: \w+)?|more|watch|recommended|don.t miss)\s*[:|»>]"
    r"|(?:photo(?:graph)?|image|picture)s?(?: credits?| source| caption)?:|©|copyright (?:©|\d{4})"
    r"|(?:click here|sign up (?:for|to|here|now)|subscribe (?:to|now|here|for|today)|share (?:this|on)|like us on"
    r"|follow (?:us|@\w+|[^.]{1,40} on (?:twitter|facebook|instagram|x))|(?:we|this (?:web)?site) uses? cookies)\b)",
    re.IGNORECASE,
)
_ASIDE_ANYWHERE = re.compile(
    r"[(\[](?:photo|image|picture|credit)s?(?: by|:)[^()]*[)\]]$|[/(|] ?Getty Images\W*$"
    r"|(?:[.!?] sign up|[.!?] subscribe)\b.*\b(?:newsletters?|inbox)\b",
    re.IGNORECASE,
)

_TAGS = frozenset({"nav", "aside", "footer", "header", "figcaption", "form", "dialog", "menu", "noscript", "label"})
_ROLES = frozenset({"navigation", "complementary", "contentinfo", "banner", "dialog", "alertdialog", "search"})
_NAMES = re.compile(
    r"\b(?:ads?|advert\w*|sponsor\w*|promo\w*|banner|cookies?|consent|gdpr|modal|popup|newsletters?|signup|subscribe"
    r"|sidebar|related\w*|recommend\w*|trending|popular|teaser|recirc\w*|share|sharing|social|comments?|\w*caption"
    r"|credits?|byline|author|bio|timestamp|date|meta|tags|breadcrumbs?|nav|navigation|menu|footer|copyright|gallery"
    r"|slideshow|carousel|sr only|screen reader|visually ?hidden)\b"
)
_RIVAL_NAMES = re.compile(r"\b(?:gallery|slideshow|carousel|comments|related)\b")
_CONSENT_NAMES = re.compile(r"cookie|consent|gdpr")
# These say what an element has or is about, not what it is: "has-sidebar", "tag-social-media", "comments-open".
_DESCRIPTIVE_CLASS = re.compile(r"(?<!\S)(?:(?:has|with|no|tag|category|format)-\S+|comments-(?:open|closed))")
_HIDDEN = re.compile(r"display:\s*none|visibility:\s*hidden")


def is_advertisement(line: str) -> bool:
    return len(line) < 80 and bool(_ADVERTISEMENT.fullmatch(line))


def is_furniture_text(line: str) -> bool:
    return len(line) < SHORT_LINE and bool(
        is_advertisement(line) or _ASIDE_OPENING.match(line) or _ASIDE_ANYWHERE.search(line)
    )


def is_furniture_element(element: HtmlElement) -> bool:
    names = _names(element)
    if "embed" in names:  # a post embedded from social media is a quotation
        names = names.replace("social", "")
    return (
        element.tag in _TAGS
        or element.get("role") in _ROLES
        or element.get("hidden") is not None
        or bool(_HIDDEN.search(element.get("style", "")) or _NAMES.search(names))
    )


def find_rivals(root: HtmlElement) -> set[HtmlElement]:
    """Furniture that can hold more prose than the article does, and all that is in it."""
    named = {each for each in root.iter() if each.tag == "aside" or _RIVAL_NAMES.search(_names(each))}
    named -= _with_ancestors(root.iter("body", "main", "h1"))
    return subtrees(root, named.__contains__)


def drop_consent_notices(root: HtmlElement) -> None:
    """They are prose, often longer than the article, so they must go before the extractors look."""
    around_article = _with_ancestors(root.iter("body", "main", "article", "h1"))
    waiting = list(root)
    while waiting:
        element = waiting.pop()
        is_dialog = element.tag == "dialog" or "dialog" in element.get("role", "")
        if element in around_article or not (is_dialog or _CONSENT_NAMES.search(_names(element))):
            waiting.extend(element)
        elif re.search("cookie|privacy", element.text_content(), re.IGNORECASE):
            element.clear(keep_tail=True)


def _with_ancestors(elements: Iterable[HtmlElement]) -> set[HtmlElement]:
    found: set[HtmlElement] = set()
    for element in elements:
        while element is not None and element not in found:
            found.add(element)
            element = element.getparent()
    return found


def _names(element: HtmlElement) -> str:
    """The words of its class and id: "adSlot_top" gives "ad slot top"."""
    names = _DESCRIPTIVE_CLASS.sub("", f"{element.get('class', '')} {element.get('id', '')}")
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", names).lower()
