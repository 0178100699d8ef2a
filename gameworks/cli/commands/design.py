"""`choices`, `balance`, `price`, `combos`, `strategies`, `matchups` and `difficulty`."""

from typing import Annotated

import typer

import gameworks as gw
from gameworks.cli import options
from gameworks.cli.options import DEFAULT_MARGIN, Margin, Thorough, repeatable_option
from gameworks.cli.stopping import kill_is_ctrl_c
from gameworks.files.terminal import print_stderr

Cards = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[CARD]...",
        help="By default, all but the game's basic cards (its staples).",
        show_default=False,
    ),
]
LearnedPolicyOption = Annotated[
    str | None,
    typer.Option("--policy", metavar="P", help="The policy that plays; by default, learned."),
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
    typer.Option(
        "--trait", metavar="NAME", help="The trait to group by; by default, the first with names."
    ),
]


def choices(
    game: options.GameOptions,
    policy: LearnedPolicyOption = None,
    *,
    analysis: options.AnalysisOptions,
) -> None:
    """Which cards, spaces or goals are too strong, or too weak?"""
    analysis.run(gw.choices, game.load(), policy)


def balance(
    game: options.GameOptions,
    minutes: Annotated[
        str | None, typer.Option(metavar="N", help="How long it may take; by default, 10.")
    ] = None,
    lock: Annotated[
        list[str] | None,
        repeatable_option(
            "--lock", "NAME", 'What must stay, such as cards.hall or "cards.*.points".'
        ),
    ] = None,
    bounds: Annotated[
        list[str] | None,
        repeatable_option("--bound", "NAME=LOW..HIGH", 'Such as "cards.*.cost=1..8".'),
    ] = None,
    targets: Annotated[
        list[str] | None, repeatable_option("--target", "TARGET", "Such as median_turns=30..40.")
    ] = None,
    margin: Margin = "0.02",
    folder: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="For the edited copies of the sheets; by default, here."),
    ] = None,
    policy: LearnedPolicyOption = None,
    *,
    analysis: options.AnalysisOptions,
) -> None:
    """Which edits mend all that stands out? It writes edited copies of the sheets."""
    from gameworks.engine.sheet_copies import check_sheet_copies

    chosen, ranges = game.load(), options.pairs(bounds, "--bound")
    check_sheet_copies(chosen, folder)
    limits = {"minutes": minutes, "lock": lock, "bounds": ranges, "targets": targets}
    with kill_is_ctrl_c():
        result = analysis.run(gw.balance, chosen, policy, margin=margin, **limits)
    for file in result.save(folder) if result.changes else ():
        print_stderr(f"Wrote {file}. To use it, put it in the place of your own sheet.")


def price(
    game: options.GameOptions,
    cards: Cards = None,
    vary: Annotated[
        list[str] | None,
        repeatable_option(
            "--vary",
            "cost=A,B,C",
            "The costs to try, or the values of another number on the cards.",
        ),
    ] = None,
    policy: LearnedPolicyOption = None,
    *,
    analysis: options.AnalysisOptions,
) -> None:
    """Is this card priced right, and what should it cost?"""
    analysis.run(gw.price, game.load(), cards, options.pairs(vary, "--vary"), policy)


def combos(
    game: options.GameOptions,
    cards: Cards = None,
    policy: LearnedPolicyOption = None,
    *,
    analysis: options.AnalysisOptions,
) -> None:
    """Which cards combine, and which clash?"""
    analysis.run(gw.combos, game.load(), cards, policy)


def strategies(
    game: options.GameOptions,
    policy: LearnedPolicyOption = None,
    *,
    analysis: options.AnalysisOptions,
) -> None:
    """What are the good plans, and does one dominate?"""
    analysis.run(gw.strategies, game.load(), policy)


def matchups(
    game: options.GameOptions,
    trait: Trait = None,
    margin: Margin = DEFAULT_MARGIN,
    thorough: Thorough = False,
    policy: DefaultOrLearnedPolicy = None,
    *,
    analysis: options.AnalysisOptions,
) -> None:
    """Are the factions even?"""
    analysis.run(gw.matchups, game.load(), policy, trait=trait, margin=margin, thorough=thorough)


def difficulty(
    game: options.GameOptions,
    trait: Trait = None,
    policy: Ladder = None,
    *,
    analysis: options.AnalysisOptions,
) -> None:
    """How hard is my co-operative or solo game?"""
    analysis.run(gw.difficulty, game.load(), policy, trait=trait)


PANEL = "Analyse"
COMMANDS = {
    each.__name__: each
    for each in (choices, balance, price, combos, strategies, matchups, difficulty)
}
