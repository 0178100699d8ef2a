"""The arguments that commands share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

import gameworks as gw

if TYPE_CHECKING:
    from gameworks.engine.game import Game

GameName = Annotated[
    str,
    typer.Argument(
        metavar="GAME", help="A name from `gameworks list`, a .py file or a .position file."
    ),
]
Players = Annotated[
    str | None, typer.Option("--players", metavar="N", help="How many play.", show_default=False)
]
Policies = Annotated[
    list[str] | None,
    typer.Option(
        "--policy",
        metavar="P",
        help="NAME[:key=value,...], FILE.py:NAME or FILE.bot. Once for all seats, or for each.",
    ),
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting. A list takes commas."),
]
Games = Annotated[
    str | None,
    typer.Option("--games", metavar="N", help="How many games: 1000000, 1_000_000 or 1e6."),
]
Seed = Annotated[
    str | None, typer.Option("--seed", metavar="S", help="By default, one is drawn and shown.")
]
Workers = Annotated[
    str | None, typer.Option("--workers", metavar="W", help="Threads; by default, one per core.")
]
Scheduler = Annotated[
    str | None,
    typer.Option(
        "--scheduler", metavar="ADDRESS", help="Play on the Dask cluster at this address."
    ),
]
Draws = Annotated[
    str | None,
    typer.Option(
        "--draws",
        metavar="N",
        help="Play so many draws of uncertain parameters; by default, those of a calibration.",
    ),
]
Confidence = Annotated[
    str | None, typer.Option("--confidence", metavar="C", help="Of the intervals; 0.95 by default.")
]
Csv = Annotated[
    str | None, typer.Option("--out", metavar="FILE.csv", help="Write the result's table there.")
]
PICTURES = (".png", ".svg", ".pdf")
Plot = Annotated[
    str | None,
    typer.Option("--plot", metavar="FILE.png", help="Draw the result there: .png, .svg or .pdf."),
]
Json = Annotated[bool, typer.Option("--json", help="Print the result alone, as JSON.")]
Plain = Annotated[
    bool, typer.Option("--plain", help="Do not compile: the same games, in plain Python.")
]


def pairs(given: Sequence[str] | None, flag: str = "--set") -> dict[str, str]:
    found = {}
    for text in given or ():
        key, equals, value = text.partition("=")
        key = key.strip().lower()
        if not equals or not key:
            raise gw.InputError(f"{flag} takes KEY=VALUE, not {text!r}.")
        if key in found:
            raise gw.InputError(f"{flag} gives {key} twice. Keep one.")
        found[key] = value.strip()
    return found


def game_from(name: str, players: str | None, settings: Sequence[str] | None) -> "Game":
    values = pairs(settings)
    if "players" in values and players is not None:
        raise gw.InputError("The number of players is given twice. Keep --players.")
    return gw.game(name, values.pop("players", players), values)  # type: ignore[arg-type]
