"""Where the time goes, for `fivews bench`. Outside `timing()`, a stage records nothing."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field


@dataclass
class Stopwatch:
    seconds: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    running: str = "other"
    since: float = field(default_factory=time.perf_counter)

    def switch(self, name: str) -> str:
        now, stopped = time.perf_counter(), self.running
        self.seconds[stopped] += now - self.since
        self.running, self.since = name, now
        return stopped


_current: ContextVar[Stopwatch | None] = ContextVar("stopwatch", default=None)


@contextmanager
def stage(name: str) -> Iterator[None]:
    """Also a decorator. The time of a stage inside another counts for the inner one only."""
    watch = _current.get()
    outer = watch.switch(name) if watch else name
    try:
        yield
    finally:
        if watch:
            watch.switch(outer)


@contextmanager
def timing() -> Iterator[dict[str, float]]:
    watch = Stopwatch()
    token = _current.set(watch)
    try:
        yield watch.seconds
    finally:
        _current.reset(token)
