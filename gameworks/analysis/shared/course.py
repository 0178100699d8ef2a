"""The course of a game: who led when, how close it ended, and where pawns landed."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gameworks.analysis.shared.measures import COURSE
from gameworks.analysis.shared.pairs import as_arrays, histogram
from gameworks.analysis.shared.plans import add_up
from gameworks.engine.game import Game, rules_of
from gameworks.engine.game_slots import StopSignal
from gameworks.engine.history import LOGGED_CHUNK, score_history
from gameworks.engine.interval_options import DEFAULT_CONFIDENCE
from gameworks.engine.match import LoggedGames, Match
from gameworks.files.errors import InputError, unknown
from gameworks.kit.names import fields_of
from gameworks.runs.pool import Pool
from gameworks.stats import intervals
from gameworks.stats.draws import ByDraw, across_draws
from gameworks.stats.fairness import share_of
from gameworks.stats.intervals import Estimate, Floats

Numbers = NDArray[np.int64]

TENTHS = range(1, 10)
HALF_TIME = 5
EVENTS_AT_ONCE = 500_000


@dataclass
class Course:
    """For each measure, how many games gave each whole number. It is folded chunk by chunk."""

    games: int = 0
    counts: defaultdict[Any, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    by_draw: ByDraw = field(default_factory=ByDraw)
    confidence: float = DEFAULT_CONFIDENCE

    def add(self, other: "Course") -> None:
        self.games += other.games
        for measure, counts in other.counts.items():
            self.counts[measure].update(counts)
        self.by_draw.add(other.by_draw)

    def note(self, by_game: Mapping[Any, Floats], places: Any = slice(None)) -> None:
        for measure, values in by_game.items():
            counted = values[places][~np.isnan(values[places])]
            self.counts[measure].update(histogram(counted.astype(np.int64)))

    @property
    def has_leaders(self) -> bool:
        """False for a game that keeps no score, or has one seat."""
        return self.counts["ever_led"][1] > 0

    @across_draws()
    def mean(self, measure: Any) -> Estimate | None:
        counts = self.counts[measure]
        if not counts:
            return None
        total, squares = (sum(n * value**power for value, n in counts.items()) for power in (1, 2))
        value, low, high = intervals.mean(
            total, squares, counts.total(), confidence=self.confidence
        )
        return Estimate(value, max(low, 0.0) if min(counts) >= 0 else low, high)

    @across_draws(0, 1)
    def comebacks(self) -> Estimate | None:
        """Of the games that somebody won, those in which every winner trailed at half-time."""
        counts = self.counts["comeback"]
        if not counts:
            return None
        return intervals.proportion(counts[1], counts.total(), confidence=self.confidence)

    @across_draws(0, 1)
    def leader_wins(self, tenth: int = HALF_TIME, family_size: int = 1) -> Estimate | None:
        """The win share of the seat that leads alone after this many tenths of a game."""
        counts = self.counts["sharing_with_leader", tenth]
        if not counts:
            return None
        winners, games = as_arrays(counts)
        shares = np.where(winners, 1 / np.maximum(winners, 1), 0.0)
        return share_of(shares, games, family_size, confidence=self.confidence)

    def landings(self) -> dict[int, Estimate]:
        """Landings per game, on each square that had any."""
        return {
            square: self._landings_on(square).within(0, np.inf)
            for square in sorted(self.counts["landings"])
        }

    @across_draws()
    def _landings_on(self, square: int) -> Estimate:
        total, squares = (self.counts[name][square] for name in ("landings", "landings_squared"))
        return intervals.mean(total, squares, self.games, confidence=self.confidence)


def course(match: Match, games: int, pool: Pool, events_per_game: float = 1) -> Course:
    """Plays games with a log. The longer they are, the fewer are held at once."""
    largest = int(np.clip(EVENTS_AT_ONCE / events_per_game, 1, LOGGED_CHUNK))
    total = Course(confidence=match.options.confidence)

    def task(chunk: range, stop: StopSignal) -> list[Course]:
        return [course_of(match.game, match.play_logged(chunk, stop=stop))]

    add_up(pool, task, [total], games, [match], largest=largest)
    return total


def course_of(game: Game, logged: LoggedGames) -> Course:
    by_game, landing = _by_game(game, logged), landing_event(game)
    landed = logged.entries[logged.entries["event"] == landing[0]] if landing else None

    def fold(places: Numbers) -> Course:
        found = Course(len(places))
        found.note(by_game, places)
        if landing and landed is not None:
            own = landed[np.isin(landed["row"], places)]
            _note_landings(found, own["row"], own[landing[1]], len(logged.rows))
        return found

    whole = fold(np.arange(len(logged.rows)))
    whole.by_draw = ByDraw.of(logged.rows.games, logged.rows.columns.draws, fold)
    return whole


def course_measures(game: Game, logged: LoggedGames) -> dict[str, Floats]:
    """The report's measures, for each game."""
    found = _by_game(game, logged)
    sharing = found["sharing_with_leader", HALF_TIME]
    found["half_time_leader_wins"] = (sharing > 0) / np.maximum(sharing, 1)
    found["comebacks"] = found["comeback"]
    return {name: found[name] for name in COURSE}


def _by_game(game: Game, logged: LoggedGames) -> dict[Any, Floats]:
    if game.players == 1:
        return {}
    rows, _, scores = score_history(logged)
    standing = scores.astype(np.int64) * (-1 if rules_of(game).low_score_leads else 1)
    return from_scores(rows, standing, logged.rows.wins > 0)


def from_scores(rows: Numbers, scores: Numbers, won: NDArray[np.bool_]) -> dict[Any, Floats]:
    """`scores` has a line for each game's set-up and turns, `rows` names its game; high leads.

    A game that does not count for a measure has NaN.
    """
    starts = np.flatnonzero(np.diff(rows, prepend=-1))
    ends = np.append(starts[1:], len(rows)) - 1
    best = scores.max(axis=1)
    alone = (scores == best[:, None]).sum(axis=1) == 1
    leader = scores.argmax(axis=1)
    found: dict[Any, Floats] = {}

    def note(measure: Any, values: Any, counts: Any = True) -> None:
        found[measure] = np.where(counts, values, np.nan)

    led, by = rows[alone], leader[alone]
    changes = (led[1:] == led[:-1]) & (by[1:] != by[:-1])
    note("ever_led", np.bincount(led, minlength=len(starts)) > 0)
    note("lead_changes", np.bincount(led[1:][changes], minlength=len(starts)))

    moved = np.asarray(np.diff(scores, axis=0, prepend=scores[:1]).any(axis=1))
    moved[starts] = True
    places = np.arange(len(rows))
    since_moved = places - np.maximum.accumulate(places * moved)
    note("longest_stall", np.maximum.reduceat(since_moved, starts))

    winners = won.sum(axis=1)
    decided = winners > 0
    lowest = scores.min()
    best_winner = np.where(won[rows], scores, lowest).max(axis=1)
    best_loser = np.where(won, lowest, scores[ends]).max(axis=1)
    deficit = best - best_winner
    note("worst_deficit", np.maximum.reduceat(deficit, starts), decided)
    note("final_margin", np.where(winners == 1, best_winner[ends] - best_loser, 0), decided)
    for tenth in TENTHS:
        then = starts + (ends - starts) * tenth // 10
        sharing = winners * won[np.arange(len(starts)), leader[then]]
        note(("sharing_with_leader", tenth), sharing, decided & alone[then])
        if tenth == HALF_TIME:
            note("comeback", deficit[then] > 0, decided)
    return found


def landing_event(game: Game) -> tuple[int, str] | None:
    """The event that the heat map counts, and the column of the log that holds its square."""
    drawing, events = rules_of(game).drawing, rules_of(game).events
    if drawing is None or not drawing.landing:
        return None
    if drawing.landing.lower() not in events:
        raise unknown("landing event", drawing.landing, events)
    event = events[drawing.landing]
    fields = fields_of(events._texts[event])[:3]
    if "square" not in fields:
        raise InputError(f"The landing event {drawing.landing!r} needs {{square}} in its text.")
    return event, "abc"[fields.index("square")]


def _note_landings(found: Course, rows: Any, landed_on: Any, games: int) -> None:
    pairs, counts = np.unique(landed_on.astype(np.int64) * games + rows, return_counts=True)
    squares, starts = np.unique(pairs // games, return_index=True)
    for name, values in (("landings", counts), ("landings_squared", counts**2)):
        sums = np.add.reduceat(values, starts).tolist()
        found.counts[name].update(dict(zip(squares.tolist(), sums, strict=True)))
