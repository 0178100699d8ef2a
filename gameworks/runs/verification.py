"""Checking a stored run: every part against its checksum, and a sample against new play."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from gameworks.engine.match import Match
from gameworks.engine.rows import Rows, join
from gameworks.runs.arguments import game_count
from gameworks.runs.folder import Folder, part_name, some
from gameworks.runs.pool import Pool
from gameworks.runs.stored import MENDING, Remade, manifest_in

USUAL_SAMPLE = 1000


@dataclass(frozen=True)
class Verification:
    folder: str
    games: int
    games_asked: int
    parts: int
    replayed: int
    damage: list[str]
    differences: list[str]

    @property
    def ok(self) -> bool:
        return not (self.damage or self.differences)

    def to_dict(self) -> dict[str, Any]:
        return {"ok": self.ok} | asdict(self)

    def __str__(self) -> str:
        if self.damage:
            return "\n".join([*self.damage, MENDING])
        held = f"{self.games:,}" + (f" of {self.games_asked:,}" * (self.games < self.games_asked))
        whole = (
            f"{self.folder}: {held} games in {self.parts:,} part{'s' * (self.parts != 1)}, whole."
        )
        played = f"Games played again: {self.replayed:,}"
        if self.differences:
            return (
                f"{whole}\n{played}. Some differ.\n{some(self.differences)}\n"
                "Does a policy keep something between decisions, or draw from another source "
                "than its rng?"
            )
        return f"{whole}\n{played}. All match."


def verify(given: Any, games: Any = None, workers: Any = None, client: Any = None) -> Verification:
    """The sample is spread evenly from the first game to the last."""
    sample_size = game_count(USUAL_SAMPLE if games is None else games)
    folder = Folder(given)
    manifest = manifest_in(folder)
    with Pool(workers, client, "Verifying") as pool:
        survey = folder.survey(manifest)
        strays = [name for name in folder.strangers() if name.lower().endswith(".parquet")]
        damage = survey.damaged + survey.missing
        damage += [f"{name} is no part of the run, yet pandas would read it." for name in strays]
        stored, replayed, differences = survey.tally.games, 0, []
        if not damage:
            match = Remade(folder, manifest, None, None)()
            pool.progress.total = min(sample_size, stored)
            for first in range(0, stored, manifest.games_per_part):
                sample = _sample(first, first + survey.held[first], sample_size, stored)
                if len(sample):
                    rows = folder.part(manifest, first).rows()
                    differences += _differences(rows, _played(match, sample, pool))
                    replayed += len(sample)
    return Verification(
        folder.name, stored, manifest.games, len(survey.held), replayed, damage, differences
    )


def _sample(start: int, end: int, size: int, games: int) -> Any:
    """Those of `size` evenly spread games that lie from `start` to before `end`."""
    step = max((games - 1) / max(size - 1, 1), 1)
    spread = np.rint(np.arange(start // step, min(end // step + 2, size)) * step).astype(np.int64)
    return spread[(start <= spread) & (spread < end)]


def _played(match: Match, games: Any, pool: Pool) -> Rows:
    def play(chunk: range, stop: Any) -> Rows:
        return match.play(games[chunk.start : chunk.stop], stop=stop)

    return join(list(pool.map(play, range(len(games)), [match])))


def _differences(part: Rows, played: Rows) -> list[str]:
    """One line for the part, about its first game that differs."""
    first = int(part.games[0])
    stored = part.values[:, played.games - first]
    unlike = np.argwhere((stored != played.values).T)
    if not len(unlike):
        return []
    place, line = unlike[0]
    return [
        f"{part_name(first)}: {len(np.unique(unlike[:, 0])):,} differ. In game "
        f"{played.games[place]}, {part.columns.names[line]} was {stored[line, place]} and is now "
        f"{played.values[line, place]}."
    ]
