"""Free choices. A casual player takes them at random, a sharp one to win."""

from typing import Any

import numpy as np

from gameworks.games.blackout.bots import formulas
from gameworks.games.blackout.names import (
    HAND_SIZE,
    LONGEST_ROUND,
    MAX_PLAYERS,
    MIN_PLAYERS,
    WILD_PIPS,
    Action,
    Colour,
    Decision,
    Object,
)
from gameworks.games.blackout.people import Person
from gameworks.games.blackout.state import Observation, State
from gameworks.kit import Array, Record, Rng, array

# `concert` 0.50, `concert_feint` 0.15, `bare` 0.20, `bare_monkey` 0.05, `monkey` 0.10
WHIMS = (
    *[Action.CONCERT] * 10,
    *[Action.CONCERT_FEINT] * 3,
    *[Action.BARE] * 4,
    Action.BARE_MONKEY,
    *[Action.MONKEY] * 2,
)
PATIENCE = 20  # commands of one kind, after which a sharp conductor tries another
TIE_BREAK = 1e-6


class Strategy(Record):
    sharp: bool
    trickster: bool
    worth: Array[Array[float]] = array(MAX_PLAYERS + 1, len(Colour))
    """[players][colour]: a rival's expected tokens there, less one's own."""


def choose(seen: Observation, legal: Any, rng: Rng, plan: Strategy) -> int:
    decision = seen.decision
    if decision == Decision.ADD:
        return Action.PLAIN + rng.below(2)
    if decision == Decision.COMMAND:
        if plan.sharp:
            return nastiest_command(seen)
        return Action.BARE if plan.trickster else WHIMS[rng.below(len(WHIMS))]
    if not plan.sharp:
        return rng.choice(legal)
    return best_pips(seen, rng, plan) if decision == Decision.PIPS else leader(seen, legal, rng)


def nastiest_command(seen: Observation) -> int:
    """A bare command catches the most, often several at once, and at no risk to the conductor."""
    if seen.commands < PATIENCE:
        return Action.BARE
    return Action.CONCERT_FEINT if seen.commands < 2 * PATIENCE else Action.MONKEY


def best_pips(seen: Observation, rng: Rng, plan: Strategy) -> int:
    tables = seen.tables
    best, most = 0, -2.0
    for pips in range(1, WILD_PIPS + 1):
        square = tables.square_at[seen.square + pips]
        worth = plan.worth[seen.players][tables.colour[square]] + TIE_BREAK * rng.random()
        if worth > most:
            best, most = pips, worth
    return Action.PIPS + best - 1


def leader(seen: Observation, legal: Any, rng: Rng) -> int:
    """Of the seats that can be chosen, one with the fewest tokens."""
    best, fewest = 0, 1e9
    # With a fixed length the loop is unrolled, and the whole observation stays in registers.
    for seat in range(MAX_PLAYERS):
        tie_break = TIE_BREAK * rng.random()
        if legal[Action.SEAT + seat] and seen.tokens[seat] + tie_break < fewest:
            best, fewest = seat, seen.tokens[seat] + tie_break
    return Action.SEAT + best


def outlook(state: State, seat: int) -> float:
    """A rough share of the win, for search: each token halves a seat's odds."""
    everybody = 0.0
    for other in range(state.players):
        ahead = state.score[seat] - state.pardons[seat] - state.score[other] + state.pardons[other]
        everybody += 2.0 ** min(ahead, 30)
    return 1 / everybody


def make_strategy(plan: Strategy, person: Person) -> None:
    """A sharp person knows their own strengths, and assumes that rivals are casual adults."""
    plan.sharp, plan.trickster = person.tactics == "sharp", person.tactics == "trickster"
    if not plan.sharp:
        return
    rival = Person()
    for players in range(MIN_PLAYERS, MAX_PLAYERS + 1):
        for colour, prospect in PROSPECTS.items():
            own, theirs = prospect(person, rival, players - 1)
            plan.worth[players][colour] = round(theirs / (players - 1) - own, 6)


# Each of these gives the tokens that the roller of a wild can expect, and all rivals together.


def _on_blue(person: Person, rival: Person, rivals: int) -> tuple[Any, Any]:
    own = formulas.grabbed_by(person, person.count_ms)
    theirs = formulas.grabbed_by(rival, person.move_ms)
    loses = formulas.comes_last(np.array([own, *[theirs] * rivals]))[0]
    return loses, 1 - loses


def _on_red(person: Person, rival: Person, rivals: int) -> tuple[Any, Any]:
    return 0, rivals * rival.impulse / formulas.any_of(rival.impulse, rivals)


def _on_yellow(person: Person, rival: Person, rivals: int) -> tuple[Any, Any]:
    def answers(who: Person) -> Any:
        adds_up = 1 - formulas.wrong_count(who, HAND_SIZE / len(Object))
        return (1 - who.omission) ** 2 * adds_up * (1 - who.slip)

    def asks(who: Person) -> Any:
        return (1 - formulas.wrong_name(who, 0)) * (1 - who.slip)

    survives = answers(person) * asks(person)
    all_survive = answers(rival) ** (rivals - 1) * asks(rival) ** (rivals - 2)
    return 1 - survives, survives * (1 - all_survive)


def _on_green(person: Person, rival: Person, rivals: int) -> tuple[Any, Any]:
    items = np.arange(LONGEST_ROUND)
    own_turn, load = items % (rivals + 1) == 0, 1.25 * items  # every other item is embellished
    fails = np.where(own_turn, formulas.forgets(person, load), formulas.forgets(rival, load))
    ends_here = fails * np.cumprod(np.append(1, 1 - fails[:-1]))
    return ends_here[own_turn].sum(), ends_here[~own_turn].sum()


PROSPECTS = {
    Colour.BLUE: _on_blue,
    Colour.RED: _on_red,
    Colour.YELLOW: _on_yellow,
    Colour.GREEN: _on_green,
}
