"""What a server is asked to play, and how it loads that for each game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from gameworks.engine.game import Game
from gameworks.interactive.bots import Bots
from gameworks.learning.ready_policy import ready_policy
from gameworks.policies.lookup import policies_by_seat


@dataclass(frozen=True)
class Setup:
    load_game: Callable[[], Game]
    """Reads the rules and their sheet afresh."""
    people: Sequence[int]
    """Their seats."""
    folder: Path
    """Where the logs go."""
    policies: Sequence[str] | None = None
    compiled: bool = True

    def bots_for(self, game: Game) -> Bots:
        policy = self.policies or ready_policy(game, self.compiled)
        return Bots(game, policies_by_seat(game, policy), self.compiled)
