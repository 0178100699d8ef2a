"""What the commands that put a question to a game share."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import typer

import gameworks as gw
from gameworks.cli import options
from gameworks.cli.output import draw, show
from gameworks.files.paths import optional_output_path

Margin = Annotated[
    str,
    typer.Option(
        "--margin",
        metavar="M",
        help="A smaller difference is slight: a share of a win, or of a score's swing.",
    ),
]
DEFAULT_MARGIN = "0.01"
Thorough = Annotated[
    bool,
    typer.Option("--thorough", help="With learned: five bots, and their spread in each interval."),
]


def repeatable_option(flag: str, metavar: str, meaning: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=meaning, show_default=False)


def bind_analysis(analysis: str, *arguments: Any, **keywords: Any) -> Callable[..., Any]:
    """The analyses read numbers from text themselves, so flags reach them as typed."""
    return partial(getattr(gw, analysis), *arguments, **keywords)


def run_analysis(
    question: Callable[..., Any],
    games: str | None,
    seed: str | None,
    draws: str | None,
    confidence: str | None,
    workers: str | None,
    scheduler: str | None,
    out: str | None,
    plot: str | None,
    as_json: bool,
) -> None:
    from gameworks.runs.cluster.client import connected

    csv, image = optional_output_path(out, ".csv"), optional_output_path(plot, *options.PICTURES)
    with connected(scheduler) as client:
        result = question(
            games=games,
            seed=seed,
            draws=draws,
            confidence=confidence,
            workers=workers,
            client=client,
        )
    show(result, as_json, csv)
    draw(result, image)
