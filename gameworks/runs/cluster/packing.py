"""A task, packed for a worker that has Gameworks but none of the user's files."""

import pickle
import sys
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from gameworks.engine import catalog
from gameworks.engine.game import Game, rules_of
from gameworks.engine.match import Match
from gameworks.files.errors import GameworksError, InputError
from gameworks.runs.pickling import dumps
from gameworks.version import ENGINE_VERSION, __version__

Installation = tuple[list[str], dict[str, str]]
"""The games that travel by name, and all that does not travel and must match at both ends."""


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
    senders, content = pickle.loads(packed)
    for difference in differences(senders):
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


def installation(games: Sequence[Game]) -> Installation:
    names = sorted(
        {game.name for game in games if isinstance(catalog.portable(rules_of(game)), str)}
    )
    return names, _installed(names)


def differences(senders: Installation) -> Iterator[str]:
    names, theirs = senders
    for what, ours in _installed(names).items():
        if theirs[what] != ours:
            yield f"{what} ({ours}, not {theirs[what]})"


def _installed(games: Sequence[str]) -> dict[str, str]:
    return {
        "its version of Python": f"{sys.version_info.major}.{sys.version_info.minor}",
        "its version of Gameworks": __version__,
        "its version of the engine": str(ENGINE_VERSION),
        **{f"its version of {name}": str(catalog.find(name).version) for name in games},
    }
