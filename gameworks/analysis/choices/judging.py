"""Judging all options: one run screens them, and fresh games settle those that it leaves open."""

from collections import Counter, defaultdict
from collections.abc import Collection
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from gameworks.analysis.choices.options import (
    Numbers,
    Option,
    absent_cards,
    options_of,
    staples_of,
)
from gameworks.analysis.choices.sampling import Sampler, Samples
from gameworks.analysis.choices.survey import Survey, survey
from gameworks.analysis.choices.verdicts import (
    ALWAYS,
    FINE,
    TOO_STRONG,
    TOO_WEAK,
    Judged,
    Measured,
    Peers,
)
from gameworks.analysis.shared.plans import REPLAY, SHORTLIST, effort, pilot_of, tally_of
from gameworks.engine.match import Match
from gameworks.policies import forking
from gameworks.runs.arguments import derive_seed
from gameworks.runs.pool import Pool
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.tally import Tally
from gameworks.stats.verdicts import UNDECIDED

USUAL_GAMES, USUAL_OFFERS, MAX_GAMES = 20_000, 10_000_000, 1_000_000
"""By default, the screening run ends at whichever of the first two comes first."""
PILOT_GAMES = 100
FORKS_PER_GAME = 5, 3, 2
"""In each round, over all options, so that the time does not grow with their number."""
MAX_FORKS_PER_GAME = 0.5  # of one option
MIN_PICKS = 0.25
"""A family from which seats pick less often in a game is too seldom a choice to be judged."""
MIN_EVEN = 0.1  # of a whole win. A team that hardly ever wins would otherwise have tiny limits.


class Judge:
    """The options of one game, with one policy in every seat. `judged` has the verdicts so far."""

    def __init__(self, match: Match, games: int | None, pool: Pool) -> None:
        self.match, self.pool, game = match, pool, match.game
        decisions = tally_of(pool, pilot_of(match), PILOT_GAMES).mean("decisions").value
        absent = absent_cards(game)
        self.options = options_of(game)
        self._in_game = [
            each for each in self.options if not (each.is_card and each.name in absent)
        ]
        self._decisions = decisions
        self.survey = survey(pilot_of(match), self.options, decisions)
        usual = USUAL_OFFERS / max(self.survey.offers, 1) / effort([match])
        self.games = games or max(min(int(float(f"{usual:.2g}")), USUAL_GAMES), PILOT_GAMES)
        self._sampler = Sampler(match, self.options, self.survey.is_menu, pool)
        self._numbers, self._staples = Numbers(game), staples_of(game)
        self._rivals: dict[Any, list[int]] = defaultdict(list)
        for each in (each for each in self._in_game if each.name not in self._staples):
            self._rivals[each.family].append(each.number)
        self.judged: dict[int, Judged] = {}

    def run(self, wanted: Collection[Option] | None = None) -> "Judge":
        """With `wanted`, only those options and their peers are valued."""
        families = {each.family for each in wanted or self._in_game}
        self._screen([each for each in self._in_game if each.family in families])
        numbers = {each.number for each in wanted or ()}
        doubted = [
            each.option
            for number, each in self.judged.items()
            if each.verdict != FINE and (number in numbers if wanted else each.can_be_fault)
            if each.measured.offered
        ]
        # They were picked by the first games, so only fresh ones may count for them.
        fresh, family_size = None, 0
        for purpose, forks in zip((SHORTLIST, REPLAY), FORKS_PER_GAME[1:], strict=True):
            if doubted:
                family_size += len(doubted)
                fresh = self._settle(doubted, forks, purpose, fresh, family_size)
                doubted = [e for e in doubted if self.judged[e.number].verdict == UNDECIDED]
        return self

    @property
    def faults(self) -> list[Judged]:
        """One for each card or space that stands out, the worst first."""
        flagged = [
            each
            for each in self.judged.values()
            if each.can_be_fault and each.verdict in (TOO_STRONG, TOO_WEAK)
        ]
        flagged.sort(key=lambda each: (each.verdict == TOO_STRONG, each.stake))
        worst = {each.option.subject: each for each in flagged}
        return sorted(worst.values(), key=lambda each: -each.stake)

    def again(self, judged: Judged, match: Match, games: int) -> tuple[list[Judged], Tally]:
        """Each way to get one card or space, in a changed game. Its peers keep their gains."""
        own = [
            each
            for each in self.judged.values()
            if each.option.subject == judged.option.subject and each.can_be_fault
            if each.is_main or each.option == judged.option
        ]
        sampler = Sampler(match, self.options, self.survey.is_menu, self.pool)
        forks = {each.option.number: (games / 2, games / 2) for each in own}
        samples, numbers = sampler.run(forks, games, match.seed), Numbers(match.game)
        seen = self.survey
        if judged.measured.in_market:
            seen = survey(match, [each.option for each in own], self._decisions, games)
        changed = []
        for each in own:
            measured = self._measured(each.option, samples, numbers, seen)
            # A card that is too strong is not mended by the higher limit that a higher cost brings.
            may_be_dear = each.is_dear or judged.verdict != TOO_STRONG
            peers = copy(each.peers)
            peers.staples = [
                self._measured(e.option, samples, numbers, seen) for e in peers.staples
            ]
            changed.append(Judged(measured, peers, each.is_main, True, 1, may_be_dear))
        return changed, samples.tally

    def _screen(self, options: list[Option]) -> None:
        counted, picks = self._sampler.counted(self.games), Counter[Any]()
        for each in options:
            picks[each.family] += int(counted.counts[each.number, forking.TAKEN])
        common = {key for key, n in picks.items() if n >= MIN_PICKS * counted.tally.games}
        opened = {each.family for each in options if self._is_open(each)} & common
        main = {key[1]: key for key, _ in reversed(picks.most_common()) if key in opened}.values()

        def weights(option: Option) -> tuple[float, float]:
            """For the offers that are passed over, and for those that are taken."""
            if option.family not in opened:
                return 0.06, 0.06
            return (0.4, 0.6) if option.family in main else (0.05, 0.3)

        seen = [each for each in options if counted.counts[each.number, forking.OFFERED]]
        quota = self._quota(FORKS_PER_GAME[0], sum(sum(weights(each)) for each in seen))
        forks = {each.number: tuple(quota * w for w in weights(each)) for each in options}
        self._all = self._sampler.run(forks, self.games, self.match.seed)
        self.tally, self.metric = self._all.tally, PayoffMetric.of(self._all.tally)
        self._screened, peers = options, self._peers(options)
        for option in options:
            own = self._measured(option, self._all, self._numbers, self.survey)
            can_be_fault = option.family in opened and option.name not in self._staples
            is_main = option.family in main or not self._is_open(option)
            judged = Judged(own, peers[option.family], is_main, can_be_fault)
            is_seen = own.offered or self.survey.forced[option.number]
            if is_seen or (option.family in opened and judged.is_out_of_reach):
                self.judged[option.number] = judged

    def _peers(self, options: list[Option]) -> dict[Any, Peers]:
        """For each family, from all the games so far."""
        even = max(self.metric.even(self.tally), MIN_EVEN * self.metric.score_scale)
        families: dict[Any, list[Measured]] = defaultdict(list)
        for option in options:
            families[option.family].append(
                self._measured(option, self._all, self._numbers, self.survey)
            )
        return {key: Peers(own, self._staples, self.metric, even) for key, own in families.items()}

    def _settle(
        self,
        options: list[Option],
        forks_per_game: int,
        purpose: int,
        earlier: Samples | None,
        family_size: int,
    ) -> Samples:
        """An option's peers get as many forks together as it does, since its verdict needs both."""
        weights: dict[int, Any] = defaultdict(lambda: np.zeros(2))
        for judged in (self.judged[each.number] for each in options):
            own = np.array((0.8, 0.2) if judged.looks_weak else (0.2, 0.8))
            weights[judged.option.number] = np.maximum(weights[judged.option.number], own)
            for peer in (each.option.number for each in judged.near):
                weights[peer] = np.maximum(weights[peer], own / len(judged.near))
            if judged.dearer and judged.measured.used >= ALWAYS:
                number = judged.dearer.option.number
                weights[number] = np.maximum(weights[number], own)
        quota = self._quota(forks_per_game, sum(map(sum, weights.values())))
        forks = {number: quota * each for number, each in weights.items()}
        samples = self._sampler.run(forks, self.games, derive_seed(self.match.seed, purpose))
        self._all.add(samples)
        if earlier:
            samples.add(earlier)
        peers = self._peers(self._screened)
        for each in options:
            self.judged[each.number] = replace(
                self.judged[each.number],
                measured=self._measured(each, samples, self._numbers, self.survey),
                peers=peers[each.family],
                family_size=family_size,
            )
        return samples

    def _quota(self, forks_per_game: int, weight: float) -> float:
        return self.games * min(forks_per_game / max(weight, 1), MAX_FORKS_PER_GAME)

    def _is_open(self, option: Option) -> bool:
        """Whether any seat may get it. A strong card in a hand is luck, and no fault."""
        return option.is_designed and option.family not in self.survey.from_hand

    def _measured(
        self, option: Option, samples: Samples, numbers: Numbers, seen: Survey
    ) -> Measured:
        cost = None if option.family in self.survey.from_hand else numbers.cost(*option.subject)
        rivals = self._rivals[option.family]
        return Measured.of(option, cost, rivals, seen, samples, self.metric.score_scale)
