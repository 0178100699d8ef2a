"""`gw.balance`: the smallest set of edits after which no option, faction or seat stands out."""

import time
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import Any

from gameworks.analysis.balancing.edits import Limits, Values
from gameworks.analysis.balancing.faults import Fault
from gameworks.analysis.balancing.finding_faults import USUAL_MARGIN, WORK, find_faults
from gameworks.analysis.balancing.mending import Mender, Remedy, adaptable_bot
from gameworks.analysis.balancing.result import Balance, Confirmation
from gameworks.analysis.bots.opponents import Tester
from gameworks.analysis.bots.retrainer import Reply, Retrainer, strongest_player
from gameworks.analysis.choices.judging import MAX_GAMES, USUAL_GAMES
from gameworks.analysis.shared import measures
from gameworks.analysis.shared.time_limit import Speed, TimeLimit
from gameworks.analysis.tournaments import has_decisions
from gameworks.analysis.tuning.targets import Target, read_targets
from gameworks.checks.first import checks_rules_first
from gameworks.engine.game import Game, as_game, start_of
from gameworks.engine.match import Match
from gameworks.files.errors import InputError
from gameworks.files.terminal import print_stderr
from gameworks.learning.bot_cache import load_or_train_all
from gameworks.learning.config import TrainingConfig
from gameworks.learning.learned_policy import MIN_DECISIONS, training_for
from gameworks.policies.lookup import resolve
from gameworks.policies.network.policy import NetworkPolicy
from gameworks.runs.arguments import (
    checked_fraction,
    checked_int,
    derive_seed,
    interval_options,
    seed_or_random,
)
from gameworks.runs.pool import OutOfTimeError, Pool
from gameworks.runs.provenance import Provenance

USUAL_MINUTES = 10
ROUNDS = 6
"""An edit can uncover another fault, such as a card that a stronger one had crowded out."""
GAMES_OF_A_FAULT = 10  # at most, times the games that screen the options
MENDING_WORK = 2  # With its forks and a second edit, a fault takes so many times its games.
SEARCH_SHARE = 0.65  # of the time that is left after the first survey
ROUND, FRESH = 30, 40  # see `derive_seed`


@checks_rules_first
def balance(
    game: Any,
    policy: Any = None,
    games: int | None = None,
    seed: int | None = None,
    *,
    minutes: float | None = None,
    lock: Sequence[str] | str | None = None,
    bounds: Any = None,
    targets: Any = None,
    margin: float = USUAL_MARGIN,
    draws: int | None = None,
    confidence: float | None = None,
    workers: int | None = None,
    client: Any = None,
) -> Balance:
    """Find the smallest edits to cells and settings after which nothing stands out.

    `changes` maps each setting to its new value, and `save()` writes edited copies of the sheets.
    It takes up to `minutes`, by default 10. With `games` in their place, the clock plays no part.
    `lock=["cards.hall", "cards.*.points"]` names what must stay, and `bounds={"cards.*.cost":
    (1, 8)}` limits the rest. `targets` are as for `tune`, such as `{"median_turns": (30, 40)}`.
    A seat or a faction stands out if it is surely more than `margin` from an even share.
    """
    options = interval_options(draws, confidence)
    game, seed = as_game(game), seed_or_random(seed)
    if start_of(game):
        raise InputError("balance edits a whole game, and not a position. Give it the game.")
    count = None if games is None else checked_int("games", games, 2, MAX_GAMES)
    clock = TimeLimit(USUAL_MINUTES if minutes is None and count is None else minutes)
    match = Match(game, [resolve(game, "random")] * game.players, seed, options=options)
    wanted = read_targets(targets, measures.names(match.columns)) if targets else []
    limits, margin = Limits(game, lock, bounds), checked_fraction("margin", margin)
    if clock.minutes:
        print_stderr(f"Balancing {game.title}. This takes up to {clock.minutes:g} minutes.")
    with Pool(workers, client, "Balancing") as pool:
        retrainer = Retrainer(game, match.policies[0])  # type: ignore[arg-type]
        if has_decisions(game):
            seconds = clock.seconds_left / 4 if clock.minutes else 0
            retrainer = strongest_player(game, policy, pool, options, training_for(count), seconds)
        match = match.variant(policies=[retrainer.bot] * game.players)
        return _Balancer(match, retrainer, count, clock, limits, wanted, margin, pool).run()


class _Balancer:
    def __init__(
        self,
        match: Match,
        retrainer: Retrainer,
        games: int | None,
        clock: TimeLimit,
        limits: Limits,
        targets: list[Target],
        margin: float,
        pool: Pool,
    ) -> None:
        self._match, self._retrainer, self._clock, self._pool = match, retrainer, clock, pool
        self._limits, self._targets, self._margin = limits, targets, margin
        self._speed = Speed(match, pool)
        self._survey_speed = copy(self._speed)
        self._usual_games = games or USUAL_GAMES // 2
        self._games = self._looked_at = self._games_that_fit(0.08)
        self._decisions = training_for(games)
        self._values: Values = {}
        self._remedies: dict[str, Remedy] = {}
        self._given_up: set[str] = set()

    @property
    def _game(self) -> Game:
        return self._match.game.with_settings(self._values) if self._values else self._match.game

    def run(self) -> Balance:
        found = self._faults(self._match, self._games)
        before = [each.finding for each in found]
        # The search leaves the rest of the time for the fresh bot.
        search = self._clock.first_part(SEARCH_SHARE)
        self._pool.deadline = search.deadline
        with suppress(OutOfTimeError, KeyboardInterrupt):
            self._search(found, search)
        self._pool.deadline = self._clock.deadline
        confirmation = Confirmation(before, None if self._values else before)
        if self._values:
            with suppress(OutOfTimeError, KeyboardInterrupt):
                self._confirm(confirmation)
        game, remedies = self._match.game, list(self._remedies.values())
        provenance, caveat = Provenance.of(self._match), self._retrainer.caveat
        return Balance(provenance, self._games, game, self._values, remedies, confirmation, caveat)

    def _faults(self, match: Match, games: int) -> list[Fault]:
        began, self._looked_at = time.monotonic(), games
        found = find_faults(match, games, self._pool, self._targets, self._margin)
        # A moment of play may have been slow, and it says nothing of the time that forks take.
        self._survey_speed.games_a_second = WORK * games / (time.monotonic() - began)
        return found

    def _games_that_fit(self, share: float) -> int:
        return self._clock.games(self._survey_speed, share / WORK, self._usual_games)

    def _trainer(self, match: Match, share: float) -> Retrainer:
        """Of the match's bot, for this share of the time that is left."""
        further = self._clock.decisions(self._speed, share, self._decisions // 8)
        return Retrainer(self._match.game, match.policies[0], max(further, MIN_DECISIONS))  # type: ignore[arg-type]

    def _search(self, faults: list[Fault], clock: TimeLimit) -> None:
        """After each round of edits, the bot trains on the edited game and looks again."""
        match = self._match
        for _ in range(ROUNDS):
            if not (faults := self._worth_a_try(faults)):
                if (more := self._games_that_fit(0.25)) < 2 * self._looked_at:
                    return
                faults = self._faults(match, more)
                continue
            made = dict(self._values)
            match = self._mend(faults, match.variant(seed=derive_seed(match.seed, ROUND)), clock)
            if made != self._values:
                (bot,) = self._trainer(match, 0.04).trained_on([[self._game]], self._pool)
                match = match.variant(policies=[bot] * match.game.players)
                faults = self._faults(match, self._games_that_fit(0.1))

    def _worth_a_try(self, faults: list[Fault]) -> list[Fault]:
        """If a strong option cannot be mended, all the others are not raised to its level."""
        failed = self._given_up & self._remedies.keys()
        if any(each.weakens_others and each.finding.subject in failed for each in faults):
            faults = [each for each in faults if not each.is_weak_option]
        return [each for each in faults if each.finding.subject not in self._given_up]

    def _mend(self, faults: list[Fault], match: Match, clock: TimeLimit) -> Match:
        """Returns the edited game, with a bot that has trained on such edits."""
        waiting = len(faults)
        if any(each.weakens_others for each in faults):
            faults = [each for each in faults if not each.is_weak_option]
        pool, game, made = self._pool, self._game, dict(self._values)
        bot = adaptable_bot(self._trainer(match, 0.06), game, faults, self._limits, pool)
        match = match.variant(game, [bot] * game.players)
        for done, fault in enumerate(faults):
            share = 1 / MENDING_WORK / (waiting - done + 2)  # two parts are for the next round
            games = clock.games(self._speed, share, GAMES_OF_A_FAULT * self._usual_games)
            pool.progress.label = f"Balancing ({fault.finding.headline.rstrip('.')})"
            mender = Mender(fault, match, games, pool, self._limits, self._targets)
            if not mender.is_gone:
                self._keep(mender.mend())
                match = match.variant(self._game)
            elif made == self._values:
                self._given_up.add(fault.finding.subject)
        return match

    def _keep(self, remedy: Remedy) -> None:
        """A fault that is mended in two rounds is told once."""
        subject = remedy.fault.finding.subject
        first = self._remedies.setdefault(subject, remedy)
        if remedy.values:
            values = first.values | remedy.values
            self._remedies[subject] = replace(first, after=remedy.after, values=values)
            self._values |= remedy.values
        else:
            self._given_up.add(subject)

    def _confirm(self, confirmation: Confirmation) -> None:
        """By a bot that starts from nothing on the edited game, so had no part in the search."""
        game, pool, bot = self._game, self._pool, self._retrainer.bot
        seed = derive_seed(self._match.seed, FRESH)
        pool.progress.label = "Balancing: a fresh bot checks the edits"
        if isinstance(bot, NetworkPolicy):
            decisions = max(
                self._clock.decisions(self._speed, 0.55, self._decisions), MIN_DECISIONS
            )
            config = TrainingConfig(game, seed % 10**9, decisions, fallback=bot._fallback)
            bot = NetworkPolicy(bot.name, load_or_train_all([config], pool)[0], bot._fallback)
            confirmation.decisions = decisions
        match = self._match.variant(game, [bot] * game.players, seed)
        games = self._games_that_fit(0.35)  # a fresh bot can take twice as long
        confirmation.left = [each.finding for each in self._faults(match, games)]
        if isinstance(bot, NetworkPolicy) and game.players > 1:
            (reply,) = Retrainer(game, bot).replies([Reply(game, bot)], pool)
            tester = Tester(game, reply, seed, pool, match.options)
            confirmation.reply = tester.compare(reply, bot, max(games // game.players, 2))
