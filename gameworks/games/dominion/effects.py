"""Playing an action card: first what its row of the sheet gives, then its function here."""

from gameworks import kit
from gameworks.games.dominion.state import Decision, State
from gameworks.games.dominion.steps import (
    can_gain,
    draw,
    gain,
    give,
    is_action,
    is_treasure,
    is_victory,
    others,
    take,
    trash,
    turn_up,
    victims,
)
from gameworks.games.dominion.supply import KINDS, Card
from gameworks.kit import NONE, Pile, Seat, choose, move


async def resolve(state: State, seat: Seat, card: int) -> None:
    """The card is in play already."""
    if not kit.fires(state, card, seat):
        return
    row = state.cards[card]
    draw(state, seat, row.cards)
    state.actions += row.actions
    state.buys += row.buys
    state.coins += row.coins
    if card in EFFECTS:
        await EFFECTS[card](state, seat)


async def play_from(state: State, seat: Seat, source: Pile, asking: int) -> int:
    """The seat may put an action card of the pile into play. Returns it, or NONE."""
    card = await choose(
        state, seat, Decision.PLAY, (c for c in source if is_action(state, c)), card=asking
    )
    if card != NONE:
        move(card, source, state.in_play)
    return kit.public(card)


async def gain_up_to(state: State, seat: Seat, most: int, to: Pile, asking: int) -> None:
    card = await choose(
        state,
        seat,
        Decision.GAIN,
        (c for c in range(KINDS) if can_gain(state, c, most)),
        card=asking,
    )
    gain(state, seat, card, to)


async def discard(state: State, seat: Seat, source: Pile, decision: int, asking: int) -> bool:
    card = await choose(state, seat, decision, source, card=asking)
    if card != NONE:
        move(card, source, state.discard[seat])
    return bool(kit.public(card != NONE))


async def may_trash(state: State, seat: Seat, source: Pile, asking: int) -> bool:
    card = await choose(state, seat, Decision.MAY_TRASH, source, card=asking)
    trash(state, seat, card, source)
    return card != NONE


async def put_back(state: State, seat: Seat, source: Pile, asking: int) -> None:
    card = await choose(state, seat, Decision.PUT_BACK, source, card=asking)
    if card != NONE:
        move(card, source, state.deck[seat])


async def cellar(state: State, seat: Seat) -> None:
    count = 0
    while await discard(state, seat, state.hand[seat], Decision.MAY_DISCARD, Card.CELLAR):
        count += 1
    draw(state, seat, count)


async def chapel(state: State, seat: Seat) -> None:
    for _ in range(4):
        if not await may_trash(state, seat, state.hand[seat], Card.CHAPEL):
            break


async def harbinger(state: State, seat: Seat) -> None:
    card = await choose(state, seat, Decision.RETRIEVE, state.discard[seat], card=Card.HARBINGER)
    if card != NONE:
        move(card, state.discard[seat], state.deck[seat])


async def merchant(state: State, seat: Seat) -> None:
    state.merchants += 1


async def vassal(state: State, seat: Seat) -> None:
    turn_up(state, seat, 1)
    card = await play_from(state, seat, state.shown, Card.VASSAL)
    kit.move_all(state.shown, state.discard[seat])
    if card != NONE:
        await resolve(state, seat, card)


async def workshop(state: State, seat: Seat) -> None:
    await gain_up_to(state, seat, 4, state.discard[seat], Card.WORKSHOP)


async def bureaucrat(state: State, seat: Seat) -> None:
    give(state, seat, Card.SILVER, state.deck[seat])
    for other in victims(state, seat):
        await return_victory_card(state, other, state.hand[other])


async def return_victory_card(state: State, seat: Seat, hand: Pile) -> None:
    card = await choose(state, seat, Decision.PUT_BACK, victory(state, hand), card=Card.BUREAUCRAT)
    if card == NONE:
        kit.reveal(hand)
    else:
        move(card, hand, state.shown)
        move(card, state.shown, state.deck[seat])


def victory(state: State, hand: Pile) -> list[int]:
    return [card for card in hand if is_victory(state, card)]


async def militia(state: State, seat: Seat) -> None:
    for other in victims(state, seat):
        while len(state.hand[other]) > 3:
            await discard(state, other, state.hand[other], Decision.DISCARD, Card.MILITIA)


async def moneylender(state: State, seat: Seat) -> None:
    hand = state.hand[seat]
    card = await choose(state, seat, Decision.MAY_TRASH, coppers(hand), card=Card.MONEYLENDER)
    trash(state, seat, card, hand)
    if card != NONE:
        state.coins += 3


def coppers(hand: Pile) -> list[int]:
    return [card for card in hand if card == Card.COPPER]


async def poacher(state: State, seat: Seat) -> None:
    for _ in range(state.empty_piles):
        await discard(state, seat, state.hand[seat], Decision.DISCARD, Card.POACHER)


async def remodel(state: State, seat: Seat) -> None:
    card = await choose(state, seat, Decision.TRASH, state.hand[seat], card=Card.REMODEL)
    trash(state, seat, card, state.hand[seat])
    if card != NONE:
        await gain_up_to(state, seat, state.cards[card].cost + 2, state.discard[seat], Card.REMODEL)


async def throne_room(state: State, seat: Seat) -> None:
    card = await play_from(state, seat, state.hand[seat], Card.THRONE_ROOM)
    if card != NONE:
        await resolve(state, seat, card)
        await resolve(state, seat, card)


async def bandit(state: State, seat: Seat) -> None:
    give(state, seat, Card.GOLD, state.discard[seat])
    for other in victims(state, seat):
        turn_up(state, other, 2)
        card = await choose(state, other, Decision.TRASH, loot(state), card=Card.BANDIT)
        trash(state, other, card, state.shown)
        kit.move_all(state.shown, state.discard[other])


def loot(state: State) -> list[int]:
    return [card for card in state.shown if is_treasure(state, card) and card != Card.COPPER]


async def council_room(state: State, seat: Seat) -> None:
    for other in others(state, seat):
        draw(state, other, 1)


async def library(state: State, seat: Seat) -> None:
    hand, top = state.hand[seat], state.looking[seat]
    while len(hand) < 7 and take(state, seat, 1, top):
        card = await choose(state, seat, Decision.SET_ASIDE, actions(state, top), card=Card.LIBRARY)
        if card != NONE:
            move(card, top, state.shown)
        kit.move_all(top, hand)
    kit.move_all(state.shown, state.discard[seat])


def actions(state: State, pile: Pile) -> list[int]:
    return [card for card in pile if is_action(state, card)]


async def mine(state: State, seat: Seat) -> None:
    hand = state.hand[seat]
    old = await choose(
        state, seat, Decision.MAY_TRASH, (c for c in hand if is_treasure(state, c)), card=Card.MINE
    )
    trash(state, seat, old, hand)
    if old != NONE:
        new = await choose(state, seat, Decision.GAIN, upgrades(state, old), card=Card.MINE)
        gain(state, seat, new, hand)


def upgrades(state: State, old: int) -> list[int]:
    most = state.cards[old].cost + 3
    return [c for c in range(KINDS) if is_treasure(state, c) and can_gain(state, c, most)]


async def sentry(state: State, seat: Seat) -> None:
    cards = state.looking[seat]
    take(state, seat, 2, cards)
    while await may_trash(state, seat, cards, Card.SENTRY):
        pass
    while await discard(state, seat, cards, Decision.MAY_DISCARD, Card.SENTRY):
        pass
    while cards:
        await put_back(state, seat, cards, Card.SENTRY)


async def witch(state: State, seat: Seat) -> None:
    for other in victims(state, seat):
        give(state, other, Card.CURSE, state.discard[other])


async def artisan(state: State, seat: Seat) -> None:
    await gain_up_to(state, seat, 5, state.hand[seat], Card.ARTISAN)
    await put_back(state, seat, state.hand[seat], Card.ARTISAN)


EFFECTS = {
    Card.CELLAR: cellar,
    Card.CHAPEL: chapel,
    Card.HARBINGER: harbinger,
    Card.MERCHANT: merchant,
    Card.VASSAL: vassal,
    Card.WORKSHOP: workshop,
    Card.BUREAUCRAT: bureaucrat,
    Card.MILITIA: militia,
    Card.MONEYLENDER: moneylender,
    Card.POACHER: poacher,
    Card.REMODEL: remodel,
    Card.THRONE_ROOM: throne_room,
    Card.BANDIT: bandit,
    Card.COUNCIL_ROOM: council_room,
    Card.LIBRARY: library,
    Card.MINE: mine,
    Card.SENTRY: sentry,
    Card.WITCH: witch,
    Card.ARTISAN: artisan,
}
