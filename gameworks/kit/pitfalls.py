"""Pitfalls: Python that would run without an error, and not do what its author meant.

Each one stops the game, with its line and its fix.
"""

import linecache
import threading

from gameworks.files.errors import InputError

FRACTION = "a fraction in a field of whole numbers"
TEXT = "a number compared with text"
POWER = "a negative power of a whole number"
WRAP = "arithmetic that overflows"
NONE_AS_INDEX = "NONE used as an index"
RECURSION = "a function that calls itself too deeply"

MAX_RECURSION = 400

FIXES = {
    FRACTION: "Round it with //, int() or round(), or make the field a float. Scores are whole "
    'numbers: for half points, double every score and give the Rules score_name="half points".',
    TEXT: "The two are never equal. Compare with the named number: Action.ROLL in place of "
    '"roll", or Card.THRONE_ROOM in place of "Throne Room".',
    POWER: "Compiled, it would be 0. Make the base a float, as in 2.0 ** -n.",
    WRAP: "The result does not fit the arrays' small type. Call .astype(np.int64) on one first.",
    NONE_AS_INDEX: "The index is -1, which stands for no card, no seat or a pass. Test for it "
    "first, as in `if card != kit.NONE:`. If you mean the last item, write [-1].",
    RECURSION: f"The limit is {MAX_RECURSION} calls deep, and less if each call has a large "
    "kit.local or loops over a pile. See that it stops, or write a loop over a list of what is "
    "left to do.",
}


class PitfallError(InputError):
    """A pitfall. `file` is empty if the traceback already leads to the line."""

    def __init__(self, kind: str, fix: str = "", file: str = "", line: int = 0) -> None:
        super().__init__(kind, fix, file, line)
        self.kind, self.fix, self.file, self.line = kind, fix or FIXES[kind], file, line

    def __str__(self) -> str:
        message = f"{self.kind[0].upper()}{self.kind[1:]}. {self.fix}"
        return f"{message}\n{source_line(self.file, self.line)}" if self.file else message


def source_line(file: str, line: int) -> str:
    """A file, a line number and that line's text, as a traceback shows them."""
    source = linecache.getline(file, line).strip()
    return f'  File "{file}", line {line}\n    {source}'.rstrip()


in_compiled_code = threading.local()
"""Its attribute `pitfall` is the one that has just stopped this thread's compiled code."""
