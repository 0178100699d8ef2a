"""Showing text that may hold users' names."""

import re
import sys

CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    """With control characters spelled out, so that they cannot steer a terminal."""
    return CONTROL_CHARACTERS.sub(lambda found: repr(found[0])[1:-1], str(text))


def say(text: object) -> None:
    print(printable(text))


def complain(text: object) -> None:
    print(printable(text), file=sys.stderr, flush=True)
