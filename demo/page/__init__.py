"""The reading page, and the server that carries it and the API."""

from demo.page.server import serve

__all__ = ["serve"]
