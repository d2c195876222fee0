"""The networks joined: what the page, the command line and the API call. Safe to share between threads."""

from collections.abc import Sequence
from pathlib import Path

from model import passages, weights
from model.article import Article, Span
from model.bertjoint.reader import Reader, answered
from model.bertpgn.generator import Generator
from model.bertpgn.prompts import Kind, Prompt, Style
from model.candidates import Candidate, candidates
from model.devices import fastest_format, find_device
from model.errors import FivewsError
from model.language import require_readable
from model.memory import tune_memory
from model.ranker import Ranker
from model.reading import Focus, Question, Reading, Rejection
from model.segment import clean_question
from model.selection import ONE_SIDED, OTHER_DISPUTE, select
from model.stopwatch import stage
from model.yesno.disputes import dispute_prompts
from model.yesno.side import with_side_checked
from model.yesno.votes import Voter

HOPELESS = -8.0  # a draft's log-probability; less likely ones are hardly ever good
DISPUTE_PLACE = 5  # after the introductory questions


class Pipeline:
    def __init__(self, folder: Path | None = None, device: str | None = None) -> None:
        """Load the weights in the folder, or the shipped ones. The first time, this downloads the backbones."""
        tune_memory()
        folder = folder or weights.SHIPPED
        self.device = find_device(device)
        dtype = fastest_format(self.device)
        self.generator = Generator(weights.load_generator(folder), self.device, dtype)
        self.reader = Reader(weights.load_reader(folder), self.device, dtype)
        self.ranker, self.voter = Ranker(folder), Voter(self.reader, folder)

    @stage("select")
    def suggest(self, article: Article, count: int = 8, focus: Focus = "broad") -> Reading:
        """Up to `count` questions, best first: broad ones, or quick facts."""
        require_readable(article)
        broad = focus == "broad"
        found = self.candidates(article, reading_prompts(article, broad=broad), broad=broad)
        questions, rejected = select([c for c in found if c.prompt.kind is not Kind.YES_NO], broad=broad)
        disputes, refused = select([c for c in found if c.prompt.kind is Kind.YES_NO])
        debated = next((q for q in disputes if self.voter.has_sides(q.question, article)), None)
        rejected += refused + [
            Rejection(q, OTHER_DISPUTE if debated else ONE_SIDED) for q in disputes if q is not debated
        ]
        if debated:
            questions.insert(DISPUTE_PLACE, debated)
        return Reading(article, tuple(questions[:count]), tuple(questions[count:]), tuple(rejected))

    def ask(self, article: Article, questions: Sequence[str]) -> Reading:
        """The article's answer to each question, in their order."""
        require_readable(article)
        windower = self.reader.windower(article)
        answers = []
        for question in map(clean_question, questions):  # singly, so that not even rounding depends on the others
            evidence = self.reader.find(windower, question)
            answers.append(
                with_side_checked(answered(question, evidence, windower), evidence, self.voter.models.entailment)
            )
        return Reading(article, tuple(answers))

    def about(self, article: Article, span: Span) -> Question:
        """A question that the selected words or passage answer."""
        require_readable(article)
        if not (0 <= span[0] < span[1] <= len(article.text) and article.slice(span).strip()):
            raise FivewsError("That selection holds none of the article's words: select a name, a number or a passage.")
        questions, _ = select(self.candidates(article, passages.prompts_about(article, span)), broad=False)
        if not questions:
            raise FivewsError("No good question came of that selection: try a whole sentence, a name or a number.")
        return questions[0]

    def squad_style(self, article: Article, count: int = 8) -> Reading:
        """The paper's baseline, unfiltered: a SQuAD-style question on the first sentence, then on others spread out."""
        require_readable(article)
        sentences = (article.sentences[i] for i in passages.spread(passages.prose_sentences(article), count))
        prompts = [Prompt(Kind.PASSAGE, sentence, style=Style.SQUAD) for sentence in sentences]
        best = [beams[0] for beams in self.generator.write(article, prompts)]
        found = candidates(self.reader, self.ranker, article, best)
        return Reading(article, tuple(c.question for c in sorted(found, key=lambda c: c.prompt.passage)))

    def candidates(self, article: Article, prompts: Sequence[Prompt], *, broad: bool = True) -> list[Candidate]:
        drafts = [draft for beams in self.generator.write(article, prompts, HOPELESS) for draft in beams]
        return candidates(self.reader, self.ranker, article, drafts, broad=broad)


def reading_prompts(article: Article, *, broad: bool) -> list[Prompt]:
    if broad:
        return [*passages.broad_prompts(article), *passages.fact_prompts(article, 3), *dispute_prompts(article)]
    return passages.fact_prompts(article, 24)
