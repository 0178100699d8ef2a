"""The checks of a newly trained bot, within about a quarter of the work of its training.

Work is counted in decisions of training, so a seed and a number of decisions give one verdict.
"""

from dataclasses import replace

from gameworks.analysis.bots.endings import count_endings
from gameworks.analysis.bots.opponents import MAX_GAMES, MIN_SEEDS, Tester
from gameworks.analysis.bots.strength import BEST_REPLY, SEARCH, SURE_WINS, Strength
from gameworks.analysis.bots.training_setup import train_best_reply
from gameworks.engine.match import Match
from gameworks.files.errors import GameworksError
from gameworks.learning.config import TrainingConfig
from gameworks.policies.lookup import resolve
from gameworks.runs.arguments import derive_seed

MIN_DECISIONS_FOR_ALL_CHECKS = 1_000_000
"""After less training, compiling search would take longer than the training did."""
MIN_PLAYED = 200_000  # decisions against the game's bots, however short the training

# Each check's share of the work of training.
OPPONENTS_SHARE, SEARCH_SHARE, REPLY_SHARE, ENDINGS_SHARE = 0.04, 0.07, 0.08, 0.01
# The rough cost of a network's decision in play, and of a step of a playout.
PLAY_COST, STEP_COST = 1 / 3, 1 / 25
TREE_STEPS = 10  # a playout's way down the tree takes about as long as so many steps

SEARCH_BUDGETS = (1024, 256, 64, 16)
WANTED_SEARCH_GAMES, MAX_SEARCH_GAMES = 200, 1000
MAX_REPLY_DECISIONS = 20_000_000
MIN_ENDINGS_GAMES = 200


def decisions_to_play(trained: int) -> float:
    """Against all of the game's bots together."""
    return max(OPPONENTS_SHARE * trained / PLAY_COST, MIN_PLAYED)


def judge(tester: Tester, config: TrainingConfig, trained: int, interrupted: bool) -> Strength:
    """`trained` is the number of decisions of the whole training."""
    played = decisions_to_play(trained)
    results = tester.against_own_bots(played)
    if (rival := config.opponent) and rival.name not in results:
        results[rival.name] = tester.against(rival, played / 2)
    strength = Strength(tester.options.confidence, tester.cut_off_share(played / 10), results)
    strength.not_tested |= tester.unusable
    if not strength.games_end or strength.is_always_won:
        return strength

    remaining = {SEARCH: _against_search}
    if not tester.as_table:
        remaining[BEST_REPLY] = _against_best_reply
    if not strength.hardest.performance.scoring:
        remaining[SURE_WINS] = _look_for_sure_wins
    if interrupted:
        reason = "The training was stopped."
    elif trained < MIN_DECISIONS_FOR_ALL_CHECKS:
        reason = f"Train for {MIN_DECISIONS_FOR_ALL_CHECKS:,} decisions or more to have these."
    else:
        reason = "The checks were stopped."
        try:
            for name, check in list(remaining.items()):
                try:
                    check(strength, tester, config, trained)
                except GameworksError as error:
                    strength.not_tested[name] = str(error).partition("\n")[0]
                del remaining[name]
            strength.is_complete = True
        except KeyboardInterrupt:
            pass  # the caller still gets the bot
    strength.not_tested |= dict.fromkeys(remaining, reason)
    return strength


def _against_search(
    strength: Strength, tester: Tester, config: TrainingConfig, trained: int
) -> None:
    """With the largest budget that leaves enough games."""
    game = tester.game
    steps = TREE_STEPS + tester.decisions_per_game(tester.default) / 2
    searches = tester.decisions_per_game(tester.bot) * tester.games_per_seed
    seeds = {
        budget: int(SEARCH_SHARE * trained / (searches * budget * steps * STEP_COST))
        for budget in SEARCH_BUDGETS
    }
    enough = (b for b in seeds if seeds[b] * tester.games_per_seed >= WANTED_SEARCH_GAMES)
    budget = next(enough, SEARCH_BUDGETS[-1])
    if seeds[budget] < MIN_SEEDS:
        strength.not_tested[SEARCH] = "Its games would take too long beside this much training."
        return
    search = resolve(game, f"mcts:budget={budget}")
    count = min(seeds[budget], MAX_SEARCH_GAMES // tester.games_per_seed)
    strength.opponents[search.name] = tester.compare(tester.bot, search, count)


def _against_best_reply(
    strength: Strength, tester: Tester, config: TrainingConfig, trained: int
) -> None:
    # For each decision that the reply learns from, each other seat plays one.
    cost = 1 + (tester.game.players - 1) * PLAY_COST
    decisions = min(int(REPLY_SHARE * trained / cost), MAX_REPLY_DECISIONS)
    seed = derive_seed(tester.seed, 1)
    config = replace(config, seed=seed, decisions=decisions, seconds=0)
    reply, training = train_best_reply(config, tester.bot, tester.pool)
    if training.interrupted:
        raise KeyboardInterrupt
    seeds = tester.seeds_for(tester.bot, decisions_to_play(trained) / 2)
    strength.reply = tester.compare(reply, tester.bot, seeds)


def _look_for_sure_wins(
    strength: Strength, tester: Tester, config: TrainingConfig, trained: int
) -> None:
    """Self-play may repeat a few lines of play, so it also meets the game's hardest bot."""
    game, bot = tester.game, tester.bot
    hardest = min(tester.opponents, key=lambda name: strength.opponents[name].lead.value)
    tables, other = [bot], tester.opponents[hardest]
    if not (tester.as_table or Match(game, [other] * game.players, 0).needs_python):
        tables.append(other)
    games = min(ENDINGS_SHARE * trained / PLAY_COST / tester.decisions_per_game(bot), MAX_GAMES)
    per_seat = max(int(games), MIN_ENDINGS_GAMES) // game.players // len(tables)
    strength.endings = count_endings(game, bot, tables, per_seat, tester.seed, tester.pool.workers)
