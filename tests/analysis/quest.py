"""Each hero rolls one die of twenty faces, and the giant adds its might. The highest roll wins.

A hero may rest and halve its roll, which never pays. Together, the party must reach 11 a head.
"""

from gameworks import kit

FACES = 20


class Hero(kit.Names):
    MONK = kit.named()
    GIANT = kit.named()
    THIEF = kit.named()


class Settings(kit.Settings):
    might: int = kit.setting(6, "What the giant adds to its roll.", low=0, high=20)
    together: bool = kit.setting(False, "Whether the party wins or loses as one.")
    hero: tuple[int, ...] = kit.setting(
        "none", "Who sits where; none, by lot.", per_seat=True, of=Hero
    )
    head_start: tuple[int, ...] = kit.setting(
        0, "Added to a seat's roll.", low=0, high=20, per_seat=True
    )


class Action(kit.Names):
    REST = kit.named()
    STRIVE = kit.named()


class State(kit.State):
    settings: Settings
    hero: kit.Array[int] = kit.trait(Hero)
    kin: kit.Array[int] = kit.trait(Hero)  # the same, but only ever dealt by lot
    strivings: kit.PerSeat[kit.Counter]


def setup(state: State) -> None:
    first, step = state.chance.below(3), 1 + state.chance.below(2)
    for seat in range(state.players):
        given = state.settings.hero[seat]
        state.hero[seat] = (first + step * seat) % 3 if given == kit.NONE else given
        state.kin[seat] = state.hero[seat]
    kit.begin_turn(state, 0)


def legal(state: State, legal: kit.Legal) -> None:
    legal.add(Action.REST)
    legal.add(Action.STRIVE)


def apply(state: State, action: int) -> None:
    seat, roll = state.seat, 1 + state.chance.below(FACES)
    state.strivings[seat] += action
    state.score[seat] = (
        roll if action == Action.STRIVE else roll // 2
    ) + state.settings.head_start[seat]
    state.score[seat] += state.settings.might * (state.hero[seat] == Hero.GIANT)
    if seat + 1 < state.players:
        kit.begin_turn(state, seat + 1)
    elif not state.settings.together:
        kit.best_score_wins(state)
    elif sum([state.score[each] for each in range(state.players)]) >= 11 * state.players:
        for each in range(state.players):
            kit.win(state, each, True)
    else:
        kit.all_lose(state)


def keen(seen: State, legal: kit.Legal, rng: kit.Rng) -> int:
    """Never rests."""
    return Action.STRIVE


GAME = kit.Rules(
    name="quest",
    players=range(1, 4),
    settings=Settings,
    state=State,
    actions=Action,
    setup=setup,
    legal=legal,
    apply=apply,
    bots={"keen": keen},
    default_policy="keen",
)
