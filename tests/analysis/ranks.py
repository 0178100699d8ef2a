"""A game with planted strengths: each seat names a rank, and each rank doubles its odds."""

from gameworks import kit


class Settings(kit.Settings):
    circle: bool = kit.setting(False, "Whether ranks 1 to 3 beat one another in a circle instead.")


class Action(kit.Names):
    RANK = kit.named(8)


class State(kit.State):
    settings: Settings
    rank: kit.PerSeat[int] = kit.array(4)


def setup(state):
    kit.begin_turn(state, 0)


def legal(state, legal):
    legal.add_range(0, 8)


def apply(state, action):
    state.rank[state.seat] = action
    if state.seat + 1 < state.players:
        kit.begin_turn(state, state.seat + 1)
        return
    total = 0
    for seat in range(state.players):
        total += odds(state, seat)
    lot = state.chance.below(total)
    for seat in range(state.players):
        lot -= odds(state, seat)
        if lot < 0:
            kit.win(state, seat)
            return


def odds(state, seat):
    own = state.rank[seat]
    if not state.settings.circle:
        return 1 << own
    return 1 if own == 0 else 12 if own == state.rank[1 - seat] % 3 + 1 else 4


class Named(kit.Options):
    at: int = kit.setting(0, "The rank that it names.", low=0, high=7)


def rank(seen, legal, rng, named: Named):
    return named.at


GAME = kit.Rules(
    name="ranks",
    players=range(2, 5),
    settings=Settings,
    state=State,
    actions=Action,
    setup=setup,
    legal=legal,
    apply=apply,
    bots={"rank": rank},
)
