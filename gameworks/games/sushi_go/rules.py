"""The rules of Sushi Go."""

from typing import Annotated

from gameworks import kit
from gameworks.games.sushi_go.settings import MOST_CARDS, ROUNDS, Tables
from gameworks.kit import NONE, Array, Int16, PerSeat, Pile, Seat, choose, move, picks, pile

Card = kit.cards("cards.csv")


class Decision(kit.Names):
    PICK = picks(Card, "{seat} picks {pick}.")
    SECOND = picks(Card, "{seat} takes {pick} with chopsticks.", optional=True)


class Event(kit.Names):
    MAKI = kit.named(text="{seat} scores {points} for maki (rolls: {count}).")
    PUDDINGS = kit.named(text="{seat} scores {points} for puddings (held: {count}).")


class State(kit.State):
    tables: kit.Link[Tables]
    deck: Pile = pile(seen_by="nobody", room=MOST_CARDS)
    discard: Pile = pile(seen_by="all", room=128)
    hand: PerSeat[Pile] = pile(seen_by="owner", room=10)
    laid: PerSeat[Pile] = pile(seen_by="all", room=10)
    kept: PerSeat[Pile] = pile(seen_by="all", room=30)
    first: PerSeat[Annotated[Int16, Card]] = kit.sealed()
    second: PerSeat[Annotated[Int16, Card]] = kit.sealed()
    counting: PerSeat[Array[Int16]] = kit.array(Card)  # the round's cards, and all puddings
    round: kit.Int8


async def play(state: State) -> None:
    kit.fill(state.deck, state.cards)
    for state.round in range(1, ROUNDS + 1):
        kit.deal(state.deck, state.hand, state.tables.hand_size)
        while state.hand[0]:
            kit.begin_turn(state, 0)
            await kit.together(state, pick)
            for seat in range(state.players):
                lay(state, seat, state.first[seat])
                if state.second[seat] != NONE:
                    lay(state, seat, state.second[seat])
                    move(Card.CHOPSTICKS, state.laid[seat], state.hand[seat])
                    state.counting[seat][Card.CHOPSTICKS] -= 1
            kit.pass_on(state.hand)
        end_round(state)
    end_game(state)


async def pick(state: State, seat: Seat) -> None:
    hand = state.hand[seat]
    card = state.first[seat] = await choose(state, seat, Decision.PICK, hand)
    if state.counting[seat][Card.CHOPSTICKS] and len(hand) > 1:
        state.second[seat] = await choose(
            state, seat, Decision.SECOND, (c for c in hand if c != card or hand.count(c) > 1)
        )


def lay(state: State, seat: Seat, card: int) -> None:
    """Sets score as they are completed, which comes to the same as at the round's end."""
    move(card, state.hand[seat], state.laid[seat])
    if not kit.fires(state, card, seat):
        return
    row, held = state.cards[card], state.counting[seat]
    held[card] += 1
    if row.nigiri and held[Card.WASABI]:
        held[Card.WASABI] -= 1
        state.score[seat] += 3 * row.points
    elif row.set and held[card] % row.set == 0:
        state.score[seat] += row.points
    elif card == Card.DUMPLING and held[card] <= 5:
        state.score[seat] += held[card]


def end_round(state: State) -> None:
    rolls = [sum(n * state.cards[c].rolls for c, n in enumerate(held)) for held in state.counting]
    most = max(rolls)
    second = max((count for count in rolls if count < most), default=0)
    if most and split(state, Event.MAKI, rolls, most, 6) == 1 and second:
        split(state, Event.MAKI, rolls, second, 3)
    for seat, kept in enumerate(state.kept):
        for card in state.laid[seat]:
            move(card, state.laid[seat], kept if card == Card.PUDDING else state.discard)
        for card in Card.all_but(Card.PUDDING):
            state.counting[seat][card] = 0


def end_game(state: State) -> None:
    puddings = [held[Card.PUDDING] for held in state.counting]
    if max(puddings) > min(puddings):
        split(state, Event.PUDDINGS, puddings, max(puddings), 6)
        if state.players > 2:
            split(state, Event.PUDDINGS, puddings, min(puddings), -6)
    best = max((state.score[seat], count) for seat, count in enumerate(puddings))
    for seat, count in enumerate(puddings):
        if (state.score[seat], count) == best:
            kit.win(state, seat)


def split(state: State, event: int, counts: list[int], count: int, prize: int) -> int:
    """The seats that have this count share the prize. Returns how many they are."""
    seats = [seat for seat in range(state.players) if counts[seat] == count]
    for seat in seats:
        state.score[seat] += int(prize / len(seats))
        kit.tell(state, event, seat, int(prize / len(seats)), count)
    return len(seats)
