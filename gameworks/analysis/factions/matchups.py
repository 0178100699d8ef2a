"""`gw.matchups`: whether the factions are even."""

from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from gameworks.analysis.bots.opinions import run_with_several_bots
from gameworks.analysis.bots.retrainer import Retrainer, policy_or_learned
from gameworks.analysis.factions.grouping import (
    chosen_trait,
    is_assignable,
    label_of,
    matches_for,
    play_grouped,
)
from gameworks.analysis.findings.figures import Gain, Share
from gameworks.analysis.findings.finding import Finding, finding
from gameworks.analysis.findings.groups import Groups
from gameworks.analysis.shared.plans import Plan, effort, games_or_usual
from gameworks.analysis.shared.result import (
    Analysis,
    DataFrame,
    Headline,
    as_given,
    panel_of,
    verdict_table,
)
from gameworks.checks.first import checks_rules_first
from gameworks.engine.game import Game, as_game
from gameworks.engine.narration import capitalise
from gameworks.files.errors import InputError
from gameworks.output.display import Block, Panel, TextTable, data_frame, records, with_interval
from gameworks.policies.lookup import policies_by_seat
from gameworks.runs.arguments import checked_fraction, game_count, interval_options
from gameworks.runs.pool import Pool
from gameworks.runs.provenance import Provenance
from gameworks.stats.intervals import Estimate
from gameworks.stats.payoff_metric import PayoffMetric, Standing
from gameworks.stats.tally import Tally
from gameworks.stats.traits import TraitTally
from gameworks.stats.verdicts import MARGIN, NO_VERDICT, SEAT_WORDS, Verdict

USUAL_GAMES = 200_000
WORDS = ("stronger", "weaker", "even")


@checks_rules_first
def matchups(
    game: Any,
    policy: Any = None,
    games: int | None = None,
    seed: int | None = None,
    *,
    trait: str | None = None,
    margin: float = MARGIN,
    thorough: bool = False,
    draws: int | None = None,
    confidence: float | None = None,
    workers: int | None = None,
    client: Any = None,
) -> "Matchups":
    """Set each faction against each other one, over all seats.

    A faction is a value of a `trait`: by default, the first that has names. It is assigned if the
    game has a setting for that, and otherwise the games are grouped by what was dealt. The policy
    is the game's own, or `learned` if it has none; a second bot then checks the finding.
    """
    options = interval_options(draws, confidence)
    game = as_game(game)
    name = chosen_trait(game, trait)

    margin, replacement = checked_fraction("margin", margin), ""
    count = None if games is None else game_count(games)
    chosen = policy_or_learned(game, policy)
    if chosen is not policy and name and not thorough:
        with Pool(workers, client, "Checking the bot") as pool:
            retrainer = Retrainer.of(game, chosen).checked(pool, options, may_replace=True)
        if not retrainer.adapts:
            chosen, replacement = retrainer.bot, retrainer.warning

    def plan(policy: Any, seed: int, _: Matchups | None) -> Plan[Matchups]:
        bot, *others = policies_by_seat(game, policy)
        if any(other is not bot for other in others):
            raise InputError("matchups takes one policy, for all seats: only the factions differ.")

        def run(pool: Pool) -> Matchups:
            provenance = Provenance.among(game, [bot], seed, options)
            if name is None:
                return Matchups(provenance, game, None, TraitTally("", False), margin)
            matches = matches_for(game, name, Retrainer(game, bot), seed, pool, options)
            each = games_or_usual(count, USUAL_GAMES, effort(matches[:1]))
            tally, grouped = play_grouped(pool, matches, [name], each, pairs=True)
            return Matchups(provenance, game, tally, grouped[name], margin, replacement)

        return Plan(0, run)

    return run_with_several_bots(plan, "Matchups", game, chosen, seed, thorough, workers, client)


class Matchups(Analysis):
    _question = "Matchups"

    def __init__(
        self,
        provenance: Provenance,
        game: Game,
        tally: Tally | None,
        grouped: TraitTally,
        margin: float,
        note: str = "",
    ) -> None:
        super().__init__(provenance, grouped.games, _caveat=note)
        self._tally, self._grouped, self._subject = tally, grouped, grouped.trait.replace("_", " ")
        unplayed = PayoffMetric(confidence=provenance.confidence)
        self._metric = PayoffMetric.of(tally, margin) if tally else unplayed
        self._labels = {value: label_of(game, grouped.trait, value) for value in grouped.values}
        self._is_assigned = is_assignable(game, grouped.trait)
        has_rivals = tally is not None and tally.is_contest
        self._pairs = grouped.keys("pair") if has_rivals else []

    @cached_property
    def _own_standings(self) -> dict[int, Standing]:
        return self._metric.trait_standings(self._tally, self._grouped) if self._tally else {}

    @cached_property
    def _standings(self) -> dict[int, Standing]:
        return {n: replace(s, judged=self._confirmed[n]) for n, s in self._own_standings.items()}

    @cached_property
    def table(self) -> DataFrame:
        """Where both sit, the part of their wins that goes to `first`, or its lead in the score."""
        rows = [
            (
                *map(self._labels.get, pair),
                *self._grouped.duel(*pair),
                self._grouped.count("pair", *pair),
                self._verdict(*pair).word,
            )
            for pair in self._pairs
        ]
        return data_frame(rows, ["first", "second", *Estimate._fields, "games", "verdict"])

    @cached_property
    def overall(self) -> DataFrame:
        """Each faction's win share, or its mean score, over all the games in which it sat."""
        rows = [(self._labels[n], *each.mean, each.verdict) for n, each in self._standings.items()]
        return data_frame(rows, ["faction", *Estimate._fields, "verdict"])

    @cached_property
    def verdicts(self) -> DataFrame:
        cells = ((list(map(self._labels.get, pair)), self._verdict(*pair)) for pair in self._pairs)
        return verdict_table(["first", "second"], cells)

    def _own_verdicts(self) -> dict[Any, Verdict]:
        """Of each faction, and of each pair."""
        found: dict[Any, Verdict] = {n: each.judged for n, each in self._own_standings.items()}
        if self._tally and self._tally.is_cut_off:
            return found | dict.fromkeys(self._pairs, Verdict(NO_VERDICT))
        family_size, even = max(len(self._pairs) // 2, 1), 0 if self._metric.scoring else 0.5
        for one, other in self._pairs:
            lead = self._grouped.duel(one, other, family_size).moved(-even)
            found[one, other] = self._metric.verdict(lead, family_size, self.games, WORDS)
        return found

    def _verdict(self, one: int, other: int) -> Verdict:
        return self._confirmed[one, other]

    @property
    def _headlines(self) -> list[Headline]:
        metric, family_size = self._metric, len(self._standings)
        return [
            Headline(
                f"the edge of {self._name(value)}",
                metric.unit,
                metric.scale,
                partial(self._grouped.edge, value),
                family_size,
                lambda edge: metric.verdict(edge, family_size, self.games, SEAT_WORDS).word,
            )
            for value, each in self._standings.items()
            if self._pairs and each.verdict != NO_VERDICT
        ]

    def _name(self, value: int) -> str:
        return self._labels[value].replace("_", " ")

    def _findings(self) -> list[Finding]:
        if not self._tally:
            return [finding("matchups.no_factions", title=self._provenance.title)]
        if self._tally.is_cut_off:
            return [as_given(self._tally.cut_off_text)]
        if not self._tally.is_contest:
            return [finding("matchups.no_rivals")]
        names = {self._name(value): each for value, each in self._standings.items()}
        is_mixed = self._grouped.goes_with_the_seat
        groups = Groups(self._subject, names, self._metric, self._tally, is_mixed)
        found = [groups.finding("factions")] if groups.verdict != NO_VERDICT else []
        return found + self._widest()

    def _widest(self) -> list[Finding]:
        sure = [pair for pair in self._pairs if self._verdict(*pair).word == WORDS[0]]
        if not sure or len(self._labels) < 3:
            return []
        pair = max(sure, key=lambda pair: self._metric.sign * self._grouped.duel(*pair).value)
        (one, other), lead = map(self._name, pair), self._grouped.duel(*pair).value
        size = (
            {"lead": Gain(lead, self._metric)}
            if self._metric.scoring
            else {"share": Share(lead, 1)}
        )
        return [Finding("widest_pairing", {"one": one, "other": other, **size})]

    def _panels(self) -> list[Panel]:
        metric, scoring = self._metric, self._metric.scoring
        means = ((self._name(n), each.mean, each.verdict) for n, each in self._standings.items())
        duels = (
            (" against ".join(map(self._name, p)), self._grouped.duel(*p), self._verdict(*p).word)
            for p in self._pairs
            if p[0] < p[1]
        )
        own = f"Mean score ({metric.unit})" if scoring else "Share of its games won (%)"
        lead = f"Lead ({metric.unit})" if scoring else "The first's part of their wins (%)"
        return [
            panel_of(own, metric, means, None),
            panel_of(lead, metric, duels, 0 if scoring else 50),
        ]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"trait": self._grouped.trait, "overall": records(self.overall)}

    def _details(self) -> list[Block]:
        if not self._pairs:
            return []
        form, noun = self._metric.form(".1%"), self._metric.noun
        overall = [
            [self._name(value), *with_interval(each.mean, form), str(each.judged)]
            for value, each in self._standings.items()
        ]
        duels = [
            [
                *map(self._name, pair),
                *with_interval(self._grouped.duel(*pair), form),
                str(self._verdict(*pair)),
            ]
            for pair in self._pairs
            if pair[0] < pair[1]
        ]
        lead = "lead" if self._metric.scoring else "part of their wins"
        how = "assigned, in every seat" if self._is_assigned else "dealt by the game's own lot"
        return [
            TextTable([capitalise(self._subject), noun, self._interval_title, "verdict"], overall),
            TextTable(
                ["First", "second", f"the first's {lead}", self._interval_title, "verdict"], duels
            ),
            f"Each {self._subject} was {how}. A pairing counts the games in which both sat.",
        ]
