"""How much input is accepted. Each limit is far above real use; past one, the input is refused and never cut."""

MAX_ARTICLE_WORDS = 50_000
MAX_ARTICLE_CHARACTERS = 500_000  # bounds text with few spaces, and is checked before any other work
MIN_ARTICLE_WORDS = 30
MAX_TITLE_CHARACTERS = 500
MAX_QUESTION_CHARACTERS = 500
MAX_SENTENCE_CHARACTERS = 600  # a longer one is split, not refused

MAX_SOURCE_BYTES = 10_000_000  # one page, file or .jsonl row, after decompression
MAX_HTML_DEPTH = 200
MAX_HTML_ELEMENTS = 50_000

MAX_ADDRESS_CHARACTERS = 4_000
MAX_REDIRECTS = 5
FETCH_SECONDS = 15.0
