"""Make docs/screenshot.png from the running page: python scripts/screenshot.py [ADDRESS]"""

import argparse
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address", nargs="?", default="http://127.0.0.1:7860/")
    parser.add_argument("--sample", type=int, default=1)
    parser.add_argument("--question", type=int, default=0, help="the index of the question to select")
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[1] / "docs" / "screenshot.png")
    options = parser.parse_args()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(
            viewport={"width": 1440, "height": 900}, device_scale_factor=1.5, reduced_motion="reduce"
        )
        page.goto(f"{options.address}?sample={options.sample}")
        page.click(f'button[data-question="{options.question}"]', timeout=120_000)
        page.mouse.move(0, 0)
        page.screenshot(path=options.out)


if __name__ == "__main__":
    main()
