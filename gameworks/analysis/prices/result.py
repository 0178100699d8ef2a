"""The result of `gw.price`."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from gameworks.analysis.prices.costs import cost_of
from gameworks.analysis.prices.worth import DEAD, FAIR, MUST, MUST_FROM, Worth
from gameworks.analysis.shared.result import Analysis, gap_cells, listed
from gameworks.engine.narration import capitalise
from gameworks.output.display import Block, TextTable
from gameworks.policies.constraints.card_taking import CardTaking, no_card_taking_message
from gameworks.runs.provenance import Provenance
from gameworks.stats.intervals import NO_DATA
from gameworks.stats.verdicts import UNDECIDED

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

COLUMNS = [
    "worth", "low", "high", "take_rate", "take_low", "take_high", "instead",
    "forced", "forced_low", "forced_high", "verdict",
]  # fmt: skip
MEANINGS = (
    "A card is a must if a seat without it surely loses over half of an even share, or a third of "
    "a win for each game in which it would take it. It is dead if a free seat takes it in under 5% "
    "of its games, and one that is made to take it does clearly worse, or seldom can. It is fair "
    "if it is surely neither. The rest are undecided."
)
STATES = {MUST: "a must", DEAD: "dead", FAIR: "fair", UNDECIDED: "undecided"}


class Prices(Analysis):
    def __init__(
        self,
        provenance: Provenance,
        games: int,
        takes: CardTaking,
        number: str,
        printed: dict[str, float | None],
        worths: list[Worth],
        caveat: str,
    ) -> None:
        super().__init__(provenance, games)
        self._takes, self._number, self._printed = takes, number, printed
        self._worths, self._caveat = worths, caveat

    @cached_property
    def table(self) -> "pd.DataFrame":
        """A row for each card and cost. `forced` is given for cards that are seldom taken."""
        import pandas as pd

        numbers = list(dict.fromkeys(["cost", self._number]))
        rows = [
            (
                each.offer.card,
                *(self._value(each, number) for number in numbers),
                *each.worth,
                *each.take_rate,
                each.instead,
                *(each.forced or NO_DATA),
                each.final_verdict,
            )
            for each in self._worths
        ]
        return pd.DataFrame(rows, columns=["card", *numbers, *COLUMNS])

    @cached_property
    def verdicts(self) -> "pd.DataFrame":
        """With what each bot found. A second is asked of those that look dead, or a must."""
        return self.table[["card", self._number, "verdict"]].assign(
            first_bot=[each.verdict for each in self._worths],
            second_bot=[each.second and each.second.verdict for each in self._worths],
        )

    def _value(self, each: Worth, number: str = "") -> float:
        value = cost_of(each.offer.game, each.offer.card, number or self._number)
        return math.nan if value is None else value

    def _title(self, each: Worth) -> str:
        return self._takes.titles[each.offer.card]

    @property
    def _is_varied(self) -> bool:
        return any(self._value(each) != self._printed[each.offer.card] for each in self._priced)

    @property
    def _priced(self) -> list[Worth]:
        return [each for each in self._worths if not math.isnan(self._value(each))]

    def _label(self, each: Worth) -> str:
        return self._title(each) + f" at {self._number} {self._value(each):g}" * self._is_varied

    @property
    def finding(self) -> str:
        if not self._worths:
            has_staples = f"{self._provenance.title} has only staples. Name a card to price it."
            return (
                has_staples
                if self._takes.titles
                else no_card_taking_message(self._provenance.title)
            )
        found = self._by_value() if self._is_varied else self._as_printed()
        cut = "Over 5% of games are cut off, which weighs on every figure here."
        is_cut_off = any(each.is_cut_off for each in self._worths)
        opinion = second_opinion(self._worths, [self._label(each) for each in self._worths])
        return " ".join(
            filter(None, [cut * is_cut_off, *found, self._overlooked, opinion, self._caveat])
        )

    @property
    def _overlooked(self) -> str:
        seldom = [
            self._label(each) for each in self._worths if each.forced and each.verdict == FAIR
        ]
        told = (
            f"The bot seldom takes {listed(seldom)}, but does about as well or better if made to."
        )
        return told if seldom else ""

    def _with(self, verdict: str) -> list[Worth]:
        ranked = sorted(self._worths, key=lambda each: -each.worth.value)
        return [each for each in ranked if each.final_verdict == verdict]

    def _as_printed(self) -> list[str]:
        sentences = []
        for each in self._with(MUST)[:3]:
            why = loss(each)
            if each.stake <= MUST_FROM:
                rate = each.take_rate.value
                why += f", though a free seat takes it in only {rate:.0%} of its games"
            sentences.append(f"{capitalise(self._title(each))} is a must: {why}.")
        if dead := [self._title(each) for each in self._with(DEAD)]:
            sentences.append(f"{capitalise(listed(dead))} {'are' if dead[1:] else 'is'} dead.")
        if unsure := [self._title(each) for each in self._with(UNDECIDED)]:
            sentences.append(undecided(unsure))
        if fair := self._with(FAIR):
            top = fair[0]
            if fair[1:]:
                others = f"The other {len(fair)}" if sentences else f"All {len(fair)} cards"
                sentences.append(
                    f"{others} are fair. {capitalise(self._title(top))} leads: {loss(top)}."
                )
            else:
                sentences.append(f"{capitalise(self._title(top))} is fair: {loss(top)}.")
        return sentences

    def _by_value(self) -> list[str]:
        sentences = []
        for card, printed in self._printed.items():
            own = sorted((e for e in self._worths if e.offer.card == card), key=self._value)
            values: dict[str, list[str]] = {}
            for each in own:
                values.setdefault(each.final_verdict, []).append(f"{self._value(each):g}")
            states = [f"{STATES[word]} at {listed(each, 12)}" for word, each in values.items()]
            sentences.append(
                f"By its {self._number}, which is printed as {printed:g}, "
                f"{self._title(own[0])} is {'; '.join(states)}."
            )
        return sentences

    def plot(self) -> "Figure":
        from gameworks.output.charts.intervals import Panel, stacked

        rows = {self._label(each): each.metric.scaled(each.worth) for each in self._worths}
        words = {self._label(each): each.final_verdict for each in self._worths}
        axis = worth_axis(self._worths[0]) if rows else ""
        return stacked(self.finding, [Panel(axis, rows, verdicts=words)])

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"taking": list(self._takes.ways)}

    def _blocks(self) -> list[Block]:
        if not self._worths:
            return [f"Prices. {self._provenance.title}", self.finding]
        has_numbers, metric = bool(self._priced), self._worths[0].metric
        rows = [
            [
                self._title(each),
                *[f"{self._value(each):g}".replace("nan", "")] * has_numbers,
                *gap_cells(metric, each.worth),
                f"{each.take_rate.value:.1%}",
                self._takes.titles.get(each.instead, ""),
                gap_cells(metric, each.forced)[0] if each.forced else "",
                each.final_verdict,
            ]
            for each in self._worths
        ]
        header = [
            "Card",
            *[self._number] * has_numbers,
            "worth",
            self._interval_title,
            "taken",
            "instead",
        ]
        return [
            self._heading("Prices", " for each card"),
            self.finding,
            TextTable([*header, "forced", "verdict"], rows),
            f"Worth is the {metric.noun}, in {metric.unit}, that a seat loses if it may not "
            "take the card; it then takes more of the one under “instead”. Taken is the share of a "
            "free seat's games in which it takes one. Forced is what a seat gains by taking one at "
            f"its first chance. {self._takes.meaning} Intervals cover the games, not the training.",
            MEANINGS,
            self._provenance.footnote(),
        ]


def loss(each: Worth) -> str:
    metric, (value, low, high) = each.metric, each.metric.scaled(each.worth)
    form = metric.form(".1f")
    ends = (low, high) if value >= 0 else (-high, -low)
    return (
        f"a seat that may not take it {'loses' if value >= 0 else 'gains'} {abs(value):{form}} "
        f"{metric.unit}{' of win share' * (not metric.scoring)} "
        f"({ends[0]:{form}} to {ends[1]:{form}})"
    )


def undecided(titles: Sequence[str]) -> str:
    subject = f"{capitalise(listed(titles))} {'are' if titles[1:] else 'is'}"
    return f"{subject} undecided: more games, or a bot that trained longer, may tell."


def worth_axis(each: Worth) -> str:
    return f"{each.metric.noun.capitalize()} lost without it ({each.metric.unit})"


def second_opinion(worths: Sequence[Worth], labels: Sequence[str]) -> str:
    asked = {label: each for label, each in zip(labels, worths, strict=True) if each.second}
    disputed = [f"{label} ({e.verdict})" for label, e in asked.items() if e.is_disputed]
    bot = "A second bot, trained from another seed,"
    if disputed:
        return f"{bot} does not confirm the first on {listed(disputed)}, so that is undecided."
    return f"{bot} agrees on {listed(list(asked))}." if asked else ""
