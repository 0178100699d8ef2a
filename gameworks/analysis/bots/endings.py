"""How often a policy passes up a sure win, or ends the game in its own defeat."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import product

import numpy as np

from gameworks.analysis.bots.ending_trials import Notes, TrialConfig, trial_function
from gameworks.compiler.entry_points import EntryPoint
from gameworks.engine.game import Game, layout_of
from gameworks.engine.match import Match
from gameworks.engine.seating import SeatedPolicy
from gameworks.kit.records import new_records
from gameworks.kit.state import TRUNCATED
from gameworks.policies.base import Policy, at_free_choices
from gameworks.policies.determinization import pausing_seating, playout_seating, search_hooks_of
from gameworks.policies.network.effect_plan import pass_action_of
from gameworks.runs.arguments import derive_seed
from gameworks.runs.pool import Pool


@dataclass(frozen=True)
class Endings:
    """Counts for one policy, which took each seat in turn.

    A sure win is an action that wins the game at once, whatever the dice and the hidden cards. The
    seat may have to pass on the rest of its turn. It took the win if its last choice in that turn
    was one, so it may first do something harmless.
    """

    games: int
    sure_wins: int
    """The turns in which it had one."""
    missed: int
    games_with_a_miss: int
    own_defeats: int
    """The games that it ended in a sure defeat, where another action won 10% of playouts."""


class _Observed(Policy):
    """Plays as the table's policy for this seat does, and takes notes on each game."""

    def __init__(self, table: Sequence[Policy], seat: int, games: int, defeats: bool) -> None:
        self._table, self._own, self._defeats = table, seat, defeats
        self.name, self.notes = table[seat].name, new_records(Notes, games)

    def _seat(self, game: Game, compiled: bool) -> Sequence[SeatedPolicy]:
        layout, what = layout_of(game), "The search for sure wins"
        resample = search_hooks_of(game, what).resample
        lineup = [policy._seat(game, compiled) for policy in self._table]
        config = TrialConfig()
        config.advance, config.notes = layout.advance(compiled), self.notes
        config.pausing = pausing_seating(game, compiled)
        config.playing = playout_seating(lineup, what)
        config.pass_action = pass_action_of(game)
        config.judges_defeats = self._defeats
        function = trial_function(layout.slot, resample)
        observer = SeatedPolicy(
            self.name,
            EntryPoint(function, layout.slot, compiled, "the search for sure wins"),
            config,
            composite=True,
            workspace_bytes=max(player.workspace_bytes for seat in lineup for player in seat),
        )
        return at_free_choices(game, observer, lineup[self._own])


def count_endings(
    game: Game,
    policy: Policy,
    opponents: Sequence[Policy],
    games_per_seat: int,
    seed: int,
    workers: int | None = None,
    defeats: bool = False,
) -> Endings:
    """The policy sits in each seat, at a table of each opponent.

    `own_defeats` is counted only with `defeats`, because its playouts take long.
    """
    totals = np.zeros(len(fields(Endings)), np.int64)
    games = games_per_seat * game.players * len(opponents)
    # The notes are written to this process's memory, so the games cannot go to a cluster.
    with Pool(workers, label="Looking for sure wins", games=games) as pool:
        for others, seat in product(opponents, range(game.players)):
            table = [policy if each == seat else others for each in range(game.players)]
            observed = _Observed(table, seat, games_per_seat, defeats)
            seated = [*table[:seat], observed, *table[seat + 1 :]]
            match = Match(game, seated, derive_seed(seed, seat))
            totals += _counts(pool, match, observed.notes, seat)
    return Endings(*totals.tolist())


def _counts(pool: Pool, match: Match, notes: Sequence[Notes], seat: int) -> list[int]:
    parts = list(
        pool.map(lambda chunk, stop: match.play(chunk, stop=stop), range(len(notes)), [match])
    )
    turns, winners, outcome = (
        np.concatenate([rows[name] for rows in parts]) for name in ("turns", "winners", "outcome")
    )
    missed = np.array([each.winning_turns - each.takes_win for each in notes])
    lost = (winners >> seat & 1 == 0) & (outcome != TRUNCATED)
    defeats = lost & (np.array([each.last_losing_turn for each in notes]) == turns + 1)
    offers = sum(each.winning_turns for each in notes)
    return [len(notes), offers, missed.sum(), (missed > 0).sum(), defeats.sum()]
