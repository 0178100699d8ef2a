"""The result of `gw.price`."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from gameworks.analysis.choices.choices import worth_axis
from gameworks.analysis.choices.findings import option_facts
from gameworks.analysis.choices.judging import Judge
from gameworks.analysis.choices.options import Numbers, Option
from gameworks.analysis.choices.verdicts import FINE, TOO_STRONG, TOO_WEAK, Judged
from gameworks.analysis.findings.figures import Names
from gameworks.analysis.findings.finding import Finding, finding
from gameworks.analysis.shared.result import Analysis, DataFrame, as_given, gap_cells, panel_of
from gameworks.engine.game import Game
from gameworks.output.display import Block, Panel, TextTable, data_frame
from gameworks.policies.constraints.card_taking import CardTaking, no_card_taking_message
from gameworks.stats.intervals import NO_DATA, Estimate
from gameworks.stats.verdicts import UNDECIDED, agreed

DEAD, FAIR, MUST = "dead", "fair", "must"
WORDS = {TOO_STRONG: MUST, TOO_WEAK: DEAD, FINE: FAIR, UNDECIDED: UNDECIDED}
COLUMNS = [
    "worth", "low", "high", "take_rate", "take_low", "take_high", "instead",
    "forced", "forced_low", "forced_high", "verdict",
]  # fmt: skip


@dataclass(frozen=True)
class Offer:
    """A card, in a game where a number on it has some value."""

    ways: list[Option]
    game: Game
    value: float | None
    printed: float | None
    judge: Judge | None = None
    judged: Judged | None = None
    """None if it was never on offer."""
    second_verdict: str | None = None

    def judged_by(self, judge: Judge) -> "Offer":
        found = [judge.judged[way.number] for way in self.ways if way.number in judge.judged]
        found.sort(key=lambda e: (e.verdict == TOO_STRONG, e.is_main, e.measured.offered))
        return replace(self, judge=judge, judged=found[-1] if found else None)

    @property
    def card(self) -> str:
        return self.ways[0].name

    @property
    def first_verdict(self) -> str:
        return WORDS[self.judged.verdict] if self.judged else UNDECIDED

    @property
    def verdict(self) -> str:
        return agreed(self.first_verdict, filter(None, [self.second_verdict]))

    @property
    def worth(self) -> Estimate:
        return self.judged.worth if self.judged else NO_DATA

    @property
    def take_rate(self) -> Estimate:
        own = self.judged
        return own.measured.take_rate(own.peers.metric.confidence) if own else NO_DATA

    @property
    def forced(self) -> Estimate:
        own = self.judged
        return own.shown(own.measured.when_passed_over) if own and own.rarity.is_sure else NO_DATA

    @property
    def instead(self) -> Option | None:
        number = self.judged.measured.instead if self.judged else None
        options = self.judge.options if self.judge else []
        return next((each for each in options if each.number == number and each.is_card), None)


@dataclass(eq=False, repr=False)
class Prices(Analysis):
    _takes: CardTaking
    _number: str
    _offers: list[Offer]
    _question = "Prices"

    def __post_init__(self) -> None:
        self._judges = [each.judge for each in self._offers if each.judge]
        self._is_varied = any(each.value != each.printed for each in self._offers)

    @cached_property
    def table(self) -> DataFrame:
        """A row for each card and cost. `forced` is given for cards that are seldom taken."""
        numbers = {game: Numbers(game) for game in {each.game for each in self._offers}}
        rows = []
        for each in self._offers:
            cost = numbers[each.game].cost(*each.ways[0].subject)
            values = {"cost": cost, self._number: each.value}.values()
            known = (math.nan if value is None else value for value in values)
            use = *each.take_rate, each.instead.name if each.instead else ""
            rows.append((each.card, *known, *each.worth, *use, *each.forced, each.verdict))
        return data_frame(rows, ["card", *dict.fromkeys(["cost", self._number]), *COLUMNS])

    @cached_property
    def verdicts(self) -> DataFrame:
        """With what each bot found. A second is asked of those that look dead, or a must."""
        return self.table[["card", self._number, "verdict"]].assign(
            first_bot=[each.first_verdict for each in self._offers],
            second_bot=[each.second_verdict for each in self._offers],
        )

    def _label(self, each: Offer) -> str:
        title = each.ways[0].title
        return f"{title} at {self._number} {each.value:g}" if self._is_varied else title

    def _findings(self) -> list[Finding]:
        title = self._provenance.title
        if not self._takes.titles:
            return [as_given(no_card_taking_message(title))]
        if not self._offers:
            return [finding("price.only_staples", title=title)]
        found = self._by_value() if self._is_varied else self._as_printed()
        if any(judge.tally.is_cut_off for judge in self._judges):
            found.insert(0, finding("some_cut_off"))
        asked = [each for each in self._offers if each.second_verdict]
        if disputed := [self._label(each) for each in asked if each.verdict == UNDECIDED]:
            found.append(finding("second_bot_differs", names=Names(disputed)))
        elif asked:
            found.append(finding("second_bot_agrees", names=Names(list(map(self._label, asked)))))
        return found

    def _as_printed(self) -> list[Finding]:
        musts = [each.judged for each in self._offers if each.verdict == MUST and each.judged]
        musts.sort(key=lambda each: -each.stake)
        found = [Finding("price_must", option_facts(each)) for each in musts]
        for word in (DEAD, FAIR, UNDECIDED):
            if names := [self._label(each) for each in self._offers if each.verdict == word]:
                found.append(finding(f"price_{word}", names=Names(names)))
        return found

    def _by_value(self) -> list[Finding]:
        found = []
        for card in dict.fromkeys(each.card for each in self._offers):
            own = sorted((e for e in self._offers if e.card == card), key=lambda e: e.value or 0)
            values = {
                word: Names([f"{each.value:g}" for each in own if each.verdict == word], 12)
                for word in WORDS.values()
            }
            facts = {"name": own[0].ways[0].title, "printed": f"{own[0].printed:g}"}
            found.append(Finding("price_by_value", facts | values | {"number": self._number}))
        return found

    def _panels(self) -> list[Panel]:
        if not self._judges:
            return []
        metric = self._judges[0].metric
        rows = ((self._label(each), each.worth, each.verdict) for each in self._offers)
        return [panel_of(worth_axis(metric), metric, rows)]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"taking": list(self._takes.ways)}

    def _details(self) -> list[Block]:
        if not self._judges:
            return []
        metric = self._judges[0].metric
        rows = [
            [
                each.ways[0].title,
                "" if each.value is None else f"{each.value:g}",
                *gap_cells(metric, each.worth),
                f"{each.take_rate.value:.1%}" if each.judged else "",
                each.instead.title if each.instead else "",
                each.verdict,
            ]
            for each in self._offers
        ]
        header = ["Card", self._number, "worth", self._interval_title, "taken", "instead"]
        return [
            TextTable([*header, "verdict"], rows),
            "Worth is what a seat gains by taking the card over its best other option, when it is "
            f"on offer, in {metric.unit} of {metric.noun}. Taken is the share of a seat's games in "
            "which it takes one, and it would otherwise take the card under “instead”. A verdict "
            f"compares cards of a like cost. {self._takes.meaning}",
        ]
