"""A stored run's `_manifest.json`."""

import hashlib
import json
from dataclasses import asdict, dataclass
from typing import Any

from gameworks.engine.rows import Columns
from gameworks.kit.errors import InputError
from gameworks.runs.origin import Origin, Seat
from gameworks.runs.provenance import Provenance

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Manifest:
    run: str
    """A hash of the origin. Each part holds it too, so that another run's is noticed."""
    games: int
    """How many were asked for."""
    stored: int
    """How many are known to be on disk. After a kill, the parts may hold more."""
    games_per_part: int
    origin: Origin
    columns: Columns
    provenance: Provenance

    def to_json(self) -> bytes:
        own = asdict(self)
        content = {"format_version": FORMAT_VERSION} | own.pop("origin") | own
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
            return cls._from_content(content)
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise InputError(
                "is damaged, or has been edited. Put back a copy, or play the run again in another "
                "folder. pandas and DuckDB still read the parts."
            ) from None

    @classmethod
    def _from_content(cls, content: dict[str, Any]) -> "Manifest":
        origin = {name: content[name] for name in Origin.__dataclass_fields__}
        origin["policies"] = [Seat(**seat) for seat in origin["policies"]]
        columns = content["columns"]
        traits = {name: tuple(labels) for name, labels in columns["traits"].items()}
        return cls(
            content["run"],
            content["games"],
            content["stored"],
            content["games_per_part"],
            Origin(**origin),
            Columns(columns["players"], tuple(columns["counters"]), traits),
            Provenance(**content["provenance"]),
        )


def digest(content: Any) -> str:
    """Of the data, not of its layout: a change of line ends does no harm."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
