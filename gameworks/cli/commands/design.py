"""`price`, `combos`, `strategies`, `matchups` and `difficulty`."""

from typing import Annotated

import typer

from gameworks.cli import options
from gameworks.cli.analysis_commands import (
    DEFAULT_MARGIN,
    Margin,
    Thorough,
    bind_analysis,
    repeatable_option,
    run_analysis,
)

Cards = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[CARD]...", help="By default, all but the game's staples.", show_default=False
    ),
]
LearnedPolicyOption = Annotated[
    str | None, typer.Option("--policy", metavar="P", help="Who plays; by default, learned.")
]
DefaultOrLearnedPolicy = Annotated[
    str | None,
    typer.Option(
        "--policy", metavar="P", help="By default the game's own, or learned if it has none."
    ),
]
Ladder = Annotated[
    list[str] | None,
    repeatable_option(
        "--policy",
        "P",
        "Once for each level of skill; by default random, the game's own and learned.",
    ),
]
Trait = Annotated[
    str | None,
    typer.Option("--trait", metavar="NAME", help="By default, the first whose values have names."),
]


def price(
    game: options.GameName,
    cards: Cards = None,
    vary: Annotated[
        list[str] | None,
        repeatable_option(
            "--vary",
            "cost=A,B,C",
            "The costs to try, or the values of another number on the cards.",
        ),
    ] = None,
    players: options.Players = None,
    policy: LearnedPolicyOption = None,
    settings: options.Settings = None,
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
    """Is this card priced right, and what should it cost?"""
    chosen = options.game_from(game, players, settings)
    question = bind_analysis("price", chosen, cards, options.pairs(vary, "--vary"), policy)
    run_analysis(question, games, seed, draws, confidence, workers, scheduler, out, plot, as_json)


def combos(
    game: options.GameName,
    cards: Cards = None,
    players: options.Players = None,
    policy: LearnedPolicyOption = None,
    settings: options.Settings = None,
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
    """Which cards combine, and which clash?"""
    chosen = options.game_from(game, players, settings)
    question = bind_analysis("combos", chosen, cards, policy)
    run_analysis(question, games, seed, draws, confidence, workers, scheduler, out, plot, as_json)


def strategies(
    game: options.GameName,
    players: options.Players = None,
    policy: LearnedPolicyOption = None,
    settings: options.Settings = None,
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
    """What are the good plans, and does one dominate?"""
    chosen = options.game_from(game, players, settings)
    question = bind_analysis("strategies", chosen, policy)
    run_analysis(question, games, seed, draws, confidence, workers, scheduler, out, plot, as_json)


def matchups(
    game: options.GameName,
    trait: Trait = None,
    margin: Margin = DEFAULT_MARGIN,
    thorough: Thorough = False,
    players: options.Players = None,
    policy: DefaultOrLearnedPolicy = None,
    settings: options.Settings = None,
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
    """Are the factions even?"""
    chosen = options.game_from(game, players, settings)
    question = bind_analysis(
        "matchups", chosen, policy, trait=trait, margin=margin, thorough=thorough
    )
    run_analysis(question, games, seed, draws, confidence, workers, scheduler, out, plot, as_json)


def difficulty(
    game: options.GameName,
    trait: Trait = None,
    players: options.Players = None,
    policy: Ladder = None,
    settings: options.Settings = None,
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
    """How hard is my co-operative or solo game?"""
    chosen = options.game_from(game, players, settings)
    question = bind_analysis("difficulty", chosen, policy, trait=trait)
    run_analysis(question, games, seed, draws, confidence, workers, scheduler, out, plot, as_json)


PANEL = "Analyse"
COMMANDS = {each.__name__: each for each in (price, combos, strategies, matchups, difficulty)}
