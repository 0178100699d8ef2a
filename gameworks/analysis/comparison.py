"""`gw.compare`: what a change of rule would do."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from gameworks.analysis.shared import measures
from gameworks.analysis.shared.pairs import Pairs
from gameworks.analysis.shared.plans import carry_out, effort, games_or_usual, play
from gameworks.analysis.shared.result import INTERVAL, Analysis, listed, points, tidy
from gameworks.analysis.shared.variants import Variants, spelled_out
from gameworks.engine.game import name_as_typed
from gameworks.engine.game_slots import Stop
from gameworks.engine.match import Match
from gameworks.output.display import Block, Grid, records
from gameworks.runs.arguments import match_of
from gameworks.runs.pool import Pool
from gameworks.runs.provenance import Provenance, as_typed
from gameworks.stats import intervals
from gameworks.stats.tally import Tally

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

USUAL_GAMES = 200_000
SIDES = ("before", "after")


def compare(
    game: Any,
    change: Any,
    policy: Any = None,
    games: int | None = None,
    seed: int | None = None,
    *,
    workers: int | None = None,
    client: Any = None,
) -> "Comparison":
    """Play the same seeds before and after a change, and give each measure's difference.

    `change` is a second game, or settings, which may include `players` and `policy.KEY`.
    """
    return carry_out(
        ComparisonPlan(game, change, policy, games, seed), "Comparing", workers, client
    )


class ComparisonPlan:
    def __init__(
        self,
        game: Any,
        change: Any,
        policy: Any = None,
        games: int | None = None,
        seed: int | None = None,
    ) -> None:
        variants = Variants(game, policy, seed)
        before = variants.match({})
        if isinstance(change, Mapping):
            after = variants.match(variants.by_key(change))
        else:
            after = match_of(change, policy, variants.seed)
        self.matches = before, after
        self.games = games_or_usual(games, USUAL_GAMES, effort(self.matches))
        self.work = self.games * effort(self.matches)

    def run(self, pool: Pool) -> "Comparison":
        matches = before, after = self.matches
        tallies = [Tally(match.columns) for match in matches]
        averaged = [name for name in tallies[0].averaged if name in tallies[1].averaged]

        def task(chunk: range, stop: Stop) -> tuple[Tally, Tally, Pairs]:
            old, new = (match.play(chunk, stop=stop) for match in matches)
            return Tally.of(old), Tally.of(new), Pairs.of(old, new, averaged)

        pairs = Pairs((before.game.players, after.game.players))
        for old, new, paired in play(pool, task, self.games, matches):
            tallies[0].add(old)
            tallies[1].add(new)
            pairs.add(paired)
        return Comparison(Provenance.of(before), _what_differs(before, after), tallies, pairs)


def _what_differs(before: Match, after: Match) -> dict[str, str]:
    def facts(match: Match) -> dict[str, str]:
        game, names = match.game, [policy.name for policy in match.policies]
        policies = names[0] if len(set(names)) == 1 else "; ".join(names)
        settings = {key: as_typed(value) for key, value in game.settings.flat().items()}
        return {
            "game": name_as_typed(game),
            "players": str(game.players),
            "policy": policies,
            **settings,
        }

    old = facts(before)
    return {key: value for key, value in facts(after).items() if old.get(key, value) != value}


class Comparison(Analysis):
    def __init__(
        self, provenance: Provenance, change: dict[str, str], tallies: list[Tally], pairs: Pairs
    ) -> None:
        super().__init__(provenance, pairs.games)
        self._change, self._tallies, self._pairs = change, tallies, pairs
        old, new = (measures.names(tally.columns) for tally in tallies)
        # A quantile is not a mean over games, so it has no paired difference.
        self._names = [name for name in old if name in new and name not in measures.QUANTILES]
        self._main = [name for name in self._names if measures.is_share(name) or name == "turns"]

    @cached_property
    def table(self) -> "pd.DataFrame":
        """Each measure after the change minus before it."""
        return tidy([], [((), {name: self._pairs.change(name) for name in self._names})])

    @cached_property
    def sides(self) -> "pd.DataFrame":
        """The measures themselves, `before` and `after`."""
        both = zip(SIDES, self._tallies, strict=True)
        return tidy(["side"], (([side], measures.measured(tally)) for side, tally in both))

    @cached_property
    def verdicts(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame({"measure": self._names, "verdict": map(self._verdict, self._names)})

    def _verdict(self, name: str) -> str:
        _, low, high = self._pairs.change(name, len(self._names))
        if low == high == 0:
            return "same"
        return "higher" if low > 0 else "lower" if high < 0 else "undecided"

    @property
    def finding(self) -> str:
        change = spelled_out(self._change) or "the same settings"
        if not self._pairs.differing:
            bound = intervals.proportion(0, self.games).high
            return f"With {change}, no game differed. In a longer run, at most {bound:.2%} would."
        moved = [name for name in self._main if self._verdict(name) in ("higher", "lower")]
        seats = [name for name in moved if measures.seat_of(name) is not None]
        most = sorted(seats, key=lambda name: abs(self._pairs.change(name).value))[-1:]
        if "players" in self._change:  # every share moves with the even one, which says nothing
            most = []
        clauses = [self._clause(name) for name in moved if name in most or name not in seats]
        if not clauses:
            shares = "seat spread" if seats else "win share"
            return f"With {change}, no {shares}, length or way of ending surely changes."
        return f"With {change}, {listed(clauses)}."

    def _clause(self, name: str) -> str:
        size = self._pairs.change(name).value * (100 if measures.is_share(name) else 1)
        subject = f"the share of {measures.title(name)}" if name in measures.ENDINGS else None
        verb = "rises" if size > 0 else "falls"
        amount = f"{abs(size):.{1 if abs(size) >= 1 else 2}f} {measures.unit(name)}"
        return f"{(subject or measures.title(name)).lower()} {verb} by {amount}"

    @property
    def _shown(self) -> list[str]:
        """All but the ways of ending that no game had."""
        unseen = [n for n in measures.ENDINGS if not any(t.count(n) for t in self._tallies)]
        return [name for name in self._names if name not in unseen]

    def plot(self) -> "Figure":
        from gameworks.output.charts.intervals import Panel, stacked

        change = self._pairs.change
        shares = {measures.title(n): points(change(n)) for n in self._shown if measures.is_share(n)}
        panels = [
            Panel("After minus before (points)", shares),
            Panel("After minus before (turns)", {measures.title("turns"): change("turns")}),
        ]
        return stacked(self.finding, panels)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"change": self._change, "sides": records(self.sides)}

    def _blocks(self) -> list[Block]:
        rows = [
            [
                name,
                *(measures.cells(tally, name)[0] for tally in self._tallies),
                *measures.change_cells(name, self._pairs.change(name)),
                self._verdict(name),
            ]
            for name in self._shown
        ]
        note = "Shares change in points; the rest is per game."
        if self._pairs.cut_short:
            note += " ≥ marks a length that truncated games cut short."
        return [
            self._heading("Comparison", " on each side"),
            self.finding,
            Grid(["Measure", *SIDES, "change", INTERVAL, "verdict"], rows),
            note,
            f"Before the change:\n{self._provenance.footnote()}",
        ]
