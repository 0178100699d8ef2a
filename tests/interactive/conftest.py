from contextlib import ExitStack

import pytest

from benchmarks.served import Served
from tests.reports.conftest import browser  # noqa: F401


@pytest.fixture
def serve(tmp_path):
    """Starts real servers. Afterwards, none may have printed a traceback."""
    servers = []

    def start(*words, folder=tmp_path):
        folder.mkdir(exist_ok=True)
        servers.append(Served(folder, *words))
        return servers[-1]

    yield start
    assert "Traceback" not in "".join(server.kill() for server in servers)


@pytest.fixture
def visit(browser):  # noqa: F811
    """Opens a link. Afterwards, no script may have failed, nor anything come from elsewhere."""
    trouble = []

    def open_page(link, width=1280, before=lambda page: None):
        page = pages.enter_context(
            browser.new_page(viewport={"width": width, "height": 760}, has_touch=width < 500)
        )
        page.set_default_timeout(120_000)
        page.on("pageerror", trouble.append)
        page.on("console", lambda line: "Security Policy" in line.text and trouble.append(line))
        page.on("request", lambda asked: asked.url.startswith(link) or trouble.append(asked.url))
        before(page)
        page.goto(link)
        page.wait_for_selector("body[data-step]")
        return page

    with ExitStack() as pages:
        yield open_page
    assert trouble == []
