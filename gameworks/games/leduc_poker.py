"""Leduc poker (Southey and others, 2005): six cards, and two rounds of betting."""

from gameworks import kit
from gameworks.kit import NONE, Array, Int8, Names, PerSeat, Pile, choose, named, picks, pile

RAISES = (2, 4)  # the chips that a raise adds, in each round
MOST_RAISES = 2


class Card(Names):
    JACK = named()
    QUEEN = named()
    KING = named()


class Move(Names):
    FOLD = named()
    CALL = named()
    RAISE = named()


class Decision(Names):
    BET = picks(Move, "{seat} chooses to {pick}.")


class State(kit.State):
    deck: Pile = pile(seen_by="nobody", of=Card, room=6)
    hand: PerSeat[Pile] = pile(seen_by="owner", of=Card, room=1)
    table: Pile = pile(seen_by="all", of=Card, room=1)
    staked: PerSeat[Int8]
    # With the stakes and the seat to act, these two tell every bet so far.
    raises: Array[Int8] = kit.array(len(RAISES))
    opened_with_a_check: Array[bool] = kit.array(len(RAISES))


async def play(state: State) -> None:
    for card in range(len(Card)):
        kit.add(card, state.deck, copies=2)
    kit.shuffle(state.deck)
    kit.deal(state.deck, state.hand)
    state.staked[0] = state.staked[1] = 1
    folder = await betting(state, 0)
    if folder == NONE:
        kit.draw(state.deck, state.table)
        folder = await betting(state, 1)
    if folder == NONE:
        show_down(state)
    else:
        take_pot(state, 1 - folder)


async def betting(state: State, stage: int) -> int:
    """Returns the seat that folds, or NONE."""
    for step in range(MOST_RAISES + 2):
        seat = step % 2
        kit.begin_turn(state, seat)
        move = await choose(
            state, seat, Decision.BET, (m for m in range(len(Move)) if may(state, seat, stage, m))
        )
        if move == Move.FOLD:
            return seat
        state.staked[seat] = state.staked[1 - seat]
        if move == Move.RAISE:
            state.staked[seat] += RAISES[stage]
            state.raises[stage] += 1
        elif step == 0:
            state.opened_with_a_check[stage] = True
        else:
            break
    return NONE


def may(state: State, seat: int, stage: int, move: int) -> bool:
    if move == Move.FOLD:
        return state.staked[seat] < state.staked[1 - seat]
    return move == Move.CALL or state.raises[stage] < MOST_RAISES


def show_down(state: State) -> None:
    for hand in state.hand:
        kit.reveal(hand)
    lead = strength(state, 0) - strength(state, 1)
    if lead:
        take_pot(state, int(lead < 0))
    else:
        kit.best_score_wins(state)


def strength(state: State, seat: int) -> int:
    card = state.hand[seat][0]
    return len(Card) if card in state.table else card


def take_pot(state: State, seat: int) -> None:
    won = state.staked[1 - seat]
    state.score[seat], state.score[1 - seat] = won, -won
    kit.win(state, seat)


def why_won(state: State) -> str:
    if state.staked[0] != state.staked[1]:
        return f"Seat {int(state.staked[1] < state.staked[0])} has folded, and loses its stake."
    return "At the showdown a pair wins, and otherwise the higher card."


GAME = kit.Rules(
    name="leduc_poker",
    title="Leduc poker",
    players=range(2, 3),
    state=State,
    decisions=Decision,
    play=play,
    why_won=why_won,
    aim="score",
    score_name="chips",
)
