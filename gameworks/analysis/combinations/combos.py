"""`gw.combos`: which cards are worth more together than apart, and which less."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from gameworks.analysis.bots.retrainer import Reply, Retrainer
from gameworks.analysis.combinations.interaction import Interaction, Pair, arms, interaction, screen
from gameworks.analysis.combinations.result import WORDS, Combination, Combos, margin_of
from gameworks.analysis.shared.bot_table import RARE, BotTable
from gameworks.analysis.shared.card_lists import cards_to_judge, games_for_each
from gameworks.checks.first import checks_rules_first
from gameworks.engine.game import as_game
from gameworks.files.errors import InputError
from gameworks.policies.constraints.card_taking import card_taking_of
from gameworks.policies.constraints.policy import ConstraintCompiler
from gameworks.runs.arguments import interval_options, seed_or_random
from gameworks.runs.pool import Pool
from gameworks.runs.provenance import Provenance
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.verdicts import judge

USUAL_GAMES = 16_000
MAX_CARDS = 60
CONFIRMED = 3  # of the likeliest combinations, and as many clashes, by each of two measures
SCREEN_GAMES, OTHER_GAMES = 8, 3  # times `games`: for the screen, and for all other pairs together
LOGGED_GAMES = 1000


@checks_rules_first
def combos(
    game: Any,
    cards: Sequence[str] | None = None,
    policy: Any = None,
    games: int | None = None,
    seed: int | None = None,
    *,
    draws: int | None = None,
    confidence: float | None = None,
    workers: int | None = None,
    client: Any = None,
) -> Combos:
    """For each two cards, what a seat gains from both, less what it gains from each.

    `cards` are by default all but the game's staples. All pairs are screened, and the strongest
    play `games` fresh games with both cards, with each, and with neither. The policy is `learned`
    by default.
    """
    options = interval_options(draws, confidence)
    game, seed = as_game(game), seed_or_random(seed)
    retrainer, judged = Retrainer.of(game, policy), cards_to_judge(game, cards)
    count = games_for_each(games, USUAL_GAMES, retrainer.bot)
    if len(judged) > MAX_CARDS or (cards and len(judged) == 1):
        raise InputError(
            f"combos takes 2 to {MAX_CARDS} cards, not {len(judged):,}. Name those to try."
        )
    found, metric = [], PayoffMetric(confidence=options.confidence)
    with Pool(workers, client, "Combining") as pool:
        if len(judged) > 1:
            retrainer = retrainer.checked(pool, options, may_replace=policy is None)
            table = BotTable(game, retrainer.bot, seed, pool, options)
            found, metric = _combinations(table, retrainer, judged, count), table.metric
    provenance = Provenance.among(game, [retrainer.bot], seed, options)
    takes, caveat = card_taking_of(game), retrainer.caveat if found else ""
    return Combos(provenance, count if found else 0, takes, found, metric, _caveat=caveat)


def _combinations(
    table: BotTable, retrainer: Retrainer, cards: list[str], games: int
) -> list[Combination]:
    taken = table.copies_taken(table.free_player, min(games, LOGGED_GAMES))
    rare = [card for card in cards if (taken[card] > 0).mean() < RARE]
    pairs, found = list(combinations(cards, 2)), []

    def measured(pair: Pair, games: range) -> Interaction:
        return interaction(
            table, [table.constrainer.constrained(each) for each in arms(pair, rare)], games
        )

    others: dict[Pair, Interaction] = {}
    if len(pairs) > 4 * CONFIRMED:
        few = range(games, games + min(max(OTHER_GAMES * games // len(pairs), 2), games))
        others = {pair: measured(pair, few) for pair in pairs}
        rough = screen(table, cards, rare, range(2 * games, (2 + SCREEN_GAMES) * games))
        # The screen is more precise, but mistakes two cards that compete for a pick for a clash.
        for size in (rough.__getitem__, lambda pair: others[pair].value):
            ranked = sorted(others, key=size)
            for pair in {*ranked[:CONFIRMED], *ranked[-CONFIRMED:]}:
                del others[pair]
    for pair in pairs:
        each = others.get(pair) or measured(pair, range(games))
        family_size = len(pairs) if pair in others else len(pairs) - len(others)
        margin = margin_of(table.metric) + each.slack
        widened, confidence = each.estimate(family_size), table.confidence
        verdict = judge(widened, family_size, each.games, margin, WORDS, confidence=confidence)
        found.append(Combination(pair, each, verdict))
    found.sort(key=lambda each: -each.measured.value)
    for word, ranked_for_it in zip(WORDS, (found, found[::-1]), strict=False):
        top = next((each for each in ranked_for_it if each.verdict.word == word), None)
        if top and retrainer.adapts:
            adapted = _after_adapting(table, retrainer, top.pair, rare, games)
            found[found.index(top)] = replace(top, adapted=adapted)
    return found


def _after_adapting(
    table: BotTable, retrainer: Retrainer, pair: Pair, rare: list[str], games: int
) -> Interaction:
    constraints = arms(pair, rare)
    bots = retrainer.replies(
        [Reply(table.game, table.bot, each) for each in constraints], table.pool
    )
    players = [
        ConstraintCompiler(table.game, bot).constrained(each)
        for bot, each in zip(bots, constraints, strict=True)
    ]
    return interaction(table, players, range(games))
