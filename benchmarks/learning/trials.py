"""The benchmark's table: each bot that is trained, and the rows that measure it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks import exact, yahtzee
from benchmarks.learning import measures
from benchmarks.learning.play_speed import speed_ratios
from benchmarks.unseen import cant_stop, connect_four, goofspiel, team_puzzle
from gameworks.stats.intervals import Estimate

WITH_WITCH = "cellar, market, merchant, militia, witch, moat, remodel, smithy, village, workshop"
REPLY_SECONDS = 20
MCTS = "mcts:budget=1024"
FEWEST_GAMES = 8


@dataclass(frozen=True)
class Subject:
    """One trained bot, and what a row needs in order to measure it."""

    game: Any
    bot: str  # the path of its file
    seed: int
    scale: float
    release: Path | None

    def games(self, usual: int) -> int:
        return max(round(usual * self.scale), FEWEST_GAMES)


@dataclass(frozen=True)
class Row:
    key: str
    what: str
    measure: Callable[[Subject], Estimate]
    unit: str = "%"
    target: float | None = None
    """For the worst seed. A row with no target shows the median seed."""
    less_is_better: bool = False
    needs_release: bool = False


@dataclass(frozen=True)
class Trial:
    key: str
    game: Any
    players: int
    rows: list[Row]
    seconds: int = 0
    decisions: int = 0
    settings: dict[str, Any] = field(default_factory=dict)


def against(opponent: str, games: int, target: float | None = None) -> Row:
    return Row(
        opponent.replace(":budget=", "_"),
        f"win share against `{opponent}`",
        lambda s: measures.share(s.game, s.bot, opponent, s.games(games)),
        target=target,
    )


def mean_score(unit: str, target: float, less_is_better: bool = False) -> Row:
    def measure(s: Subject) -> Estimate:
        return measures.score(s.game, s.bot, s.games(10_000))

    return Row("score", "alone", measure, unit, target, less_is_better)


def as_guide(budget: int, games: int) -> list[Row]:
    search = f"mcts:budget={budget}"

    def share(s: Subject, opponent: str) -> Estimate:
        return measures.share(s.game, f"{search},guide={s.bot}", opponent, s.games(games))

    what = f"as the guide of `{search}`, against"
    return [
        Row(f"guide_{budget}_unguided", f"{what} it unguided", lambda s: share(s, search), "%", 50),
        Row(f"guide_{budget}_alone", f"{what} the bot alone", lambda s: share(s, s.bot), "%", 50),
    ]


def wins_taken(s: Subject) -> Estimate:
    found = measures.endings(s.game, s.bot, "simple", s.games(4000))
    return measures.per_cent(found.sure_wins - found.missed, found.sure_wins)


def dominion_endings(key: str, what: str, count: str, target: float) -> Row:
    def measure(s: Subject) -> Estimate:
        found = measures.endings(s.game, s.bot, s.bot, s.games(8000))
        for_one_seat = measures.per_cent(getattr(found, count), found.games)
        return Estimate(*(s.game.players * x for x in for_one_seat))

    return Row(key, f"games of self-play in which a seat {what}", measure, "%", target, True)


def best_reply(policy: str | None, target: float) -> Row:
    def measure(s: Subject) -> Estimate:
        seconds, games = REPLY_SECONDS * s.scale, s.games(10_000)
        return measures.best_reply_share(s.game, policy or s.bot, seconds, games, s.seed)

    what = f"win share of a best reply ({REPLY_SECONDS} s) to {f'`{policy}`' if policy else 'it'}"
    return Row(f"reply_to_{policy or 'bot'}", what, measure, "%", target, policy is None)


def exploitability(target: float | None = None) -> Row:
    def measure(s: Subject) -> Estimate:
        return measures.exploitability(s.game, s.bot)

    return Row("exploitability", "exploitability", measure, "chips", target, True)


def speed(games: int) -> Row:
    """At the game's usual number of players, for which the release has a bot."""

    def measure(s: Subject) -> Estimate:
        return Estimate(*speed_ratios(s.game.name, s.bot, s.release, s.games(games)))

    what = "decisions a second, relative to the release"
    return Row("speed", what, measure, "×", 0.5, needs_release=True)


CONNECT_FOUR = [
    against("simple", 4000, 90),
    against(MCTS, 300, 50),
    Row("sure_wins", "wins in one move that it takes, against `simple`", wins_taken, target=99),
    *as_guide(64, 400),
    *as_guide(1024, 60),
]
GOOFSPIEL = [
    against("matcher", 10_000, 48),
    against("one_up", 10_000, 48),
    best_reply(None, 58),
    best_reply("matcher", 95),
]
TABLE_WINS = Row(
    "wins",
    "games that a table of four wins",
    lambda s: measures.table_wins(s.game, s.bot, s.games(10_000)),
    target=95,
)
PERFECT_PLAY = Row(
    "perfect",
    "losses as second player to perfect play",
    lambda s: measures.losses_to_perfect_play(s.game, s.bot, s.games(100_000)),
    target=0.5,
    less_is_better=True,
)
DOMINION = [
    against("smithy", 10_000, 58),
    dominion_endings("sure_wins", "passes up a sure win", "games_with_a_miss", 0.3),
    dominion_endings("own_defeats", "chooses defeat over a real chance", "own_defeats", 1),
    speed(1000),
]
OPTIMAL_PIG = Row(
    "optimal",
    "win share against optimal play",
    lambda s: measures.share(s.game, s.bot, exact.optimal_pig()[0], s.games(100_000)),
)
SHARP = Row(
    "sharp",
    "win share, relative to `human:tactics=sharp`",
    lambda s: measures.relative_to_sharp(s.game, s.bot, s.games(100_000)),
    "×",
)

TRIALS = [
    Trial("yahtzee", yahtzee.GAME, 1, [mean_score("points", 243)], 180),
    Trial("connect_four", connect_four.GAME, 2, CONNECT_FOUR, 180),
    Trial("goofspiel", goofspiel.GAME, 2, GOOFSPIEL, 60),
    Trial("cant_stop_4m", cant_stop.GAME, 1, [mean_score("turns", 8.6, True)], 0, 4 * 10**6),
    Trial("cant_stop_20m", cant_stop.GAME, 1, [mean_score("turns", 8.3, True)], 0, 20 * 10**6),
    Trial("cant_stop_100m", cant_stop.GAME, 1, [mean_score("turns", 8.3, True)], 0, 10**8),
    Trial("team_puzzle", team_puzzle.GAME, 4, [TABLE_WINS], 0, 600_000),
    Trial("tic_tac_toe", "tic_tac_toe", 2, [PERFECT_PLAY, speed(40_000)], 30),
    Trial("leduc_poker", "leduc_poker", 2, [exploitability(0.1), speed(60_000)], 120),
    Trial("dominion", "dominion", 2, DOMINION, 300),
    Trial("witch", "dominion", 2, [against("witch", 10_000)], 300, 0, {"kingdom": WITH_WITCH}),
    Trial("pig", "pig", 2, [OPTIMAL_PIG, speed(4000)], 30),
    Trial("kuhn_poker", "kuhn_poker", 2, [exploitability(), speed(100_000)], 30),
    Trial(
        "gigantomaskmarade", "gigantomaskmarade", 4, [against("greedy", 40_000), speed(2000)], 60
    ),
    Trial("blackout", "blackout", 4, [SHARP, speed(2000)], 60),
    Trial("love_letter", "love_letter", 2, [against("sensible", 20_000), speed(4000)], 60),
    Trial("sushi_go", "sushi_go", 2, [against("by_list", 10_000), speed(1000)], 120),
    Trial("built_in_yahtzee", "yahtzee", 1, [mean_score("points", 248)], 300),
    # These are the bots that come with the games.
    Trial("built_in_connect_four", "connect_four", 2, [against(MCTS, 400, 60)], 0, 20 * 10**6),
    Trial("splendor", "splendor", 2, [against(MCTS, 100, 70)], 0, 20 * 10**6),
    Trial("catan", "catan", 4, [against("builder", 1000, 70)], 30),
]
