"""The result of `gw.simulate`."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

from gameworks.engine import history
from gameworks.engine.match import LoggedGames, Match
from gameworks.engine.replay import Replay, replay
from gameworks.engine.rows import Rows
from gameworks.files.errors import GameworksError, InputError, unknown
from gameworks.kit.state import OUTCOMES
from gameworks.output.display import Block, Result, records
from gameworks.runs.arguments import checked_confidence, checked_fraction, checked_int
from gameworks.runs.pool import Pool
from gameworks.runs.positions.position import Position, position_in
from gameworks.runs.provenance import Provenance
from gameworks.runs.row_store import fits_in_memory, table_bytes
from gameworks.runs.summary import lengths_of, summary
from gameworks.stats.payoff_metric import PayoffMetric, Standing
from gameworks.stats.tally import Tally
from gameworks.stats.traits import TraitTally
from gameworks.stats.verdicts import MARGIN, NO_VERDICT

if TYPE_CHECKING:
    import pandas as pd

    from gameworks.engine.game import Game

MAX_LOGGED_GAMES = 100_000


class RowSource(Protocol):
    """Where a run's rows and games come from."""

    def rows(self) -> Iterator[Rows]: ...

    def whole(self) -> Rows:
        """All the rows as one."""

    def match(self, shown: int | None = None) -> Match:
        """`shown` is the index of a game that is about to be replayed, and must match its row."""


class Run(Result):
    """Many games of one match. Summaries are ready at once; rows are fetched when asked for."""

    def __init__(self, provenance: Provenance, tally: Tally, source: RowSource) -> None:
        self._provenance, self._tally, self._source = provenance, tally, source
        self.games: int = tally.games
        self.seed: int = provenance.seed
        self.policies: list[str] = list(provenance.policies)

    @property
    def game(self) -> "Game":
        """The game that was played, with its settings."""
        return self._source.match().game

    @cached_property
    def table(self) -> "pd.DataFrame":
        """A row for each game."""
        size = table_bytes(self._tally.columns, self.games)
        if not fits_in_memory(size):
            raise GameworksError(
                f"A table of {self.games:,} games takes {size / 1e9:.1f} GB, which would not fit "
                "in memory. Read it piece by piece with run.chunks()."
            )
        return self._source.whole().table()

    def chunks(self) -> Iterator["pd.DataFrame"]:
        """The table in pieces, in order."""
        return (rows.table() for rows in self._source.rows())

    def win_rates(
        self, by: str = "seat", margin: float = MARGIN, *, confidence: float | None = None
    ) -> "pd.DataFrame":
        """Win shares with intervals, by seat, by team or by one of the game's traits.

        A share is fair if it is surely within `margin` of even. There is no verdict if the
        policies differ, if nobody ever won, if over 5% of games were cut off, or if the game is
        played for the score. Where all win or lose together, a trait's share is that of the games
        with it that the table won, and is set against that of all games.
        """
        tally = self._tally_at(confidence)
        judged = self._tally.ever_won and not self._tally.columns.scoring
        judged = judged and (by in tally.columns.traits or self._tally.is_contest)
        return self._standings(
            tally,
            PayoffMetric(margin=checked_fraction("margin", margin), confidence=tally.confidence),
            by,
            "share",
            judged,
        )

    def mean_scores(
        self, by: str = "seat", margin: float = MARGIN, *, confidence: float | None = None
    ) -> "pd.DataFrame":
        """Mean scores with intervals, in a game that is played for the score.

        A mean is fair if it is surely within the margin of the table's. `margin` is a fraction of
        twice a score's standard deviation. There is no verdict on one seat, or if policies differ.
        """
        if not self._tally.columns.scoring:
            raise InputError(
                f"{self._provenance.title} is played for the win: see win_rates(), or the scores "
                'in run.table. A game that is played for the score has aim="score" in its Rules.'
            )
        tally = self._tally_at(confidence)
        metric = PayoffMetric.of(tally, checked_fraction("margin", margin))
        return self._standings(
            tally, metric, by, "mean", by != "seat" or self._tally.columns.players > 1
        )

    def _tally_at(self, confidence: Any) -> Tally:
        """The tally at this confidence level or, by default, at the run's own."""
        return replace(
            self._tally, confidence=checked_confidence(confidence, self._tally.confidence)
        )

    def _standings(
        self, tally: Tally, metric: PayoffMetric, by: str, name: str, judged: bool
    ) -> "pd.DataFrame":
        import pandas as pd

        traits = self._tally.columns.traits
        teams = ["team"] if tally.columns.teams and not metric.scoring else []
        standings: dict[Any, Standing]
        if by == "seat":
            standings = dict(enumerate(metric.seat_standings(tally)))
        elif by in teams:
            standings = dict(enumerate(metric.team_standings(tally)))
        elif by in traits:
            grouped = TraitTally.of(self._source.rows(), by, bool(metric.scoring))
            found = metric.trait_standings(tally, replace(grouped, confidence=tally.confidence))
            standings = {traits[by][n] if traits[by] else n: each for n, each in found.items()}
        else:
            raise unknown("grouping", by, ["seat", *teams, *traits])
        means = [standing.mean for standing in standings.values()]
        table = pd.DataFrame(means, pd.Index(list(standings), name=by), [name, "low", "high"])
        judged = judged and not self._provenance.no_verdict_reason
        verdicts = [
            each.judged if judged and each.verdict != NO_VERDICT else None
            for each in standings.values()
        ]
        table["verdict"] = [each and each.word for each in verdicts]
        needed = [each and each.games_to_settle for each in verdicts]
        table["games_to_settle"] = pd.array(needed, "Int64")
        return table

    def lengths(self, *, confidence: float | None = None) -> "pd.DataFrame":
        """Turns per game. `lower_bound` marks a figure that truncated games cut short."""
        import pandas as pd

        found = lengths_of(self._tally_at(confidence))
        table = pd.DataFrame(
            [each for each, _ in found.values()], pd.Index(list(found), name="measure")
        )
        table["lower_bound"] = [is_cut_short for _, is_cut_short in found.values()]
        return table

    def outcomes(self, *, confidence: float | None = None) -> "pd.DataFrame":
        """How games ended: `win`, `tie`, `loss` (by all) or `truncated`."""
        import pandas as pd

        tally = self._tally_at(confidence)
        rows = [(tally.count(name), *tally.outcome(name)) for name in OUTCOMES]
        index = pd.Index(OUTCOMES, name="outcome")
        return pd.DataFrame(rows, index, ["games", "share", "low", "high"])

    def counters(self, *, confidence: float | None = None) -> "pd.DataFrame":
        """The mean per game of each of the game's counters."""
        import pandas as pd

        tally = self._tally_at(confidence)
        names = list(tally.columns.counters)
        means = [tuple(tally.mean(name)) for name in names]
        return pd.DataFrame(means, pd.Index(names, name="counter"), ["mean", "low", "high"])

    def replay(self, index: int) -> Replay:
        """One game, turn by turn."""
        return replay(self._match_for_replay(index), self._index(index))

    def position(self, index: int, turn: int) -> Position:
        """One game at its first decision from this turn on, to be played on from there."""
        return position_in(self._match_for_replay(index), self._index(index), turn)

    def _index(self, given: Any) -> int:
        return checked_int("The game's index", given, 0, self.games - 1)

    def _match_for_replay(self, index: Any) -> Match:
        return self._source.match(self._index(index))

    def events(self, games: int = 1000) -> "pd.DataFrame":
        """A row for each decision, firing and event in the first games."""
        game = self.game
        return self._tabulate_logs(games, lambda logged: history.events_table(game, logged))

    def scores(self, games: int = 1000) -> "pd.DataFrame":
        """Each seat's score after each turn of the first games. Turn 0 is the set-up."""
        return self._tabulate_logs(games, history.scores_table)

    def _tabulate_logs(
        self, games: int, tabulate: Callable[[LoggedGames], "pd.DataFrame"]
    ) -> "pd.DataFrame":
        import pandas as pd

        match = self._source.match()
        count = min(checked_int("games", games, 1, MAX_LOGGED_GAMES), self.games)
        with Pool(games=count) as pool:
            parts = pool.map(
                lambda chunk, stop: match.play_logged(chunk, stop=stop),
                range(count),
                [match],
                history.LOGGED_CHUNK,
            )
            return pd.concat(map(tabulate, parts), ignore_index=True)

    def to_dict(self) -> dict[str, Any]:
        """What was played, and the summaries, as `--json` prints them."""
        scored = self._tally.columns.scoring
        return self._provenance.to_dict() | {
            "games": self.games,
            **PayoffMetric.of(self._tally).to_dict(),
            **({"mean_scores": records(self.mean_scores())} if scored else {}),
            "win_rates": records(self.win_rates()),
            "lengths": records(self.lengths()),
            "outcomes": records(self.outcomes()),
            "counters": records(self.counters()),
        }

    def _blocks(self) -> list[Block]:
        return summary(self._provenance, self._tally)
