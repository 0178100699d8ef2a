"""The checks themselves, in the order in which they are safe to run."""

import shlex
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import cached_property
from typing import Any

import numpy as np

from gameworks.checks import probe, secrets, unreached
from gameworks.checks.determinized_games import check_determinized_games
from gameworks.checks.diagnosis import explain, explain_pitfall
from gameworks.checks.frames import check_frames
from gameworks.checks.result import Check, Mistake, MistakeError
from gameworks.checks.watchdog import watchdog
from gameworks.compiler.entry_points import compiling_is_on
from gameworks.engine.deck_size import deck_size
from gameworks.engine.game import (
    Game,
    as_game,
    changed_settings,
    given_players,
    layout_of,
    name_as_typed,
    rules_of,
    without_position,
)
from gameworks.engine.game_slots import StopSignal
from gameworks.engine.match import Match
from gameworks.engine.narration import last_lines, partial_replay
from gameworks.engine.replay import replay
from gameworks.engine.rows import Rows, join
from gameworks.engine.state_layout import job_entry_point
from gameworks.engine.user_code.loading import describe_error
from gameworks.files.errors import (
    CompileError,
    IllegalActionError,
    InputError,
    PlayError,
)
from gameworks.kit.pitfalls import PitfallError
from gameworks.kit.settings import MAX_TURNS
from gameworks.kit.state import TRUNCATED
from gameworks.policies.lookup import policies_by_seat
from gameworks.runs.arguments import checked_int, seed_or_random
from gameworks.runs.provenance import as_typed

DEFAULT_GAMES = 5_000
MAX_GAMES = 10_000_000
PLAIN_STEPS = 400
"""Plain Python is slow, so it plays about this many decisions and turns per player count."""
PROBED_STEPS = 150
"""The tests for leaks are slower still there, so they leave the rest of a game to compiled code."""
STEPS_PER_GAME = 20_000
ENDLESS_GAME_FACTOR = 20
"""A truncated game gets this many times the turns before it is called endless."""
SECONDS_PER_CHUNK = 3.0
CHUNK = 100
SEARCHED_GAMES = 10

NO_TURNS = (
    "Call kit.begin_turn(state, seat) at the start of each turn. A game's length, the headings of "
    "a replay and max_turns all count those calls."
)
NO_END = "a game that does not end"
NOT_REPEATABLE = "a result that changes between runs"


def check(
    game: Any, games: int = DEFAULT_GAMES, seed: int | None = None, *, policy: Any = None
) -> Check:
    """Play a game at random, with each number of players, and name the first mistake found.

    If the game was given a number of players, only that number is played.
    `policy`, one for all seats or a list with one for each, is then checked at the game's table.
    With no mistake, it lists what play never reached.
    """
    game, seed = without_position(as_game(game)), seed_or_random(seed)
    games = checked_int("games", games, 1, MAX_GAMES)
    variants = [game] if given_players(game) else [game, *_other_player_counts(game)]
    largest = max(variants, key=lambda variant: variant.players)
    counts = ", ".join(map(str, sorted(variant.players for variant in variants)))
    noun = "player" if counts == "1" else "players"
    played = f"Played {games:,} random games each with {counts} {noun}"
    checks = [
        PlayerCountChecks(variant, seed, "random", variant is largest) for variant in variants
    ]
    if policy is not None:
        checks.append(PlayerCountChecks(game, seed, policy))
        played += f", and tried {' and '.join(checks[-1].names)}"
    if deck := deck_size(game):
        played = f"The deck has {deck}. {played}"
    unreached.forget_marks()
    for each_check in checks:
        if mistake := each_check.first_mistake(games):
            return Check(game.title, seed, "", [mistake])
    missed = list(unreached.unused_words(game))
    if compiling_is_on():  # plain Python plays too few games to tell
        missed += unreached.unreached_in_play(game, largest.players)
    return Check(game.title, seed, played, [], missed)


def _other_player_counts(game: Game) -> list[Game]:
    counts = list(rules_of(game).players)
    variants = []
    for players in counts if len(counts) <= 6 else [*counts[:4], counts[-1]]:
        try:
            if players != game.players:
                variants.append(game.with_settings({"players": players}))
        except InputError:  # a setting with a value for each seat fits only one number of players
            continue
    return variants


class PlayerCountChecks:
    """The checks for one number of players.

    A short check compiles no more than an analysis would, so it tests for leaks in plain Python
    only. It also allows two things that results report anyway: truncated games, and a missing
    `resample`.
    """

    def __init__(
        self,
        game: Game,
        seed: int,
        policy: Any,
        checks_secrets: bool = False,
        is_short: bool = False,
    ) -> None:
        self.original, self.seed = game, seed
        self.checks_secrets, self.is_short = checks_secrets, is_short
        self.policies = policies_by_seat(game, policy)
        self.names = list(dict.fromkeys(seated.name for seated in self.policies))
        values = game.settings.flat()
        values["max_steps"] = min(values["max_steps"], STEPS_PER_GAME)
        self.game = Game(probe.probed(rules_of(game)), game.players, values, name_as_typed(game))
        self.plain = self.match(self.game, False)
        self.compiled = self.match(game.with_settings(values) if is_short else self.game, True)

    def match(self, game: Game, compiled: bool) -> Match:
        return Match(game, self.policies, self.seed, compiled)

    def first_mistake(self, games: int) -> Mistake | None:
        try:
            self.run(games)
        except MistakeError as found:
            command = "" if found.game is None else self.command(found.game)
            players = self.game.players
            return Mistake(found.kind, found.detail, players, found.game, found.story, command)
        return None

    def run(self, games: int) -> None:
        try:
            layout_of(self.original).refresh()
            if any(player.composite for seat in self.plain.lineup for player in seat):
                # A search is far too slow in plain Python, and under the tests for leaks.
                self.match(self.original, True).play(range(min(games, SEARCHED_GAMES)))
                return
            self.probe_plain(games)
            plain = self.play_plain(games)
            again = self.play_plain(len(plain), backwards=True)
            self.compare(plain, again, NOT_REPEATABLE)
            rows = self.play_compiled(range(games))
            self.compare(plain, rows, "a result that differs between compiled and plain Python")
            self.compare(rows, self.play_compiled(range(games)), NOT_REPEATABLE)
            if not self.is_short:
                self.check_endings(rows)
            if self.checks_secrets:
                secrets.check_observation(self.original)
                if rules_of(self.original).resample or not self.is_short:
                    secrets.check_resample(self.original, self.seed)
                check_frames(self.original, self.seed)
                check_determinized_games(self.original, self.seed)
            if rows["decisions"].any() and not rows["turns"].any():
                raise MistakeError("a game with decisions and no turns", NO_TURNS)
            self.replay_ending(0)
        except PlayError as error:
            raise self.diagnose(error) from error
        except PitfallError as pitfall:
            raise MistakeError(*explain_pitfall(pitfall)) from pitfall
        except CompileError as error:
            raise MistakeError("a rule that cannot be compiled", str(error)) from error
        except IllegalActionError as error:
            raise MistakeError("an illegal action", str(error)) from error

    def probe_plain(self, games: int) -> None:
        match, steps = self.with_step_limit(self.game, PROBED_STEPS), 0
        with watchdog():
            for index in range(games):
                row = match.play([index])
                steps += row["decisions"][0] + row["turns"][0] + 1
                if steps >= PLAIN_STEPS or row["outcome"][0] == TRUNCATED:
                    break

    def play_plain(self, games: int, backwards: bool = False) -> Rows:
        parts: list[Rows] = []
        steps = 0
        with watchdog():
            for index in reversed(range(games)) if backwards else range(games):
                parts.append(self.short_plain_match.play([index]))
                steps += parts[-1]["decisions"][0] + parts[-1]["turns"][0] + 1
                if steps >= PLAIN_STEPS and len(parts) >= 2 and not backwards:
                    break
        return join(parts[::-1] if backwards else parts)

    @cached_property
    def short_plain_match(self) -> Match:
        """Has a low step limit. Compiled code finds an endless turn far sooner."""
        return self.with_step_limit(self.original, 5 * PLAIN_STEPS)

    def with_step_limit(self, game: Game, steps: int) -> Match:
        limit = min(game.settings.max_steps, steps)
        return self.match(game.with_settings({"max_steps": limit}), False)

    def play_compiled(self, games: range, match: Match | None = None) -> Rows:
        match = match or self.compiled
        match.lineup  # noqa: B018 (compiles, before the clock starts)
        if not match.compiled:
            with watchdog():
                return match.play(games)
        job_entry_point(True)
        return join(
            [
                self.play_with_timeout(match, games[at : at + CHUNK])
                for at in range(0, len(games), CHUNK)
            ]
        )

    def play_with_timeout(self, match: Match, games: range) -> Rows:
        """A compiled loop cannot be interrupted, so it gets a thread that can be abandoned."""
        stop = StopSignal()
        rows = _in_background(lambda: match.play(games, stop=stop))
        while True:
            current = stop.current_game()
            try:
                return rows.result(SECONDS_PER_CHUNK)
            except TimeoutError:
                if current is not None and current == stop.current_game():
                    with watchdog():
                        self.match(match.game, False).play([current])

    def compare(self, first: Rows, second: Rows, kind: str) -> None:
        differs = first.values != second.values[:, : len(first)]
        for index in np.flatnonzero(differs.any(axis=0) & (first["outcome"] != TRUNCATED))[:1]:
            column = int(np.flatnonzero(differs[:, index])[0])
            values = f"{first.values[column, index]} and then {second.values[column, index]}"
            hint = (
                "Take all chance from state.chance, or a policy's rng, and keep all memory in the "
                "state."
                if kind == NOT_REPEATABLE
                else "Look for arithmetic past 64 bits, chance that is not from state.chance, "
                "a loop over a set (its order varies, so loop over sorted(...) of it), "
                "or a global that changes: compiled code keeps its first value."
            )
            detail = f"The same game gave {first.columns.names[column]} = {values}. {hint}"
            raise MistakeError(kind, detail, int(index), self.replay_ending(int(index)))

    def check_endings(self, rows: Rows) -> None:
        settings = self.original.settings
        longer = {
            "max_turns": min(ENDLESS_GAME_FACTOR * settings.max_turns, MAX_TURNS),
            "max_steps": settings.max_steps,
        }
        longer_match = self.match(self.game.with_settings(longer), True)
        for index in rows.games[rows["outcome"] == TRUNCATED][:20].tolist():
            row = self.play_compiled(range(index, index + 1), longer_match)
            if row["outcome"][0] != TRUNCATED:
                continue
            turns = int(row["turns"][0])
            detail = f"It was still going after {turns:,} turns."
            if turns < longer["max_turns"]:
                detail = f"It used up max_steps ({settings.max_steps:,}) in turn {turns:,}."
            raise MistakeError(
                NO_END,
                f"{detail} Check that win() can be reached.",
                index,
                self.replay_ending(index),
            )

    def replay_ending(self, index: int) -> str:
        match = self.compiled if self.compiled._lineup else self.plain
        try:
            with watchdog():
                told = replay(match, index)
                if drawing := rules_of(self.game).drawing:
                    for turn in told.turns:
                        drawing.scene(told.moments.state(turn.end))
                return last_lines(told.turns)
        except PlayError:
            raise
        except Exception as error:
            raise MistakeError("a replay that cannot be told", describe_error(error)) from error

    def command(self, index: int) -> str:
        game = self.original
        words = [
            "gameworks",
            "replay",
            name_as_typed(game),
            str(index),
            "--players",
            str(game.players),
        ]
        for key, value in changed_settings(game).items():
            words += ["--set", f"{key}={as_typed(value)}"]
        for seated in self.policies if self.names[1:] else self.policies[:1]:
            words += ["--policy", seated.name]
        return shlex.join([*words, "--seed", str(self.seed), "--plain"])

    def diagnose(self, error: PlayError) -> MistakeError:
        """Play the failed game once more, in plain Python and with a log."""
        try:
            with watchdog():
                self.plain.play_logged([error.game])
        except PlayError as again:
            error = again
        lead_up = partial_replay(self.game, error.entries) if error.entries else ""
        return MistakeError(*explain(self.game, error), error.game, lead_up)


def _in_background(work: Callable[[], Rows]) -> Future[Rows]:
    future: Future[Rows] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
