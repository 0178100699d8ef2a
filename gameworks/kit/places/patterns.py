"""What a seat's pieces make together: lines, connected groups, paths and majorities."""

from typing import Any

from gameworks.files.errors import InputError
from gameworks.kit.names import NONE
from gameworks.kit.places.lookups import check_place
from gameworks.kit.places.pieces import check_seat
from gameworks.kit.primitives import lowest_bit, not_inlined, unlikely

MAX_PATH_STEPS = 10_000_000


def longest_line(pieces: Any, seat: int, through: int = NONE) -> int:
    """The most places in a straight line, diagonals included, that all hold the seat's pieces.

    With `through`, only the lines through that place count, which is much quicker. That place
    counts as the seat's, so this also tells what a piece there would make.
    """
    check_seat(seat, pieces.players)
    if unlikely(pieces._way_count() == 0):
        raise InputError("Only the cells of a grid and the spaces of a track lie in lines.")
    if through != NONE:
        check_place(through, pieces._place_count())
        return _line_through(pieces, seat, through)
    longest = 0
    for place in range(pieces._place_count()):
        if pieces._has(place, seat):
            longest = max(longest, _line_through(pieces, seat, place))
    return longest


def _line_through(pieces: Any, seat: int, start: int) -> int:
    # Most ways lead to no piece of the seat's. Finding the others takes no branch, which is quick.
    ways = 0
    for way in range(pieces._way_count()):
        place = pieces._step(start, way)
        ways |= ((place != NONE) & pieces._has(max(place, 0), seat)) << way
    count: int = pieces._place_count()
    longest = length = 1
    last = NONE
    while ways:
        way = lowest_bit(ways)
        ways &= ways - 1
        length = length if way ^ 1 == last else 1  # opposite ways are one line
        last, place = way, pieces._step(start, way)
        while True:
            length, place = length + 1, pieces._step(place, way)
            if place == NONE or not pieces._has(place, seat) or length >= count:
                break
        longest = max(longest, length)
    return min(longest, count)  # a loop of a track has no end


def group(pieces: Any, seat: int, place: int) -> list[int]:
    """This place and all that the seat's pieces connect it to. Empty if it has none there."""
    check_seat(seat, pieces.players)
    if not pieces.count(place, seat):
        return [place][:0]
    return _group(pieces, seat, place, [False] * pieces._place_count())


def largest_group(pieces: Any, seat: int) -> int:
    """The number of places in the seat's largest connected group."""
    check_seat(seat, pieces.players)
    is_found, largest = [False] * pieces._place_count(), 0
    for place in range(pieces._place_count()):
        if pieces._has(place, seat) and not is_found[place]:
            largest = max(largest, len(_group(pieces, seat, place, is_found)))
    return largest


def _group(pieces: Any, seat: int, start: int, is_found: list[bool]) -> list[int]:
    found, done = [start], 0
    is_found[start] = True
    while done < len(found):
        for place in pieces._neighbours(found[done]):
            if pieces._has(place, seat) and not is_found[place]:
                is_found[place] = True
                found.append(place)
        done += 1
    return found


@not_inlined
def longest_path(pieces: Any, seat: int, blocked_by: Any = None) -> int:
    """The most places with the seat's pieces that one path can take, using none of them twice.

    A path along edges may cross itself. `blocked_by` is another field of pieces: a path may end
    where those belong to another seat, but does not go on from there.
    """
    check_seat(seat, pieces.players)
    count = pieces._place_count()
    # A depth-first search. The path has these places, and leaves each by a joint, beyond which
    # so many places have been tried.
    path, joints, tried, is_used = [0] * count, [0] * count, [0] * count, [False] * count
    is_found, longest, steps = [False] * count, 0, 0
    for first in range(count):
        if is_found[first] or not pieces._has(first, seat):
            continue
        members = _group(pieces, seat, first, is_found)
        most = len(members)
        for index in range(2 * most):
            start, end = members[index // 2], index % 2
            if index and not _may_start(pieces, seat, blocked_by, start, end):
                continue
            length, path[0], joints[0], tried[0] = 1, start, pieces._joint(start, end), 0
            is_used[start] = True
            while length:
                longest, last, steps = max(longest, length), length - 1, steps + 1
                if unlikely(steps > MAX_PATH_STEPS):
                    raise InputError(
                        "There are too many paths to find the longest: the limit is 10,000,000 "
                        "steps of search. Give the seats fewer pieces, or use kit.largest_group."
                    )
                joint = joints[last]
                beyond = pieces._beyond(joint)
                is_end = longest >= most or tried[last] == len(beyond)
                if is_end or _is_blocked(blocked_by, seat, joint):
                    is_used[path[last]] = False
                    length -= 1
                    continue
                place = beyond[tried[last]]
                tried[last] += 1
                if pieces._has(place, seat) and not is_used[place]:
                    near = pieces._joint(place, 0)
                    joints[length] = pieces._joint(place, 1) if near == joint else near
                    path[length], tried[length], is_used[place] = place, 0, True
                    length += 1
    return longest


def _may_start(pieces: Any, seat: int, blocked_by: Any, start: int, end: int) -> bool:
    """Except on a ring, a longest path along edges need not start where just two meet."""
    behind = pieces._joint(start, 1 - end)
    if behind == pieces._joint(start, end):
        return end == 0
    meeting = 0
    for place in pieces._beyond(behind):
        meeting += pieces._has(place, seat)
    return meeting != 2 or _is_blocked(blocked_by, seat, behind)


def _is_blocked(pieces: Any, seat: int, place: int) -> bool:
    if pieces is None:
        return False
    return place in pieces and not pieces._has(place, seat)


def majority(pieces: Any, places: Any) -> int:
    """The seat with the most pieces on these places together. NONE for a tie, or for no pieces."""
    leader, most = NONE, 0
    for seat in range(pieces.players):
        total = 0
        for place in places:
            total += pieces.count(place, seat)
        if total >= most:
            leader, most = seat if total > most else NONE, total
    return leader
