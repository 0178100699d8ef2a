"""Sets up a moment of a game, and plays on from it with loaded dice."""

import random

import gameworks as gw
from gameworks.engine.game import blank_state_of, layout_of
from gameworks.games.gigantomaskmarade import rules
from gameworks.games.gigantomaskmarade.names import NO_CARD, Action, Card, Decision
from gameworks.games.gigantomaskmarade.state import State
from gameworks.kit.bits import legal_record
from gameworks.kit.records import bytes_of
from gameworks.kit.state import OUTCOMES

DESERT, PAUSE_PIPI, RENDEZ_VOUS = 4, 18, 33
HOUSES = [44, 45, 46, 47, 48]


class LoadedDice:
    """Rolls what it is told to, and 1 otherwise. All other chance is fair."""

    def __init__(self, seed):
        self.rolls, self.lots = [], random.Random(seed)
        self.random = self.lots.random

    def below(self, n):
        return (self.rolls.pop(0) - 1 if self.rolls else 0) if n == 6 else self.lots.randrange(n)

    def shuffle(self, items, count):
        items[:count] = self.lots.sample(list(items[:count]), count)


class LoadedState(State):
    chance = property(lambda self: self.__dict__["dice"])


class Table:
    def __init__(self, game, seed):
        self.game, self.dice, self.state = game, LoadedDice(seed), LoadedState()
        self.state.__dict__["dice"] = self.dice
        bytes_of(self.state)[:] = bytes_of(blank_state_of(game))
        rules.setup(self.state)

    def __getattr__(self, name):
        value = getattr(self.state, name)
        return list(value)[: self.game.players] if hasattr(value, "shape") else value

    @property
    def asked(self):
        return self.state.seat, Decision[self.state.decision]

    @property
    def legal(self):
        allowed = legal_record(len(Action))()
        rules.legal(self.state, allowed)
        return {action if action < Action.SEAT else Action[action] for action in allowed}

    @property
    def result(self):
        ledger = self.state.ledger
        winners = [seat for seat in range(5) if ledger.winners >> seat & 1]
        return (OUTCOMES[ledger.outcome], winners) if self.state.over else None

    def card_on(self, square):
        card = self.state.card[square]
        return None if card == NO_CARD else Card[card]

    def fired(self, card):
        return self.state.fired[Card[card]]

    def seen_by(self, seat):
        observation = layout_of(self.game).observation()
        layout_of(self.game).look(self.state, seat, observation)
        return observation

    def start(self, seat, *rolls):
        self.dice.rolls = list(rolls)
        rules.start_turn(self.state, seat)
        return self

    def land(self, seat, square):
        """As if the seat had chosen this square on its turn."""
        self.state.seat, self.state.decision = seat, Decision.MOVE
        rules.apply(self.state, square)
        return self

    def choose(self, action, *rolls):
        assert action in self.legal
        self.dice.rolls = list(rolls)
        rules.apply(self.state, Action[action] if isinstance(action, str) else action)
        return self


def scenario(players=3, cards=None, face_up=(), empty=(), seed=0, settings=None, **fields):
    """Seat 0 wears the mask, seat n is in house 44 + n, and the other cards are blank."""
    settings = {"people.talk_chance": 0, "deck.blank": 0} | (settings or {})
    table = Table(gw.game("gigantomaskmarade", players, settings), seed)
    state = table.state
    state.house[:5] = state.square[:5] = HOUSES
    for square in list(state.with_card):
        state.card[square] = Card[(cards or {}).get(square, "blank")]
    for square in (*face_up, *empty):
        state.face_down.discard(square)
    for square in empty:
        state.with_card.discard(square)
        state.card[square] = NO_CARD
    for name, value in fields.items():
        if isinstance(value, list):
            getattr(state, name)[: len(value)] = value
        else:
            setattr(state, name, value)
    return table
