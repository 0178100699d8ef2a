from __future__ import annotations

import die

from gameworks import kit
from gameworks.kit import Array, Counter, Names, begin_turn, named, next_seat, setting, win


class Settings(kit.Settings):
    goal: int = setting(20, "The square that wins.", low=1, high=1000)


class Action(Names):
    WALK = named()
    ROLL = named()


class Team(Names):
    RED = named()
    BLUE = named()
    NOBODY = named()


class Track(kit.Record):
    end: int


class State(kit.State):
    settings: Settings
    tables: kit.Link[Track]
    rolls: Counter
    team: Array[int] = kit.trait(Team)


def prepare(settings, players):
    track = Track()
    track.end = settings.goal
    return track


def setup(state):
    for seat in range(state.players):
        state.team[seat] = state.chance.below(2)
    begin_turn(state, 0)


def legal(state, legal):
    legal.add(Action.WALK)
    legal.add(Action.ROLL)


def apply(state, action):
    seat = state.seat  # whoever is to move
    state.rolls += action == Action.ROLL
    state.score[seat] += die.roll(state.chance) if action == Action.ROLL else 2
    if state.score[seat] >= state.tables.end:
        win(state, seat)
    begin_turn(state, next_seat(state, seat))


GAME = kit.Rules(
    name="race",
    players=range(2, 5),
    settings=Settings,
    state=State,
    actions=Action,
    prepare=prepare,
    setup=setup,
    legal=legal,
    apply=apply,
)
