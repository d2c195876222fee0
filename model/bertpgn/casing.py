"""Which capitals a copied word keeps. One that grammar or a headline's style forces says nothing about the word."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable

from model.article import Article, Span
from model.words import FUNCTION_WORDS

MID_SENTENCE_WORD = re.compile(r"(?<=[\w,;][ -])\w+\b(?!\.[a-z])")
INITIAL_OF_A_NAME = re.compile(r"[A-Z]['’]\w\w")  # O'Hara, D'andre
IN_AN_ADDRESS = re.compile(r"(?<=[@#/])\w|\w+\.(?:com|org|gov|net)\b")
BEFORE_A_NAME = r"""(?:[\w,;] |[a-z] ["“‘])"""  # mid-sentence, where no capital is forced
NEXT_NAME = re.compile(r" [A-Z][a-z]+")
SHOUTED = re.compile(r"\b[A-Z]{2,}(?: [A-Z]{2,})+\b")
OPENING_MARK = re.compile(r"""["“‘(:—–►•■▶*]\s?$|(?:[-|?!”"] |(?<![A-Z])\. |(?<!\w)')$""")
BEFORE_NAMES = FUNCTION_WORDS | {"former", "then", "some", "last", "next", "all", "both", "other", "young", "but"}


def is_styled(line: str) -> bool:
    """Like This One"""
    return set(re.findall(r"(?<= )[a-z]{4,}", line)) <= FUNCTION_WORDS


class Casing:
    """For one article. `is_common` says whether a word is usually written in lower case."""

    def __init__(self, article: Article, is_common: Callable[[str], bool]) -> None:
        self.article, self.is_common = article, is_common
        self.spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.within_names: Counter[str] = Counter()  # as "Chess" in "World Chess Federation"
        self.subheadings = {
            s for s in article.sentences if article.text[s[1] - 1].isalnum() and is_styled(article.slice(s))
        }
        prose = (sentence for sentence in article.sentences if sentence not in self.subheadings)
        for word in (word for sentence in prose for word in MID_SENTENCE_WORD.finditer(article.text, *sentence)):
            self.spellings[word[0].casefold()][word[0]] += 1
            self.within_names[word[0]] += word[0].istitle() and bool(NEXT_NAME.match(article.text, word.end()))
        self.shouted = {word for run in SHOUTED.findall(f"{article.title}\n{article.text}") for word in run.split()}

    def is_surname(self, key: str) -> bool:
        """Whether the article has this word only as a name, however common it is elsewhere: "Baker"."""
        name, seen = key.capitalize(), self.spellings.get(key, Counter())
        ends_names = seen[name] - self.within_names[name]
        return len(key) > 3 and key not in FUNCTION_WORDS and not seen[key] and ends_names > 1

    def of(self, span: Span, in_headline: bool) -> str:
        text = self.article.title if in_headline else self.article.text
        word, sentence = text[slice(*span)], (0, len(text)) if in_headline else self.article.whole_sentences(span)
        seen = self.spellings.get(word.casefold(), Counter())
        styled = is_styled(text) if in_headline else sentence in self.subheadings
        if seen and IN_AN_ADDRESS.match(text, span[0]):
            return seen.most_common(1)[0][0]
        if word in self.shouted and (names := [x for x in seen if x[0].isupper() and not x.isupper()]):
            return max(names, key=seen.__getitem__)
        opens = span[0] == sentence[0] or OPENING_MARK.search(text[max(span[0] - 3, 0) : span[0]])
        if not (word[0].isupper() and (styled or opens)) or INITIAL_OF_A_NAME.match(text, span[0]):
            return word
        following = None if styled else NEXT_NAME.match(text, span[1])
        if following and re.search(BEFORE_A_NAME + re.escape(word + following[0]), self.article.text):
            return word
        if seen := seen if following or styled else seen - self.within_names:
            return seen.most_common(1)[0][0]
        opens_a_name = following and word.lower() not in BEFORE_NAMES
        acronym = word.isupper() and word != "A" and not text[slice(*sentence)].isupper()
        return word.lower() if self.is_common(word.lower()) and not (acronym or opens_a_name) else word
