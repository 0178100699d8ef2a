"""Boards: reading and checking their files, and where a roll can lead."""

import itertools
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any

from gameworks.games.gigantomaskmarade.names import MAX_PLAYERS, MAX_SQUARES
from gameworks.kit import InputError, read_toml, unknown

BUILT_IN = {path.stem: path for path in sorted((Path(__file__).parent / "boards").glob("*.toml"))}
SPECIALS = ("desert", "pause_pipi", "rendez_vous")
MAX_OPEN_SQUARES = MAX_SQUARES - MAX_PLAYERS

Ends = dict[tuple[int, int], int]
"""For each step, a bit for each square where the walks of one length that start with it end."""


@dataclass(frozen=True)
class Board:
    """Squares are numbered from 0. The houses come after them, in the order of their doors."""

    name: str = field(compare=False)
    squares: int
    edges: tuple[tuple[int, int], ...]
    tunnels: tuple[int, ...]
    desert: int
    pause_pipi: int
    rendez_vous: int
    doors: tuple[int, ...]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def card_squares(self) -> list[int]:
        taken = {*self.tunnels, self.desert, self.pause_pipi, self.rendez_vous}
        return [square for square in range(self.squares) if square not in taken]

    def steps(self, through_tunnels: bool) -> list[set[int]]:
        """Where one step leads from each square or house."""
        steps: list[set[int]] = [set() for _ in range(self.squares)]
        for one, other in self.edges:
            steps[one].add(other)
            steps[other].add(one)
        for tunnel in self.tunnels if through_tunnels else ():
            steps[tunnel] |= set(self.tunnels) - {tunnel}
        return steps + [{door} for door in self.doors]

    def reach(self, longest: int, tunnels: str) -> list[list[int]]:
        """`reach[n][s]`: a bit for each square where a walk of n steps from s can end.

        `tunnels` is the ruling on which steps may hop from tunnel to tunnel.
        """
        any_steps, edges = self.steps(through_tunnels=True), self.steps(through_tunnels=False)

        def may_still_hop(start: int, to: int) -> bool:
            return tunnels == "mid_move" or (tunnels == "one_hop" and to in edges[start])

        hopping, walking = _first_steps(any_steps), _first_steps(edges)
        reach = [[0] * len(edges)]
        for _ in range(longest):
            reach.append(
                [
                    _union(hopping, start, to)[0] & ~(1 << start)
                    for start, to in enumerate(any_steps)
                ]
            )
            hop_on, walk_on = _onward(hopping, any_steps), _onward(walking, edges)
            hopping = {
                step: (hop_on if may_still_hop(*step) else walk_on)(*step) for step in hopping
            }
            walking = {step: walk_on(*step) for step in walking}
        return reach


def _first_steps(steps: list[set[int]]) -> Ends:
    return {(start, to): 1 << to for start, targets in enumerate(steps) for to in targets}


def _onward(ends: Ends, steps: list[set[int]]) -> Callable[[int, int], int]:
    """Where these walks end if one more step comes before them, which they may not undo."""
    from_square = [_union(ends, square, targets) for square, targets in enumerate(steps)]

    def after(start: int, to: int) -> int:
        some, several = from_square[to]
        return several | (some & ~ends.get((to, start), 0))

    return after


def _union(ends: Ends, start: int, targets: set[int]) -> tuple[int, int]:
    """The squares that at least one of these first steps leads to, and that at least two do."""
    some = several = 0
    for to in targets:
        several |= some & ends[start, to]
        some |= ends[start, to]
    return some, several


def load_board(given: Any) -> Board:
    """From a built-in name, the path of a TOML file, or the content of one."""
    if isinstance(given, Board):
        return given
    if isinstance(given, Mapping):
        return _checked(given, "custom")
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"a board is one of {', '.join(BUILT_IN)}, or the path of a TOML file.")
    name = os.fspath(given).strip()
    if name.lower() in BUILT_IN:
        return _checked(read_toml(BUILT_IN[name.lower()]), name.lower())
    if not (set(name) & set("./\\") or os.path.isfile(name)):  # noqa: PTH113
        raise InputError(f"{unknown('board', name, BUILT_IN)} Or give the path of a TOML file.")
    content = read_toml(name)
    try:
        return _checked(content, Path(name).stem)
    except InputError as error:
        raise InputError(f"in {name}, {error}") from None


def _checked(content: Mapping[str, Any], name: str) -> Board:
    keys = [part.name for part in fields(Board)]
    given = {str(key).strip().lower().replace("-", "_"): value for key, value in content.items()}
    if len(given) < len(content):
        raise InputError("a key is given twice, in different letter case. Keep one.")
    for key in given:
        if key not in keys:
            raise unknown("key", key, keys)
    given = {"name": name, "tunnels": []} | given
    for key in keys:
        if key not in given:
            raise InputError(f"{key!r} is missing. A board needs: {', '.join(keys[1:])}.")
    count = given["squares"]
    if type(count) is not int or not 4 <= count <= MAX_OPEN_SQUARES:
        raise InputError(
            f"'squares' is {count!r}. Give a whole number from 4 to {MAX_OPEN_SQUARES}: "
            f"with the {MAX_PLAYERS} houses, the limit is {MAX_SQUARES}."
        )

    def squares(key: str, listed: Any) -> tuple[int, ...]:
        if not isinstance(listed, list | tuple):
            raise InputError(f"{key!r} needs a list of squares in brackets, not {listed!r}.")
        for square in listed:
            if type(square) is not int or not 0 <= square < count:
                raise InputError(f"{key!r} has {square!r}. Squares go from 0 to {count - 1}.")
        return tuple(listed)

    if not isinstance(given["edges"], list | tuple):
        raise InputError("'edges' needs lists of squares, such as [[0, 1, 2], [2, 0]].")
    edges = set()
    for chain in (squares("edges", chain) for chain in given["edges"]):
        pairs = [(min(pair), max(pair)) for pair in itertools.pairwise(chain)]
        if not pairs or any(one == other for one, other in pairs):
            raise InputError(f"the edge {list(chain)} must join two or more different squares.")
        edges.update(pairs)
    desert, pause_pipi, rendez_vous = (squares(key, [given[key]])[0] for key in SPECIALS)
    tunnels, doors = squares("tunnels", given["tunnels"]), squares("doors", given["doors"])
    board = Board(
        str(given["name"]), count, tuple(sorted(edges)), tuple(sorted(tunnels)),
        desert, pause_pipi, rendez_vous, doors,
    )  # fmt: skip
    _check_playable(board)
    return board


def _check_playable(board: Board) -> None:
    if len(board.doors) != MAX_PLAYERS:
        raise InputError(f"there are {len(board.doors)} doors. Give {MAX_PLAYERS}, one per house.")
    roles = [*board.tunnels, board.desert, board.pause_pipi, board.rendez_vous]
    for square in roles:
        if roles.count(square) > 1:
            raise InputError(f"square {square} is listed twice as a tunnel or special square.")
    if not board.card_squares:
        raise InputError("there are no card squares. Add squares, or remove tunnels.")
    steps, reached = board.steps(through_tunnels=True), [0]
    for square in reached:
        reached += steps[square].difference(reached)
    if apart := sorted(set(range(board.squares)).difference(reached)):
        raise InputError(
            f"the board is not connected: no way leads from square 0 to "
            f"{', '.join(map(str, apart))}. Add an edge."
        )
