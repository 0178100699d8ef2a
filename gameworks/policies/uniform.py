"""The `random` policy."""

from typing import Any

from gameworks.kit import Rng


def random(observation: Any, legal: Any, rng: Rng) -> int:
    """Picks any legal action, each as likely as the next."""
    return rng.choice(legal)
