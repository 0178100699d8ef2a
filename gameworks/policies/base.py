"""What every policy has."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from gameworks.engine.draws import Uncertainty
from gameworks.engine.game import Game, rules_of
from gameworks.engine.seating import SeatedPolicy
from gameworks.engine.user_code.fingerprint import Fingerprint, users_fingerprint
from gameworks.files.errors import InputError
from gameworks.kit.settings import Options

P = TypeVar("P", bound=Options)


class Policy(ABC):
    """A way to play, made by `gw.policy` or `gw.mix`. Its `name` appears in results."""

    name: str

    _recipe: Any = None
    """Plain data from which `resolve` makes it again; None if it exists only in this process."""

    _playouts = 0
    """Its budget for a decision, if it searches."""

    _in_variants = ""
    """A note for results that compare variants of a game, such as whether it was retrained."""

    @abstractmethod
    def _seat(self, game: Game, compiled: bool) -> Sequence[SeatedPolicy]:
        """A seated policy for each kind of decision."""

    def _fingerprint(self, game: Game) -> Fingerprint:
        """Covers all that decides its actions, apart from Gameworks' own code."""
        return users_fingerprint(self.name)

    @property
    def _parts(self) -> list["Policy"]:
        """The policies that it is made of."""
        return []

    def _uncertainties(self) -> list[Uncertainty]:
        """The uncertainty in the parameters of its parts."""
        return [each for part in self._parts for each in part._uncertainties()]

    def _check_fit(self, game: Game) -> None:  # noqa: B027
        """Say so if it was made for other rules or settings."""

    def _files(self) -> dict[str, bytes]:
        """The files that its recipe names. A stored run keeps a copy of each."""
        return {}

    def _for_variants(self) -> "Policy":
        """The form of this policy to use when variants of a game are compared."""
        return self

    def _from_another_seed(self, step: int) -> "Policy":
        """The same policy trained again, if it trains itself."""
        return self

    def _parameter_names(self) -> list[str]:
        return []

    def _assumed_policies(self) -> set[str]:
        """The names of its parts whose parameters are assumptions."""
        return {name for part in self._parts for name in part._assumed_policies()}

    def _with(self, values: Mapping[str, Any]) -> "Policy":
        """This policy with some of its parameters changed."""
        return self

    def __repr__(self) -> str:
        return f"<policy {self.name}>"


def chosen_values(parameters: Options) -> dict[str, Any]:
    """A built-in policy's parameters that differ from their defaults.

    Text parameters are left out. They name a file or a policy, which is hashed by its content.
    """
    values = parameters.flat()
    return {
        key: values[key]
        for key, field in sorted(parameters.leaves())
        if field.annotation is not str and values[key] != field.default
    }


def policy_spec(name: str, values: Mapping[str, Any]) -> str:
    """`NAME:key=value,...`"""

    def text(value: Any) -> str:
        return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)

    pairs = ",".join(f"{key}={text(value)}" for key, value in values.items())
    return f"{name}:{pairs}" if pairs else name


def with_values(typed: str, values: Mapping[str, Any]) -> str:
    """What to type for a policy, with more parameters."""
    extra = policy_spec("", values).removeprefix(":")
    return f"{typed}{',' if '=' in typed else ':'}{extra}" if extra else typed


def at_free_choices(
    game: Game, player: SeatedPolicy, others: Sequence[SeatedPolicy]
) -> list[SeatedPolicy]:
    """`player` takes the free choices, and `others` the decisions that stand for skill or luck."""
    free = rules_of(game).free_choices or list(game.decisions)
    return [player if kind in free else others[n] for n, kind in enumerate(game.decisions)]


def own_parameters(name: str, kind: type[P], values: Mapping[str, Any]) -> tuple[P, dict[str, Any]]:
    """This policy's own parameters, and the values that are left for the policy that it wraps."""
    own_values = {key: value for key, value in values.items() if key in kind.model_fields}
    try:
        return kind.read(own_values, "parameter"), {
            k: v for k, v in values.items() if k not in own_values
        }
    except InputError as error:
        raise InputError(f"Policy {name}: {error}") from None
