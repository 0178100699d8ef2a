"""Connect Four, with a bot that looks one move ahead."""

from gameworks import kit

WIDTH, HEIGHT, MIDDLE = 7, 6, 3
DIRECTIONS = ((1, 0), (0, 1), (1, 1), (-1, 1))


class Decision(kit.Names):
    COLUMN = kit.picks(range(WIDTH))


class State(kit.State):
    owner: kit.Array[kit.Array[kit.Seat]] = kit.array(WIDTH, HEIGHT)
    discs: kit.Array[int] = kit.array(WIDTH)  # in each column


async def play(state):
    for x in range(WIDTH):
        state.owner[x][:] = kit.NONE
    for move in range(WIDTH * HEIGHT):
        seat = move % 2
        kit.begin_turn(state, seat)
        x = await kit.choose(state, seat, Decision.COLUMN, with_room(state))
        wins = would_win(state, x, seat)
        state.owner[x][state.discs[x]] = seat
        state.discs[x] += 1
        if wins:
            kit.win(state, seat)
            return
    for seat in range(2):
        kit.win(state, seat)


def with_room(state):
    return [x for x in range(WIDTH) if state.discs[x] < HEIGHT]


def neighbours(table, x, dx, dy, seat):
    """The seat's discs in an unbroken line from the lowest free place of column x."""
    count = 0
    x, y = x + dx, table.discs[x] + dy
    while 0 <= x < WIDTH and 0 <= y < HEIGHT and table.owner[x][y] == seat:
        count, x, y = count + 1, x + dx, y + dy
    return count


def would_win(table, x, seat):
    for dx, dy in DIRECTIONS:
        if neighbours(table, x, dx, dy, seat) + neighbours(table, x, -dx, -dy, seat) >= 3:
            return True
    return False


def simple(seen, legal, rng):
    """Completes its own line, else stops the other seat's, else plays near the middle."""
    free = kit.members(legal)
    urgent = [x for x in free if would_win(seen, x, seen.seat)]
    urgent += [x for x in free if would_win(seen, x, 1 - seen.seat)]
    if urgent:
        return urgent[0]
    return min(free, key=lambda x: abs(x - MIDDLE) + 2.5 * rng.random())


GAME = kit.Rules(
    name="connect_four",
    players=range(2, 3),
    state=State,
    decisions=Decision,
    play=play,
    bots={"simple": simple},
)
