"""Playing the games on which a report rests."""

from dataclasses import dataclass, field

import numpy as np

from gameworks.analysis.cards.impact import ImpactPlan
from gameworks.analysis.cards.result import CardImpact
from gameworks.analysis.course import Course, course, landing_event
from gameworks.analysis.shared.plans import effort, play, playouts, tally_of
from gameworks.analysis.shared.rotation import Performance, Rotation, rotated
from gameworks.analysis.skill.result import Skill
from gameworks.analysis.skill.skill import SMALL_SEARCH, SkillPlan, _usual_ladder
from gameworks.analysis.tournaments import has_decisions
from gameworks.engine.game import Game, components_of, rules_of
from gameworks.engine.game_slots import Stop
from gameworks.engine.match import Match
from gameworks.engine.rows import Rows, join
from gameworks.files.errors import InputError
from gameworks.policies.base import Policy
from gameworks.policies.lookup import resolve
from gameworks.reports.remedies import Treatment, candidates, treat
from gameworks.reports.robustness import Change, Claim, ClaimOutcome, changes_to, put_to_the_test
from gameworks.reports.sizes import Sizes
from gameworks.runs.pool import Pool
from gameworks.runs.provenance import Provenance
from gameworks.stats.fairness import Standing
from gameworks.stats.tally import Tally
from gameworks.stats.yardstick import Yardstick

QUICK_SEARCH = "search:budget=128"
MOST_ROWS_KEPT = 250_000
FEWEST_SEARCHED = 30
STAGES = 4


@dataclass
class Evidence:
    """Making one checks everything. `gather` then plays."""

    match: Match
    sizes: Sizes
    pool: Pool
    tallies: dict[int, Tally] = field(default_factory=dict)
    """By the number of players."""
    first_of_length: dict[int, int] = field(default_factory=dict)
    """For each number of turns, the first game that took so many."""
    traits: dict[str, dict[int, Standing]] = field(default_factory=dict)
    lineups: dict[str, dict[str, Performance]] = field(default_factory=dict)
    treatments: dict[tuple[int, str], Treatment] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    """What could not be played, and why."""
    yardstick: Yardstick = field(init=False)
    """One for the whole report, from the games at the number of players that was asked for."""
    course: Course = field(init=False)
    impact: CardImpact = field(init=False)
    skill: Skill = field(init=False)

    def __post_init__(self) -> None:
        match, game, sizes = self.match, self.game, self.sizes
        self.provenance = Provenance.of(match)
        landing_event(game)
        self._matches = self._every_player_count()
        self._rotations = self._mixed_tables()
        branches = 3 * len(components_of(game)) + 4
        self._impact = ImpactPlan(game, match.policies, sizes.each(1 / 4, branches, 4), match.seed)
        self._skill = self._skill_plan()
        swaps = [resolve(game, name) for name in self._ladder(SMALL_SEARCH)]
        changes, refused = changes_to(match, swaps)
        self.left_out |= refused
        self.changes = self._sized(changes)

    @property
    def game(self) -> Game:
        return self.match.game

    @property
    def tally(self) -> Tally:
        return self.tallies[self.game.players]

    def policy(self, name: str) -> Policy:
        """A policy that a result names."""
        seated = (policy for policy in self.match.policies if policy.name == name)
        return next(seated, None) or resolve(self.game, name)  # type: ignore[return-value]

    def gather(self) -> None:
        pool, sizes, match = self.pool, self.sizes, self.match
        others = [other for other in self._matches.values() if other is not match]
        each, watched = sizes.each(1 / 2, len(others)), sizes.each(1 / 10)
        self._stage(1, "seats", (sizes.games + watched) * effort([match]) + each * effort(others))
        own = self._play_own_games()
        for players, other in self._matches.items():
            self.tallies[players] = own if other is match else tally_of(pool, other, each)
        self.course = course(match, watched, pool, sizes.events)

        mixed = sizes.each(1 / 10, len(self._rotations), 1)
        work = sum(mixed * rotation.effort for rotation in self._rotations.values())
        self._stage(2, "cards and skill", self._impact.work + self._skill.work + work)
        self.impact = self._impact.run(pool, self.yardstick)
        self.skill = self._skill.run(pool, self.yardstick)
        self.lineups = {title: each.run(pool, mixed) for title, each in self._rotations.items()}

    def seek_remedies(self, flaws: dict[int, list[str]]) -> None:
        self._stage(3, "what to change")
        for players, names in flaws.items():
            match, games = self._matches[players], self.sizes.each(0.4)
            options = candidates(match.game, self.tallies[players], self.yardstick, self._busiest)
            for treatment in treat(match, options, names, self.yardstick, games, self.pool):
                self.treatments[players, treatment.flaw] = treatment

    @property
    def _busiest(self) -> list[str]:
        """The components that fired, the most frequent first."""
        fired = [card for card in self.impact._cards if card.forks.firings]
        return [card.name for card in sorted(fired, key=lambda card: -card.forks.firings)]

    def test(self, claims: list[Claim]) -> list[ClaimOutcome]:
        self._stage(4, "which findings hold")
        return put_to_the_test(claims, self.changes, self.pool)

    def _stage(self, number: int, subject: str, work: int = 0) -> None:
        progress = self.pool.progress
        progress.label = f"Report, {number} of {STAGES}: {subject}"
        progress.done, progress.total = 0, work

    def _play_own_games(self) -> Tally:
        match, traits = self.match, self.match.columns.traits

        def task(chunk: range, stop: Stop) -> tuple[Tally, dict[int, int], list[Rows]]:
            rows = match.play(chunk, stop=stop)
            lengths, places = np.unique(rows["turns"], return_index=True)
            firsts = dict(zip(lengths.tolist(), rows.games[places].tolist(), strict=True))
            keep = rows.games < MOST_ROWS_KEPT
            kept = [Rows(rows.columns, rows.games[keep], rows.values[:, keep])] if traits else []
            return Tally.of(rows), firsts, kept

        total, all_kept = Tally(match.columns), []
        for tally, firsts, kept in play(self.pool, task, self.sizes.games, [match]):
            total.add(tally)
            self.first_of_length = firsts | self.first_of_length
            all_kept += kept
        self.yardstick = yardstick = Yardstick.of(total)
        self.traits = {name: yardstick.trait_standings([join(all_kept)], name) for name in traits}
        return total

    def _every_player_count(self) -> dict[int, Match]:
        match, matches = self.match, {}
        for players in rules_of(self.game).players:
            if players == self.game.players:
                matches[players] = match
            elif not self.provenance.alike:
                self.left_out["Other numbers of players"] = "The seats have unlike policies."
            elif game := self._for(players, f"{players} player{'s' * (players > 1)}"):
                matches[players] = Match(game, match.policies[:1] * players, match.seed)
        return matches

    def _mixed_tables(self) -> dict[str, Rotation]:
        rotations = {}
        for title, names in rules_of(self.game).lineups.items():
            if game := self._for(len(names), title):
                policies = {name: resolve(game, name) for name in names}
                lineup = [policies[name] for name in names]
                groups = {
                    name: [
                        s for n in range(len(names)) if names[n] == name for s in rotated(lineup, n)
                    ]
                    for name in policies
                }
                rotations[title] = Rotation(game, groups, self.match.seed)
        return rotations

    def _for(self, players: int, purpose: str) -> Game | None:
        try:
            return self.game.with_settings({"players": players})
        except InputError as error:
            self.left_out[purpose] = str(error)
            return None

    def _ladder(self, search: str) -> list[str]:
        """The game's ladder, with a smaller search in the place of the full one."""
        if not has_decisions(self.game):
            return []
        names = [search if name == "search" else name for name in _usual_ladder(self.game)]
        quick = [name for name in names if not playouts(resolve(self.game, name))]
        if self.sizes.search_work or quick == names:
            return names
        self.left_out["Searching bots"] = "They need more games than this, or shorter ones."
        return quick

    def _skill_plan(self) -> SkillPlan:
        game, sizes = self.game, self.sizes
        usual = resolve(game, None)
        own = self.policy(self.match.policies[0].name) if self.provenance.alike else usual
        # Left to itself, the plan studies the decisions of the best quick bot, or of a search.
        may_choose = own.name == usual.name and (sizes.search_work or usual.name != "random")
        return SkillPlan(
            game,
            None if may_choose else own,
            sizes.each(1 / 5, game.players * (len(game.decisions) + 4), 2),
            self.match.seed,
            ladder=self._ladder(QUICK_SEARCH),
            search_work=sizes.search_work,
        )

    def _sized(self, changes: list[Change]) -> dict[Change, int]:
        usual, sized = self.sizes.each(1 / 4, len(changes)), {}
        for change in changes:
            times_slower = effort([change.match]) // effort([self.match])
            if times_slower <= 1 or not any(map(playouts, change.match.policies)):
                sized[change] = usual
            elif (games := self.sizes.search_work // 2 // times_slower) >= FEWEST_SEARCHED:
                sized[change] = min(games, usual)
            else:
                self.left_out[f"A table of {change.label}"] = "It needs more games than this."
        return sized
