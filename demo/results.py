"""The JSON that the command line, the API and the page give for one article, or for a tally over several."""

from collections.abc import Sequence
from typing import Any

from model.article import Article
from model.reading import Reading


def result_row(id: str, reading: Reading, seconds: float) -> dict[str, Any]:
    body = reading.as_json()
    questions = body.pop("questions")
    return {"id": id, **body, "seconds": round(seconds, 3), "questions": questions}


def votes_row(
    ids: Sequence[str], articles: Sequence[Article], questions: Sequence[dict[str, Any]], seconds: float
) -> dict[str, Any]:
    """It opens as any other row does, with its first article."""
    sources = [{"id": id, "title": a.title, "text": a.text} for id, a in zip(ids, articles, strict=True)]
    return {**sources[0], "seconds": round(seconds, 3), "questions": list(questions), "sources": sources}
