"""`gw.action_values`: what each legal action of a position is worth."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from gameworks.analysis.shared import measures
from gameworks.analysis.shared.pairs import Pairs
from gameworks.analysis.shared.plans import effort, games_or_usual, play, tally_of
from gameworks.analysis.shared.result import ZERO, Analysis, gap_cells, listed, verdict_table
from gameworks.checks.first import checks_rules_first
from gameworks.engine.game import has_secrets
from gameworks.engine.game_slots import StopSignal
from gameworks.engine.match import Match
from gameworks.files.errors import InputError
from gameworks.output.display import Block, TextTable, with_interval
from gameworks.runs.arguments import checked_fraction, interval_options, match_of
from gameworks.runs.pool import Pool
from gameworks.runs.positions.position import Position, as_position, can_redraw
from gameworks.runs.provenance import Provenance
from gameworks.stats.intervals import Estimate
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.tally import Tally
from gameworks.stats.verdicts import MARGIN, Verdict

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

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
            f"Seat {at.seat} is to act, and its actions may hang on what seat {at.seen_by} cannot "
            "see. Leave seen_by out."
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
        pairs = against_the_first(pool, [matches[name] for name in ranked], count, own)
    found = {name: (tallies[name], each) for name, each in zip(ranked, pairs, strict=True)}
    return ActionValues(Provenance.of(table), at.seat, found, margin)


def as_its_seat_sees(at: Position) -> Position:
    return at.as_seen_by(at.seat) if has_secrets(at) and can_redraw(at) else at


def after_action(table: Match, at: Position, action: str, seed: int) -> Match:
    """The table's policies, playing on from the position after this action."""
    return table.at(Position(at, replace(at._start, action=at.actions[action])), seed)


def against_the_first(pool: Pool, matches: list[Match], games: int, own: str) -> list[Pairs]:
    averaged = [own] * bool(matches[0].columns.scoring)

    def task(chunk: range, stop: StopSignal) -> list[Pairs]:
        best = matches[0].play(chunk, stop=stop)
        others = (match.play(chunk, stop=stop) for match in matches[1:])
        return [Pairs.of(best, rows, averaged) for rows in others]

    totals = [
        Pairs((match.game.players,) * 2, confidence=match.options.confidence) for match in matches
    ]
    for parts in play(pool, task, games, matches):
        for total, part in zip(totals[1:], parts, strict=True):
            total.add(part)
    return totals


class ActionValues(Analysis):
    """`best` names the action that did best."""

    def __init__(
        self,
        provenance: Provenance,
        seat: int,
        found: dict[str, tuple[Tally, Pairs]],
        margin: float,
    ) -> None:
        self.best: str = next(iter(found))
        tally = found[self.best][0]
        super().__init__(provenance, tally.games)
        self._seat, self._found, self._metric = seat, found, PayoffMetric.of(tally, margin)
        self._measure = measures.by_seat(tally.columns)[seat]

    def _value(self, action: str) -> Estimate:
        return measures.measure(self._found[action][0], self._measure)

    def _gap(self, action: str, family_size: int = 1) -> Estimate:
        return (
            ZERO
            if action == self.best
            else self._found[action][1].change(self._measure, family_size)
        )

    def _verdict(self, action: str) -> Verdict:
        if action == self.best:
            return Verdict(BEST)
        family_size = (
            len(self._found) * (len(self._found) - 1) // 2
        )  # any of them might have come first
        return self._metric.verdict(self._gap(action, family_size), family_size, self.games, WORDS)

    @cached_property
    def table(self) -> "pd.DataFrame":
        """The seat's win share or score after each action, and its paired `gap` to the best."""
        import pandas as pd

        rows = [(*self._value(name), *self._gap(name)) for name in self._found]
        columns = [*Estimate._fields, "gap", "gap_low", "gap_high"]
        return pd.DataFrame(rows, pd.Index(list(self._found), name="action"), columns)

    @cached_property
    def verdicts(self) -> "pd.DataFrame":
        return verdict_table(["action"], (([name], self._verdict(name)) for name in self._found))

    @property
    def finding(self) -> str:
        metric, (best, *others) = self._metric, self._found
        value = f"{self._value(best).value:{metric.form('.1%')}}"
        gives = f"gives seat {self._seat} a {metric.noun} of {value}"
        cut = [tally.cut_off_text for tally, _ in self._found.values() if tally.is_cut_off]
        warning = " After some actions, over 5% of games are cut off." * bool(cut)
        if not others:
            return f"{best} is the only action. It {gives}.{warning}"
        if close := [name for name in others if self._verdict(name).difference != "sure"]:
            return (
                f"{best} did best, and {gives}, but not surely more than {listed(close)}.{warning}"
            )
        gap = metric.amount(abs(self._gap(others[0]).value))
        return f"{best} is best: it {gives}, {gap} ahead of {others[0]}.{warning}"

    def plot(self) -> "Figure":
        from gameworks.output.charts.intervals import Panel, stacked

        metric = self._metric
        rows = {name: metric.scaled(self._value(name)) for name in self._found}
        axis = f"Seat {self._seat}'s {metric.noun} ({metric.unit if metric.scoring else '%'})"
        return stacked(self.finding, [Panel(axis, rows, None)])

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"seat": self._seat, "best": self.best}

    def _blocks(self) -> list[Block]:
        metric = self._metric
        rows = [
            [
                name,
                *with_interval(self._value(name), metric.form(".2%")),
                *(("", "") if name == self.best else gap_cells(metric, self._gap(name))),
                str(self._verdict(name)),
            ]
            for name in list(self._found)[:MOST_SHOWN]
        ]
        header = ["Action", metric.noun, self._interval_title, f"gap ({metric.unit})"]
        more = len(self._found) - len(rows)
        return [
            self._heading("Actions", " after each"),
            self.finding,
            TextTable([*header, self._interval_title, "verdict"], rows),
            "After the action, the policies play on, so better play could change the order."
            + f" The table has {more:,} more actions." * bool(more),
            self._provenance.footnote(),
        ]
