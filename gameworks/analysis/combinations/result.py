"""The result of `gw.combos`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gameworks.analysis.combinations.interaction import Interaction, Pair
from gameworks.analysis.findings.figures import Measurement
from gameworks.analysis.findings.finding import Finding, finding
from gameworks.analysis.shared.result import Analysis, DataFrame, as_given, verdict_table
from gameworks.engine.narration import capitalise
from gameworks.output.display import Block, Panel, TextTable, data_frame, with_interval
from gameworks.policies.constraints.card_taking import CardTaking, no_card_taking_message
from gameworks.stats.intervals import NO_DATA
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.verdicts import Verdict

WORDS = ("combine", "clash", "independent")
ODDS_FOR_A_SHARE = 4  # the slope of the log odds at one half
MOST_SHOWN = 12


@dataclass(frozen=True)
class Combination:
    pair: Pair
    measured: Interaction
    verdict: Verdict
    adapted: Interaction | None = None
    """With a bot that was trained on for each of the four arms."""


def margin_of(metric: PayoffMetric) -> float:
    return metric.absolute_margin * (1 if metric.scoring else ODDS_FOR_A_SHARE)


@dataclass(eq=False, repr=False)
class Combos(Analysis):
    _takes: CardTaking
    _found: list[Combination]
    _metric: PayoffMetric
    _question, _games_are = "Combinations", " in each arm of the strongest pairs"

    @property
    def _unit(self) -> str:
        return self._metric.unit if self._metric.scoring else "log odds"

    @cached_property
    def table(self) -> DataFrame:
        """A row for each two cards. Above 0 they combine, and below it they clash."""
        rows = [
            (
                *each.pair,
                *each.measured.estimate(),
                each.measured.games,
                each.verdict.word,
                *(each.adapted.estimate() if each.adapted else NO_DATA),
            )
            for each in self._found
        ]
        columns = ["first", "second", "value", "low", "high", "games", "verdict"]
        return data_frame(rows, [*columns, "adapted", "adapted_low", "adapted_high"])

    @cached_property
    def verdicts(self) -> DataFrame:
        return verdict_table(["first", "second"], ((e.pair, e.verdict) for e in self._found))

    def _names(self, each: Combination) -> str:
        return " and ".join(self._takes.titles[card] for card in each.pair)

    def _findings(self) -> list[Finding]:
        if not self._takes.titles:
            return [as_given(no_card_taking_message(self._provenance.title))]
        if not self._found:
            return [finding("combos.only_staples", title=self._provenance.title)]
        return [self._on(WORDS[0], self._found), self._on(WORDS[1], self._found[::-1])]

    def _on(self, word: str, ranked: list[Combination]) -> Finding:
        facts: dict[str, Any] = {"word": word, "unit": self._unit}
        sure = [each for each in ranked if each.verdict.word == word]
        that_way = [each for each in ranked if (each.measured.value < 0) == WORDS.index(word)]
        for top in (sure or [each for each in that_way if each.verdict.difference == "sure"])[:1]:
            facts["pair"] = capitalise(self._names(top)) if sure else self._names(top)
            facts["size"] = Measurement(top.measured.estimate(), "+.2f")
            if top.adapted:
                kept = top.adapted.value / top.measured.value
                facts["holds"] = (
                    "holds" if kept > 0.5 else "is weaker" if kept > 0 else "does not hold"
                )
                facts["adapted"] = Measurement(top.adapted.estimate(), "+.2f")
        more = [f"and {len(sure) - 4} more pairs"] if sure[4:] else []
        facts["others"] = "; ".join([*map(self._names, sure[1:4]), *more])
        return Finding("combos.sure" if sure else "combos.none", facts)

    @property
    def _shown(self) -> list[Combination]:
        """Those with a verdict first, then those that played most."""

        def interest(each: Combination) -> tuple[bool, int, float]:
            return each.verdict.word in WORDS[:2], each.measured.games, abs(each.measured.value)

        shown = sorted(self._found, key=interest, reverse=True)[:MOST_SHOWN]
        return [each for each in self._found if each in shown]

    def _panels(self) -> list[Panel]:
        rows = {self._names(each): each.measured.estimate() for each in self._shown}
        words = {self._names(each): each.verdict.word for each in self._shown}
        axis = f"The effect of both, less that of each ({self._unit})"
        return [Panel(axis, rows, verdicts=words)]

    def _details(self) -> list[Block]:
        if not self._found:
            return []
        form = self._metric.form(".1%")
        rows = [
            [
                self._names(each),
                *(f"{each.measured.shares[arm]:{form}}" for arm in (0, 2, 1, 3)),
                *with_interval(each.measured.estimate(), "+.2f"),
                each.verdict.word,
            ]
            for each in self._shown
        ]
        arms = ["neither", "first", "second", "both"]
        note = (
            f"The four arms give the {self._metric.noun} of a seat that may take neither card, "
            f"one, or both. The value is the effect of both less that of each, in {self._unit}. "
            f"The margin is {margin_of(self._metric):.2g}, and more between cards that each have a "
            f"large effect. {self._takes.meaning}"
        )
        if hidden := len(self._found) - len(rows):
            note += f" The table has {hidden:,} more pairs, which played fewer games."
        return [TextTable(["Cards", *arms, "value", self._interval_title, "verdict"], rows), note]
