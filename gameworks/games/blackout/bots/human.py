"""The error model: how a person takes each decision."""

from typing import Any

from gameworks.games.blackout.bots.habits import Habits
from gameworks.games.blackout.bots.tactics import choose
from gameworks.games.blackout.names import Action, Colour, Decision
from gameworks.games.blackout.state import Observation
from gameworks.kit import Rng


def human(seen: Observation, legal: Any, rng: Rng, habits: Habits) -> int:
    """Reacts, slips and forgets as a person is assumed to. The defaults are an adult's."""
    decision = seen.decision
    if decision == Decision.WATCH:
        return watch(seen, rng, habits)
    if decision == Decision.FOLLOW:
        return right_unless(habits.misled[seen.command - Action.CONCERT], rng)
    if decision == Decision.RECITE:
        return right_unless(habits.forgets[2 * seen.items + seen.embellished], rng)
    if decision == Decision.ANSWER:
        return answer(seen, rng, habits)
    if decision == Decision.QUESTION:
        return question(seen, rng, habits)
    if decision == Decision.GRAB:
        return (habits.conducting if seen.seat == seen.roller else habits.following).draw(rng)
    return choose(seen, legal, rng, habits.plan)


def perfect(seen: Observation, legal: Any, rng: Rng, habits: Habits) -> int:
    """Never errs, but is no quicker than a person: only a race can cost it a token."""
    return human(seen, legal, rng, habits)


def right_unless(chance: float, rng: Rng) -> int:
    return Action.WRONG if rng.random() < chance else Action.CORRECT


def watch(seen: Observation, rng: Rng, habits: Habits) -> int:
    is_blue = seen.colour == Colour.BLUE
    if seen.wild:
        early = is_blue and seen.seat == seen.roller
    else:
        neighbours = seen.tables.blue_neighbours[seen.square]
        early = rng.random() < habits.grabs_early[int(is_blue)][neighbours]
    if not (early or is_blue):
        return Action.HOLD
    return (habits.counting if early else habits.waiting).draw(rng)


def answer(seen: Observation, rng: Rng, habits: Habits) -> int:
    if rng.random() < habits.omission:
        return Action.NO_MONKEY
    if rng.random() < habits.omission:
        return Action.NO_OWN_NAME
    if rng.random() < habits.wrong_count[seen.cards_to_add]:
        return Action.WRONG_COUNT
    return Action.SLIP if rng.random() < habits.slip else Action.CORRECT


def question(seen: Observation, rng: Rng, habits: Habits) -> int:
    if rng.random() < habits.repeat[seen.speakers - 1]:
        return Action.REPEAT
    if rng.random() < habits.wrong_name[seen.asked_nicknames]:
        return Action.WRONG_NAME
    return Action.SLIP if rng.random() < habits.slip else Action.CORRECT
