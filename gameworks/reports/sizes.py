"""How many games each part of a report plays. The arguments fix them; the clock never does."""

from dataclasses import dataclass

from gameworks.analysis.shared.plans import effort, games_or_usual, pilot_of
from gameworks.engine.match import Match
from gameworks.policies.network.policy import NetworkPolicy

USUAL_GAMES = 200_000
THOROUGH = 5
"""Times as many games."""

PILOT_GAMES = 20
PILOT_EVENTS = 1_000_000
ORDINARY_EVENTS = 1000
"""In one game. Longer games are played fewer times."""
ORDINARY_DECISIONS = 15
"""A network takes as long for these as a plain bot for a game."""
ORDINARY_SEARCH = 20_000
"""Decisions times events: a search plays the rest of the game at each decision."""
LEAST_SEARCH_WORK = 30_000


@dataclass(frozen=True)
class Sizes:
    games: int
    """At the number of players that was asked for. Every other size follows from it."""
    events: float
    decisions: float

    @classmethod
    def of(cls, match: Match, games: int | None, times: int) -> "Sizes":
        events, decisions = _per_game(pilot_of(match))
        slowness = max(round(events / ORDINARY_EVENTS), 1)
        if any(isinstance(policy, NetworkPolicy) for policy in match.policies):
            slowness = max(slowness, round(decisions / ORDINARY_DECISIONS))
        usual = games_or_usual(games, USUAL_GAMES, slowness * effort([match]), USUAL_GAMES)
        return cls(times * usual, events, decisions)

    def each(self, fraction: float, parts: int = 1, in_all: float = 3) -> int:
        """A fraction of `games` for each part, but no more than `in_all` times it for all."""
        wanted = self.games * min(fraction, in_all / max(parts, 1))
        return max(int(float(f"{wanted:.2g}")), min(self.games, 10))

    @property
    def search_work(self) -> int:
        """What searching bots may spend; 0 if that would be too little to show anything."""
        work = int(6 * self.games / max(self.events * self.decisions / ORDINARY_SEARCH, 1))
        return work if work >= LEAST_SEARCH_WORK else 0


def _per_game(pilot: Match) -> tuple[float, float]:
    games = events = decisions = 0
    while games < max(PILOT_GAMES // effort([pilot]), 1) and events < PILOT_EVENTS:
        logged = pilot.play_logged([games])
        games += 1
        events += len(logged.entries)
        decisions += int(logged.rows["decisions"][0])
    return events / games, decisions / games
