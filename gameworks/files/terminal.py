"""Showing text that may hold users' names."""

import re
import sys
from typing import TextIO

CONTROL_CHARACTERS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
IN_ASCII = {"≥": ">=", "≤": "<=", "−": "-", "–": "-", "×": "x", "…": "...", "±": "+/-", "’": "'"}


def printable(text: object) -> str:
    """With control characters spelled out, so that a terminal does not act on them."""
    return CONTROL_CHARACTERS.sub(lambda found: repr(found[0])[1:-1], str(text))


def for_terminal(text: object, stream: TextIO | None = None) -> str:
    """Printable, and within the stream's encoding: on Windows, redirected output is cp1252."""
    encoding = getattr(stream or sys.stdout, "encoding", None) or "utf-8"

    def shown(found: re.Match[str]) -> str:
        sign = found[0]
        return sign if sign.encode(encoding, "ignore") else IN_ASCII.get(sign, ascii(sign)[1:-1])

    return re.sub("[^\x00-\x7f]", shown, printable(text))


def print_stdout(text: object) -> None:
    print(for_terminal(text))


def print_stderr(text: object) -> None:
    print(for_terminal(text, sys.stderr), file=sys.stderr, flush=True)
