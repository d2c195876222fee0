"""The one pipeline that all visitors share: loading it, and taking turns with it."""

import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

import gradio as gr
import spaces
from spaces.config import Config as SpacesConfig

from demo.lanes import BusyError, Lane, Timed, in_its_own_thread
from demo.samples import samples
from model.article import Article, Span
from model.errors import FivewsError
from model.reading import Focus, Question, Reading
from model.yesno.detector import english
from model.yesno.tally import Tally

if TYPE_CHECKING:  # the page comes up before torch is imported, and ZeroGPU needs `spaces` imported first
    from model.pipeline import Pipeline

GPU_SECONDS = 15  # what ZeroGPU reserves from the visitor's quota for one call


@dataclass(frozen=True)
class Status:
    state: Literal["loading", "ready", "failed"]
    message: str = ""


class Engine:
    def __init__(self) -> None:
        self.status = Status("loading", "Loading the models. The first start downloads them, which takes a while.")
        self.settled = threading.Event()
        self.intake, self.readings, self.questions = Lane(workers=4), Lane(workers=1), Lane(workers=1)
        self._call_on_gpu = spaces.GPU(duration=GPU_SECONDS)(self._call)  # does nothing outside ZeroGPU

    def load(self, make_pipeline: Callable[[], "Pipeline"]) -> None:
        """Requests that arrive meanwhile wait; if it fails, they all get its message."""
        outcome = Status("failed", "The models could not be loaded: the server's log says why.")
        try:
            # ZeroGPU must see the models load in the main thread.
            self.pipeline = make_pipeline() if SpacesConfig.zero_gpu else in_its_own_thread(make_pipeline)
            english()  # now, so that no visitor waits for spaCy
            if not SpacesConfig.zero_gpu:  # which lends no GPU outside a visitor's request
                self.status = Status("loading", "Warming up the models.")
                in_its_own_thread(partial(self.pipeline.suggest, samples()[0].article))
            outcome = Status("ready")
        except FivewsError as error:
            outcome = Status("failed", str(error))
        finally:
            self.status = outcome
            self.settled.set()

    async def suggest(self, article: Article, count: int, focus: Focus) -> Timed[Reading]:
        return await self._run(self.readings, "suggest", article, count, focus)

    async def squad_style(self, article: Article) -> Timed[Reading]:
        return await self._run(self.readings, "squad_style", article)

    async def ask(self, article: Article, questions: Sequence[str]) -> Timed[Reading]:
        # A list of questions is as slow as a reading, and must not hold up people who typed one.
        return await self._run(self.questions if len(questions) == 1 else self.readings, "ask", article, questions)

    async def about(self, article: Article, span: Span) -> Timed[Question]:
        return await self._run(self.questions, "about", article, span)

    async def tally(self, question: str, articles: Sequence[Article]) -> Timed[Tally]:
        return await self._run(self.questions if len(articles) == 1 else self.readings, "tally", question, articles)

    async def _run(self, lane: Lane, method: str, *arguments: object) -> Timed[Any]:
        if not self.settled.is_set():
            await lane.run(self.settled.wait)
        if self.status.state == "failed":
            raise FivewsError(self.status.message)
        return await lane.run(partial(self._result, method, arguments))

    def _result(self, method: str, arguments: tuple[object, ...]) -> object:
        try:
            result = self._call_on_gpu(method, arguments)
        except gr.Error as error:  # ZeroGPU's refusals, such as a spent quota, which it writes in HTML
            raise BusyError(re.sub(r"<[^>]*>", "", error.message)) from None
        if isinstance(result, FivewsError):
            raise result
        return result

    def _call(self, method: str, arguments: tuple[object, ...]) -> object:
        """On ZeroGPU this runs in another process, from which only a returned error keeps its message."""
        try:
            return getattr(self.pipeline.voter if method == "tally" else self.pipeline, method)(*arguments)
        except FivewsError as error:
            return FivewsError(str(error))
