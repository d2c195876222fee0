"""The JSON that the page's script renders: the API's questions, with how each was written and what was left out."""

from dataclasses import asdict
from typing import Any

from model.article import Article
from model.reading import Question, Reading
from model.yesno.detector import is_yes_no


def article_json(article: Article) -> dict[str, str]:
    return {"title": article.title, "text": article.text, "url": article.url}


def question_json(question: Question) -> dict[str, Any]:
    return question.as_json() | {
        "trace": question.trace and asdict(question.trace),
        "yes_no": is_yes_no(question.question),
    }


def reading_json(reading: Reading, seconds: float) -> dict[str, Any]:
    return {
        "seconds": round(seconds, 3),
        "questions": [question_json(question) for question in reading.questions],
        "more": [question_json(question) for question in reading.more],
        "rejected": [rejection.question.as_json() | {"reason": rejection.reason} for rejection in reading.rejected],
    }
