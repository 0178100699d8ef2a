"""`show`, `resume`, `verify` and `trust`."""

import os
from typing import Annotated, Any

import typer

import gameworks as gw
from gameworks.cli import options, output
from gameworks.files.paths import optional_output_path
from gameworks.files.terminal import print_stdout

Folder = Annotated[str, typer.Argument(metavar="DIR", help="The folder of a stored run.")]


def show(
    folder: Folder,
    confidence: options.Confidence = None,
    out: options.Csv = None,
    as_json: options.Json = False,
) -> None:
    """Show the summary of a stored run."""
    csv = optional_output_path(out, ".csv")
    output.show(gw.load(folder, confidence=confidence), as_json, csv)  # type: ignore[arg-type]


def resume(
    folder: Folder,
    games: options.GameCount = None,
    confidence: options.Confidence = None,
    *,
    where: options.WorkerOptions,
    as_json: options.Json = False,
) -> None:
    """Finish or extend a stored run, with the game, policies and seed in its manifest."""
    from gameworks.runs.storage.loading import match_in

    match = match_in(folder)
    keywords: Any = {"games": games, "confidence": confidence}
    with where.connected() as shared:
        run = gw.simulate(match.game, match.policies, out=folder, **keywords, **shared)
    output.show(run, as_json)


def verify(
    folder: Folder,
    games: Annotated[
        str | None, typer.Option(metavar="N", help="How many games to replay; by default, 1000.")
    ] = None,
    *,
    where: options.WorkerOptions,
    as_json: options.Json = False,
) -> None:
    """Check a stored run's files, then replay a sample of its games and compare them."""
    from gameworks.runs.storage import verification

    with where.connected() as shared:
        result = verification.verify(folder, games, **shared)
    output.show(result, as_json)
    if not result.ok:
        raise typer.Exit(1)


def trust(
    file: Annotated[str, typer.Argument(metavar="FILE.py", help="A file with a game or policies.")],
) -> None:
    """Let positions, stored runs and study files run a Python file from another folder."""
    from gameworks.engine.user_code import trust as trusted

    path = trusted.source_path(file)
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
        raise gw.InputError(f"There is no file {file}. Check the path.")
    trusted.trust(path)
    print_stdout(f"Positions, stored runs and study files may now run {file}.")


PANEL = "Store"
COMMANDS = {"show": show, "resume": resume, "verify": verify, "trust": trust}
