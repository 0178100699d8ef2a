"""The set-up, a turn, and the end."""

from gameworks import kit
from gameworks.games.dominion.effects import KINDS, play_from, resolve
from gameworks.games.dominion.state import BASIC_CARDS, KINGDOM_SIZE, Card, Decision, State
from gameworks.games.dominion.steps import can_gain, draw, gain, is_treasure, is_victory, own
from gameworks.kit import NONE, Seat, choose

HAND_SIZE = 5
FIRST_COPPERS, FIRST_ESTATES = 7, 3
PILES_TO_END = 3


async def play(state: State) -> None:
    fill_supply(state)
    for seat in range(state.players):
        for card, copies in ((Card.COPPER, FIRST_COPPERS), (Card.ESTATE, FIRST_ESTATES)):
            kit.add(card, state.discard[seat], copies)
            own(state, seat, card, copies)
        draw(state, seat, HAND_SIZE)
    while state.supply[Card.PROVINCE] and state.empty_piles < PILES_TO_END:
        await take_turn(state, state.turn % state.players)
    best = max((state.score[seat], -state.turns_taken[seat]) for seat in range(state.players))
    for seat in range(state.players):
        if (state.score[seat], -state.turns_taken[seat]) == best:
            kit.win(state, seat)


def fill_supply(state: State) -> None:
    wanted = KINGDOM_SIZE * state.tables.drawn_by_lot
    for card in range(KINDS):
        state.in_game[card] = card < BASIC_CARDS or state.tables.in_kingdom[card]
        if card >= BASIC_CARDS and wanted and state.chance.below(KINDS - card) < wanted:
            state.in_game[card], wanted = True, wanted - 1
        state.supply[card] = pile_size(state, card) if state.in_game[card] else 0


def pile_size(state: State, card: int) -> int:
    """The sheet has the copies for four players."""
    copies: int = state.cards[card].copies
    if card == Card.COPPER:
        return max(copies - FIRST_COPPERS * state.players, 0)
    if card == Card.CURSE:
        return copies * (state.players - 1) // 3
    return copies * 2 // 3 if is_victory(state, card) and state.players == 2 else copies


async def take_turn(state: State, seat: Seat) -> None:
    kit.begin_turn(state, seat)
    state.turns_taken[seat] += 1
    state.active, state.actions, state.buys, state.coins, state.merchants = seat, 1, 1, 0, 0
    while state.actions and (card := await play_from(state, seat, state.hand[seat], NONE)) != NONE:
        state.actions -= 1
        await resolve(state, seat, card)
    play_treasures(state, seat)
    while state.buys:
        card = await choose(
            state, seat, Decision.BUY, (c for c in range(KINDS) if can_gain(state, c, state.coins))
        )
        if card == NONE:
            break
        state.buys -= 1
        state.coins -= state.cards[card].cost
        state.bought[seat][card] += 1
        gain(state, seat, card, state.discard[seat])
    kit.move_all(state.hand[seat], state.discard[seat])
    kit.move_all(state.in_play, state.discard[seat])
    draw(state, seat, HAND_SIZE)


def play_treasures(state: State, seat: Seat) -> None:
    if state.merchants and Card.SILVER in state.hand[seat]:
        state.coins += state.merchants
    for card in state.hand[seat]:
        if is_treasure(state, card):
            kit.move(card, state.hand[seat], state.in_play)
            state.coins += state.cards[card].coins if kit.fires(state, card, seat) else 0
