"""A short game with secret hands and a pick of several. The logs beside it were played with it."""

from gameworks import kit

Card = kit.cards("orchard.csv")


class Settings(kit.Settings):
    rounds: int = kit.setting(3, "Turns for each seat.", low=1, high=5)


class Decision(kit.Names):
    PLAY = kit.picks(Card, "{seat} plays {pick}.")
    SWAP = kit.picks_some(Card, "{seat} swaps {pick}.")


class State(kit.State):
    settings: Settings
    deck: kit.Pile = kit.pile(seen_by="nobody")
    hand: kit.PerSeat[kit.Pile] = kit.pile(seen_by="owner")
    played: kit.Pile = kit.pile(seen_by="all")


async def play(state):
    kit.fill(state.deck, state.cards)
    kit.deal(state.deck, state.hand, 3)
    for turn in range(state.settings.rounds * state.players):
        seat = turn % state.players
        kit.begin_turn(state, seat)
        card = await kit.choose(state, seat, Decision.PLAY, state.hand[seat])
        kit.move(card, state.hand[seat], state.played)
        state.score[seat] += state.cards[card].points
        if card == Card.BASKET:
            swapped = await kit.choose_some(state, seat, Decision.SWAP, state.hand[seat])
            for each in swapped:
                kit.move(each, state.hand[seat], state.played)
        kit.draw_up_to(state.deck, state.hand[seat], 3 - len(state.hand[seat]))
    kit.best_score_wins(state)


def greedy(seen, legal, rng):
    options = kit.members(legal)
    if seen.decision == Decision.SWAP:
        return options[0]
    return max(options, key=lambda card: seen.cards[card].points)


GAME = kit.Rules(
    name="orchard",
    title="Orchard",
    players=range(2, 4),
    cards=Card,
    settings=Settings,
    state=State,
    decisions=Decision,
    play=play,
    bots={"greedy": greedy},
    default_policy="greedy",
    seconds_per_turn=30,
)
