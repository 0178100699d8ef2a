"""`gw.action_values`: what each legal action of a position is worth."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from gameworks.analysis.findings.figures import Measurement, Names
from gameworks.analysis.findings.finding import Finding, finding
from gameworks.analysis.shared import measures
from gameworks.analysis.shared.pairs import Pairs, paired
from gameworks.analysis.shared.plans import effort, games_or_usual, tally_of
from gameworks.analysis.shared.result import ZERO, Analysis, DataFrame, gap_cells, verdict_table
from gameworks.checks.first import checks_rules_first
from gameworks.engine.game import has_secrets
from gameworks.engine.match import Match
from gameworks.files.errors import InputError
from gameworks.output.display import Block, Panel, TextTable, data_frame, with_interval
from gameworks.runs.arguments import checked_fraction, interval_options, match_of
from gameworks.runs.pool import Pool
from gameworks.runs.positions.position import Position, as_position, can_redraw
from gameworks.runs.provenance import Provenance
from gameworks.stats.intervals import Estimate
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.tally import Tally
from gameworks.stats.verdicts import MARGIN, Verdict

USUAL_GAMES = 50_000
BEST, WORDS = "best", ("better", "worse", "as good")
MOST_SHOWN = 30


@checks_rules_first
def action_values(
    position: Any,
    policy: Any = None,
    games: int | None = None,
    seed: int | None = None,
    *,
    seen_by: int | None = None,
    margin: float = MARGIN,
    draws: int | None = None,
    confidence: float | None = None,
    workers: int | None = None,
    client: Any = None,
) -> "ActionValues":
    """Take each legal action in `games` games on the same seeds, and let the policy play on.

    What the seat that is to act cannot see is dealt again for each game.
    """
    options = interval_options(draws, confidence)
    at, margin = as_position(position), checked_fraction("margin", margin)
    at = at if seen_by is None else at.as_seen_by(seen_by)
    if not at.legal:
        raise InputError(f"{at.title} has no decisions, so there is no action to value.")
    if at.seen_by not in (None, at.seat):
        raise InputError(
            f"Seat {at.seat} is to act, and its actions may depend on what seat {at.seen_by} "
            "cannot see. Leave seen_by out."
        )
    at = as_its_seat_sees(at)
    table = match_of(at, policy, seed, options=options)
    matches = {name: after_action(table, at, name, table.seed) for name in at.legal}
    work = 2 * effort(matches.values())
    count, own = games_or_usual(games, USUAL_GAMES, work), measures.by_seat(table.columns)[at.seat]
    with Pool(workers, client, "Valuing", count * work) as pool:
        tallies = {name: tally_of(pool, match, count) for name, match in matches.items()}
        sign = table.columns.scoring.sign if table.columns.scoring else 1
        ranked = sorted(tallies, key=lambda n: -sign * measures.measure(tallies[n], own).value)
        averaged = [own] if table.columns.scoring else []
        _, pairs = paired(pool, [matches[name] for name in ranked], count, averaged)
    tallies = {name: tallies[name] for name in ranked}
    gaps = dict(zip(ranked[1:], pairs, strict=True))
    return ActionValues(Provenance.of(table), at.seat, tallies, gaps, margin)


def as_its_seat_sees(at: Position) -> Position:
    return at.as_seen_by(at.seat) if has_secrets(at) and can_redraw(at) else at


def after_action(table: Match, at: Position, action: str, seed: int) -> Match:
    """The table's policies, playing on from the position after this action."""
    return table.at(Position(at, replace(at._start, action=at.actions[action])), seed)


class ActionValues(Analysis):
    """`best` names the action that did best."""

    _question, _games_are = "Actions", " after each"

    def __init__(
        self,
        provenance: Provenance,
        seat: int,
        tallies: dict[str, Tally],
        gaps: dict[str, Pairs],
        margin: float,
    ) -> None:
        """`tallies` start with the best action, and `gaps` pair each other one with it."""
        self.best: str = next(iter(tallies))
        super().__init__(provenance, tallies[self.best].games)
        self._seat, self._tallies, self._gaps = seat, tallies, gaps
        self._metric = PayoffMetric.of(tallies[self.best], margin)
        self._measure = measures.by_seat(tallies[self.best].columns)[seat]

    def _value(self, action: str) -> Estimate:
        return measures.measure(self._tallies[action], self._measure)

    def _gap(self, action: str, family_size: int = 1) -> Estimate:
        return (
            ZERO if action == self.best else self._gaps[action].change(self._measure, family_size)
        )

    def _verdict(self, action: str) -> Verdict:
        if action == self.best:
            return Verdict(BEST)
        family_size = math.comb(len(self._tallies), 2)  # any of them might have come first
        return self._metric.verdict(self._gap(action, family_size), family_size, self.games, WORDS)

    @cached_property
    def table(self) -> DataFrame:
        """The seat's win share or score after each action, and its paired `gap` to the best."""
        rows = [(name, *self._value(name), *self._gap(name)) for name in self._tallies]
        columns = ["action", *Estimate._fields, "gap", "gap_low", "gap_high"]
        return data_frame(rows, columns).set_index("action")

    @cached_property
    def verdicts(self) -> DataFrame:
        return verdict_table(["action"], (([name], self._verdict(name)) for name in self._tallies))

    def _findings(self) -> Iterator[Finding]:
        metric, (best, *others) = self._metric, self._tallies
        value = Measurement(self._value(best), metric.form(".1%"))
        facts: dict[str, Any] = {
            "best": best,
            "seat": self._seat,
            "noun": metric.noun,
            "value": value,
        }
        if close := [name for name in others if self._verdict(name).difference != "sure"]:
            yield finding("actions.close", close=Names(close), **facts)
        elif others:
            gap = metric.amount(abs(self._gap(others[0]).value))
            yield finding("actions.best", gap=gap, second=others[0], **facts)
        else:
            yield finding("actions.only", **facts)
        if any(tally.is_cut_off for tally in self._tallies.values()):
            yield finding("actions.cut_off")

    def _panels(self) -> list[Panel]:
        metric = self._metric
        rows = {name: metric.scaled(self._value(name)) for name in self._tallies}
        axis = f"Seat {self._seat}'s {metric.noun} ({metric.unit if metric.scoring else '%'})"
        return [Panel(axis, rows, None)]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"seat": self._seat, "best": self.best}

    def _details(self) -> list[Block]:
        metric = self._metric
        rows = [
            [
                name,
                *with_interval(self._value(name), metric.form(".2%")),
                *(("", "") if name == self.best else gap_cells(metric, self._gap(name))),
                str(self._verdict(name)),
            ]
            for name in list(self._tallies)[:MOST_SHOWN]
        ]
        header = ["Action", metric.noun, self._interval_title, f"gap ({metric.unit})"]
        note = "After the action, the policies play on, so better play could change the order."
        if more := len(self._tallies) - len(rows):
            note += f" The table has {more:,} more actions."
        return [TextTable([*header, self._interval_title, "verdict"], rows), note]
