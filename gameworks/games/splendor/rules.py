"""The rules of Splendor."""

from gameworks import kit
from gameworks.games.splendor.gems import GEMS_IN, MIXES_OF, Gem, Mix
from gameworks.games.splendor.settings import Settings
from gameworks.kit import NONE, Array, Bag, Market, PerSeat, Pile, Seat, Sheet, named, picks


class Level(kit.Names):
    LEVEL = named(3, first=1)


Card = kit.cards("cards.csv", name_column=None, cost=Gem, columns={"Level": Level, "Bonus": Gem})
Noble = kit.cards("nobles.csv", name="Noble", name_column=None, columns={"Wants": Bag[Gem]})

BANK = {2: (4, 4, 4, 4, 4, 5), 3: (5, 5, 5, 5, 5, 5), 4: (7, 7, 7, 7, 7, 5)}


class Move(kit.Names):
    TAKE = picks(Mix, "{seat} takes gems of different colours.")
    TAKE_TWO = picks(Gem, "{seat} takes two gems of one colour.")
    RESERVE = picks(Card, "{seat} reserves {pick}.")
    RESERVE_FROM = picks(Level, "{seat} reserves the top card of {pick}.")
    BUY = picks(Card, "{seat} buys {pick}.")
    BUY_RESERVED = picks(Card, "{seat} buys {pick}, which it had reserved.")


class Decision(kit.Names):
    TURN = picks(Move, if_any=True)
    GIVE_BACK = kit.picks_some(Gem, "{seat} has too many gems.")
    RECEIVE = picks(Noble, "{seat} is visited by {pick}.")


class State(kit.State):
    settings: Settings
    nobles: Sheet[Noble]
    bank: Bag[Gem]
    gems: PerSeat[Bag[Gem]]
    bonuses: PerSeat[Bag[Gem]]
    decks: Array[Pile] = kit.piles(Level, seen_by="nobody")
    rows: Array[Market] = kit.market(Level, face_up=4)
    reserved: PerSeat[Pile] = kit.pile(seen_by="owner", room=8)
    box: Pile = kit.pile(seen_by="nobody", of=Noble)
    waiting: Pile = kit.pile(of=Noble, room=5)
    bought: PerSeat[kit.Counter]
    passes: kit.Int8  # in a row


async def play(state: State) -> None:
    kit.gain(state.bank, BANK[state.players])
    kit.fill_decks(state.decks, state.cards)
    for row in state.rows:
        kit.refill(row)
    kit.fill(state.box, state.nobles)
    kit.draw_up_to(state.box, state.waiting, state.players + 1)
    while max(state.score) < state.settings.target and state.passes < state.players:
        for seat in range(state.players):
            kit.begin_turn(state, seat)
            await make_move(state, seat)
            await end_turn(state, seat)
    ranks = [(state.score[seat], -state.bought[seat]) for seat in range(state.players)]
    for seat in range(state.players):
        if ranks[seat] == max(ranks):
            kit.win(state, seat)


async def make_move(state: State, seat: Seat) -> None:
    bank, gems, reserved = state.bank, state.gems[seat], state.reserved[seat]
    move, pick = await kit.choose_move(state, seat, Decision.TURN, {
        Move.TAKE: MIXES_OF[sum((colour in bank) << colour for colour in range(Gem.GOLD))],
        Move.TAKE_TWO: [colour for colour in range(Gem.GOLD) if bank[colour] >= 4],
        Move.RESERVE: [card for row in state.rows if has_room(state, seat) for card in row],
        Move.RESERVE_FROM: [n for n in range(3) if has_room(state, seat) and state.decks[n]],
        Move.BUY: [card for row in state.rows for card in row if can_buy(state, seat, card)],
        Move.BUY_RESERVED: [card for card in reserved if can_buy(state, seat, card)],
    })  # fmt: skip
    state.passes = state.passes + 1 if move == NONE else 0
    if move == Move.TAKE:
        kit.gain(gems, GEMS_IN[pick], source=bank)
    elif move == Move.TAKE_TWO:
        kit.gain(gems, pick, 2, source=bank)
    elif move == Move.RESERVE:
        kit.take(pick, state.rows[state.cards[pick].level], reserved)
    elif move == Move.RESERVE_FROM:
        kit.draw(state.decks[pick], reserved)
    elif move == Move.BUY:
        buy(state, seat, pick)
        kit.take(pick, state.rows[state.cards[pick].level])
    elif move == Move.BUY_RESERVED:
        buy(state, seat, pick)
        kit.remove(pick, reserved)
    if move in (Move.RESERVE, Move.RESERVE_FROM):
        kit.gain(gems, Gem.GOLD, source=bank)


def has_room(state: State, seat: Seat) -> bool:
    return len(state.reserved[seat]) < state.settings.most_reserved


def can_buy(state: State, seat: Seat, card: int) -> bool:
    cost = state.cards[card].cost
    return kit.can_pay(state.gems[seat], cost, wild=Gem.GOLD, discount=state.bonuses[seat])


def buy(state: State, seat: Seat, card: int) -> None:
    cells, bonuses = state.cards[card], state.bonuses[seat]
    kit.pay(state.gems[seat], cells.cost, to=state.bank, wild=Gem.GOLD, discount=bonuses)
    state.bought[seat] += 1
    if kit.fires(state, card, seat):
        kit.gain(bonuses, cells.bonus)
        state.score[seat] += cells.points


async def end_turn(state: State, seat: Seat) -> None:
    gems = state.gems[seat]
    if (excess := len(gems) - state.settings.most_gems) > 0:
        for gem in await kit.choose_some(state, seat, Decision.GIVE_BACK, gems, count=excess):
            kit.pay(gems, gem, to=state.bank)
    if any(is_met(state, seat, noble) for noble in state.waiting):
        noble = await kit.choose(
            state, seat, Decision.RECEIVE, [n for n in state.waiting if is_met(state, seat, n)]
        )
        kit.remove(noble, state.waiting)
        state.score[seat] += state.nobles[noble].points


def is_met(state: State, seat: Seat, noble: int) -> bool:
    return kit.can_pay(state.bonuses[seat], state.nobles[noble].wants)
