"""`fivews train --only votes`: the relevance model, then each method's linear SVM and threshold."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import diags
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.svm import LinearSVC
from sklearn.utils.extmath import randomized_svd
from tqdm import tqdm

from model import weights
from model.article import Article, Span, overlap
from model.bertjoint.reader import Reader
from model.errors import FivewsError
from model.passages import spread
from model.segment import make_article
from model.training.datasets import news_questions, vote_rows
from model.training.jobs import Job, trained_reader
from model.words import content_stems
from model.yesno.entailment import Entailment
from model.yesno.fitted import Fitted
from model.yesno.hearing import Hearing, Models
from model.yesno.methods import METHODS, SHIPPED_METHOD
from model.yesno.relevance import Floats, Relevance
from model.yesno.rule import Features, Rule
from model.yesno.tally import SIDES, Side
from model.yesno.votes import TALLY_TOKENS

STEMS, TOPICS = 6000, 64
SMOOTHING = 30  # keeps a rare word's few pairings from making a topic
QUESTIONS = 300  # plenty for some twenty weights, and the networks' pass over them is most of the time
OFF_TOPIC_EVERY = 8
TOSS_UPS = 0.05  # the share of the passages with a side whose lean is too slight to trust
UNLISTED = ""  # the label of a passage that the file doesn't list, which therefore takes no side


@dataclass(frozen=True)
class Poll:
    """A question of `votes.*` with its labelled passages."""

    article: Article
    question: str
    labels: tuple[tuple[Side, Span], ...]

    def label_of(self, passage: Span) -> str:
        half = (passage[1] - passage[0]) / 2
        return next((side for side, labelled in self.labels if overlap(passage, labelled) > half), UNLISTED)


def polls(rows: Iterable[dict[str, Any]]) -> Iterator[Poll]:
    for row in rows:
        article = make_article(row["text"], row["title"] or "")  # with our sentences, as a tally has it
        for asked in row["questions"]:
            yield Poll(article, asked["question"], tuple((v["vote"], tuple(v["passage"])) for v in asked["votes"]))


def with_off_topic(every: Sequence[Poll]) -> list[Poll]:
    """The file's questions all suit their articles, but a visitor's need not."""
    far = len(every) // 2
    strays = [Poll(every[i].article, every[i - far].question, ()) for i in range(0, len(every), OFF_TOPIC_EVERY)]
    return [*every, *strays]


def fit_relevance(data: Path) -> Relevance:
    """M comes from which words meet in questions and their answers, as the paper's does, and from no vote."""
    pairs = [
        (label.question, row.article.slice(label.passage))
        for row in news_questions(data, "train")
        for label in row.labels
        if label.passage
    ]
    vectorizer = TfidfVectorizer(analyzer=content_stems, max_features=STEMS)
    texts = vectorizer.fit_transform(text for pair in pairs for text in pair)
    meetings = texts[0::2].T @ texts[1::2]
    rows, columns = (diags((np.ravel(meetings.sum(axis)) + SMOOTHING) ** -0.5) for axis in (1, 0))
    asked, _, answering = randomized_svd(rows @ meetings @ columns, TOPICS + 1, random_state=0)
    stems = {stem: int(row) for stem, row in vectorizer.vocabulary_.items()}
    # The first component only tells common words from rare ones.
    return Relevance(stems, *(table.astype(np.float16) for table in (vectorizer.idf_, asked[:, 1:], answering[1:].T)))


def macro_f1(labels: Sequence[str], sides: Sequence[str]) -> float:
    return float(f1_score(labels, sides, labels=SIDES, average="macro", zero_division=0))


def svm_weights(features: Floats, wanted: NDArray[np.bool_], *, intercept: bool) -> list[float]:
    scale = np.sqrt((features**2).mean(0)).clip(1e-6)
    svm = LinearSVC(fit_intercept=intercept, dual=False).fit(features / scale, wanted)
    return (svm.coef_[0] / scale).tolist()


def fit_rule(features: Features, labels: NDArray[np.str_]) -> Rule:
    sided = np.isin(labels, ("yes", "no"))
    rule = Rule(svm_weights(features.lean[sided], labels[sided] == "yes", intercept=False), [1.0], 0.0)
    if features.stake.size:
        least_lean = float(np.quantile(abs(rule.scores(features))[sided], TOSS_UPS))
        rule = replace(rule, stake=svm_weights(rule.stakes(features), sided, intercept=True), least_lean=least_lean)
    listed = labels != UNLISTED
    thresholds = np.quantile(rule.strengths(features), np.linspace(0, 1, 50, endpoint=False))
    rules = [replace(rule, threshold=float(threshold)) for threshold in thresholds]
    return max(
        rules, key=lambda rule: macro_f1(labels[listed].tolist(), np.array(rule.sides(features))[listed].tolist())
    )


def stacked(parts: Sequence[Features]) -> Features:
    return Features(np.vstack([part.lean for part in parts]), np.vstack([part.stake for part in parts]))


def fit(reader: Reader, entailment: Entailment, data: Path) -> Fitted:
    models, labels, relevances = Models(fit_relevance(data), reader, entailment), [], []
    features: dict[str, list[Features]] = {method: [] for method in METHODS}
    unseen = spread(list(polls(vote_rows(data, held_out=True))), QUESTIONS)
    if not unseen:
        raise FivewsError(f"{data} has too few articles with votes to hold any out: see docs/training.md.")
    for poll in tqdm(with_off_topic(unseen), unit=" questions", disable=None):
        hearing = Hearing(models, poll.question, poll.article)
        chosen = hearing.most_relevant(TALLY_TOKENS)
        labels += [poll.label_of(hearing.passages[index]) for index in chosen]
        relevances += hearing.relevance[chosen].tolist()
        for method, describe in METHODS.items():
            features[method].append(describe(hearing, chosen))
    rules = {method: fit_rule(stacked(parts), np.array(labels)) for method, parts in features.items()}
    on_topic = float(np.median(np.array(relevances)[np.array(labels) == "neutral"]))
    return Fitted(models.relevance, rules, on_topic)


def train_votes(job: Job) -> dict[str, Any]:
    reader = trained_reader(job)
    fitted = fit(reader, Entailment(weights.load_inference(job.out), reader), job.data)
    fitted.save(job.out)
    return {"threshold": round(fitted.rules[SHIPPED_METHOD].threshold, 3)}
