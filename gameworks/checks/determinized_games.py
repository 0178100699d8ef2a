"""Checks that a game can go on after its hidden cards are dealt again, as search does."""

import copy
import random
from collections.abc import Callable
from typing import Any

from gameworks.checks.result import MistakeError
from gameworks.checks.scenario import Scenario
from gameworks.engine.expansion.rules import declared_rules, redealing_of
from gameworks.engine.game import Game, rules_of
from gameworks.engine.user_code.loading import describe_error
from gameworks.kit.streams import Rng

MAX_GAMES, STEPS = 40, 600
REAL_STEPS = 200


def check_determinized_games(game: Game, seed: int) -> None:
    rules = rules_of(game)
    if rules.legal is None or rules.resample in (None, declared_rules(rules).resample):
        return
    if (redealing := redealing_of(rules)) and (problem := redealing.problem_for_search()):
        raise MistakeError("a question that a redeal would contradict", problem)
    if rules.consistent:
        _check_real_deals(game, rules.consistent, seed)
    chooser, rng, steps = random.Random(seed), Rng(), 0
    for _ in range(MAX_GAMES):
        if steps >= STEPS:
            return
        real = Scenario(game, chooser.randrange(2**64))
        for _ in range(chooser.randrange(2) * chooser.randrange(8)):
            real.choose(*chooser.sample(real.legal, min(len(real.legal), 1)))
        if not real.asked:
            continue
        determinized = copy.copy(real)
        try:
            rules.resample(determinized.state, determinized.state.seat, rng)
            while steps < STEPS and determinized.asked:
                determinized.choose(chooser.choice(determinized.legal))
                steps += 1
        except Exception as error:
            raise MistakeError(
                "a redrawn game that cannot be played",
                f"{describe_error(error)}\nThe cards that seat {real.state.seat} cannot see were "
                "dealt again, as search deals them. If some cannot be where it put them, give the "
                "Rules `consistent` to rule such deals out.",
            ) from error


def _check_real_deals(game: Game, consistent: Callable[[Any, int], bool], seed: int) -> None:
    rng, scenario = random.Random(seed), Scenario(game, seed)
    for _ in range(REAL_STEPS):
        if not scenario.asked:
            scenario = Scenario(game, rng.randrange(2**64))
            continue
        for seat in range(game.players):
            if not consistent(scenario.state, seat):
                raise MistakeError(
                    "a `consistent` that rules out the real deal",
                    f"In turn {scenario.state.turn} it is False for seat {seat} and the cards as "
                    "they really lie, so search would sample only wrong deals. Clear the evidence "
                    "when it stops being true, as when a seat draws or the cards are dealt again.",
                )
        scenario.choose(rng.choice(scenario.legal))
