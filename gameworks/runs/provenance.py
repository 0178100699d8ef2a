"""What produced a result: the game, its settings, the policies and the seed."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from gameworks.engine.game import Game, changed_settings, has_secrets, setting_fields, start_of
from gameworks.engine.interval_options import DEFAULT_CONFIDENCE, IntervalOptions
from gameworks.engine.match import Match, PolicyProtocol
from gameworks.kit.settings import setting_info
from gameworks.output.display import counted

CELL = re.compile(r"[^.]+(\.[^.]+){2,3}")
MAX_CELLS = 8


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
    """The policies whose parameters are assumptions."""
    draws: int = 0
    drawn: dict[str, str] = field(default_factory=dict)
    """Whose parameters are drawn, and whether from a calibration or from the prior."""
    position: str = ""
    """The position from which the games start, in words."""
    confidence: float = DEFAULT_CONFIDENCE
    """The level of the result's intervals."""

    @classmethod
    def of(cls, match: Match) -> "Provenance":
        game = match.game
        values = {key: as_typed(value) for key, value in game.settings.flat().items()}
        basis = {key: setting_info(leaf).basis for key, leaf in setting_fields(game).items()}
        distinct = {id(policy): policy for policy in match.policies}.values()
        return cls(
            game.name,
            game.title,
            game.players,
            [policy.name for policy in match.policies],
            match.seed,
            len(distinct) == 1 or len({policy._fingerprint(game) for policy in distinct}) == 1,
            {key: values[key] for key in changed_settings(game) if not basis[key]},
            {key: value for key, value in values.items() if basis[key] == "ruling"},
            {key: value for key, value in values.items() if basis[key] == "assumption"},
            position=start.in_words(has_secrets(game)) if (start := start_of(game)) else "",
        ).with_assumptions(distinct, match.options)

    def with_assumptions(
        self, policies: Iterable[PolicyProtocol], options: IntervalOptions
    ) -> "Provenance":
        """With what is assumed of these policies, what is drawn, and the confidence level."""
        policies = list(policies)
        draws = options.draws_for(policies)
        drawn = {
            each.who: "a calibration" if each.held else "the prior"
            for each in draws.among(policies)
        }
        assumed = assumed_among(policies)
        return replace(
            self,
            assumed_policies=assumed,
            draws=draws.count if drawn else 0,
            drawn=drawn,
            confidence=options.confidence,
        )

    @property
    def no_verdict_reason(self) -> str:
        """Why the seats get no verdict, if they get none."""
        if self.position:
            return "The games start from a position"
        return "" if self.alike else "The policies differ"

    @property
    def on_draws(self) -> str:
        sources = [
            f"from {source} for {', '.join(who for who in self.drawn if self.drawn[who] == source)}"
            for source in dict.fromkeys(self.drawn.values())
        ]
        return (
            f"The games take turns among {self.draws:,} draws of the parameters: "
            f"{'; '.join(sources)}. Each interval includes the spread between the draws."
        )

    @classmethod
    def among(
        cls, game: Game, policies: Sequence[PolicyProtocol], seed: int, options: IntervalOptions
    ) -> "Provenance":
        """For games that these policies play in various line-ups. It compiles none of them."""
        alone = cls.of(Match(game, policies[:1], seed, options=options))
        names = [policy.name for policy in policies]
        return replace(alone, policies=names, alike=not names[1:]).with_assumptions(
            policies, options
        )

    def heading(self, games: int) -> str:
        players = counted(self.players, "player")
        played = counted(games, "simulated game")
        return f"{self.title}, {players}: {played}, seed {self.seed}"

    def footnote(self) -> str:
        names = self.policies
        seated = f"{names[0]} at every seat" if len(set(names)) == 1 else "; ".join(names)
        lines = [*filter(None, [self.position]), f"Policies: {seated}."]
        for title, values in (
            ("Settings changed", self.changed),
            ("Rulings", self.rulings),
            ("Assumptions", self.assumptions),
        ):
            if values:
                lines.append(f"{title}: {'; '.join(summarise_settings(values))}.")
        if assumed := " and ".join(self.assumed_policies):
            lines.append(f"The parameters of {assumed} are assumptions.")
        if self.draws:
            lines.append(self.on_draws)
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        shown = ("game", "players", "policies", "seed", "changed", "rulings", "assumptions")
        optional = [name for name in ("draws", "drawn", "position") if getattr(self, name)]
        level = {} if self.confidence == DEFAULT_CONFIDENCE else {"confidence": self.confidence}
        return {
            name: getattr(self, name) for name in (*shown, "assumed_policies", *optional)
        } | level


def assumed_among(policies: Iterable[PolicyProtocol]) -> list[str]:
    return sorted({name for policy in policies for name in policy._assumed_policies()})


def summarise_settings(values: Mapping[str, Any]) -> list[str]:
    """Each as `key=value`, but only the first few of many cells of a sheet."""
    cells = [key for key in values if CELL.fullmatch(key)]
    hidden = set(cells[MAX_CELLS - 1 :] if len(cells) > MAX_CELLS else ())
    shown = [f"{key}={as_typed(value)}" for key, value in values.items() if key not in hidden]
    if hidden:
        shown.append(f"{len(hidden):,} more cells of the sheet")
    return shown


def as_typed(value: Any) -> str:
    """A setting's value as `--set` takes it."""
    return ",".join(map(as_typed, value)) if isinstance(value, tuple | list) else str(value)
