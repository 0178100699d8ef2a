"""`report`."""

from typing import Annotated, Any

import typer

import gameworks as gw
from gameworks.cli import options
from gameworks.cli.output import show
from gameworks.files.paths import default_output, optional_output_path
from gameworks.files.terminal import print_stderr
from gameworks.files.writing import write_file


def report(
    game: options.GameName,
    players: options.Players = None,
    policy: options.Policies = None,
    settings: options.Settings = None,
    games: options.Games = None,
    since: Annotated[
        str | None,
        typer.Option(
            metavar="FILE.html", help="An earlier report's page or JSON: say what has changed."
        ),
    ] = None,
    strongest: Annotated[
        str | None,
        typer.Option(metavar="P", help="In place of learned, for prices and to test the findings."),
    ] = None,
    thorough: Annotated[
        bool, typer.Option("--thorough", help="Play five times as many, for narrower intervals.")
    ] = False,
    seed: options.Seed = None,
    draws: options.Draws = None,
    confidence: options.Confidence = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: Annotated[
        str | None,
        typer.Option(
            "--out",
            metavar="FILE.html",
            help=(
                "The page; by default, GAME-report.html. FILE.csv gets its table, FILE.json its "
                "data."
            ),
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Is my game balanced? What to change, the findings, and one page with all the evidence."""
    from gameworks.reports.render import file_name
    from gameworks.reports.result import SUFFIXES
    from gameworks.runs.cluster.client import connected

    chosen = options.game_from(game, players, settings)
    is_named = out is not None
    if not (is_named or as_json):
        out = default_output(file_name(f"{chosen.name}-report"), [since])
    file = optional_output_path(out, *SUFFIXES)
    typed: dict[str, Any] = {"games": games, "seed": seed, "workers": workers}
    typed |= {"since": since, "strongest": strongest, "draws": draws, "confidence": confidence}
    with connected(scheduler) as client:
        result = gw.report(chosen, policy, thorough=thorough, client=client, **typed)
    show(result, as_json)
    if file:
        write_file(file, result._as_file(file), keep_ours=not is_named)
        print_stderr(f"Wrote {file}")


PANEL = "Analyse"
COMMANDS = {"report": report}
