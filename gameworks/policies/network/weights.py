"""A trained network, and its file: a zip of one JSON text and one array, with no code in it."""

import hashlib
import io
import json
import zipfile
import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pydantic

from gameworks.compiler.vectors import WIDTH
from gameworks.engine.game import Game
from gameworks.files.errors import InputError
from gameworks.files.paths import PathName
from gameworks.files.text import read_bytes
from gameworks.kit.records import aligned_zeros
from gameworks.policies.network.cells import signature
from gameworks.policies.network.encoding import Encoding

FORMAT_VERSION = 1
MAX_BYTES = 1 << 28
TEXT, ARRAY = "bot.json", "vectors.f16"


class Description(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, defer_build=True)

    format_version: int = FORMAT_VERSION
    game: str
    players: int
    seed: int
    decisions: int
    layout: dict[str, Any]
    """The fields, actions and decisions that it was trained on."""
    usual: dict[str, int]
    masks: list[str]
    payoff: tuple[float, float]
    """What a value of 0 stands for, and one unit more."""
    labels: dict[str, list[str]]
    """The names of its vectors, group by group."""


@dataclass(frozen=True, eq=False)
class Weights:
    description: Description
    vectors: Any
    """As 16-bit floats, which is how they are played too."""

    @classmethod
    def of(cls, encoding: Encoding, vectors: Any, **description: Any) -> "Weights":
        used = np.flatnonzero(vectors.any(axis=1))
        labels: dict[str, list[str]] = {}
        for group, label in encoding.names(used):
            labels.setdefault(group, []).append(label)
        return cls(Description(labels=labels, **description), vectors[used].astype("<f2"))

    def laid_out(self, encoding: Encoding) -> Any:
        """Each vector goes to the place that has its name. The others are 0."""
        vectors, start = zero_vectors(encoding.vectors), 0
        for group, labels in self.description.labels.items():
            first, known = encoding.groups.get(group, (0, ()))
            places = {label: place for place, label in enumerate(known, first)}
            for number, label in enumerate(labels, start):
                if label in places:
                    vectors[places[label]] = self.vectors[number]
            start += len(labels)
        return vectors

    def misfit(self, game: Game) -> str:
        """Why it cannot play this game as it stands; empty if it can."""
        then, now = self.description.layout, signature(game)
        if self.description.game != game.name:
            return f"was trained on {self.description.game}, not on {game.name}"
        changed = [part for part in then | now if then.get(part) != now.get(part)]
        return f"was trained before {changed[0]} of {game.name} changed" if changed else ""

    @cached_property
    def content(self) -> bytes:
        file = io.BytesIO()
        parts = {TEXT: self.description.model_dump_json().encode(), ARRAY: self.vectors.tobytes()}
        with zipfile.ZipFile(file, "w") as archive:
            for name, part in parts.items():  # with no date, so that one bot is always one file
                archive.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED)
        return file.getvalue()

    @cached_property
    def digest(self) -> str:
        reading = self.description.model_dump(include={"usual", "masks", "labels"})
        return hashlib.sha256(json.dumps(reading).encode() + self.vectors.tobytes()).hexdigest()

    @classmethod
    def read(cls, path: PathName) -> "Weights":
        return cls.parsed(read_bytes(path, MAX_BYTES), str(path))

    @classmethod
    def parsed(cls, content: bytes, where: str) -> "Weights":
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
                    raise InputError(
                        f"{where} unpacks to more than the limit of {MAX_BYTES:,} bytes."
                    )
                text = json.loads(archive.read(TEXT))
                if text["format_version"] > FORMAT_VERSION:
                    raise InputError(
                        f"{where} has format version {text['format_version']}, and this Gameworks "
                        f"reads up to {FORMAT_VERSION}. Upgrade Gameworks."
                    )
                description = Description.model_validate(text)
                count = sum(map(len, description.labels.values()))
                vectors = np.frombuffer(archive.read(ARRAY), "<f2").reshape(count, WIDTH)
                if not np.isfinite(vectors).all():
                    raise ValueError("a weight is no number")
        except InputError:
            raise
        except (
            ValueError,
            KeyError,
            TypeError,
            EOFError,
            RuntimeError,
            zipfile.BadZipFile,
            zlib.error,
        ):
            raise InputError(
                f"{where} is damaged, or is no bot's file. Put back a copy, or train the bot again."
            ) from None
        return cls(description, vectors)


def zero_vectors(count: int) -> Any:
    return aligned_zeros(4 * WIDTH * count).view(np.float32).reshape(count, WIDTH)
