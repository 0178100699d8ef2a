"""A game made so that every analysis of it has an exact answer.

Each seat guesses, then fusses. A good guess holds three tickets and a bad one holds one; fussing
does nothing. One ticket is drawn, and its holder wins.
"""

from gameworks import kit
from gameworks.kit import Array, Names, array, begin_turn, fires, named, setting


class Settings(kit.Settings):
    cards: bool = setting(False, "Whether the cards are in play.")
    dial: int = setting(37, "Seat 0 has more luck the further this is from 37.", low=0, high=100)
    knob: float = setting(0.6, "Likewise, from 0.6.", low=0, high=1)
    padding: int = setting(0, "Idle turns at the start.", low=0, high=100)
    together: bool = setting(False, "All win, with a chance of tickets held out of three each.")


class Decision(Names):
    GUESS = named()
    FUSS = named()


class Action(Names):
    BAD = named()
    GOOD = named()


class Card(Names):
    JACKPOT = named()
    DELAY = named()
    DUD = named()
    UNSEEN = named()


class State(kit.State):
    settings: Settings
    tickets: Array[int] = array(4)


def setup(state: State) -> None:
    for _ in range(state.settings.padding + 1):
        if not begin_turn(state, 0):
            return
    kit.ask(state, 0, Decision.GUESS)


def legal(state: State, legal: kit.Legal) -> None:
    legal.add(Action.BAD)
    legal.add(Action.GOOD)


def apply(state: State, action: int) -> None:
    seat = state.seat
    if state.decision == Decision.GUESS:
        state.tickets[seat] = 3 if action == Action.GOOD else 1
        kit.ask(state, seat, Decision.FUSS)
    elif seat + 1 == state.players:
        finish(state)
    elif begin_turn(state, seat + 1):
        kit.ask(state, seat + 1, Decision.GUESS)


def finish(state: State) -> None:
    settings, total = state.settings, 0
    for seat in range(state.players):
        total += state.tickets[seat]
    if settings.together:
        if state.chance.below(3 * state.players) < total:
            for seat in range(state.players):
                kit.win(state, seat, True)
        else:
            kit.all_lose(state)
        return
    winner, ticket = 0, state.chance.below(total)
    while ticket >= state.tickets[winner]:
        ticket -= state.tickets[winner]
        winner += 1
    if state.chance.random() < abs(settings.dial - 37) / 100 + abs(settings.knob - 0.6):
        winner = 0
    kit.win(state, play_cards(state, winner) if settings.cards else winner)


def play_cards(state: State, winner: int) -> int:
    """Half of all games have one jackpot, which wins. The others have nine, which do nothing."""
    lander = state.chance.below(state.players)
    if state.chance.below(2) == 0:
        if fires(state, Card.JACKPOT, lander):
            winner = lander
    else:
        for _ in range(9):
            fires(state, Card.JACKPOT, lander)
    fires(state, Card.DUD, lander)
    if fires(state, Card.DELAY, lander):
        begin_turn(state, 0)
        begin_turn(state, 0)
    return winner


class Care(kit.Options):
    care: float = setting(1.0, "The chance of a good guess.", low=0, high=1)


def careful(observation: State, legal: kit.Legal, rng: kit.Rng, care: Care) -> int:
    return Action.GOOD if rng.random() < care.care else Action.BAD


GAME = kit.Rules(
    name="lottery",
    title="Lottery",
    players=range(1, 5),
    settings=Settings,
    state=State,
    decisions=Decision,
    actions=Action,
    components=Card,
    setup=setup,
    legal=legal,
    apply=apply,
    bots={"careful": careful},
    default_policy="careful",
    ladder=["careful:care=0", "random", "careful"],
    tactics=["careful:care=0"],
)
