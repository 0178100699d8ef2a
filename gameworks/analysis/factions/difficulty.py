"""`gw.difficulty`: how hard a co-operative or solo game is."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gameworks.analysis.bots.retrainer import Retrainer
from gameworks.analysis.factions.grouping import chosen_trait, label_of, matches_for, play_grouped
from gameworks.analysis.findings.figures import Count, Measurement
from gameworks.analysis.findings.finding import Finding, finding
from gameworks.analysis.shared.plans import effort, games_or_usual, tally_of
from gameworks.analysis.shared.result import Analysis, DataFrame, panel_of
from gameworks.analysis.tournaments import entrants, has_decisions
from gameworks.checks.first import checks_rules_first
from gameworks.engine.game import Game, as_game, rules_of, sizes_with_its_aim
from gameworks.files.errors import InputError
from gameworks.output.display import Block, Panel, TextTable, counted, data_frame, with_interval
from gameworks.runs.arguments import game_count, interval_options, match_of, seed_or_random
from gameworks.runs.pool import Pool
from gameworks.runs.provenance import Provenance
from gameworks.stats import intervals
from gameworks.stats.intervals import Estimate
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.tally import Tally
from gameworks.stats.traits import TraitTally
from gameworks.stats.verdicts import NO_VERDICT

USUAL_GAMES, PILOT_GAMES = 50_000, 500
ALL = "all"
WORDS = ("easier", "harder", "even")
MOST_TEAMS_SHOWN = 24


@dataclass(frozen=True)
class TableResult:
    policy: str
    players: int
    team: str
    mean: Estimate
    games: int
    verdict: str = NO_VERDICT
    """Of a team, beside all teams of its size."""
    is_cut_off: bool = False


@checks_rules_first
def difficulty(
    game: Any,
    policies: Sequence[Any] | None = None,
    games: int | None = None,
    seed: int | None = None,
    *,
    trait: str | None = None,
    draws: int | None = None,
    confidence: float | None = None,
    workers: int | None = None,
    client: Any = None,
) -> "Difficulty":
    """How often the table wins, by skill, by the number of players and by team.

    `policies` go from weak to strong: by default `random`, the game's own, and `learned`. A team is
    the table's values of a `trait`, by default the first that has names. Each policy plays `games`
    games at each number of players.
    """
    options = interval_options(draws, confidence)
    game, seed = as_game(game), seed_or_random(seed)
    name, count = chosen_trait(game, trait), games and game_count(games)
    field = entrants(game, policies or _usual_ladder(game))
    results: list[TableResult] = []
    contests: set[int] = set()
    with Pool(workers, client, "Difficulty") as pool:

        def pilot(table: Game) -> Tally:
            match = match_of(table, "random", seed, options=options)
            return tally_of(pool, match, PILOT_GAMES)

        own = pilot(game)
        pilots = {} if own.is_contest else {size: pilot(size) for size in _sizes(game)}
        sizes = [
            size
            for size, seen in pilots.items()
            # Where no game came to an end, the seats may yet be rivals.
            if size.players == game.players
            or not (seen.is_contest or seen.count("truncated") == seen.games)
        ]
        for label, policy in field.items():
            retrainer = Retrainer(game, policy)
            for size in sizes:
                matches = matches_for(size, name, retrainer, seed, pool, options)
                each = games_or_usual(count, USUAL_GAMES, len(sizes) * effort(matches[:1]))
                tally, grouped = play_grouped(pool, matches, [name] if name else [], each, True)
                if tally.is_contest:  # random play never got so far as to part the seats
                    contests.add(size.players)
                results += _results_of(size, label, tally, grouped.get(name or ""))
    results = [each for each in results if not contests & {each.players, game.players}]
    return Difficulty(
        Provenance.among(game, list(field.values()), seed, options), results, PayoffMetric.of(own)
    )


def table_mean(tally: Tally) -> Estimate:
    """How often the table wins, or the score that all its seats have."""
    if tally.columns.scoring:
        return tally.mean("score_0")
    return intervals.proportion(tally.count("win"), tally.games, confidence=tally.confidence)


def _usual_ladder(game: Game) -> list[str]:
    rules = rules_of(game)
    own = rules.ladder or ["random", rules.default_policy]
    return list(dict.fromkeys([*own, "learned"])) if has_decisions(game) else ["random"]


def _sizes(game: Game) -> list[Game]:
    sizes = []
    for players in sizes_with_its_aim(game):
        with suppress(InputError):  # a setting may be given seat by seat
            sizes.append(game.with_settings({"players": players}))
    return sizes


def _results_of(
    game: Game, policy: str, tally: Tally, grouped: TraitTally | None
) -> list[TableResult]:
    whole = TableResult(
        policy, game.players, ALL, table_mean(tally), tally.games, is_cut_off=tally.is_cut_off
    )
    found, metric = [whole], PayoffMetric.of(tally)
    if not grouped:
        return found
    teams = grouped.keys("team")
    for team in teams:
        name = " + ".join(label_of(game, grouped.trait, value) for value in team)
        edge = grouped.table_edge("team", *team, family_size=len(teams))
        verdict = metric.verdict(edge, len(teams), tally.games, WORDS).word
        mean, games = grouped.table_mean("team", *team), grouped.count("team", *team)
        if len(teams) == 1 or tally.is_cut_off:
            verdict = NO_VERDICT
        found.append(TableResult(policy, game.players, name, mean, games, verdict))
    return found


class Difficulty(Analysis):
    _question, _games_are = "Difficulty", " at each table"

    def __init__(
        self, provenance: Provenance, results: list[TableResult], metric: PayoffMetric
    ) -> None:
        self._tables = [each for each in results if each.team == ALL]
        super().__init__(provenance, max((each.games for each in self._tables), default=0))
        self._results, self._metric = results, metric
        self._form = metric.form(".1%")

    @cached_property
    def table(self) -> DataFrame:
        """The share of games that the table wins, or its mean score. The team "all" pools them."""
        rows = [(s.policy, s.players, s.team, *s.mean, s.games, s.verdict) for s in self._results]
        columns = ["policy", "players", "team", *Estimate._fields, "games", "verdict"]
        return data_frame(rows, columns)

    @cached_property
    def verdicts(self) -> DataFrame:
        """Whether the game is surely easier for a team than for all of its size, or harder."""
        teams = self.table[self.table["team"] != ALL]
        return teams[["policy", "players", "team", "verdict"]].reset_index(drop=True)

    def _ranked(self, results: Sequence[TableResult]) -> list[TableResult]:
        return sorted(results, key=lambda each: -self._metric.sign * each.mean.value)

    @cached_property
    def _own_size(self) -> list[TableResult]:
        """Each policy at the number of players that was asked for, the best first."""
        return self._ranked([s for s in self._tables if s.players == self._provenance.players])

    @property
    def _teams(self) -> list[TableResult]:
        best = self._own_size[0].policy
        return [each for each in self._results if each.policy == best and each.team != ALL]

    def _findings(self) -> Iterator[Finding]:
        if not self._results:
            yield finding("difficulty.rivals", title=self._provenance.title)
            return
        if any(each.is_cut_off for each in self._tables):
            yield finding("difficulty.cut_off")
        (best, *others), metric = self._own_size, self._metric
        facts: dict[str, Any] = {"players": Count(best.players, "player"), "unit": metric.unit}
        for each in (best, *others[-1:]):
            facts |= {"policy": each.policy, "mean": Measurement(each.mean, self._form)}
            kind = "weakest" if each is not best else "scores" if metric.scoring else "wins"
            yield finding(f"difficulty.{kind}", **facts)
        sizes = self._ranked([each for each in self._tables if each.policy == best.policy])
        if sizes[1:]:
            ends = self._ends(sizes, lambda each: counted(each.players, "player"))
            yield finding("difficulty.by_size", policy=best.policy, **ends)
        teams = self._ranked([each for each in self._teams if each.players == best.players])
        if teams[1:]:
            margin = not any(each.verdict in WORDS[:2] for each in teams) and metric.margin_text
            ends = self._ends(teams, lambda each: each.team)
            yield finding("difficulty.by_team", players=best.players, margin=margin, **ends)

    def _ends(
        self, ranked: list[TableResult], name: Callable[[TableResult], str]
    ) -> dict[str, Any]:
        best, worst = (Measurement(ranked[end].mean, self._form) for end in (0, -1))
        return {
            "best": best,
            "worst": worst,
            "easiest": name(ranked[0]),
            "hardest": name(ranked[-1]),
        }

    def _panels(self) -> list[Panel]:
        metric = self._metric
        axis = f"Mean score ({metric.unit})" if metric.scoring else "Games won (%)"
        tables = {
            f"{s.policy}, {counted(s.players, 'player')}": metric.scaled(s.mean)
            for s in self._tables
        }
        teams = [(e.team, e.mean, e.verdict) for e in (self._teams if self._results else [])]
        return [Panel(axis, tables, None), panel_of(axis, metric, teams, None)]

    def _details(self) -> list[Block]:
        if not self._results:
            return []
        title = self._metric.unit if self._metric.scoring else "games won"
        rows = [
            [s.policy, str(s.players), *with_interval(s.mean, self._form)] for s in self._tables
        ]
        blocks: list[Block] = [TextTable(["Policy", "players", title, self._interval_title], rows)]
        if teams := self._teams:
            rows = [[s.team, *with_interval(s.mean, self._form), s.verdict] for s in teams]
            header = [f"Team, played by {teams[0].policy}", title, self._interval_title, "verdict"]
            blocks += [
                TextTable(header, rows[:MOST_TEAMS_SHOWN]),
                "A verdict sets a team against all teams of its size. The table has every team, "
                "for every policy.",
            ]
        return blocks
