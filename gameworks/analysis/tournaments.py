"""`gw.tournament`: which policy is best."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import permutations
from typing import Any

from gameworks.analysis.findings.figures import YES, Names
from gameworks.analysis.findings.finding import Finding, finding
from gameworks.analysis.shared.plans import games_or_usual
from gameworks.analysis.shared.ratings import Ratings
from gameworks.analysis.shared.result import (
    Analysis,
    DataFrame,
    gap_cells,
    panel_of,
    tidy,
    verdict_table,
)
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
    def table(self) -> DataFrame:
        """How each `policy` does alone at a table of `against`."""
        cells = ((duel, performance.measures()) for duel, performance in self._duels.items())
        return tidy(["policy", "against"], cells)

    @cached_property
    def ranking(self) -> DataFrame:
        """Each policy's mean over all the tables that it sat at, the best first."""
        return tidy(["policy"], (([name], s.measures()) for name, s in self._overall.items()))

    def ratings(self, *, confidence: float | None = None) -> DataFrame:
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
    def verdicts(self) -> DataFrame:
        return verdict_table(["policy", "against"], ((d, self._verdict(d)) for d in self._duels))

    def _verdict(self, duel: tuple[str, str]) -> Verdict:
        edge = self._duels[duel].edge(len(self._duels))
        return self._metric.verdict(edge, len(self._duels), self.games, STRENGTHS)

    def _findings(self) -> Iterator[Finding]:
        if not self._duels:
            yield finding("any.no_decisions", title=self._provenance.title)
            return
        if cut := [f"{a} among {b}" for (a, b), each in self._duels.items() if each.is_cut_off]:
            yield finding("tournament.cut_off", pairings=Names(cut, 3))
        (best, *rest), metric = self._overall, self._metric
        if all(self._verdict(duel).word == "even" for duel in self._duels):
            solo = self._provenance.players == 1 and not metric.scoring and YES
            yield finding(
                "tournament.even", margin=metric.margin_text, noun=metric.noun, is_solo=solo
            )
        elif unbeaten := [name for name in rest if self._verdict((best, name)).word != "stronger"]:
            yield finding("tournament.first", best=best)
            yield from (self._beside(best, name) for name in unbeaten[:3])
        else:
            kind = "tournament.best_score" if metric.scoring else "tournament.best"
            yield finding(
                kind, best=best, more="more" if metric.sign > 0 else "fewer", unit=metric.unit
            )
        for first, *others in self.cycles()[:2]:
            yield finding(
                "tournament.circle", first=first, rest=", which beats ".join([*others, first])
            )

    def _beside(self, best: str, table: str) -> Finding:
        """For a table that the best does not surely beat by more than the margin."""
        metric, verdict = self._metric, self._verdict((best, table))
        edge = metric.better(self._duels[best, table].edge()).value
        if verdict.word == "weaker":
            return finding("tournament.loses", table=table, amount=metric.amount(abs(edge)))
        kind = "tournament.differs" if verdict.difference else "tournament.close"
        way, answer = "better" if edge > 0 else "worse", metric.answer(verdict, edge)
        return finding(kind, table=table, noun=metric.noun, way=way, answer=answer)

    def _panels(self) -> list[Panel]:
        metric = self._metric
        rows = ((pairing(*d, s), s.mean(), self._verdict(d).word) for d, s in self._ordered())
        if metric.scoring:
            return [panel_of(f"Mean score of the lone policy ({metric.unit})", metric, rows, None)]
        even = None if self._together else 100 / self._provenance.players
        return [panel_of("Win share of the lone policy (%)", metric, rows, even)]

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
