"""`train` and `exploit`."""

from typing import Annotated, Any

import typer

import gameworks as gw
from gameworks.cli import options
from gameworks.cli.output import draw, show
from gameworks.files.paths import default_output, optional_output_path
from gameworks.files.terminal import print_stderr

Seconds = Annotated[
    str | None, typer.Option("--seconds", metavar="S", help="How long to train; 60 by default.")
]
Decisions = Annotated[
    str | None,
    typer.Option("--decisions", metavar="N", help="In place of --seconds. A seed then repeats."),
]


def train(
    game: options.GameName,
    players: options.Players = None,
    settings: options.Settings = None,
    seconds: Seconds = None,
    decisions: Decisions = None,
    against: Annotated[
        str | None, typer.Option(metavar="P", help="Learn to beat this policy, not by self-play.")
    ] = None,
    start: Annotated[
        str | None, typer.Option(metavar="FILE.bot", help="Start from what this bot knows.")
    ] = None,
    seed: options.Seed = None,
    confidence: options.Confidence = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: Annotated[
        str | None,
        typer.Option(metavar="FILE.bot", help="Write the bot there; by default GAME.bot."),
    ] = None,
    plot: options.Plot = None,
    as_json: options.Json = False,
) -> None:
    """Train a bot by self-play, and say how good it is. Ctrl-C keeps what was learnt."""
    from gameworks.policies.lookup import possible_files
    from gameworks.runs.cluster.client import connected

    chosen, picture = (
        options.game_from(game, players, settings),
        optional_output_path(plot, *options.PICTURES),
    )
    out = out or default_output(f"{chosen.name}.bot", [start, *possible_files(against)])
    typed: Any = {"seconds": seconds, "decisions": decisions, "seed": seed, "workers": workers}
    typed |= {"confidence": confidence}
    with connected(scheduler) as client:
        bot = gw.train(chosen, against=against, start=start, out=out, client=client, **typed)
    show(bot, as_json)
    print_stderr(f"Wrote {out}. Play it with --policy {out}")
    draw(bot, picture)


def exploit(
    game: options.GameName,
    players: options.Players = None,
    policy: Annotated[
        str | None,
        typer.Option("--policy", metavar="P", help="The policy to beat; by default the game's."),
    ] = None,
    settings: options.Settings = None,
    seconds: Seconds = None,
    decisions: Decisions = None,
    games: options.Games = None,
    seed: options.Seed = None,
    draws: options.Draws = None,
    confidence: options.Confidence = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: options.Csv = None,
    plot: options.Plot = None,
    as_json: options.Json = False,
) -> None:
    """Can this policy be beaten? Trains a best reply to it, and measures that."""
    from gameworks.runs.cluster.client import connected

    chosen = options.game_from(game, players, settings)
    csv, picture = optional_output_path(out, ".csv"), optional_output_path(plot, *options.PICTURES)
    typed: Any = {"seconds": seconds, "decisions": decisions, "games": games, "seed": seed}
    typed |= {"draws": draws, "confidence": confidence}
    with connected(scheduler) as client:
        found = gw.exploit(chosen, policy, workers=workers, client=client, **typed)  # type: ignore[arg-type]
    show(found, as_json, csv)
    draw(found, picture)


PANEL = "Analyse"
COMMANDS = {"train": train, "exploit": exploit}
