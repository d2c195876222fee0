"""How much input is accepted. Each limit is far above real use; past one, the input is refused and never cut."""

MAX_ARTICLE_WORDS = 50_000
MAX_ARTICLE_CHARACTERS = 500_000  # bounds text with few spaces, and is checked before any other work
MIN_ARTICLE_WORDS = 30
MAX_TITLE_CHARACTERS = 500
MAX_QUESTION_CHARACTERS = 500
MAX_SENTENCE_CHARACTERS = 600  # a longer one is split, not refused

MAX_SOURCE_BYTES = 10_000_000  # one page, file or .jsonl row, after decompression
MAX_PAGE_WORDS = 55_000  # the article and all that is around it
MAX_HTML_DEPTH = 250
MAX_HTML_ELEMENTS = 30_000
MAX_HTML_ATTRIBUTES = 500  # on one element
MAX_LINKED_DATA_CHARACTERS = 2_000_000  # JSON-LD
MAX_MARKDOWN_DEPTH = 20
MAX_MARKDOWN_MARKS = 20_000  # brackets, asterisks and the like, which are slow to parse

MAX_ADDRESS_CHARACTERS = 4_000
MAX_REDIRECTS = 5
FETCH_SECONDS = 15.0
