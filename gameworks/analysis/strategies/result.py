"""The result of `gw.strategies`."""

import math
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase as LETTERS
from typing import Any

from gameworks.analysis.findings.figures import Measurement, Names
from gameworks.analysis.findings.finding import Finding
from gameworks.analysis.shared.result import (
    Analysis,
    DataFrame,
    as_given,
    panel_of,
    verdict_table,
)
from gameworks.analysis.tournaments import STRENGTHS
from gameworks.output.display import Block, Panel, TextTable, data_frame, records, with_interval
from gameworks.policies.base import Policy
from gameworks.policies.constraints.card_taking import no_card_taking_message
from gameworks.runs.provenance import Provenance
from gameworks.stats.intervals import Estimate
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.verdicts import Verdict, judge


@dataclass(frozen=True)
class Strategy:
    words: str
    policy: Policy
    part_of_mix: float
    among_bots: Estimate
    """What it gets at a table of the bot. Here, as in `Contest`, more is better."""


@dataclass(frozen=True)
class Contest:
    plans: list[Strategy]
    duels: dict[tuple[int, int], tuple[Estimate, Estimate]]
    """What a plan gets at a table of another; and that over what the other gets, widened."""
    bots_own: Estimate
    exploit: Estimate
    """What the best reply to the first plan gains on it."""
    reply_is_trained: bool
    metric: PayoffMetric
    taking: str


class Strategies(Analysis):
    """`policies` has each plan by its letter, and `dominant` is the letter of one, or None."""

    _question, _games_are = "Strategies", " in each pairing"

    def __init__(
        self, provenance: Provenance, games: int, contest: Contest | None, warning: str = ""
    ) -> None:
        super().__init__(provenance, games, _caveat=warning if contest else "")
        self._contest = contest
        self._plans = dict(zip(LETTERS, contest.plans if contest else [], strict=False))
        self._duels = contest.duels if contest else {}
        self._metric = contest.metric if contest else PayoffMetric(confidence=provenance.confidence)
        self.policies: dict[str, Policy] = {key: plan.policy for key, plan in self._plans.items()}
        self.dominant: str | None = "A" if self._takes_the_mix and self._is_unbeaten else None

    @property
    def _takes_the_mix(self) -> bool:
        return bool(self._plans) and self._plans["A"].part_of_mix == 1

    @property
    def _is_unbeaten(self) -> bool:
        if not (self._contest and self._contest.reply_is_trained):
            return False
        _, low, high = self._contest.exploit
        return low <= 0 and high <= 2 * self._metric.absolute_margin

    def _kept(self, plan: Strategy) -> float:
        """A score has no zero from which to take a part."""
        whole = self._contest.bots_own.value if self._contest else 0
        return plan.among_bots.value / whole if whole and not self._metric.scoring else math.nan

    @cached_property
    def table(self) -> DataFrame:
        """A row for each plan: its part of the `mix`, and what it gets at a table of the bot."""
        rows = [
            (
                letter,
                plan.words,
                plan.policy.name,
                plan.part_of_mix,
                *self._metric.better(plan.among_bots),
                self._kept(plan),
            )
            for letter, plan in self._plans.items()
        ]
        columns = ["plan", "words", "policy", "mix", *Estimate._fields, "strength_kept"]
        return data_frame(rows, columns)

    @cached_property
    def duels(self) -> DataFrame:
        """What each `plan` gets alone at a table of the one that it is `against`."""
        rows = [
            (LETTERS[a], LETTERS[b], *self._metric.better(result), self._verdict(a, b).word)
            for (a, b), (result, _) in self._duels.items()
        ]
        return data_frame(rows, ["plan", "against", *Estimate._fields, "verdict"])

    @cached_property
    def verdicts(self) -> DataFrame:
        cells = (((LETTERS[a], LETTERS[b]), self._verdict(a, b)) for a, b in self._duels)
        return verdict_table(["plan", "against"], cells)

    def _verdict(self, one: int, other: int) -> Verdict:
        gain, margin = self._duels[one, other][1], self._metric.absolute_margin
        confidence = self._provenance.confidence
        return judge(gain, len(self._duels), self.games, margin, STRENGTHS, confidence=confidence)

    def _findings(self) -> list[Finding]:
        if not (contest := self._contest):
            return [as_given(no_card_taking_message(self._provenance.title))]
        best, metric = self._plans["A"], self._metric
        close = [b for a, b in self._duels if not a and self._verdict(a, b).word != "stronger"]
        facts = {
            "words": best.words,
            "plans": len(self._plans),
            "close": Names([LETTERS[each] for each in close]),
            "margin": metric.margin_text,
            "parts": Names(
                [f"{k} {p.part_of_mix:.0%}" for k, p in self._plans.items() if p.part_of_mix]
            ),
            "who": "A bot that learnt to beat it" if contest.reply_is_trained else self._bot,
            "gain": Measurement(metric.scaled(contest.exploit), metric.form(".1f")),
            "own": Measurement(metric.better(best.among_bots), metric.form(".1%")),
            "bots": Measurement(metric.better(contest.bots_own), metric.form(".1%")),
            "kept": self._kept(best),
        } | {"unit": metric.unit, "noun": metric.noun, "bot": self._bot}
        mix, reply = "mix", "reply"
        if self._takes_the_mix:
            mix = "takes_the_mix" if self._duels else "one_plan"
            doubt = "not_dominant" if contest.exploit.low > 0 else "maybe_dominant"
            reply = "dominant" if self.dominant else doubt
        strength = "among_bots" if math.isnan(self._kept(best)) else "keeps"
        return [Finding(f"strategies.{kind}", facts) for kind in (mix, reply, strength)]

    @property
    def _bot(self) -> str:
        return self._provenance.policies[0]

    def _panels(self) -> list[Panel]:
        metric = self._metric
        rows = (
            (f"{LETTERS[a]} among {LETTERS[b]}", metric.better(result), self._verdict(a, b).word)
            for (a, b), (result, _) in self._duels.items()
        )
        bots = {
            f"{key} among {self._bot}": metric.scaled(self._metric.better(plan.among_bots))
            for key, plan in self._plans.items()
        }
        axis = f"Mean score ({metric.unit})" if metric.scoring else "Win share (%)"
        return [Panel(axis, bots, None), panel_of(axis, metric, rows, None)]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"duels": records(self.duels), "dominant": self.dominant}

    def _details(self) -> list[Block]:
        if not self._contest:
            return []
        form, letters = self._metric.form(".1%"), list(self._plans)

        def against(one: int, other: int) -> str:
            if one == other:
                return ""
            return f"{self._metric.better(self._duels[one, other][0]).value:{form}}"

        rows = [
            [
                letter,
                f"{plan.part_of_mix:.0%}",
                *(against(one, other) for other in range(len(letters))),
                *with_interval(self._metric.better(plan.among_bots), form),
            ]
            for one, (letter, plan) in enumerate(self._plans.items())
        ]
        return [
            *(f"{letter}. {plan.words}." for letter, plan in self._plans.items()),
            TextTable(["Plan", "mix", *letters, self._bot, self._interval_title], rows),
            f"Each row gives a plan's {self._metric.noun} alone at a table of the column's. A "
            "plan takes the first card on its list that it can, and no other if it can help it. "
            f"{self._contest.taking} {self._bot} takes its other decisions. `--out` and `--json` "
            "give each plan as a policy, and `--json` every interval.",
        ]
