"""The result of `gw.strategies`."""

from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase as LETTERS
from typing import TYPE_CHECKING, Any

from gameworks.analysis.shared.result import Analysis, listed, sentences, verdict_table
from gameworks.analysis.tournaments import STRENGTHS
from gameworks.output.display import Block, Panel, TextTable, data_frame, records, with_interval
from gameworks.policies.base import Policy
from gameworks.policies.constraints.card_taking import no_card_taking_message
from gameworks.runs.provenance import Provenance
from gameworks.stats.intervals import Estimate
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.verdicts import Verdict, judge

if TYPE_CHECKING:
    import pandas as pd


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
        super().__init__(provenance, games)
        self._contest, self._warning = contest, warning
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
        return plan.among_bots.value / whole if whole and not self._metric.scoring else float("nan")

    @cached_property
    def table(self) -> "pd.DataFrame":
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
    def duels(self) -> "pd.DataFrame":
        """What each `plan` gets alone at a table of the one that it is `against`."""
        rows = [
            (LETTERS[a], LETTERS[b], *self._metric.better(result), self._verdict(a, b).word)
            for (a, b), (result, _) in self._duels.items()
        ]
        return data_frame(rows, ["plan", "against", *Estimate._fields, "verdict"])

    @cached_property
    def verdicts(self) -> "pd.DataFrame":
        cells = (((LETTERS[a], LETTERS[b]), self._verdict(a, b)) for a, b in self._duels)
        return verdict_table(["plan", "against"], cells)

    def _verdict(self, one: int, other: int) -> Verdict:
        gain, margin = self._duels[one, other][1], self._metric.absolute_margin
        confidence = self._provenance.confidence
        return judge(gain, len(self._duels), self.games, margin, STRENGTHS, confidence=confidence)

    @property
    def _finding(self) -> str:
        if not self._contest:
            return no_card_taking_message(self._provenance.title)
        best = self._plans["A"]
        if not self._plans.keys() - {"A"}:
            opening = f"Only one good plan was found: {best.words}."
        elif self._takes_the_mix:
            close = [
                LETTERS[b]
                for a, b in self._duels
                if not a and self._verdict(a, b).word != "stronger"
            ]
            opening = f"Of {len(self._plans)} plans, A takes the whole mix: {best.words}."
            if close:
                opening += (
                    f" Its lead over {listed(close)} is not surely more than "
                    f"{self._metric.margin_text}."
                )
        else:
            parts = [
                f"{key} {p.part_of_mix:.0%}" for key, p in self._plans.items() if p.part_of_mix
            ]
            opening = (
                f"No plan dominates: the mix that none of the {len(self._plans)} can beat is "
                f"{listed(parts)}. A is: {best.words}."
            )
        contest = self._contest
        return sentences(
            opening, self._on_exploit(contest), self._on_strength(contest), self._warning
        )

    def _on_exploit(self, contest: Contest) -> str:
        metric = self._metric
        value, interval = with_interval(metric.scaled(contest.exploit), metric.form(".1f"))
        who = "A bot that learnt to beat it" if contest.reply_is_trained else self._bot
        gain = f"{who} gains {value} {metric.unit} on it ({interval})"
        if self.dominant:
            return f"It is dominant. {gain}."
        if not self._takes_the_mix:
            return f"{gain}."
        return (
            f"{gain}, so {'it is not' if contest.exploit.low > 0 else 'it is open whether it is'} "
            "dominant."
        )

    def _on_strength(self, contest: Contest) -> str:
        best, metric = self._plans["A"], self._metric
        own, bots = (
            self._metric.better(each).value for each in (best.among_bots, contest.bots_own)
        )
        form, kept = metric.form(".1%"), self._kept(best)
        got = f"At a table of {self._bot} its {metric.noun} is {own:{form}}, against {bots:{form}}"
        return f"{got}: it keeps {kept:.0%} of that." if kept == kept else f"{got}."

    @property
    def _bot(self) -> str:
        return self._provenance.policies[0]

    def _panels(self) -> list[Panel]:
        metric = self._metric
        rows, words = {}, {}
        for (a, b), (result, _) in self._duels.items():
            label = f"{LETTERS[a]} among {LETTERS[b]}"
            rows[label] = metric.scaled(self._metric.better(result))
            words[label] = self._verdict(a, b).word
        bots = {
            f"{key} among {self._bot}": metric.scaled(self._metric.better(plan.among_bots))
            for key, plan in self._plans.items()
        }
        axis = f"Mean score ({metric.unit})" if metric.scoring else "Win share (%)"
        return [Panel(axis, bots, None), Panel(axis, rows, None, verdicts=words)]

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
