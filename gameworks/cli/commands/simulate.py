"""`simulate`."""

from typing import Annotated, Any

import typer

import gameworks as gw
from gameworks.cli import options
from gameworks.cli.output import show, target


def simulate(
    game: options.GameName,
    players: options.Players = None,
    policy: options.Policies = None,
    settings: options.Settings = None,
    games: options.Games = None,
    precision: Annotated[
        float | None,
        typer.Option(metavar="P", help="In place of --games: 0.005 gives shares to half a point."),
    ] = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    out: options.Csv = None,
    as_json: options.Json = False,
    plain: options.Plain = False,
) -> None:
    """Play many games: win rates, lengths, outcomes and counters."""
    csv = target(out, ".csv")
    typed: dict[str, Any] = {"games": games, "seed": seed, "workers": workers}
    chosen = options.game_from(game, players, settings)
    show(
        gw.simulate(chosen, policy, precision=precision, compiled=not plain, **typed), as_json, csv
    )


PANEL = "Play"
COMMANDS = {"simulate": simulate}
