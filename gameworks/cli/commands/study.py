"""`run`."""

import contextlib
from typing import Annotated, Any

import typer

import gameworks as gw
from gameworks.cli import options
from gameworks.files.paths import user_path

PANELS_WITHOUT_ANALYSES = ("Store", "Write your own")


def run(
    context: typer.Context,
    file: Annotated[str, typer.Argument(metavar="STUDY.toml", help="The study file.")],
    games: options.GameCount = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="Write the result here, whatever the file says."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Run the analysis that a study file describes. Options override the file."""
    from gameworks.cli.study import Study
    from gameworks.engine.user_code.trust import CodeOrigin, obeying

    group: Any = context.find_root().command
    analyses = {
        name: command
        for name, command in group.commands.items()
        if command.rich_help_panel not in PANELS_WITHOUT_ANALYSES and name != "list"
    }
    study = Study(file, analyses)
    out = out and str(user_path(out).absolute())
    overrides = {
        "games": games,
        "seed": seed,
        "workers": workers,
        "scheduler": scheduler,
        "out": out,
    }
    arguments = study.command_line(overrides | {"json": as_json or None})
    with obeying(CodeOrigin.of_file(file)), contextlib.chdir(user_path(file).parent):
        try:
            study.command.invoke(study.command.make_context(study.command.name, arguments))
        except typer.BadParameter as error:
            raise gw.InputError(f"{file}: {error.format_message()}") from None
        except gw.InputError as error:
            raise study.with_location(error) from error.__cause__


PANEL = "Store"
COMMANDS = {"run": run}
