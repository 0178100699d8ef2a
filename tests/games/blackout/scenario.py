"""A table whose every answer a test gives by hand."""

import gameworks as gw
from gameworks.engine.game import blank_state_of, layout_of
from gameworks.games.blackout import rules
from gameworks.games.blackout.names import Action, Cause, Decision
from gameworks.kit.bits import legal_record
from gameworks.kit.state import OUTCOMES, key_chance


def scenario(*squares, players=4, key=0, **settings):
    """The die shows 1, so the pawn meets these squares in order. Seat 0 is the youngest."""
    usual = {"track": ["start", *squares], "die": [1], "people.ages": list(range(players))}
    return Table(gw.game("blackout", players, usual | settings), key)


class Table:
    def __init__(self, game, key=0):
        self.game, self.state = game, blank_state_of(game)
        self.state.ledger.key = key
        key_chance(self.state)
        rules.setup(self.state)

    def play(self, *actions):
        for action in actions:
            name = f"tick_{action}" if isinstance(action, int) else action
            assert not self.state.over
            assert name in self.legal, f"{name} is not legal at {self.asking}"
            rules.apply(self.state, Action[name])
        return self

    def hold(self):
        """Nobody grabs."""
        assert self.asking == (0, "watch")
        return self.play(*["hold"] * self.game.players)

    def seen_by(self, seat):
        observation = layout_of(self.game).observation()
        layout_of(self.game).look(self.state, seat, observation)
        return observation

    @property
    def asking(self):
        return self.state.seat, Decision[self.state.decision]

    @property
    def legal(self):
        allowed = legal_record(len(Action))()
        rules.legal(self.state, allowed)
        return [Action[action] for action in allowed]

    @property
    def tokens(self):
        return list(self.state.score)[: self.game.players]

    @property
    def nicknames(self):
        return list(self.state.nicknames)[: self.game.players]

    @property
    def causes(self):
        return {cause: n for cause, n in zip(Cause, self.state.tokens, strict=True) if n}

    @property
    def result(self):
        ledger = self.state.ledger
        winners = [seat for seat in range(self.game.players) if ledger.winners >> seat & 1]
        return (OUTCOMES[ledger.outcome], winners) if self.state.over else None
