"""Playing a bot against other policies. Each run is sized in decisions, and never by a clock."""

from dataclasses import dataclass

from gameworks.analysis.findings.figures import Measurement
from gameworks.analysis.findings.finding import say
from gameworks.analysis.shared.plans import playouts, tally_of
from gameworks.analysis.shared.rotation import Performance, Rotation, payoff_metric_of
from gameworks.engine.game import Game, rules_of
from gameworks.engine.interval_options import IntervalOptions
from gameworks.engine.match import Match
from gameworks.files.errors import GameworksError
from gameworks.policies.base import Policy
from gameworks.policies.lookup import bots, resolve
from gameworks.policies.network.policy import plain_default
from gameworks.runs.arguments import derive_seed
from gameworks.runs.experiment import SeatAssignment, alone
from gameworks.runs.pool import Pool
from gameworks.stats import intervals
from gameworks.stats.intervals import Estimate
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.tally import Tally
from gameworks.stats.verdicts import MARGIN

JUDGING = 21  # see `derive_seed`
PILOT_GAMES, MIN_SEEDS, MAX_GAMES = 40, 20, 10_000


def own_bots(game: Game) -> dict[str, Policy]:
    """The game's bots that a learner can fairly be compared with.

    Where some decisions stand for skill, that is only the bot whose skill the learner shares.
    """
    names = [] if rules_of(game).free_choices else list(bots(game))
    policies = (resolve(game, name) for name in (*names, plain_default(game)))
    return {policy.name: policy for policy in policies}


@dataclass(frozen=True)
class HeadToHead:
    """What a bot gets, beside what another policy gets in its place."""

    opponent: str
    performance: Performance
    as_table: bool = False
    """Whether each took every seat, because the seats play together. If not, the bot took one."""

    @property
    def metric(self) -> PayoffMetric:
        return payoff_metric_of([self.performance], MARGIN, self.performance.confidence)

    @property
    def own(self) -> Estimate:
        return self._for_the_table(self.performance.mean())

    @property
    def gain(self) -> Estimate:
        return self._for_the_table(self.performance.gain())

    @property
    def theirs(self) -> float:
        return self.own.value - self.gain.value

    @property
    def lead(self) -> Estimate:
        """The gain, where more is better, as a part of a whole win or of the scale of scores."""
        metric = self.metric
        return Estimate(*(end / metric.score_scale for end in metric.better(self.gain)))

    @property
    def form(self) -> str:
        return self.metric.form(".1%")

    @property
    def in_words(self) -> str:
        """A clause, which starts in lower case."""
        who = "" if not self.as_table else "table_" if self.performance.players > 1 else "solo_"
        kind = f"beside.{who}{'score' if self.performance.scoring else 'share'}"
        own, theirs = Measurement(self.own, self.form), format(self.theirs, self.form)
        return say(kind, own=own, theirs=theirs, other=self.opponent, unit=self.metric.unit)

    def _for_the_table(self, figure: Estimate) -> Estimate:
        if self.performance.scoring or not self.as_table:
            return figure
        return Estimate(*(self.performance.players * end for end in figure)).within(-1, 1)


class Tester:
    """Plays the games by which one bot is judged."""

    def __init__(
        self, game: Game, bot: Policy, seed: int, pool: Pool, options: IntervalOptions
    ) -> None:
        self.game, self.bot, self.pool, self.options = game, bot, pool, options
        self.seed = derive_seed(seed, JUDGING)
        self._pilots: dict[Policy, Tally] = {}
        self._pilot(bot)
        self.opponents: dict[str, Policy] = {}
        self.unusable: dict[str, str] = {}
        """The game's bots that cannot play at this table, and why."""
        default = resolve(game, plain_default(game)).name
        for name, policy in own_bots(game).items():
            try:
                self._pilot(policy)
                self.opponents[name] = policy
            except GameworksError as error:
                if name in (default, "random"):
                    raise
                self.unusable[name] = str(error).partition("\n")[0]
        self.default, pilots = self.opponents[default], self._pilots.values()
        some_end = any(pilot.count("truncated") < pilot.games for pilot in pilots)
        self.as_table = game.players == 1 or (some_end and not any(p.is_contest for p in pilots))

    def decisions_per_game(self, policy: Policy) -> float:
        pilot = self._pilot(policy)
        return max(pilot.totals["decisions"] / pilot.games, 1)

    def cut_off_share(self, decisions: float) -> Estimate:
        """Of the games with the bot in every seat."""
        games = min(int(decisions / self.decisions_per_game(self.bot)), MAX_GAMES)
        tally = self._self_play(self.bot, games) if games > PILOT_GAMES else self._pilot(self.bot)
        return intervals.proportion(
            tally.count("truncated"), tally.games, confidence=tally.confidence
        )

    @property
    def games_per_seed(self) -> int:
        return 1 if self.as_table else self.game.players

    def seeds_for(self, opponent: Policy, decisions: float) -> int:
        """As many as so many decisions allow. Each has one more game, of the opponent alone."""
        if playouts(opponent):
            return MIN_SEEDS
        length = max(map(self.decisions_per_game, (self.bot, opponent)))
        seeds = int(decisions / length / (self.games_per_seed + 1))
        return min(max(seeds, MIN_SEEDS), MAX_GAMES // self.games_per_seed)

    def compare(self, policy: Policy, opponent: Policy, seeds: int) -> HeadToHead:
        players = self.game.players
        if self.as_table:
            seats = [SeatAssignment((policy,) * players, 0, (opponent,) * players)]
        else:
            seats = alone(players, policy, opponent)
        rotation = Rotation(self.game, {0: seats}, self.seed, self.options)
        return HeadToHead(opponent.name, rotation.run(self.pool, seeds)[0], self.as_table)

    def against(self, opponent: Policy, decisions: float) -> HeadToHead:
        return self.compare(self.bot, opponent, self.seeds_for(opponent, decisions))

    def against_own_bots(self, decisions: float) -> dict[str, HeadToHead]:
        each = decisions / len(self.opponents)
        return {name: self.against(policy, each) for name, policy in self.opponents.items()}

    def _pilot(self, policy: Policy) -> Tally:
        if policy not in self._pilots:
            self._pilots[policy] = self._self_play(policy, PILOT_GAMES)
        return self._pilots[policy]

    def _self_play(self, policy: Policy, games: int) -> Tally:
        match = Match(self.game, [policy] * self.game.players, self.seed, options=self.options)
        return tally_of(self.pool, match, games)
