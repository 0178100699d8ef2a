"""Reading a policy as it is typed: `[FILE.py:]NAME[:key=value,...]`."""

import re

from gameworks.files.errors import InputError

IN_FILE = re.compile(
    r"(?![\w -]+:[\w. ]+=)"  # not NAME:key=FILE.py
    r"(?P<file>.+?\.py)(?::(?P<name>[^:]*)(?::(?P<values>.*))?)?",
    re.I | re.S,
)
BOT_FILE = re.compile(r"(?![\w -]+:[\w. ]+=)(?P<file>.+?\.bot)(?::(?P<values>.*))?", re.I | re.S)


def parse_spec(text: str) -> tuple[str, str, dict[str, str]]:
    """The file, the name and the values of `[FILE.py:]NAME[:key=value,...]`."""
    if found := IN_FILE.fullmatch(text.strip()):
        return found["file"], found["name"] or "", _values(found["values"] or "")
    if found := BOT_FILE.fullmatch(text.strip()):
        return found["file"], "", _values(found["values"] or "")
    name, _, values = text.partition(":")
    return "", name.strip(), _values(values)


def _values(text: str) -> dict[str, str]:
    values = {}
    for pair in re.split(r",(?=[\w. ]+=)", text.strip().rstrip(",")) if text.strip() else ():
        key, equals, value = pair.partition("=")
        key = key.strip().lower()
        if not equals:
            raise InputError(f"Write a policy as NAME:key=value,key=value. {pair!r} has no '='.")
        if key in values:
            raise InputError(f"The parameter {key} is given twice. Keep one.")
        values[key] = value.strip()
    return values
