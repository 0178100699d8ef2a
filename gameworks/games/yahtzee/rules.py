"""Yahtzee's rules, with the forced joker."""

from gameworks import kit
from gameworks.games.yahtzee.settings import Settings
from gameworks.kit import Array, Dice, Int8, PerSeat, named


class Box(kit.Names):
    ONES, TWOS, THREES, FOURS, FIVES, SIXES = named(), named(), named(), named(), named(), named()
    THREE_OF_A_KIND, FOUR_OF_A_KIND, FULL_HOUSE = named(), named(), named()
    SMALL_STRAIGHT, LARGE_STRAIGHT, YAHTZEE, CHANCE = named(), named(), named(), named()


BOXES, UPPER_BOXES = range(len(Box)), 6


class Decision(kit.Names):
    BOX = kit.picks(Box, "{seat} fills the box for {pick}.")
    KEEP = kit.picks_some(range(1, 7), "{seat} keeps {pick}.", out_of=5)


class State(kit.State):
    settings: Settings
    dice: Dice = kit.dice(5)
    rolls_left: Int8
    filled: PerSeat[Array[bool]] = kit.array(Box)
    upper_total: PerSeat[Int8]
    scored_yahtzee: PerSeat[bool]


async def play(state: State) -> None:
    for _ in BOXES:
        for seat in range(state.players):
            kit.begin_turn(state, seat)
            kit.roll(state.dice)
            state.rolls_left = state.settings.rolls - 1
            while state.rolls_left:
                kept = await kit.choose_some(state, seat, Decision.KEEP, state.dice)
                state.rolls_left = state.rolls_left - 1 if len(kept) < len(state.dice) else 0
                kit.reroll(state.dice, keep=kept)
            fill(state, seat, await choose_box(state, seat))
    kit.best_score_wins(state)


async def choose_box(state: State, seat: int) -> int:
    filled = state.filled[seat]
    if is_joker(state.dice, filled):
        return await kit.choose(state, seat, Decision.BOX, joker_boxes(state.dice, filled))
    return await kit.choose(state, seat, Decision.BOX, (b for b in BOXES if not filled[b]))


def is_joker(dice: Dice, filled: Array[bool]) -> bool:
    return filled[Box.YAHTZEE] and dice.most_alike() == 5


def joker_boxes(dice: Dice, filled: Array[bool]) -> list[int]:
    """A joker must go in its own upper box, or else in a lower box, or else anywhere."""
    own, empty = Box.ONES + dice[0] - 1, [box for box in BOXES if not filled[box]]
    return [own] if own in empty else [box for box in empty if box >= UPPER_BOXES] or empty


def points(dice: Dice, box: int, joker: bool) -> int:
    if box < UPPER_BOXES:
        return (box + 1) * dice.count(box + 1)
    if box == Box.FULL_HOUSE:
        return 25 if joker or dice.sets(3) == dice.sets(2) == 1 else 0
    if box == Box.SMALL_STRAIGHT:
        return 30 if joker or dice.longest_run() >= 4 else 0
    if box == Box.LARGE_STRAIGHT:
        return 40 if joker or dice.longest_run() == 5 else 0
    if box == Box.YAHTZEE:
        return 50 if dice.most_alike() == 5 else 0
    alike = 3 if box == Box.THREE_OF_A_KIND else 4 if box == Box.FOUR_OF_A_KIND else 1
    return dice.total() if dice.most_alike() >= alike else 0


def fill(state: State, seat: int, box: int) -> None:
    joker = is_joker(state.dice, state.filled[seat])
    scored = points(state.dice, box, joker)
    state.filled[seat][box] = True
    state.score[seat] += scored
    if joker and state.scored_yahtzee[seat]:
        state.score[seat] += state.settings.yahtzee_bonus
    if box == Box.YAHTZEE:
        state.scored_yahtzee[seat] = scored > 0
    if box < UPPER_BOXES:
        if 0 < state.settings.upper_target - state.upper_total[seat] <= scored:
            state.score[seat] += state.settings.upper_bonus
        state.upper_total[seat] += scored
