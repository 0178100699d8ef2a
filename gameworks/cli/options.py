"""The arguments and options that commands share, singly and in groups."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

import gameworks as gw
from gameworks.cli.output import save_plot, show
from gameworks.files.paths import optional_output_path

if TYPE_CHECKING:
    from gameworks.engine.game import Game

GameName = Annotated[
    str,
    typer.Argument(
        metavar="GAME", help="A name from `gameworks list`, a .py file or a .position file."
    ),
]
Players = Annotated[
    str | None,
    typer.Option("--players", metavar="N", help="The number of players.", show_default=False),
]
Policies = Annotated[
    list[str] | None,
    typer.Option(
        "--policy",
        metavar="P",
        help="NAME[:key=value,...], FILE.py:NAME or FILE.bot. Give one, or one per seat.",
    ),
]
SettingChanges = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting. Write a list as A,B,C."),
]
GameCount = Annotated[
    str | None,
    typer.Option("--games", metavar="N", help="How many games: 1000000, 1_000_000 or 1e6."),
]
Seed = Annotated[
    str | None,
    typer.Option("--seed", metavar="S", help="By default, a random one, which is shown."),
]
Workers = Annotated[
    str | None,
    typer.Option("--workers", metavar="W", help="How many threads; by default, one per core."),
]
Scheduler = Annotated[
    str | None,
    typer.Option(
        "--scheduler", metavar="ADDRESS", help="Play on the Dask cluster at this address."
    ),
]
DrawCount = Annotated[
    str | None,
    typer.Option(
        "--draws",
        metavar="N",
        help="How many samples of uncertain parameters to play; by default, a calibration's.",
    ),
]
Confidence = Annotated[
    str | None,
    typer.Option(
        "--confidence", metavar="C", help="The intervals' confidence level; by default, 0.95."
    ),
]
Csv = Annotated[
    str | None,
    typer.Option("--out", metavar="FILE.csv", help="Write the result's table to this file."),
]
IMAGE_SUFFIXES = (".png", ".svg", ".pdf")
Plot = Annotated[
    str | None,
    typer.Option("--plot", metavar="FILE.png", help="Save a chart: .png, .svg or .pdf."),
]
Json = Annotated[bool, typer.Option("--json", help="Print only the result, as JSON.")]
Plain = Annotated[
    bool, typer.Option("--plain", help="Play the same games in plain Python, without compiling.")
]
Margin = Annotated[
    str,
    typer.Option(
        "--margin",
        metavar="M",
        help="The smallest difference that matters: 0.01 is 1 win in 100, or 1% of scores' spread.",
    ),
]
DEFAULT_MARGIN = "0.01"
Thorough = Annotated[
    bool,
    typer.Option("--thorough", help="With learned: train five bots, and include their spread."),
]


@dataclass(frozen=True)
class GameOptions:
    """Which game is played."""

    game: GameName
    players: Players = None
    settings: SettingChanges = None

    def load(self) -> "Game":
        return game_from(self.game, self.players, self.settings)


@dataclass(frozen=True)
class WorkerOptions:
    """Where the games are played."""

    workers: Workers = None
    scheduler: Scheduler = None

    @contextmanager
    def connected(self) -> Iterator[dict[str, Any]]:
        """Gives the keywords `workers` and `client`. Any Dask client is closed afterwards."""
        from gameworks.runs.cluster.client import connected

        with connected(self.scheduler) as client:
            yield {"workers": self.workers, "client": client}


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """How many games are played, and what the intervals cover."""

    games: GameCount = None
    seed: Seed = None
    draws: DrawCount = None
    confidence: Confidence = None
    where: WorkerOptions

    @contextmanager
    def connected(self) -> Iterator[dict[str, Any]]:
        """Gives the keywords that `gw.simulate` and every analysis take. They parse the text."""
        with self.where.connected() as keywords:
            yield keywords | {
                "games": self.games,
                "seed": self.seed,
                "draws": self.draws,
                "confidence": self.confidence,
            }


@dataclass(frozen=True)
class AnalysisOptions:
    """What every analysis takes: how it is played, and where its result goes."""

    playing: RunOptions
    out: Csv = None
    plot: Plot = None
    as_json: Json = False

    def run(self, analysis: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        """Calls the analysis and shows its result. The output files are checked first."""
        csv = optional_output_path(self.out, ".csv")
        image = optional_output_path(self.plot, *IMAGE_SUFFIXES)
        with self.playing.connected() as shared:
            result = analysis(*arguments, **keywords, **shared)
        show(result, self.as_json, csv)
        save_plot(result, image)
        return result


def repeatable_option(flag: str, metavar: str, meaning: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=meaning, show_default=False)


def pairs(texts: Sequence[str] | None, flag: str = "--set") -> dict[str, str]:
    values = {}
    for text in texts or ():
        key, equals, value = text.partition("=")
        key = key.strip().lower()
        if not equals or not key:
            raise gw.InputError(f"{flag} takes KEY=VALUE, not {text!r}.")
        if key in values:
            raise gw.InputError(f"{flag} gives {key} twice. Keep one.")
        values[key] = value.strip()
    return values


def game_from(name: str, players: str | None, settings: Sequence[str] | None) -> "Game":
    values = pairs(settings)
    if "players" in values and players is not None:
        raise gw.InputError("The number of players is given twice. Keep --players.")
    return gw.game(name, values.pop("players", players), values)  # type: ignore[arg-type]
