"""Playing games in which offers are counted and forked, and the sums that come of them."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from gameworks.analysis.choices.options import Option
from gameworks.analysis.shared.plans import pilot_of, play
from gameworks.analysis.shared.rotation import whole_win
from gameworks.compiler.entry_points import EntryPoint
from gameworks.engine.game import Game, aim_of, layout_of
from gameworks.engine.game_slots import StopSignal
from gameworks.engine.match import Match
from gameworks.engine.rows import Rows
from gameworks.engine.seating import SeatedPolicy, seating_of
from gameworks.files.errors import InputError
from gameworks.kit.names import NONE
from gameworks.kit.primitives import copy_record
from gameworks.kit.records import dtype_of, size_of
from gameworks.policies import forking
from gameworks.policies.base import Policy, at_free_choices
from gameworks.policies.constraints.menus import Workspace
from gameworks.policies.determinization import pausing_seating
from gameworks.policies.forking import OFFERED, REAL_GAME, TAKEN, ForkPlan
from gameworks.runs.pool import Pool
from gameworks.stats.intervals import Estimate
from gameworks.stats.tally import Tally

LARGEST_CHUNK = 1024
PILOT_SHARE, MIN_PILOT_GAMES = 0.1, 50
PASSED_OVER, WHEN_TAKEN = 0, 1


class Mean(NamedTuple):
    value: float
    error: float
    """The standard error."""

    def interval(self, z: float) -> Estimate:
        return Estimate(self.value, self.value - z * self.error, self.value + z * self.error)

    def minus(self, other: "Mean") -> "Mean":
        return Mean(self.value - other.value, math.hypot(self.error, other.error))


UNKNOWN = Mean(math.nan, math.inf)


@dataclass
class Samples:
    """Sums by each option's number. They are whole numbers, so their order cannot change them."""

    tally: Tally
    counts: Any
    sums: Any
    """For forks where it was passed over, and where it was taken. If a game has n such forks with
    a gain of g in all, these are the sums of n, g, n², ng and g², and of the payoffs with it."""
    instead: defaultdict[int, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    """For an option that was taken, how often each other would have been."""

    def add(self, other: "Samples") -> None:
        self.tally.add(other.tally)
        self.counts, self.sums = self.counts + other.counts, self.sums + other.sums
        for option, others in other.instead.items():
            self.instead[option].update(others)

    @property
    def _unit(self) -> float:
        """What one of the payoffs' units is worth. Where all win together, it is the table's."""
        columns = self.tally.columns
        if columns.scoring:
            return columns.scoring.sign
        return (1 if self.tally.is_contest else columns.players) / whole_win(columns.players)

    def gain(self, option: int, when: int, scale: float) -> Mean:
        """More is better. A game's forks are not independent, so the error is clustered by game."""
        n, g, nn, ng, gg, _ = self.sums[option, when].tolist()
        if not n:
            return UNKNOWN
        squares = max(gg - 2 * g / n * ng + (g / n) ** 2 * nn, 0) * self._unit**2
        # A few forks that agree do not prove that all would, so one more whole win is allowed for.
        return Mean(self._unit * g / n, math.sqrt(squares + scale**2) / n)

    def payoff(self, option: int, when: int) -> float:
        """The mean win share, or score, of the branches with the option."""
        n, *_, total = self.sums[option, when].tolist()
        return abs(self._unit) * total / n if n else math.nan


class Sampler:
    """One policy in every seat of one game."""

    def __init__(self, match: Match, options: Sequence[Option], is_menu: Any, pool: Pool) -> None:
        self.match, self.options, self.pool, self._is_menu = match, options, pool, is_menu
        self._counted: Samples | None = None

    def counted(self, games: int) -> Samples:
        """The longest run so far, or else a pilot for so many games."""
        if self._counted is None:
            pilot = max(round(PILOT_SHARE * games), MIN_PILOT_GAMES)
            no_forks = np.zeros((len(self._is_menu), 2))
            self._counted = self._play(no_forks, pilot, pilot_of(self.match).seed)
        return self._counted

    def run(self, forks: Mapping[int, Any], games: int, seed: int) -> Samples:
        """`forks` has how many are wanted of an option: where it is passed over, and is taken."""
        chances, counted = np.zeros((len(self._is_menu), 2)), self.counted(games)
        counts, scale = counted.counts, games / counted.tally.games
        expected = scale * np.stack([counts[:, OFFERED] - counts[:, TAKEN], counts[:, TAKEN]], 1)
        for option, wanted in forks.items():
            chances[option] = np.array(wanted) / np.maximum(expected[option], scale / 2)
        found = self._play(chances, games, seed)
        self._counted = max(counted, found, key=lambda each: each.tally.games)
        return found

    def _play(self, chances: Any, games: int, seed: int) -> Samples:
        game, size = self.match.game, len(chances)
        policy = _Forking(self.match, self.options, self._is_menu, chances)
        match = self.match.variant(policies=[policy] * game.players, seed=seed)

        def task(chunk: range, stop: StopSignal) -> Samples:
            slots = match.one_at_a_time().new_slots(1, stop)
            rows = match.play_on(slots, chunk)
            return _samples_of(rows, slots.policy_memory[0].view(dtype_of(policy.notes(game)))[0])

        tally = Tally(match.columns, confidence=match.options.confidence)
        total = Samples(tally, np.zeros((size, 5), np.int64), np.zeros((size, 2, 6), np.int64))
        for part in play(self.pool, task, games, [match], 1, LARGEST_CHUNK):
            total.add(part)
        return total


def _samples_of(rows: Rows, notes: Any) -> Samples:
    forks, size = notes["forks"][: notes["fork_count"]], len(notes["counts"])
    players = rows.columns.players
    real = rows.scores.T if rows.columns.scoring else np.rint(rows.wins * whole_win(players))
    ending = real[forks["row"], forks["seat"]].astype(np.int64)
    was_taken = forks["with_it"] == REAL_GAME
    with_it = np.where(was_taken, ending, forks["with_it"])
    gains = with_it - np.where(forks["without"] == REAL_GAME, ending, forks["without"])
    cells = 2 * forks["option"].astype(np.int64) + was_taken
    games, game_of = np.unique(cells * len(rows) + forks["row"], return_inverse=True)
    n, g, paid = (np.bincount(game_of, each).astype(np.int64) for each in (None, gains, with_it))
    sums = np.zeros((2 * size, 6), np.int64)
    np.add.at(sums, games // len(rows), np.stack([n, g, n * n, n * g, g * g, paid], axis=1))
    found = Samples(Tally.of(rows), notes["counts"].copy(), sums.reshape(size, 2, 6))
    for option, other in forks[was_taken][["option", "other"]].tolist():
        found.instead[option][other] += 1
    return found


class _Forking(Policy):
    """Plays as the match's policy does."""

    def __init__(self, match: Match, options: Sequence[Option], is_menu: Any, chances: Any) -> None:
        self._match, self._is_menu, self._chances = match, is_menu, chances
        self.name = match.policies[0].name
        self._family, self._subject, self._card = np.full((3, len(is_menu)), NONE, np.int32)
        families: dict[Any, int] = {}
        subjects: dict[Any, int] = {}
        for each in options:
            self._family[each.number] = families.setdefault(each.family, len(families))
            self._subject[each.number] = subjects.setdefault(each.subject, len(subjects))
            self._card[each.number] = each.number if each.is_card else NONE

    @property
    def _parts(self) -> Any:
        return self._match.policies[:1]

    def notes(self, game: Game) -> Any:
        memory_bytes = max(each.memory_bytes for each in self._match.lineup[0])
        return forking.notes_record(
            len(self._card), layout_of(game).rules.players[-1], memory_bytes
        )

    def _seat(self, game: Game, compiled: bool) -> Sequence[SeatedPolicy]:
        base, layout, plan = self._match.lineup[0], layout_of(game), ForkPlan()
        seating, in_python = seating_of([base])
        if in_python:
            raise InputError(
                f"{in_python[0].name} runs in Python, and only a compiled policy can play the "
                "forks of a game. Use learned, or make it compile."
            )
        for decision in range(len(base)):
            copy_record(plan.base[decision], seating.deciders[0][decision])
        plan.advance = plan.menus.advance = layout.advance(compiled)
        plan.is_menu, plan.family, plan.subject = self._is_menu, self._family, self._subject
        plan.chances = self._chances.ravel()
        plan.whole_win = 0 if aim_of(game) == "score" else whole_win(game.players)
        if has_menus := bool(self._is_menu.any()):
            plan.menus.card_of, plan.menus.actions = self._card, len(game.actions)
            plan.menus.seating = pausing_seating(game, compiled)
        notes = self.notes(game)
        function = forking.forking_function(layout, len(game.actions), notes, has_menus)
        player = SeatedPolicy(
            self.name,
            EntryPoint(function, layout.slot, compiled, "the forks of a game"),
            plan,
            composite=True,
            workspace_bytes=max(size_of(Workspace), *(each.workspace_bytes for each in base)),
            memory_bytes=size_of(notes),
        )
        return at_free_choices(game, player, base)
