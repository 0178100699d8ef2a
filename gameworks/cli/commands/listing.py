"""`list`."""

import json
from typing import Annotated

import typer

from gameworks.cli import options
from gameworks.files.terminal import print_stdout


def list_games(
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help="Show this game in full.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """List the games, or one game's settings, rulings, assumptions and policies."""
    from gameworks.cli import manual

    facts = manual.all_games() if game is None else manual.one_game(game)
    if as_json:
        print(json.dumps(facts, indent=2))
    else:
        print_stdout(manual.all_games_text(facts) if game is None else manual.one_game_text(facts))


PANEL = "Play"
COMMANDS = {"list": list_games}
