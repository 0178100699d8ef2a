"""Playing the games on which a report rests."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from gameworks.analysis.bots.retrainer import Retrainer
from gameworks.analysis.cards.impact import ImpactPlan
from gameworks.analysis.cards.result import CardImpact
from gameworks.analysis.choices.judging import Judge
from gameworks.analysis.choices.options import options_of
from gameworks.analysis.factions.grouping import is_assignable, play_grouped, player_for, tables_for
from gameworks.analysis.playtests.people import People, people_beside_bot
from gameworks.analysis.shared.course import Course, course
from gameworks.analysis.shared.cycles import rotating
from gameworks.analysis.shared.plans import play, playouts, tally_of
from gameworks.analysis.skill.result import Skill
from gameworks.analysis.skill.skill import SkillPlan, usual_ladder
from gameworks.analysis.tournaments import has_decisions
from gameworks.engine.game import Game, components_of, rules_of, sizes_with_its_aim
from gameworks.engine.game_slots import StopSignal
from gameworks.engine.match import Match
from gameworks.files.errors import InputError
from gameworks.output.display import counted
from gameworks.policies.base import Policy
from gameworks.policies.lookup import resolve
from gameworks.reports.players import Players
from gameworks.reports.sizes import Sizes
from gameworks.runs.playtests.log import PlaytestLog
from gameworks.runs.pool import OutOfTimeError, Pool
from gameworks.runs.provenance import Provenance
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.tally import Tally
from gameworks.stats.traits import TraitTally

QUICK_SEARCH = "search:budget=128"
STAGES = 11


class Grouped(NamedTuple):
    match: Match
    tally: Tally
    by_trait: TraitTally


@dataclass
class Evidence:
    """A part that was not played is None, or empty."""

    match: Match
    players: Players
    sizes: Sizes
    pool: Pool
    tables: dict[int, tuple[Match, Tally]] = field(default_factory=dict)
    """By the number of players."""
    first_of_length: dict[int, int] = field(default_factory=dict)
    """For each number of turns, the first game that took so many."""
    traits: dict[str, Grouped] = field(default_factory=dict)
    lineups: dict[str, tuple[Match, Tally]] = field(default_factory=dict)
    judge: Judge | None = None
    course: Course | None = None
    impact: CardImpact | None = None
    skill: Skill | None = None
    people: People | None = None
    left_out: dict[str, str] = field(default_factory=dict)
    """What could not be played, and why."""
    stopped: str = ""
    """Why the later parts were not played."""
    metric: PayoffMetric = field(init=False)
    """One for the whole report, from the games at the number of players that was asked for."""
    _stage: int = 0

    def __post_init__(self) -> None:
        self.provenance = Provenance.of(self.match)

    @property
    def game(self) -> Game:
        return self.match.game

    @property
    def tallies(self) -> dict[int, Tally]:
        return {players: tally for players, (_, tally) in sorted(self.tables.items())}

    @property
    def tally(self) -> Tally:
        return self.tables[self.game.players][1]

    @property
    def measured_seconds_per_turn(self) -> float | None:
        """From playtests. Where bots stand in for people's skill, they time only part of a turn."""
        if self.people and self.people.times.decisions and not rules_of(self.game).free_choices:
            return self.people.times.seconds_per_turn.value
        return None

    def policy(self, name: str) -> Policy:
        """A policy that a result names."""
        known = (*self.players.table, self.players.learner)
        return next((each for each in known if each and each.name == name), None) or resolve(
            self.game, name
        )

    def stage(self, subject: str, work: Callable[[], Any]) -> Any:
        """Does the work, unless the report has been stopped or has run out of time."""
        progress, self._stage = self.pool.progress, self._stage + 1
        progress.label = f"Report, part {self._stage} of {STAGES}: {subject}"
        progress.done = progress.total = 0
        try:
            if not self.stopped:
                return work()
        except OutOfTimeError:
            self.stopped = "The time ran out."
        except KeyboardInterrupt:
            if not self.tables:
                raise
            self.stopped = "The report was stopped."
        self.left_out[subject] = self.stopped
        return None

    def gather(self, logs: Sequence[PlaytestLog], deadline: float) -> None:
        """The first part has no deadline, since there is no report without it."""
        self.stage("turn order", self._play_own_games)
        self.pool.deadline = deadline
        self.stage("factions and mixed tables", self._play_factions)
        self.stage("cards and other options", self._judge_options)
        self.stage("other numbers of players", self._play_other_sizes)
        self.stage("the course of a game", self._play_course)
        self.stage("the effect of each card", self._play_impact)
        self.stage("skill and tactics", self._play_skill)
        self.stage("the playtests", lambda: self._compare_people(logs))

    def _play_own_games(self) -> None:
        match, traits = self.match, list(self.match.columns.traits)
        of_scores, confidence = bool(match.columns.scoring), match.options.confidence

        def task(chunk: range, stop: StopSignal) -> tuple[Tally, dict[int, int], list[TraitTally]]:
            rows = match.play(chunk, stop=stop)
            lengths, places = np.unique(rows["turns"], return_index=True)
            firsts = dict(zip(lengths.tolist(), rows.games[places].tolist(), strict=True))
            return Tally.of(rows), firsts, [TraitTally.of([rows], n, of_scores) for n in traits]

        total = Tally(match.columns, confidence=confidence)
        for name in traits:
            self.traits[name] = Grouped(
                match, total, TraitTally(name, of_scores, confidence=confidence)
            )
        for tally, firsts, parts in play(self.pool, task, self.sizes.seat_games, [match]):
            total.add(tally)
            self.first_of_length = firsts | self.first_of_length
            for part in parts:
                self.traits[part.trait].by_trait.add(part)
        self.metric, self.tables[self.game.players] = PayoffMetric.of(total), (match, total)

    def _play_factions(self) -> None:
        game, match = self.game, self.match
        for trait in [name for name in self.traits if is_assignable(game, name)]:
            tables = tables_for(game, trait)
            if retrainer := self.players.own_retrainer:
                match = match.variant(
                    policies=[player_for(tables, retrainer, self.pool)] * game.players
                )
            matches = [match.variant(table) for table in tables]
            tally, grouped = play_grouped(self.pool, matches, [trait], self.sizes.seat_games)
            self.traits[trait] = Grouped(match, tally, grouped[trait])
        lineups = rules_of(game).lineups
        for title, names in lineups.items():
            if table := self._with_players(len(names), title):
                mixed = self.match.variant(table, [resolve(table, name) for name in names])
                games = self.sizes.each(1, len(lineups))
                self.lineups[title] = mixed, tally_of(self.pool, rotating(mixed), games)

    def _judge_options(self) -> None:
        if self.tally.is_cut_off or not any(each.is_designed for each in options_of(self.game)):
            return
        bot = self.players.table[0]
        if not self.players.are_alike or bot.name == "random":
            self.left_out["cards and other options"] = "This takes one skilled player in all seats."
            return
        try:
            self.judge = Judge(self.match, max(self.sizes.each(1 / 3), 2), self.pool).run()
        except InputError as error:
            self.left_out["cards and other options"] = str(error)

    def _play_other_sizes(self) -> None:
        sizes = [n for n in sizes_with_its_aim(self.game) if n != self.game.players]
        if sizes and self.provenance.no_verdict_reason:
            self.left_out["other numbers of players"] = f"{self.provenance.no_verdict_reason}."
            return
        games = list(filter(None, (self._with_players(n, counted(n, "player")) for n in sizes)))
        each = max(self.sizes.each(1 / 2, len(games)), self.sizes.seat_games // max(len(games), 2))
        for game, table in zip(games, self.players.tables_for(games, self.pool), strict=True):
            match = self.match.variant(game, table)
            self.tables[game.players] = match, tally_of(self.pool, match, each)

    def _play_course(self) -> None:
        self.course = course(self.match, self.sizes.each(1 / 10), self.pool, self.sizes.events)

    def _play_impact(self) -> None:
        branches = 3 * sum(each.copies > 0 for each in components_of(self.game)) + 4
        plan = ImpactPlan(self.match, self.sizes.each(1 / 4, branches, 3))
        self.pool.progress.expect(plan.work)
        self.impact = plan.run(self.pool, self.metric)

    def _play_skill(self) -> None:
        game, sizes = self.game, self.sizes
        ladder = {resolve(game, each).name: each for each in self.ladder(QUICK_SEARCH)}
        plan = SkillPlan(
            game,
            self.players.table[0] if self.provenance.alike else None,
            sizes.each(1 / 5, game.players * (len(game.decisions) + 4), 1.5),
            self.match.seed,
            ladder=list(ladder.values()),
            search_work=sizes.search_work,
            options=self.match.options,
        )
        self.pool.progress.expect(plan.work)
        self.skill = plan.run(self.pool, self.metric)

    def ladder(self, search: str) -> list[Any]:
        """The game's ladder, with a smaller search in the place of the full one."""
        rules = rules_of(self.game)
        if not has_decisions(self.game):
            return []
        if self.players.learner and not rules.ladder:
            return [*dict.fromkeys(["random", rules.default_policy]), self.players.learner]
        names = [search if name == "search" else name for name in usual_ladder(self.game)]
        quick = [name for name in names if not playouts(resolve(self.game, name))]
        if self.sizes.search_work or quick == names:
            return names
        self.left_out["bots that search"] = "They need more games than this, or shorter ones."
        return quick

    def _compare_people(self, logs: Sequence[PlaytestLog]) -> None:
        def bot_for(game: Game) -> Policy:
            retrainer = self.players.retrainer or Retrainer(self.game, self.players.table[0])
            is_same = game.players == self.game.players
            return retrainer.bot if is_same else retrainer.for_games([game], self.pool)[0]

        if logs:
            self.people = people_beside_bot(logs, self.match, bot_for, self.sizes.games, self.pool)

    def _with_players(self, players: int, purpose: str) -> Game | None:
        try:
            return self.game.with_settings({"players": players})
        except InputError as error:
            self.left_out[purpose] = str(error)
            return None
