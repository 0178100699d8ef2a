"""A user's card game with its sheet, as files."""

DUEL = """
from gameworks import kit
from gameworks.kit import PerSeat, Pile, pile

Card = kit.cards("duel.csv")


class Decision(kit.Names):
    PLAY = kit.picks(Card, "{seat} plays {pick}.")


class State(kit.State):
    deck: Pile = pile(seen_by="nobody")
    hand: PerSeat[Pile] = pile(seen_by="owner")
    table: Pile = pile(seen_by="all")
    played: PerSeat[kit.Array[kit.Counter]] = kit.counters(Card)


def worth(state, cards):
    return sum(state.cards[card].value for card in cards)


async def play(state):
    kit.fill(state.deck, state.cards)
    for seat in range(state.players):
        kit.draw(state.deck, state.hand[seat], 2)
    for seat in range(state.players):
        kit.begin_turn(state, seat)
        card = await kit.choose(state, seat, Decision.PLAY, state.hand[seat])
        kit.move(card, state.hand[seat], state.table)
        state.played[seat][card] += 1
        state.score[seat] += worth(state, state.table)
        if kit.fires(state, card, seat):
            state.score[seat] += state.cards[card].value
    kit.best_score_wins(state)


GAME = kit.Rules(
    name="duel",
    players=range(2, 3),
    cards=Card,
    state=State,
    decisions=Decision,
    play=play,
    aim="score",
)
"""
SHEET = "name,value,copies\nPawn,1,2\nKnight,3,1\nQueen,9,1\n"


def write_duel(folder, sheet=SHEET):
    (folder / "duel.py").write_text(DUEL)
    (folder / "duel.csv").write_text(sheet)
