"""Pig: roll as often as you dare, and bank the total before a 1 wipes it out."""

from typing import Any

from gameworks import kit
from gameworks.kit import Legal, Names, Rng, begin_turn, named, next_seat, setting, tell, win


class Settings(kit.Settings):
    goal: int = setting(100, "The banked points that win.", low=1, high=10_000)


class Action(Names):
    ROLL = named()
    HOLD = named()


class Event(Names):
    ROLL = named(text="{seat} rolls a {pips}.")
    HOLD = named(text="{seat} holds.")
    BANK = named(text="{seat} banks {points} of the turn's {total} points.")


class State(kit.State):
    settings: Settings
    total: int  # this turn's points, not banked yet


def setup(state: State) -> None:
    begin_turn(state, 0)


def legal(state: State, legal: Legal) -> None:
    legal.add(Action.HOLD)
    if state.score[state.seat] + state.total < state.settings.goal:
        legal.add(Action.ROLL)


def apply(state: State, action: int) -> None:
    if action == Action.ROLL:
        roll(state, state.seat)
    else:
        tell(state, Event.HOLD, state.seat)
        end_turn(state, state.seat, kept=state.total)


def roll(state: State, seat: int) -> None:
    pips = 1 + state.chance.below(6)
    tell(state, Event.ROLL, seat, pips)
    if pips == 1:
        end_turn(state, seat, kept=0)
    else:
        state.total += pips


def end_turn(state: State, seat: int, kept: int) -> None:
    tell(state, Event.BANK, seat, kept, state.total)
    state.score[seat] += kept
    if state.score[seat] >= state.settings.goal:
        win(state, seat)
    state.total = 0
    begin_turn(state, next_seat(state, seat))


class Nerve(kit.Options):
    at: int = setting(20, "The turn's total at which it holds.", low=0, high=10_000)


def hold(observation: State, legal: Any, rng: Rng, nerve: Nerve) -> int:
    """Rolls until the turn's total is high enough."""
    return Action.ROLL if observation.total < nerve.at else Action.HOLD


GAME = kit.Rules(
    name="pig",
    title="Pig",
    players=range(1, 17),
    settings=Settings,
    state=State,
    actions=Action,
    events=Event,
    setup=setup,
    legal=legal,
    apply=apply,
    bots={"hold": hold},
    default_policy="hold",
    tactics=["hold:at=1", "hold:at=100"],
)
