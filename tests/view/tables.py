"""A game in plain Python, played pick by pick, with its log."""

import copy
import random
from itertools import groupby

import gameworks as gw
from gameworks.engine import driver
from gameworks.engine.game import first_state_of, layout_of, rules_of
from gameworks.engine.story.lines import Storyteller
from gameworks.engine.story.moments import StoryLog
from gameworks.kit.records import bytes_of
from gameworks.kit.state import DECIDED, count_step, tell
from gameworks.kit.streams import Rng
from gameworks.view.html import table_html
from gameworks.view.table import table_of


class Played:
    def __init__(self, game, seed=1, players=None):
        self.game = game = game if isinstance(game, gw.Game) else gw.game(game, players)
        self.rules, self.log = rules_of(game), StoryLog(game)
        slot = layout_of(game).slot()
        slot.key = seed
        driver.begin_game(slot, first_state_of(game))
        self.state = copy.copy(slot.state)
        self.state.ledger.log = self.log.record
        self.rules.setup(self.state)
        self.moments = self.log.take(self.state)

    @property
    def legal(self):
        allowed = layout_of(self.game).legal()
        if not self.state.over:
            self.rules.legal(self.state, allowed)
        return list(allowed)

    def act(self, *actions):
        state = self.state
        for action in actions:
            action = self.game.actions[action] if isinstance(action, str) else action
            legal = self.legal
            assert action in legal
            tell(state, DECIDED, state.seat, state.decision, action, len(legal))
            count_step(state.ledger)
            self.rules.apply(state, action)
        self.moments = self.log.take(state)
        return self

    def at_random(self, count, seed=1):
        """Yields before each pick."""
        rng = random.Random(seed)
        for _ in range(count):
            yield self
            if self.state.over:
                return
            self.act(rng.choice(self.legal))

    def twin(self):
        other = copy.copy(self)
        other.state = copy.copy(self.state)
        return other

    def redealt(self, seat, seed):
        other, rng = self.twin(), Rng()
        rng.position = seed
        self.rules.resample(other.state, seat, rng)
        return other

    def observed(self, seat):
        """Each observation that the seat has had since the pick before."""
        layout, observations = layout_of(self.game), []
        for moment in range(len(self.moments) + 1):
            seen = layout.observation()
            layout.fill_observation(self.moments.state(moment), seat, seen)
            observations.append(bytes(bytes_of(seen)))
        return [each for each, _ in groupby(observations)]

    def told(self, seat):
        """The lines since the pick before."""
        return [line.text for line in self.lines(seat)]

    def lines(self, seat):
        return [step.line for step in Storyteller(self.game, self.moments, seat).steps()]

    def table(self, seat, **more):
        legal = self.legal if seat == self.state.seat else ()
        return table_of(self.game, self.state, seat, legal, **more)

    def html(self, seat, **more):
        lines = self.lines(seat)
        return table_html(self.table(seat, **more), lines, fresh=len(lines))


def zone(table, title, seat=None):
    zones = table.zones if seat is None else table.seats[seat].zones
    return next(each for each in zones if each.title == title)


def cards(table, title, seat=None):
    """A label for each copy."""
    things = zone(table, title, seat).things
    return [t.label for t in things for _ in range(1 if t.count is None else t.count)]


def lit(table):
    """The labels of the things that can be tapped, by the title of their zone."""
    zones = [*table.zones, *(each for area in table.seats for each in area.zones)]
    return {
        each.title: [t.label for t in each.things if t.options]
        for each in zones
        if any(t.options for t in each.things)
    }
