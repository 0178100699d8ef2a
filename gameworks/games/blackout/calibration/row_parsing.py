"""From the text of one row to an attempt."""

import re
from collections.abc import Callable, Mapping

from gameworks.games.blackout.calibration.tasks import (
    LOST,
    OK,
    TASKS,
    WON,
    WRONG,
    Attempt,
    SoloTask,
)
from gameworks.games.blackout.people import normalise_name

MAX_COUNT = 1_000_000
MAX_MS = 60_000
MAX_NAME = 100
NAME_COLUMNS = ("player", "roller", "placer")
GROUPED = re.compile(r"[1-9]\d{0,2}([ .,'’]\d{3})+")
PLAIN = re.compile(r"\+?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d{1,2})?")


class BadCellError(Exception):
    def __init__(self, column: str, expected: str) -> None:
        self.column, self.expected = column, expected


def read_row(cells: Mapping[str, str]) -> tuple[Attempt, int]:
    """The attempt, and how many times it was made. Names come back normalised."""
    player, roller, placer = (
        normalise_name(clean_name(cells.get(key, ""))) for key in NAME_COLUMNS
    )
    if not 0 < len(player) <= MAX_NAME:
        raise BadCellError("player", f"a name of 1 to {MAX_NAME} characters")
    name = _word(cells["task"])
    if name not in TASKS:
        raise BadCellError("task", f"one of {', '.join(TASKS)}")
    task = TASKS[name]
    load, count = _load(name, cells["load"]), _count(cells.get("count", ""))
    if isinstance(task, SoloTask):
        return Attempt(player, name, load, _solo_result(name, task, cells["result"])), count
    result = _race_result(name, cells["result"])
    if task.needs_roller and not roller and result != WON:
        raise BadCellError("roller", f"the name of the player who rolled, which {name} needs")
    return Attempt(player, name, load, result, roller if task.needs_roller else "", placer), count


def clean_name(name: str) -> str:
    """Removes extra spaces, and the apostrophe that escapes a leading formula or comment sign."""
    return re.sub(r"^'(?=[-=+@#])", "", " ".join(name.split()))


def _word(text: str) -> str:
    return re.sub("[ -]", "_", normalise_name(text))


def _load(name: str, text: str) -> float:
    load = TASKS[name].load
    if not text.strip() and load.if_empty is not None:
        return load.if_empty
    kind = "a whole number" if load.step == 1 else f"a number in steps of {load.step}"
    expected = f"{kind} from 0 to {load.most}: {load.meaning}"
    return _number(
        "load",
        text,
        lambda number: number <= load.most and number % load.step == 0,
        expected if load.most else f"an empty cell, since {name} has no load",
    )


def _count(text: str) -> int:
    expected = f"a whole number from 0 to {MAX_COUNT:,}, or an empty cell for 1"
    typed = text.strip() or "1"
    return int(_number("count", typed, lambda n: n <= MAX_COUNT and n % 1 == 0, expected))


def _solo_result(name: str, task: SoloTask, text: str) -> str:
    word = _word(text)
    if word in (OK, "correct"):
        return OK
    if word == WRONG and len(task.errors) == 1:
        return task.errors[0]
    if word not in task.errors:
        raise BadCellError("result", f"{' or '.join((OK, *task.errors))} for {name}")
    return word


def _race_result(name: str, text: str) -> str | float:
    def in_ms(number: float) -> bool:
        # A small number with decimals, as in 0.61 or 1.180, cannot be that many milliseconds.
        return number <= MAX_MS and (number >= 10 or time.isdigit())

    if _word(text) in (LOST, WON, OK):
        return LOST if _word(text) == LOST else WON
    time = normalise_name(text).removesuffix("ms").strip()
    expected = f"{LOST}, {WON} or a time in ms (not seconds) up to {MAX_MS:,} for {name}"
    return _number("result", time, in_ms, expected)


def _number(column: str, text: str, allowed: Callable[[float], bool], expected: str) -> float:
    """A point or a comma may mark decimals or thousands. Only one reading may make sense."""
    text, readings = normalise_name(text), set()
    if GROUPED.fullmatch(text):
        readings.add(float(re.sub(r"\D", "", text)))
    if PLAIN.fullmatch(text):
        readings.add(float(text.replace(",", ".")))
    sensible = sorted(filter(allowed, readings))
    if len(sensible) > 1:
        raise BadCellError(
            column, f"{sensible[0]:g} or {sensible[1]:g}: write the one that you mean"
        )
    if not sensible:
        raise BadCellError(column, expected)
    return sensible[0]
