"""Four rounds, taken in turn, of repeating a number that all can see. One slip, and all lose."""

from gameworks import kit

ROUNDS, NUMBERS = 4, 4


class Decision(kit.Names):
    ANSWER = kit.picks(range(NUMBERS))


class State(kit.State):
    shown: int
    solved: int


async def play(state):
    for puzzle in range(ROUNDS):
        seat = puzzle % state.players
        kit.begin_turn(state, seat)
        state.shown = state.chance.below(NUMBERS)
        answer = await kit.choose(state, seat, Decision.ANSWER)
        if answer == state.shown:
            state.solved += 1
    if state.solved == ROUNDS:
        for seat in range(state.players):
            kit.win(state, seat, team=True)
    else:
        kit.all_lose(state)


GAME = kit.Rules(
    name="team_puzzle", players=range(1, 5), state=State, decisions=Decision, play=play
)
