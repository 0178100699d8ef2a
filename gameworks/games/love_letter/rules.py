"""The rules of Love Letter."""

from gameworks import kit
from gameworks.games.love_letter import settings, story
from gameworks.kit import NONE, PerSeat, Pile, Seat, choose, draw, fires, move, picks, pile, reveal

Card = kit.cards("cards.csv")


class Decision(kit.Names):
    PLAY = picks(Card, "{seat} plays the {pick}.")
    TARGET = picks(Seat, "{seat} picks {pick}.", if_any=True)
    GUESS = picks(Card, "{seat} names the {pick}.")


class State(kit.State):
    tables: kit.Link[settings.Tables]
    deck: Pile = pile(seen_by="nobody", room=settings.MOST_CARDS)
    aside: Pile = pile(seen_by="nobody", room=1)
    face_up: Pile = pile(seen_by="all", room=3)
    hand: PerSeat[Pile] = pile(seen_by="owner", room=2)  # empty once the seat is out
    played: PerSeat[Pile] = pile(seen_by="all", room=settings.MOST_CARDS)
    protected: PerSeat[bool]
    opener: Seat
    rounds: kit.Counter


async def play(state: State) -> None:
    kit.fill(state.deck, state.cards)
    while max(state.score) < state.tables.tokens:
        state.rounds += 1
        state.protected[:] = False  # type: ignore[index]
        kit.gather(state.deck)
        draw(state.deck, state.aside)
        draw(state.deck, state.face_up, state.tables.face_up)
        kit.deal(state.deck, state.hand)
        seat = state.opener
        while state.deck and sum(len(hand) for hand in state.hand) > 1:
            if state.hand[seat]:
                await take_turn(state, seat)
            seat = kit.next_seat(state, seat)
        score_round(state)
    kit.best_score_wins(state)


async def take_turn(state: State, seat: Seat) -> None:
    kit.begin_turn(state, seat)
    state.protected[seat], hand = False, state.hand[seat]
    draw(state.deck, hand)
    is_excused = len(playable(hand)) < len(hand) and not fires(state, Card.COUNTESS, seat)
    card = await choose(state, seat, Decision.PLAY, hand if is_excused else playable(hand))
    move(card, hand, state.played[seat])
    if card == Card.HANDMAID and fires(state, card, seat):
        state.protected[seat] = True
    elif card == Card.PRINCESS and fires(state, card, seat):
        knock_out(state, seat)
    elif card in (Card.GUARD, Card.PRIEST, Card.BARON, Card.PRINCE, Card.KING):
        rival = await choose(state, seat, Decision.TARGET, targets(state, seat, card), card=card)
        if rival != NONE and fires(state, card, seat):
            await aim(state, seat, card, rival)


def playable(hand: Pile) -> list[int]:
    return [c for c in hand if c not in (Card.KING, Card.PRINCE) or Card.COUNTESS not in hand]


def targets(state: State, seat: Seat, card: int) -> list[int]:
    exposed = [s for s in range(state.players) if state.hand[s] and not state.protected[s]]
    return [other for other in exposed if other != seat or card == Card.PRINCE]


async def aim(state: State, seat: Seat, card: int, rival: Seat) -> None:
    own, theirs = state.hand[seat], state.hand[rival]
    if card == Card.GUARD:
        guess = await choose(state, seat, Decision.GUESS, Card.all_but(Card.GUARD), about=rival)
        if guess in theirs:
            knock_out(state, rival)
    elif card == Card.PRIEST:
        reveal(theirs, to=seat)
    elif card == Card.BARON:
        reveal(theirs, to=seat)
        reveal(own, to=rival)
        if lead := worth(state, own) - worth(state, theirs):
            knock_out(state, rival if lead > 0 else seat)
    elif card == Card.KING:
        kit.swap(own, theirs)
    elif Card.PRINCESS in theirs and fires(state, Card.PRINCESS, rival):
        knock_out(state, rival)  # by the Prince
    else:
        draw(theirs, state.played[rival])
        draw(state.deck if state.deck else state.aside, theirs)


def knock_out(state: State, seat: Seat) -> None:
    kit.tell(state, story.Event.OUT, seat, draw(state.hand[seat], state.played[seat]))


def worth(state: State, cards: Pile) -> int:
    return sum(state.cards[card].value for card in cards)


def score_round(state: State) -> None:
    order = [(state.opener + step) % state.players for step in range(state.players)]
    still_in = [seat for seat in order if state.hand[seat]]
    ranks = [(worth(state, state.hand[s]), worth(state, state.played[s])) for s in still_in]
    winners = [seat for place, seat in enumerate(still_in) if ranks[place] == max(ranks)]
    state.opener = winners[0]
    for seat in winners:
        state.score[seat] += 1
        kit.tell(state, story.Event.ROUND_WON, seat, state.rounds, state.hand[seat][0])
