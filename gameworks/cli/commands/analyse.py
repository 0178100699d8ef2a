"""`cards`, `compare`, `sweep`, `tune`, `tournament` and `skill`."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import typer

import gameworks as gw
from gameworks.cli import options
from gameworks.cli.output import draw, show
from gameworks.files.paths import optional_target

Margin = Annotated[
    str,
    typer.Option(
        "--margin",
        metavar="M",
        help="A smaller difference is slight: a share of a win, or of a score's swing.",
    ),
]
USUAL_MARGIN = "0.01"
Thorough = Annotated[
    bool,
    typer.Option("--thorough", help="With learned: five bots, and their spread in each interval."),
]


def _repeated(flag: str, metavar: str, meaning: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=meaning, show_default=False)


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
    margin: Margin = USUAL_MARGIN,
    thorough: Thorough = False,
    seed: options.Seed = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: options.Csv = None,
    plot: options.Plot = None,
    as_json: options.Json = False,
) -> None:
    """What does each card do, to the player and to the game?"""
    chosen = options.game_from(game, players, settings)
    question = _asking("card_impact", chosen, policy, precision=precision, margin=margin)
    _answer(
        partial(question, thorough=thorough), games, seed, workers, scheduler, out, plot, as_json
    )


def compare(
    game: options.GameName,
    other: Annotated[
        str | None, typer.Argument(metavar="[OTHER]", help="A second game, to compare with GAME.")
    ] = None,
    change: Annotated[
        list[str] | None,
        _repeated(
            "--change",
            "KEY=VALUE",
            "A setting, players or policy.KEY. --set holds on both sides; "
            "with no --change and no OTHER, --set is the change.",
        ),
    ] = None,
    players: options.Players = None,
    policy: options.Policies = None,
    settings: options.Settings = None,
    games: options.Games = None,
    thorough: Thorough = False,
    seed: options.Seed = None,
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
    question = _asking("compare", before, after, policy)
    _answer(
        partial(question, thorough=thorough), games, seed, workers, scheduler, out, plot, as_json
    )


def sweep(
    game: options.GameName,
    vary: Annotated[
        list[str] | None,
        _repeated(
            "--vary",
            "KEY=A,B,C",
            "A setting, players or policy.KEY, and its values: 2,3,4 or 2..5. "
            "A list among them goes in brackets.",
        ),
    ] = None,
    players: options.Players = None,
    policy: options.Policies = None,
    settings: options.Settings = None,
    games: options.Games = None,
    margin: Margin = USUAL_MARGIN,
    thorough: Thorough = False,
    seed: options.Seed = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: options.Csv = None,
    plot: options.Plot = None,
    as_json: options.Json = False,
) -> None:
    """How does balance move with a setting, or with the number of players?"""
    chosen = options.game_from(game, players, settings)
    question = _asking("sweep", chosen, options.pairs(vary, "--vary"), policy, margin=margin)
    _answer(
        partial(question, thorough=thorough), games, seed, workers, scheduler, out, plot, as_json
    )


def tune(
    game: options.GameName,
    vary: Annotated[
        list[str] | None,
        _repeated("--vary", "KEY=LOW..HIGH", "What to search: a span, or values as for sweep."),
    ] = None,
    targets: Annotated[
        list[str] | None,
        _repeated("--target", "TARGET", 'Such as "seat_spread<0.02" or median_turns=30..40.'),
    ] = None,
    trials: Annotated[
        str | None, typer.Option(metavar="N", help="The most candidates to try; by default, 60.")
    ] = None,
    players: options.Players = None,
    policy: options.Policies = None,
    settings: options.Settings = None,
    games: options.Games = None,
    thorough: Thorough = False,
    seed: options.Seed = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: options.Csv = None,
    plot: options.Plot = None,
    as_json: options.Json = False,
) -> None:
    """Which settings meet my targets?"""
    chosen = options.game_from(game, players, settings)
    limit = {} if trials is None else {"trials": trials}
    question = _asking("tune", chosen, options.pairs(vary, "--vary"), targets, policy, **limit)
    _answer(
        partial(question, thorough=thorough), games, seed, workers, scheduler, out, plot, as_json
    )


def tournament(
    game: options.GameName,
    players: options.Players = None,
    policy: Annotated[
        list[str] | None,
        _repeated(
            "--policy", "P", "Once for each entrant; by default, random and the game's bots."
        ),
    ] = None,
    settings: options.Settings = None,
    games: options.Games = None,
    margin: Margin = USUAL_MARGIN,
    seed: options.Seed = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: options.Csv = None,
    plot: options.Plot = None,
    as_json: options.Json = False,
) -> None:
    """Which policy is best?"""
    chosen = options.game_from(game, players, settings)
    question = _asking("tournament", chosen, policy, margin=margin)
    _answer(question, games, seed, workers, scheduler, out, plot, as_json)


def skill(
    game: options.GameName,
    players: options.Players = None,
    policy: Annotated[
        list[str] | None,
        _repeated(
            "--policy", "P", "The policy whose decisions are studied, and that tactics face."
        ),
    ] = None,
    ladder: Annotated[
        list[str] | None,
        _repeated(
            "--ladder", "P", "Once for each rung, the weakest first; by default, the game's."
        ),
    ] = None,
    tactics: Annotated[
        list[str] | None,
        _repeated("--tactic", "P", "Once for each cheap tactic; by default, the game's."),
    ] = None,
    settings: options.Settings = None,
    games: options.Games = None,
    search_games: Annotated[
        str | None, typer.Option(metavar="N", help="In place of --games, for pairings that search.")
    ] = None,
    margin: Margin = USUAL_MARGIN,
    seed: options.Seed = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: options.Csv = None,
    plot: options.Plot = None,
    as_json: options.Json = False,
) -> None:
    """How much does skill count, which decisions matter, and does a cheap tactic win?"""
    chosen = options.game_from(game, players, settings)
    rest = {"ladder": ladder, "tactics": tactics, "search_games": search_games, "margin": margin}
    question = _asking("skill", chosen, policy, **rest)
    _answer(question, games, seed, workers, scheduler, out, plot, as_json)


def _asking(analysis: str, *arguments: Any, **keywords: Any) -> Callable[..., Any]:
    """The analyses read numbers from text themselves, so flags reach them as typed."""
    return partial(getattr(gw, analysis), *arguments, **keywords)


def _answer(
    question: Callable[..., Any],
    games: str | None,
    seed: str | None,
    workers: str | None,
    scheduler: str | None,
    out: str | None,
    plot: str | None,
    as_json: bool,
) -> None:
    from gameworks.runs.cluster.client import connected

    csv, image = optional_target(out, ".csv"), optional_target(plot, *options.PICTURES)
    with connected(scheduler) as client:
        result = question(games=games, seed=seed, workers=workers, client=client)
    show(result, as_json, csv)
    draw(result, image)


PANEL = "Analyse"
COMMANDS = {each.__name__: each for each in (cards, compare, sweep, tune, tournament, skill)}
