"""What a result rests on: the game, its settings, the policies and the seed."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from gameworks.engine.game import Game, changed_settings, setting_fields
from gameworks.engine.match import Match, Seatable
from gameworks.kit.settings import about

CELL = re.compile(r"cards\.[^.]+\.[^.]+")
MOST_CELLS = 8


@dataclass(frozen=True)
class Provenance:
    """Plain data, so that a stored run has it without its game."""

    game: str
    title: str
    players: int
    policies: list[str]
    seed: int
    alike: bool
    """Whether all seats play the same way, without which seats get no verdict."""
    changed: dict[str, str]
    rulings: dict[str, str]
    assumptions: dict[str, str]
    assumed_policies: list[str] = field(default_factory=list)
    """Those whose parameters are assumptions."""

    @classmethod
    def of(cls, match: Match) -> "Provenance":
        game = match.game
        values = {key: as_typed(value) for key, value in game.settings.flat().items()}
        basis = {key: about(leaf).basis for key, leaf in setting_fields(game).items()}
        distinct = {id(policy): policy for policy in match.policies}.values()
        return cls(
            game.name,
            game.title,
            game.players,
            [policy.name for policy in match.policies],
            match.seed,
            len(distinct) == 1 or len({policy._identity(game) for policy in distinct}) == 1,
            {key: values[key] for key in changed_settings(game) if not basis[key]},
            {key: value for key, value in values.items() if basis[key] == "ruling"},
            {key: value for key, value in values.items() if basis[key] == "assumption"},
            assumed_among(distinct),
        )

    @classmethod
    def among(cls, game: Game, policies: Sequence[Seatable], seed: int) -> "Provenance":
        """Of games that these policies play at one table or another. None of them is seated."""
        alone = cls.of(Match(game, policies[:1], seed))
        names = [policy.name for policy in policies]
        return replace(
            alone, policies=names, alike=not names[1:], assumed_policies=assumed_among(policies)
        )

    def heading(self, games: int) -> str:
        players = f"{self.players} player{'s' * (self.players > 1)}"
        played = f"{games:,} simulated game{'s' * (games > 1)}"
        return f"{self.title}, {players}: {played}, seed {self.seed}"

    def footnote(self) -> str:
        names = self.policies
        seated = f"{names[0]} at every seat" if len(set(names)) == 1 else "; ".join(names)
        lines = [f"Policies: {seated}."]
        for title, values in (
            ("Settings changed", self.changed),
            ("Rulings", self.rulings),
            ("Assumptions", self.assumptions),
        ):
            if values:
                lines.append(f"{title}: {'; '.join(in_brief(values))}.")
        if assumed := " and ".join(self.assumed_policies):
            lines.append(f"The parameters of {assumed} are assumptions.")
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        shown = ("game", "players", "policies", "seed", "changed", "rulings", "assumptions")
        return {name: getattr(self, name) for name in (*shown, "assumed_policies")}


def assumed_among(policies: Iterable[Seatable]) -> list[str]:
    return sorted({name for policy in policies for name in policy._assuming()})


def in_brief(values: Mapping[str, Any]) -> list[str]:
    """Each as `key=value`, but only the first few of many cells of a sheet."""
    cells = [key for key in values if CELL.fullmatch(key)]
    hidden = set(cells[MOST_CELLS - 1 :] if len(cells) > MOST_CELLS else ())
    shown = [f"{key}={as_typed(value)}" for key, value in values.items() if key not in hidden]
    return shown + [f"{len(hidden):,} more cells of the sheet"] * bool(hidden)


def as_typed(value: Any) -> str:
    """A setting's value as `--set` takes it."""
    return ",".join(map(as_typed, value)) if isinstance(value, tuple | list) else str(value)
