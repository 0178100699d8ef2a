"""`gw.compare`: what a change of rule would do."""

from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from typing import Any

from gameworks.analysis.bots.opinions import run_with_several_bots
from gameworks.analysis.findings.figures import Names
from gameworks.analysis.findings.finding import Finding, finding
from gameworks.analysis.shared import measures
from gameworks.analysis.shared.measuring import Measured, read_measures
from gameworks.analysis.shared.pairs import Pairs, paired
from gameworks.analysis.shared.plans import Plan, effort, games_or_usual
from gameworks.analysis.shared.result import Analysis, DataFrame, Headline, points, tidy
from gameworks.analysis.shared.variants import SWAP, Variants, spelled_out
from gameworks.checks.first import checks_rules_first
from gameworks.engine.game import name_as_typed, start_of
from gameworks.engine.interval_options import IntervalOptions
from gameworks.engine.match import Match
from gameworks.output.display import Block, Panel, TextTable, data_frame, records
from gameworks.runs.arguments import interval_options, match_of
from gameworks.runs.pool import Pool
from gameworks.runs.provenance import Provenance, as_typed
from gameworks.stats import intervals
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.tally import Tally
from gameworks.stats.verdicts import NO_VERDICT, UNDECIDED, Verdict, direction

USUAL_GAMES = 200_000
SIDES = ("before", "after")
MOST_SEAT_COUNTERS = 12


@checks_rules_first
def compare(
    game: Any,
    change: Any,
    policy: Any = None,
    games: int | None = None,
    seed: int | None = None,
    *,
    measures: Any = None,
    thorough: bool = False,
    draws: int | None = None,
    confidence: float | None = None,
    workers: int | None = None,
    client: Any = None,
) -> "Comparison":
    """Play the same seeds before and after a change, and give each measure's difference.

    `change` is a second game, or settings, which may include `players` and `policy.KEY`;
    `policy_0` seats another policy at seat 0. `measures` maps names of your own to functions that
    take a chunk of the table, and give a number for each game.
    With the policy `learned`, a second bot checks the finding; with `thorough`, five are pooled.
    """
    options = interval_options(draws, confidence)

    def plan(policy: Any, seed: int, _: Comparison | None) -> Plan[Comparison]:
        matches, provenance, changed = _sides(game, change, policy, seed, measures, options)
        count = games_or_usual(games, USUAL_GAMES, effort(matches))

        def run(pool: Pool) -> Comparison:
            tallies, (pairs,) = paired(pool, matches, count)
            return Comparison(provenance, changed, tallies, pairs)

        return Plan(count * effort(matches), run)

    return run_with_several_bots(plan, "Comparing", game, policy, seed, thorough, workers, client)


def _sides(
    game: Any, change: Any, policy: Any, seed: int, measures: Any, options: IntervalOptions
) -> tuple[list[Match], Provenance, dict[str, str]]:
    """The matches before and after, what they have in common, and what differs."""
    asked, changes = read_measures(measures), change if isinstance(change, Mapping) else {}
    only_swaps = bool(changes) and all(SWAP.fullmatch(str(key).lower()) for key in changes)
    # A second game gets a bot of its own, so the first must not have the longer training.
    variants = Variants(game, policy, seed, options, adapting=changes is change and not only_swaps)
    variants.measures, changes = asked, variants.by_key(changes)
    before = variants.match({})
    if isinstance(change, Mapping):
        after = variants.match(changes)
    else:
        after = match_of(change, policy, seed, options=options)
        after = Measured(after, asked) if asked else after
    adapts = any(each._in_variants for each in variants.policies)
    provenance = variants.provenance(before, ()) if adapts else Provenance.of(before)
    provenance = provenance.with_assumptions([*before.policies, *after.policies], options)
    changed = _what_differs(before, after)
    if swaps := list(filter(variants.swap, changes)):
        changed.pop("policy", None)
    for key in swaps:
        changed[key] = after.policies[variants.swapped_seats(key, after.game.players)[0]].name
    return [before, after], provenance, changed


def _what_differs(before: Match, after: Match) -> dict[str, str]:
    def facts(match: Match) -> dict[str, str]:
        game, names = match.game, [policy.name for policy in match.policies]
        policies = names[0] if len(set(names)) == 1 else "; ".join(names)
        settings = {key: as_typed(value) for key, value in game.settings.flat().items()}
        return {
            "game": name_as_typed(game),
            "players": str(game.players),
            "policy": policies,
            "start": f"turn {start.turn} of {start.origin}"
            if (start := start_of(game))
            else "the beginning",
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
        both = set(new)
        # A quantile is not a mean over games, so it has no paired difference.
        self._names = [name for name in old if name in both and name not in measures.QUANTILES]
        self._columns = columns = tallies[0].columns
        self._metric = PayoffMetric.of(tallies[0])
        self._seats = [name for name in measures.by_seat(columns) if name in self._names]
        main = {
            *self._seats,
            measures.spread(columns),
            "turns",
            *measures.ENDINGS,
            *columns.measures,
        }
        self._main = [name for name in self._names if name in main]
        own = {name for names in columns.seat_counters.values() for name in names}
        self._seat_counters = own & {*self._names}

    @cached_property
    def table(self) -> DataFrame:
        """Each measure after the change minus before it."""
        return tidy([], [((), {name: self._pairs.change(name) for name in self._names})])

    @cached_property
    def sides(self) -> DataFrame:
        """The measures themselves, `before` and `after`."""
        both = zip(SIDES, self._tallies, strict=True)
        return tidy(["side"], (([side], measures.measured(tally)) for side, tally in both))

    @cached_property
    def verdicts(self) -> DataFrame:
        rows = [(name, self._verdict(name)) for name in self._names]
        return data_frame(rows, ["measure", "verdict"])

    def _own_verdicts(self) -> dict[str, Verdict]:
        def word(name: str) -> str:
            if self._pairs.is_cut_off and measures.needs_endings(name, self._columns):
                return NO_VERDICT
            return direction(self._pairs.change(name, self._among(name)))

        return {name: Verdict(word(name)) for name in self._names}

    def _verdict(self, name: str) -> str:
        return self._confirmed[name].word

    def _among(self, name: str) -> int:
        # The seats' own counters can be hundreds, so they are a family by themselves.
        counters = self._seat_counters
        return len(counters) if name in counters else len(self._names) - len(counters)

    @property
    def _headlines(self) -> list[Headline]:
        return [
            Headline(
                f"the change in {name}",
                measures.unit(name, self._columns),
                100 if measures.is_share(name) else 1,
                partial(self._pairs.change, name),
                self._among(name),
                direction,
            )
            for name in self._main
            if self._verdict(name) != NO_VERDICT
        ]

    def _findings(self) -> Iterator[Finding]:
        change = spelled_out(self._change) or "the same settings"
        if not any(each._pairs.differing for each in self.by_bot):
            bound = intervals.proportion(0, self.games, confidence=self._provenance.confidence).high
            yield finding("compare.same", change=change, bound=bound)
        elif self._pairs.is_cut_off:
            before, after = self._pairs.cut_off
            yield finding("compare.cut_off", change=change, before=before, after=after)
        else:
            yield self._on_effects(change)

    def _on_effects(self, change: str) -> Finding:
        moved = [name for name in self._main if self._verdict(name) in ("higher", "lower")]
        seats = [name for name in moved if name in self._seats]
        most = sorted(seats, key=lambda name: abs(self._pairs.change(name).value))[-1:]
        swapped = [found["seat"] for found in map(SWAP.fullmatch, self._change) if found]
        if own := [name for name in self._seats if name.rpartition("_")[2] in swapped]:
            most = [name for name in own if name in moved]
            moved = [name for name in moved if name != measures.spread(self._columns)]
        # Every share moves with the even one, which says nothing.
        if "players" in self._change and not self._metric.scoring:
            most = []
        clauses = [self._clause(name) for name in moved if name in most or name not in seats]
        apparent = [
            self._clause(name)
            for name in self._main
            if direction(self._pairs.change(name, self._among(name))) == UNDECIDED
            if self._verdict(name) == UNDECIDED and direction(self._pairs.change(name)) != UNDECIDED
        ]
        kind = "changed" if clauses else "could_be_chance" if apparent else "unchanged"
        effects = Names(clauses) if clauses else Names(apparent, 3)
        shares = "seat spread" if seats else self._metric.noun
        return finding(f"compare.{kind}", change=change, effects=effects, shares=shares)

    def _clause(self, name: str) -> str:
        size = self._pairs.change(name).value * (100 if measures.is_share(name) else 1)
        title, form = measures.title(name, self._columns), f".{1 if abs(size) >= 1 else 2}f"
        subject = f"the share of {title}" if name in measures.ENDINGS else title
        form = self._metric.form(form) if measures.is_score(name, self._columns) else form
        if measures.is_own(name, self._columns):
            return f"the mean of {name} {'rises' if size > 0 else 'falls'} by {abs(size):.3g}"
        subject = f"the {title}" if name in self._columns.measures else subject
        amount = f"{abs(size):{form}} {measures.unit(name, self._columns)}"
        return f"{subject.lower()} {'rises' if size > 0 else 'falls'} by {amount}"

    @cached_property
    def _hidden_counters(self) -> set[str]:
        """Of the counters that each seat has, all but those that surely change most."""
        names = [name for name in self._names if name in self._seat_counters]
        if len(names) <= MOST_SEAT_COUNTERS:
            return set()
        moved = [name for name in names if self._verdict(name) in ("higher", "lower")]
        moved.sort(key=lambda name: -abs(self._pairs.change(name).value))
        return set(names) - set(moved[:MOST_SEAT_COUNTERS])

    @property
    def _shown(self) -> list[str]:
        """Without the ways of ending that no game had, and with few of the seats' counters."""
        unseen = {n for n in measures.ENDINGS if not any(t.count(n) for t in self._tallies)}
        if all(tally.columns.players == 1 for tally in self._tallies):
            unseen.add("score_spread")
            if self._metric.scoring and all(t.count("win") == t.games for t in self._tallies):
                unseen.add("win_0")
        unseen |= self._hidden_counters
        return [name for name in self._names if name not in unseen]

    def _panels(self) -> list[Panel]:
        panels: dict[tuple[bool, str], dict[str, Any]] = {}
        for name in sorted(self._shown, key=lambda name: name == "turns"):
            if name in self._main:
                change, is_share = self._pairs.change(name), measures.is_share(name)
                is_own = measures.is_own(name, self._columns)
                unit = name if is_own else measures.unit(name, self._columns)
                rows = panels.setdefault((is_share, unit), {})
                rows[measures.title(name, self._columns)] = points(change) if is_share else change
        words = {measures.title(name, self._columns): self._verdict(name) for name in self._main}
        axes = {f"After minus before ({unit})": rows for (_, unit), rows in panels.items()}
        return [Panel(axis, rows, verdicts=words) for axis, rows in axes.items()]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"change": self._change, "sides": records(self.sides)}

    def _blocks(self) -> list[Block]:
        rows = [
            [
                name,
                *(measures.cells(tally, name, self._metric)[0] for tally in self._tallies),
                *measures.change_cells(name, self._pairs.change(name), self._columns),
                self._verdict(name),
            ]
            for name in self._shown
        ]
        note = f"Shares change in {measures.share_unit(self._columns)}; the rest is per game."
        if self._metric.scoring:
            note = f"{self._metric.aim_text} {note}"
        if hidden := len(self._hidden_counters):
            note += (
                f" Of the seats' counters, those that surely change most are shown; the table has "
                f"the other {hidden:,}."
            )
        if self._pairs.cut_short:
            note += " ≥ marks a length that truncated games cut short."
        return [
            self._heading("Comparison", " on each side"),
            self.finding,
            TextTable(["Measure", *SIDES, "change", self._interval_title, "verdict"], rows),
            note,
            f"Before the change:\n{self._provenance.footnote()}",
        ]
