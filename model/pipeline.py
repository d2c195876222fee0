"""The two networks joined: what the page, the command line and the API call. Safe to share between threads."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from model import passages, weights
from model.article import Article, Span
from model.bertjoint.reader import Reader, answered
from model.bertpgn.generator import Draft, Generator
from model.bertpgn.prompts import Kind, Prompt, Style
from model.devices import fastest_format, find_device
from model.errors import FivewsError
from model.language import require_readable
from model.ranker import Ranker, features
from model.reading import Question, Reading
from model.segment import clean_question
from model.selection import Candidate, select

Focus = Literal["broad", "facts"]
MOST_CANDIDATES = 32


class Pipeline:
    def __init__(self, folder: Path | None = None, device: str | None = None) -> None:
        """Load the weights in the folder, or the shipped ones. The first time, this downloads the backbones."""
        self.folder = folder = folder or weights.SHIPPED
        self.device = find_device(device)
        dtype = fastest_format(self.device)
        self.generator = Generator(weights.load_generator(folder).to(self.device, dtype))
        self.reader = Reader(weights.load_reader(folder), self.device, dtype)
        self.ranker = Ranker(folder)

    def suggest(self, article: Article, count: int = 8, focus: Focus = "broad") -> Reading:
        """Up to `count` questions, best first: broad ones, or quick facts."""
        require_readable(article)
        broad = focus == "broad"
        prompts = passages.reading_prompts(article, broad=broad)
        questions, rejected = select(self.candidates(article, prompts), broad=broad)
        return Reading(article, tuple(questions[:count]), tuple(questions[count:]), tuple(rejected))

    def ask(self, article: Article, questions: Sequence[str]) -> Reading:
        """The article's answer to each question, in their order."""
        require_readable(article)
        windower, everywhere = self.reader.windower(article), (0, len(article.text))
        # One at a time, so that not even rounding depends on which other questions were asked.
        answers = (
            answered(question, self.reader.read(windower, [(question, everywhere)])[0], windower)
            for question in map(clean_question, questions)
        )
        return Reading(article, tuple(answers))

    def about(self, article: Article, span: Span) -> Question:
        """A question that the selected words or passage answer."""
        require_readable(article)
        if not (0 <= span[0] < span[1] <= len(article.text) and article.slice(span).strip()):
            raise FivewsError("That selection holds none of the article's words: select a name, a number or a passage.")
        questions, _ = select(self.candidates(article, passages.prompts_about(article, span)))
        if not questions:
            raise FivewsError("No good question came of that selection: try a whole sentence, a name or a number.")
        return questions[0]

    def squad_style(self, article: Article, count: int = 8) -> Reading:
        """The paper's baseline, unfiltered: a SQuAD-style question on the first sentence, then on others spread out."""
        require_readable(article)
        questions = []
        for index in passages.spread(passages.prose_sentences(article), count):
            questions.append(Prompt(Kind.PASSAGE, article.sentences[index], style=Style.SQUAD))
        found = self.candidates(article, questions, beams=1)
        return Reading(article, tuple(c.question for c in sorted(found, key=lambda c: c.prompt.passage)))

    def candidates(self, article: Article, prompts: Sequence[Prompt], beams: int = 3) -> list[Candidate]:
        """Write for every prompt, and have the reader look at the likeliest drafts in their own neighbourhoods."""
        drafts = shortlist([found[:beams] for found in self.generator.write(article, prompts)])
        windower = self.reader.windower(article)
        asked = [(draft.question, passages.neighbourhood(article, draft.prompt)) for draft in drafts]
        candidates = []
        for draft, evidence in zip(drafts, self.reader.read(windower, asked), strict=True):
            odds = self.ranker.odds(features(article, draft.question, draft.prompt, draft.trace.score, evidence))
            question = answered(draft.question, evidence, windower, draft.trace)
            candidates.append(Candidate(question, draft.prompt, odds))
        return candidates


def shortlist(beams: Sequence[Sequence[Draft]]) -> list[Draft]:
    """Distinct drafts, by score, a prompt's best beam counting for more than its others."""
    ranked = sorted(
        ((draft.trace.score - 0.2 * rank, draft) for drafts in beams for rank, draft in enumerate(drafts)),
        key=lambda pair: -pair[0],
    )
    distinct: dict[str, Draft] = {}
    for _, draft in ranked:
        distinct.setdefault(draft.question, draft)
    return list(distinct.values())[:MOST_CANDIDATES]
