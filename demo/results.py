"""The JSON that the command line, the API and the page give for one article."""

from typing import Any

from model.reading import Reading


def result_row(id: str, reading: Reading, seconds: float) -> dict[str, Any]:
    body = reading.as_json()
    questions = body.pop("questions")
    return {"id": id, **body, "seconds": round(seconds, 3), "questions": questions}
