"""A stored run's `_manifest.json`."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import PurePath, PureWindowsPath
from typing import Any

from pydantic import TypeAdapter

from gameworks.engine.rows import Columns
from gameworks.files.errors import InputError
from gameworks.runs.game_spec import as_data, covers_floats, digest
from gameworks.runs.provenance import Provenance
from gameworks.runs.storage.match_spec import MatchSpec, named_files

FORMAT_VERSION = 4
"""The newest. A run is written in the lowest version, from 2 on, that can hold it."""
OPTIONAL_KEYS = {
    "columns": ("scoring", "per_seat", "draws", "measures", "teams"),
    "provenance": ("draws", "drawn", "position"),
    "spec": ("draws", "drawn", "start"),
}


@dataclass(frozen=True)
class Manifest:
    run: str
    """A hash of the spec. Each part holds it too, so a part from another run is noticed."""
    games: int
    """How many were asked for."""
    stored: int
    """How many are known to be on disk. After a crash, the parts may hold more."""
    games_per_part: int
    spec: MatchSpec
    columns: Columns
    provenance: Provenance

    def _format_version(self) -> int:
        spec = self.spec
        policies = [seat.fingerprint for seat in spec.policies]
        if covers_floats([spec.rules, spec.tables, spec.drawn, *policies]):
            return 4
        return 3 if spec.draws or spec.start else 2

    def to_json(self) -> bytes:
        data = as_data(self)
        del data["provenance"]["confidence"]  # each reader of the run chooses its own
        # Empty optional keys are left out, since older formats lack them.
        for part, keys in OPTIONAL_KEYS.items():
            data[part] = {key: each for key, each in data[part].items() if each or key not in keys}
        content = {"format_version": self._format_version()} | data.pop("spec") | data
        content["checksum"] = digest(content)
        return json.dumps(content, indent=1).encode() + b"\n"

    @classmethod
    def from_json(cls, text: bytes) -> "Manifest":
        """Raises an InputError that completes the sentence "The manifest ..."."""
        try:
            content = json.loads(text)
            version = content.get("format_version")
            if isinstance(version, int) and version > FORMAT_VERSION:
                raise InputError(
                    f"has format version {version}, and this Gameworks reads up to "
                    f"{FORMAT_VERSION}. Upgrade Gameworks."
                )
            if content.pop("checksum") != digest(content):
                raise ValueError("wrong checksum")
            content = _from_format_1(content) if version == 1 else content
            return _reader().validate_python(content | {"spec": content})
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise InputError(
                "is damaged, or has been edited. Put back a copy, or play the run again in another "
                "folder. pandas and DuckDB still read the parts."
            ) from None


@cache
def _reader() -> TypeAdapter[Manifest]:
    return TypeAdapter(Manifest)


def _from_format_1(content: dict[str, Any]) -> dict[str, Any]:
    """Format 1 has no usable fingerprints, and lists folders in place of the files in them."""
    names = named_files(content["source"], [seat["recipe"] for seat in content["policies"]])
    return content | {
        "engine_version": 1,
        "rules": None,
        "tables": None,
        "policies": [seat | {"fingerprint": None} for seat in content["policies"]],
        "files": {
            name: [str(PurePath(directory, name)) for directory in content["directories"]]
            for name in names
            if PureWindowsPath(name).suffix and not PureWindowsPath(name).anchor
        },
    }
