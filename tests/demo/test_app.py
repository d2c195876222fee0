"""`python app.py` as a user runs it, and the ways it can fail to start."""

import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psutil
import pytest

from demo.engine import Engine
from demo.page.server import Server
from model.errors import FivewsError

APP = Path(__file__).parents[2] / "app.py"


def test_with_no_network_and_no_models_the_page_comes_up_on_loopback_and_says_so(brief, tmp_path):
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    with subprocess.Popen([sys.executable, APP], env=environment, stdout=subprocess.PIPE, encoding="utf-8") as app:
        try:
            address = next(found[1] for line in app.stdout if (found := re.match(r"fivews is at (\S+)", line)))
            listening = [c.laddr.ip for c in psutil.Process(app.pid).net_connections() if c.status == "LISTEN"]
            with httpx.Client(base_url=address, timeout=120) as http:
                page, reply = http.get(""), http.post("api/suggest", json={"source": brief})
                status = http.get("page/status").json()
        finally:
            app.kill()
    assert listening == ["127.0.0.1"]
    assert "Read the news" in page.text
    assert "hf download" in reply.json()["error"]
    assert status == {"state": "failed", "message": reply.json()["error"]}


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_port_in_use_gets_one_sentence(server):
    with pytest.raises(FivewsError, match="--port"):
        Server(Engine()).start(host=None, port=urlsplit(server).port)
