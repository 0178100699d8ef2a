"""`gw.train`."""

import os
from functools import cached_property
from typing import TYPE_CHECKING, Any

from gameworks.analysis.bots.training_setup import train_in, training_config
from gameworks.analysis.shared.rotation import Performance, Rotation, alone
from gameworks.checks.first import checks_rules_first
from gameworks.engine.game import as_game, rules_of
from gameworks.engine.interval_options import IntervalOptions
from gameworks.files.paths import output_path
from gameworks.files.writing import write_file
from gameworks.learning.config import TrainingConfig
from gameworks.learning.training import TrainingResult
from gameworks.output.display import Block, Result, TextTable, records, with_interval
from gameworks.policies.base import Policy
from gameworks.policies.lookup import bots, resolve
from gameworks.policies.network.policy import NetworkPolicy
from gameworks.runs.arguments import derive_seed, interval_options
from gameworks.runs.pool import Pool
from gameworks.stats.intervals import Estimate, interval_title

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

JUDGING_GAMES = 4000  # against each table, over all seats
MIN_JUDGING_GAMES, QUICK_JUDGING_LOOKUPS = 100, 10**9  # the network does so many in seconds
JUDGING = 21  # see `derive_seed`
EARLIER = "its earlier self"


@checks_rules_first
def train(
    game: Any,
    seconds: float | None = None,
    seed: int | None = None,
    *,
    decisions: int | None = None,
    against: Any = None,
    start: Any = None,
    width: int | None = None,
    out: str | os.PathLike[str] | None = None,
    confidence: float | None = None,
    workers: int | None = None,
    client: Any = None,
) -> "TrainedBot":
    """Train a bot by self-play, for `seconds` (60 by default) or for a number of `decisions`.

    The result is a policy. A seed and a number of decisions give the same bot on one machine.
    With `against`, it learns to beat that policy. It starts from what the bot `start` knew, even
    if the rules have changed since. `width` is that of the network's layers: 64 by default, or a
    multiple of it. `out` is a `.bot` file to write. Ctrl-C keeps what was learnt.
    """
    options = interval_options(confidence=confidence)
    game = as_game(game)
    path = None if out is None else output_path(out, ".bot")
    rival = None if against is None else resolve(game, against)
    config = training_config(game, seconds, decisions, seed, rival, start, width)
    with Pool(workers, client, "Judging") as pool:
        bot = TrainedBot(config, train_in(pool, config), options.confidence)
        if path:
            bot.save(path)
        bot._judge(pool)
    return bot


def judging_games(trained: TrainingResult, tables: int) -> int:
    """For each table. In a slow game, judging plays half as many games in all as training did."""
    quick = QUICK_JUDGING_LOOKUPS * trained.games // max(trained.lookups, 1)
    return min(max(max(trained.games // 2, quick) // tables, MIN_JUDGING_GAMES), JUDGING_GAMES)


class TrainedBot(Result, NetworkPolicy):
    """A policy that knows how good it is: `table` against others, and `curve` as it learnt."""

    def __init__(self, config: TrainingConfig, trained: TrainingResult, confidence: float) -> None:
        weights = trained.checkpoints[-1]
        NetworkPolicy.__init__(self, f"bot {weights.digest[:6]}", weights, config.fallback)
        self._config, self._trained, self._confidence = config, trained, confidence
        self.seed: int = config.seed
        self.decisions: int = weights.description.decisions
        self._against: dict[str, Performance] = {}
        self._stages: dict[int, Performance] = {}
        self._metric = ""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a `.bot` file, whose path is a policy."""
        write_file(output_path(path, ".bot"), self._weights.content, keep_ours=True)

    def _judge(self, pool: Pool) -> None:
        config, game = self._config, self._config.game
        tables: dict[str, Policy] = {name: resolve(game, name) for name in bots(game)}
        metric = config.opponent or resolve(game, None)
        if metric.name == "random" and not config.opponent:
            metric = list(tables.values())[-1]
        tables[metric.name], self._metric = metric, metric.name
        checkpoints = {
            each.description.decisions: NetworkPolicy(EARLIER, each, config.fallback)
            for each in self._trained.checkpoints[:-1]
        }
        if checkpoints:
            tables[EARLIER] = checkpoints[max(checkpoints)]
        groups: dict[Any, Any] = {
            name: alone(game.players, self, each) for name, each in tables.items()
        }
        groups |= {stage: alone(game.players, each, metric) for stage, each in checkpoints.items()}
        rotation = Rotation(
            game,
            groups,
            derive_seed(config.seed, JUDGING),
            IntervalOptions(confidence=self._confidence),
        )
        games = judging_games(self._trained, len(groups)) // game.players
        pool.progress.total += games * rotation.effort
        found = rotation.run(pool, games)
        self._against = {name: found[name] for name in tables}
        self._stages = {stage: found[stage] for stage in checkpoints}
        self._stages[self.decisions] = found[metric.name]

    @cached_property
    def table(self) -> "pd.DataFrame":
        """What it gets alone at a table of each other policy, over all seats."""
        return self._tabled("against", self._against)

    @cached_property
    def curve(self) -> "pd.DataFrame":
        """The same against one policy, after so many decisions of training."""
        return self._tabled("decisions", self._stages)

    def _tabled(self, key: str, performances: dict[Any, Performance]) -> "pd.DataFrame":
        import pandas as pd

        rows = [(name, self._measure, *each.mean()) for name, each in performances.items()]
        return pd.DataFrame(rows, columns=[key, "measure", *Estimate._fields])

    @property
    def _measure(self) -> str:
        return "score" if rules_of(self._config.game).aim == "score" else "share"

    @property
    def still_improving(self) -> bool | None:
        """Whether it surely does better than it did last time it was looked at; None if never."""
        return surely_gains(self._against[EARLIER]) if EARLIER in self._against else None

    @property
    def finding(self) -> str:
        """How good it is, in plain words."""
        if not self._against:
            return "It was not judged."
        found = f"{standing(self._against[self._metric], self._metric)}."
        if self.still_improving is None:
            return found
        earlier = f"it did after {sorted(self._stages)[-2]:,} decisions"
        if self.still_improving:
            return f"{found} It plays better than {earlier}, so more training may help."
        if surely_loses(self._against[EARLIER]):
            return f"{found} It plays worse than {earlier}."
        return f"{found} It was not shown to play better than {earlier}."

    def plot(self) -> "Figure":
        """The learning curve."""
        from gameworks.output.charts.curves import curves

        cells = {(stage,): each.mean() for stage, each in self._stages.items()}
        axis = f"{self._measure} against {self._metric}"
        return curves(
            standing(self._against[self._metric], self._metric), ["decisions"], {axis: cells}
        )

    def to_dict(self) -> dict[str, Any]:
        game = self._config.game
        facts = {"game": game.name, "players": game.players, "seed": self.seed}
        return facts | {
            "decisions": self.decisions,
            "finding": self.finding,
            "still_improving": self.still_improving,
            "table": records(self.table),
            "curve": records(self.curve),
        }

    def _blocks(self) -> list[Block]:
        game, trained = self._config.game, self._trained
        form = ".3f" if self._measure == "score" else ".1%"
        heading = (
            f"A bot for {game.title}, {game.players} player{'s' * (game.players > 1)}: "
            f"{self.decisions:,} simulated decisions in {trained.seconds:.0f} s, seed {self.seed}"
        )
        against = [
            [name, *with_interval(each.mean(), form)] for name, each in self._against.items()
        ]
        stages = [[f"{n:,}", *with_interval(each.mean(), form)] for n, each in self._stages.items()]
        return [
            heading,
            "The training was stopped early. " * trained.interrupted + self.finding,
            TextTable(
                ["Alone at a table of", self._measure, interval_title(self._confidence)], against
            ),
            TextTable(
                ["Decisions", f"against {self._metric}", interval_title(self._confidence)], stages
            ),
        ]


def surely_gains(performance: Performance) -> bool:
    gain, sign = performance.gain(), performance.scoring.sign if performance.scoring else 1
    return min(sign * gain.low, sign * gain.high) > 0


def surely_loses(performance: Performance) -> bool:
    _, low, high = performance.gain()
    return (low > 0 or high < 0) and not surely_gains(performance)


def standing(performance: Performance, table: str) -> str:
    """What a bot gets, beside what the table's own policy gets in its place."""
    value, low, high = performance.mean()
    theirs = value - performance.gain().value
    where = f"At a table of {table}" if performance.players > 1 else "Alone"
    if performance.scoring:
        got = f"{value:.3f} {performance.scoring.name} a game ({low:.3f} to {high:.3f})"
        return f"{where} it gets {got}, where {table} gets {theirs:.3f}"
    share = f"{value:.1%} ({low:.1%} to {high:.1%})"
    return f"{where} its win share is {share}, where that of {table} is {theirs:.1%}"
