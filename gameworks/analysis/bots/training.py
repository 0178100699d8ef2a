"""`gw.train`."""

import os
from functools import cached_property
from typing import TYPE_CHECKING, Any

from gameworks.analysis.bots.judging import decisions_to_play, judge
from gameworks.analysis.bots.opponents import HeadToHead, Tester
from gameworks.analysis.bots.strength import NOTHING_TO_LEARN, TOO_WEAK
from gameworks.analysis.bots.training_setup import train_in, training_config
from gameworks.analysis.findings.finding import as_text, finding
from gameworks.analysis.shared.result import DataFrame
from gameworks.checks.first import checks_rules_first
from gameworks.engine.game import as_game
from gameworks.engine.interval_options import IntervalOptions
from gameworks.files.paths import output_path
from gameworks.files.writing import write_file
from gameworks.learning.config import TrainingConfig
from gameworks.learning.trainer import LogRow
from gameworks.learning.training import TrainingResult
from gameworks.output.display import (
    Block,
    Result,
    TextTable,
    counted,
    data_frame,
    records,
    with_interval,
)
from gameworks.policies.lookup import resolve
from gameworks.policies.network.policy import NetworkPolicy
from gameworks.policies.network.weights import Checkpoint
from gameworks.runs.arguments import interval_options
from gameworks.runs.pool import Pool
from gameworks.stats.intervals import Estimate, interval_title

if TYPE_CHECKING:
    from matplotlib.figure import Figure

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

    The result is a policy, and its `verdict` says whether it is good enough to judge the game.
    A seed and a number of decisions give the same bot on one machine.
    With `against`, it learns to beat that policy. It starts from what the bot `start` knew, even
    if the rules have changed since. `width` is that of the network's layers, a multiple of 64.
    `out` is a `.bot` file to write. Ctrl-C keeps what was learnt. After a kill, the same call goes
    on from where it was.
    """
    options = interval_options(confidence=confidence)
    game = as_game(game)
    path = None if out is None else output_path(out, ".bot")
    rival = None if against is None else resolve(game, against)
    config = training_config(game, seconds, decisions, seed, rival, start, width)

    def store(bot: Checkpoint) -> None:
        if path:
            write_file(path, bot.content, keep_ours=True)

    with Pool(workers, client, "Judging") as pool:
        return TrainedBot(config, train_in(pool, config, store), pool, options)


class TrainedBot(Result, NetworkPolicy):
    """A policy that knows how good it is.

    `verdict` is `good enough`, `too weak`, `undecided` or `nothing to learn`.
    """

    def __init__(
        self, config: TrainingConfig, trained: TrainingResult, pool: Pool, options: IntervalOptions
    ) -> None:
        weights = trained.checkpoints[-1]
        NetworkPolicy.__init__(self, f"bot {weights.digest[:6]}", weights, config.fallback)
        self._config, self._trained = config, trained
        self.seed: int = config.seed
        self.decisions: int = weights.description.decisions
        self._total = trained.decisions
        # A plain policy plays, since this one cannot be sent to a cluster before it is complete.
        player = NetworkPolicy(self.name, weights, config.fallback)
        tester = Tester(config.game, player, config.seed, pool, options)
        self._strength = judge(tester, config, self._total, trained.interrupted)
        self._stages, self._earlier = self._learning_curve(tester)
        self.verdict: str = self._strength.verdict

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a `.bot` file, whose path is a policy."""
        write_file(output_path(path, ".bot"), self._weights.content, keep_ours=True)

    def _learning_curve(self, tester: Tester) -> tuple[dict[int, HeadToHead], HeadToHead | None]:
        """Each checkpoint against one policy, and this bot against the checkpoint before it."""
        config, opponent = self._config, self._config.opponent or tester.default
        if opponent.name == "random" and not config.opponent:
            opponent = list(tester.opponents.values())[-1]
        others = {
            each.description.decisions: NetworkPolicy(EARLIER, each, config.fallback)
            for each in self._trained.checkpoints[:-1]
        }
        played = decisions_to_play(self._total) / 4
        seeds = tester.seeds_for(opponent, played / max(len(others), 1))
        stages = {n: tester.compare(bot, opponent, seeds) for n, bot in others.items()}
        stages[self.decisions] = self._strength.opponents[opponent.name]
        before = max((n for n in others if n < self.decisions), default=None)
        earlier = None if before is None else tester.against(others[before], played)
        return dict(sorted(stages.items())), earlier

    @property
    def _against(self) -> dict[str, HeadToHead]:
        hardest_first = sorted(self._strength.opponents.items(), key=lambda x: x[1].lead.value)
        return dict(hardest_first) | ({EARLIER: self._earlier} if self._earlier else {})

    @cached_property
    def table(self) -> DataFrame:
        """What it gets against each other policy, the hardest first, and what that gets (`theirs`).

        It sits alone at a table of the other. If the seats play together, each has a whole table.
        """
        return self._tabled("against", self._against)

    @cached_property
    def curve(self) -> DataFrame:
        """The same against one policy, after so many decisions of training."""
        return self._tabled("decisions", self._stages)

    @cached_property
    def log(self) -> DataFrame:
        """The policy's `entropy`, its `kl` divergence in one update, and the `value_loss`."""
        return data_frame(self._trained.log, LogRow._fields)

    @cached_property
    def checks(self) -> DataFrame:
        """The checks behind the verdict. In each, less is better, and 1 is a whole win."""
        rows = [(c.name, *c.figure, c.limit, c.result) for c in self._strength.checks]
        return data_frame(rows, ["check", *Estimate._fields, "limit", "result"])

    def _tabled(self, key: str, results: dict[Any, HeadToHead]) -> DataFrame:
        rows = [(name, self._measure, *each.own, each.theirs) for name, each in results.items()]
        return data_frame(rows, [key, "measure", *Estimate._fields, "theirs"])

    @property
    def _measure(self) -> str:
        return "score" if self._strength.hardest.performance.scoring else "share"

    @property
    def still_improving(self) -> bool | None:
        """Whether it surely beats the checkpoint before it, and no later one was worse.

        None if there is no earlier checkpoint.
        """
        if self._earlier is None:
            return None
        return self._earlier.lead.low > 0 and self.decisions == self._total

    @property
    def finding(self) -> str:
        """How good it is, in plain words."""
        found = list(self._strength.findings())
        if self.still_improving and self.verdict != NOTHING_TO_LEARN:
            found.append(finding("train.improving"))
        elif self.verdict == TOO_WEAK:
            found.append(finding("train.train_longer"))
        return as_text(found)

    def plot(self) -> "Figure":
        """The learning curve."""
        from gameworks.output.charts.curves import curves

        last = self._stages[self.decisions]
        cells = {(stage,): each.own for stage, each in self._stages.items()}
        axis = f"{self._measure} against {last.opponent}"
        return curves(f"After training, {last.in_words}", ["decisions"], {axis: cells})

    def to_dict(self) -> dict[str, Any]:
        game = self._config.game
        return {
            "game": game.name,
            "players": game.players,
            "seed": self.seed,
            "decisions": self.decisions,
            "finding": self.finding,
            "verdict": self.verdict,
            "still_improving": self.still_improving,
            "checks": records(self.checks),
            "table": records(self.table),
            "curve": records(self.curve),
            "log": records(self.log),
        }

    def _blocks(self) -> list[Block]:
        game, trained, hardest = self._config.game, self._trained, self._strength.hardest
        heading = (
            f"A bot for {game.title}, {counted(game.players, 'player')}: "
            f"{self._total:,} simulated decisions in {trained.seconds:.0f} s, seed {self.seed}"
        )
        notes = []
        if trained.interrupted:
            notes.append("The training was stopped early.")
        if not self.decisions:
            notes.append("Training did not improve on the starting bot, so that was kept.")
        elif self.decisions < self._total:
            notes.append(f"It played best after {self.decisions:,} decisions, and was kept so.")
        form, interval = hardest.form, interval_title(self._strength.confidence)
        against = [
            [name, *with_interval(each.own, form), f"{each.theirs:{form}}"]
            for name, each in self._against.items()
        ]
        stages = [[f"{n:,}", *with_interval(each.own, form)] for n, each in self._stages.items()]
        first = "Compared with" if hardest.as_table else "Alone at a table of"
        opponent = self._stages[self.decisions].opponent
        return [
            heading,
            " ".join([self.finding, *notes]),
            TextTable([first, self._measure, interval, "theirs"], against),
            TextTable(["Decisions", f"against {opponent}", interval], stages),
        ]
