"""Training is a source of error, so an analysis with `learned` is made again with other bots."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from gameworks.analysis.bots.weakness import weakness_of
from gameworks.analysis.findings.figures import Names
from gameworks.analysis.findings.finding import Finding, finding, say
from gameworks.analysis.shared.plans import AnalysisPlan, carry_out
from gameworks.analysis.shared.result import Analysis, DataFrame, Headline, sentences
from gameworks.engine.game import as_game
from gameworks.engine.interval_options import IntervalOptions
from gameworks.files.errors import InputError
from gameworks.output.display import Block, Panel, TextTable, data_frame, with_interval
from gameworks.policies.lookup import resolve
from gameworks.runs.arguments import seed_or_random
from gameworks.runs.pool import Pool
from gameworks.stats import intervals
from gameworks.stats.intervals import Estimate
from gameworks.stats.verdicts import NO_VERDICT, OPEN, agreed

if TYPE_CHECKING:
    from matplotlib.figure import Figure

A = TypeVar("A", bound=Analysis)

THOROUGH_BOTS = 5


def run_with_several_bots(
    plan: Callable[[Any, int, A | None], AnalysisPlan[A]],
    label: str,
    game: Any,
    policy: Any,
    seed: Any,
    thorough: bool,
    workers: Any,
    client: Any,
) -> A:
    """`plan(policy, seed, first)` plans it. `first` is the first bot's result, or None."""
    game, seed = as_game(game), seed_or_random(seed)
    given = policy if isinstance(policy, list | tuple) else [policy]
    seated = [resolve(game, each) for each in given]
    learns = any(each._from_another_seed(1) is not each for each in seated)
    if thorough and not learns:
        raise InputError(
            "thorough trains several bots, so it needs the policy learned. "
            "With other policies, ask for more games."
        )
    first = carry_out(plan(policy, seed, None), label, workers, client)
    if not (learns and first._headlines):
        return first
    results = [first]
    for step in range(1, THOROUGH_BOTS if thorough else 2):
        others = [
            each if (other := bot._from_another_seed(step)) is bot else other
            for each, bot in zip(given, seated, strict=True)
        ]
        results.append(
            carry_out(plan(others, seed, first), f"{label}, bot {step + 1}", workers, client)
        )
    options = IntervalOptions(confidence=first._provenance.confidence)
    distinct = {bot.name: bot for bot in seated}.values()
    with Pool(workers, client, "Checking the bot") as pool:
        warnings = [weakness_of(game, bot, pool, options).warning for bot in distinct]
    if thorough:
        return OverBots(results, sentences(*warnings))  # type: ignore[return-value]
    return with_second_opinion(first, results[1], sentences(*warnings))


def with_second_opinion(first: A, second: A, warning: str = "") -> A:
    """The first bot's figures, with the verdicts that the second confirms."""
    checked = first._checked_by([second])
    ours, theirs = ({h.label: h.verdict for h in each._headlines} for each in (first, second))
    differing = [
        label
        for label, word in ours.items()
        if agreed(word, [theirs.get(label, NO_VERDICT)]) != word
    ]
    found = [label for label, word in theirs.items() if word not in OPEN]
    opposed = [f"{h} ({theirs[h]}, not {ours[h]})" for h in differing if h in found]
    if differing:
        kind = "disagrees" if opposed else "doubts"
    elif not checked.verdicts.equals(first.verdicts):
        kind = "doubts_others"
    elif any(word not in OPEN for word in ours.values()):
        kind = "agrees"
    else:
        kind = "decides" if found else "undecided"
    opinion = say(f"second_bot.{kind}", figures=Names(opposed or differing or found, 3))
    checked._caveat = sentences(first._caveat, opinion, warning)
    return checked


class OverBots(Analysis):
    """Each figure is the mean over the bots, and its interval includes the spread between them.

    `best`, `sides`, `differences` and `overall` are the first bot's, where the analysis has them.
    """

    def __init__(self, results: Sequence[Any], warning: str) -> None:
        super().__init__(results[0]._provenance, results[0].games, _caveat=warning)
        self._first, self._bots = results[0]._checked_by(results[1:]), results

    best = property(lambda self: self._first.best)
    sides = property(lambda self: self._first.sides)
    differences = property(lambda self: self._first.differences)
    overall = property(lambda self: self._first.overall)

    @cached_property
    def table(self) -> DataFrame:
        tables = [result.table for result in self.by_bot]
        table = self._first.table.copy()
        for stem in (name.removesuffix("high") for name in table if str(name).endswith("high")):
            names = [stem + ("effect" if stem else "value"), stem + "low", stem + "high"]
            rows = zip(*(each[names].itertuples(index=False) for each in tables), strict=True)
            table[names] = [self._pool([Estimate(*one) for one in row]) for row in rows]
        pooled: DataFrame = self._first._within_the_possible(table)
        return pooled

    def _pool(self, estimates: Sequence[Estimate], family_size: int = 1) -> Estimate:
        return intervals.pooled(estimates, family_size, confidence=self._provenance.confidence)

    @cached_property
    def _pooled(self) -> list[tuple[Headline, Estimate, str]]:
        pooled = []
        for alike in zip(*(result._headlines for result in self.by_bot), strict=False):
            first, family_size = alike[0], alike[0].family_size
            widened = self._pool([each.estimate(family_size) for each in alike], family_size)
            estimate = self._pool([each.estimate(1) for each in alike]).within(*first.possible)
            shown = Estimate(*(first.scale * end for end in estimate))
            pooled.append((first, shown, first.judge(widened)))
        return pooled

    @property
    def met(self) -> bool:
        """Of `tune`: whether every target is met over all the bots."""
        return {verdict for *_, verdict in self._pooled} == {"met"}

    @cached_property
    def verdicts(self) -> DataFrame:
        rows = [(headline.label, verdict) for headline, _, verdict in self._pooled]
        return data_frame(rows, ["figure", "verdict"])

    def _findings(self) -> list[Finding]:
        decided = [f"{h.label}: {word}" for h, _, word in self._pooled if word not in OPEN]
        shown = "; ".join([*decided[:8], "and more"] if decided[8:] else decided)
        kind = "over_bots.decided" if decided else "over_bots.undecided"
        return [finding(kind, bots=len(self.by_bot), verdicts=shown)]

    def plot(self, *names: str) -> "Figure":
        from gameworks.output.charts.intervals import stacked

        panels: dict[str, dict[str, Estimate]] = {}
        for headline, estimate, _ in self._pooled:
            panels.setdefault(headline.unit, {})[headline.label] = estimate
        return stacked(self.finding, [Panel(unit, rows, None) for unit, rows in panels.items()])

    def to_dict(self) -> dict[str, Any]:
        first: dict[str, Any] = self._first.to_dict()
        whole = first | super().to_dict() | {"players": first["players"]}  # a sweep may have none
        return whole | {"met": self.met} if "met" in whole else whole

    def _blocks(self) -> list[Block]:
        rows = [
            [headline.label, *with_interval(estimate, ".2f"), headline.unit, verdict]
            for headline, estimate, verdict in self._pooled
        ]
        heading, *_, footnote = self._first._blocks()
        return [
            heading,
            self.finding,
            TextTable(["Figure", "mean", self._interval_title, "in", "verdict"], rows),
            "Each interval includes the spread between the bots.",
            footnote,
        ]
