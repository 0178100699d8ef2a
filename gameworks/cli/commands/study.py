"""`run`."""

import contextlib
from typing import Annotated, Any

import typer

import gameworks as gw
from gameworks.cli import options
from gameworks.files.paths import user_path

NO_ANALYSES = ("Store", "Write your own")


def run(
    context: typer.Context,
    file: Annotated[str, typer.Argument(metavar="STUDY.toml", help="The study file.")],
    games: options.Games = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: Annotated[
        str | None, typer.Option(metavar="PATH", help="Write the result there instead.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Carry out the analysis that a study file describes. Options overrule the file."""
    from gameworks.cli.study import Study
    from gameworks.engine.user_code.trust import CodeOrigin, obeying

    group: Any = context.find_root().command
    analyses = {
        name: command
        for name, command in group.commands.items()
        if command.rich_help_panel not in NO_ANALYSES and name != "list"
    }
    study = Study(file, analyses)
    out = out and str(user_path(out).absolute())
    given = {"games": games, "seed": seed, "workers": workers, "scheduler": scheduler, "out": out}
    words = study.words(given | {"json": as_json or None})
    with obeying(CodeOrigin.of_file(file)), contextlib.chdir(user_path(file).parent):
        try:
            study.command.invoke(study.command.make_context(study.command.name, words))
        except typer.BadParameter as error:
            raise gw.InputError(f"{file}: {error.format_message()}") from None
        except gw.InputError as error:
            raise study.placed(error) from error.__cause__


PANEL = "Store"
COMMANDS = {"run": run}
