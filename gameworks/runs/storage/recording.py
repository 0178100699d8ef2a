"""Playing a run into a folder, or resuming the run that is there."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from typing import Any

from gameworks.engine.draws import NO_DRAWS
from gameworks.engine.match import Match
from gameworks.engine.rows import Rows, join
from gameworks.files.errors import GameworksError, InputError
from gameworks.files.paths import is_writable
from gameworks.files.terminal import print_stderr
from gameworks.runs.chunks import LARGEST_CHUNK
from gameworks.runs.game_spec import digest
from gameworks.runs.pool import Pool
from gameworks.runs.provenance import Provenance
from gameworks.runs.run import Run
from gameworks.runs.storage import parts
from gameworks.runs.storage.folder import (
    MANIFEST,
    PART,
    FolderScan,
    RunFolder,
    first_few,
    part_name,
)
from gameworks.runs.storage.loading import REPAIR_ADVICE, manifest_in, replay_check_for, run_of
from gameworks.runs.storage.manifest import Manifest
from gameworks.runs.storage.match_spec import NO_KNOWN_CHANGE, MatchSpec, ReplayCheck, copied_files
from gameworks.runs.storage.reproducibility import check_reproducible

SAVE_SECONDS = 1.0
WAITING_BYTES = 1 << 26
"""The rows that all workers together may hold before they are written."""


class Recording:
    """All checks are made before anything is written."""

    def __init__(self, out: Any, match: Match, seed_given: bool) -> None:
        self.folder = folder = RunFolder(out)
        if folder.path.suffix.lower() == ".csv":
            raise InputError(f"out is a folder for the run. For {folder}, use run.table.to_csv.")
        found = self._stored_manifest()
        if found:  # a seed or draws that were not given come from the stored run
            seed = match.seed if seed_given else found.spec.seed
            draws = match.options.draws or found.spec.draws or NO_DRAWS
            options = replace(match.options, draws=draws)
            match = Match(match.game, match.policies, seed, match.compiled, options)
        self.match, self.spec = match, MatchSpec.of(match, folder.path)
        self.games_asked = found.games if found else None
        if found:
            self._check_is_this_run(found)
        elif not is_writable(folder.path):
            raise InputError(f"Cannot store a run in {folder}: it is not open to writing.")

    def play(self, games: int, pool: Pool) -> Run:
        if not is_writable(self.folder.path):
            return self._read_only(games, pool)
        try:
            with self.folder.locked():
                return self._play(games, pool)
        except OSError as error:
            advice = "Once that is fixed, the same command goes on from what is stored"
            raise OSError(error.errno, f"{error.strerror}. {advice}", self.folder.name) from error

    def _play(self, games: int, pool: Pool) -> Run:
        found = self._stored_manifest()  # again, now that nobody else can write
        manifest = found or self._new_manifest(games)
        scan = self._checked_scan(manifest, games)
        gaps = _gaps(scan, manifest.games_per_part, games)
        replay_check = self._check_is_this_run(found) if found else None
        if found and (replay_check or gaps):  # an engine fix may change games without a new version
            self._check_reproducible(found, scan, replay_check or NO_KNOWN_CHANGE, pool)
        if manifest.spec.rules is None or (replay_check and replay_check.every_game):
            manifest = replace(manifest, spec=manifest.spec.with_fingerprints_of(self.spec))
        if gaps:
            if found:
                print_stderr(
                    f"{first_few(scan.missing, ' ')} Going on with {self.folder}, seed "
                    f"{self.match.seed}: {sum(map(len, gaps)):,} games to play.".strip()
                )
            writer = PartWriter(self.folder, replace(manifest, games=max(games, manifest.stored)))
            pool.progress.total += sum(map(len, gaps))
            for gap in gaps:
                writer.fill(gap, self.match, pool)
            manifest = writer.manifest
            scan = self._checked_scan(manifest, games)
        elif manifest.stored < games:  # killed between the last part and the manifest
            self.folder.write(MANIFEST, replace(manifest, stored=games).to_json())
        return self._run(manifest, scan, games)

    def _read_only(self, games: int, pool: Pool) -> Run:
        manifest = manifest_in(self.folder)
        scan = self._checked_scan(manifest, games)
        if scan.tally.games < games:
            raise InputError(
                f"Cannot go on with {self.folder}: it is not open to writing. Go on with a copy."
            )
        if replay_check := self._check_is_this_run(manifest):
            self._check_reproducible(manifest, scan, replay_check, pool)
        return self._run(manifest, scan, games)

    def _run(self, manifest: Manifest, scan: FolderScan, games: int) -> Run:
        if games < manifest.stored:
            print_stderr(f"{self.folder} keeps its {manifest.stored:,} games; these are the first.")
        return run_of(self.folder, manifest, scan, self.match, self.match.options.confidence)

    def _stored_manifest(self) -> Manifest | None:
        found, foreign_files = self.folder.manifest(), self.folder.foreign_files()
        if foreign_files and not found and all(map(PART.fullmatch, foreign_files)):
            return manifest_in(self.folder)
        if foreign_files:
            raise InputError(
                f"{self.folder} holds files that are no part of a stored run: "
                f"{first_few(foreign_files, ', ')}. Move them out, or choose a new or empty folder."
            )
        return found

    def _check_is_this_run(self, found: Manifest) -> ReplayCheck | None:
        differences = found.spec.differences(self.spec, self.match.game, self.folder.path)
        if named := sorted(differences):
            raise InputError(
                f"{self.folder} holds another run: {first_few(named, '; ')}. "
                "Choose another folder, or ask for that run."
            )
        with self._resume_errors():
            return replay_check_for(found, self.match, self.spec)

    def _check_reproducible(
        self, found: Manifest, scan: FolderScan, replay_check: ReplayCheck, pool: Pool
    ) -> None:
        if replay_check.every_game:
            print_stderr(
                f"{replay_check.reason} So the games in {self.folder} are played and compared."
            )
        stored = (self.folder.part(found, first).rows() for first in scan.part_sizes)
        with self._resume_errors():
            check_reproducible(stored, self.match, replay_check, pool)

    @contextmanager
    def _resume_errors(self) -> Iterator[None]:
        try:
            yield
        except GameworksError as error:
            raise InputError(
                f"Cannot go on with {self.folder}: {str(error).rstrip()}\n"
                "Its rows still open. Choose another folder, or undo any edit."
            ) from error.__cause__

    def _new_manifest(self, games: int) -> Manifest:
        columns = self.match.columns
        size = parts.games_per_part(columns)
        run = digest(asdict(replace(self.spec, files={})))[:32]
        return Manifest(run, games, 0, size, self.spec, columns, Provenance.of(self.match))

    def _checked_scan(self, manifest: Manifest, games: int) -> FolderScan:
        scan = self.folder.scan(manifest, games)
        if scan.damaged:
            raise InputError(f"{first_few(scan.damaged)}\n{REPAIR_ADVICE}")
        return scan


def _gaps(scan: FolderScan, size: int, games: int) -> list[range]:
    gaps: list[range] = []
    for first in range(0, games, size):
        gap = range(first + scan.part_sizes.get(first, 0), min(first + size, games))
        if gap and gaps and gaps[-1].stop == gap.start:
            gaps[-1] = range(gaps[-1].start, gap.stop)
        elif gap:
            gaps.append(gap)
    return gaps


class PartWriter:
    """Parts have a fixed size, so a resumed run ends with the same files as an unbroken one.

    The current part is rewritten about once a second, with the games that it has so far.
    """

    def __init__(self, folder: RunFolder, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        self._current_part: list[Rows] = []
        self._next_save = 0.0
        self._wrote_manifest = False
        self._bot_files: dict[str, bytes] = {}

    def fill(self, games: range, match: Match, pool: Pool) -> None:
        size = self.manifest.games_per_part
        first = games.start - games.start % size
        earlier = games.start > first
        self._bot_files = copied_files(match)
        self._current_part = [self.folder.part(self.manifest, first).rows()] if earlier else []
        row_bytes = 4 * len(match.columns.names) + 8
        largest = max(min(WAITING_BYTES // (2 * pool.workers * row_bytes), LARGEST_CHUNK), 1)
        chunks = pool.map(lambda chunk, stop: match.play(chunk, stop=stop), games, [match], largest)
        try:
            for rows in chunks:
                self._append(rows)
            self._save()
        except BaseException as error:
            chunks.close()
            with suppress(OSError):
                self._save()
            if isinstance(error, KeyboardInterrupt) and self.manifest.stored:
                print_stderr(
                    f"{self.folder} holds {self.manifest.stored:,} of {self.manifest.games:,} "
                    f"games, seed {match.seed}. The same command goes on."
                )
            raise

    def _append(self, rows: Rows) -> None:
        size = self.manifest.games_per_part
        while len(rows):
            space_left = size - int(rows.games[0]) % size
            self._current_part.append(rows.part(slice(space_left)))
            if len(rows) >= space_left:
                self._save()
                self._current_part = []
            rows = rows.part(slice(space_left, None))
        if time.monotonic() >= self._next_save:
            self._save()

    def _save(self) -> None:
        if not self._current_part:
            return
        started = time.monotonic()
        rows = join(self._current_part)
        self._current_part = [rows]
        if not self._wrote_manifest:  # no part is ever on disk without a manifest
            self.folder.write(MANIFEST, self.manifest.to_json())
            for name, content in self._bot_files.items():
                self.folder.write(name, content)
            self._wrote_manifest = True
        self.folder.write(part_name(int(rows.games[0])), parts.encode(rows, self.manifest.run))
        stored = max(self.manifest.stored, int(rows.games[-1]) + 1)
        self.manifest = replace(self.manifest, stored=stored)
        self.folder.write(MANIFEST, self.manifest.to_json())
        now = time.monotonic()
        self._next_save = now + max(
            SAVE_SECONDS, 20 * (now - started)
        )  # a twentieth of the time at most
