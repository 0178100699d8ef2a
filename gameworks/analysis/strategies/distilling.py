"""The list of rules that comes nearest to what a bot takes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gameworks.analysis.shared.bot_table import BotTable
from gameworks.analysis.shared.logged_choices import steps_of, what_was_seen
from gameworks.analysis.shared.plans import pilot_of
from gameworks.kit.names import NONE
from gameworks.kit.state import DECIDED
from gameworks.policies.constraints.features import LEAD, feature_values
from gameworks.policies.constraints.policy import PriorityRule

PriorityList = tuple[PriorityRule, ...]

LOGGED_GAMES, FEWEST_GAMES, MOST_CHOICES = 400, 20, 8000
MAX_RULES = 12
SMALLEST_GAIN = 0.004  # of the choices
# People keep count of their pieces more readily than of what lies in each pile.
WORTH_OF_A_CONDITION, WORTH_OF_A_PILE = 0.8, 0.4
MAX_FEATURES, USEFUL_FEATURES = 400, 8
LEADS = 3  # The lead decides how games end, at too few choices to tell here. So it is listed often.


@dataclass(frozen=True)
class Choices:
    """Decisions at which a bot could take a card."""

    cards: list[str]
    offered: Any
    chosen: Any
    """A place in `cards`, or NONE."""
    taken: Any
    """The copies of each card that the seat had chosen before."""
    features: dict[str, Any]
    in_piles: set[str]

    def meets(self, rule: PriorityRule) -> Any:
        card = self.cards.index(rule.card)
        met = self.offered[:, card] & (self.taken[:, card] < (rule.max_copies or np.inf))
        if not rule.feature:
            return met
        values = self.features[rule.feature]
        return met & (values < rule.bound if rule.below else values > rule.bound)

    def follow(self, rules: PriorityList) -> tuple[Any, Any]:
        """At each decision, the place of the rule that is met, and whether the bot did the same."""
        places, picks = np.full(len(self.chosen), len(rules)), np.full(len(self.chosen), NONE)
        for place, rule in reversed(list(enumerate(rules))):
            met = self.meets(rule)
            places[met], picks[met] = place, self.cards.index(rule.card)
        return places, picks == self.chosen


def choices_of(table: BotTable, games: int) -> Choices:
    game, match, constrainer = table.game, pilot_of(table.match), table.constrainer
    per_game = max(table.tally.mean("decisions").value, 1)
    games = min(games, LOGGED_GAMES, max(int(4 * MOST_CHOICES / per_game), FEWEST_GAMES))
    entries = match.play_logged(range(games)).entries
    entries = entries[(entries["event"] == DECIDED) & (entries["c"] > 1)]
    legal, observations = what_was_seen(match, games, entries)
    cards, card_of = constrainer.takes.cards, constrainer.takes.card_of
    chosen = card_of[entries["a"], entries["b"]]
    offered = np.zeros((len(entries), len(cards) + 1), bool)  # the last is no card
    lines, actions = np.nonzero(legal)
    offered[lines, card_of[entries["a"][lines], actions]] = True
    counts = np.zeros((games, game.players, len(cards) + 1), np.int16)
    taken = np.zeros(offered.shape, np.int16)
    for line, (row, seat) in enumerate(entries[["row", "seat"]].tolist()):
        taken[line] = counts[row, seat]
        counts[row, seat, chosen[line]] += 1
    offered = offered[:, :-1]
    order = np.argsort(steps_of(entries), kind="stable")
    kept = np.random.default_rng(0).permutation(order[offered[order].any(axis=1)])[:MOST_CHOICES]
    observations, seats = observations[kept], entries["seat"][kept]
    features: dict[bytes, tuple[str, Any]] = {}
    for feature in sorted(constrainer.features.values(), key=lambda feature: feature.in_pile):
        values = feature_values(game, feature, observations, seats)
        if len(values) and 0 < np.ptp(values) < 10_000:
            features.setdefault(values.tobytes(), (feature.name, values))
    varying = dict(list(features.values())[:MAX_FEATURES])
    in_piles = {name for name in varying if constrainer.features[name].in_pile}
    return Choices(cards, offered[kept], chosen[kept], taken[kept], varying, in_piles)


def distilled(choices: Choices) -> tuple[PriorityList, list[str]]:
    """Greedily adds the rule that explains most. Also gives the most useful features."""
    rules: PriorityList = ()
    usefulness = dict.fromkeys(choices.features, 0.0)
    least = max(SMALLEST_GAIN * len(choices.chosen), 1)
    for _ in range(2 * MAX_RULES):
        gain, place, rule = _best_addition(choices, rules, usefulness)
        if rule is None or gain < least or len(rules) == MAX_RULES:
            break
        rules = _pruned(choices, (*rules[:place], rule, *rules[place:]), least / 2)
    useful = sorted(usefulness, key=lambda name: -usefulness[name])[:USEFUL_FEATURES]
    used = [rule.feature for rule in rules if rule.feature]
    features = [*dict.fromkeys([*used, *useful, "turn"]), *[LEAD] * LEADS]
    return rules, [name for name in features if name in usefulness]


def _best_addition(
    choices: Choices, rules: PriorityList, usefulness: dict[str, float]
) -> tuple[float, int, PriorityRule | None]:
    places, right = choices.follow(rules)
    best: tuple[float, int, PriorityRule | None] = 0.0, 0, None
    for number in np.unique(choices.chosen[choices.chosen != NONE]).tolist():
        card, rows = choices.cards[number], choices.offered[:, number]
        changes, reached = (choices.chosen[rows] == number) * 1.0 - right[rows], places[rows]
        for name, values in {"": choices.taken[:, number], **choices.features}.items():
            lowest = int(values.min())
            gains = np.zeros((len(rules) + 1, int(values.max()) - lowest + 1))
            np.add.at(gains, (reached, values[rows] - lowest), changes)
            # By the place at which the rule would stand, and the highest value that it would take.
            up_to = gains[::-1].cumsum(axis=0)[::-1].cumsum(axis=1)
            if not name and up_to[:, -1].max() > best[0]:
                best = up_to[:, -1].max(), int(up_to[:, -1].argmax()), PriorityRule(card)
            worth = WORTH_OF_A_PILE if name in choices.in_piles else WORTH_OF_A_CONDITION
            for below, table in ((True, up_to), (False, up_to[:, -1:] - up_to))[: 2 if name else 1]:
                place, step = map(int, np.unravel_index(table.argmax(), table.shape))
                gain, bound = worth * table[place, step], lowest + step + below
                if name:
                    usefulness[name] = max(
                        usefulness[name], gain - worth * max(up_to[:, -1].max(), 0)
                    )
                if gain > best[0]:
                    rule = (
                        PriorityRule(card, 0, name, below, bound)
                        if name
                        else PriorityRule(card, bound)
                    )
                    best = gain, place, rule
    return best


def _pruned(choices: Choices, rules: PriorityList, least: float) -> PriorityList:
    for place in reversed(range(len(rules))):
        fewer = (*rules[:place], *rules[place + 1 :])
        if choices.follow(rules)[1].sum() - choices.follow(fewer)[1].sum() < least:
            rules = fewer
    return rules
