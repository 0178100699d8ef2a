"""Rounds of self-play, each followed by steps of learning.

The work is cut into a fixed number of shards, whatever the workers, so that a seed and a number of
decisions always give the same bot.
"""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from gameworks.compiler.entry_points import Entry, compiling_is_on
from gameworks.compiler.vectors import WIDTH
from gameworks.engine.draws import NO_DRAWS
from gameworks.engine.game import Game, has_secrets, rules_of
from gameworks.engine.match import Match
from gameworks.engine.rows import Rows
from gameworks.engine.seating import Player
from gameworks.files.errors import InputError
from gameworks.kit.records import address_of, dtype_of
from gameworks.learning import gradients
from gameworks.learning.course import Course
from gameworks.learning.gradients import Lesson, Step
from gameworks.learning.survey import survey
from gameworks.policies.base import Policy
from gameworks.policies.network.cells import signature
from gameworks.policies.network.encoding import Encoding
from gameworks.policies.network.policy import seat_network
from gameworks.policies.network.records import (
    FIRST_BIAS,
    HEADING_BYTES,
    HIDDEN,
    VALUES,
    Heading,
    Recorder,
    Term,
)
from gameworks.policies.network.weights import Weights, zero_vectors
from gameworks.policies.steering.orders import Helm
from gameworks.policies.steering.takes import takes_of
from gameworks.runs.arguments import other_seed

SHARDS = 4
ROUND_GAMES, SHORTEST_ROUND, ROUND = 256, 4096, 32_768
"""A round has about so many games, within these numbers of decisions. Learning for long from one
round makes a bot that bluffs go round in circles."""
BATCH = 1024
SHARD_BYTES = 1 << 26
MOST_GAMES = 65_536  # of one shard in a round

RATE = 0.005
"""For the longest rounds. Short ones are noisier, and get less."""
LONG_GAME = 20  # decisions of one seat
FORGETTING = 0.1, 0.4
"""1 − λ, at the start and at the end; less in a long game. Returns first span whole games, so that
the bot learns to invest; they shorten as its values improve."""
MIXING = 0.5, 0.05
"""The bonus for mixing moves over a whole game, in standard deviations of the payoff."""
SHARPENING, SHARPENED_FROM = 4, 0.5
"""A fresh bot's scores lag behind what it knows. They are multiplied, by degrees, while it can
still learn to mix again where that pays."""
AVERAGED_FROM = 0.8
"""The bot is the mean of its selves from here on, which lies inside what circling is left."""
CURIOSITY = 0.1
"""How often it tries a card that has changed, at the start. By halfway it has stopped."""
INITIAL = 0.5  # the spread of the first layer's sums

TRAINING = 11  # see `other_seed`


def payoffs(game: Game, rows: Rows) -> Any:
    """What each seat plays for, with a line for each game. More is better."""
    rules = rules_of(game)
    if rules.aim != "score":
        return rows.wins
    scores = np.stack([rows[f"score_{seat}"] for seat in range(game.players)], axis=1)
    return scores * (-1.0 if rules.low_score_leads else 1.0)


def _taking(game: Game, cards: Sequence[str]) -> Any:
    """For each kind of decision and action, whether it takes one of these cards."""
    takes = takes_of(game)
    return np.isin(takes.card_of, [takes.cards.index(card) for card in cards])


class Shard(Policy):
    """The network, keeping its decisions; and the gradients from them."""

    name = "learned"

    def __init__(self, trainer: "Trainer", number: int) -> None:
        self.trainer, self.number, players = trainer, number, trainer.game.players
        room = 4 * ROUND // SHARDS
        self.memory, self.samples = np.empty(SHARD_BYTES // 8, np.int64), np.empty(room, np.int64)
        self.values, self.gradients = (
            np.empty((room, players)),
            zero_vectors(trainer.encoding.vectors),
        )
        self.recorder, self.lesson = recorder, lesson = Recorder(), Lesson()
        recorder.end, recorder.room = self.memory.ctypes.data + SHARD_BYTES, room
        recorder.samples = lesson.samples = self.samples.ctypes.data
        recorder.values = lesson.values = self.values.ctypes.data
        recorder.curious = trainer.curious.ctypes.data
        lesson.players, lesson.own_turns_only = players, trainer.has_secrets
        lesson.weights, lesson.transposed = trainer.step.weights, trainer.step.transposed
        lesson.gradients, lesson.touched = self.gradients.ctypes.data, trainer.step.touched
        self.lots = np.random.default_rng([trainer.seed, number])
        seed = other_seed(trainer.seed, TRAINING + number)
        self.matches = [
            Match(game, table, seed, draws=NO_DRAWS)
            for game in trainer.course.variants or [trainer.game]
            for table in self._tables(game)
        ]
        self.games = 0
        self.results: Any = None

    def _tables(self, game: Game) -> list[list[Policy]]:
        orders, rival, seats = self.trainer.course.orders, self.trainer.rival, range(game.players)
        learner = Helm(game, self).under(orders) if orders else self
        if rival is None:
            return [[learner] * game.players]
        return [[learner if n == seat else rival for n in seats] for seat in seats]

    def _seat(self, game: Game, compiled: bool) -> Sequence[Player]:
        network = self.trainer.encoding.network(self.trainer.vectors)
        network.recorder = address_of(self.recorder)
        return seat_network(game, self.name, network, self, self.trainer.course.others, compiled)

    def play(self, games: int) -> None:
        match = self.matches[(self.trainer.rounds * SHARDS + self.number) % len(self.matches)]
        self.recorder.free, self.recorder.count = self.memory.ctypes.data, 0
        rows = match.play(range(self.games, self.games + games))
        self.games, self.results = self.games + games, payoffs(match.game, rows)
        self.lesson.count = self.recorder.count

    def look_back(self) -> None:
        zero, unit = self.trainer.payoff
        self.results = np.ascontiguousarray((self.results - zero) / unit)
        self.order = self.lots.permutation(self.lesson.count)
        self.lesson.payoffs, self.lesson.order = self.results.ctypes.data, self.order.ctypes.data
        self.trainer.look_back(self.lesson)

    def learn(self, part: int, parts: int) -> None:
        lesson = self.lesson
        lesson.start, lesson.stop = (lesson.count * n // parts for n in (part, part + 1))
        self.trainer.learn(lesson)


class Trainer:
    """With a `rival`, the network learns in one seat at a time, at a table of that policy."""

    def __init__(self, course: Course, workers: int = 1) -> None:
        game, seed, start = course.game, course.seed, course.start
        if not len(game.actions):
            raise InputError(f"{game.name} has no decisions, so a bot has nothing to learn.")
        self.course, self.game, self.seed, self.rival = course, game, seed, course.rival
        self.rounds = self.decisions = 0
        self.payoff = (0.0, 0.0)
        self.has_secrets = has_secrets(game)
        seen, before = survey(game, seed), start and start.description
        known = {group.partition(" of seat ")[0] for group in before.labels} if before else set()
        self.usual = {name: value for name, value in seen.usual.items() if name not in known}
        self.usual |= before.usual if before else {}
        self.masks = before.masks if before else seen.masks
        self.encoding = Encoding(game, self.usual, self.masks)
        self.vectors = start.laid_out(self.encoding) if start else self._fresh_vectors()
        self._is_fresh = start is None
        self._selves, self._sum_of_selves = 0, zero_vectors(self.encoding.vectors)
        self._make_step()
        compiled = compiling_is_on()
        self.look_back = Entry(gradients.look_back, Lesson, compiled, "the returns of training")
        self.learn = Entry(gradients.learn, Lesson, compiled, "the gradients of training")
        self.take_step = Entry(gradients.take_step, Step, compiled, "the steps of training")
        self.curious = _taking(game, course.curious)
        self.shards = [Shard(self, number) for number in range(SHARDS)]
        for shard in self.shards:
            self.step.gradients[shard.number] = shard.gradients.ctypes.data
        if any([match.needs_python for shard in self.shards for match in shard.matches]):  # noqa: C419
            raise InputError("Training needs compiled policies at the table, and one is in Python.")
        self.workers = min(workers, SHARDS)
        self._threads = ThreadPoolExecutor(max(self.workers - 1, 1), "gameworks")
        self._games, self._sharpened = 8, 1.0 if start else 0.0

    def _fresh_vectors(self) -> Any:
        """A vector that is never switched on stays 0, and is left out of the file."""
        vectors, lots = zero_vectors(self.encoding.vectors), np.random.default_rng(self.seed)
        vectors[HIDDEN:VALUES] = lots.normal(0, WIDTH**-0.5, (WIDTH, WIDTH))
        vectors[FIRST_BIAS] = 0.1
        return vectors

    def _make_step(self) -> None:
        count = self.encoding.vectors
        self._arrays = arrays = {
            "weights": self.vectors,
            "transposed": np.ascontiguousarray(self.vectors[HIDDEN:VALUES].T),
            "touched": np.zeros(count + 8, bool),
            "means": zero_vectors(count),
            "squares": zero_vectors(count),
        }
        self.step = Step()
        self.step.vectors, self.step.shards = count, SHARDS
        for name, values in arrays.items():
            setattr(self.step, name, values.ctypes.data)

    def close(self) -> None:
        self._threads.shutdown()

    def round(self, progress: float, most: int = ROUND) -> None:
        """Play about so many decisions, and learn from them. `progress` runs from 0 to 1."""
        games = max(round(self._games * min(most / ROUND, 1)), 1)
        for shard in self.shards if self.course.curious else ():
            shard.recorder.curiosity = CURIOSITY * max(1 - 2 * progress, 0)
        self._each(lambda shard: shard.play(games))
        self.rounds += 1
        count = sum(shard.lesson.count for shard in self.shards)
        length = min(max(ROUND_GAMES * count / (SHARDS * games), SHORTEST_ROUND), ROUND)
        wanted = games * min(length / max(count, 1), 8)
        filled = max(s.recorder.free - s.memory.ctypes.data for s in self.shards) / SHARD_BYTES
        self._games = int(min(max(min(wanted, games / 2 / max(filled, 1e-9)), 1), MOST_GAMES))
        if not count and games >= MOST_GAMES:
            raise InputError(
                f"No seat of {self.game.name} ever has a choice that a bot could learn."
            )
        if not count:
            return
        self.decisions += count
        self._measure_payoffs()
        if self._is_fresh and self.decisions >= SHORTEST_ROUND:
            self._wake_vectors()
        elif not self._is_fresh:
            self._learn(progress, count, count / (SHARDS * games))

    def _measure_payoffs(self) -> None:
        """Scores get their scale from the first rounds, and keep it."""
        zero, unit = self.payoff
        if rules_of(self.game).aim != "score":
            even = 1 / max(self.game.players, 2)
            self.payoff = even, math.sqrt(even * (1 - even))
        elif self.decisions < 2 * ROUND:
            results = np.concatenate([shard.results for shard in self.shards])
            self.payoff = float(results.mean()), max(float(results.std()), 1.0)
        else:
            self.payoff = zero, unit or 1.0

    def _wake_vectors(self) -> None:
        """Give random values to the trunk's vectors that random play switches on."""
        lots, switched = np.random.default_rng([self.seed, SHARDS]), []
        for shard in self.shards:
            starts = shard.samples[: shard.lesson.count : 8] - shard.memory.ctypes.data
            for start in starts.tolist():
                count = np.ndarray((), dtype_of(Heading), shard.memory, start)["trunk"]
                terms = np.ndarray(int(count), dtype_of(Term), shard.memory, start + HEADING_BYTES)
                switched.append(terms["vector"])
        vectors, counts = np.unique(np.concatenate(switched), return_counts=True)
        spread = INITIAL / math.sqrt(max(counts.sum() / len(switched), 1))
        self.vectors[vectors] = lots.normal(0, spread, (len(vectors), WIDTH))
        self._is_fresh = False

    def _learn(self, progress: float, count: int, per_game: float) -> None:
        seats = 1 if self.rival else self.game.players
        per_seat = max(per_game / seats, 1)
        forgetting = FORGETTING[0] * (FORGETTING[1] / FORGETTING[0]) ** progress
        if not self.has_secrets:  # a return then passes through the decisions of every seat
            forgetting *= min(2 / seats, 1)
        # A short game with secrets is mostly bluff, which short returns and sharpening spoil.
        haste = min(per_seat / LONG_GAME, 1) if self.has_secrets else 1
        for shard in self.shards:
            shard.lesson.trace = 1 - haste * forgetting * min(LONG_GAME / per_seat, 1)
        self._each(Shard.look_back)
        spread = math.sqrt(sum(shard.lesson.squares for shard in self.shards) / count)
        mixing = MIXING[1] + (MIXING[0] - MIXING[1]) * (1 - progress) ** 2
        for shard in self.shards:
            shard.lesson.advantage_scale = 1 / max(spread, 0.1)
            shard.lesson.temperature = mixing / per_seat
        self.step.rate = RATE * math.sqrt(min(count / ROUND, 1)) * (1 - progress)
        self._sharpen(progress, haste)
        parts = max(round(count / BATCH), 1)
        for part in range(parts):
            self._each(lambda shard: shard.learn(part, parts))  # noqa: B023
            self.take_step(self.step)
        if progress >= AVERAGED_FROM:
            self._selves += 1
            self._sum_of_selves += self.vectors

    def _sharpen(self, progress: float, part: float) -> None:
        due = min((progress - SHARPENED_FROM) / (AVERAGED_FROM - SHARPENED_FROM), 1)
        if due > self._sharpened:
            self.vectors[self.encoding.scoring] *= SHARPENING ** (part * (due - self._sharpened))
            self._sharpened = due

    def _each(self, work: Callable[[Shard], None]) -> None:
        def share(worker: int) -> None:
            for shard in self.shards[worker :: self.workers]:
                work(shard)

        helping = [self._threads.submit(share, worker) for worker in range(1, self.workers)]
        try:
            share(0)
        finally:
            for future in helping:
                future.result()

    def weights(self) -> Weights:
        return Weights.of(
            self.encoding,
            self._sum_of_selves / self._selves if self._selves else self.vectors,
            game=self.game.name,
            players=self.game.players,
            seed=self.seed,
            decisions=self.decisions,
            layout=signature(self.game),
            usual=self.usual,
            masks=self.masks,
            payoff=self.payoff,
        )
