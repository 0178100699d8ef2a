"""`new` and `check`."""

import keyword
import re
import sys
from enum import StrEnum
from pathlib import Path
from string import Template
from typing import Annotated, Any

import typer

import gameworks as gw
from gameworks.cli import options
from gameworks.cli.output import show
from gameworks.files.paths import user_path
from gameworks.files.terminal import print_stdout
from gameworks.files.writing import write_file

TEMPLATES = Path(__file__).parent.parent / "templates"
MISTAKE_FOUND = 1


class TemplateKind(StrEnum):
    DICE = "dice"
    CARDS = "cards"
    BOARD = "board"


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Such as mygame, or games/mygame.")],
    kind: Annotated[
        TemplateKind,
        typer.Option(
            "--kind", case_sensitive=False, help="A card game or a board game also gets its sheets."
        ),
    ] = TemplateKind.DICE,
) -> None:
    """Write NAME.py, a small working game to turn into your own, and its test."""
    requested = user_path(re.sub(r"\.py$", "", name.strip(), flags=re.IGNORECASE))
    stem = re.sub(r"[- ]", "_", requested.name)
    if not stem.isidentifier() or keyword.iskeyword(stem) or len(stem) > 100:
        raise gw.InputError(
            f"{name!r} cannot name a game. Start with a letter, and use only letters, "
            "digits and underscores, as in my_game."
        )
    if stem in (*sys.stdlib_module_names, *sys.modules, "numpy", "numba", "pandas", "pytest"):
        raise gw.InputError(f"{stem}.py would hide the Python module {stem}. Try {stem}_game.")
    game, sheet = requested.with_name(f"{stem}.py"), requested.with_name(f"{stem}.csv")
    templates = {game: "game.py.txt", requested.with_name(f"test_{stem}.py"): "test.py.txt"}
    if kind is TemplateKind.CARDS:
        templates[sheet] = "sheet.csv.txt"
    if kind is TemplateKind.BOARD:
        for part in ("towns", "buildings", "guilds"):
            templates[requested.with_name(f"{stem}_{part}.csv")] = f"{part}.csv.txt"
    for path in templates:
        if path.exists() or path.is_symlink():
            raise gw.InputError(f"{path} already exists. Choose another name, or move it away.")
    title = stem.replace("_", " ").capitalize()
    values = {"name": stem, "file": game.name, "sheet": sheet.name, "title": title}
    for path, template in templates.items():
        text = (TEMPLATES / kind / template).read_text(encoding="utf-8")
        write_file(path, Template(text).substitute(values), keep_ours=True)
    *others, last = map(str, templates)
    print_stdout(
        f"Wrote {', '.join(others)} and {last}. Next:\n"
        f"  gameworks check {game}\n  gameworks report {game}"
    )


def check(
    game: options.GameOptions,
    policies: Annotated[
        list[str] | None,
        typer.Option(
            "--policy", metavar="POLICY", help="Check this policy too. Give one, or one per seat."
        ),
    ] = None,
    games: options.GameCount = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Play a game at random and name any mistake in its rules. Exits with 1 if there is one."""
    keywords: dict[str, Any] = {"seed": seed, "policy": policies or None}
    if games is not None:
        keywords["games"] = games
    result = gw.check(game.load(), **keywords)
    show(result, as_json)
    if not result.ok:
        raise typer.Exit(MISTAKE_FOUND)


PANEL = "Write your own"
COMMANDS = {"new": new, "check": check}
