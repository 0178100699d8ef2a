"""`report`."""

from typing import Annotated

import typer

import gameworks as gw
from gameworks.cli import options
from gameworks.cli.output import show
from gameworks.cli.stopping import kill_is_ctrl_c
from gameworks.files.paths import default_output, optional_output_path
from gameworks.files.terminal import print_stderr
from gameworks.files.writing import write_file


def report(
    game: options.GameOptions,
    policy: options.Policies = None,
    minutes: Annotated[
        str | None, typer.Option(metavar="N", help="Play as many games as fit into this time.")
    ] = None,
    since: Annotated[
        str | None,
        typer.Option(
            metavar="FILE.html", help="Show what has changed since this report (page or JSON)."
        ),
    ] = None,
    playtests: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="Set people's games, from `serve`, beside the bot."),
    ] = None,
    strongest: Annotated[
        str | None,
        typer.Option(metavar="P", help="Your own strongest bot, in the place of learned."),
    ] = None,
    thorough: Annotated[
        bool, typer.Option("--thorough", help="Play five times the games, for narrower intervals.")
    ] = False,
    *,
    playing: options.RunOptions,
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

    chosen = game.load()
    named_by_user = out is not None
    if not (named_by_user or as_json):
        out = default_output(file_name(f"{chosen.name}-report"), [since])
    file = optional_output_path(out, *SUFFIXES)
    with playing.connected() as shared, kill_is_ctrl_c():
        result = gw.report(
            chosen,
            policy,
            minutes=minutes,  # type: ignore[arg-type]
            since=since,
            playtests=playtests,
            strongest=strongest,
            thorough=thorough,
            **shared,
        )
    show(result, as_json)
    if file:
        write_file(file, result._as_file(file), keep_ours=not named_by_user)
        print_stderr(f"Wrote {file}")


PANEL = "Analyse"
COMMANDS = {"report": report}
