"""A bot tries its actions on copies of the game. That must help it, and must show it no secret."""

import copy

import pytest

import gameworks as gw
from gameworks import kit
from gameworks.analysis.bots.endings import count_endings
from gameworks.engine.catalog import built_in
from gameworks.engine.game import has_secrets, rules_of
from gameworks.kit.streams import Rng
from gameworks.learning.config import TrainingConfig
from gameworks.learning.training import run_training
from gameworks.policies.lookup import resolve
from gameworks.policies.network.policy import NetworkPolicy, action_probabilities
from gameworks.policies.network.weights import Checkpoint
from gameworks.runs.arguments import match_of

SIDES = 30


class Card(kit.Names):
    CARD = kit.named(SIDES)


class Decision(kit.Names):
    TOP = kit.picks(Card)
    ROLL = kit.picks(range(SIDES))
    SUM = kit.picks(range(SIDES))


class State(kit.State):
    deck: kit.Pile[Card] = kit.pile(seen_by="nobody")
    first: int
    second: int
    hidden_hits: kit.Counter


async def play(state):
    """A guess at a hidden card, a guess at a roll, and a sum that a small network learns slowly."""
    kit.begin_turn(state, 0)
    for card in range(SIDES):
        kit.add(card, state.deck)
    kit.shuffle(state.deck)
    state.first, state.second = state.chance.below(SIDES), state.chance.below(SIDES)
    if await kit.choose(state, 0, Decision.TOP) == state.deck[-1]:
        hit(state)
    if await kit.choose(state, 0, Decision.ROLL) == state.chance.below(SIDES):
        hit(state)
    if await kit.choose(state, 0, Decision.SUM) == (state.first * 7 + state.second) % SIDES:
        state.score[0] += 1
    kit.best_score_wins(state)


def hit(state):
    state.hidden_hits += 1
    state.score[0] += 1


QUIZ = kit.Rules(
    name="quiz", players=range(1, 2), state=State, decisions=Decision, play=play, aim="score"
)


@pytest.fixture(scope="module")
def bot():
    trained = run_training(TrainingConfig(gw.game(QUIZ), 1, 80_000), 1, quiet=True)
    return NetworkPolicy("quiz bot", trained.checkpoints[-1], None)


@pytest.fixture(scope="module")
def rows(bot):
    return match_of(gw.game(QUIZ), bot, 2).play(range(3000))


def test_it_finds_the_action_that_scores_without_learning_the_rule(rows):
    assert (rows["score_0"] - rows["hidden_hits"]).mean() > 0.99


def test_it_guesses_a_hidden_card_and_a_roll_no_better_than_chance(rows):
    assert rows["hidden_hits"].mean() == pytest.approx(2 / SIDES, abs=0.02)


def test_effects_that_are_luck_are_not_looked_at(bot):
    plan = bot._weights.description.effects
    assert list(plan) == ["sum"] and "score" in plan["sum"]["*"]


def test_trying_actions_gives_the_same_games_compiled_or_plain(bot):
    compiled, plain = (gw.simulate(QUIZ, bot, 2, seed=1, compiled=each) for each in (True, False))
    assert compiled.table.equals(plain.table)


def chances_in_two_worlds(name, weights, steps):
    """The second has other dice, and another deal of all that the acting seat cannot see."""
    game, rng = gw.game(name), Rng()
    table, chances = gw.scenario(game, seed=3), action_probabilities(weights, game)
    for step in range(steps):
        legal = [game.actions[each] for each in table.legal]  # which plays on to a real choice
        twin = copy.copy(table).state
        twin.ledger.key = twin.chance.position = rng.word()
        if rules_of(game).resample:
            rules_of(game).resample(twin, twin.seat, rng)
        yield chances(table.state, legal), chances(twin, legal)
        if table.choose(table.legal[step % len(legal)]).state.over:
            return


@pytest.mark.parametrize("name", sorted(set(built_in()) - {"snakes_and_ladders"}))
def test_a_bots_chances_are_the_same_for_any_hidden_cards_and_coming_dice(name):
    weights = resolve(gw.game(name), "learned")._weights
    for one, other in chances_in_two_worlds(name, weights, 3):
        assert one == other


@pytest.mark.slow
@pytest.mark.parametrize("name", [n for n in sorted(built_in()) if has_secrets(gw.game(n))])
def test_the_same_holds_deep_into_a_game(name):
    weights = resolve(gw.game(name), "learned")._weights
    for one, other in chances_in_two_worlds(name, weights, 80):
        assert one == other


def test_it_blocks_a_line_and_takes_a_win_after_a_moment_of_training():
    game = gw.game("tic_tac_toe")
    weights = run_training(TrainingConfig(game, 1, 100_000), 1, quiet=True).checkpoints[-1]

    def chances(*squares):
        table = gw.scenario(game)
        for square in squares:
            table.choose(square)
        free = [square for square in range(9) if square not in squares]
        return action_probabilities(weights, game)(table.state, free)

    assert chances(0, 4, 1)[2] > 0.95 and chances(0, 3, 1, 4)[2] > 0.95


def test_a_sure_win_is_taken_whatever_the_network_prefers():
    game = gw.game("tic_tac_toe")
    trained = resolve(game, "learned")._weights
    blank = Checkpoint(trained.description, 0 * trained.vectors)
    table = gw.scenario(game)
    for square in (0, 3, 1, 4):
        table.choose(square)
    assert action_probabilities(blank, game)(table.state, [2, 5, 6, 7, 8])[2] == 1


@pytest.mark.slow
def test_dominions_bot_does_not_end_a_game_in_its_own_defeat():
    game = gw.game("dominion")
    bot = resolve(game, "learned")
    found = count_endings(game, bot, [bot], 500, 1, defeats=True)
    assert found.own_defeats <= 1 and found.missed < found.sure_wins / 100
