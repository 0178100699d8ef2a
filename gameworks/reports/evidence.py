"""Playing the games on which a report rests."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from gameworks.analysis.cards.impact import ImpactPlan
from gameworks.analysis.cards.result import CardImpact
from gameworks.analysis.factions.grouping import is_assignable, play_grouped, player_for, tables_for
from gameworks.analysis.playtests.people import People, people_beside_bot
from gameworks.analysis.prices.costs import are_offered
from gameworks.analysis.prices.worth import Offer, Worth, with_second_opinion, worths
from gameworks.analysis.shared.bot_table import BotTable
from gameworks.analysis.shared.card_lists import cards_to_judge
from gameworks.analysis.shared.course import Course, course
from gameworks.analysis.shared.plans import effort, play, playouts, tally_of
from gameworks.analysis.shared.rotation import Performance, Rotation, rotated
from gameworks.analysis.skill.result import Skill
from gameworks.analysis.skill.skill import SMALL_SEARCH, SkillPlan, _usual_ladder
from gameworks.analysis.tournaments import has_decisions
from gameworks.engine.draws import Draws
from gameworks.engine.game import Game, components_of, rules_of, sizes_with_its_aim
from gameworks.engine.game_slots import StopSignal
from gameworks.engine.match import Match
from gameworks.files.errors import InputError
from gameworks.policies.base import Policy
from gameworks.policies.constraints.card_taking import card_taking_of
from gameworks.policies.lookup import resolve
from gameworks.reports.cast import Cast
from gameworks.reports.robustness import (
    Change,
    Claim,
    ClaimOutcome,
    changes_to,
    drawn_change,
    put_to_the_test,
)
from gameworks.reports.sizes import Sizes
from gameworks.runs.playtests.log import PlaytestLog
from gameworks.runs.pool import Pool
from gameworks.runs.provenance import Provenance
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.tally import Tally
from gameworks.stats.traits import TraitTally

QUICK_SEARCH = "search:budget=128"
FEWEST_SEARCHED = 30
MOST_PRICED, OF_THEM_SELDOM_TAKEN = 20, 6
STAGES = ("seats", "cards and skill", "prices", "what to change", "which findings hold")


class Parameter(NamedTuple):
    who: str
    name: str
    words: str


@dataclass
class Evidence:
    match: Match
    cast: Cast
    sizes: Sizes
    pool: Pool
    matches: dict[int, Match] = field(default_factory=dict)
    tallies: dict[int, Tally] = field(default_factory=dict)
    """By the number of players, like the matches."""
    first_of_length: dict[int, int] = field(default_factory=dict)
    """For each number of turns, the first game that took so many."""
    traits: dict[str, tuple[Tally, TraitTally]] = field(default_factory=dict)
    trait_players: dict[str, Policy] = field(default_factory=dict)
    """For a trait that was assigned, the bot that met all its values."""
    lineups: dict[str, tuple[Match, dict[str, Performance]]] = field(default_factory=dict)
    worths: list[Worth] = field(default_factory=list)
    changes: dict[Change, int] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    """What could not be played, and why."""
    metric: PayoffMetric = field(init=False)
    """One for the whole report, from the games at the number of players that was asked for."""
    course: Course = field(init=False)
    impact: CardImpact = field(init=False)
    skill: Skill = field(init=False)
    strength: dict[str, Performance] = field(init=False)
    """How the retrainer's bot does at a table of each other."""
    people: People | None = None
    """From playtests, if some were given."""

    def __post_init__(self) -> None:
        self.provenance = Provenance.of(self.match)

    @property
    def game(self) -> Game:
        return self.match.game

    @property
    def tally(self) -> Tally:
        return self.tallies[self.game.players]

    @property
    def strongest(self) -> Policy | None:
        """The retrainer's bot, unless it does worse than some other bot does in its place."""
        if not self.cast.retrainer:
            return None
        gains = {name: self.metric.better(each.gain()) for name, each in self.strength.items()}
        beaten = [name for name, gain in gains.items() if gain.high < 0]
        if not beaten:
            return self.cast.stronger or self.cast.retrainer.bot
        return self.cast.rivals()[min(beaten, key=lambda name: gains[name].value)]

    @property
    def measured_seconds_per_turn(self) -> float | None:
        """From playtests. Where bots stand in for people's skill, they time only part of a turn."""
        if self.people and self.people.times.decisions and not rules_of(self.game).free_choices:
            return self.people.times.seconds_per_turn.value
        return None

    @property
    def busiest(self) -> list[str]:
        """The components that fired, the most frequent first."""
        fired = [card for card in self.impact._cards if card.forks.firings]
        return [card.name for card in sorted(fired, key=lambda card: -card.forks.firings)]

    @property
    def priced_games(self) -> int:
        return max(self.sizes.each(1 / 4), 2)

    def policy(self, name: str) -> Policy:
        """A policy that a result names."""
        seated = (policy for policy in self.cast.table if policy.name == name)
        return next(seated, None) or resolve(self.game, name)

    def gather(self) -> None:
        pool, sizes, match, game = self.pool, self.sizes, self.match, self.game
        self.matches = self._every_player_count()
        others = [other for other in self.matches.values() if other is not match]
        each, logged = sizes.each(1 / 2, len(others)), sizes.each(1 / 10)
        self.stage("seats", (sizes.games + logged) * effort([match]) + each * effort(others))
        own = self._play_own_games()
        for players, other in self.matches.items():
            self.tallies[players] = own if other is match else tally_of(pool, other, each)
        self._assign_traits()
        self.course = course(match, logged, pool, sizes.events)
        branches = 3 * sum(each.copies > 0 for each in components_of(game)) + 4
        impact = ImpactPlan(
            game, match.policies, sizes.each(1 / 4, branches, 4), match.seed, options=match.options
        )
        skill = self._skill_plan()
        self.stage("cards and skill", impact.work + skill.work)
        self.impact = impact.run(pool, self.metric)
        self.skill = skill.run(pool, self.metric)
        self._play_mixed_tables()
        self.strength = self.cast.strength(sizes.each(1 / 2), match.seed, pool, match.options)
        self.stage("prices")
        self._price()

    def add_playtests(self, logs: Sequence[PlaytestLog]) -> None:
        def bot_for(game: Game) -> Policy:
            retrainer, strongest = self.cast.retrainer, self.strongest or self.cast.table[0]
            if retrainer and strongest is retrainer.bot and game.players != self.game.players:
                return retrainer.for_games([game], self.pool)[0]
            return strongest

        self.people = people_beside_bot(logs, self.match, bot_for, self.sizes.games, self.pool)

    def test(self, claims: list[Claim]) -> list[ClaimOutcome]:
        self.stage("which findings hold")
        swaps = [resolve(self.game, each) for each in self._ladder(SMALL_SEARCH)]
        changes, refused = changes_to(self.match, self.cast, self.strongest, swaps, self.pool)
        self.left_out |= refused
        self.changes = self._sized(changes)
        if drawn := drawn_change(self.match, self.sizes.games):
            self.changes[drawn] = self.sizes.games
        return put_to_the_test(claims, self.changes, self.pool)

    def steps(self, draws: Draws) -> dict[Parameter, Sequence[float]]:
        """The draws of each parameter of everybody who plays in this report."""
        names = [*rules_of(self.game).ladder, *rules_of(self.game).tactics]
        mixed = [policy for match, _ in self.lineups.values() for policy in match.policies]
        seated = [*self.match.policies, *mixed, *(resolve(self.game, name) for name in names)]
        return {
            Parameter(each.who, name, each.in_words(name)): steps
            for each in draws.among(seated)
            for name, steps in each.steps(draws.count).items()
        }

    def stage(self, subject: str, work: int = 0) -> None:
        progress = self.pool.progress
        progress.label = f"Report, {STAGES.index(subject) + 1} of {len(STAGES)}: {subject}"
        progress.done, progress.total = 0, work

    def _play_own_games(self) -> Tally:
        match, traits = self.match, list(self.match.columns.traits)
        of_scores = bool(match.columns.scoring)

        def task(chunk: range, stop: StopSignal) -> tuple[Tally, dict[int, int], list[TraitTally]]:
            rows = match.play(chunk, stop=stop)
            lengths, places = np.unique(rows["turns"], return_index=True)
            firsts = dict(zip(lengths.tolist(), rows.games[places].tolist(), strict=True))
            return (
                Tally.of(rows),
                firsts,
                [TraitTally.of([rows], name, of_scores) for name in traits],
            )

        confidence = match.options.confidence
        total = Tally(match.columns, confidence=confidence)
        self.traits = {
            name: (total, TraitTally(name, of_scores, confidence=confidence)) for name in traits
        }
        for tally, firsts, parts in play(self.pool, task, self.sizes.games, [match]):
            total.add(tally)
            self.first_of_length = firsts | self.first_of_length
            for part in parts:
                self.traits[part.trait][1].add(part)
        self.metric = PayoffMetric.of(total)
        return total

    def _assign_traits(self) -> None:
        retrainer, game = self.cast.retrainer, self.game
        for trait in (name for name in self.traits if is_assignable(game, name)):
            tables, seated = tables_for(game, trait), self.cast.table
            if retrainer and self.cast.plays_itself:
                self.trait_players[trait] = player_for(tables, retrainer, self.pool)
                seated = [self.trait_players[trait]] * game.players
            matches = [self.match.variant(table, seated) for table in tables]
            tally, grouped = play_grouped(self.pool, matches, [trait], self.sizes.games)
            self.traits[trait] = tally, grouped[trait]

    def _every_player_count(self) -> dict[int, Match]:
        games: list[Game] = []
        for players in sizes_with_its_aim(self.game):
            if players != self.game.players and self.provenance.no_verdict_reason:
                self.left_out["Other numbers of players"] = f"{self.provenance.no_verdict_reason}."
            elif players != self.game.players:
                games += filter(
                    None, [self._for(players, f"{players} player{'s' * (players > 1)}")]
                )
        tables = zip(games, self.cast.tables_for(games, self.pool), strict=True)
        matches = [self.match, *(self.match.variant(game, table) for game, table in tables)]
        return dict(sorted((match.game.players, match) for match in matches))

    def _play_mixed_tables(self) -> None:
        lineups = rules_of(self.game).lineups
        games = self.sizes.each(1 / 10, len(lineups), 1)
        for title, names in lineups.items():
            if game := self._for(len(names), title):
                policies = {name: resolve(game, name) for name in names}
                lineup = [policies[name] for name in names]
                groups = {
                    name: [
                        s for n in range(len(names)) if names[n] == name for s in rotated(lineup, n)
                    ]
                    for name in policies
                }
                rotation = Rotation(game, groups, self.match.seed, self.match.options)
                self.pool.progress.total += games * rotation.effort
                match = self.match.variant(game, lineup)
                self.lineups[title] = match, rotation.run(self.pool, games)

    def _price(self) -> None:
        retrainer, game, seed, games = (
            self.cast.retrainer,
            self.game,
            self.match.seed,
            self.priced_games,
        )
        if (
            not (retrainer and retrainer.adapts and card_taking_of(game).titles)
            or self.tally.is_cut_off
        ):
            return
        try:
            cards = cards_to_judge(game)
        except InputError as error:
            self.left_out["The prices of cards"] = str(error)
            return
        if len(cards) > MOST_PRICED:
            arena = BotTable(game, retrainer.bot, seed, self.pool, self.match.options)
            taken = arena.copies_taken(arena.free_player, min(games, 2000))
            ranked = sorted(cards, key=lambda card: (taken[card] > 0).mean())
            between = ranked[OF_THEM_SELDOM_TAKEN : OF_THEM_SELDOM_TAKEN - MOST_PRICED]
            cards = [card for card in cards if card not in between]
            self.left_out[f"The prices of {len(between):,} cards"] = (
                "Only those that are taken most and least were priced. `gameworks price` does all."
            )
        found = worths(
            [Offer(card, game) for card in cards],
            retrainer,
            games,
            seed,
            self.pool,
            self.match.options,
        )
        doubted = [each for each in found if each.is_flagged] * are_offered(game)
        self.worths = with_second_opinion(
            found, doubted, retrainer, games, seed, self.pool, self.match.options
        )

    def _for(self, players: int, purpose: str) -> Game | None:
        try:
            return self.game.with_settings({"players": players})
        except InputError as error:
            self.left_out[purpose] = str(error)
            return None

    def _ladder(self, search: str) -> list[Any]:
        """The game's ladder, with a smaller search in the place of the full one."""
        if not has_decisions(self.game):
            return []
        if self.cast.plays_itself and not rules_of(self.game).ladder:
            usual = [rules_of(self.game).default_policy]
            return [*dict.fromkeys(["random", *usual]), self.cast.table[0]]
        names = [search if name == "search" else name for name in _usual_ladder(self.game)]
        quick = [name for name in names if not playouts(resolve(self.game, name))]
        if self.sizes.search_work or quick == names:
            return names
        self.left_out["Searching bots"] = "They need more games than this, or shorter ones."
        return quick

    def _skill_plan(self) -> SkillPlan:
        game, sizes = self.game, self.sizes
        usual = resolve(game, None)
        own = self.cast.table[0] if self.provenance.alike else usual
        # Left to itself, the plan studies the decisions of the best quick bot, or of a search.
        may_choose = own.name == usual.name and (sizes.search_work or usual.name != "random")
        ladder = {resolve(game, each).name: each for each in self._ladder(QUICK_SEARCH)}
        return SkillPlan(
            game,
            None if may_choose else own,
            sizes.each(1 / 5, game.players * (len(game.decisions) + 4), 2),
            self.match.seed,
            ladder=list(ladder.values()),
            search_work=sizes.search_work,
            options=self.match.options,
        )

    def _sized(self, changes: list[Change]) -> dict[Change, int]:
        usual, sized = self.sizes.each(1 / 4, len(changes)), {}
        for change in changes:
            times_slower = effort([change.match]) // effort([self.match])
            if times_slower <= 1 or not any(map(playouts, change.match.policies)):
                sized[change] = self.sizes.each(3 / 4) if change.retrainer else usual
            elif (games := self.sizes.search_work // 2 // times_slower) >= FEWEST_SEARCHED:
                sized[change] = min(games, usual)
            else:
                self.left_out[change.words.capitalize()] = "It needs more games than this."
        return sized
