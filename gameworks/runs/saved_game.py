"""How a position or a playtest names its game, and finds it again."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gameworks.engine.game import Game, rules_of, source_of
from gameworks.engine.user_code.fingerprint import Fingerprint
from gameworks.engine.user_code.trust import CodeOrigin
from gameworks.files.errors import InputError
from gameworks.files.paths import PathName, user_path
from gameworks.runs.game_spec import (
    fingerprints_of,
    game_from,
    hashes_differ,
    paths_to,
    plain_settings,
    rules_from,
)


@dataclass(frozen=True)
class SavedGame:
    game: str
    sources: list[str]
    """The game's name, or its file's path: relative to the saved file's folder, and absolute."""
    rules_version: int
    rules: Fingerprint
    tables: Fingerprint
    players: int
    settings: dict[str, Any]

    @staticmethod
    def of(game: Game, folder: Path) -> "SavedGame":
        source = source_of(game) or ""
        sources = [source] if source else []
        if _is_file(source):
            sources = list(paths_to(source, folder))
        version, settings = rules_of(game).version, plain_settings(game.settings)
        return SavedGame(
            game.name, sources, version, *fingerprints_of(game), game.players, settings
        )

    def open(
        self, path: PathName, kind: str, given: Any, floats_may_differ: bool = False
    ) -> Game | None:
        """The game with the saved settings; None if its rules have changed.

        `kind` is "position" or "playtest". `given` replaces the game that the file names.
        """
        if given is None and not self.sources:
            raise InputError(
                f"The game of {path}, {self.game}, was defined in a program or notebook. "
                f"Hand it over with gw.{kind}(file, game=...)."
            )
        rules, source = rules_from(self._find_source(path, kind) if given is None else given)
        if rules.name != self.game:
            raise InputError(
                f"{path} is a {kind} of {self.game}, not of {rules.name}. "
                "Open it with its own game."
            )
        try:
            game = game_from(rules, self.players, self.settings, source)
        except (InputError, LookupError):
            return None
        for old, new in zip((self.rules, self.tables), fingerprints_of(game), strict=True):
            only_floats = bool(old.without_floats) and old.without_floats == new.without_floats
            if hashes_differ(old, new) and not (only_floats and floats_may_differ):
                return None
        return game if rules.version == self.rules_version else None

    def _find_source(self, path: PathName, kind: str) -> str:
        if not _is_file(self.sources[0]):
            return self.sources[0]
        paths = [os.path.normpath(user_path(path).parent / source) for source in self.sources]
        if found := next(filter(os.path.isfile, paths), None):
            CodeOrigin.of_file(path).permit(found)
            return found
        raise InputError(
            f"The game of {path} was in {paths[0]}, which is gone. Put it back, or open the {kind} "
            f"with gw.{kind}(file, game=...)."
        )


def _is_file(source: str) -> bool:
    return source.lower().endswith(".py")
