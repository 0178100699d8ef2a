"""What a server is asked to play, and how it loads that for each game."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from gameworks.engine.game import Game
from gameworks.interactive.bots import Bots
from gameworks.interactive.server.files_read import Digests, files_read, has_changed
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
    _latest: tuple[Bots, Digests] | None = field(default=None, init=False)
    _lock: threading.Lock = field(default_factory=threading.Lock, init=False)

    def bots_for(self, game: Game) -> Bots:
        policy = self.policies or ready_policy(game, self.compiled)
        return Bots(game, policies_by_seat(game, policy), self.compiled)

    def bots_for_next_game(self) -> Bots:
        """Rules that were loaded stay in memory, so they are loaded again only after an edit."""
        with self._lock:
            if self._latest is None or has_changed(self._latest[1]):
                with files_read() as digests:
                    bots = self.bots_for(self.load_game())
                self._latest = bots, digests
            return self._latest[0]
