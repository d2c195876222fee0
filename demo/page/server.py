"""One Gradio server with the page, the API and their guard."""

import os
import socket
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import gradio as gr
from fastapi import Depends, Request, Response
from fastapi.exceptions import RequestValidationError
from gradio.context import LocalContext

from demo import api
from demo.engine import Engine
from demo.guard import Guard, refusal
from demo.lanes import MAX_QUEUE_LENGTH, BusyError
from demo.page.routes import add_page
from model.errors import FivewsError
from model.memory import tune_memory

if TYPE_CHECKING:
    from model.pipeline import Pipeline

SPACE_PROXIES = "127.0.0.1,10.0.0.0/8,172.16.0.0/12,192.168.0.0/16"


class Server(gr.Server):
    def __init__(self, engine: Engine) -> None:
        super().__init__(title="fivews", openapi_url=None, dependencies=[Depends(show_request_to_zerogpu)])
        self.add_middleware(Guard)
        self.exception_handler(FivewsError)(refuse_input)
        self.exception_handler(RequestValidationError)(refuse_invalid)
        add_page(self, engine)
        self.include_router(api.http_routes(engine))
        api.add_gradio_endpoints(self, engine)

    def configure_app(self, blocks: gr.Blocks) -> None:
        super().configure_app(blocks)
        blocks.validate_inputs = api.require_plain_arguments  # type: ignore[method-assign, assignment]

    def start(self, host: str | None, port: int | None) -> str:
        """Listen in the background and return the address. With no host, Gradio takes loopback, or a Space's own."""
        os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
        try:
            if host:  # Gradio would try a wrong host on each of a hundred ports, for five seconds each
                socket.create_server((host, 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
            _, address, _ = self.launch(
                server_name=f"[{host}]" if host and ":" in host else host,
                server_port=port,
                prevent_thread_lock=True,
                quiet=True,
                mcp_server=True,
                ssr_mode=False,
                run_history=False,
                enable_monitoring=False,
                max_threads=4 * MAX_QUEUE_LENGTH,  # more than the lanes hold, so nothing piles up in Gradio's queue
                state_session_capacity=1,  # Gradio keeps each session's last arguments, which are articles
            )
        except (OSError, OverflowError) as error:
            raise FivewsError(
                "That port is taken, or that host isn't this machine: give another --port or --host."
            ) from error
        return address


async def show_request_to_zerogpu(request: Request) -> None:
    LocalContext.request.set(gr.Request(request))


async def refuse_input(_: Request, error: FivewsError) -> Response:
    return refusal(503 if isinstance(error, BusyError) else 422, str(error))


async def refuse_invalid(_: Request, error: RequestValidationError) -> Response:
    return refusal(422, api.describe_invalid(error.errors()))


def load_pipeline(weights: Path | None, device: str | None) -> "Pipeline":
    from model.pipeline import Pipeline  # importing torch takes seconds, in which the page is already up

    return Pipeline(weights, device)


def serve(host: str | None, port: int | None, weights: Path | None, device: str | None) -> None:
    """Serve until interrupted."""
    tune_memory()  # before any thread has an arena of its own
    engine = Engine()
    load = partial(engine.load, partial(load_pipeline, weights, device))
    try:
        if "SPACE_ID" in os.environ:
            os.environ.setdefault("FORWARDED_ALLOW_IPS", SPACE_PROXIES)  # else all visitors would share one rate limit
            load()  # a Space admits visitors once the port is open, and ZeroGPU takes stock of the models at launch
        server = Server(engine)
        print(f"fivews is at {server.start(host, port)} (Ctrl+C stops it)", flush=True)
        if not engine.settled.is_set():
            load()
        print(engine.status.message or "The models are ready.", flush=True)
        server.get_blocks().block_thread()
    except KeyboardInterrupt:
        return
