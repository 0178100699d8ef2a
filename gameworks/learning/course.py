"""What a bot is to learn, and for how long."""

from dataclasses import dataclass

from gameworks.engine.game import Game, from_the_beginning
from gameworks.policies.base import Policy
from gameworks.policies.network.weights import Weights
from gameworks.policies.steering.orders import Orders


@dataclass(frozen=True)
class Course:
    game: Game
    seed: int
    decisions: int = 0
    seconds: float = 0
    others: Policy | None = None
    """It takes the decisions that are no free choice."""
    rival: Policy | None = None
    start: Weights | None = None
    orders: Orders | None = None
    """Those under which it learns."""
    curious: tuple[str, ...] = ()
    """Cards that it now and then takes against its judgement, since they have changed."""
    variants: tuple[Game, ...] = ()
    """If there are any, it plays these by turns, and not `game` itself."""

    def __post_init__(self) -> None:
        """A bot learns the whole game, also where it will play on from a position."""
        object.__setattr__(self, "game", from_the_beginning(self.game))
        object.__setattr__(self, "variants", tuple(map(from_the_beginning, self.variants)))
