"""`gw.tournament`: which policy is best."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import permutations
from typing import TYPE_CHECKING, Any

from gameworks.analysis.shared.plans import games_or_usual
from gameworks.analysis.shared.ratings import Ratings
from gameworks.analysis.shared.result import Analysis, gap_cells, listed, tidy, verdict_table
from gameworks.analysis.shared.rotation import Performance, Rotation, payoff_metric_of
from gameworks.checks.first import checks_rules_first
from gameworks.engine.game import Game, as_game, layout_of, rules_of
from gameworks.engine.interval_options import IntervalOptions
from gameworks.files.errors import InputError
from gameworks.output.display import Block, Panel, TextTable, data_frame, records, with_interval
from gameworks.policies.base import Policy
from gameworks.policies.lookup import bots, resolve
from gameworks.runs.arguments import (
    checked_confidence,
    checked_fraction,
    interval_options,
    match_of,
    seed_or_random,
)
from gameworks.runs.experiment import SeatAssignment, alone
from gameworks.runs.pool import Pool
from gameworks.runs.provenance import Provenance
from gameworks.stats.intervals import Estimate, interval_title
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.verdicts import MARGIN, Verdict

if TYPE_CHECKING:
    import pandas as pd

USUAL_GAMES = 20_000
MAX_POLICIES = 32
STRENGTHS = ("stronger", "weaker", "even")
TOGETHER = (
    "The table always won or lost as one, so a policy is judged by the win share that it adds "
    "in the place of the table's own."
)


@checks_rules_first
def tournament(
    game: Any,
    policies: Sequence[Any] | None = None,
    games: int | None = None,
    seed: int | None = None,
    *,
    margin: float = MARGIN,
    draws: int | None = None,
    confidence: float | None = None,
    workers: int | None = None,
    client: Any = None,
) -> "Tournament":
    """Seat each policy alone at a table of each other one: `games` games in every seat.

    By default the policies are `random` and the game's own bots, or `search` if it has none.
    """
    options = interval_options(draws, confidence)
    game, seed, margin = as_game(game), seed_or_random(seed), checked_fraction("margin", margin)
    field = entrants(game, _usual_entrants(game) if policies is None else policies)
    if len(field) < 2 and has_decisions(game):
        raise InputError(
            "A tournament takes two policies or more. "
            f"Valid choices: {', '.join([*bots(game), 'search'])}, or your own."
        )
    # (policy, None) is for its performance against all the others.
    groups: dict[tuple[str, str | None], list[SeatAssignment]] = {}
    for one, other in permutations(field if has_decisions(game) else (), 2):
        groups[one, other] = alone(game.players, field[one], field[other])
        groups.setdefault((one, None), []).extend(groups[one, other])
    rotation = Rotation(game, groups, seed, options)
    count = games_or_usual(games, USUAL_GAMES, rotation.effort)
    provenance = provenance_of(game, field, seed, options)
    with Pool(workers, client, "Tournament", count * rotation.effort) as pool:
        return Tournament(provenance, count if groups else 0, rotation.run(pool, count), margin)


def entrants(game: Game, given: Any) -> dict[str, Policy]:
    """Policies by name. Functions that share a name are numbered."""
    given = list(given) if isinstance(given, list | tuple) else [given]
    if len(given) > MAX_POLICIES:
        raise InputError(f"{len(given)} policies: the limit is {MAX_POLICIES}.")
    found: dict[str, Policy] = {}
    seen: Counter[str] = Counter()
    for each in given:
        policy = resolve(game, each)
        seen[policy.name] += 1
        if seen[policy.name] > 1 and (policy._recipe or policy in found.values()):
            raise InputError(f"The policy {policy.name} is given twice. Keep one.")
        number = seen[policy.name]
        found[f"{policy.name} #{number}" if number > 1 else policy.name] = policy
    return found


def has_decisions(game: Game) -> bool:
    return len(game.actions) > 1


def can_search(game: Game) -> bool:
    if not has_decisions(game) or (layout_of(game).secrets and not rules_of(game).resample):
        return False
    return not match_of(game, None, 0).needs_python


def _usual_entrants(game: Game) -> list[str]:
    own = list(bots(game))
    return [*own, "search"] if len(own) == 1 and can_search(game) else own


def no_decisions(title: str) -> str:
    return f"{title} has no decisions, so every policy plays it alike."


def provenance_of(
    game: Game, field: Mapping[str, Policy], seed: int, options: IntervalOptions
) -> Provenance:
    usual = Provenance.of(match_of(game, None, seed, options=options))
    return replace(usual, policies=list(field), alike=False).with_assumptions(
        field.values(), options
    )


class Tournament(Analysis):
    _question, _games_are = "Tournament", " in every seat of every pairing"

    def __init__(
        self,
        provenance: Provenance,
        games: int,
        performances: dict[tuple[str, str | None], Performance],
        margin: float,
    ) -> None:
        super().__init__(provenance, games)
        self._metric = payoff_metric_of(performances.values(), margin, provenance.confidence)
        self._duels = {(a, b): each for (a, b), each in performances.items() if b is not None}
        overall = [(name, each) for (name, other), each in performances.items() if other is None]
        self._ratings = Ratings(self._duels, self._metric)
        sign = self._metric.sign
        self._overall = dict(sorted(overall, key=lambda item: -sign * item[1].edge().value))

    @cached_property
    def table(self) -> "pd.DataFrame":
        """How each `policy` does alone at a table of `against`."""
        cells = ((duel, performance.measures()) for duel, performance in self._duels.items())
        return tidy(["policy", "against"], cells)

    @cached_property
    def ranking(self) -> "pd.DataFrame":
        """Each policy's mean over all the tables that it sat at, the best first."""
        return tidy(["policy"], (([name], s.measures()) for name, s in self._overall.items()))

    def ratings(self, *, confidence: float | None = None) -> "pd.DataFrame":
        """Each policy's lead over the best, in Elo points: 400 of them are odds of ten to one.

        Where policies beat one another in a circle, the best is a `mix` of them. In a game for the
        score, or where all win together, a rating is what a seat gains.
        """
        level = checked_confidence(confidence, self._provenance.confidence)
        duels = {key: replace(each, confidence=level) for key, each in self._duels.items()}
        found = Ratings(duels, self._metric)
        names = sorted(found.names, key=lambda name: -found.rating(name).value)
        rows = [(name, *found.rating(name), found.mix[name]) for name in names]
        return data_frame(rows, ["policy", "rating", "low", "high", "mix"]).set_index("policy")

    def cycles(self) -> list[list[str]]:
        """Circles of policies, in which each surely beats the next, and the last the first."""
        return self._ratings.cycles()

    @cached_property
    def verdicts(self) -> "pd.DataFrame":
        return verdict_table(["policy", "against"], ((d, self._verdict(d)) for d in self._duels))

    def _verdict(self, duel: tuple[str, str]) -> Verdict:
        edge = self._duels[duel].edge(len(self._duels))
        return self._metric.verdict(edge, len(self._duels), self.games, STRENGTHS)

    @property
    def _finding(self) -> str:
        if not self._duels:
            return no_decisions(self._provenance.title)
        circles = [
            f" No one order fits: {' beats '.join(names[:2])}, which beats "
            f"{', which beats '.join([*names[2:], names[0]])}."
            for names in self.cycles()[:2]
        ]
        return self._on_the_best + "".join(circles)

    @property
    def _on_the_best(self) -> str:
        are_even = all(self._verdict(duel).word == "even" for duel in self._duels)
        best, *rest = self._overall
        unbeaten = [name for name in rest if self._verdict((best, name)).word != "stronger"]
        metric, cut = self._metric, cut_off_warning(self._duels)
        if are_even:
            is_solo = self._provenance.players == 1 and not metric.scoring
            hint = " With one player, look at their turns." if is_solo else ""
            return (
                f"{cut}The policies are even: in another's place, each comes within "
                f"{metric.margin_text} of its {metric.noun}.{hint}"
            )
        if unbeaten:
            answers = [
                beside(metric, name, self._duels[best, name], self._verdict((best, name)))
                for name in unbeaten[:3]
            ]
            return f"{cut}{best} ranks first. {' '.join(answers)}"
        if metric.scoring:
            more = f"{'more' if metric.sign > 0 else 'fewer'} {metric.unit}"
            return f"{cut}{best} is best: in the place of each other policy, it scores {more}."
        return f"{cut}{best} is best: alone, it beats a table of each other policy."

    def _panels(self) -> list[Panel]:
        scaled = self._metric.scaled
        means = {pairing(a, b, s): scaled(s.mean()) for (a, b), s in self._ordered()}
        words = {pairing(*duel, s): self._verdict(duel).word for duel, s in self._ordered()}
        if self._metric.scoring:
            axis = f"Mean score of the lone policy ({self._metric.unit})"
            return [Panel(axis, means, None, verdicts=words)]
        even = None if self._together else 100 / self._provenance.players
        return [Panel("Win share of the lone policy (%)", means, even, verdicts=words)]

    @property
    def _together(self) -> bool:
        return all(performance.together for performance in self._duels.values())

    def _ordered(self) -> list[tuple[tuple[str, str], Performance]]:
        return [(duel, self._duels[duel]) for duel in permutations(self._overall, 2)]

    def to_dict(self) -> dict[str, Any]:
        rated = {"ratings": records(self.ratings()), "cycles": self.cycles()}
        return (
            super().to_dict() | self._metric.to_dict() | {"ranking": records(self.ranking)} | rated
        )

    def _details(self) -> list[Block]:
        if not self._duels:
            return []
        metric = self._metric
        ranking = [[name, *figures(metric, each)] for name, each in self._overall.items()]
        duels = [(duel, performance, self._verdict(duel)) for duel, performance in self._ordered()]
        return [
            TextTable(["Over all tables", *titles(metric)], ranking),
            duel_grid("Policy" if metric.scoring else "Alone", duels, metric),
            self._rated(),
            *score_notes(metric),
            *([TOGETHER] if self._together else []),
        ]

    def _rated(self) -> TextTable:
        table, form = self.ratings(), ".0f" if self._ratings.is_elo else self._metric.form(".2f")
        rows = []
        for name, (value, low, high, part) in table.iterrows():
            cells = with_interval(Estimate(value, low, high), form)
            if math.isinf(low):
                cells = ["no data", ""] if math.isinf(high) else ["", f"{high:{form}} or less"]
            cells = ["0", ""] if part == 1 else cells
            rows.append([name, *cells, f"{part:.0%}"])
        header = [self._ratings.unit, self._interval_title, "mix"]
        if table["mix"].max() < 1:
            return TextTable(["Against the best mix", *header], rows)
        return TextTable(["Against the best", *header[:-1]], [row[:-1] for row in rows])


def beside(metric: PayoffMetric, table: str, performance: Performance, verdict: Verdict) -> str:
    """A sentence on a policy that does not surely beat a table by more than the margin."""
    edge = metric.better(performance.edge()).value
    if verdict.word in ("weaker", "loses"):
        return f"It loses to a table of {table}, by {metric.amount(abs(edge))}."
    way = f" is {'better' if edge > 0 else 'worse'}: it" if verdict.difference else ""
    return f"Beside that of {table}, its {metric.noun}{way} {metric.answer(verdict, edge)}."


def cut_off_warning(duels: Mapping[Any, Performance]) -> str:
    cut = [f"{key[-2]} among {key[-1]}" for key, each in duels.items() if each.is_cut_off]
    return f"Over 5% of games are cut off with {listed(cut, 3)}. " if cut else ""


def pairing(name: str, against: str, performance: Performance) -> str:
    is_solo = performance.scoring and performance.players == 1
    return f"{name} {'in place of' if is_solo else 'among'} {against}"


def score_notes(metric: PayoffMetric) -> list[str]:
    change = "The change is a policy's score minus what the other scores in its place."
    return [f"{note} {change}" for note in metric.notes]


def titles(metric: PayoffMetric) -> list[str]:
    interval = interval_title(metric.confidence)
    if metric.scoring:
        return [metric.unit, interval, "change", interval]
    return ["win share", interval]


def figures(metric: PayoffMetric, performance: Performance) -> list[str]:
    mean = with_interval(performance.mean(), metric.form(".2%"))
    return [*mean, *gap_cells(metric, performance.edge())] if metric.scoring else mean


def duel_grid(
    title: str, duels: Sequence[tuple[Sequence[str], Performance, Verdict]], metric: PayoffMetric
) -> TextTable:
    """Where the win is played for, games that nobody won get a column, if there were any."""
    any_unwon = not metric.scoring and any(s.measures()["no_winner"].value for _, s, _ in duels)
    rows = []
    for names, performance, verdict in duels:
        found = performance.measures()
        turns, unwon = f"{found['turns'].value:.1f}", f"{found['no_winner'].value:.2%}"
        rows.append([*names, *figures(metric, performance), turns, unwon, str(verdict)])
    is_solo = metric.scoring and duels[0][1].players == 1
    header = [title, "in place of" if is_solo else "at a table of", *titles(metric), "turns"]
    table = TextTable([*header, "no winner", "verdict"], rows)
    return table if any_unwon else table.without("no winner")
