"""The `gameworks` command."""

import atexit
import gc
import importlib
import io
import os
import pkgutil
import sys
from collections import Counter
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from gameworks.cli import commands
from gameworks.cli.option_groups import with_groups_expanded
from gameworks.files.errors import GameworksError, InputError
from gameworks.files.inputs import one_command
from gameworks.files.terminal import print_stderr
from gameworks.version import __version__

BAD_INPUT, FAILED, INTERRUPTED = 2, 1, 130
PANELS = ("Play", "Analyse", "Store", "Write your own", "Blackout")


class Command(TyperCommand):
    """Refuses a second value for an option that takes one. Typer would keep only the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter[Any](given).items():
            if times > 1 and not (option.multiple or option.is_flag):
                raise InputError(
                    f"{option.opts[0]} is given {times} times, but `gameworks {self.name}` takes "
                    "one value for it. Keep one."
                )
        return super().parse_args(ctx, args)


def build_app() -> typer.Typer:
    app = typer.Typer(
        name="gameworks",
        help="Find out whether a board game is balanced, and why.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    modules = [importlib.import_module(f"{commands.__name__}.{name}") for name in names]
    for module in sorted(modules, key=lambda module: PANELS.index(module.PANEL)):
        for name, command in module.COMMANDS.items():
            app.command(name, cls=Command, rich_help_panel=module.PANEL)(
                with_groups_expanded(command)
            )
    return app


def _show_version(requested: bool) -> None:
    if requested:
        print(f"gameworks {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    pass


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # On Windows, Typer would take ~draft.csv for the home folder of a user called draft.csv.
    expand = not any(word.startswith("~") for word in sys.argv[1:])
    if arguments is None:
        atexit.register(gc.freeze)  # at exit, collecting Numba's many objects is slow
    try:
        with one_command():
            build_app()(arguments, prog_name="gameworks", windows_expand_args=expand)
    except SystemExit as leaving:
        if leaving.code == INTERRUPTED and arguments is None:
            print_stderr("Stopped.")
            sys.stdout.flush()
            os._exit(INTERRUPTED)  # a thread in an endless rule would block a normal exit
        raise
    except Exception as error:
        sys.exit(_print_error(error))


def _print_error(error: Exception) -> int:
    from gameworks.engine.user_code.loading import describe_error, in_users_code

    if isinstance(error, GameworksError):
        print_stderr(f"Error: {error}")
        return BAD_INPUT
    if in_users_code(error):
        print_stderr(f"Error: {describe_error(error)}")
        return BAD_INPUT
    if isinstance(error, OSError):
        print_stderr(f"Error: {error.filename or 'a file'}: {error.strerror or error}.")
        return FAILED
    raise error
