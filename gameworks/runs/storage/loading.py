"""`gw.load`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from gameworks.engine.match import Match
from gameworks.engine.rows import Rows, join
from gameworks.files.errors import GameworksError, InputError
from gameworks.files.terminal import print_stderr
from gameworks.runs.arguments import checked_confidence
from gameworks.runs.pool import Pool
from gameworks.runs.run import Run
from gameworks.runs.storage.folder import MANIFEST, PART, FolderScan, RunFolder, first_few
from gameworks.runs.storage.manifest import Manifest
from gameworks.runs.storage.match_spec import NO_KNOWN_CHANGE, MatchSpec, ReplayCheck
from gameworks.runs.storage.reproducibility import OTHER_GAMES, check_reproducible, first_difference

REPAIR_ADVICE = (
    "Delete any damaged part. Then `gameworks resume` on the folder plays what is missing."
)


def load(
    folder: str | os.PathLike[str],
    *,
    game: Any = None,
    policy: Any = None,
    confidence: float | None = None,
) -> Run:
    """The run that `simulate(..., out=folder)` stored, or as much of it as there is so far.

    Rows and summaries need nothing but the folder. Replays need the rules and the policies: give
    `game` or `policy` if they were defined in a notebook, or if their files have moved.
    """
    level = checked_confidence(confidence)
    run_folder = RunFolder(folder)
    manifest = manifest_in(run_folder)
    scan = run_folder.scan(manifest)
    if scan.damaged or scan.missing:
        raise InputError(f"{first_few(scan.damaged + scan.missing)}\n{REPAIR_ADVICE}")
    if not scan.tally.games:
        raise InputError(f"{run_folder} holds no games yet. The command that began it goes on.")
    if scan.tally.games < manifest.games:
        print_stderr(
            f"{run_folder} is unfinished: {scan.tally.games:,} of {manifest.games:,} games."
        )
    return run_of(run_folder, manifest, scan, LazyMatch(run_folder, manifest, game, policy), level)


def manifest_in(folder: RunFolder) -> Manifest:
    if manifest := folder.manifest():
        return manifest
    if not folder.path.exists():
        raise InputError(f"There is no folder {folder}. Check the path.")
    if any(map(PART.fullmatch, folder.names())):
        raise InputError(
            f"{folder} has parts, but its {MANIFEST} is missing. Put back a copy, or play the run "
            "again in another folder. pandas and DuckDB still read the parts."
        )
    raise InputError(f"{folder} holds no stored run: it has no {MANIFEST}.")


def match_in(folder: str) -> Match:
    run_folder = RunFolder(folder)
    return LazyMatch(run_folder, manifest_in(run_folder), None, None)()


def replay_check_for(manifest: Manifest, match: Match, now: MatchSpec) -> ReplayCheck | None:
    """Raises an InputError, worded to follow a colon, if this is surely not the stored match."""
    for change in manifest.spec.changes(now):
        raise InputError(f"{change} since it was stored.")
    if match.columns.scoring != manifest.columns.scoring:
        raise InputError(f"what {now.game} is played for has changed since it was stored.")
    if match.columns != manifest.columns:
        raise InputError(f"the rows of {now.game} have other columns than when it was stored.")
    return manifest.spec.replay_check(now)


@contextmanager
def playing_again(folder: RunFolder) -> Iterator[None]:
    try:
        yield
    except GameworksError as error:
        raise InputError(
            f"The games in {folder} cannot be played again: {str(error).rstrip()}\n"
            "The rows and summaries still open."
        ) from error.__cause__


class LazyMatch:
    """A stored run's match. It is built only when it is needed, since that runs users' files."""

    def __init__(self, folder: RunFolder, manifest: Manifest, game: Any, policy: Any) -> None:
        self._folder, self._manifest, self._given = folder, manifest, (game, policy)
        self.replay_check: ReplayCheck | None = None

    def __call__(self) -> Match:
        with playing_again(self._folder):
            match = self._manifest.spec.match(self._folder.path, *self._given)
            self.replay_check = replay_check_for(
                self._manifest, match, MatchSpec.of(match, self._folder.path)
            )
        return match


class StoredSource:
    """The `RowSource` of a stored run."""

    def __init__(self, folder: RunFolder, manifest: Manifest, games: int, match: Match | LazyMatch):
        self._folder, self._manifest, self._games, self._match = folder, manifest, games, match
        self._replay_check: ReplayCheck | None = None
        self._is_checked = not isinstance(match, LazyMatch)

    def match(self, shown: int | None = None) -> Match:
        if isinstance(self._match, LazyMatch):
            lazy = self._match
            self._match = lazy()
            self._replay_check = lazy.replay_check
        replay_check = replace(self._replay_check or NO_KNOWN_CHANGE, every_game=False)
        if not self._is_checked and (self._replay_check or shown is None):
            with playing_again(self._folder), Pool(label="Checking") as pool:
                check_reproducible(self.rows(), self._match, replay_check, pool)
            self._is_checked = True
        if shown is not None:  # a sample can miss a rare change
            first = shown - shown % self._manifest.games_per_part
            with playing_again(self._folder):
                part = self._folder.part(self._manifest, first).rows()
                if difference := first_difference(part, self._match.play([shown])):
                    raise InputError(f"{OTHER_GAMES} {difference} {replay_check.reason}")
        return self._match

    def whole(self) -> Rows:
        return join(list(self.rows()))

    def rows(self) -> Iterator[Rows]:
        size = self._manifest.games_per_part
        for first in range(0, self._games, size):
            count = min(self._games - first, size)
            yield self._folder.part(self._manifest, first, count).rows(count)


def run_of(
    folder: RunFolder,
    manifest: Manifest,
    scan: FolderScan,
    match: Match | LazyMatch,
    confidence: float,
) -> Run:
    source = StoredSource(folder, manifest, scan.tally.games, match)
    return Run(
        replace(manifest.provenance, confidence=confidence),
        replace(scan.tally, confidence=confidence),
        source,
    )
