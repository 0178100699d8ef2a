"""A trained network, and its checkpoint file: a zip of JSON and one array, with no code."""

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

from gameworks.compiler.vectors import VECTOR_LENGTH
from gameworks.engine.game import Game, aim_of
from gameworks.files.errors import InputError
from gameworks.files.paths import PathName
from gameworks.files.text import read_bytes
from gameworks.policies.network.effect_plan import can_try_actions, effects_for, field_masks
from gameworks.policies.network.encoding import encoding_for
from gameworks.policies.network.learnt_game import describe_game
from gameworks.policies.network.observation_entries import signature
from gameworks.policies.network.records import DEFAULT_WIDTH, MAX_WIDTH, Network
from gameworks.policies.network.weight_matrix import WeightMatrix

FORMAT_VERSION = 2
MAX_BYTES = 1 << 28
JSON_ENTRY, WEIGHTS_ENTRY = "bot.json", "vectors.f16"


class CheckpointDescription(pydantic.BaseModel):
    """The contents of `bot.json`. The names of the fields are part of the format."""

    model_config = pydantic.ConfigDict(frozen=True, defer_build=True)

    format_version: int
    game: str
    players: int
    seed: int
    decisions: int
    layout: dict[str, Any]
    """The fields, actions and decisions that it was trained on."""
    usual: dict[str, int]
    """The mode of each observation entry, where it is not 0."""
    masks: list[str]
    """The integer fields that are encoded bit by bit."""
    payoff: tuple[float, float]
    """The mean and the standard deviation by which its rewards were normalised."""
    labels: dict[str, list[str]]
    """For each embedding table, the labels of the rows that are stored."""
    # The rest came with format 2. The defaults are those of format 1.
    rules: str = ""
    """The fingerprint of the rules that it learnt, or a built-in game's version."""
    settings: dict[str, Any] = {}
    effects: dict[str, dict[str, list[str]]] = {}
    """For each kind of decision and action, the fields whose changes it reads."""
    sharpness: float = pydantic.Field(1.0, gt=0, le=1e6)
    """In play, its logits are multiplied by this."""
    score_weight: float = pydantic.Field(0.0, ge=-1, le=1)
    """If not 0, its value head predicts what will be added to the score times this."""
    width: int = pydantic.Field(
        DEFAULT_WIDTH, ge=VECTOR_LENGTH, le=MAX_WIDTH, multiple_of=VECTOR_LENGTH
    )


@dataclass(frozen=True, eq=False)
class Checkpoint:
    description: CheckpointDescription
    vectors: Any
    """Rounded to 16-bit floats, so that a bot plays the same before and after it is saved."""

    @classmethod
    def of(cls, matrix: WeightMatrix, weights: Any, **facts: Any) -> "Checkpoint":
        """`weights` has the matrix's rows, or their averages."""
        encoding = matrix.encoding
        used = np.flatnonzero(weights.any(axis=1)[matrix.places])
        labels: dict[str, list[str]] = {}
        for table, label in encoding.names(used):
            labels.setdefault(table, []).append(label)
        description = CheckpointDescription(
            format_version=FORMAT_VERSION, labels=labels, width=encoding.width, **facts
        )
        return cls(description, weights[matrix.places[used]].astype("<f2"))

    def with_sharpness(self, sharpness: float) -> "Checkpoint":
        return self._described(sharpness=sharpness)

    def checked_on(self, game: Game, seed: int) -> "Checkpoint":
        """As the result of a training on this game that could not improve it."""
        return self._described(**describe_game(game), seed=seed, decisions=0)

    def _described(self, **facts: Any) -> "Checkpoint":
        facts["format_version"] = FORMAT_VERSION
        return Checkpoint(self.description.model_copy(update=facts), self.vectors)

    def matrix_for(self, game: Game) -> WeightMatrix:
        description = self.description
        encoding = encoding_for(game, description.usual, description.masks, description.width)
        matrix = WeightMatrix(encoding, len(self.vectors))
        self.copy_into(matrix)
        return matrix

    def network_for(self, game: Game, compiled: bool) -> Network:
        matrix = self.matrix_for(game)
        network, encoding = matrix.network(game), matrix.encoding
        network.sharpness = self.description.sharpness
        if self.description.effects:
            masks = field_masks(self.description.effects, game, encoding)
            network.effects = effects_for(game, encoding, masks, compiled)
            network.effects.finds_sure_endings = aim_of(game) != "score"
        return network

    def copy_into(self, matrix: WeightMatrix) -> None:
        """Rows are matched by name. Those that the matrix's encoding lacks are left out."""
        sources, start = {}, 0
        for table, labels in self.description.labels.items():
            first, known = matrix.encoding.tables.get(table, (0, ()))
            rows = {label: row for row, label in enumerate(known, first)}
            for number, label in enumerate(labels, start):
                if label in rows:
                    sources[rows[label]] = number
            start += len(labels)
        places = matrix.place(np.array(list(sources), np.int64))
        matrix.array[places] = self.vectors[list(sources.values())]

    def mismatch(self, game: Game) -> str:
        """Why it cannot play this game; empty if it can."""
        trained, current = self.description.layout, signature(game)
        if self.description.game != game.name:
            return f"was trained on {self.description.game}, not on {game.name}"
        if self.description.effects and not can_try_actions(game):
            return f"was trained before the secrets of {game.name} changed"
        changed = [part for part in trained | current if trained.get(part) != current.get(part)]
        return f"was trained before {changed[0]} of {game.name} changed" if changed else ""

    @cached_property
    def content(self) -> bytes:
        file = io.BytesIO()
        parts = {
            JSON_ENTRY: self.description.model_dump_json(exclude_defaults=True).encode(),
            WEIGHTS_ENTRY: self.vectors.tobytes(),
        }
        with zipfile.ZipFile(file, "w") as archive:
            for name, part in parts.items():  # with no date, so that one bot is always one file
                archive.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED)
        return file.getvalue()

    @cached_property
    def digest(self) -> str:
        parts = {"usual", "masks", "labels", "effects", "sharpness", "score_weight"}
        encoding = self.description.model_dump(include=parts, exclude_defaults=True)
        return hashlib.sha256(json.dumps(encoding).encode() + self.vectors.tobytes()).hexdigest()

    @classmethod
    def read(cls, path: PathName) -> "Checkpoint":
        return cls.parsed(read_bytes(path, MAX_BYTES), str(path))

    @classmethod
    def parsed(cls, content: bytes, where: str) -> "Checkpoint":
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
                    raise InputError(
                        f"{where} unpacks to more than the limit of {MAX_BYTES:,} bytes."
                    )
                text = json.loads(archive.read(JSON_ENTRY))
                if text["format_version"] > FORMAT_VERSION:
                    raise InputError(
                        f"{where} has format version {text['format_version']}, and this Gameworks "
                        f"reads up to {FORMAT_VERSION}. Upgrade Gameworks."
                    )
                description = CheckpointDescription.model_validate(text)
                count = sum(map(len, description.labels.values()))
                vectors = np.frombuffer(archive.read(WEIGHTS_ENTRY), "<f2")
                vectors = vectors.reshape(count, description.width)
                if not np.isfinite(vectors).all():
                    raise ValueError("a weight is not finite")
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
