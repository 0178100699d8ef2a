"""Plays on from redrawn piles, as search will."""

import copy
import random

from gameworks.checks.result import MistakeError
from gameworks.checks.scenario import Scenario
from gameworks.engine.elaboration.rules import declared
from gameworks.engine.game import Game, rules_of
from gameworks.engine.user_code.loading import describe
from gameworks.kit.streams import Rng

MOST_GAMES, STEPS = 40, 600


def check_imagined_games(game: Game, seed: int) -> None:
    rules = rules_of(game)
    if rules.legal is None or rules.resample in (None, declared(rules).resample):
        return
    lots, rng, steps = random.Random(seed), Rng(), 0
    for _ in range(MOST_GAMES):
        if steps >= STEPS:
            return
        real = Scenario(game, lots.randrange(2**64))
        for _ in range(lots.randrange(2) * lots.randrange(8)):
            real.choose(*lots.sample(real.legal, min(len(real.legal), 1)))
        if not real.asked:
            continue
        imagined = copy.copy(real)
        rules.resample(imagined.state, imagined.state.seat, rng)
        try:
            while steps < STEPS and imagined.asked:
                imagined.choose(lots.choice(imagined.legal))
                steps += 1
        except Exception as error:
            raise MistakeError(
                "a redrawn game that cannot be played",
                f"{describe(error)}\nThe cards that seat {real.state.seat} cannot see were dealt "
                "again, as search deals them. If some cannot be where it put them, give the Rules "
                "`consistent` to rule such deals out.",
            ) from error
