"""Can't Stop for one player, who finishes three columns in as few turns as possible."""

from gameworks import kit

COLUMNS, MIDDLE, MARKERS, TO_FINISH = 11, 5, 3, 3


class Column(kit.Names):
    SUM = kit.named(COLUMNS, first=2)


class Decision(kit.Names):
    PAIR = kit.picks(Column)  # the other two dice then move too, if they can
    AGAIN = kit.picks(bool)


class State(kit.State):
    dice: kit.Array[int] = kit.array(4)
    saved: kit.PerSeat[kit.Array[int]] = kit.array(Column)
    at_risk: kit.Array[int] = kit.array(Column)
    finished: kit.Array[bool] = kit.array(Column)
    finished_count: kit.PerSeat[int]


async def play(state):
    while state.finished_count[0] < TO_FINISH:
        kit.begin_turn(state, 0)
        state.score[0] += 1
        while roll(state):
            column = await kit.choose(state, 0, Decision.PAIR, pairs(state))
            advance(state, column)
            if not await kit.choose(state, 0, Decision.AGAIN):
                save(state)
                break
        state.at_risk[:] = 0
    kit.win(state, 0)


def steps_left(table, column):
    length = 13 - 2 * abs(column - MIDDLE)
    return length - table.saved[0][column] - table.at_risk[column]


def markers_used(table):
    return sum(steps > 0 for steps in table.at_risk)


def is_open(state, column):
    has_marker = state.at_risk[column] > 0 or markers_used(state) < MARKERS
    return has_marker and steps_left(state, column) > 0


def pairs(state):
    columns = [state.dice[a] + state.dice[b] - 2 for a in range(3) for b in range(a + 1, 4)]
    return [column for column in columns if is_open(state, column)]


def roll(state):
    """Whether some pair of the new dice can move."""
    for die in range(4):
        state.dice[die] = 1 + state.chance.below(6)
    state.dice.sort()
    return len(pairs(state)) > 0


def other_pair(table, column):
    return sum(table.dice) - (column + 2) - 2


def advance(state, column):
    other = other_pair(state, column)
    state.dice[:] = 0
    state.at_risk[column] += 1
    if is_open(state, other):
        state.at_risk[other] += 1


def save(state):
    for column in range(COLUMNS):
        state.finished[column] = steps_left(state, column) == 0
        state.saved[0][column] += state.at_risk[column]
    state.finished_count[0] = sum(state.finished)


Action = kit.actions_for(Decision)


def step_value(column, needs_marker):
    return 6 - abs(column - MIDDLE) - (6 if needs_marker else 0)


def pair_value(seen, column):
    other, is_new = other_pair(seen, column), seen.at_risk[column] == 0
    value = step_value(column, is_new)
    if other == column:
        return value + step_value(column, False) if steps_left(seen, column) > 1 else value
    other_is_new = seen.at_risk[other] == 0
    if steps_left(seen, other) == 0 or (other_is_new and markers_used(seen) + is_new >= MARKERS):
        return value
    return value + step_value(other, other_is_new)


def danger(seen):
    marked = [column for column in range(COLUMNS) if seen.at_risk[column]]
    total = sum((1 + seen.at_risk[column]) * (1 + abs(column - MIDDLE)) for column in marked)
    if len(marked) == MARKERS:
        odd = sum(column % 2 for column in marked)
        total += 2 if odd == MARKERS else -2 if odd == 0 else 0
        if marked[-1] <= MIDDLE or marked[0] >= MIDDLE:
            total += 4
    return total


def rule_of_28(seen, legal, rng):
    """Michael Keller's rule for when to stop, with Glenn and Aloisi's values for the moves."""
    if seen.decision == Decision.PAIR:
        return max(kit.members(legal), key=lambda column: pair_value(seen, column))
    at_the_top = sum(steps_left(seen, column) == 0 for column in range(COLUMNS))
    return Action.YES if at_the_top < TO_FINISH and danger(seen) < 28 else Action.NO


GAME = kit.Rules(
    name="cant_stop",
    players=range(1, 2),
    state=State,
    decisions=Decision,
    play=play,
    aim="score",
    low_score_leads=True,
    bots={"rule_of_28": rule_of_28},
    default_policy="rule_of_28",
)
