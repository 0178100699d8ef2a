"""The rules of Catan."""

from gameworks import kit
from gameworks.games.catan import board, prospects
from gameworks.games.catan.state import (
    Building,
    Card,
    Corner,
    Decision,
    Event,
    Harbour,
    Hex,
    Item,
    Move,
    Path,
    Resource,
    State,
)
from gameworks.kit import NONE, Seat, choose, choose_move, gain, pay

BANK_RATE, HARBOUR_RATE, SPECIAL_RATE = 4, 3, 2
FEWEST_ROADS, FEWEST_KNIGHTS, AWARD = 5, 3, 2


async def play(state: State) -> None:
    set_up(state)
    for turn in range(2 * state.players):  # round the table, and back again
        await found(state, min(turn, 2 * state.players - 1 - turn), turn >= state.players)
    seat = 0
    while not state.over:
        await take_turn(state, seat)
        seat = kit.next_seat(state, seat)


def set_up(state: State) -> None:
    board.lay_out(state)
    kit.fill(state.deck, state.cards)
    state.longest_road = state.largest_army = NONE
    for resource in range(len(Resource)):
        gain(state.bank, resource, state.settings.bank)
        for seat in range(state.players):
            state.rate[seat][resource] = BANK_RATE


async def found(state: State, seat: Seat, is_second: bool) -> None:
    kit.begin_turn(state, seat)
    _, corner = await choose_move(
        state,
        seat,
        Decision.PLACE,
        {Move.SETTLEMENT: [c for c in range(len(Corner)) if board.is_far_enough(state, c)]},
    )
    build_settlement(state, seat, corner)
    for tile in Corner.cells(corner):
        if is_second and state.terrain[tile] != NONE:
            gain(state.hand[seat], state.terrain[tile], source=state.bank)
    _, path = await choose_move(state, seat, Decision.PLACE, {Move.ROAD: Path.around(corner)})
    build_road(state, seat, path)


async def take_turn(state: State, seat: Seat) -> None:
    kit.begin_turn(state, seat)
    state.has_rolled = state.has_played = False
    while state.score[seat] + secret_points(state, seat) < state.settings.goal:
        move, pick = await choose_move(
            state,
            seat,
            Decision.TURN,
            {
                Move.ROLL: not state.has_rolled,
                Move.ROAD: board.road_sites(state, seat) if can_buy(state, seat, Item.ROAD) else [],
                Move.SETTLEMENT: (
                    board.settlement_sites(state, seat)
                    if can_buy(state, seat, Item.SETTLEMENT)
                    else []
                ),
                Move.CITY: (
                    state.buildings.places(seat, Building.SETTLEMENT)
                    if can_buy(state, seat, Item.CITY)
                    else []
                ),
                Move.BUY: can_buy(state, seat, Item.CARD),
                Move.PLAY: [card for card in state.held[seat] if can_play(state, seat, card)],
                Move.TRADE: [r for r in range(len(Resource)) if can_trade_for(state, seat, r)],
                Move.END: state.has_rolled,
            },
        )
        if move == Move.ROLL:
            await roll(state, seat)
        elif move == Move.PLAY:
            await play_card(state, seat, pick)
        elif move == Move.TRADE:
            await trade(state, seat, pick)
        elif move == Move.END:
            kit.move_all(state.bought[seat], state.held[seat])
            return
        else:
            buy(state, seat, move, pick)
    for each in range(state.players):
        state.score[each] += secret_points(state, each)
    kit.win(state, seat)


def secret_points(state: State, seat: Seat) -> int:
    held, bought = state.held[seat], state.bought[seat]
    return held.count(Card.VICTORY_POINT) + bought.count(Card.VICTORY_POINT)


# The roll


async def roll(state: State, seat: Seat) -> None:
    state.has_rolled = True
    kit.roll(state.dice)
    if state.dice.total() != 7:
        produce(state, state.dice.total())
        return
    for step in range(state.players):
        if len(state.hand[(seat + step) % state.players]) > state.settings.hand_limit:
            await discard_half(state, (seat + step) % state.players)
    await move_robber(state, seat)


def produce(state: State, number: int) -> None:
    tiles = [t for t in range(len(Hex)) if state.number[t] == number and t != state.robber]
    for resource in range(len(Resource)):
        if any(state.terrain[tile] == resource for tile in tiles):
            pay_out(state, resource, tiles)


def pay_out(state: State, resource: int, tiles: list[int]) -> None:
    """A bank that is short pays nobody, unless only one seat is owed any."""
    owed = [0] * state.players
    for tile in tiles:
        for corner in Corner.around(tile):
            if state.terrain[tile] == resource and corner in state.buildings:
                owed[state.buildings.owner(corner)] += board.yield_at(state, corner)
    is_one_seat = sum(owed) == max(owed) and state.settings.short_bank_pays_one
    if sum(owed) <= state.bank[resource] or is_one_seat:
        for seat in range(state.players):
            if owed[seat]:
                gain(state.hand[seat], resource, owed[seat], source=state.bank)


async def discard_half(state: State, seat: Seat) -> None:
    hand = state.hand[seat]
    if state.settings.discards == "random":
        for _ in range(len(hand) // 2):
            kit.steal(hand, state.bank)
        return
    discarded = await kit.choose_some(state, seat, Decision.DISCARD, hand, count=len(hand) // 2)
    pay(hand, [discarded.count(resource) for resource in range(len(Resource))], to=state.bank)


async def move_robber(state: State, seat: Seat) -> None:
    state.robber = await choose(state, seat, Decision.ROBBER, Hex.all_but(state.robber))
    prospects.count_income(state)
    victim = await choose(state, seat, Decision.ROB, victims(state, seat))
    if victim != NONE:
        kit.steal(state.hand[victim], state.hand[seat])


def victims(state: State, seat: Seat) -> list[int]:
    owners = [state.buildings.owner(corner) for corner in Corner.around(state.robber)]
    return [other for other in owners if other not in (NONE, seat) and len(state.hand[other]) > 0]


# Trade


def can_give(state: State, seat: Seat, given: int, wanted: int) -> bool:
    return given != wanted and state.hand[seat][given] >= state.rate[seat][given]


def can_trade_for(state: State, seat: Seat, wanted: int) -> bool:
    if not (state.has_rolled and wanted in state.bank):
        return False
    return any(can_give(state, seat, given, wanted) for given in range(len(Resource)))


async def trade(state: State, seat: Seat, wanted: int) -> None:
    gain(state.hand[seat], wanted, source=state.bank)
    given = await choose(
        state,
        seat,
        Decision.PAY,
        [given for given in range(len(Resource)) if can_give(state, seat, given, wanted)],
    )
    pay(state.hand[seat], given, state.rate[seat][given], to=state.bank)


# Building


def can_buy(state: State, seat: Seat, item: int) -> bool:
    if not (state.has_rolled and kit.can_pay(state.hand[seat], state.prices[item].cost)):
        return False
    if item == Item.ROAD:
        return state.roads.left(seat) > 0
    if item == Item.CARD:
        return len(state.deck) > 0
    return (
        state.buildings.left(seat, Building.CITY if item == Item.CITY else Building.SETTLEMENT) > 0
    )


def buy(state: State, seat: Seat, move: int, place: int) -> None:
    pay(state.hand[seat], state.prices[ITEMS[move]].cost, to=state.bank)
    if move == Move.ROAD:
        build_road(state, seat, place)
    elif move == Move.SETTLEMENT:
        build_settlement(state, seat, place)
    elif move == Move.CITY:
        build_city(state, seat, place)
    else:
        card = kit.draw(state.deck, state.bought[seat])
        if card == Card.VICTORY_POINT and not kit.fires(state, card, seat):
            kit.remove(card, state.bought[seat])
        if not state.settings.new_cards_wait:
            kit.move_all(state.bought[seat], state.held[seat])


def build_road(state: State, seat: Seat, path: int) -> None:
    state.roads.put(seat, path)
    measure_road(state, seat)
    award_longest_road(state)
    prospects.count_sites(state, seat)


def build_settlement(state: State, seat: Seat, corner: int) -> None:
    state.buildings.put(seat, corner, Building.SETTLEMENT)
    state.score[seat] += 1
    harbour, rate = state.harbour[corner], state.rate[seat]
    for resource in range(len(Resource)):
        if harbour in (resource, Harbour.ANY):
            offered = HARBOUR_RATE if harbour == Harbour.ANY else SPECIAL_RATE
            rate[resource] = min(rate[resource], offered)
    for other in range(state.players):
        if other != seat and board.has_road_to(state, other, corner):  # it may be broken
            measure_road(state, other)
        prospects.count_sites(state, other)
    award_longest_road(state)
    prospects.count_income(state)


def build_city(state: State, seat: Seat, corner: int) -> None:
    state.buildings.take(seat, corner, Building.SETTLEMENT)
    state.buildings.put(seat, corner, Building.CITY)
    state.score[seat] += 1
    prospects.count_income(state)


# Development cards


def can_play(state: State, seat: Seat, card: int) -> bool:
    if state.has_played or card == Card.VICTORY_POINT:
        return False
    if not (state.has_rolled or card == Card.KNIGHT or state.settings.early_progress):
        return False
    return card != Card.ROAD_BUILDING or can_add_road(state, seat)


def can_add_road(state: State, seat: Seat) -> bool:
    return state.roads.left(seat) > 0 and len(board.road_sites(state, seat)) > 0


async def play_card(state: State, seat: Seat, card: int) -> None:
    state.has_played = True
    kit.remove(card, state.held[seat])
    if kit.fires(state, card, seat):
        await EFFECTS[card](state, seat)


async def knight(state: State, seat: Seat) -> None:
    state.knights[seat] += 1
    state.largest_army = award(
        state, Event.LARGEST_ARMY, state.largest_army, state.knights, FEWEST_KNIGHTS
    )
    await move_robber(state, seat)


async def road_building(state: State, seat: Seat) -> None:
    for _ in range(2):
        if can_add_road(state, seat):
            _, path = await choose_move(
                state, seat, Decision.PLACE, {Move.ROAD: board.road_sites(state, seat)}
            )
            build_road(state, seat, path)


async def year_of_plenty(state: State, seat: Seat) -> None:
    for _ in range(2):
        resource = await choose(state, seat, Decision.PLENTY, state.bank.kinds())
        if resource != NONE:
            gain(state.hand[seat], resource, source=state.bank)


async def monopoly(state: State, seat: Seat) -> None:
    resource = await choose(state, seat, Decision.MONOPOLY)
    for other in range(state.players):
        if other != seat:
            pay(state.hand[other], resource, state.hand[other][resource], to=state.hand[seat])


# The longest road and the largest army


def measure_road(state: State, seat: Seat) -> None:
    state.road_length[seat] = kit.longest_path(state.roads, seat, blocked_by=state.buildings)


def award_longest_road(state: State) -> None:
    state.longest_road = award(
        state, Event.LONGEST_ROAD, state.longest_road, state.road_length, FEWEST_ROADS
    )


def award(state: State, event: int, holder: Seat, counts: kit.Array[int], fewest: int) -> Seat:
    """The holder keeps it in a tie. In a tie between others, nobody has it."""
    most = max(fewest, max(counts))
    leaders = [seat for seat in range(state.players) if counts[seat] == most]
    if holder in leaders:
        return holder
    if holder != NONE:
        state.score[holder] -= AWARD
    if len(leaders) != 1:
        return NONE
    state.score[leaders[0]] += AWARD
    kit.tell(state, event, leaders[0])
    return leaders[0]


ITEMS = {
    Move.ROAD: Item.ROAD,
    Move.SETTLEMENT: Item.SETTLEMENT,
    Move.CITY: Item.CITY,
    Move.BUY: Item.CARD,
}
EFFECTS = {
    Card.KNIGHT: knight,
    Card.ROAD_BUILDING: road_building,
    Card.YEAR_OF_PLENTY: year_of_plenty,
    Card.MONOPOLY: monopoly,
}
