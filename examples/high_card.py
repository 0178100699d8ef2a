"""High Card: each player plays a card from a hidden hand, and the highest takes the trick."""

from gameworks import kit
from gameworks.kit import PerSeat, Pile, Seat, choose, named, picks, pile, setting

CARDS = 20


class Settings(kit.Settings):
    hand_size: int = setting(4, "Cards dealt to each seat.", low=1, high=5)


class Card(kit.Names):
    CARD = named(CARDS)


class Decision(kit.Names):
    PLAY = picks(Card, "{seat} plays {pick}.")


class Power(kit.Names):
    SEVEN = named()  # a trick won by the 7 or the 17 counts double


class Event(kit.Names):
    TRICK = named(text="{seat} takes the trick, and scores {points}.")


class State(kit.State):
    settings: Settings
    deck: Pile[Card] = pile(seen_by="nobody")
    hand: PerSeat[Pile[Card]] = pile(seen_by="owner")
    played: PerSeat[Pile[Card]] = pile(seen_by="all")


async def play(state: State) -> None:
    for card in range(CARDS):
        kit.add(card, state.deck)
    kit.shuffle(state.deck)
    kit.deal(state.deck, state.hand, state.settings.hand_size)
    leader = 0
    while state.hand[leader]:
        await play_trick(state, leader)
        leader = score_trick(state)
    kit.best_score_wins(state)


async def play_trick(state: State, leader: Seat) -> None:
    seat = leader
    for _ in range(state.players):
        kit.begin_turn(state, seat)
        card = await choose(state, seat, Decision.PLAY, state.hand[seat])
        kit.move(card, state.hand[seat], state.played[seat])
        seat = kit.next_seat(state, seat)


def score_trick(state: State) -> int:
    """Returns the seat that won the trick."""
    winner = max(range(state.players), key=lambda seat: state.played[seat][-1])
    points = 1
    if state.played[winner][-1] % 10 == 7 and kit.fires(state, Power.SEVEN, winner):
        points = 2
    kit.tell(state, Event.TRICK, winner, points)
    state.score[winner] += points
    return winner


GAME = kit.Rules(
    name="high_card",
    title="High Card",
    players=range(2, 5),  # 2 to 4
    settings=Settings,
    state=State,
    decisions=Decision,
    play=play,
    components=Power,
    events=Event,
)
