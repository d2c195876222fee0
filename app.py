"""Serves the page; what Hugging Face Spaces runs."""

import sys

from demo.page import serve
from model.errors import FivewsError

if __name__ == "__main__":
    try:
        serve(host=None, port=None, weights=None, device=None)
    except FivewsError as error:
        sys.exit(str(error))
