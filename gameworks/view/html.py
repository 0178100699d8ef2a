"""The table as HTML and SVG, with its style and its script. Every value is escaped."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from gameworks.engine.narration import capitalise
from gameworks.engine.story.lines import Line
from gameworks.view import colours, svg, text
from gameworks.view.model import Table

SEAT_IN_TEXT = re.compile(r"\b[Ss]eat (\d{1,2})\b")


def table_html(table: Table, lines: Sequence[Line] = (), fresh: int = 0) -> Markup:
    """The table with its story and its question. The last `fresh` lines are marked as new."""
    names, first_fresh = tuple(area.name for area in table.seats), len(lines) - fresh
    story = "\n".join(
        _line_html(line.text, line.kind, number >= first_fresh, names)
        for number, line in enumerate(lines)
    )
    return _rendered("table_and_story", table, Markup(story), names)


def things_html(table: Table) -> Markup:
    """What lies on the table, with no story."""
    return _rendered("things_on", table)


def with_seats(words: str, names: Sequence[str] = ()) -> Markup:
    """Each seat that the words mention gets its mark, and its name if it has one."""
    parts, end = [], 0
    for found in SEAT_IN_TEXT.finditer(words):
        seat = int(found[1])
        if names and seat >= len(names):
            continue
        is_named = names and names[seat] != f"Seat {seat}"
        name = names[seat] if is_named else found[0]
        parts += [escape(words[end : found.start()]), part("who", seat, name)]
        end = found.end()
    return Markup().join([*parts, words[end:]])


def _rendered(macro: str, *arguments: Any) -> Markup:
    return Markup(getattr(_macros(), macro)(*arguments))


# Most of the table is the same from one step to the next. A board is a hundred times a card's size.
part = lru_cache(maxsize=2048)(_rendered)
large_part = lru_cache(maxsize=256)(_rendered)


@lru_cache(maxsize=4096)
def _line_html(line_text: str, kind: str, is_fresh: bool, names: tuple[str, ...]) -> Markup:
    classes = f"gw-line-{kind} gw-fresh" if is_fresh else f"gw-line-{kind}"
    return Markup('<p class="{}">{}</p>').format(classes, with_seats(line_text, names))


def style() -> str:
    return _static("colours.css") + _static("table.css")


def script() -> str:
    return _static("table.js")


@cache
def _static(name: str) -> str:
    return files("gameworks.view").joinpath("templates", name).read_text("utf-8")


def escaping_environment(package: str) -> Environment:
    """For the templates of a package."""
    return Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


@cache
def _macros() -> Any:
    environment = escaping_environment("gameworks.view")
    environment.globals.update(
        part=part, large_part=large_part, colours=colours, svg=svg, text=text
    )
    environment.filters.update(sentence=capitalise, with_seats=with_seats, tuple=tuple)
    return environment.get_template("table.html").module
