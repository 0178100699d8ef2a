"""Where a command's result goes."""

import json
import re
import sys
from pathlib import Path
from typing import Any

from gameworks.saving import write_file

CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    """Users' text cannot steer the terminal."""
    return CONTROL_CHARACTERS.sub(lambda found: repr(found[0])[1:-1], str(text))


def say(text: object) -> None:
    print(printable(text))


def complain(text: object) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def show(result: Any, as_json: bool, csv: Path | None = None) -> None:
    """Print a `Result`, and write its table if a file was asked for."""
    if as_json:
        print(json.dumps(result.to_dict(), indent=2, allow_nan=False))
    else:
        say(result)
    if csv:
        from gameworks.runs.display import as_csv

        tables = result.chunks() if hasattr(result, "chunks") else [result.table]
        write_file(csv, (as_csv(table, header=not n) for n, table in enumerate(tables)))
        complain(f"Wrote {csv}")
