"""`gw.difficulty`: how hard a co-operative or solo game is."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from gameworks.analysis.bots.retrainer import Retrainer
from gameworks.analysis.factions.grouping import (
    chosen_trait,
    label_of,
    play_grouped,
    player_for,
    tables_for,
)
from gameworks.analysis.shared.plans import effort, games_or_usual, tally_of
from gameworks.analysis.shared.result import Analysis
from gameworks.analysis.tournaments import entrants, has_decisions
from gameworks.checks.first import checks_rules_first
from gameworks.engine.game import Game, as_game, rules_of, sizes_with_its_aim
from gameworks.engine.match import Match
from gameworks.files.errors import InputError
from gameworks.output.display import Block, TextTable, with_interval
from gameworks.runs.arguments import game_count, interval_options, match_of, seed_or_random
from gameworks.runs.pool import Pool
from gameworks.runs.provenance import Provenance
from gameworks.stats import intervals
from gameworks.stats.intervals import Estimate
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.tally import Tally
from gameworks.stats.traits import TraitTally
from gameworks.stats.verdicts import NO_VERDICT

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

USUAL_GAMES, PILOT_GAMES = 50_000, 500
ALL = "all"
WORDS = ("easier", "harder", "even")
MOST_TEAMS_SHOWN = 24


@dataclass(frozen=True)
class Showing:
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
    showings: list[Showing] = []
    contests: set[int] = set()
    with Pool(workers, client, "Difficulty") as pool:

        def pilot(table: Game) -> Tally:
            pool.progress.total += PILOT_GAMES
            return tally_of(pool, match_of(table, "random", seed, options=options), PILOT_GAMES)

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
                tables = tables_for(size, name)
                seated = [player_for(tables, retrainer, pool)] * size.players
                matches = [Match(table, seated, seed, options=options) for table in tables]
                each = games_or_usual(count, USUAL_GAMES, len(sizes) * effort(matches[:1]))
                tally, grouped = play_grouped(pool, matches, [name] if name else [], each, True)
                if tally.is_contest:  # random play never got so far as to part the seats
                    contests.add(size.players)
                showings += _showings(size, label, tally, grouped.get(name or ""))
    showings = [each for each in showings if not contests & {each.players, game.players}]
    return Difficulty(
        Provenance.among(game, list(field.values()), seed, options), showings, PayoffMetric.of(own)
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


def _showings(game: Game, policy: str, tally: Tally, grouped: TraitTally | None) -> list[Showing]:
    whole = Showing(
        policy, game.players, ALL, table_mean(tally), tally.games, is_cut_off=tally.is_cut_off
    )
    found, metric = [whole], PayoffMetric.of(tally)
    teams = grouped.keys("team") if grouped else []
    for team in teams:
        assert grouped
        name = " + ".join(label_of(game, grouped.trait, value) for value in team)
        edge = grouped.table_edge("team", *team, family_size=len(teams))
        verdict = metric.verdict(edge, len(teams), tally.games, WORDS).word
        mean, games = grouped.table_mean("team", *team), grouped.count("team", *team)
        is_judged = len(teams) > 1 and not tally.is_cut_off
        found.append(
            Showing(policy, game.players, name, mean, games, verdict if is_judged else NO_VERDICT)
        )
    return found


class Difficulty(Analysis):
    def __init__(
        self, provenance: Provenance, showings: list[Showing], metric: PayoffMetric
    ) -> None:
        self._tables = [each for each in showings if each.team == ALL]
        super().__init__(provenance, max((each.games for each in self._tables), default=0))
        self._showings, self._metric = showings, metric
        self._form = metric.form(".1%")

    @cached_property
    def table(self) -> "pd.DataFrame":
        """The share of games that the table wins, or its mean score. The team "all" pools them."""
        import pandas as pd

        rows = [(s.policy, s.players, s.team, *s.mean, s.games, s.verdict) for s in self._showings]
        columns = ["policy", "players", "team", *Estimate._fields, "games", "verdict"]
        return pd.DataFrame(rows, columns=columns)

    @cached_property
    def verdicts(self) -> "pd.DataFrame":
        """Whether the game is surely easier for a team than for all of its size, or harder."""
        teams = self.table[self.table["team"] != ALL]
        return teams[["policy", "players", "team", "verdict"]].reset_index(drop=True)

    def _ranked(self, showings: Sequence[Showing]) -> list[Showing]:
        return sorted(showings, key=lambda each: -self._metric.sign * each.mean.value)

    @cached_property
    def _own_size(self) -> list[Showing]:
        """Each policy at the number of players that was asked for, the best first."""
        return self._ranked([s for s in self._tables if s.players == self._provenance.players])

    @property
    def _teams(self) -> list[Showing]:
        best = self._own_size[0].policy
        return [each for each in self._showings if each.policy == best and each.team != ALL]

    def _figure(self, showing: Showing) -> str:
        value, interval = with_interval(showing.mean, self._form)
        return f"{value} ({interval})"

    @property
    def finding(self) -> str:
        if not self._showings:
            return (
                f"The seats of {self._provenance.title} play against one another, so this question "
                "has no meaning there. Ask `skill`, or `matchups`."
            )
        best, *others = self._own_size
        gets = f"scores {self._figure(best)} {self._metric.unit}"
        if not self._metric.scoring:
            gets = f"wins {self._figure(best)} of its games"
        weakest = [f", and one of {each.policy} {self._figure(each)}" for each in others[-1:]]
        sentences = [
            f"With {_players(best.players)}, a table of {best.policy} {gets}{''.join(weakest)}."
        ]
        if any(each.is_cut_off for each in self._tables):
            sentences.insert(
                0, "At some tables over 5% of games are cut off, and nobody wins those."
            )
        sizes = self._ranked([each for each in self._tables if each.policy == best.policy])
        if len(sizes) > 1:
            ends = (f"{self._figure(s)} with {_players(s.players)}" for s in (sizes[-1], sizes[0]))
            sentences.append(f"For {best.policy}, it runs from {' to '.join(ends)}.")
        teams = self._ranked([each for each in self._teams if each.players == best.players])
        if len(teams) > 1:
            ends = (f"{self._figure(each)} for {each.team}" for each in (teams[-1], teams[0]))
            is_sure = any(each.verdict in WORDS[:2] for each in teams)
            doubt = f" No team is surely over {self._metric.margin_text} from the mean." * (
                not is_sure
            )
            sentences.append(
                f"By team, with {best.players}, it runs from {' to '.join(ends)}.{doubt}"
            )
        return " ".join(sentences)

    def plot(self) -> "Figure":
        from gameworks.output.charts.intervals import Panel, stacked

        metric = self._metric
        axis = f"Mean score ({metric.unit})" if metric.scoring else "Games won (%)"
        tables = {f"{s.policy}, {_players(s.players)}": metric.scaled(s.mean) for s in self._tables}
        teams = self._teams if self._showings else []
        rows = {each.team: metric.scaled(each.mean) for each in teams}
        words = {each.team: each.verdict for each in teams}
        return stacked(
            self.finding, [Panel(axis, tables, None), Panel(axis, rows, None, verdicts=words)]
        )

    def _blocks(self) -> list[Block]:
        if not self._showings:
            return [f"Difficulty. {self._provenance.title}", self.finding]
        title = self._metric.unit if self._metric.scoring else "games won"
        rows = [
            [s.policy, str(s.players), *with_interval(s.mean, self._form)] for s in self._tables
        ]
        blocks: list[Block] = [
            self._heading("Difficulty", " at each table"),
            self.finding,
            TextTable(["Policy", "players", title, self._interval_title], rows),
        ]
        if teams := self._teams:
            rows = [[s.team, *with_interval(s.mean, self._form), s.verdict] for s in teams]
            header = [f"Team, played by {teams[0].policy}", title, self._interval_title, "verdict"]
            blocks += [
                TextTable(header, rows[:MOST_TEAMS_SHOWN]),
                "A verdict sets a team against all teams of its size. The table has every team, "
                "for every policy.",
            ]
        return [*blocks, self._provenance.footnote()]


def _players(count: int) -> str:
    return f"{count} player{'s' * (count > 1)}"
