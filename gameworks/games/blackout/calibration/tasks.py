"""What an observer writes down, and the chance that the error model gives to each result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from gameworks.games.blackout.bots import formulas
from gameworks.games.blackout.names import HAND_SIZE, LONGEST_ROUND, MAX_NICKNAMES, MAX_PLAYERS

OK, WRONG, LOST, WON = "ok", "wrong", "lost", "won"
REACTION = ("rt_mu", "rt_sigma", "rt_tau")


class Attempt(NamedTuple):
    """A row of a sheet."""

    player: str
    task: str
    load: float | None
    result: str | float  # a number is a time in ms
    roller: str = ""
    placer: str = ""


REQUIRED = ("player", "task", "load", "result")
COLUMNS = (*Attempt._fields, "count", "game")


@dataclass(frozen=True)
class Load:
    meaning: str
    most: int
    step: float = 1
    if_empty: int | None = None


NO_LOAD = Load("", 0, if_empty=0)


@dataclass(frozen=True)
class SoloTask:
    """A task that a player gets right or wrong alone."""

    when: str
    load: Load
    parameters: tuple[str, ...]
    errors: tuple[str, ...]
    chances: Callable[[Any, Any], Sequence[Any]]
    """`chances(person, load)`: the chance of each error, given none of the earlier ones."""


@dataclass(frozen=True)
class Race:
    when: str
    load: Load
    parameters: tuple[str, ...]
    needs_roller: bool
    starts: Callable[[Any, float, bool], Sequence[tuple[float, float]]]
    """`starts(person, load, is_roller)`: each time at which a grab may start, with its chance."""


def _following(when: str, parameter: str) -> SoloTask:
    return SoloTask(when, NO_LOAD, (parameter,), (WRONG,), lambda who, _: [getattr(who, parameter)])


def _starts_on_blue(who: Any, blue_neighbours: float, _: bool) -> list[tuple[float, float]]:
    early = formulas.grabs_early(who, True, blue_neighbours)
    return [(who.count_ms, early), (who.move_ms, 1 - early)]


SOLO_TASKS = {
    "answer": SoloTask(
        "yellow: a player answers",
        Load("their cards of that object", HAND_SIZE),
        ("omission", "add_error", "slip"),
        ("no_monkey", "no_own_name", "wrong_count", "slip"),
        lambda who, cards: [who.omission, who.omission, formulas.wrong_count(who, cards), who.slip],
    ),
    "ask": SoloTask(
        "yellow: they turn to someone",
        Load("the players who answered before them", MAX_PLAYERS - 2),
        ("track_error",),
        ("repeat",),
        lambda who, spoke_before: [formulas.repeat(who, spoke_before)],
    ),
    "question": SoloTask(
        "yellow: they put the question (unless that was a repeat)",
        Load("the nicknames of the player asked", MAX_NICKNAMES),
        ("name_error", "slip"),
        ("wrong_name", "slip"),
        lambda who, nicknames: [formulas.wrong_name(who, nicknames), who.slip],
    ),
    "concert": _following("red: a player follows a true command", "miss"),
    "concert_feint": _following("red: the same with a misleading gesture", "imitation"),
    "bare": _following("red: they hear an instrument without 'concert'", "impulse"),
    "bare_monkey": _following("red: they hear 'singe' without 'concert'", "impulse"),
    "recite": SoloTask(
        "green: a player recites",
        Load("the items so far plus 0.5 for each embellished one", 3 * LONGEST_ROUND // 2, 0.5),
        ("span", "span_spread"),
        (WRONG,),
        lambda who, load: [formulas.forgets(who, load)],
    ),
    "near_blue": SoloTask(
        "a rolled number leads next to a blue square and a player must not grab",
        Load("the blue squares next to it (empty means 1)", 2, if_empty=1),
        ("anticipation", "miscount"),
        (WRONG,),
        lambda who, blue_neighbours: [formulas.grabs_early(who, False, blue_neighbours)],
    ),
}

RACES = {
    "blue": Race(
        "a rolled number leads to a blue square",
        Load("the blue squares next to it (empty means 0)", 2, if_empty=0),
        (*REACTION, "anticipation", "miscount"),
        needs_roller=False,
        starts=_starts_on_blue,
    ),
    "wild_blue": Race(
        "the roller of a wild picks a blue square",
        NO_LOAD,
        REACTION,
        needs_roller=True,
        starts=lambda who, _, is_roller: [(who.count_ms if is_roller else who.move_ms, 1)],
    ),
    "monkey": Race(
        "red: 'concert de singe'",
        NO_LOAD,
        REACTION,
        needs_roller=True,
        starts=lambda who, _, is_roller: [(0 if is_roller else who.lead_ms, 1)],
    ),
}

TASKS: dict[str, SoloTask | Race] = {**SOLO_TASKS, **RACES}
