"""A match as plain data: enough to make it again, and to tell whether it is still the same."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from gameworks.engine import catalog
from gameworks.engine.game import Game
from gameworks.engine.match import Match
from gameworks.kit.contract import Rules
from gameworks.kit.errors import InputError
from gameworks.policies.base import Policy
from gameworks.policies.lookup import resolve, table_of
from gameworks.runs.identity import engine_fingerprint, rules_fingerprint, tables_fingerprint
from gameworks.version import __version__

MAYBE_A_FILE = re.compile(r"[^:,=\s][^:,=]*\.\w+")


@dataclass(frozen=True)
class Seat:
    name: str
    recipe: Any
    """What `resolve` makes the policy from; None if it lived only in a program or notebook."""
    fingerprint: str


@dataclass(frozen=True)
class Origin:
    package_version: str
    game: str
    source: str | None
    """The game's name or file; None if it lived only in a program or notebook."""
    rules_version: int
    fingerprints: dict[str, str]
    players: int
    settings: dict[str, Any]
    policies: list[Seat]
    seed: int
    directories: list[str]
    """Where relative file names start: as seen from the run's folder, and in full."""

    @classmethod
    def of(cls, match: Match, folder: Path) -> "Origin":
        game = match.game
        seats = {
            key: Seat(policy.name, getattr(policy, "_recipe", None), policy._identity(game))
            for key, policy in {id(policy): policy for policy in match.policies}.items()
        }
        source = catalog.source_of(game)
        typed = [source, *(seat.recipe for seat in seats.values())]
        uses_files = _anchored(typed, [Path.cwd()]) != typed
        return cls(
            __version__,
            game.name,
            source,
            game._rules.version,
            {
                "rules": rules_fingerprint(game._rules),
                "tables": tables_fingerprint(game),
                "engine": engine_fingerprint(),
            },
            game.players,
            _plain_settings(game),
            [seats[id(policy)] for policy in match.policies],
            match.seed,
            list(_ways_here(folder)) if uses_files else [],
        )

    def differences(self, now: "Origin", game: Game) -> Iterator[str]:
        """How `now`, a match of `game`, is another run than this one."""
        if self.game != now.game:
            yield f"its game is {self.game}, not {now.game}"
            return
        if self.players != now.players:
            yield f"it has {self.players} players, not {now.players}"
            return
        if self.seed != now.seed:
            yield f"its seed is {self.seed}, not {now.seed}"
        for key in self.settings.keys() & now.settings.keys():
            if self.settings[key] != now.settings[key] and not self._reads_as(game, key):
                yield _setting_difference(key, self.settings[key], now.settings[key])
        for number, (old, new) in enumerate(zip(self.policies, now.policies, strict=True)):
            if old.fingerprint != new.fingerprint and old.name != new.name:
                yield f"its policy at seat {number} is {old.name}, not {new.name}"
                return

    def changes(self, now: "Origin") -> Iterator[str]:
        """What has been edited since, so that the seed may give other games."""
        if self.rules_version != now.rules_version:
            yield (
                f"the rules of {self.game} have changed from version {self.rules_version} "
                f"to {now.rules_version}"
            )
        for part, words in (
            ("rules", f"the rules of {self.game} have changed"),
            ("tables", f"the tables that the rules of {self.game} prepare have changed"),
            ("engine", f"the engine of Gameworks {self.package_version} has changed"),
        ):
            if self.fingerprints.get(part) != now.fingerprints[part]:
                yield words
        for old, new in zip(self.policies, now.policies, strict=True):
            if old.fingerprint != new.fingerprint:
                yield f"the policy {old.name} has changed"

    def match(self, folder: Path, game: Any = None, policy: Any = None) -> Match:
        """The match made again, which runs users' files. `game` and `policy` stand in for them."""
        anchors = [*(folder / directory for directory in self.directories), Path.cwd()]
        if game is None and self.source is None:
            raise InputError(
                f"its game, {self.game}, was defined in a program or notebook. "
                "Hand it over with gw.load(folder, game=...)."
            )
        if isinstance(game, Game):
            rules, source = game._rules, game._source
        else:
            source = _anchored(self.source, anchors) if game is None else game
            rules = source if isinstance(source, Rules) else catalog.find(os.fspath(source))
        if rules.name != self.game:
            raise InputError(f"its game is {self.game}, not {rules.name}.")
        usual = to_jsonable_python(rules.settings.read({}).flat(), fallback=repr)
        changed = {key: value for key, value in self.settings.items() if usual.get(key) != value}
        remade = Game(rules, self.players, changed, getattr(source, "name", str(source)))
        match = Match(remade, self._seated(remade, policy, anchors), self.seed)
        for change in self.changes(Origin.of(match, folder)):
            raise InputError(f"{change} since it was stored.")
        return match

    def _seated(self, game: Game, given: Any, anchors: list[Path]) -> list[Policy]:
        """One given policy takes the seats that have no recipe or, failing those, all seats."""
        lacking = [seat.name for seat in self.policies if seat.recipe is None]
        if isinstance(given, list | tuple) or (given is not None and not lacking):
            return table_of(game, given)
        if lacking and given is None:
            raise InputError(
                f"its policy {lacking[0]} was defined in a program or notebook. "
                "Hand it over with gw.load(folder, policy=...)."
            )
        made: dict[str, Policy] = {}
        for seat in self.policies:
            if seat.recipe is None and seat.name not in made:
                made[seat.name] = resolve(game, given)
            elif seat.name not in made:
                made[seat.name] = resolve(game, _anchored(seat.recipe, anchors))
                made[seat.name].name = seat.name
        return [made[seat.name] for seat in self.policies]

    def _reads_as(self, game: Game, key: str) -> bool:
        """Whether the stored value means the same, like one board under two names."""
        values = game.settings.flat()
        with suppress(InputError):
            return bool(game.settings.read(values | {key: self.settings[key]}) == game.settings)
        return False


def _plain_settings(game: Game) -> dict[str, Any]:
    settings: dict[str, Any] = to_jsonable_python(game.settings.flat(), fallback=repr)
    return settings


def _setting_difference(key: str, old: Any, new: Any) -> str:
    if isinstance(old, dict) or isinstance(new, dict):
        return f"its setting {key} has another content"
    return f"its setting {key} is {old}, not {new}"


def _ways_here(folder: Path) -> Iterator[str]:
    with suppress(ValueError):  # on Windows, no way leads from one drive to another
        yield Path(os.path.relpath(Path.cwd(), folder.resolve())).as_posix()
    yield str(Path.cwd())


def _anchored(recipe: Any, anchors: list[Path]) -> Any:
    """The recipe, with each relative file name made to start at the first anchor that has it."""

    def located(found: re.Match[str]) -> str:
        files = (anchor / found[0] for anchor in anchors)
        return next((str(file) for file in files if os.path.isfile(file)), found[0])  # noqa: PTH113

    if isinstance(recipe, dict):
        return {key: _anchored(part, anchors) for key, part in recipe.items()}
    if isinstance(recipe, list):
        return [_anchored(part, anchors) for part in recipe]
    return MAYBE_A_FILE.sub(located, recipe) if isinstance(recipe, str) else recipe
