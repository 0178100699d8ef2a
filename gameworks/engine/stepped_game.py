"""One game that stops at every real choice, and asking policies what they would choose there."""

from typing import Any

import numpy as np

from gameworks.compiler.entry_points import EntryPoint
from gameworks.engine import driver
from gameworks.engine.game import Game, layout_of, rules_of
from gameworks.engine.game_slots import GameSlots
from gameworks.engine.seating import Lineup, SeatedPolicy
from gameworks.kit.primitives import read_only
from gameworks.kit.state import Log, count_step
from gameworks.kit.streams import derive_key


def _wait(slot: Any) -> int:
    slot.status = driver.WAITING
    return 0


WAITS = SeatedPolicy("a person", EntryPoint(_wait, driver.GameSlot, False, "a wait"), outside=True)


class SteppedGame:
    """Game 0 of a seed. It runs as plain Python, so it starts at once and a fault has its line."""

    def __init__(self, game: Game, seed: int, log: Log | None = None) -> None:
        self.game, self.seed = game, seed
        layout, lineup = layout_of(game), [[WAITS] * len(game.decisions)] * game.players
        self._slots = GameSlots(game, lineup, seed, 1, layout.advance(False), log=log)
        self._slot = self._slots.slot(0)
        self.state: Any = self._slot.state

    @property
    def legal(self) -> list[int]:
        return [] if self.state.over else list(self._slot.legal)

    @property
    def scores(self) -> list[int]:
        return [self.state.score[seat] for seat in range(self.game.players)]

    def deal(self) -> None:
        self._slot.status = driver.NEW
        self._slots.run()

    def apply(self, action: int) -> None:
        self._slots.set_actions(np.arange(1), action)
        self._slots.run()

    def after(self, action: int) -> "SteppedGame":
        """A copy that has taken this action, and no forced one after it."""
        later, rules = SteppedGame(self.game, self.seed), rules_of(self.game)
        assert rules.apply and rules.legal
        later._slots.restore(self._slots.contents)
        later.state.ledger.log = None
        count_step(later.state.ledger)
        rules.apply(later.state, action)
        later._slot.legal.clear()
        rules.legal(read_only(later.state), later._slot.legal)
        return later


class Advisor:
    """Asks seated policies, compiled or not, about the choice at which a stepped game stands."""

    def __init__(self, stepped: SteppedGame, lineup: Lineup) -> None:
        self.stepped, game = stepped, stepped.game
        self._slots = GameSlots(game, lineup, stepped.seed, 1, layout_of(game).advance(False))
        self._slot = self._slots.slot(0)
        self._slot.is_fresh = 1

    def choice(self, sample: int = 0) -> int:
        """Sample 0 is what the policy would do in this very game. Others get other random draws."""
        slots, slot = self._slots, self._slot
        is_fresh = slot.is_fresh
        slots.restore([self.stepped._slots.contents[0], *slots.contents[1:]])
        ledger = slot.state.ledger
        slot.is_fresh, ledger.log = is_fresh, None
        if sample:
            ledger.policy_position = derive_key(ledger.policy_position, sample)
        if (action := slots.ask_policy(0)) not in self.stepped.legal:
            slots.refuse(0, action)
        return action
