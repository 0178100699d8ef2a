"""A game and its policies with something changed: a setting, the players, or a parameter."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from gameworks.analysis.shared.cycles import rotating
from gameworks.analysis.shared.measuring import Asked, Measured
from gameworks.engine.game import Game, as_game, checked_players, rules_of, setting_fields
from gameworks.engine.interval_options import IntervalOptions
from gameworks.engine.match import Match
from gameworks.files.errors import InputError, unknown
from gameworks.kit.settings import dotted
from gameworks.policies.base import Policy
from gameworks.policies.lookup import policies_by_seat, resolve
from gameworks.runs.arguments import seed_or_random
from gameworks.runs.provenance import Provenance, as_typed, summarise_settings

PARAMETER = re.compile(r"policy(?:_(?P<seat>\d{1,2}))?\.(?P<name>.+)")
SWAP = re.compile(r"policy(?:_(?P<seat>\d{1,2}))?")
"""Another policy, at one seat or at all."""


class Variants:
    """Makes matches that differ from one another only as asked, and share a seed."""

    def __init__(
        self,
        game: Any,
        policy: Any,
        seed: Any,
        options: IntervalOptions,
        adapting: bool = True,
        rotate: bool = False,
    ) -> None:
        self.options, self.rotate, self._adapting = options, rotate, adapting
        self.measures: Asked = {}
        self.game: Game = as_game(game)
        self.seed = seed_or_random(seed)
        given = policy if isinstance(policy, list | tuple) else [policy]
        self.policies = [resolve(self.game, each) for each in given]
        if adapting:
            self.policies = [each._for_variants() for each in self.policies]

    def by_key(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """The same values under dotted names, each of which is known."""
        flat = dotted(values, setting_fields(self.game))
        parameters = [f"policy.{name}" for p in self.policies for name in p._parameter_names()]
        known = list(dict.fromkeys(["players", *setting_fields(self.game), *parameters]))
        for key in flat:
            found = self._parameter(key)
            if (f"policy.{found['name']}" if found else key) not in known and not self.swap(key):
                raise unknown("setting", key, known)
        return flat

    def match(self, changes: Mapping[str, Any], seed: int | None = None) -> Match:
        settings = {
            key: value
            for key, value in changes.items()
            if not (self._parameter(key) or self.swap(key))
        }
        game = self.game.with_settings(settings) if settings else self.game
        policies = policies_by_seat(game, self.policies)
        for key in sorted(filter(self.swap, changes)):
            other = resolve(self.game, changes[key])
            for seat in self.swapped_seats(key, game.players):
                policies[seat] = other._for_variants() if self._adapting else other
        for key, value in changes.items():
            if found := self._parameter(key):
                policies = _with_parameter(policies, found["seat"], found["name"], value)
        match = Match(game, policies, self.seed if seed is None else seed, options=self.options)
        match = rotating(match) if self.rotate else match
        return Measured(match, self.measures) if self.measures else match

    def swap(self, key: str) -> re.Match[str] | None:
        return None if key in setting_fields(self.game) else SWAP.fullmatch(key)

    def swapped_seats(self, key: str, players: int) -> Sequence[int]:
        if not (seat := key.partition("_")[2]):
            return range(players)
        if int(seat) >= players:
            raise InputError(f"{key}: there is no seat {seat}. Give 0 to {players - 1}.")
        return [int(seat)]

    def check(self, key: str, value: Any) -> None:
        """Refuse a value that could not be played, whatever else were changed with it."""
        if found := self._parameter(key):
            _with_parameter(self.policies, None, found["name"], value)
        elif self.swap(key):
            resolve(self.game, value)
        elif key == "players":
            checked_players(rules_of(self.game), value)
        else:
            rules_of(self.game).settings.read(self.game.settings.flat() | {key: value})

    def as_understood(self, match: Match, changes: Mapping[str, Any]) -> dict[str, Any]:
        """The values as the game read them, and as a table's cell can hold them."""
        return {key: self._value_in(match, key, given) for key, given in changes.items()}

    def _value_in(self, match: Match, key: str, given: Any) -> Any:
        if key == "players":
            return match.game.players
        if self.swap(key):
            return resolve(self.game, given).name
        if self._parameter(key):
            return number_or_text(given)
        value = match.game.settings.flat()[key]
        if isinstance(value, tuple) and len(value) == 1:
            value = value[0]
        return value if isinstance(value, int | float) else as_typed(value)

    def provenance(self, match: Match, varied: Iterable[str]) -> Provenance:
        """What all the variants have in common."""
        whole, keys = Provenance.of(match), set(varied)
        names = [
            f"{p.name} ({p._in_variants})" if p._in_variants else p.name for p in self.policies
        ]
        common: dict[str, Any] = {
            part: {key: value for key, value in getattr(whole, part).items() if key not in keys}
            for part in ("changed", "rulings", "assumptions")
        }
        return replace(whole, policies=names, seed=self.seed, **common)

    def _parameter(self, key: str) -> re.Match[str] | None:
        return None if key in setting_fields(self.game) else PARAMETER.fullmatch(key)


def _with_parameter(
    policies: list[Policy], seat: str | None, name: str, value: Any
) -> list[Policy]:
    """Change a parameter at one seat, or at every seat whose policy has it."""
    seats = [n for n, policy in enumerate(policies) if name in policy._parameter_names()]
    if seat is not None and int(seat) not in seats:
        raise InputError(
            f"Seat {seat} has no policy with the parameter {name}. "
            f"Valid seats: {', '.join(map(str, seats))}."
        )
    seats = seats if seat is None else [int(seat)]
    changed = {each: each._with({name: value}) for each in {policies[n] for n in seats}}
    return [changed[policy] if n in seats else policy for n, policy in enumerate(policies)]


def number_or_text(value: Any) -> Any:
    text = as_typed(value).strip()
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text


def spelled_out(changes: Mapping[str, Any]) -> str:
    return ", ".join(summarise_settings(changes))
