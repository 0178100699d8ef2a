"""A match as plain data: enough to make it again, and to tell whether it is still the same."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from gameworks.engine.draws import NO_DRAWS, Draws
from gameworks.engine.game import Game, rules_of, source_of, start_of
from gameworks.engine.interval_options import IntervalOptions
from gameworks.engine.match import Match
from gameworks.engine.start import Start
from gameworks.engine.user_code.fingerprint import Fingerprint, users_fingerprint
from gameworks.engine.user_code.trust import CodeOrigin
from gameworks.files.errors import InputError
from gameworks.policies.base import Policy
from gameworks.policies.lookup import policies_by_seat, possible_files, resolve
from gameworks.runs.game_spec import (
    BUILT_IN,
    digest,
    fingerprints_of,
    game_from,
    may_differ_in_floats,
    paths_to,
    plain_settings,
    rules_from,
    surely_differ,
)
from gameworks.runs.positions.position import Position
from gameworks.version import ENGINE_VERSION, __version__


@dataclass(frozen=True)
class SeatSpec:
    name: str
    recipe: Any
    """What `resolve` makes the policy from; None if it was defined in a program or notebook."""
    fingerprint: Fingerprint | None


@dataclass(frozen=True)
class ReplayCheck:
    """Why stored games must be replayed to tell whether the seed still gives them."""

    reason: str
    every_game: bool = False


NO_KNOWN_CHANGE = ReplayCheck(
    "Its rules and policies are as they were. Gameworks may have corrected a mistake that they "
    "played, such as `max(state.score)` taking in empty seats, or a policy may keep something "
    "between decisions, or draw from another source than its rng."
)


@dataclass(frozen=True)
class MatchSpec:
    """A fingerprint covers the user's part. It is None in format 1, whose hashes cover ours too."""

    package_version: str
    engine_version: int
    game: str
    source: str | None
    """The game's name or file; None if it was defined in a program or notebook."""
    rules_version: int
    rules: Fingerprint | None
    tables: Fingerprint | None
    players: int
    settings: dict[str, Any]
    policies: list[SeatSpec]
    seed: int
    files: dict[str, list[str]]
    """For each file as it was typed, its path relative to the run's folder, and absolute."""
    draws: Draws | None = None
    drawn: Fingerprint | None = None
    start: Start | None = None

    @classmethod
    def of(cls, match: Match, folder: Path) -> "MatchSpec":
        game = match.game
        seats = {
            key: SeatSpec(policy.name, getattr(policy, "_recipe", None), policy._fingerprint(game))
            for key, policy in {id(policy): policy for policy in match.policies}.items()
        }
        source = source_of(game)
        typed = named_files(source, [seat.recipe for seat in seats.values()])
        steps = [each.steps(match.draws.count) for each in match.drawn]
        return cls(
            __version__,
            ENGINE_VERSION,
            game.name,
            source,
            rules_of(game).version,
            *fingerprints_of(game),
            game.players,
            plain_settings(game.settings),
            [seats[id(policy)] for policy in match.policies],
            match.seed,
            {name: list(paths_to(name, folder)) for name in typed if os.path.isfile(name)}  # noqa: PTH113
            | {name: [name] for name in copied_files(match)},
            match.draws if steps else None,
            replace(users_fingerprint(steps), hash=digest(steps)) if steps else None,
            start_of(game),
        )

    def differences(self, now: "MatchSpec", game: Game, folder: Path) -> Iterator[str]:
        """The ways in which `now`, a match of `game`, differs from this run."""
        if self.game != now.game:
            yield f"its game is {self.game}, not {now.game}"
            return
        if self.players != now.players:
            yield f"it has {self.players} players, not {now.players}"
            return
        if self.seed != now.seed:
            yield f"its seed is {self.seed}, not {now.seed}"
        if self.start != now.start:
            yield f"it starts from {'another position' if self.start else 'the beginning'}"
        old_count, count = (each.draws.count if each.draws else 0 for each in (self, now))
        if old_count != count:
            yield f"it has {old_count:,} draws, not {count:,}"
        # A setting that was added since the run was stored had its default value.
        stored = plain_settings(game.settings.read({})) | self.settings
        for key, value in now.settings.items():
            if stored[key] != value and not _means_the_same(game, key, stored[key]):
                yield _setting_difference(key, stored[key], value)
        for number, (old, new) in enumerate(zip(self.policies, now.policies, strict=True)):
            if old.name != new.name and self._is_different_policy(old, new, game, folder):
                yield f"its policy at seat {number} is {old.name}, not {new.name}"
                return

    def changes(self, now: "MatchSpec") -> Iterator[str]:
        """What the user has edited since, so that the seed may give other games."""
        if self.rules_version != now.rules_version and now.rules != BUILT_IN:
            yield (
                f"the rules of {self.game} have changed from version {self.rules_version} "
                f"to {now.rules_version}"
            )
        for subject, verb, old, new in self._fingerprints(now):
            if surely_differ(old, new):
                yield f"{subject} {verb} changed"

    def replay_check(self, now: "MatchSpec") -> ReplayCheck | None:
        """None if fingerprints and versions show that nothing has changed."""
        pairs = self._fingerprints(now)
        for subject, _, old, new in pairs:
            if unread := (new and new.unread) or (old and old.unread):
                return ReplayCheck(
                    f"For {subject}, no fingerprint covers {unread}.", every_game=True
                )
            if old and new and old != new and (old.pickled or new.pickled):
                return ReplayCheck(f"The fingerprint of {subject} has changed.", every_game=True)
            if may_differ_in_floats(old, new):
                return ReplayCheck(
                    f"The fingerprint of {subject} has changed: after an edit, or because "
                    "floats round differently on this processor.",
                    every_game=True,
                )
        if self.rules is None:
            return ReplayCheck(
                "It was stored in format 1. Since then its game, a policy or their data may have "
                "been edited, or Gameworks may have corrected a mistake that it played, such as a "
                "negative index into `score`."
            )
        for what, old_version, version in (
            (f"the rules of {self.game}", self.rules_version, now.rules_version),
            ("the engine", self.engine_version, now.engine_version),
            ("Gameworks", self.package_version, now.package_version),
        ):
            if old_version != version:
                return ReplayCheck(
                    f"It was stored by version {old_version} of {what}, not {version}."
                )
        for subject, _, old, new in pairs:
            if old != new:
                return ReplayCheck(f"For {subject}, there is no source to compare.")
        return None

    def with_fingerprints_of(self, now: "MatchSpec") -> "MatchSpec":
        """This spec with the fingerprints of the code that has just reproduced its games."""
        seats = zip(self.policies, now.policies, strict=True)
        policies = [replace(old, fingerprint=new.fingerprint) for old, new in seats]
        return replace(self, rules=now.rules, tables=now.tables, drawn=now.drawn, policies=policies)

    def match(self, folder: Path, game: Any = None, policy: Any = None) -> Match:
        """Rebuilds the match, which runs users' files, unless `game` and `policy` replace them."""
        if game is None and self.source is None:
            raise InputError(
                f"its game, {self.game}, was defined in a program or notebook. "
                "Hand it over with gw.load(folder, game=...)."
            )
        rules, source = rules_from(self._locate(folder, str(self.source)) if game is None else game)
        if rules.name != self.game:
            raise InputError(f"its game is {self.game}, not {rules.name}.")
        try:
            rebuilt = game_from(rules, self.players, self.settings, source)
        except InputError as error:
            raise InputError(
                f"the rules of {self.game} no longer take the stored players and settings. {error}"
            ) from error.__cause__
        rebuilt = Position(rebuilt, self.start) if self.start else rebuilt
        seated = self._policies(rebuilt, policy, folder)
        return Match(rebuilt, seated, self.seed, options=IntervalOptions(self.draws or NO_DRAWS))

    def _policies(self, game: Game, given: Any, folder: Path) -> list[Policy]:
        """One given policy takes the seats that have no recipe or, failing those, all seats."""
        without_recipe = [seat.name for seat in self.policies if seat.recipe is None]
        if isinstance(given, list | tuple) or (given is not None and not without_recipe):
            return policies_by_seat(game, given)
        if without_recipe and given is None:
            raise InputError(
                f"its policy {without_recipe[0]} was defined in a program or notebook. "
                "Hand it over with gw.load(folder, policy=...)."
            )
        by_name: dict[str, Policy] = {}
        for seat in self.policies:
            if seat.recipe is None and seat.name not in by_name:
                by_name[seat.name] = resolve(game, given)
            elif seat.name not in by_name:
                by_name[seat.name] = resolve(game, seat.recipe, partial(self._locate, folder))
                by_name[seat.name].name = seat.name
        return [by_name[seat.name] for seat in self.policies]

    def _locate(self, folder: Path, typed: str) -> str:
        candidates = (folder / path for path in self.files.get(typed, ()))
        found = next((str(file) for file in candidates if os.path.isfile(file)), typed)  # noqa: PTH113
        if typed.lower().endswith(".py") or found.lower().endswith(".py"):
            CodeOrigin("it", _folders_beside(folder)).permit(found)
        return found

    def _is_different_policy(self, old: SeatSpec, new: SeatSpec, game: Game, folder: Path) -> bool:
        """Two names may mean one policy, as `hold` and `hold:at=20` do."""
        fingerprint = old.fingerprint
        if fingerprint is None and old.recipe is not None:
            with suppress(InputError):
                rebuilt = resolve(game, old.recipe, partial(self._locate, folder))
                fingerprint = rebuilt._fingerprint(game)
        return surely_differ(fingerprint, new.fingerprint)

    def _fingerprints(
        self, now: "MatchSpec"
    ) -> list[tuple[str, str, Fingerprint | None, Fingerprint | None]]:
        return [
            (f"the rules of {self.game}", "have", self.rules, now.rules),
            (f"the tables that the rules of {self.game} prepare", "have", self.tables, now.tables),
            ("the draws of the parameters", "have", self.drawn, now.drawn),
            *(
                (f"the policy {old.name}", "has", old.fingerprint, new.fingerprint)
                for old, new in zip(self.policies, now.policies, strict=True)
            ),
        ]


def copied_files(match: Match) -> dict[str, bytes]:
    """The files that are copied into the run's folder: its trained bots."""
    policies: Any = match.policies
    return {name: content for policy in policies for name, content in policy._files().items()}


def named_files(source: str | None, recipes: list[Any]) -> list[str]:
    """The parts of a game's source and of policies' recipes that may be names of files."""
    names = [source] if source and source.lower().endswith(".py") else []
    return names + [name for recipe in recipes for name in possible_files(recipe)]


def _folders_beside(run: Path) -> list[Path]:
    """Code in a project's folder is beside `first`, and beside `runs/first` too."""
    parent = run.resolve().parent
    return [parent, parent.parent] if parent.name == "runs" else [parent]


def _means_the_same(game: Game, key: str, stored: Any) -> bool:
    """Whether the stored value means the same, like one board under two names."""
    with suppress(InputError):
        return bool(game.settings.read(game.settings.flat() | {key: stored}) == game.settings)
    return False


def _setting_difference(key: str, old: Any, new: Any) -> str:
    if isinstance(old, dict) or isinstance(new, dict):
        return f"its setting {key} has another content"
    return f"its setting {key} is {old}, not {new}"
