"""The course of a game: set-up, a turn, a move, a landing."""

from gameworks.games.gigantomaskmarade.cards import (
    hide_masque,
    peek,
    roll,
    start_peeking,
    take_effect,
    trampoline,
)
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
from gameworks.games.gigantomaskmarade.tables import Tables
from gameworks.kit import Legal, ask, begin_turn, fires, next_seat, tell

# The decision while none is pending. If it still stands after an action, the turn is over.
NONE = -1
WHOLE_TABLE = (Card.ECHANGE, Card.DOR2BOU, Card.RENDEZ_VOUS, Card.BOKADO, Card.MEZON)


def setup(state: State) -> None:
    deal_cards(state)
    for house in range(MAX_PLAYERS):
        state.house[house] = state.tables.squares + house
    state.chance.shuffle(state.house, MAX_PLAYERS)
    for seat in range(state.players):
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
    for place in range(left):
        state.pile[place] = tables.deck[place]
    for square in range(MAX_SQUARES):
        state.card[square] = NO_CARD
    for square in tables.card_squares:
        state.card[square] = draw_from_pile(state, left, state.chance)
        left -= 1
    state.with_card.update(tables.card_squares)
    state.face_down.update(tables.card_squares)


def start_turn(state: State, seat: int) -> None:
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
            return roll(state, seat)
    return None


def keep_silent(state: State, seat: int) -> None:
    state.silence -= 1
    if seat != state.mask and state.chance.random() < state.settings.people.talk_chance[seat]:
        tell(state, Event.TALK, seat)
        lose(state, seat, 1)


def legal(state: State, legal: Legal) -> None:
    seat, decision = state.seat, state.decision
    here, reach = state.square[seat], state.tables.reach
    if decision == Decision.MOVE:
        hand = state.hand[seat]
        for steps in range(max(state.roll - hand, 1), state.roll + hand + 1):
            legal.update(reach[steps][here])
        if seat == state.mask or len(legal) == 0:
            legal.add(Action.STAY)
    elif decision == Decision.TURN:
        legal.add(Action.ROLL)
        legal.add(Action.PASS)
        if len(state.face_down):
            legal.add(Action.PEEK)
    elif decision == Decision.ACCEPT:
        legal.add(Action.YES)
        legal.add(Action.NO)
    elif decision == Decision.TARGET:
        legal.add_range(Action.SEAT, state.players)
        legal.discard(Action.SEAT + seat)
    elif decision == Decision.NUDGE:
        legal.update(reach[1][here])
        legal.add(Action.STAY)
    else:
        legal.update(state.face_down)
        if state.last_peek >= 0:
            legal.discard(state.last_peek)


def apply(state: State, action: int) -> None:
    seat, decision = state.seat, state.decision
    state.decision = NONE
    if decision == Decision.PEEK:
        peek(state, seat, action)
    elif action < Action.SEAT:
        nudged = decision == Decision.NUDGE
        here, hand = state.square[seat], state.hand[seat]
        cards = 1 if nudged else pouss1_needed(state.tables, here, action, state.roll, hand)
        if cards:
            tell(state, Event.SPEND, seat, cards)
            state.hand[seat] -= cards
        land(state, seat, action)
    elif decision == Decision.ACCEPT:
        if action == Action.NO:
            tell(state, Event.REFUSE, seat, state.effect)
        resolve(state, seat, accepted=action == Action.YES)
    elif decision == Decision.TARGET:
        trampoline(state, seat, action - Action.SEAT)
    elif action == Action.ROLL:
        roll(state, seat)
    elif action == Action.PEEK:
        start_peeking(state, seat, 1)
    if state.decision == NONE:
        start_turn(state, next_seat(state, seat))


def pouss1_needed(tables: Tables, here: int, there: int, pips: int, hand: int) -> int:
    """The fewest cards that change the roll into one that leads there."""
    for cards in range(hand):
        if there in tables.reach[pips + cards][here]:
            return cards
        if cards < pips and there in tables.reach[pips - cards][here]:
            return cards
    return hand


def land(state: State, lander: int, square: int) -> None:
    tell(state, Event.LAND, lander, square)
    state.square[lander] = square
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


def meet(state: State, lander: int) -> None:
    if state.mask == lander:
        kick_others_home(state, lander)
    elif state.square[state.mask] == state.square[lander]:
        tell(state, Event.CAPTURE, lander, state.mask)
        state.captures += 1
        steal(state, thief=lander, victim=state.mask)
        take_mask(state, lander)


def uncover(state: State, lander: int, square: int) -> int:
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


def resolve(state: State, lander: int, accepted: bool) -> None:
    effect = state.effect
    is_card = state.card[state.square[lander]] != NO_CARD
    if accepted and is_card:
        state.fired[effect] += 1
    if accepted and (not is_card or fires(state, effect, lander)):
        take_effect(state, lander, effect)
    if effect == Card.MASQUE and not state.over:
        hide_masque(state, lander)
