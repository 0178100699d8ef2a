"""Play a card each turn. Coins double a catch, and a gull makes the next seat discard."""

from gameworks import kit
from gameworks.kit import Array, Counter, PerSeat, Pile, choose, move, picks, pile

Card = kit.cards("harbour.csv")


class Guild(kit.Names):
    FISHERS = kit.named()
    TRADERS = kit.named()


class Settings(kit.Settings):
    price: int = kit.setting(2, "Coins that double a catch.", low=1, high=5)


class Decision(kit.Names):
    PLAY = picks(Card, "{seat} plays {pick}.")
    DISCARD = picks(Card, "{seat} discards {pick}.")
    DOUBLE = picks(bool, "{seat} pays to double it.")


class State(kit.State):
    settings: Settings
    deck: Pile = pile(seen_by="nobody")
    hand: PerSeat[Pile] = pile(seen_by="owner")
    discard: Pile = pile(seen_by="all")
    coins: PerSeat[int]
    doubled: PerSeat[Counter]
    guild: Array[int] = kit.trait(Guild)


async def play(state):
    kit.fill(state.deck, state.cards)
    kit.deal(state.deck, state.hand, 3)
    for seat in range(state.players):
        state.guild[seat] = state.chance.below(2)
        if state.guild[seat] == Guild.TRADERS:
            state.coins[seat] = 2
    seat = 0
    while state.deck:
        await take_turn(state, seat)
        seat = kit.next_seat(state, seat)
    kit.best_score_wins(state)


async def take_turn(state, seat):
    kit.begin_turn(state, seat)
    hand = state.hand[seat]
    kit.draw(state.deck, hand)
    card = await choose(state, seat, Decision.PLAY, hand)
    move(card, hand, state.discard)
    if not kit.fires(state, card, seat):
        return
    points = state.cards[card].points
    state.coins[seat] += state.cards[card].coins
    if points > 0 and state.coins[seat] >= state.settings.price:
        pays = await choose(state, seat, Decision.DOUBLE, number=points)
        if pays:
            state.coins[seat] -= state.settings.price
            state.doubled[seat] += 1
            points *= 2
    state.score[seat] += points
    rival = kit.next_seat(state, seat)
    if card == Card.GULL and len(state.hand[rival]) > 1:
        lost = await choose(state, rival, Decision.DISCARD, state.hand[rival])
        move(lost, state.hand[rival], state.discard)


GAME = kit.Rules(
    name="harbour",
    players=range(2, 5),
    cards=Card,
    settings=Settings,
    state=State,
    decisions=Decision,
    play=play,
)
