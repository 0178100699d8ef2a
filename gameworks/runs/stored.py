"""`gw.load`."""

import os
import sys
from collections.abc import Iterator
from typing import Any

from gameworks.engine.match import Match
from gameworks.engine.rows import Rows
from gameworks.kit.errors import InputError
from gameworks.runs.folder import MANIFEST, PART, Folder, Survey, some
from gameworks.runs.manifest import Manifest
from gameworks.runs.run import Run

MENDING = "Delete any damaged part. Then `gameworks resume` on the folder plays what is missing."


def load(folder: str | os.PathLike[str], *, game: Any = None, policy: Any = None) -> Run:
    """The run that `simulate(..., out=folder)` stored, or as much of it as there is so far.

    Rows and summaries need nothing but the folder. Replays need the rules and the policies: give
    `game` or `policy` if they were defined in a notebook, or if their files have moved.
    """
    place = Folder(folder)
    manifest = manifest_in(place)
    survey = place.survey(manifest)
    if survey.damaged or survey.missing:
        raise InputError(f"{some(survey.damaged + survey.missing)}\n{MENDING}")
    if not survey.tally.games:
        raise InputError(f"{place} holds no games yet. The command that began it goes on.")
    if survey.tally.games < manifest.games:
        notify(f"{place} is unfinished: {survey.tally.games:,} of {manifest.games:,} games.")
    return run_of(place, manifest, survey, Remade(place, manifest, game, policy))


def manifest_in(folder: Folder) -> Manifest:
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
    place = Folder(folder)
    return Remade(place, manifest_in(place), None, None)()


def notify(text: str) -> None:
    print("".join(filter(str.isprintable, text)), file=sys.stderr, flush=True)


class Remade:
    """A stored run's match. It is made when first wanted, since that runs users' files."""

    def __init__(self, folder: Folder, manifest: Manifest, game: Any, policy: Any) -> None:
        self._folder, self._origin, self._given = folder, manifest.origin, (game, policy)
        self._match: Match | None = None

    def __call__(self) -> Match:
        try:
            self._match = self._match or self._origin.match(self._folder.path, *self._given)
        except InputError as error:
            raise InputError(
                f"The games in {self._folder} cannot be played again: {error} "
                "The rows and summaries still open."
            ) from error.__cause__
        return self._match


class Stored:
    """The `Source` of a stored run."""

    def __init__(self, folder: Folder, manifest: Manifest, games: int, match: Match | Remade):
        self._folder, self._manifest, self._games, self._match = folder, manifest, games, match

    def match(self) -> Match:
        return self._match if isinstance(self._match, Match) else self._match()

    def rows(self) -> Iterator[Rows]:
        size = self._manifest.games_per_part
        for first in range(0, self._games, size):
            count = min(self._games - first, size)
            yield self._folder.part(self._manifest, first, count).rows(count)


def run_of(folder: Folder, manifest: Manifest, survey: Survey, match: Match | Remade) -> Run:
    source = Stored(folder, manifest, survey.tally.games, match)
    return Run(manifest.provenance, survey.tally, source)
