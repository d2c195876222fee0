"""assets/web/index.html with its styles and scripts: linked for the live page, embedded for an exported reading.

No visitor's text passes through here. The script puts it in the page as text nodes, and in an export as JSON.
"""

import json
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from string import Template
from typing import Any

import assets
from demo.api import MAX_SOURCES
from demo.guard import TOO_LARGE
from demo.samples import samples
from model.limits import MAX_SOURCE_BYTES

WEB = Path(assets.__file__).parent / "web"
LOCKED_DOWN = "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'"


def live_page() -> str:
    modules = {path.name: f"./page/web/js/{path.name}" for path in web_files("js")}
    links = [f'<link rel="stylesheet" href="page/web/css/{path.name}">' for path in web_files("css")]
    links += [f'<link rel="modulepreload" href="{address}">' for address in modules.values()]
    settings = {
        "samples": [
            {"section": s.section, "title": s.article.title, "lead": s.article.slice(s.article.sentences[0])}
            for s in samples()
        ],
        "maxBytes": MAX_SOURCE_BYTES,
        "maxSources": MAX_SOURCES,
        "tooLarge": TOO_LARGE,
    }
    return document(modules, "\n".join(links), "style-src 'self'; connect-src 'self'; script-src 'self'", settings)


def export_shell() -> str:
    """The same page in one file, which may load nothing. The browser adds the reading."""
    modules = {path.name: data_address(path, "text/javascript") for path in web_files("js")}
    links = [f'<link rel="stylesheet" href="{data_address(path, "text/css")}">' for path in web_files("css")]
    return document(modules, "\n".join(links), "style-src data:; script-src data:", {})


def document(modules: dict[str, str], links: str, policy: str, settings: dict[str, Any]) -> str:
    """`policy` ends with its script-src, which gains the import map's hash."""
    import_map = json.dumps({"imports": {f"fivews/{name}": address for name, address in modules.items()}})
    return Template((WEB / "index.html").read_text(encoding="utf-8")).substitute(
        policy=f"{LOCKED_DOWN}; {policy} 'sha256-{b64encode(sha256(import_map.encode()).digest()).decode()}'",
        import_map=import_map,
        links=links,
        main=modules["main.js"],
        settings=json.dumps(settings).replace("<", "\\u003c"),
    )


def web_files(kind: str) -> list[Path]:
    return sorted((WEB / kind).glob(f"*.{kind}"))


def data_address(path: Path, media_type: str) -> str:
    return f"data:{media_type};charset=utf-8;base64,{b64encode(path.read_bytes()).decode()}"
