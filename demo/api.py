"""`suggest`, `ask` and `votes` for other programs: as plain HTTP, through gradio_client, and as MCP tools."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import gradio as gr
from fastapi import APIRouter
from pydantic import BaseModel, Field, ValidationError

from demo.engine import Engine
from demo.intake.sources import article_from_input
from demo.results import result_row, votes_row
from model.article import Article
from model.errors import FivewsError
from model.language import require_readable
from model.reading import Focus

DEFAULT_COUNT = 8
MAX_COUNT = 50
MAX_QUESTIONS = 20
MAX_SOURCES = 10
PASTED_ID = "text"


class Suggest(BaseModel):
    source: str
    count: int = Field(DEFAULT_COUNT, ge=1, le=MAX_COUNT)
    focus: Focus = "broad"


class Ask(BaseModel):
    source: str
    questions: list[str] = Field(min_length=1, max_length=MAX_QUESTIONS)


class Votes(BaseModel):
    sources: list[str] = Field(min_length=1, max_length=MAX_SOURCES)
    question: str


Call = Suggest | Ask | Votes


def readable_source(source: str, number: int) -> Article:
    try:
        require_readable(article := article_from_input(source))
    except FivewsError as error:
        raise FivewsError(f"Source {number}: {error}") from None
    return article


async def count_votes(engine: Engine, call: Votes) -> dict[str, Any]:
    """The sources are fetched in turn, so that one call can't take the whole intake lane."""
    numbered = list(enumerate(call.sources, 1))
    fetched = [await engine.intake.run(partial(readable_source, source, number)) for number, source in numbered]
    articles = [article for article, _ in fetched]
    ids = [source if articles[number - 1].url else f"{PASTED_ID} {number}" for number, source in numbered]
    tally, seconds = await engine.tally(call.question, articles)
    return votes_row(ids, articles, [tally.as_json(ids)], seconds + sum(intake.seconds for intake in fetched))


async def respond(engine: Engine, call: Call) -> dict[str, Any]:
    if isinstance(call, Votes):
        return await count_votes(engine, call)
    article, intake_seconds = await engine.intake.run(partial(article_from_input, call.source))
    if isinstance(call, Suggest):
        reading, seconds = await engine.suggest(article, call.count, call.focus)
    else:
        reading, seconds = await engine.ask(article, call.questions)
    return result_row(call.source if article.url else PASTED_ID, reading, intake_seconds + seconds)


def describe_invalid(errors: Sequence[Mapping[str, Any]]) -> str:
    return f"The request's {'.'.join(map(str, errors[0]['loc']))} is wrong: {errors[0]['msg']}."


def http_routes(engine: Engine) -> APIRouter:
    routes = APIRouter(prefix="/api")

    @routes.post("/suggest")
    async def suggest(call: Suggest) -> dict[str, Any]:
        return await respond(engine, call)

    @routes.post("/ask")
    async def ask(call: Ask) -> dict[str, Any]:
        return await respond(engine, call)

    @routes.post("/votes")
    async def votes(call: Votes) -> dict[str, Any]:
        return await respond(engine, call)

    return routes


def add_gradio_endpoints(server: gr.Server, engine: Engine) -> None:
    """Gradio makes each an MCP tool too, which its docstring describes."""

    async def reply(request: gr.Request, kind: type[Call], **arguments: object) -> Any:
        try:
            row = await respond(engine, kind.model_validate(arguments))
        except ValidationError as error:
            raise gr.Error(describe_invalid(error.errors()), print_exception=False) from None
        except FivewsError as error:
            raise gr.Error(str(error), print_exception=False) from None
        # An MCP client is sent str() of the result, and that of a dict isn't JSON.
        return json.dumps(row, ensure_ascii=False) if request.url.path.startswith("/gradio_api/mcp") else row

    async def suggest(request: gr.Request, source: str, count: int = DEFAULT_COUNT, focus: Focus = "broad") -> dict:
        """Suggest the questions that a newcomer would ask about a news article, each with a quotation that answers it.

        Args:
            source: The article's address, or its full text in English.
            count: The most questions to give, best first.
            focus: "broad" for questions that a passage answers, "facts" for those that a name or a number answers.
        """
        return await reply(request, Suggest, source=source, count=count, focus=focus)

    async def ask(request: gr.Request, source: str, questions: list[str]) -> dict:
        """Answer questions with quotations from a news article. An answer of kind "none" means that it doesn't say.

        Args:
            source: The article's address, or its full text in English.
            questions: The questions to answer.
        """
        return await reply(request, Ask, source=source, questions=questions)

    async def votes(request: gr.Request, sources: list[str], question: str) -> dict:
        """Count and quote the passages of news articles for and against a yes/no question. It is no fact check.

        Args:
            sources: Articles on one story, each an address or a full text in English. A repeated passage counts once.
            question: A yes/no question, such as "Should the city close the road?". For any other kind, use ask.
        """
        return await reply(request, Votes, sources=sources, question=question)

    for endpoint in (suggest, ask, votes):
        server.api(endpoint, name=endpoint.__name__, queue=False, concurrency_limit=None)  # the engine has the queues


def require_plain_arguments(endpoint: Any, arguments: list[Any]) -> None:
    """In place of Gradio's check, which logs a short list of arguments, and lets it open any that looks like a file."""
    arguments += [parameter.value for parameter in endpoint.inputs[len(arguments) :]]
    for argument in arguments:
        if any(isinstance(part, dict | list) for part in (argument if isinstance(argument, list) else [argument])):
            raise gr.Error("Arguments are text, numbers or lists of text: send a file's text.", print_exception=False)
