"""Checking a stored run: every part against its checksum, and a sample against new play."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from gameworks.engine.match import Match
from gameworks.engine.rows import Rows, join
from gameworks.runs.arguments import game_count
from gameworks.runs.pool import Pool
from gameworks.runs.storage.folder import RunFolder, first_few, part_name
from gameworks.runs.storage.loading import REPAIR_ADVICE, LazyMatch, manifest_in, playing_again
from gameworks.runs.storage.match_spec import NO_KNOWN_CHANGE
from gameworks.runs.storage.reproducibility import differing_cells, first_difference

DEFAULT_SAMPLE = 1000


@dataclass(frozen=True)
class Verification:
    folder: str
    games: int
    games_asked: int
    parts: int
    replayed: int
    damage: list[str]
    differences: list[str]
    cause: str
    """What may explain the differences."""

    @property
    def ok(self) -> bool:
        return not (self.damage or self.differences)

    def to_dict(self) -> dict[str, Any]:
        return {"ok": self.ok} | asdict(self)

    def __str__(self) -> str:
        if self.damage:
            return "\n".join([*self.damage, REPAIR_ADVICE])
        stored = f"{self.games:,}"
        if self.games < self.games_asked:
            stored += f" of {self.games_asked:,}"
        parts = "1 part" if self.parts == 1 else f"{self.parts:,} parts"
        summary = f"{self.folder}: {stored} games in {parts}, whole."
        played = f"Games played again: {self.replayed:,}"
        if self.differences:
            return f"{summary}\n{played}. Some differ.\n{first_few(self.differences)}\n{self.cause}"
        return f"{summary}\n{played}. All match."


def verify(given: Any, games: Any = None, workers: Any = None, client: Any = None) -> Verification:
    """The sample is spread evenly from the first game to the last."""
    sample_size = game_count(DEFAULT_SAMPLE if games is None else games)
    folder = RunFolder(given)
    manifest = manifest_in(folder)
    lazy_match = LazyMatch(folder, manifest, None, None)
    with Pool(workers, client, "Verifying") as pool:
        scan = folder.scan(manifest)
        foreign_files = folder.foreign_files()
        damage = scan.damaged + scan.missing
        damage += [
            f"{name} is no part of the run, yet pandas would read it." for name in foreign_files
        ]
        stored, replayed, differences = scan.tally.games, 0, []
        if not damage:
            match = lazy_match()
            pool.progress.total = min(sample_size, stored)
            for first in range(0, stored, manifest.games_per_part):
                sample = _sample(first, first + scan.part_sizes[first], sample_size, stored)
                if len(sample):
                    rows = folder.part(manifest, first).rows()
                    with playing_again(folder):
                        differences += _differences(rows, _played(match, sample, pool))
                    replayed += len(sample)
    cause = (lazy_match.replay_check or NO_KNOWN_CHANGE).reason if differences else ""
    return Verification(
        folder.name,
        stored,
        manifest.games,
        len(scan.part_sizes),
        replayed,
        damage,
        differences,
        cause,
    )


def _sample(start: int, end: int, size: int, games: int) -> Any:
    """Of `size` evenly spaced games in the whole run, the ones in `range(start, end)`."""
    step = max((games - 1) / max(size - 1, 1), 1)
    spread = np.rint(np.arange(start // step, min(end // step + 2, size)) * step).astype(np.int64)
    return spread[(start <= spread) & (spread < end)]


def _played(match: Match, games: Any, pool: Pool) -> Rows:
    def play(chunk: range, stop: Any) -> Rows:
        return match.play(games[chunk.start : chunk.stop], stop=stop)

    return join(list(pool.map(play, range(len(games)), [match])))


def _differences(part: Rows, played: Rows) -> list[str]:
    """One line for the part, about its first game that differs."""
    count = len(np.unique(differing_cells(part, played)[:, 0]))
    name = part_name(int(part.games[0]))
    return [f"{name}: {count:,} differ. {first_difference(part, played)}"] if count else []
