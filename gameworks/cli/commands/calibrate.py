"""`calibrate`, which fits Blackout's error model."""

from pathlib import Path
from typing import Annotated, Any

import typer

import gameworks as gw
from gameworks.cli import options
from gameworks.cli.output import show
from gameworks.files.paths import output_path, user_path
from gameworks.files.terminal import print_stderr
from gameworks.files.writing import write_file

DEFAULT_SIMULATED_GAMES = 3
"""Games in a simulated sheet, unless more are asked for."""


def calibrate(
    sheet: Annotated[
        str | None,
        typer.Argument(metavar="[SHEET]", help="The CSV or xlsx file to fit or to write."),
    ] = None,
    template: Annotated[
        bool, typer.Option("--template", help="Write an empty sheet for an observer.")
    ] = False,
    simulate: Annotated[
        bool, typer.Option("--simulate", help="Write a sheet of simulated games.")
    ] = False,
    profile: Annotated[
        list[str] | None,
        typer.Option(metavar="[NAME=]P", help="The profile to start from, for all or one player."),
    ] = None,
    assume: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="Change count_ms, move_ms, lead_ms or placer_edge."),
    ] = None,
    out: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="The file of fitted players; by default, SHEET.toml."),
    ] = None,
    draws: Annotated[
        str | None,
        typer.Option(metavar="N", help="How many posterior draws to save; by default, 200."),
    ] = None,
    confidence: options.Confidence = None,
    as_json: options.Json = False,
    video: Annotated[
        bool, typer.Option("--video", help="With --simulate: write times, not who lost.")
    ] = False,
    players: options.Players = None,
    policy: options.Policies = None,
    settings: options.SettingChanges = None,
    games: options.GameCount = None,
    seed: options.Seed = None,
) -> None:
    """Fit Blackout's model of human error to your own players, from an observer's sheet."""
    simulation_options = {"video": video, "players": players, "policy": policy, "set": settings}
    if not simulate:
        _refuse(simulation_options | {"games": games, "seed": seed}, "goes with --simulate")
    given = {"draws": draws, "confidence": confidence}
    interval_options = {key: value for key, value in given.items() if value is not None}
    if not (template or simulate):
        _fit(
            sheet,
            profile or [],
            options.pairs(assume, "--assume"),
            out,
            as_json,
            **interval_options,
        )
        return
    _refuse(
        {"profile": profile, "assume": assume, "json": as_json} | interval_options,
        "goes with fitting a sheet",
    )
    _refuse({"template": template and simulate}, "does not go with --simulate")
    _refuse({"out": sheet and out}, "names the sheet a second time")

    from gameworks.games.blackout.calibration.observer import MAX_GAMES, write_sheet
    from gameworks.games.blackout.calibration.template import new_sheet, write_rows
    from gameworks.runs.arguments import checked_int

    path = new_sheet(sheet or out or ("table.csv" if template else "simulated.csv"))
    if template:
        write_rows(path, [])
        print_stderr(f"Wrote {path}. Fill it in as it says, then run: gameworks calibrate {path}")
    else:
        game = options.game_from("blackout", players, settings)
        number = checked_int(
            "games", DEFAULT_SIMULATED_GAMES if games is None else games, 1, MAX_GAMES
        )
        run = gw.simulate(game, policy, number, seed, draws=0)  # type: ignore[arg-type]
        write_sheet(run, path, video)
        print_stderr(f"Wrote {path}: simulated games 1 to {run.games:,} of seed {run.seed}.")


def _refuse(flags: dict[str, Any], reason: str) -> None:
    for flag, given in flags.items():
        if given:
            raise gw.InputError(f"--{flag} {reason}. Leave it out.")


def _fit(
    sheet: str | None,
    profiles: list[str],
    assume: dict[str, str],
    out: str | None,
    as_json: bool,
    **interval_options: Any,
) -> None:
    if not sheet or not Path(sheet).name:
        raise gw.InputError("Name a sheet to fit, or get one with: gameworks calibrate --template")
    source = user_path(sheet)
    path = output_path(out or str(source.with_suffix(".toml")), ".toml", ".csv")
    for_all = [text for text in profiles if "=" not in text] or ["adult"]
    _refuse({"profile": for_all[1:]}, "is given twice for all players, where once is enough")
    by_player = options.pairs([text for text in profiles if "=" in text], "--profile")

    from gameworks.games.blackout.calibration.result import calibrate
    from gameworks.output.display import as_csv

    result = calibrate(source, for_all[0], by_player, assume, **interval_options)
    show(result, as_json)
    is_table = path.suffix.lower() == ".csv"
    # An earlier fit is kept: a stored run may use it, and the sheet may have changed since.
    write_file(path, as_csv(result.table) if is_table else result.to_toml(), keep_ours=True)
    hint = f". To seat a player: --policy human:file={path},person=NAME"
    print_stderr(f"Wrote {path}{'' if is_table else hint}")


PANEL = "Blackout"
COMMANDS = {"calibrate": calibrate}
