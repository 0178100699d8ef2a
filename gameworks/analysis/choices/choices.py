"""`gw.choices`: what each option of each decision is worth, and which stand out."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gameworks.analysis.bots.retrainer import strongest_player
from gameworks.analysis.choices.findings import option_findings
from gameworks.analysis.choices.judging import MAX_GAMES, Judge
from gameworks.analysis.choices.verdicts import FINE, Judged
from gameworks.analysis.findings.finding import Finding, finding
from gameworks.analysis.shared.result import Analysis, DataFrame, gap_cells, panel_of
from gameworks.analysis.tournaments import has_decisions
from gameworks.checks.first import checks_rules_first
from gameworks.engine.game import as_game
from gameworks.engine.match import Match
from gameworks.output.display import Block, Panel, TextTable, data_frame
from gameworks.runs.arguments import checked_int, interval_options, match_of, seed_or_random
from gameworks.runs.pool import Pool
from gameworks.runs.provenance import Provenance
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.verdicts import NO_VERDICT

COLUMNS = [
    "decision", "option", "cost", "offered", "taken", "forced", "unaffordable",
    "worth", "low", "high", "when_taken", "verdict",
]  # fmt: skip
MOST_SHOWN = 40


@checks_rules_first
def choices(
    game: Any,
    policy: Any = None,
    games: int | None = None,
    seed: int | None = None,
    *,
    draws: int | None = None,
    confidence: float | None = None,
    workers: int | None = None,
    client: Any = None,
) -> "Choices":
    """Judge every option of every decision by what a seat gains by it, when it is on offer.

    The verdicts are `too strong`, `too weak`, `fine` and `undecided`. The policy is by default the
    strongest that is found, which is usually `learned`. `games` are played to screen the options,
    and up to twice as many again to settle those that stand out.
    """
    options = interval_options(draws, confidence)
    game, seed = as_game(game), seed_or_random(seed)
    count = None if games is None else checked_int("games", games, 2, MAX_GAMES)
    if not has_decisions(game):
        return Choices(Provenance.of(match_of(game, policy, seed, options=options)), 0, None)
    with Pool(workers, client, "Judging the options") as pool:
        player = strongest_player(game, policy, pool, options)
        match = Match(game, [player.bot] * game.players, seed, options=options)
        judge = Judge(match, count, pool).run()
    return Choices(Provenance.of(match), judge.games, judge, _caveat=player.caveat)


@dataclass(eq=False, repr=False)
class Choices(Analysis):
    _judge: Judge | None
    _question = "Choices"

    @property
    def _rows(self) -> list[Judged]:
        return list(self._judge.judged.values()) if self._judge else []

    @cached_property
    def table(self) -> DataFrame:
        """A row for each option that came up. `offered` and `forced` count the times in a game."""
        return data_frame(list(map(self._row, self._rows)), COLUMNS)

    def _row(self, each: Judged) -> tuple[Any, ...]:
        assert self._judge
        own, option, survey = each.measured, each.option, self._judge.survey
        return (
            *(option.decision, option.name, math.nan if own.cost is None else own.cost),
            *(own.offered, own.taken, survey.forced[option.number]),
            survey.unaffordable[option.number],
            *each.worth,
            own.when_taken.value,
            _verdict(each),
        )

    @cached_property
    def verdicts(self) -> DataFrame:
        return self.table[["decision", "option", "verdict"]]

    def _findings(self) -> list[Finding]:
        if not self._judge:
            return [finding("any.no_decisions", title=self._provenance.title)]
        cut = [finding("some_cut_off")] if self._judge.tally.is_cut_off else []
        return cut + (option_findings(self._judge) or [finding("no_options")])

    @property
    def _shown(self) -> list[Judged]:
        """Those that stand out first."""
        valued = [each for each in self._rows if each.measured.offered or each.can_be_fault]
        valued.sort(
            key=lambda each: (each.can_be_fault, each.verdict != FINE, each.is_main), reverse=True
        )
        first = self._judge.faults if self._judge else []
        return list({each.option: each for each in (*first, *valued)}.values())[:MOST_SHOWN]

    def _panels(self) -> list[Panel]:
        if not self._judge:
            return []
        rows = (
            (f"{e.option.title} ({e.option.decision})", e.worth, _verdict(e)) for e in self._shown
        )
        return [panel_of(worth_axis(self._judge.metric), self._judge.metric, rows)]

    def _details(self) -> list[Block]:
        if not self._judge:
            return []
        metric = self._judge.metric
        rows = [
            [
                each.option.decision,
                each.option.title,
                "" if each.measured.cost is None else f"{each.measured.cost:g}",
                f"{each.measured.offered:.2f}",
                f"{each.measured.taken:.1%}" if each.measured.offered else "",
                *gap_cells(metric, each.worth),
                _verdict(each),
            ]
            for each in self._shown
        ]
        header = ["Decision", "option", "cost", "offered", "taken", "worth", self._interval_title]
        note = (
            "Offered counts the times in a game. Worth is what a seat gains by taking the option "
            f"over its best other one, in {metric.unit} of {metric.noun}. Most options are seldom "
            "the best, so their worth is below 0. A verdict compares options of a like cost."
        )
        if more := len(self._rows) - len(rows):
            note += f" The table has {more:,} more options."
        return [TextTable([*header, "verdict"], rows), note]


def worth_axis(metric: PayoffMetric) -> str:
    return f"{metric.noun.capitalize()} gained over the best other option ({metric.unit})"


def _verdict(each: Judged) -> str:
    return each.verdict if each.can_be_fault else NO_VERDICT
