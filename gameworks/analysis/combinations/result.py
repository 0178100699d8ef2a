"""The result of `gw.combos`."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from gameworks.analysis.combinations.interaction import Interaction, Pair
from gameworks.analysis.shared.result import Analysis, sentences, verdict_table
from gameworks.engine.narration import capitalise
from gameworks.output.display import Block, Panel, TextTable, data_frame, with_interval
from gameworks.policies.constraints.card_taking import CardTaking, no_card_taking_message
from gameworks.runs.provenance import Provenance
from gameworks.stats.intervals import NO_DATA
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.verdicts import Verdict

if TYPE_CHECKING:
    import pandas as pd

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


class Combos(Analysis):
    _question, _games_are = "Combinations", " in each arm of the strongest pairs"

    def __init__(
        self,
        provenance: Provenance,
        games: int,
        takes: CardTaking,
        found: list[Combination],
        metric: PayoffMetric,
        caveat: str,
    ) -> None:
        super().__init__(provenance, games)
        self._takes, self._found, self._metric, self._caveat = takes, found, metric, caveat
        self._unit = metric.unit if metric.scoring else "log odds"

    @cached_property
    def table(self) -> "pd.DataFrame":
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
    def verdicts(self) -> "pd.DataFrame":
        return verdict_table(["first", "second"], ((e.pair, e.verdict) for e in self._found))

    def _names(self, each: Combination) -> str:
        return " and ".join(self._takes.titles[card] for card in each.pair)

    def _size(self, found: Interaction) -> str:
        value, interval = with_interval(found.estimate(), "+.2f")
        return f"{value} in {self._unit} ({interval})"

    @property
    def _finding(self) -> str:
        if not self._takes.titles:
            return no_card_taking_message(self._provenance.title)
        if not self._found:
            return f"{self._provenance.title} has no two cards to try, beside its staples."
        combine, clash = self._on(WORDS[0], self._found), self._on(WORDS[1], self._found[::-1])
        return sentences(combine, clash, self._caveat)

    def _on(self, word: str, ranked: list[Combination]) -> str:
        if sure := [each for each in ranked if each.verdict.word == word]:
            top, others = sure[0], list(map(self._names, sure[1:4]))
            if len(sure) > 4:
                others.append(f"and {len(sure) - 4} more pairs")
            return sentences(
                f"{capitalise(self._names(top))} {word}: {self._size(top.measured)}.",
                self._after_adapting(top),
                f"So do {'; '.join(others)}." if others else "",
            )
        none, way = f"No two cards surely {word} by more than the margin.", WORDS.index(word)
        for each in ranked:
            if each.verdict.difference == "sure" and (each.measured.value < 0) == way:
                size = self._size(each.measured)
                return (
                    f"{none} The nearest are {self._names(each)}, which differ from none: {size}."
                )
        return none

    def _after_adapting(self, each: Combination) -> str:
        if each.adapted is None:
            return ""
        kept = each.adapted.value / each.measured.value
        state = "holds" if kept > 0.5 else "is weaker" if kept > 0 else "does not hold"
        return (
            f"Once a seat has learnt which of them it can have, that {state}: "
            f"{self._size(each.adapted)}."
        )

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
