"""What the page's script calls. The server remembers nothing: each request brings its article with it."""

import mimetypes
from collections.abc import Callable
from functools import partial
from typing import Any

from fastapi import APIRouter, FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field

from demo.api import DEFAULT_COUNT, MAX_SOURCES
from demo.engine import Engine, Status
from demo.intake.sources import article_from_file, article_from_input
from demo.page.document import WEB, export_shell, live_page
from demo.page.payloads import article_json, question_json, reading_json
from demo.samples import samples
from model.article import Article, Span
from model.errors import FivewsError
from model.language import require_readable
from model.reading import Focus
from model.segment import make_article


class Typed(BaseModel):
    typed: str


class OpenArticle(BaseModel):
    title: str
    text: str

    def article(self) -> Article:
        article = make_article(self.text, self.title)
        if article.text != self.text:  # the page's offsets would point at the wrong words
            raise FivewsError("This saved reading's text was edited: paste the text as a new article.")
        return article


class Suggestion(OpenArticle):
    focus: Focus


class TypedQuestion(OpenArticle):
    question: str


class Selection(OpenArticle):
    span: Span


class Count(BaseModel):
    articles: list[OpenArticle] = Field(min_length=1, max_length=MAX_SOURCES)
    question: str


class WebFiles(StaticFiles):
    """Checked with the server at each visit, so that an update never mixes old modules with new."""

    def file_response(self, *args: Any, **kwargs: Any) -> Any:
        response = super().file_response(*args, **kwargs)
        response.headers["Cache-Control"] = "no-cache"
        return response


def add_page(app: FastAPI, engine: Engine) -> None:
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say text/plain, which modules refuse
    app.add_api_route("/", live_page, methods=["GET", "HEAD"], response_class=HTMLResponse)
    app.add_api_route("/page/export", export_shell, response_class=HTMLResponse)
    app.mount("/page/web", WebFiles(directory=WEB))
    app.include_router(article_routes(engine), prefix="/page")
    app.include_router(model_routes(engine), prefix="/page")


def article_routes(engine: Engine) -> APIRouter:
    routes = APIRouter()

    async def take_in(read: Callable[[], Article]) -> dict[str, str]:
        def readable() -> Article:
            require_readable(article := read())  # said now, while the visitor's input is still in front of them
            return article

        return article_json((await engine.intake.run(readable)).value)

    @routes.post("/article")
    async def typed(call: Typed) -> dict[str, str]:
        return await take_in(partial(article_from_input, call.typed))

    @routes.post("/file")
    async def file(name: str, request: Request) -> dict[str, str]:
        """The body is the file itself: a form upload would be spooled to disk."""
        return await take_in(partial(article_from_file, name, await request.body()))

    @routes.get("/sample")
    def sample(number: str) -> dict[str, str]:
        numbered = {str(n): sample for n, sample in enumerate(samples(), 1)}
        if number not in numbered:
            raise FivewsError("There is no such sample: choose one below.")
        return article_json(numbered[number].article)

    return routes


def model_routes(engine: Engine) -> APIRouter:
    routes = APIRouter()

    async def article_of(call: OpenArticle) -> Article:
        return await run_in_threadpool(call.article)  # not in the intake lane, where slow sites would hold it up

    @routes.get("/status")
    async def status() -> Status:
        return engine.status

    @routes.post("/suggest")
    async def suggest(call: Suggestion) -> dict[str, Any]:
        return reading_json(*await engine.suggest(await article_of(call), DEFAULT_COUNT, call.focus))

    @routes.post("/baseline")
    async def baseline(call: OpenArticle) -> dict[str, Any]:
        return reading_json(*await engine.squad_style(await article_of(call)))

    @routes.post("/ask")
    async def ask(call: TypedQuestion) -> dict[str, Any]:
        return question_json((await engine.ask(await article_of(call), [call.question])).value.questions[0])

    @routes.post("/about")
    async def about(call: Selection) -> dict[str, Any]:
        return question_json((await engine.about(await article_of(call), call.span)).value)

    @routes.post("/votes")
    async def votes(call: Count) -> dict[str, Any]:
        tally, _ = await engine.tally(call.question, [await article_of(article) for article in call.articles])
        return tally.as_json(range(len(call.articles)))

    return routes
