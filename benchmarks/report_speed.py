"""How long the report of a finished run takes to write, to open, and to answer, in Chromium.

python benchmarks/report_speed.py OUT
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import mwtsyn_spark

QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", metavar="OUT")
    output = parser.parse_args().output
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        file, start = Path(folder, "report.html"), time.monotonic()
        print(mwtsyn_spark.report(output, file))
        print(f"{'write':<18}{time.monotonic() - start:6.2f} s")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page()
        search, decision = page.get_by_label("Search"), page.locator("[name=decision]")
        steps = {
            "open": lambda: page.goto(file.as_uri()),
            "accept": lambda: page.keyboard.press("a"),
            "next term": lambda: page.keyboard.press("ArrowRight"),
            "first search": lambda: search.fill("e"),
            "next search": lambda: search.fill("ed"),
            "clear the search": search.clear,
            "filter": lambda: decision.select_option("undecided"),
        }
        for name, step in steps.items():
            start = time.monotonic()
            step()
            page.locator("#entry h2").wait_for()
            page.evaluate(PAINTED)
            print(f"{name:<18}{time.monotonic() - start:6.2f} s")


if __name__ == "__main__":
    main()
