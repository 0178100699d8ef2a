"""The configuration of one training run."""

from dataclasses import dataclass

from gameworks.engine.game import Game, without_position
from gameworks.policies.base import Policy
from gameworks.policies.constraints.policy import CardConstraints
from gameworks.policies.network.weights import Checkpoint


@dataclass(frozen=True)
class TrainingConfig:
    game: Game
    seed: int
    decisions: int = 0
    seconds: float = 0
    fallback: Policy | None = None
    """The policy for the decisions that are not among the game's `free_choices`."""
    opponent: Policy | None = None
    """A fixed opponent, in place of self-play."""
    initial_checkpoint: Checkpoint | None = None
    """The checkpoint to fine-tune."""
    constraints: CardConstraints | None = None
    """Constraints on the cards that it takes while it learns."""
    explored_cards: tuple[str, ...] = ()
    """Cards that have changed, and get forced exploration."""
    variants: tuple[Game, ...] = ()
    """If there are any, its rollouts rotate among these, in place of `game`."""
    width: int | None = None
    """Of a new network; by default it suits the length of the run. A starting bot keeps its own."""
    has_random_seed: bool = False

    def __post_init__(self) -> None:
        """A bot learns the whole game, even if it will play from a position."""
        object.__setattr__(self, "game", without_position(self.game))
        object.__setattr__(self, "variants", tuple(map(without_position, self.variants)))
