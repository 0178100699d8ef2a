"""The set-up and the steps of a turn."""

from gameworks.games.blackout import options, rounds
from gameworks.games.blackout.names import (
    HAND_SIZE,
    WILD_PIPS,
    Action,
    Cause,
    Colour,
    Decision,
    Event,
)
from gameworks.games.blackout.options import between, one_of
from gameworks.games.blackout.state import State
from gameworks.games.blackout.tables import DECK_SIZE, WILD
from gameworks.games.blackout.tokens import (
    ask_together,
    blackout_together,
    grab,
    make_placer,
    most_tokens,
    share_out_monkeys,
)
from gameworks.kit import NONE, Legal, ask, begin_turn, fires, next_seat, tell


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
    """Shuffles first, so that equal ages end up in random order."""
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


def call_pips(state: State, roller: int, action: int) -> None:
    announce(state, 1 + action - Action.PIPS)


def announce(state: State, pips: int) -> None:
    """The number is known, and everybody watches the pawn."""
    tell(state, Event.WILD if state.wild else Event.ROLL, state.roller, pips)
    state.square = state.tables.square_at[state.square + pips]
    state.colour, state.topic = state.tables.colour[state.square], state.tables.topic[state.square]
    ask_together(state, 0, Decision.WATCH)


def watch(state: State, seat: int, action: int) -> None:
    grab(state, seat, action)
    if seat + 1 < state.players:
        ask(state, seat + 1, Decision.WATCH)
    else:
        land(state)


def land(state: State) -> None:
    colour = state.colour
    tell(state, Event.LAND, state.roller, state.square, colour)
    if colour != Colour.BLUE and state.movers:
        blackout_together(state, share_out_monkeys(state), Cause.FALSE_GRAB)
    if state.over or colour == Colour.START or not fires(state, colour, state.roller):
        return
    rounds.OPENINGS[colour](state)


def end_turn(state: State) -> None:
    if state.monkey_taken:
        make_placer(state, most_tokens(state))
    start_turn(state, next_seat(state, state.roller))


# For each kind of decision: what the seat may do, and what comes of it
PHASES = {
    Decision.PIPS: (between(Action.PIPS, Action.PIPS + WILD_PIPS - 1), call_pips),
    Decision.WATCH: (options.grab_or_hold, watch),
    Decision.ANSWER: (options.ways_to_answer, rounds.answer),
    Decision.ASK: (options.yet_to_speak, rounds.turn_to),
    Decision.QUESTION: (options.ways_to_ask, rounds.question),
    Decision.COMMAND: (between(Action.CONCERT, Action.MONKEY), rounds.command),
    Decision.FOLLOW: (options.right_or_wrong, rounds.follow),
    Decision.GRAB: (options.grab_or_hold, rounds.grab_a_monkey),
    Decision.RECITE: (options.right_or_wrong, rounds.recite),
    Decision.ADD: (one_of(Action.PLAIN, Action.EMBELLISHED), rounds.add),
    Decision.NAME: (options.other_seats, rounds.name),
}
OPTIONS = {decision: offer for decision, (offer, _) in PHASES.items()}
STEPS = {decision: step for decision, (_, step) in PHASES.items()}


def legal(state: State, legal: Legal) -> None:
    OPTIONS[state.decision](state, legal)


def apply(state: State, action: int) -> None:
    decision, state.decision = state.decision, NONE
    STEPS[decision](state, state.seat, action)
    if state.decision == NONE and not state.over:  # the step asked for nothing more
        end_turn(state)
