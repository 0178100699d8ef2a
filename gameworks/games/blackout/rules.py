"""The referee: set-up and the course of a turn. It asks, and hands out tokens."""

from gameworks.games.blackout import rounds
from gameworks.games.blackout.names import (
    HAND_SIZE,
    MAX_PLAYERS,
    WILD_PIPS,
    Action,
    Cause,
    Colour,
    Decision,
    Event,
)
from gameworks.games.blackout.state import State
from gameworks.games.blackout.tables import DECK_SIZE, WILD
from gameworks.games.blackout.tokens import (
    ask_together,
    blackout_together,
    grab,
    make_placer,
    most_tokens,
    race,
    share_out_monkeys,
)
from gameworks.kit import Legal, ask, begin_turn, fires, next_seat, tell

# The decision while none is pending. If it still stands after an action, the turn is over.
NONE = -1


def setup(state: State) -> None:
    deal_cards(state)
    line_up_by_age(state)
    for seat in range(state.players):
        state.score[seat] = state.settings.start_tokens[seat]
        state.pardons[seat] = state.settings.pardons[seat]
    state.placer = NONE
    make_placer(state, state.by_age[0])
    start_turn(state, 0)


def deal_cards(state: State) -> None:
    state.box.add_range(0, DECK_SIZE)
    for seat in range(state.players):
        for _ in range(HAND_SIZE):
            card = state.box[state.chance.below(len(state.box))]
            state.box.discard(card)
            kind = state.tables.card_object[card]
            state.cards[seat][kind] += 1
            state.owned[seat][kind] += state.tables.card_count[card]
            state.largest_pile[seat] = max(state.largest_pile[seat], state.cards[seat][kind])


def line_up_by_age(state: State) -> None:
    """Lots are drawn first, so that they decide between equals."""
    age, line = state.tables.age, state.by_age
    for seat in range(state.players):
        line[seat] = seat
    state.chance.shuffle(line, state.players)
    for unsorted in range(1, state.players):
        place = unsorted
        while place and age[line[place]] < age[line[place - 1]]:
            line[place], line[place - 1] = line[place - 1], line[place]
            place -= 1
    for rank in range(state.players):
        state.age_rank[line[rank]] = rank


def start_turn(state: State, seat: int) -> None:
    if not begin_turn(state, seat):
        return
    pips = state.tables.die[state.chance.below(state.tables.faces)]
    state.roller, state.wild, state.monkey_taken = seat, pips == WILD, False
    if state.wild:
        ask(state, seat, Decision.PIPS)
    else:
        announce(state, pips)


def announce(state: State, pips: int) -> None:
    """The number is known, and everybody watches the pawn."""
    tell(state, Event.WILD if state.wild else Event.ROLL, state.roller, pips)
    state.square = state.tables.square_at[state.square + pips]
    state.colour, state.topic = state.tables.colour[state.square], state.tables.topic[state.square]
    ask_together(state, 0, Decision.WATCH)


def land(state: State) -> None:
    colour = state.colour
    tell(state, Event.LAND, state.roller, state.square, colour)
    if colour != Colour.BLUE and state.movers:
        blackout_together(state, share_out_monkeys(state), Cause.FALSE_GRAB)
    if state.over or colour == Colour.START or not fires(state, colour, state.roller):
        return
    if colour == Colour.BLUE:
        race(state, Cause.SLOW)
    elif colour == Colour.YELLOW:
        rounds.start_questions(state)
    elif colour == Colour.RED:
        rounds.start_concert(state)
    elif colour == Colour.GREEN:
        rounds.start_list(state)
    else:
        rounds.start_nickname(state)


def end_turn(state: State) -> None:
    if state.monkey_taken:
        make_placer(state, most_tokens(state))
    start_turn(state, next_seat(state, state.roller))


def legal(state: State, legal: Legal) -> None:
    decision = state.decision
    if decision == Decision.WATCH or decision == Decision.GRAB:
        legal.add_range(Action.TICK, Action.HOLD + 1)
    elif decision == Decision.FOLLOW or decision == Decision.RECITE:
        legal.add(Action.CORRECT)
        legal.add(Action.WRONG)
    elif decision == Decision.ADD:
        legal.add(Action.PLAIN)
        legal.add(Action.EMBELLISHED)
    elif decision == Decision.COMMAND:
        legal.add_range(Action.CONCERT, Action.MONKEY + 1 - Action.CONCERT)
    elif decision == Decision.ANSWER:
        legal.add(Action.CORRECT)
        legal.add_range(Action.NO_MONKEY, Action.SLIP + 1 - Action.NO_MONKEY)
    elif decision == Decision.QUESTION:
        legal.add(Action.CORRECT)
        legal.add(Action.WRONG_NAME)
        legal.add(Action.SLIP)
        if state.speakers > 1:
            legal.add(Action.REPEAT)
    elif decision == Decision.PIPS:
        legal.add_range(Action.PIPS, WILD_PIPS)
    else:
        legal.add_range(Action.SEAT, state.players)
        barred = state.has_spoken if decision == Decision.ASK else 1 << state.seat
        for seat in range(MAX_PLAYERS):
            if barred >> seat & 1:
                legal.discard(Action.SEAT + seat)


def apply(state: State, action: int) -> None:
    seat, decision = state.seat, state.decision
    state.decision = NONE
    if decision == Decision.WATCH or decision == Decision.GRAB:
        grab(state, seat, action)
        if seat + 1 < state.players:
            ask(state, seat + 1, decision)
        elif decision == Decision.WATCH:
            land(state)
        else:
            race(state, Cause.SLOW_CONCERT)
    elif decision == Decision.FOLLOW:
        rounds.follow(state, seat, action)
    elif decision == Decision.RECITE:
        rounds.recite(state, seat, action)
    elif decision == Decision.ADD:
        rounds.add(state, seat, action)
    elif decision == Decision.COMMAND:
        rounds.command(state, seat, action)
    elif decision == Decision.ANSWER:
        rounds.answer(state, seat, action)
    elif decision == Decision.ASK:
        rounds.turn_to(state, seat, action - Action.SEAT)
    elif decision == Decision.QUESTION:
        rounds.question(state, seat, action)
    elif decision == Decision.PIPS:
        announce(state, 1 + action - Action.PIPS)
    else:
        rounds.name(state, seat, action - Action.SEAT)
    if state.decision == NONE and not state.over:
        end_turn(state)
