"""Training is a source of error, so an analysis with `learned` is made again with other bots."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from gameworks.analysis.bots.weakness import weakness_of
from gameworks.analysis.shared.plans import AnalysisPlan, carry_out
from gameworks.analysis.shared.result import Analysis, Headline, listed
from gameworks.engine.game import as_game
from gameworks.engine.interval_options import IntervalOptions
from gameworks.files.errors import InputError
from gameworks.output.display import Block, TextTable, records, with_interval
from gameworks.policies.lookup import resolve
from gameworks.runs.arguments import seed_or_random
from gameworks.runs.pool import Pool
from gameworks.stats import intervals
from gameworks.stats.intervals import Estimate
from gameworks.stats.verdicts import OPEN

if TYPE_CHECKING:
    import pandas as pd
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
    warning = " ".join(filter(None, warnings))
    return (OverBots if thorough else SecondOpinion)(results, warning)  # type: ignore[return-value]


class SecondOpinion(Analysis):
    """The first bot's figures, with the verdicts that a second confirms. `by_bot` has both."""

    def __init__(self, results: Sequence[Analysis], warning: str = "") -> None:
        super().__init__(results[0]._provenance, results[0].games)
        self._first = results[0]._checked_by(results[1:])
        self.by_bot: list[Analysis] = list(results)
        self._warning = warning

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._first, name)

    @property
    def table(self) -> "pd.DataFrame":
        return self._first.table

    @property
    def verdicts(self) -> "pd.DataFrame":
        return self._first.verdicts

    @property
    def finding(self) -> str:
        return f"{self._finding_of_the_bots} {self._warning}".strip()

    @property
    def _finding_of_the_bots(self) -> str:
        second = {each.label: each.verdict for each in self.by_bot[1]._headlines}
        decided = [each for each in self.by_bot[0]._headlines if each.verdict not in OPEN]
        differing = [each for each in decided if second.get(each.label, OPEN[1]) != each.verdict]
        opposed = [each for each in differing if second.get(each.label, OPEN[1]) not in OPEN]
        bot = "A second bot, trained from another seed,"
        if opposed:
            told = [f"{e.label} ({second[e.label]}, not {e.verdict})" for e in opposed]
            opinion = f"{bot} disagrees on {listed(told, 3)}: that may be an accident of training."
        elif differing:
            opinion = f"{bot} does not confirm {listed([each.label for each in differing], 3)}."
        elif not self.verdicts.equals(self.by_bot[0].verdicts):
            opinion = f"{bot} leaves some of the other verdicts undecided."
        elif found := [label for label, verdict in second.items() if verdict not in OPEN]:
            opinion = (
                f"{bot} agrees." if decided else f"{bot} gives a verdict on {listed(found, 3)}."
            )
        else:
            opinion = f"{bot} gives no verdict either."
        return f"{self._first.finding} {opinion}"

    def plot(self, *names: str) -> "Figure":
        return self._first.plot(*names)

    def to_dict(self) -> dict[str, Any]:
        return self._first.to_dict() | {"finding": self.finding, "bots": len(self.by_bot)}

    def _blocks(self) -> list[Block]:
        first = self._first.finding
        return [self.finding if block == first else block for block in self._first._blocks()]


class OverBots(SecondOpinion):
    """Each figure is the mean over the bots, and its interval includes the spread between them."""

    @cached_property
    def table(self) -> "pd.DataFrame":
        tables = [result.table for result in self.by_bot]
        table = self._first.table.copy()
        for stem in (name.removesuffix("high") for name in table if str(name).endswith("high")):
            names = [stem + ("effect" if stem else "value"), stem + "low", stem + "high"]
            rows = zip(*(each[names].itertuples(index=False) for each in tables), strict=True)
            table[names] = [
                intervals.pooled(
                    [Estimate(*one) for one in row], confidence=self._provenance.confidence
                )
                for row in rows
            ]
        return self._first._within_the_possible(table)

    @cached_property
    def _pooled(self) -> list[tuple[Headline, Estimate, str]]:
        pooled = []
        for alike in zip(*(result._headlines for result in self.by_bot), strict=False):
            first, family_size = alike[0], alike[0].family_size
            widened = intervals.pooled(
                [each.estimate(family_size) for each in alike],
                family_size,
                confidence=self._provenance.confidence,
            )
            estimate = intervals.pooled(
                [each.estimate(1) for each in alike], confidence=self._provenance.confidence
            )
            shown = Estimate(*(first.scale * end for end in estimate.within(*first.possible)))
            pooled.append((first, shown, first.judge(widened)))
        return pooled

    @property
    def met(self) -> bool:
        """Of `tune`: whether every target is met over all the bots."""
        return {verdict for *_, verdict in self._pooled} == {"met"}

    @cached_property
    def verdicts(self) -> "pd.DataFrame":
        import pandas as pd

        rows = [(headline.label, verdict) for headline, _, verdict in self._pooled]
        return pd.DataFrame(rows, columns=["figure", "verdict"])

    @property
    def _finding_of_the_bots(self) -> str:
        decided = [f"{h.label}: {word}" for h, _, word in self._pooled if word not in OPEN]
        bots = f"Over {len(self.by_bot)} bots, each trained from another seed"
        if not decided:
            return f"{bots}, no figure gets a verdict."
        shown = decided if len(decided) <= 8 else [*decided[:8], "and more"]
        return f"{bots}: {'; '.join(shown)}."

    def plot(self, *names: str) -> "Figure":
        from gameworks.output.charts.intervals import Panel, stacked

        panels: dict[str, dict[str, Estimate]] = {}
        for headline, estimate, _ in self._pooled:
            panels.setdefault(headline.unit, {})[headline.label] = estimate
        return stacked(self.finding, [Panel(unit, rows, None) for unit, rows in panels.items()])

    def to_dict(self) -> dict[str, Any]:
        pooled = {"table": records(self.table), "verdicts": records(self.verdicts)}
        whole = super().to_dict() | pooled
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
