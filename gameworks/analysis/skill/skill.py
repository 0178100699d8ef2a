"""`gw.skill`: how much skill counts, which decisions matter, and whether a cheap tactic wins."""

from collections.abc import Sequence
from typing import Any

from gameworks.analysis.shared.bot_table import Duel
from gameworks.analysis.shared.plans import USUAL_WORK, carry_out, games_or_usual, playouts
from gameworks.analysis.shared.rotation import Performance, Rotation, payoff_metric_of
from gameworks.analysis.skill.result import DECISION, LADDER, TACTIC, Key, Skill
from gameworks.analysis.tournaments import can_search, entrants, has_decisions, provenance_of
from gameworks.checks.first import checks_rules_first
from gameworks.engine.game import Game, as_game, rules_of
from gameworks.engine.interval_options import DEFAULT_OPTIONS, IntervalOptions
from gameworks.files.errors import InputError
from gameworks.policies.base import Policy
from gameworks.policies.lookup import resolve
from gameworks.policies.mixed import mix
from gameworks.runs.arguments import checked_fraction, interval_options, seed_or_random
from gameworks.runs.experiment import alone
from gameworks.runs.pool import Pool
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.verdicts import MARGIN

USUAL_GAMES = 20_000
SMALL_SEARCH = "search:budget=32"


@checks_rules_first
def skill(
    game: Any,
    policy: Any = None,
    games: int | None = None,
    seed: int | None = None,
    *,
    ladder: Sequence[Any] | None = None,
    tactics: Sequence[Any] | None = None,
    search_games: int | None = None,
    margin: float = MARGIN,
    draws: int | None = None,
    confidence: float | None = None,
    workers: int | None = None,
    client: Any = None,
) -> Skill:
    """Climb the game's ladder of policies, take each decision at random, and try its tactics.

    `policy` is the one whose decisions are studied, and the table that the tactics face.
    Each pairing plays `games` games in every seat; one that searches plays `search_games`.
    """
    options = interval_options(draws, confidence)
    plan = SkillPlan(game, policy, games, seed, options, ladder, tactics, search_games, margin)
    return carry_out(plan, "Skill", workers, client)


class SkillPlan:
    def __init__(
        self,
        game: Any,
        policy: Any = None,
        games: int | None = None,
        seed: int | None = None,
        options: IntervalOptions = DEFAULT_OPTIONS,
        ladder: Sequence[Any] | None = None,
        tactics: Sequence[Any] | None = None,
        search_games: int | None = None,
        margin: float = MARGIN,
        search_work: int = USUAL_WORK,
    ) -> None:
        game, seed = as_game(game), seed_or_random(seed)
        self.margin = checked_fraction("margin", margin)
        duels = _duels(game, policy, ladder, tactics)
        self.order = list(duels)
        assignments = {key: alone(game.players, *duel) for key, duel in duels.items()}
        slow = {key: assignments[key] for key, duel in duels.items() if any(map(playouts, duel))}
        quick = {key: assignments[key] for key in duels if key not in slow}
        plain, searching = Rotation(game, quick, seed, options), Rotation(game, slow, seed, options)
        self.games = games_or_usual(games, USUAL_GAMES, plain.effort)
        fewer = games_or_usual(search_games, self.games, searching.effort, search_work)
        self.rotations = [(plain, self.games), (searching, fewer)]
        self.work = sum(rotation.effort * count for rotation, count in self.rotations)
        lone = {name: duel[0] for (part, name, _), duel in duels.items() if part != DECISION}
        tables = {against: duel[1] for (_, _, against), duel in duels.items()}
        self.provenance = provenance_of(game, tables | lone, seed, options)
        self.has_decisions = has_decisions(game)

    def run(self, pool: Pool, metric: PayoffMetric | None = None) -> Skill:
        found: dict[Key, Performance] = {}
        for rotation, games in self.rotations:
            found |= rotation.run(pool, games)
        performances = {key: found[key] for key in self.order}
        games = max((each.games for each in performances.values()), default=0)
        metric = metric or payoff_metric_of(
            performances.values(), self.margin, self.provenance.confidence
        )
        return Skill(self.provenance, games, performances, metric, self.has_decisions)


def _duels(game: Game, policy: Any, ladder: Any, tactics: Any) -> dict[Key, Duel]:
    if isinstance(policy, list | tuple):
        if len(policy) != 1:
            raise InputError("skill studies one policy. Give several as its ladder instead.")
        policy = policy[0]
    table = resolve(game, policy)
    rungs = entrants(game, usual_ladder(game) if ladder is None else ladder)
    cheap = entrants(game, rules_of(game).tactics if tactics is None else tactics)
    if not has_decisions(game):
        return {}

    duels: dict[Key, Duel] = {}
    names = list(rungs)
    for place, name in enumerate(names[1:], 1):
        # A table of searchers is slow, and one fixed table shows best what a budget adds.
        plain = [below for below in names[:place] if not playouts(rungs[below])]
        below = (plain or names[:place])[-1]
        duels[LADDER, name, below] = rungs[name], rungs[below]
    studied = table if policy is not None else _policy_to_study(game, table, list(rungs.values()))
    if studied.name != "random":
        for kind in rules_of(game).free_choices or game.decisions:
            careless = resolve(game, mix(studied, **{kind: "random"}))
            duels[DECISION, kind, studied.name] = careless, studied
    for name, tactic in cheap.items():
        duels[TACTIC, name, table.name] = tactic, table
    return duels


def usual_ladder(game: Game) -> Sequence[str]:
    rules = rules_of(game)
    search = ["search"] if can_search(game) else []
    return rules.ladder or list(dict.fromkeys(["random", rules.default_policy, *search]))


def _policy_to_study(game: Game, usual: Policy, rungs: Sequence[Policy]) -> Policy:
    """Only a policy that chooses well has something to lose: the next quick one up the ladder."""
    names = [rung.name for rung in rungs]
    above = rungs[names.index(usual.name) + 1 :] if usual.name in names else []
    for policy in (*above, usual):
        if policy.name != "random" and not playouts(policy):
            return policy
    return resolve(game, SMALL_SEARCH) if can_search(game) else usual
