"""Study files. Their keys are the arguments and options of a command, read from the command."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from gameworks.files.errors import InputError, unknown
from gameworks.files.text import MAX_TOML_BYTES, as_toml, read_text
from gameworks.files.typed_numbers import POINT_OR_THOUSANDS

KeyPath = tuple[str, ...]
"""The names of the TOML tables that hold a key, and then the key."""

PYTHON_NAMES = {"card_impact": "cards", "policies": "policy", "action_values": "actions"}
KEY_OR_HEADER = re.compile(r"\s*(?:\[+(?P<table>[^\]\[,]+)\]+\s*(?:#|$)|(?P<key>[\w.'\" -]+)=)")
TAKES_A_TABLE = re.compile("=|TARGET")
NAMED_IN_ERROR = re.compile(
    r"Unknown (\w+) '([^']*)'|^Setting ([\w.]+)|^(Policy) |^([\w.]+)(?: must| is| has|=)"
)


class Study:
    def __init__(self, file: str, commands: Mapping[str, Any]) -> None:
        self.file = file
        text = read_text(file, MAX_TOML_BYTES)
        content = as_toml(text, file, parse_float=_number)
        self._lines = dict(_lines_of_keys(text))
        self._values: dict[str, Any] = {}
        for key, value in content.items():
            self._add(self._values, _normalised(key), value, (key,))
        if "scheduler" in self._values:
            raise self._error(
                ("scheduler",),
                "A study file cannot name a scheduler, since a scheduler can run code on this "
                f"machine. Remove the line, and type: gameworks run {file} --scheduler ADDRESS",
            )
        self.command = self._command(commands)
        self._parameters = {
            key: parameter for parameter in self.command.params for key in _keys_of(parameter)
        }

    def command_line(self, overrides: Mapping[str, Any]) -> list[str]:
        """The study as a command line."""
        values: dict[Any, tuple[str, Any]] = {}
        for key, value in self._values.items():
            self._add(values, self._parameter(key), (key, value), (key,))
        for key, value in overrides.items():
            if value is not None and key not in self._parameters:
                raise InputError(f"--{key} does not go with {self.command.name}.")
            if value is not None:
                values[self._parameters[key]] = key, value
        if overrides.get("games") is not None:
            values.pop(self._parameters.get("precision"), None)
        flags, arguments = [], []
        for parameter in self.command.params:
            if parameter not in values and parameter.required:
                raise self._error((), f'The key {_keys_of(parameter)[0]} = "..." is missing.')
            if parameter not in values:
                continue
            key, value = values[parameter]
            if parameter.param_type_name == "argument":
                arguments += self._texts(parameter, key, value)
            elif not parameter.is_flag:
                flags += [f"{parameter.opts[0]}={t}" for t in self._texts(parameter, key, value)]
            elif not isinstance(value, bool):
                raise self._error((key,), f"{key} is true or false, not {value!r}.")
            elif value:
                flags.append(parameter.opts[0])
        return [*flags, "--", *arguments]

    def with_location(self, error: InputError) -> InputError:
        """The command's error, with the line of the file that it is about, if known."""
        found = NAMED_IN_ERROR.search(str(error))
        for name in reversed(found.groups() if found else ()):
            for path in self._lines:
                if name and _split(name) in (path, path[1:]):
                    is_misplaced = len(path) == 2 and path[1] in self._parameters.keys() - {
                        "players"
                    }
                    advice = f" If it is the study's {name}, move it above the first table."
                    return self._error(path, f"{error}{advice if is_misplaced else ''}")
        return self._error((), str(error))

    def _command(self, commands: Mapping[str, Any]) -> Any:
        if "analysis" not in self._values:
            for key in get_close_matches("analysis", self._values, n=1):
                raise self._error((key,), f"Unknown key {key!r}. Did you mean 'analysis'?")
            raise self._error(
                (), f'The key analysis = "..." is missing. It is one of: {", ".join(commands)}.'
            )
        name = _normalised(str(self._values.pop("analysis")))
        name = PYTHON_NAMES.get(name, name)
        if name not in commands:
            raise self._error(("analysis",), str(unknown("analysis", name, commands)))
        return commands[name]

    def _parameter(self, key: str) -> Any:
        parameter = self._parameters.get(PYTHON_NAMES.get(key, key))
        if parameter is None:
            valid = ["analysis", *(_keys_of(each)[0] for each in self.command.params)]
            raise self._error((key,), str(unknown("key", key, valid)))
        return parameter

    def _texts(self, parameter: Any, key: str, value: Any) -> list[str]:
        takes_several = parameter.multiple or parameter.nargs == -1
        if (
            isinstance(value, dict)
            and takes_several
            and TAKES_A_TABLE.search(parameter.metavar or "")
        ):
            return list(self._pairs((key,), value))
        items = value if isinstance(value, list) and takes_several else [value]
        if any(isinstance(item, dict | list) for item in items):
            wanted = "a value, or a list of values" if takes_several else "a single value"
            raise self._error((key,), f"{key} takes {wanted}, not {value!r}.")
        return [self._text((key,), item) for item in items]

    def _pairs(self, path: KeyPath, table: dict[str, Any]) -> Iterator[str]:
        for key, value in table.items():
            inner = (*path, key)
            if isinstance(value, dict):
                yield from self._pairs(inner, value)
            else:
                text = self._text(inner, value)
                yield f"{'.'.join(inner[1:])}{'' if text.startswith(('<', '>')) else '='}{text}"

    def _text(self, path: KeyPath, value: Any) -> str:
        """A value as it would be typed."""
        if isinstance(value, list):
            texts = ((self._text(path, item), isinstance(item, list)) for item in value)
            return ",".join(f"[{text}]" if nested else text for text, nested in texts)
        if isinstance(value, dict):
            raise self._error(path, "A list cannot hold a table here.")
        if isinstance(value, bool):
            return str(value).lower()
        if re.search("[\x00-\x1f]", str(value)):
            advice = "Write a Windows path in 'single quotes', or with forward slashes."
            raise self._error(path, f"{value!r} has a control character in it. {advice}")
        return str(value).replace("\\", "/")

    def _add(self, values: dict[Any, Any], key: Any, value: Any, path: KeyPath) -> None:
        if key in values:
            raise self._error(path, f"{path[-1]} is given twice, in two spellings. Keep one.")
        values[key] = value

    def _error(self, path: KeyPath, message: str) -> InputError:
        path = _split(".".join(path))
        lines = (line for key, line in self._lines.items() if key[: len(path)] == path)
        line = next(lines, None) if path else None
        table = f", in [{path[0]}]" if len(path) > 1 else ""
        return InputError(f"{self.file}{f', line {line}' if line else ''}{table}: {message}")


def _keys_of(parameter: Any) -> list[str]:
    """A parameter's keys: its flags without dashes, after its plural if it can be repeated."""
    flags = [_normalised(flag.lstrip("-")) for flag in parameter.opts]
    return [parameter.name, *flags] if parameter.multiple else flags


def _number(text: str) -> float | str:
    """100.000 is ambiguous. It stays text, so that an option for a whole number refuses it."""
    return text if POINT_OR_THOUSANDS.fullmatch(text) else float(text)


def _normalised(key: str) -> str:
    return key.strip(" '\"\t").lower().replace("-", "_")


def _split(key: str) -> KeyPath:
    return tuple(_normalised(part) for part in key.split(".") if part)


def _lines_of_keys(text: str) -> Iterator[tuple[KeyPath, int]]:
    """tomllib does not say where a key is. This serves messages only, so it may miss one."""
    table: KeyPath = ()
    for number, line in enumerate(text.split("\n"), 1):
        found = KEY_OR_HEADER.match(line)
        if found and found["table"]:
            table = _split(found["table"])
            yield table, number
        elif found:
            key = table + _split(found["key"])
            yield key, number
            for inner in re.findall(r"[{,]([\w.'\" -]+)=", line):
                yield key + _split(inner), number
