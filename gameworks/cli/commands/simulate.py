"""`simulate` and `actions`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import gameworks as gw
from gameworks.cli import options
from gameworks.cli.analysis_commands import DEFAULT_MARGIN, Margin, bind_analysis, run_analysis
from gameworks.cli.output import show
from gameworks.files.paths import optional_output_path

OTHER_FILES = (".htm", ".html", ".json", ".png", ".tsv", ".txt", ".xls", ".xlsx")


def simulate(
    game: options.GameName,
    players: options.Players = None,
    policy: options.Policies = None,
    settings: options.Settings = None,
    games: options.Games = None,
    precision: Annotated[
        str | None,
        typer.Option(metavar="P", help="In place of --games: 0.005 gives shares to half a point."),
    ] = None,
    seen_by: Annotated[
        str | None,
        typer.Option(metavar="SEAT", help="From a position: deal again what this seat cannot see."),
    ] = None,
    seed: options.Seed = None,
    draws: options.Draws = None,
    confidence: options.Confidence = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: Annotated[
        str | None,
        typer.Option(
            metavar="DIR|FILE.csv",
            help="Store the run in this folder, or go on with it. Or write its table as CSV.",
        ),
    ] = None,
    as_json: options.Json = False,
    plain: options.Plain = False,
) -> None:
    """Play many games: win rates, lengths, outcomes and counters."""
    from gameworks.runs.cluster.client import connected

    suffix = Path(out or "").suffix.lower()
    if suffix in OTHER_FILES:
        raise gw.InputError(f"--out takes a folder or a .csv file, and {out} looks like neither.")
    csv, folder = (optional_output_path(out, ".csv"), None) if suffix == ".csv" else (None, out)
    typed: Any = {"games": games, "seed": seed, "precision": precision, "workers": workers}
    typed |= {"seen_by": seen_by, "draws": draws, "confidence": confidence}
    chosen = options.game_from(game, players, settings)
    with connected(scheduler) as client:
        run = gw.simulate(
            chosen,
            policy,
            out=folder,
            client=client,
            compiled=not plain,
            keep_rows=bool(csv),
            **typed,
        )
        show(run, as_json, csv)


def actions(
    position: Annotated[
        str, typer.Argument(metavar="FILE.position", help="From `replay --turn N --out`.")
    ],
    policy: options.Policies = None,
    settings: options.Settings = None,
    games: options.Games = None,
    margin: Margin = DEFAULT_MARGIN,
    seed: options.Seed = None,
    draws: options.Draws = None,
    confidence: options.Confidence = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: options.Csv = None,
    plot: options.Plot = None,
    as_json: options.Json = False,
) -> None:
    """What is each legal action of a position worth?"""
    chosen = options.game_from(position, None, settings)
    question = bind_analysis("action_values", chosen, policy, margin=margin)
    run_analysis(question, games, seed, draws, confidence, workers, scheduler, out, plot, as_json)


PANEL = "Play"
COMMANDS = {"simulate": simulate, "actions": actions}
