"""A stored run's `_manifest.json`."""

import json
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import PurePath, PureWindowsPath
from typing import Any

from pydantic import TypeAdapter

from gameworks.engine.rows import Columns
from gameworks.files.errors import InputError
from gameworks.runs.game_spec import digest
from gameworks.runs.provenance import Provenance
from gameworks.runs.storage.match_spec import MatchSpec, named_files

FORMAT_VERSION = 3
"""It adds draws and positions. A run with neither is written as version 2."""
OPTIONAL_KEYS = {
    "columns": ("scoring", "per_seat", "draws", "measures"),
    "provenance": ("draws", "drawn", "position"),
    "spec": ("draws", "drawn", "start"),
}


@dataclass(frozen=True)
class Manifest:
    run: str
    """A hash of the spec. Each part holds it too, so that another run's is noticed."""
    games: int
    """How many were asked for."""
    stored: int
    """How many are known to be on disk. After a kill, the parts may hold more."""
    games_per_part: int
    spec: MatchSpec
    columns: Columns
    provenance: Provenance

    def to_json(self) -> bytes:
        own = asdict(self)
        del own["provenance"]["confidence"]  # each reader of the run chooses its own
        # What most runs lack is left out, as in the manifests that were written without it.
        for part, keys in OPTIONAL_KEYS.items():
            own[part] = {key: each for key, each in own[part].items() if each or key not in keys}
        version = FORMAT_VERSION if self.spec.draws or self.spec.start else 2
        content = {"format_version": version} | own.pop("spec") | own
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
    """Its hashes mix our code with the user's. It kept folders, and not which words are files."""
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
