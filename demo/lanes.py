"""Bounded queues of slow work. Each kind of work has its own, so that a quick job never waits behind long ones."""

import asyncio
import contextvars
import logging
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from multiprocessing.pool import ThreadPool
from typing import Generic, NamedTuple, TypeVar

from model.errors import FivewsError

T = TypeVar("T")
MAX_QUEUE_LENGTH = 16  # jobs in one lane, running or waiting


class BusyError(FivewsError):
    """The same request may well succeed a little later."""


class Timed(NamedTuple, Generic[T]):
    value: T
    seconds: float  # of work, without the wait for a turn


class Lane:
    """Used from one event loop, which is why the count needs no lock."""

    def __init__(self, workers: int) -> None:
        self.threads = ThreadPoolExecutor(workers)
        self.jobs = 0

    async def run(self, work: Callable[[], T]) -> Timed[T]:
        if self.jobs >= MAX_QUEUE_LENGTH:
            raise BusyError("Too many people are waiting just now: try again in a minute.")
        self.jobs += 1
        try:
            # The context carries the visitor's request, by which ZeroGPU charges the right quota.
            job = partial(contextvars.copy_context().run, timed, work)
            return await asyncio.wrap_future(self.threads.submit(in_its_own_thread, job))
        finally:
            self.jobs -= 1


def in_its_own_thread(work: Callable[[], T]) -> T:
    """OpenMP keeps workers for each thread that has used torch, and with more of them than cores all run far slower."""
    with ThreadPool(1) as thread:  # a daemon, unlike an executor's, so Ctrl+C needn't wait for it
        return thread.apply(work)


def timed(work: Callable[[], T]) -> Timed[T]:
    start = time.perf_counter()
    try:
        return Timed(work(), time.perf_counter() - start)
    except FivewsError:
        raise
    except Exception as error:
        # Only the kind and the place are logged: an exception's message may quote the article.
        logging.getLogger("fivews").error("%r\n%s", type(error), "".join(traceback.format_tb(error.__traceback__)))
        raise FivewsError("fivews failed on this input through a fault of its own: try another article.") from None
