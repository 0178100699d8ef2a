"""`report`."""

from typing import Annotated, Any

import typer

import gameworks as gw
from gameworks.cli import options
from gameworks.cli.output import show
from gameworks.files.paths import optional_target
from gameworks.files.terminal import complain


def report(
    game: options.GameName,
    players: options.Players = None,
    policy: options.Policies = None,
    settings: options.Settings = None,
    games: options.Games = None,
    thorough: Annotated[
        bool, typer.Option("--thorough", help="Play five times as many, for narrower intervals.")
    ] = False,
    seed: options.Seed = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: Annotated[
        str | None,
        typer.Option(
            "--out",
            metavar="FILE.html",
            help="The page; by default, GAME-report.html. FILE.csv gets its table instead.",
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Is my game balanced? The findings, and one page with all the evidence."""
    from gameworks.reports.render import file_name
    from gameworks.runs.cluster.client import connected

    chosen = options.game_from(game, players, settings)
    if out is None and not as_json:
        out = file_name(f"{chosen.name}-report")
    file = optional_target(out, ".html", ".htm", ".csv")
    typed: dict[str, Any] = {"games": games, "seed": seed, "workers": workers}
    with connected(scheduler) as client:
        result = gw.report(chosen, policy, thorough=thorough, client=client, **typed)
    show(result, as_json)
    if file:
        result.save(file)
        complain(f"Wrote {file}")


PANEL = "Analyse"
COMMANDS = {"report": report}
