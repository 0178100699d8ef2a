"""How many games each part of a report plays. Only with `minutes` does the clock have a say."""

from dataclasses import dataclass

from gameworks.analysis.shared.plans import effort, games_or_usual, pilot_of
from gameworks.engine.game import rules_of
from gameworks.engine.match import Match
from gameworks.kit.state import DECIDED
from gameworks.policies.network.policy import NetworkPolicy

USUAL_GAMES = 200_000
THOROUGH = 5
"""Times as many games."""
WHOLE_WORK = 10
"""All parts together take about as long as so many times the report's games."""
SETTLING_GAMES, MOST_FOR_SEATS = 30_000, 4
"""With the first, no seat's verdict is undecided. They take at most so many times the games."""

PILOT_GAMES = 20
PILOT_EVENTS = 1_000_000
ORDINARY_EVENTS = 1000
"""In one game. Longer games are played fewer times."""
ORDINARY_CHOICES = 7
"""A network's games are fewer if they have more choices than this."""
ORDINARY_SEARCH = 20_000
"""Choices times events: a search plays the rest of the game at each choice."""
LEAST_SEARCH_WORK = 30_000


@dataclass(frozen=True)
class Sizes:
    games: int
    """Every other size follows from it."""
    seat_games: int
    """At the number of players that was asked for."""
    events: float
    choices: float

    @classmethod
    def of(cls, match: Match, games: int | None, times: int) -> "Sizes":
        events, choices = _per_game(pilot_of(match))
        slowness = max(round(events / ORDINARY_EVENTS), 1)
        if any(isinstance(policy, NetworkPolicy) for policy in match.policies):
            slowness = max(slowness, round(choices / ORDINARY_CHOICES))
        usual = times * games_or_usual(games, USUAL_GAMES, slowness * effort([match]), USUAL_GAMES)
        settling = usual if games else max(usual, min(SETTLING_GAMES, MOST_FOR_SEATS * usual))
        return cls(usual, settling, events, choices)

    def each(self, fraction: float, parts: int = 1, in_all: float = 2) -> int:
        """A fraction of `games` for each part, but no more than `in_all` times it for all."""
        wanted = self.games * min(fraction, in_all / max(parts, 1))
        return max(int(float(f"{wanted:.2g}")), min(self.games, 10))

    @property
    def search_work(self) -> int:
        """What searching bots may spend; 0 if that would be too little to show anything."""
        work = int(6 * self.games / max(self.events * self.choices / ORDINARY_SEARCH, 1))
        return work if work >= LEAST_SEARCH_WORK else 0


def _per_game(pilot: Match) -> tuple[float, float]:
    decisions = pilot.game.decisions
    free = [decisions[name] for name in rules_of(pilot.game).free_choices or decisions]
    games = events = choices = 0
    while games < max(PILOT_GAMES // effort([pilot]), 1) and events < PILOT_EVENTS:
        log = pilot.play_logged([games]).entries
        real = log["a"][(log["event"] == DECIDED) & (log["c"] > 1)]
        games, events = games + 1, events + len(log)
        choices += sum(int((real == each).sum()) for each in free)
    return events / games, choices / games
