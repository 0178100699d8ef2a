"""The course of a game: set-up, a turn, a landing."""

from collections.abc import Callable

from gameworks.games.gigantomaskmarade import cards, moves, peeking
from gameworks.games.gigantomaskmarade.names import (
    MAX_PLAYERS,
    MAX_SQUARES,
    NO_CARD,
    Action,
    Card,
    Decision,
    Event,
)
from gameworks.games.gigantomaskmarade.pieces import kick_others_home, lose, steal, take_mask
from gameworks.games.gigantomaskmarade.settings import Settings
from gameworks.games.gigantomaskmarade.state import State, draw_from_pile
from gameworks.games.gigantomaskmarade.tables import MAX_DECK, Tables
from gameworks.kit import (
    NONE,
    Array,
    Int8,
    Legal,
    Record,
    Seat,
    array,
    ask,
    begin_turn,
    fires,
    local,
    next_seat,
    tell,
)

WHOLE_TABLE = (Card.ECHANGE, Card.DOR2BOU, Card.RENDEZ_VOUS, Card.BOKADO, Card.MEZON)


class Houses(Record):
    squares: Array[Int8] = array(MAX_PLAYERS)


def setup(state: State) -> None:
    deal_cards(state)
    houses = local(Houses).squares
    for house in range(MAX_PLAYERS):
        houses[house] = state.tables.squares + house
    state.chance.shuffle(houses, MAX_PLAYERS)
    for seat in range(state.players):
        state.house[seat] = houses[seat]
        tell(state, Event.START, seat, state.house[seat])
        state.square[seat] = state.house[seat]
        state.first_house[seat] = state.house[seat] - state.tables.squares
        state.pieces[seat] = state.settings.start_pieces[seat]
    state.mask = state.settings.mask_starts
    tell(state, Event.TAKE_MASK, state.mask)
    start_turn(state, 0)


def deal_cards(state: State) -> None:
    tables = state.tables
    left = tables.deck_size
    for place in range(MAX_DECK):
        state.pile[place] = tables.deck[place]
    for square in range(MAX_SQUARES):
        state.card[square] = NO_CARD
    for square in tables.card_squares:
        state.card[square] = draw_from_pile(state, left, state.chance)
        left -= 1
    state.with_card.update(tables.card_squares)
    state.face_down.update(tables.card_squares)


def start_turn(state: State, seat: Seat) -> None:
    """Run to the first decision of this seat's turn, or of the next that is not missed."""
    while begin_turn(state, seat):
        if state.silence:
            keep_silent(state, seat)
        if state.must_miss[seat]:
            tell(state, Event.MISS_TURN, seat)
            state.must_miss[seat] = False
            seat = next_seat(state, seat)
        elif seat == state.mask:
            return ask(state, seat, Decision.TURN)
        else:
            return moves.roll(state, seat)
    return None


def keep_silent(state: State, seat: Seat) -> None:
    state.silence -= 1
    if seat != state.mask and state.chance.random() < state.settings.people.talk_chance[seat]:
        tell(state, Event.TALK, seat)
        lose(state, seat, 1)


def plans(state: State, legal: Legal) -> None:
    legal.add(Action.ROLL)
    legal.add(Action.PASS)
    if len(state.face_down):
        legal.add(Action.PEEK)


def follow_plan(state: State, seat: Seat, action: int) -> None:
    if action == Action.ROLL:
        moves.roll(state, seat)
    elif action == Action.PEEK:
        peeking.start_peeking(state, seat, 1)


def land(state: State, lander: Seat) -> None:
    square, state.arriving = state.square[lander], False
    meet(state, lander)
    if state.over:
        return
    effect = state.effect = uncover(state, lander, square)
    if effect == NO_CARD:
        return
    masked = state.mask == lander
    if masked and cannot_touch_the_mask(state.tables, effect, square):
        tell(state, Event.IMMUNE, lander)
    elif effect == Card.DE or (masked and mask_may_refuse(state.settings, effect)):
        ask(state, lander, Decision.ACCEPT)
    else:
        resolve(state, lander, accepted=True)


def meet(state: State, lander: Seat) -> None:
    if state.mask == lander:
        kick_others_home(state, lander)
    elif state.square[state.mask] == state.square[lander]:
        tell(state, Event.CAPTURE, lander, state.mask)
        state.captures += 1
        steal(state, thief=lander, victim=state.mask)
        take_mask(state, lander)


def uncover(state: State, lander: Seat, square: int) -> int:
    """The effect that the lander meets here, or NO_CARD."""
    card = state.card[square]
    if card == NO_CARD:
        special = state.tables.special[square]
        if special != NO_CARD:
            tell(state, Event.SPECIAL, lander, special)
        return special
    if square in state.face_down:
        tell(state, Event.TURN_OVER, lander, card)
    elif state.settings.rulings.face_up_cards == "spent":
        tell(state, Event.SPENT, lander, card)
        return NO_CARD
    else:
        tell(state, Event.FIND, lander, card)
    state.face_down.discard(square)
    return card


def cannot_touch_the_mask(tables: Tables, effect: int, square: int) -> bool:
    if tables.special[square] != NO_CARD:
        return effect != Card.RENDEZ_VOUS
    return effect == Card.AIE_AIE


def mask_may_refuse(settings: Settings, effect: int) -> bool:
    if settings.rulings.mask_refusal == "exempts_self" and effect in WHOLE_TABLE:
        return False
    return effect != Card.BLANK


def yes_or_no(state: State, legal: Legal) -> None:
    legal.add(Action.YES)
    legal.add(Action.NO)


def accept_or_refuse(state: State, lander: Seat, action: int) -> None:
    if action == Action.NO:
        tell(state, Event.REFUSE, lander, state.effect)
    resolve(state, lander, accepted=action == Action.YES)


def resolve(state: State, lander: Seat, accepted: bool) -> None:
    effect = state.effect
    is_card = state.card[state.square[lander]] != NO_CARD
    if accepted and is_card:
        state.fired[effect] += 1
    if accepted and (not is_card or fires(state, effect, lander)):
        cards.EFFECTS[effect](state, lander)
    if effect == Card.MASQUE and not state.over:
        peeking.hide_masque(state, lander)


# For each kind of decision: what the seat may do, and what comes of it
PHASES: dict[int, tuple[Callable[[State, Legal], None], Callable[[State, Seat, int], None]]] = {
    Decision.MOVE: (moves.within_reach, moves.walk),
    Decision.TURN: (plans, follow_plan),
    Decision.ACCEPT: (yes_or_no, accept_or_refuse),
    Decision.PEEK: (peeking.another_face_down_card, peeking.peek),
    Decision.TARGET: (cards.other_seats, cards.trampoline),
    Decision.NUDGE: (cards.one_step_or_none, cards.pouss1),
}
OPTIONS = {decision: offer for decision, (offer, _) in PHASES.items()}
STEPS = {decision: step for decision, (_, step) in PHASES.items()}


def legal(state: State, legal: Legal) -> None:
    OPTIONS[state.decision](state, legal)


def apply(state: State, action: int) -> None:
    seat, decision = state.seat, state.decision
    state.decision = NONE
    STEPS[decision](state, seat, action)
    if state.arriving:
        land(state, seat)
    if state.decision == NONE:  # nothing more was asked
        start_turn(state, next_seat(state, seat))
