"""`train` and `exploit`."""

from typing import Annotated, Any

import typer

import gameworks as gw
from gameworks.cli import options
from gameworks.cli.output import save_plot, show
from gameworks.files.paths import default_output, optional_output_path
from gameworks.files.terminal import print_stderr

Seconds = Annotated[
    str | None, typer.Option("--seconds", metavar="S", help="How long to train; by default, 60.")
]
Decisions = Annotated[
    str | None,
    typer.Option(
        "--decisions", metavar="N", help="In place of --seconds. A seed then gives the same bot."
    ),
]


def train(
    game: options.GameOptions,
    seconds: Seconds = None,
    decisions: Decisions = None,
    against: Annotated[
        str | None,
        typer.Option(metavar="P", help="Train against this policy instead of by self-play."),
    ] = None,
    start: Annotated[
        str | None, typer.Option(metavar="FILE.bot", help="Continue training from this bot.")
    ] = None,
    width: Annotated[
        int | None,
        typer.Option(metavar="N", help="The network's width: 64 by default, or a multiple of it."),
    ] = None,
    seed: options.Seed = None,
    confidence: options.Confidence = None,
    *,
    where: options.WorkerOptions,
    out: Annotated[
        str | None,
        typer.Option(metavar="FILE.bot", help="The bot's file; by default, GAME.bot."),
    ] = None,
    plot: options.Plot = None,
    as_json: options.Json = False,
) -> None:
    """Train a bot by self-play, and say how good it is. Ctrl-C keeps what was learnt."""
    from gameworks.policies.lookup import possible_files

    chosen = game.load()
    image = optional_output_path(plot, *options.IMAGE_SUFFIXES)
    out = out or default_output(f"{chosen.name}.bot", [start, *possible_files(against)])
    keywords: Any = {
        "seconds": seconds,
        "decisions": decisions,
        "seed": seed,
        "confidence": confidence,
    }
    with where.connected() as shared:
        bot = gw.train(
            chosen, against=against, start=start, width=width, out=out, **keywords, **shared
        )
    show(bot, as_json)
    print_stderr(f"Wrote {out}. Play it with --policy {out}")
    save_plot(bot, image)


def exploit(
    game: options.GameOptions,
    policy: Annotated[
        str | None,
        typer.Option("--policy", metavar="P", help="The policy to beat; by default, the game's."),
    ] = None,
    seconds: Seconds = None,
    decisions: Decisions = None,
    *,
    analysis: options.AnalysisOptions,
) -> None:
    """Can this policy be beaten? Trains a bot against it, and measures the gain."""
    analysis.run(gw.exploit, game.load(), policy, seconds=seconds, decisions=decisions)


PANEL = "Analyse"
COMMANDS = {"train": train, "exploit": exploit}
