"""A bot's `prepare` runs where the bot is pickled, and never where it is unpickled."""

import pickle
from dataclasses import replace

import pytest

import gameworks as gw
from gameworks import kit
from gameworks.analysis.shared.cycles import Cycle
from gameworks.games import pig
from gameworks.runs import pickling
from gameworks.runs.arguments import match_of


class Limit(kit.Record):
    points: int


def hold_at_limit(observation, legal, rng, limit):
    return pig.Action.ROLL if observation.total < limit.points else pig.Action.HOLD


def test_prepare_reads_the_senders_file_for_every_game_that_is_sent(tmp_path):
    file = tmp_path / "limit.txt"

    def prepare(parameters, settings):
        limit = Limit()
        limit.points = int(file.read_text())
        return limit

    file.write_text("15")
    bots = {"hold": kit.Bot(hold_at_limit, pig.Nerve, prepare)}
    game = gw.game(replace(pig.GAME, name="limited_pig", bots=bots), 2)
    first = match_of(game, "hold", 1, compiled=False)
    cycle = Cycle([first, first.variant(game.with_settings({"goal": 50}))])
    expected, sent = cycle.play(range(10)), pickling.dumps(cycle, [game])

    file.write_text("2")
    received = pickle.loads(sent)
    assert (received.play(range(10)).values == expected.values).all()
    unprepared = received.tables[0].variant(received.game.with_settings({"goal": 60}))
    with pytest.raises(gw.InputError, match="prepare"):
        unprepared.play(range(1))
