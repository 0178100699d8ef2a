"""`cards`, `compare`, `sweep`, `tune`, `tournament` and `skill`."""

from dataclasses import replace
from typing import Annotated, Any

import typer

import gameworks as gw
from gameworks.cli import options
from gameworks.cli.options import DEFAULT_MARGIN, Margin, Thorough, repeatable_option

Rotate = Annotated[
    bool,
    typer.Option("--rotate", help="Rotate the players through the seats; give results by player."),
]


Measures = Annotated[
    list[str] | None,
    repeatable_option(
        "--measure", "M", "FILE.py:NAME, or a built-in measure such as lead_changes."
    ),
]


def cards(
    game: options.GameOptions,
    policy: options.Policies = None,
    precision: Annotated[
        str | None,
        typer.Option(metavar="P", help="In place of --games: 0.005 means ±0.5 points."),
    ] = None,
    margin: Margin = DEFAULT_MARGIN,
    thorough: Thorough = False,
    *,
    analysis: options.AnalysisOptions,
) -> None:
    """What does each card do, to the player and to the game?"""
    analysis.run(
        gw.card_impact, game.load(), policy, precision=precision, margin=margin, thorough=thorough
    )


def compare(
    game: options.GameOptions,
    other: Annotated[
        str | None, typer.Argument(metavar="[OTHER]", help="A second game, to compare with GAME.")
    ] = None,
    change: Annotated[
        list[str] | None,
        repeatable_option(
            "--change",
            "KEY=VALUE",
            "A setting, players, policy.KEY, or policy_0 for that seat's policy. "
            "--set applies to both sides; "
            "with no --change and no OTHER, --set is the change.",
        ),
    ] = None,
    measures: Measures = None,
    policy: options.Policies = None,
    thorough: Thorough = False,
    *,
    analysis: options.AnalysisOptions,
) -> None:
    """What would this change of rule do?"""
    changes = options.pairs(change, "--change")
    if other is None and not changes:
        changes, game = options.pairs(game.settings), replace(game, settings=None)
    if other is None and not changes:
        raise gw.InputError("Say what to compare with: --change KEY=VALUE, or a second game.")
    before = game.load()
    after = changes if other is None else replace(game, game=other).load()
    if isinstance(after, gw.Game):
        after = after.with_settings(changes)
    analysis.run(gw.compare, before, after, policy, measures=measures, thorough=thorough)


def sweep(
    game: options.GameOptions,
    vary: Annotated[
        list[str] | None,
        repeatable_option(
            "--vary",
            "KEY=A,B,C",
            "A setting, players or policy.KEY, and its values: 2,3,4 or 2..5. "
            "Put a value that is itself a list in brackets.",
        ),
    ] = None,
    points: Annotated[
        str | None,
        typer.Option(
            metavar="FILE.csv", help="The combinations to play: one per row, a column per setting."
        ),
    ] = None,
    measures: Measures = None,
    policy: options.Policies = None,
    margin: Margin = DEFAULT_MARGIN,
    rotate: Rotate = False,
    thorough: Thorough = False,
    *,
    analysis: options.AnalysisOptions,
) -> None:
    """How does balance change with a setting, or with the number of players?"""
    analysis.run(
        gw.sweep,
        game.load(),
        options.pairs(vary, "--vary"),
        policy,
        points=points,
        measures=measures,
        margin=margin,
        rotate=rotate,
        thorough=thorough,
    )


def tune(
    game: options.GameOptions,
    vary: Annotated[
        list[str] | None,
        repeatable_option(
            "--vary", "KEY=LOW..HIGH", "What to search: a range, or values as for sweep."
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
            help="Make this measure as high as the targets allow.",
        ),
    ] = None,
    minimise: Annotated[
        str | None,
        typer.Option(
            "--minimise",
            "--minimize",
            metavar="MEASURE",
            help="Make this measure as low as the targets allow.",
        ),
    ] = None,
    rotate: Rotate = False,
    trials: Annotated[
        str | None, typer.Option(metavar="N", help="The most candidates to try; by default, 60.")
    ] = None,
    policy: options.Policies = None,
    thorough: Thorough = False,
    *,
    analysis: options.AnalysisOptions,
) -> None:
    """Which settings meet my targets?"""
    chosen = game.load()
    keywords: dict[str, Any] = {
        "maximise": maximise,
        "minimise": minimise,
        "rotate": rotate,
        "measures": measures,
    }
    if trials is not None:
        keywords["trials"] = trials
    analysis.run(
        gw.tune,
        chosen,
        options.pairs(vary, "--vary"),
        targets,
        policy,
        **keywords,
        thorough=thorough,
    )


def tournament(
    game: options.GameOptions,
    policy: Annotated[
        list[str] | None,
        repeatable_option(
            "--policy", "P", "Once for each policy to rank; by default, random and the game's bots."
        ),
    ] = None,
    margin: Margin = DEFAULT_MARGIN,
    *,
    analysis: options.AnalysisOptions,
) -> None:
    """Which policy is best?"""
    analysis.run(gw.tournament, game.load(), policy, margin=margin)


def skill(
    game: options.GameOptions,
    policy: Annotated[
        list[str] | None,
        repeatable_option(
            "--policy", "P", "The policy to study. The tactics are tried against it."
        ),
    ] = None,
    ladder: Annotated[
        list[str] | None,
        repeatable_option(
            "--ladder", "P", "Once for each level of skill, weakest first; by default, the game's."
        ),
    ] = None,
    tactics: Annotated[
        list[str] | None,
        repeatable_option(
            "--tactic", "P", "Once for each simple tactic to try; by default, the game's."
        ),
    ] = None,
    search_games: Annotated[
        str | None, typer.Option(metavar="N", help="In place of --games, where a search bot plays.")
    ] = None,
    margin: Margin = DEFAULT_MARGIN,
    *,
    analysis: options.AnalysisOptions,
) -> None:
    """How much does skill count, which decisions matter, and does a simple tactic win?"""
    chosen = game.load()
    analysis.run(
        gw.skill,
        chosen,
        policy,
        ladder=ladder,
        tactics=tactics,
        search_games=search_games,
        margin=margin,
    )


PANEL = "Analyse"
COMMANDS = {each.__name__: each for each in (cards, compare, sweep, tune, tournament, skill)}
