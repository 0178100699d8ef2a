"""Goofspiel: the seats bid at once for each of 13 prizes. Nobody gets a prize on a tie."""

from gameworks import kit

RANKS = 13


class Rank(kit.Names):
    RANK = kit.named(RANKS, first=1)


class Decision(kit.Names):
    OFFER = kit.picks(Rank)


class State(kit.State):
    deck: kit.Pile[Rank] = kit.pile(seen_by="nobody")
    unspent: kit.PerSeat[kit.Pile[Rank]] = kit.pile(seen_by="all")
    on_offer: Rank
    offer: kit.PerSeat[Rank] = kit.sealed()


async def play(state):
    for rank in range(RANKS):
        kit.add(rank, state.deck)
        for seat in range(state.players):
            kit.add(rank, state.unspent[seat])
    kit.shuffle(state.deck)
    for _ in range(RANKS):
        kit.begin_turn(state, 0)
        state.on_offer = state.deck[-1]
        kit.remove(state.on_offer, state.deck)
        await kit.together(state, make_offer)
        settle(state)
    kit.best_score_wins(state)


async def make_offer(state, seat):
    state.offer[seat] = await kit.choose(state, seat, Decision.OFFER, state.unspent[seat])


def settle(state):
    for seat in range(state.players):
        own = state.offer[seat]
        if sum(state.offer[other] >= own for other in range(state.players)) == 1:
            state.score[seat] += 1 + state.on_offer
        kit.remove(own, state.unspent[seat])


def matcher(seen, legal, rng):
    """Offers the prize's own rank."""
    return seen.on_offer


def one_up(seen, legal, rng):
    """Offers the next rank, and gives up the highest prize. It always beats `matcher`."""
    return 0 if seen.on_offer == RANKS - 1 else seen.on_offer + 1


GAME = kit.Rules(
    name="goofspiel",
    players=range(2, 5),
    state=State,
    decisions=Decision,
    play=play,
    bots={"matcher": matcher, "one_up": one_up},
    default_policy="matcher",
)
