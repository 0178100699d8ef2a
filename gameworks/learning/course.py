"""The configuration of one training run."""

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
    """The policy for the decisions that are not among the game's `free_choices`."""
    rival: Policy | None = None
    """A fixed opponent, in place of self-play."""
    start: Weights | None = None
    """The checkpoint to fine-tune."""
    orders: Orders | None = None
    """Constraints on the cards that it takes while it learns."""
    curious: tuple[str, ...] = ()
    """Cards that have changed, and get forced exploration."""
    variants: tuple[Game, ...] = ()
    """If there are any, its rollouts rotate among these, in place of `game`."""

    def __post_init__(self) -> None:
        """A bot learns the whole game, even if it will play from a position."""
        object.__setattr__(self, "game", from_the_beginning(self.game))
        object.__setattr__(self, "variants", tuple(map(from_the_beginning, self.variants)))
