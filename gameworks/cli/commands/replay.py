"""`replay`."""

from typing import Annotated

import typer

import gameworks as gw
from gameworks.cli import options
from gameworks.cli.output import say


def replay(
    game: options.GameName,
    position: Annotated[
        str | None, typer.Argument(metavar="[INDEX]", help="Which game of the run; by default, 0.")
    ] = None,
    index: Annotated[
        str | None, typer.Option("--index", "--game", metavar="N", help="The same as INDEX.")
    ] = None,
    players: options.Players = None,
    policy: options.Policies = None,
    settings: options.Settings = None,
    seed: options.Seed = None,
    plain: options.Plain = False,
) -> None:
    """Tell one game turn by turn. Give the run's players, policies, settings and seed."""
    from gameworks.engine.replay import replay as tell
    from gameworks.runs.arguments import MAX_GAMES, match_of, whole_number

    if position is not None and index is not None:
        raise gw.InputError("The game's index is given twice. Keep one.")
    number = whole_number("The game's index", position or index or 0, 0, MAX_GAMES - 1)
    match = match_of(options.game_from(game, players, settings), policy, seed, not plain)
    say(tell(match, number))


PANEL = "Play"
COMMANDS = {"replay": replay}
