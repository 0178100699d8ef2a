"""The set-up and the steps that the chicks' scenarios share."""

import gameworks as gw
from gameworks.games.gigantomaskmarade import rules
from gameworks.games.gigantomaskmarade.names import Decision

DESERT, PAUSE_PIPI, RENDEZ_VOUS = 4, 18, 33
HOUSES = [44, 45, 46, 47, 48]
CARD_SQUARES = set(range(44)) - {0, 7, 15, 22, 29, 37, DESERT, PAUSE_PIPI, RENDEZ_VOUS}


class Table(gw.Scenario):
    def roll(self, *faces):
        """After these faces the die shows 1, which gains nothing."""
        return super().roll(*faces, *[1] * 20, sides=6)

    def start(self, seat, roll):
        return self.roll(roll).call(rules.start_turn, seat)

    def land(self, seat, square):
        """As if the seat had chosen this square on its turn."""
        return self.set(seat=seat, decision=Decision.MOVE).call(rules.apply, square)

    @property
    def squares(self):
        """The legal actions, with each square as its number."""
        return {int(name[7:]) if name.startswith("square_") else name for name in self.legal}


def dealt(seed=0, players=4, **settings):
    return Table(gw.game("gigantomaskmarade", players, settings), seed, stop_at_forced=True)


def scenario(cards=None, face_up=(), empty=(), seed=0, settings=None, **fields):
    """Three seats. Seat 0 wears the mask, seat n is in house 44 + n, and other cards are blank."""
    table = dealt(seed, 3, **{"people.talk_chance": 0, "deck.blank": 0} | (settings or {}))
    return table.set(
        house=HOUSES[:3],
        square=HOUSES[:3],
        card=dict.fromkeys(table.with_card, "blank") | (cards or {}) | dict.fromkeys(empty),
        with_card=table.with_card - {*empty},
        face_down=table.face_down - {*face_up, *empty},
    ).set(**fields)
