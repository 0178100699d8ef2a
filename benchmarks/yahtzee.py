"""Yahtzee and a greedy bot, written as a new user would: with lists, sets and no care for speed."""

from gameworks import kit

UPPER_BOXES, UPPER_TARGET, UPPER_BONUS, YAHTZEE_BONUS = 6, 63, 35, 100


class Box(kit.Names):
    UPPER = kit.named(UPPER_BOXES, first=1)
    THREE_ALIKE = kit.named()
    FOUR_ALIKE = kit.named()
    FULL_HOUSE = kit.named()
    SMALL_STRAIGHT = kit.named()
    LARGE_STRAIGHT = kit.named()
    YAHTZEE = kit.named()
    CHANCE = kit.named()


class Decision(kit.Names):
    BOX = kit.picks(Box)
    PICK_UP = kit.picks(range(1, 7), optional=True)


class State(kit.State):
    dice: kit.Array[int] = kit.array(5)  # 0 for a die that was picked up
    throws_left: int
    used: kit.PerSeat[kit.Array[bool]] = kit.array(Box)
    upper_total: kit.PerSeat[int]
    earns_bonus: kit.PerSeat[bool]


async def play(state):
    for _ in range(len(Box)):
        for seat in range(state.players):
            kit.begin_turn(state, seat)
            state.dice[:] = 0
            throw(state)
            state.throws_left = 2
            while state.throws_left:
                await pick_up(state, seat)
                if 0 not in state.dice:
                    break
                throw(state)
                state.throws_left -= 1
            state.throws_left = 0
            write(state, seat, await kit.choose(state, seat, Decision.BOX, boxes(state, seat)))
    kit.best_score_wins(state)


async def pick_up(state, seat):
    while any(state.dice):
        face = await kit.choose(state, seat, Decision.PICK_UP, [die for die in state.dice if die])
        if face == kit.NONE:
            return
        state.dice[list(state.dice).index(face)] = 0


def throw(state):
    for place, die in enumerate(state.dice):
        if not die:
            state.dice[place] = 1 + state.chance.below(6)
    state.dice.sort()


def has_joker(table, seat):
    return table.used[seat][Box.YAHTZEE] and len(set(table.dice)) == 1


def boxes(state, seat):
    empty = [box for box in range(len(Box)) if not state.used[seat][box]]
    if has_joker(state, seat):
        matching = [box for box in empty if box == state.dice[0] - 1]
        return matching or [box for box in empty if box >= UPPER_BOXES] or empty
    return empty


def has_run(counts, length):
    return any(all(counts[start : start + length]) for start in range(7 - length))


def worth(dice, box, joker):
    counts = [list(dice).count(face) for face in range(1, 7)]
    if box < UPPER_BOXES:
        return (box + 1) * counts[box]
    if box == Box.FULL_HOUSE:
        return 25 if joker or (2 in counts and 3 in counts) else 0
    if box == Box.SMALL_STRAIGHT:
        return 30 if joker or has_run(counts, 4) else 0
    if box == Box.LARGE_STRAIGHT:
        return 40 if joker or has_run(counts, 5) else 0
    if box == Box.YAHTZEE:
        return 50 if 5 in counts else 0
    needed = 3 if box == Box.THREE_ALIKE else 4 if box == Box.FOUR_ALIKE else 1
    return sum(dice) if max(counts) >= needed else 0


def write(state, seat, box):
    joker = has_joker(state, seat)
    points = worth(state.dice, box, joker)
    state.score[seat] += points
    if joker and state.earns_bonus[seat]:
        state.score[seat] += YAHTZEE_BONUS
    if box < UPPER_BOXES:
        before = state.upper_total[seat]
        state.upper_total[seat] += points
        if before < UPPER_TARGET <= state.upper_total[seat]:
            state.score[seat] += UPPER_BONUS
    state.earns_bonus[seat] |= box == Box.YAHTZEE and points > 0
    state.used[seat][box] = True


Action = kit.actions_for(Decision)


def greedy(seen, legal, rng):
    """Stops at a straight or a full house, else collects one face, and takes the most points."""
    dice = seen.dice
    if seen.decision == Decision.BOX:
        joker = has_joker(seen, seen.seat)
        return max(kit.members(legal), key=lambda box: worth(dice, box, joker))
    patterns = Box.LARGE_STRAIGHT, Box.SMALL_STRAIGHT, Box.FULL_HOUSE
    wanted = [box for box in patterns if not seen.used[seen.seat][box]]
    if 0 not in dice and any(worth(dice, box, False) for box in wanted):
        return Action.PASS
    kept = max(range(1, 7), key=lambda face: (list(dice).count(face), face))
    others = [die for die in dice if die and die != kept]
    return Action.NUMBER + others[0] - 1 if others else Action.PASS


GAME = kit.Rules(
    name="yahtzee",
    players=range(1, 5),
    state=State,
    decisions=Decision,
    play=play,
    aim="score",
    bots={"greedy": greedy},
    default_policy="greedy",
)
