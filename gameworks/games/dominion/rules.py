"""The set-up, a turn, and the end."""

from gameworks import kit
from gameworks.games.dominion.effects import play_from, resolve
from gameworks.games.dominion.state import Decision, Event, State
from gameworks.games.dominion.steps import can_gain, draw, gain, is_treasure, own
from gameworks.games.dominion.supply import FIRST_DECK, KINDS, KINGDOM_SIZE, Card
from gameworks.kit import NONE, Seat, choose

HAND_SIZE = 5
PILES_TO_END = 3


async def play(state: State) -> None:
    fill_supply(state)
    for seat in range(state.players):
        for card, copies in FIRST_DECK:
            for _ in range(copies):
                own(state, seat, card, state.discard[seat])
        draw(state, seat, HAND_SIZE)
    while state.supply[Card.PROVINCE] and state.empty_piles < PILES_TO_END:
        await take_turn(state, state.turn % state.players)
    best = max((state.score[seat], -state.turns_taken[seat]) for seat in range(state.players))
    for seat in range(state.players):
        if (state.score[seat], -state.turns_taken[seat]) == best:
            kit.win(state, seat)


def fill_supply(state: State) -> None:
    tables = state.tables
    wanted, left = KINGDOM_SIZE, sum(int(tables.by_lot[card]) for card in range(KINDS))
    for card in range(KINDS):
        state.in_game[card] = tables.pile_size[card] > 0
        if tables.by_lot[card]:
            state.in_game[card] = state.chance.below(left) < wanted
            left -= 1
            if state.in_game[card]:
                wanted -= 1
                kit.tell(state, Event.KINGDOM, 0, card)
        state.supply[card] = tables.pile_size[card] if state.in_game[card] else 0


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
            if kit.fires(state, card, seat):
                state.coins += state.cards[card].coins
                state.buys += state.cards[card].buys
    kit.tell(state, Event.COINS, seat, state.coins)
