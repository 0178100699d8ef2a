"""The effect of two cards together, less the effect of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from gameworks.analysis.shared.bot_table import BotTable
from gameworks.engine.match import Match
from gameworks.policies.base import Policy
from gameworks.policies.constraints.kernel import MAX_PRIORITY_RULES
from gameworks.policies.constraints.policy import CardConstraints, PriorityRule
from gameworks.runs.experiment import BLOCK, payoffs
from gameworks.stats import intervals
from gameworks.stats.intervals import Estimate, Floats

Pair = tuple[str, str]

SIGNS = np.array([1, -1, -1, 1])  # of the arms: neither card, the second, the first, both
CURVATURE = 0.2  # of the product of two effects: about the most that a normal curve's log odds give
LEFT_OUT = 0.25  # how often the screen keeps a card from a seat
TABLES_FOR_AN_EFFECT = 4


@dataclass(frozen=True)
class Interaction:
    value: float
    squares: float
    """Of each game's part in its error."""
    games: int
    shares: tuple[float, ...]
    """What the seat got in each arm."""
    slack: float
    """What large effects may give by merely adding up, since no scale of wins is quite even."""
    confidence: float

    def estimate(self, family_size: int = 1) -> Estimate:
        games, confidence = self.games, self.confidence
        half = intervals.mean(0, self.squares, games, family_size, confidence=confidence).high
        half = max(half, intervals.proportion(0, games, family_size, confidence=confidence).high)
        return Estimate(self.value, self.value - half, self.value + half)


def arms(pair: Pair, rare: Sequence[str]) -> list[CardConstraints]:
    """A card that the bot seldom takes is forced on it once, or "with" would equal "without"."""
    found = []
    for allowed in product((False, True), repeat=2):
        has = dict(zip(pair, allowed, strict=True))
        banned = tuple(card for card in pair if not has[card])
        forced = tuple(PriorityRule(card, 1) for card in pair if has[card] and card in rare)
        found.append(CardConstraints(banned, forced, apart=pair))
    return found


def interaction(table: BotTable, players: Sequence[Policy], games: range) -> Interaction:
    """The four arms play the same deals, so the error is that of their contrast in each game."""
    results = table.results([(player, table.free_player) for player in players], games)
    means = results.mean(axis=1)
    effects, slopes = _on_its_scale(table, means, len(games))
    errors = (SIGNS * slopes) @ (results - means[:, None])
    shares = tuple((table.metric.sign * means).tolist())
    curvature = 0 if table.metric.scoring else CURVATURE
    slack = curvature * abs(float(np.prod(effects[1:3] - effects[0])))
    return Interaction(
        float(SIGNS @ effects), float(errors @ errors), len(games), shares, slack, table.confidence
    )


def screen(
    table: BotTable, cards: Sequence[str], rare: Sequence[str], games: range
) -> dict[Pair, float]:
    """A rough figure for all pairs at once, from tables where every seat lacks cards at random."""
    pairs, seats = list(combinations(range(len(cards)), 2)), table.game.players
    count = -(-TABLES_FOR_AN_EFFECT * (len(pairs) + 2 * len(cards) + seats) // seats)
    lacking = np.random.default_rng(table.seed).random((count, seats, len(cards))) < LEFT_OUT

    def player(lacks: Sequence[bool]) -> Policy:
        banned = tuple(card for card, out in zip(cards, lacks, strict=True) if out)
        forced = tuple(PriorityRule(card, 1) for card in rare if card not in banned)
        return table.constrainer.constrained(CardConstraints(banned, forced[:MAX_PRIORITY_RULES]))

    lineups = [list(map(player, lineup)) for lineup in lacking]
    matches = Match.several(table.game, lineups, table.seed, table.options)
    each = max(len(games) // count, 2)
    blocks = [range(games.start + n * each, games.start + (n + 1) * each) for n in range(count)]
    means = np.zeros((count, seats))
    for place, part in table.pool.map_blocks(payoffs, matches, blocks, BLOCK):
        means[place] += table.payoff_scale * part.sum(axis=0) / each
    own = lacking - LEFT_OUT
    first, second = np.array(pairs).T
    causes = [
        own[:, :, first] * own[:, :, second],
        own,
        own.sum(axis=1, keepdims=True) - own,
        np.broadcast_to(np.eye(seats), (count, seats, seats)),
    ]
    effects, _ = _on_its_scale(table, means.ravel(), each)
    fitted = np.linalg.lstsq(np.concatenate(causes, axis=2).reshape(len(effects), -1), effects)[0]
    return {
        (cards[a], cards[b]): float(value) for (a, b), value in zip(pairs, fitted, strict=False)
    }


def _on_its_scale(table: BotTable, means: Floats, games: int) -> tuple[Floats, Floats]:
    """With its slope. Shares become log odds, so that a ceiling does not pass for a clash."""
    if table.metric.scoring:
        return means, np.ones(len(means))
    shares = (means * games + 0.5) / (games + 1)
    return np.log(shares / (1 - shares)), 1 / (shares * (1 - shares))
