"""What `train`, `exploit` and the analyses say of a bot's strength."""

import dataclasses

import pytest

import gameworks as gw
from gameworks import kit
from gameworks.analysis.bots import judging, training_setup
from gameworks.analysis.bots.endings import count_endings
from gameworks.analysis.bots.retrainer import Retrainer
from gameworks.analysis.bots.strength import Check
from gameworks.engine.interval_options import DEFAULT_OPTIONS
from gameworks.policies.lookup import resolve
from gameworks.runs.pool import Pool
from gameworks.stats.intervals import NO_DATA, Estimate
from tests.wording import mentions

WEAK = "learned:decisions=10000"
WAIT, WIN, RESIGN, GAMBLE = range(4)


class Move(kit.Names):
    MOVE = kit.picks(range(4))
    BONUS = kit.picks(range(1), optional=True)


async def short_duel(state):
    """Seat 0 has two turns, and wins a coin toss if it waits in both."""
    for _ in range(2):
        kit.begin_turn(state, 0)
        move = await kit.choose(state, 0, Move.MOVE)
        if move != WAIT:
            await kit.choose(state, 0, Move.BONUS)
            is_lucky = move == GAMBLE and state.chance.below(4) > 0
            kit.win(state, 0 if move == WIN or is_lucky else 1)
            return
    kit.win(state, state.chance.below(2))


DUEL = kit.Rules(name="duel", players=range(2, 3), state=kit.State, decisions=Move, play=short_duel)


@pytest.mark.parametrize(
    ("moves", "sure_wins", "missed", "own_defeats"),
    [([WIN], 2, 0, 0), ([WAIT, WIN], 4, 2, 0), ([RESIGN], 2, 2, 2), ([WAIT, WAIT], 4, 4, 0)],
)
def test_endings_are_counted(moves, sure_wins, missed, own_defeats, monkeypatch):
    """A gamble that mostly wins is no sure win, and the choice of a bonus does not hide one."""
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    first, second = moves[0], moves[-1]

    def scripted(seen, legal, rng):
        if seen.decision == Move.BONUS:
            return kit.members(legal)[0]
        return first if seen.turn == 1 else second

    game = gw.game(DUEL)
    policy = resolve(game, gw.policy(scripted, "compiled"))
    found = count_endings(game, policy, [policy], 2, 1, 1, defeats=True)
    assert (found.games, found.games_with_a_miss) == (4, min(missed, 2))
    assert (found.sure_wins, found.missed, found.own_defeats) == (sure_wins, missed, own_defeats)


@pytest.mark.quick
@pytest.mark.parametrize(
    ("figure", "result"),
    [
        (Estimate(0.2, 0.11, 0.3), "failed"),
        (Estimate(0.1, 0.06, 0.14), "passed"),
        (Estimate(0.0, -0.2, 0.2), "undecided"),
        (NO_DATA, "not tested"),
    ],
)
def test_a_check_is_settled_only_by_its_whole_interval(figure, result):
    assert Check("", figure, 0.1).result == result


def test_a_weak_bot_is_called_so_and_its_hardest_opponent_comes_first():
    bot = gw.train("pig", decisions=10_000, seed=1)
    results = bot.checks.set_index("check")["result"]
    assert bot.verdict == bot.to_dict()["verdict"] == "too weak"
    assert bot.table["against"][0] == "hold" and results["against hold"] == "failed"
    assert mentions(bot.finding, "hardest opponent is hold ... too weak ... worse than hold")
    assert set(results[["mcts", "best reply", "sure wins"]]) == {"not tested"}


def test_a_bot_is_not_called_good_enough_before_all_checks_are_made():
    bot = gw.train("pig", decisions=10_000, seed=1, start="learned")
    assert bot.verdict == "undecided" and mentions(bot.finding, "not known ... Not tested: mcts")


@pytest.mark.slow
def test_a_strong_bot_passes_every_check():
    bot = gw.train("pig", decisions=6_000_000, seed=1, start="learned")
    assert bot.verdict == "good enough" and set(bot.checks["result"]) == {"passed"}
    assert {"best reply", "sure wins"} < set(bot.checks["check"])
    assert any(name.startswith("mcts") for name in bot.table["against"])


def test_ctrl_c_during_the_checks_still_gives_the_bot(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(judging, "MIN_DECISIONS_FOR_ALL_CHECKS", 0)
    monkeypatch.setattr(judging, "_against_search", interrupt)
    bot = gw.train("pig", decisions=10_000, seed=1, start="learned")
    assert bot.verdict == "undecided" and mentions(bot.finding, "checks were stopped")


def test_games_that_do_not_end_are_named():
    cut_short = gw.game("pig", settings={"max_turns": 3})
    bot = gw.train(cut_short, decisions=10_000, seed=1)
    assert bot.verdict == "too weak" and mentions(bot.finding, "cut off ... games do not end")
    found = Retrainer.of(cut_short, WEAK).checked(Pool(), DEFAULT_OPTIONS, may_replace=False)
    assert mentions(found.caveat, "games do not end")


class Answer(kit.Names):
    ANSWER = kit.picks(range(2))


class QuizSettings(kit.Settings):
    needed: int = kit.setting(2, "The right answers that win.", low=0, high=2)


class QuizState(kit.State):
    settings: QuizSettings
    right: int


async def quiz(state):
    for seat in range(2):
        kit.begin_turn(state, seat)
        state.right += await kit.choose(state, seat, Answer.ANSWER)
    if state.right < state.settings.needed:
        kit.all_lose(state)
    for seat in range(2):
        kit.win(state, seat, team=True)


def broken(seen, legal, rng):
    return 7


QUIZ = kit.Rules(
    name="quiz",
    players=range(2, 3),
    settings=QuizSettings,
    state=QuizState,
    decisions=Answer,
    play=quiz,
)


@pytest.mark.slow
def test_for_a_team_it_says_how_often_the_table_wins():
    bot = gw.train(QUIZ, decisions=100_000, seed=1)
    won = (gw.simulate(QUIZ, bot, 4000, 1).table["outcome"] == "win").mean()
    row = bot.table.set_index("against").loc["random"]
    assert (row["value"], row["theirs"]) == pytest.approx((won, 0.25), abs=0.03)
    assert mentions(bot.finding, f"the table wins {row['value']:.1%}")


def test_a_game_that_is_always_won_has_nothing_to_learn():
    bot = gw.train(gw.game(QUIZ, settings={"needed": 0}), decisions=10_000, seed=1)
    assert bot.verdict == "nothing to learn" and mentions(bot.finding, "even random play wins")


def test_a_faulty_bot_of_the_game_is_named_and_left_out():
    bot = gw.train(dataclasses.replace(QUIZ, bots={"broken": broken}), decisions=10_000, seed=1)
    assert mentions(bot.finding, "Not tested: broken ... Illegal action")


def test_a_best_reply_starts_from_the_bot_that_it_attacks(monkeypatch):
    starts, run_training = [], training_setup.run_training

    def recording(config, *arguments, **keywords):
        starts.append(config.initial_checkpoint)
        return run_training(config, *arguments, **keywords)

    monkeypatch.setattr(training_setup, "run_training", recording)
    gw.exploit("pig", "learned", decisions=10_000, games=100, seed=1)
    assert [each.digest for each in starts] == [resolve(gw.game("pig"), "learned")._weights.digest]


def test_a_best_reply_is_never_worse_than_a_copy():
    found = gw.exploit("pig", "hold", decisions=10_000, games=500, seed=1)
    values = found.table.set_index("measure")["value"]
    assert (values["share"], values["gain"], found.bot.name) == (0.5, 0, "hold")
    assert mentions(found.finding, "copy hold ... does not show that hold is hard to beat")


def test_an_analysis_says_when_its_bot_is_too_weak():
    weak = gw.compare("pig", {"goal": 50}, WEAK, games=100, seed=1)
    assert mentions(weak.finding, "too weak ... worse than hold ... learned:decisions=")
    assert mentions(weak, "too weak")


def test_a_far_better_bot_of_the_game_replaces_one_that_was_not_asked_for():
    def checked(policy, may_replace):
        return Retrainer.of(gw.game("pig"), policy).checked(Pool(), DEFAULT_OPTIONS, may_replace)

    replaced, kept, strong = checked(WEAK, True), checked(WEAK, False), checked("learned", True)
    assert replaced.bot.name == "hold" and mentions(replaced.caveat, "hold played instead")
    assert kept.bot.name == WEAK and mentions(kept.caveat, "too weak")
    assert (strong.bot.name, strong.caveat) == ("learned", "")


@pytest.mark.slow
def test_the_report_is_played_by_a_far_better_bot_and_says_why():
    from gameworks.games.pig import GAME

    no_default = dataclasses.replace(GAME, name="plain_pig", default_policy="random")
    told = str(gw.report(no_default, games=10, seed=1))
    assert mentions(told, "own bot ... beat the bot that learnt ... Played by hold")
