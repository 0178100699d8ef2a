"""`cards`, `compare`, `sweep`, `tune`, `tournament` and `skill`."""

from functools import partial
from typing import Annotated, Any

import typer

import gameworks as gw
from gameworks.cli import options
from gameworks.cli.analysis_commands import (
    DEFAULT_MARGIN,
    Margin,
    Thorough,
    bind_analysis,
    repeatable_option,
    run_analysis,
)

Rotate = Annotated[
    bool,
    typer.Option("--rotate", help="Move the players round the seats, and give results by player."),
]


Measures = Annotated[
    list[str] | None,
    repeatable_option(
        "--measure", "M", "FILE.py:NAME for your own, or the report's, such as lead_changes."
    ),
]


def cards(
    game: options.GameName,
    players: options.Players = None,
    policy: options.Policies = None,
    settings: options.Settings = None,
    games: options.Games = None,
    precision: Annotated[
        str | None,
        typer.Option(metavar="P", help="In place of --games: 0.005 gives effects to half a point."),
    ] = None,
    margin: Margin = DEFAULT_MARGIN,
    thorough: Thorough = False,
    seed: options.Seed = None,
    draws: options.Draws = None,
    confidence: options.Confidence = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: options.Csv = None,
    plot: options.Plot = None,
    as_json: options.Json = False,
) -> None:
    """What does each card do, to the player and to the game?"""
    chosen = options.game_from(game, players, settings)
    question = bind_analysis("card_impact", chosen, policy, precision=precision, margin=margin)
    run_analysis(
        partial(question, thorough=thorough),
        games,
        seed,
        draws,
        confidence,
        workers,
        scheduler,
        out,
        plot,
        as_json,
    )


def compare(
    game: options.GameName,
    other: Annotated[
        str | None, typer.Argument(metavar="[OTHER]", help="A second game, to compare with GAME.")
    ] = None,
    change: Annotated[
        list[str] | None,
        repeatable_option(
            "--change",
            "KEY=VALUE",
            "A setting, players, policy.KEY, or policy_0 for that seat's policy. "
            "--set holds on both sides; "
            "with no --change and no OTHER, --set is the change.",
        ),
    ] = None,
    measures: Measures = None,
    players: options.Players = None,
    policy: options.Policies = None,
    settings: options.Settings = None,
    games: options.Games = None,
    thorough: Thorough = False,
    seed: options.Seed = None,
    draws: options.Draws = None,
    confidence: options.Confidence = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: options.Csv = None,
    plot: options.Plot = None,
    as_json: options.Json = False,
) -> None:
    """What would this change of rule do?"""
    changes = options.pairs(change, "--change")
    if other is None and not changes:
        changes, settings = options.pairs(settings), None
    if other is None and not changes:
        raise gw.InputError("Say what to compare with: --change KEY=VALUE, or a second game.")
    before = options.game_from(game, players, settings)
    after = changes if other is None else options.game_from(other, players, settings)
    if isinstance(after, gw.Game):
        after = after.with_settings(changes)
    question = bind_analysis("compare", before, after, policy, measures=measures)
    run_analysis(
        partial(question, thorough=thorough),
        games,
        seed,
        draws,
        confidence,
        workers,
        scheduler,
        out,
        plot,
        as_json,
    )


def sweep(
    game: options.GameName,
    vary: Annotated[
        list[str] | None,
        repeatable_option(
            "--vary",
            "KEY=A,B,C",
            "A setting, players or policy.KEY, and its values: 2,3,4 or 2..5. "
            "A list among them goes in brackets.",
        ),
    ] = None,
    points: Annotated[
        str | None,
        typer.Option(
            metavar="FILE.csv", help="A column for each setting, and a row for each cell."
        ),
    ] = None,
    measures: Measures = None,
    players: options.Players = None,
    policy: options.Policies = None,
    settings: options.Settings = None,
    games: options.Games = None,
    margin: Margin = DEFAULT_MARGIN,
    rotate: Rotate = False,
    thorough: Thorough = False,
    seed: options.Seed = None,
    draws: options.Draws = None,
    confidence: options.Confidence = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: options.Csv = None,
    plot: options.Plot = None,
    as_json: options.Json = False,
) -> None:
    """How does balance move with a setting, or with the number of players?"""
    chosen = options.game_from(game, players, settings)
    question = bind_analysis(
        "sweep",
        chosen,
        options.pairs(vary, "--vary"),
        policy,
        points=points,
        measures=measures,
        margin=margin,
        rotate=rotate,
    )
    run_analysis(
        partial(question, thorough=thorough),
        games,
        seed,
        draws,
        confidence,
        workers,
        scheduler,
        out,
        plot,
        as_json,
    )


def tune(
    game: options.GameName,
    vary: Annotated[
        list[str] | None,
        repeatable_option(
            "--vary", "KEY=LOW..HIGH", "What to search: a span, or values as for sweep."
        ),
    ] = None,
    targets: Annotated[
        list[str] | None,
        repeatable_option(
            "--target", "TARGET", 'Such as "seat_spread<0.02" or median_turns=30..40.'
        ),
    ] = None,
    measures: Measures = None,
    maximise: Annotated[
        str | None,
        typer.Option(
            "--maximise",
            "--maximize",
            metavar="MEASURE",
            help="Make it as high as the targets allow.",
        ),
    ] = None,
    minimise: Annotated[
        str | None,
        typer.Option(
            "--minimise",
            "--minimize",
            metavar="MEASURE",
            help="Make it as low as the targets allow.",
        ),
    ] = None,
    rotate: Rotate = False,
    trials: Annotated[
        str | None, typer.Option(metavar="N", help="The most candidates to try; by default, 60.")
    ] = None,
    players: options.Players = None,
    policy: options.Policies = None,
    settings: options.Settings = None,
    games: options.Games = None,
    thorough: Thorough = False,
    seed: options.Seed = None,
    draws: options.Draws = None,
    confidence: options.Confidence = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: options.Csv = None,
    plot: options.Plot = None,
    as_json: options.Json = False,
) -> None:
    """Which settings meet my targets?"""
    chosen = options.game_from(game, players, settings)
    rest: dict[str, Any] = {
        "maximise": maximise,
        "minimise": minimise,
        "rotate": rotate,
        "measures": measures,
    }
    rest |= {} if trials is None else {"trials": trials}
    question = bind_analysis("tune", chosen, options.pairs(vary, "--vary"), targets, policy, **rest)
    run_analysis(
        partial(question, thorough=thorough),
        games,
        seed,
        draws,
        confidence,
        workers,
        scheduler,
        out,
        plot,
        as_json,
    )


def tournament(
    game: options.GameName,
    players: options.Players = None,
    policy: Annotated[
        list[str] | None,
        repeatable_option(
            "--policy", "P", "Once for each entrant; by default, random and the game's bots."
        ),
    ] = None,
    settings: options.Settings = None,
    games: options.Games = None,
    margin: Margin = DEFAULT_MARGIN,
    seed: options.Seed = None,
    draws: options.Draws = None,
    confidence: options.Confidence = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: options.Csv = None,
    plot: options.Plot = None,
    as_json: options.Json = False,
) -> None:
    """Which policy is best?"""
    chosen = options.game_from(game, players, settings)
    question = bind_analysis("tournament", chosen, policy, margin=margin)
    run_analysis(question, games, seed, draws, confidence, workers, scheduler, out, plot, as_json)


def skill(
    game: options.GameName,
    players: options.Players = None,
    policy: Annotated[
        list[str] | None,
        repeatable_option(
            "--policy", "P", "The policy whose decisions are studied, and that tactics face."
        ),
    ] = None,
    ladder: Annotated[
        list[str] | None,
        repeatable_option(
            "--ladder", "P", "Once for each rung, the weakest first; by default, the game's."
        ),
    ] = None,
    tactics: Annotated[
        list[str] | None,
        repeatable_option("--tactic", "P", "Once for each cheap tactic; by default, the game's."),
    ] = None,
    settings: options.Settings = None,
    games: options.Games = None,
    search_games: Annotated[
        str | None, typer.Option(metavar="N", help="In place of --games, for pairings that search.")
    ] = None,
    margin: Margin = DEFAULT_MARGIN,
    seed: options.Seed = None,
    draws: options.Draws = None,
    confidence: options.Confidence = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: options.Csv = None,
    plot: options.Plot = None,
    as_json: options.Json = False,
) -> None:
    """How much does skill count, which decisions matter, and does a cheap tactic win?"""
    chosen = options.game_from(game, players, settings)
    rest = {"ladder": ladder, "tactics": tactics, "search_games": search_games, "margin": margin}
    question = bind_analysis("skill", chosen, policy, **rest)
    run_analysis(question, games, seed, draws, confidence, workers, scheduler, out, plot, as_json)


PANEL = "Analyse"
COMMANDS = {each.__name__: each for each in (cards, compare, sweep, tune, tournament, skill)}
