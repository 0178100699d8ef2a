"""A task, packed for a worker that has Gameworks but none of the user's files."""

import pickle
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from gameworks.engine.match import Match
from gameworks.files.errors import GameworksError, InputError
from gameworks.runs.pickling import differences, dumps, installation


def pack(task: Any, matches: Sequence[Match]) -> bytes:
    games = list({id(match.game): match.game for match in matches}.values())
    try:
        content = dumps(task, games)
    except (TypeError, pickle.PicklingError, RecursionError) as error:
        raise InputError(
            f"The game or a policy cannot be sent to the cluster: {error}. Keep open files, locks "
            "and connections out of the variables that it uses."
        ) from error
    return pickle.dumps((installation(games), content))


@lru_cache(maxsize=8)
def unpack(packed: bytes) -> Any:
    sender, content = pickle.loads(packed)
    for difference in differences(sender):
        raise GameworksError(
            f"A worker differs from this machine in {difference}, so it might play other games. "
            "Install the same on the workers, and start them again."
        )
    try:
        return pickle.loads(content)
    except ImportError as error:
        raise GameworksError(
            f"A worker lacks a library that the game or a policy uses: {error}. Install it there."
        ) from error
