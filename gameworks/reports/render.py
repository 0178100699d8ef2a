"""Templates to HTML. Every value is escaped, and everything that a page needs is inside it."""

import re
from functools import cache
from typing import Any

from jinja2 import Environment
from markupsafe import Markup

from gameworks.analysis.findings.names import bot_name
from gameworks.engine.game import rules_of
from gameworks.engine.narration import capitalise
from gameworks.output.charts.style import tone_of
from gameworks.version import __version__
from gameworks.view import html
from gameworks.view.colours import seat_colour


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def file_name(stem: str) -> str:
    """A page's name in the current folder, whatever a game is called."""
    return re.sub(r"[^\w-]+", "_", stem).lstrip("-")[-120:] + ".html"


@cache
def _environment() -> Environment:
    environment = html.escaping_environment("gameworks.reports")
    environment.globals.update(
        version=__version__, rules_of=rules_of, view=html, seat_colour=seat_colour
    )
    environment.filters["sentence"] = capitalise
    environment.filters["breakable"] = _breakable
    environment.filters["bot_name"] = bot_name
    environment.filters["tone"] = tone_of
    environment.tests["figure"] = re.compile(r"[-+−≥ ]*\d[^a-z]*(\n.*)?$|no data$").match
    return environment


def _breakable(text: str) -> Markup:
    """Lets a long name such as `bots.py:careful:care=0` fold where it has a joint."""
    return Markup("<wbr>").join(re.split(r"(?<=[:=,.])(?=[^\W\d])", text))
