"""The rules of Love Letter."""

from gameworks import kit
from gameworks.kit import NONE, PerSeat, Pile, Seat, choose, draw, move, picks, pile, reveal

Card = kit.cards("cards.csv")


class Settings(kit.Settings):
    tokens: int = kit.setting(0, "Rounds to win; 0 is 7, 5 or 4 for 2, 3 or 4.", low=0, high=100)


class Decision(kit.Names):
    PLAY = picks(Card, "{seat} plays the {pick}.")
    TARGET = picks(Seat, "{seat} picks {pick}.", if_any=True)
    GUESS = picks(Card, "{seat} names the {pick}.")


class State(kit.State):
    settings: Settings
    deck: Pile = pile(seen_by="nobody")
    aside: Pile = pile(seen_by="nobody")
    face_up: Pile = pile(seen_by="all")
    hand: PerSeat[Pile] = pile(seen_by="owner")  # empty once the seat is out
    played: PerSeat[Pile] = pile(seen_by="all")
    protected: PerSeat[bool]
    rounds: kit.Counter


async def play(state: State) -> None:
    kit.fill(state.deck, state.cards)
    opener = 0
    while max(state.score) < (state.settings.tokens or (7, 5, 4)[state.players - 2]):
        state.rounds += 1
        state.protected[:] = False  # type: ignore[index]
        kit.gather(state.deck)
        draw(state.deck, state.aside)
        draw(state.deck, state.face_up, 3 if state.players == 2 else 0)
        kit.deal(state.deck, state.hand)
        seat = opener
        while state.deck and sum(len(hand) for hand in state.hand) > 1:
            if state.hand[seat]:
                await take_turn(state, seat)
            seat = kit.next_seat(state, seat)
        opener = kit.public(score_round(state, opener))
    kit.best_score_wins(state)


async def take_turn(state: State, seat: Seat) -> None:
    kit.begin_turn(state, seat)
    state.protected[seat], hand = False, state.hand[seat]
    draw(state.deck, hand)
    is_bound = Card.COUNTESS in hand and (Card.KING in hand or Card.PRINCE in hand)
    card = await choose(state, seat, Decision.PLAY, [Card.COUNTESS] if is_bound else hand)
    move(card, hand, state.played[seat])
    if not kit.fires(state, card, seat):
        return
    if card == Card.HANDMAID:
        state.protected[seat] = True
    elif card == Card.PRINCESS:
        discard_hand(state, seat)
    elif card in (Card.GUARD, Card.PRIEST, Card.BARON, Card.PRINCE, Card.KING):
        rival = await choose(state, seat, Decision.TARGET, targets(state, seat, card), card=card)
        if rival != NONE:
            await aim(state, seat, card, rival)


def targets(state: State, seat: Seat, card: int) -> list[int]:
    exposed = [s for s in range(state.players) if state.hand[s] and not state.protected[s]]
    return [other for other in exposed if other != seat or card == Card.PRINCE]


async def aim(state: State, seat: Seat, card: int, rival: Seat) -> None:
    own, theirs = state.hand[seat], state.hand[rival]
    if card == Card.GUARD:
        guess = await choose(state, seat, Decision.GUESS, Card.all_but(Card.GUARD), about=rival)
        if guess in theirs:
            discard_hand(state, rival)
    elif card == Card.PRIEST:
        reveal(theirs, to=seat)
    elif card == Card.BARON:
        reveal(theirs, to=seat)
        reveal(own, to=rival)
        if lead := worth(state, own) - worth(state, theirs):
            discard_hand(state, rival if lead > 0 else seat)
    elif card == Card.KING:
        kit.swap(own, theirs)
    elif discard_hand(state, rival) != Card.PRINCESS:
        draw(state.deck if state.deck else state.aside, theirs)


def discard_hand(state: State, seat: Seat) -> int:
    return draw(state.hand[seat], state.played[seat])


def worth(state: State, cards: Pile) -> int:
    return sum(state.cards[card].value for card in cards)


def score_round(state: State, opener: Seat) -> Seat:
    """Gives each winner a point, and returns the one that opens the next round."""
    order = [(opener + step) % state.players for step in range(state.players)]
    ranks = [(worth(state, state.hand[s]), worth(state, state.played[s])) for s in order]
    best = max(ranks[n] for n, seat in enumerate(order) if state.hand[seat])
    winners = [seat for n, seat in enumerate(order) if state.hand[seat] and ranks[n] == best]
    for seat in winners:
        state.score[seat] += 1
    return winners[0]
