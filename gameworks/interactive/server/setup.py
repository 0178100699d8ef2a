"""What a server is asked to play, and how it loads that for each game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from gameworks.engine.game import Game, rules_of, start_of
from gameworks.engine.game_fingerprints import tables_fingerprint
from gameworks.interactive.bots import Bots
from gameworks.learning.ready_policy import ready_policy
from gameworks.policies.lookup import policies_by_seat


@dataclass
class Setup:
    load_game: Callable[[], Game]
    """Reads the rules and their sheet afresh."""
    people: Sequence[int]
    """Their seats."""
    folder: Path
    """Where the logs go."""
    policies: Sequence[str] | None = None
    compiled: bool = True
    _latest: Bots | None = field(default=None, init=False)

    def bots_for(self, game: Game) -> Bots:
        """A user's file gives new rules each time that it is loaded. A built-in game does not."""
        latest = self._latest
        if latest and not self.policies and _is_same(latest.game, game):
            return latest
        policy = self.policies or ready_policy(game, self.compiled)
        self._latest = latest = Bots(game, policies_by_seat(game, policy), self.compiled)
        return latest


def _is_same(one: Game, other: Game) -> bool:
    def parts(game: Game) -> tuple[object, ...]:
        return rules_of(game), game.players, game.settings, start_of(game)

    return parts(one) == parts(other) and tables_fingerprint(one) == tables_fingerprint(other)
