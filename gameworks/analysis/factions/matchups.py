"""`gw.matchups`: whether the factions are even."""

from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from gameworks.analysis.bots.opinions import run_with_several_bots
from gameworks.analysis.bots.retrainer import Retrainer, policy_or_learned
from gameworks.analysis.factions.grouping import (
    chosen_trait,
    is_assignable,
    label_of,
    play_grouped,
    player_for,
    tables_for,
)
from gameworks.analysis.shared.plans import effort, games_or_usual
from gameworks.analysis.shared.result import Analysis, Headline, listed, verdict_table
from gameworks.checks.first import checks_rules_first
from gameworks.engine.game import Game, as_game
from gameworks.engine.interval_options import IntervalOptions
from gameworks.engine.match import Match
from gameworks.engine.narration import capitalise
from gameworks.files.errors import InputError
from gameworks.output.display import Block, TextTable, records, with_interval
from gameworks.policies.lookup import policies_by_seat
from gameworks.runs.arguments import checked_fraction, game_count, interval_options
from gameworks.runs.pool import Pool
from gameworks.runs.provenance import Provenance
from gameworks.stats.intervals import Estimate
from gameworks.stats.payoff_metric import PayoffMetric, Standing
from gameworks.stats.tally import Tally
from gameworks.stats.traits import TraitTally
from gameworks.stats.verdicts import MARGIN, NO_VERDICT, SEAT_WORDS, Verdict

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

USUAL_GAMES = 200_000
UNSEEN = Verdict(NO_VERDICT)
WORDS = ("stronger", "weaker", "even")
CONFOUNDED = "The {} goes with the seat, so these figures mix the two. Let it be assigned."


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

    def plan(policy: Any, seed: int, _: Matchups | None) -> _Plan:
        return _Plan(game, name, policy, count, seed, margin, options, replacement)

    return run_with_several_bots(plan, "Matchups", game, chosen, seed, thorough, workers, client)


class _Plan:
    work = 0

    def __init__(
        self,
        game: Game,
        trait: str | None,
        policy: Any,
        games: int | None,
        seed: int,
        margin: float,
        options: IntervalOptions,
        note: str,
    ) -> None:
        first, *others = policies_by_seat(game, policy)
        if any(other is not first for other in others):
            raise InputError("matchups takes one policy, for all seats: only the factions differ.")
        self._retrainer, self._trait, self._seed, self._margin = (
            Retrainer(game, first),
            trait,
            seed,
            margin,
        )
        self._games, self._options, self._note = games, options, note

    def run(self, pool: Pool) -> "Matchups":
        game, trait = self._retrainer.game, self._trait
        provenance = Provenance.among(game, [self._retrainer.bot], self._seed, self._options)
        if trait is None:
            return Matchups(provenance, game, None, TraitTally("", False), self._margin)
        tables = tables_for(game, trait)
        seated = [player_for(tables, self._retrainer, pool)] * game.players
        matches = [Match(table, seated, self._seed, options=self._options) for table in tables]
        games = games_or_usual(self._games, USUAL_GAMES, effort(matches[:1]))
        tally, grouped = play_grouped(pool, matches, [trait], games, pairs=True)
        return Matchups(provenance, game, tally, grouped[trait], self._margin, self._note)


class Matchups(Analysis):
    def __init__(
        self,
        provenance: Provenance,
        game: Game,
        tally: Tally | None,
        grouped: TraitTally,
        margin: float,
        note: str = "",
    ) -> None:
        super().__init__(provenance, grouped.games)
        self._note = note
        self._tally, self._grouped, self._subject = tally, grouped, grouped.trait.replace("_", " ")
        self._metric = (
            PayoffMetric.of(tally, margin)
            if tally
            else PayoffMetric(confidence=provenance.confidence)
        )
        self._labels = {value: label_of(game, grouped.trait, value) for value in grouped.values}
        self._is_assigned = is_assignable(game, grouped.trait)
        has_rivals = tally is not None and tally.is_contest
        self._pairs = grouped.keys("pair") if has_rivals else []

    @cached_property
    def _standings(self) -> dict[int, Standing]:
        own = self._metric.trait_standings(self._tally, self._grouped) if self._tally else {}
        for other in self._others:
            for value, each in own.items():
                theirs = other._standings[value].judged if value in other._standings else UNSEEN
                own[value] = replace(each, judged=each.judged.checked_by([theirs]))
        return own

    @cached_property
    def table(self) -> "pd.DataFrame":
        """Where both sit, the part of their wins that goes to `first`, or its lead in the score."""
        import pandas as pd

        rows = [
            (
                *map(self._labels.get, pair),
                *self._grouped.duel(*pair),
                self._grouped.count("pair", *pair),
                self._verdict(*pair).word,
            )
            for pair in self._pairs
        ]
        return pd.DataFrame(
            rows, columns=["first", "second", *Estimate._fields, "games", "verdict"]
        )

    @cached_property
    def overall(self) -> "pd.DataFrame":
        """Each faction's win share, or its mean score, over all the games in which it sat."""
        import pandas as pd

        rows = [(self._labels[n], *each.mean, each.verdict) for n, each in self._standings.items()]
        return pd.DataFrame(rows, columns=["faction", *Estimate._fields, "verdict"])

    @cached_property
    def verdicts(self) -> "pd.DataFrame":
        cells = ((list(map(self._labels.get, pair)), self._verdict(*pair)) for pair in self._pairs)
        return verdict_table(["first", "second"], cells)

    def _verdict(self, one: int, other: int) -> Verdict:
        if self._tally and self._tally.is_cut_off:
            return Verdict(NO_VERDICT)
        family_size, even = max(len(self._pairs) // 2, 1), 0 if self._metric.scoring else 0.5
        lead = self._grouped.duel(one, other, family_size).moved(-even)
        own = self._metric.verdict(lead, family_size, self.games, WORDS)
        return own.checked_by(result._verdict(one, other) for result in self._others)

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

    @property
    def finding(self) -> str:
        if not self._tally:
            return (
                f"{self._provenance.title} has no factions, so this question has no meaning there. "
                "A game declares them as a trait with names: `side: Array[int] = trait(Side)`."
            )
        if self._tally.is_cut_off:
            return self._tally.cut_off_text
        if not self._tally.is_contest:
            return (
                "No seat plays against another, so no faction meets a rival. `difficulty` says how "
                "each team of them fares."
            )
        names = {self._name(value): each for value, each in self._standings.items()}
        found = [on_factions(self._metric, self._subject, names), self._widest()]
        mixed = CONFOUNDED.format(self._subject) * self._grouped.goes_with_the_seat
        return " ".join(filter(None, [*found, mixed, self._note]))

    def _widest(self) -> str:
        sure = [pair for pair in self._pairs if self._verdict(*pair).word == WORDS[0]]
        if not sure or len(self._labels) < 3:
            return ""
        pair = max(sure, key=lambda pair: self._metric.sign * self._grouped.duel(*pair).value)
        (one, other), lead = map(self._name, pair), self._grouped.duel(*pair).value
        if self._metric.scoring:
            return (
                f"The most one-sided pairing is {one} against {other}, by "
                f"{self._metric.amount(abs(lead))}."
            )
        return (
            f"The most one-sided pairing is {one} against {other}: {one} gets {lead:.1%} of their "
            "wins."
        )

    def plot(self) -> "Figure":
        from gameworks.output.charts.intervals import Panel, stacked

        metric, scoring = self._metric, self._metric.scoring
        means = {self._name(n): metric.scaled(each.mean) for n, each in self._standings.items()}
        words = {self._name(n): each.verdict for n, each in self._standings.items()}
        duels = {}
        for one, other in (pair for pair in self._pairs if pair[0] < pair[1]):
            label = f"{self._name(one)} against {self._name(other)}"
            duels[label] = metric.scaled(self._grouped.duel(one, other))
            words[label] = self._verdict(one, other).word
        own = f"Mean score ({metric.unit})" if scoring else "Share of its games won (%)"
        lead = f"Lead ({metric.unit})" if scoring else "The first's part of their wins (%)"
        panels = [Panel(own, means, None, verdicts=words)]
        return stacked(
            self.finding, [*panels, Panel(lead, duels, 0 if scoring else 50, verdicts=words)]
        )

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"trait": self._grouped.trait, "overall": records(self.overall)}

    def _blocks(self) -> list[Block]:
        if not self._pairs:
            return [f"Matchups. {self._provenance.title}", self.finding]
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
            self._heading("Matchups"),
            self.finding,
            TextTable([capitalise(self._subject), noun, self._interval_title, "verdict"], overall),
            TextTable(
                ["First", "second", f"the first's {lead}", self._interval_title, "verdict"], duels
            ),
            f"Each {self._subject} was {how}. A pairing counts the games in which both sat.",
            self._provenance.footnote(),
        ]


def on_factions(metric: PayoffMetric, subject: str, standings: dict[str, Standing]) -> str:
    ranked = sorted(standings, key=lambda name: -metric.better(standings[name].edge).value)

    def gets(name: str) -> str:
        value, interval = with_interval(standings[name].mean, metric.form(".1%"))
        if metric.scoring:
            return f"{name} scores {value} {metric.unit} ({interval})"
        return f"{name} wins {value} of its games ({interval})"

    ends = listed(list(map(gets, dict.fromkeys([ranked[0], ranked[-1]]))))
    words = {each.verdict for each in standings.values()}
    if words & set(SEAT_WORDS[:2]):
        return f"The {subject} matters: {ends}."
    if words == {"fair"}:
        return f"Every {subject} is within {metric.margin_text} of even: {ends}."
    name = max(ranked, key=lambda name: abs(standings[name].edge.value))
    answer = metric.answer(standings[name].judged, standings[name].edge.value)
    return f"By {subject}, {ends}. Beside an even {metric.noun}, that of {name} {answer}."
