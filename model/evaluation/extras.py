"""The libraries that only the paper's evaluation needs."""

from importlib import import_module
from types import ModuleType

from model.errors import FivewsError


def extra(name: str) -> ModuleType:
    try:
        return import_module(name)
    except ImportError as error:
        raise FivewsError(f"This table needs {name}: install fivews with `pip install '.[paper]'`.") from error
