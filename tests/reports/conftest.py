import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module", autouse=True)
def _skip_first_check(without_first_check):
    pass


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install chromium.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a file. Afterwards, no script may have failed and nothing else been fetched."""
    trouble, pages = [], []

    def open_page(path, width=1280):
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
        page.on("pageerror", trouble.append)
        page.on(
            "request",
            lambda asked: asked.url.startswith(path.as_uri()) or trouble.append(asked.url),
        )
        page.goto(path.as_uri())
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert trouble == []
