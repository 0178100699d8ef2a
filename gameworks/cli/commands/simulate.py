"""`simulate` and `actions`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import gameworks as gw
from gameworks.cli import options
from gameworks.cli.options import DEFAULT_MARGIN, Margin
from gameworks.cli.output import show
from gameworks.files.paths import optional_output_path

OTHER_FILES = (".htm", ".html", ".json", ".png", ".tsv", ".txt", ".xls", ".xlsx")


def simulate(
    game: options.GameOptions,
    policy: options.Policies = None,
    precision: Annotated[
        str | None,
        typer.Option(metavar="P", help="In place of --games: 0.005 means ±0.5 points."),
    ] = None,
    seen_by: Annotated[
        str | None,
        typer.Option(metavar="SEAT", help="From a position: redeal all that this seat cannot see."),
    ] = None,
    *,
    playing: options.RunOptions,
    out: Annotated[
        str | None,
        typer.Option(
            metavar="DIR|FILE.csv",
            help="A folder in which to store or resume the run, or a CSV file for its table.",
        ),
    ] = None,
    as_json: options.Json = False,
    plain: options.Plain = False,
) -> None:
    """Play many games: win rates, lengths, outcomes and counters."""

    suffix = Path(out or "").suffix.lower()
    if suffix in OTHER_FILES:
        raise gw.InputError(f"--out takes a folder or a .csv file, and {out} looks like neither.")
    csv, folder = (optional_output_path(out, ".csv"), None) if suffix == ".csv" else (None, out)
    keywords: Any = {"precision": precision, "seen_by": seen_by, "compiled": not plain}
    chosen = game.load()
    with playing.connected() as shared:
        run = gw.simulate(chosen, policy, out=folder, keep_rows=bool(csv), **keywords, **shared)
        show(run, as_json, csv)


def actions(
    position: Annotated[
        str, typer.Argument(metavar="FILE.position", help="Saved by `replay --turn N --out`.")
    ],
    policy: options.Policies = None,
    settings: options.SettingChanges = None,
    margin: Margin = DEFAULT_MARGIN,
    *,
    analysis: options.AnalysisOptions,
) -> None:
    """What is each legal action of a position worth?"""
    chosen = options.game_from(position, None, settings)
    analysis.run(gw.action_values, chosen, policy, margin=margin)


PANEL = "Play"
COMMANDS = {"simulate": simulate, "actions": actions}
