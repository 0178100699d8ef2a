"""Small games that are played for the score, whose figures are known exactly."""

from dataclasses import replace

from gameworks import kit


class Bet(kit.Names):
    SAFE = kit.named()
    BOLD = kit.named()


class Card(kit.Names):
    BONUS = kit.named()
    DUD = kit.named()


class Settings(kit.Settings):
    prize: int = kit.setting(20, "What a bold bet pays, one time in four.", low=0, high=1000)
    head_start: int = kit.setting(0, "What seat 0 starts with.", low=-100, high=100)


class State(kit.State):
    settings: Settings


def setup(state):
    state.score[0] = state.settings.head_start
    kit.begin_turn(state, 0)


def legal(state, legal):
    legal.add(Bet.SAFE)
    legal.add(Bet.BOLD)


def apply(state, action, lowest=False):
    """A safe bet pays 2, and beats a bold one three times in four. A bold one pays 5 on average."""
    seat = state.seat
    lucky = state.chance.below(4) == 0
    state.score[seat] += 2 if action == Bet.SAFE else state.settings.prize * lucky
    if kit.fires(state, Card.BONUS, seat):
        state.score[seat] += 3
    kit.fires(state, Card.DUD, seat)
    if seat + 1 < state.players:
        kit.begin_turn(state, seat + 1)
    else:
        kit.best_score_wins(state, lowest)


def safe(seen, legal, rng):
    return Bet.SAFE


def bold(seen, legal, rng):
    return Bet.BOLD


WAGERS = kit.Rules(
    name="wagers",
    players=range(1, 4),
    state=State,
    settings=Settings,
    actions=Bet,
    components=Card,
    setup=setup,
    legal=legal,
    apply=apply,
    bots={"safe": safe, "bold": bold},
    aim="score",
    score_name="coins",
)


def fine(state, action):
    apply(state, action, True)


FINES = replace(WAGERS, name="fines", apply=fine, low_score_leads=True, score_name="fines")
