"""The round that is played on a square of each colour.

Each function takes one step. A round goes on as long as its steps `ask` for another decision.
"""

from gameworks.games.blackout import story
from gameworks.games.blackout.names import (
    LONGEST_ROUND,
    NICKNAME_CARDS,
    Action,
    Cause,
    Colour,
    Decision,
    Event,
)
from gameworks.games.blackout.state import State
from gameworks.games.blackout.tokens import ask_together, blackout, blackout_together, grab, race
from gameworks.kit import ask, fires, tell

# Blue: the grabs were made while the pawn moved


def judge_the_race(state: State) -> None:
    race(state, Cause.SLOW)


# Yellow: questions


def start_questions(state: State) -> None:
    state.speakers = state.has_spoken = 0
    call_on(state, state.roller)


def call_on(state: State, seat: int) -> None:
    state.speakers += 1
    state.has_spoken |= 1 << seat
    tell(state, Event.ADD_UP, seat, state.cards[seat][state.topic], state.topic)
    ask(state, seat, Decision.ANSWER)


def answer(state: State, seat: int, action: int) -> None:
    if action != Action.NO_MONKEY:
        state.monkey_taken = True
    if action != Action.CORRECT:
        misspeak(state, seat, action)
        return
    tell(state, Event.ANSWER, seat, state.owned[seat][state.topic])
    if state.speakers == state.players - 1:
        tell(state, Event.LAST_MONKEY, seat)
    else:
        ask(state, seat, Decision.ASK)


def turn_to(state: State, seat: int, action: int) -> None:
    other = action - Action.SEAT
    tell(state, Event.ASK, seat, other)
    state.asked = other
    ask(state, seat, Decision.QUESTION)


def question(state: State, seat: int, action: int) -> None:
    if action == Action.CORRECT:
        call_on(state, state.asked)
    else:
        misspeak(state, seat, action)


def misspeak(state: State, seat: int, action: int) -> None:
    blackout(state, seat, Cause.NO_MONKEY + action - Action.NO_MONKEY)


# Red: the concert


def start_concert(state: State) -> None:
    state.commands = 0
    ask(state, state.roller, Decision.COMMAND)


def command(state: State, conductor: int, action: int) -> None:
    state.command = action
    state.commands += 1
    if action == Action.MONKEY:
        ask_together(state, 0, Decision.GRAB)
        return
    if action != Action.BARE_MONKEY:
        tell(state, Event.CONCERT + action - Action.CONCERT, conductor, story.instrument(state))
    ask_together(state, follower_after(state, -1), Decision.FOLLOW)


def follower_after(state: State, seat: int) -> int:
    return seat + 1 + (seat + 1 == state.roller)


def follow(state: State, seat: int, action: int) -> None:
    state.movers |= (action == Action.WRONG) << seat
    if follower_after(state, seat) < state.players:
        ask(state, follower_after(state, seat), Decision.FOLLOW)
    elif state.movers:
        if state.command == Action.BARE_MONKEY:
            state.monkey_taken = True
        cause = Cause.MISSED_SWITCH + state.command - Action.CONCERT
        blackout_together(state, state.movers, cause)
    elif state.commands == LONGEST_ROUND:
        tell(state, Event.GIVE_UP, state.roller)
    else:
        ask(state, state.roller, Decision.COMMAND)


def grab_a_monkey(state: State, seat: int, action: int) -> None:
    grab(state, seat, action)
    if seat + 1 < state.players:
        ask(state, seat + 1, Decision.GRAB)
    else:
        race(state, Cause.SLOW_CONCERT)


# Green: the list


def start_list(state: State) -> None:
    tell(state, Event.OPEN_LIST, state.roller, state.topic)
    state.items = state.embellished = 0
    ask(state, state.roller, Decision.RECITE)


def recite(state: State, seat: int, action: int) -> None:
    if action == Action.CORRECT:
        ask(state, seat, Decision.ADD)
    else:
        blackout(state, seat, Cause.FORGOT, story.forgotten_item(state))


def add(state: State, seat: int, action: int) -> None:
    embellished = action == Action.EMBELLISHED
    tell(state, Event.EMBELLISH if embellished else Event.ADD, seat, story.item(state, state.items))
    state.items += 1
    state.embellished += embellished
    if state.items == LONGEST_ROUND:
        tell(state, Event.GIVE_UP, seat)
    else:
        ask(state, seat - 1 if seat else state.players - 1, Decision.RECITE)


# Orange: nicknames


def start_nickname(state: State) -> None:
    roller = state.roller
    if state.nicknames_taken == state.settings.nicknames:
        tell(state, Event.NO_NICKNAME, roller)
    elif state.met_orange[roller]:
        ask(state, roller, Decision.NAME)
    else:
        state.met_orange[roller] = True
        take_nickname(state, roller)


def name(state: State, seat: int, action: int) -> None:
    other = action - Action.SEAT
    tell(state, Event.NAME, seat, other)
    take_nickname(state, other)


def take_nickname(state: State, seat: int) -> None:
    if fires(state, NICKNAME_CARDS, state.roller):
        tell(state, Event.NICKNAME, seat, story.nickname(state))
        state.nicknames[seat] += 1
        state.nicknames_taken += 1


OPENINGS = {
    Colour.BLUE: judge_the_race,
    Colour.YELLOW: start_questions,
    Colour.RED: start_concert,
    Colour.GREEN: start_list,
    Colour.ORANGE: start_nickname,
}
