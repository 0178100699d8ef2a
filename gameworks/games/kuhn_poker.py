"""Kuhn poker (Harold Kuhn, 1950): three cards, and one bet at most."""

from gameworks import kit
from gameworks.kit import Names, PerSeat, Pile, begin_turn, choose, named, picks, pile


class Card(Names):
    JACK = named()
    QUEEN = named()
    KING = named()


class Move(Names):
    CHECK = named()
    BET = named()
    FOLD = named()
    CALL = named()


class Decision(Names):
    OPEN = picks(Move, "{seat} chooses to {pick}.")
    ANSWER = picks(Move, "{seat} chooses to {pick}.")


class State(kit.State):
    deck: Pile = pile(seen_by="nobody", of=Card, room=3)
    hand: PerSeat[Pile] = pile(seen_by="owner", of=Card, room=1)
    staked: PerSeat[kit.Int8]


async def play(state: State) -> None:
    for card in range(len(Card)):
        kit.add(card, state.deck)
    kit.shuffle(state.deck)
    kit.deal(state.deck, state.hand)
    state.staked[0] = state.staked[1] = 1
    for seat in range(2):
        begin_turn(state, seat)
        if await choose(state, seat, Decision.OPEN, [Move.CHECK, Move.BET]) == Move.BET:
            state.staked[seat] += 1
            begin_turn(state, 1 - seat)
            if await choose(state, 1 - seat, Decision.ANSWER, [Move.FOLD, Move.CALL]) == Move.FOLD:
                return take_pot(state, seat)
            state.staked[1 - seat] += 1
            break
    for hand in state.hand:
        kit.reveal(hand)
    return take_pot(state, int(state.hand[1][0] > state.hand[0][0]))


def take_pot(state: State, seat: int) -> None:
    won = state.staked[1 - seat]
    state.score[seat], state.score[1 - seat] = won, -won
    kit.win(state, seat)


def why_won(state: State) -> str:
    if state.staked[0] != state.staked[1]:
        return f"Seat {int(state.staked[1] < state.staked[0])} has folded, and loses its stake."
    return "The higher card wins the showdown."


GAME = kit.Rules(
    name="kuhn_poker",
    title="Kuhn poker",
    players=range(2, 3),
    state=State,
    decisions=Decision,
    play=play,
    why_won=why_won,
    aim="score",
    score_name="chips",
)
