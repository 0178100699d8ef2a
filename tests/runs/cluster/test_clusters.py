import json
import os
import signal
import socket
import sys
import threading
import time
from pathlib import Path

import pytest
from distributed import Client, LocalCluster
from pandas.testing import assert_frame_equal

import gameworks as gw
from gameworks import kit
from gameworks.engine.rows import join
from gameworks.runs import pickling
from gameworks.runs.arguments import match_of
from gameworks.runs.cluster import client as clusters
from gameworks.runs.pool import Pool
from tests.runs.samples import BOTS, DIE, RACE, edit, wait_until
from tests.runs.sheet_games import write_duel
from tests.wording import mentions

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
NO_WEB_PAGES = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}


def local_cluster(workers):
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=True,
        scheduler_kwargs=NO_WEB_PAGES,
        **LOOPBACK,
    )


@pytest.fixture(scope="module")
def client():
    """Its workers start in another folder than the tests' files, so they cannot find them."""
    with local_cluster(2) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


def assert_same_rows(client, game, policy, games=300):
    there = gw.simulate(game, policy, games, seed=1, client=client)
    assert_frame_equal(there.table, gw.simulate(game, policy, games, seed=1).table)


def test_the_workers_play_the_local_rows(client):
    def played_by(chunk, stop):
        return os.getpid()

    assert_same_rows(client, "pig", ["hold", "random"], 50_000)
    with Pool(client=client) as pool:
        processes = set(pool.map(played_by, range(100), [match_of("pig", None, 1)]))
    assert processes and processes <= set(client.run(os.getpid).values())


def test_confidence_reaches_the_results_of_games_that_workers_played(client):
    there, here = (
        gw.compare("pig", {"goal": 50}, games=300, seed=1, confidence=0.8, **where)
        for where in ({"client": client}, {})
    )
    assert there.to_dict() == here.to_dict() and "80% interval" in str(there)


@pytest.mark.slow
def test_a_bot_trains_there_as_here_and_its_file_travels(client, home):
    there = gw.train("pig", decisions=20_000, seed=1, out="pig.bot", client=client)
    assert there._weights.digest == gw.train("pig", decisions=20_000, seed=1)._weights.digest
    assert_same_rows(client, "pig", ["pig.bot", "learned:decisions=20000"])
    assert_same_rows(client, "pig", "mcts:budget=16,guide=pig.bot", 20)


@pytest.mark.slow
def test_the_questions_that_train_give_the_same_answers_there(client, monkeypatch):
    monkeypatch.setattr("gameworks.learning.bot_cache.load_cached", lambda _: None)
    bot, cards = "learned:decisions=10000", ["guard", "baron"]
    for ask in (
        lambda **where: gw.price("love_letter", cards[0], None, bot, 100, 1, **where),
        lambda **where: gw.combos("love_letter", cards, bot, 100, 1, **where),
        lambda **where: gw.matchups("blackout", games=100, seed=1, trait="age_rank", **where),
        lambda **where: gw.difficulty(gw.game("pig", 1), [bot], 100, 1, **where),
        lambda **where: gw.sweep(
            "pig", {"goal": [9]}, ["hold", "random"], 99, 1, rotate=True, **where
        ),
    ):
        assert_frame_equal(ask(client=client).table, ask().table)


@pytest.mark.slow
def test_positions_draws_and_measures_travel(client):
    position = gw.simulate("love_letter", "sensible", 5, 1).position(3, turn=4).as_seen_by(0)
    assert_same_rows(client, position, "sensible")
    people = Path(__file__).parents[2] / "games/blackout/calibration/format_2/people.toml"
    assert_same_rows(client, "blackout", gw.policy("human", file=str(people), person="seat_1"))
    own = {"long": lambda table: table.turns > 25, "lead_changes": "lead_changes"}
    for ask in (
        lambda **where: position.as_seen_by(None).action_values("sensible", 100, 1, **where),
        lambda **where: gw.compare(
            "blackout", {"placer_edge": 0}, None, 200, 1, measures=own, draws=10, **where
        ),
    ):
        assert_frame_equal(ask(client=client).table, ask().table)


@pytest.mark.slow
def test_plans_are_sought_there_as_here(client):
    def plans(**where):
        return gw.strategies("love_letter", "sensible", 100, 1, **where).table

    assert_frame_equal(plans(client=client), plans())


def test_what_prepare_read_here_is_what_the_workers_play_with(client, home):
    class Bonus(kit.Record):
        points: int

    class Tables(kit.Record):
        bonus: kit.Link[Bonus]

    class State(kit.State):
        tables: kit.Link[Tables]

    def prepare(settings, players):
        tables, bonus = Tables(), Bonus()
        tables.bonus, bonus.points = bonus, int(kit.read_text(file, 10))
        vars(tables)["kept"] = bonus
        return tables

    def setup(state):
        state.score[0] = state.tables.bonus.points
        kit.best_score_wins(state)

    file = str(home / "bonus.txt")
    Path(file).write_text("2")
    game = gw.game(
        kit.Rules(name="bonus", players=range(2, 3), state=State, setup=setup, prepare=prepare)
    )
    Path(file).write_text("7")
    run = gw.simulate(game, games=20, seed=1, client=client, compiled=False)
    assert set(run.table.score_0) == {2}


def test_a_game_from_a_file_travels_with_the_modules_beside_it(client, home):
    game = gw.game("race.py", 3, {"goal": 30})
    for file in home.iterdir():
        file.unlink()
    assert_same_rows(client, game, "random")
    assert_same_rows(client, game.with_settings({"goal": 9}), "random")


def test_an_edit_reaches_workers_that_played_the_old_rules(client, home):
    assert_same_rows(client, "race.py", "random")
    edit(home / "die.py", "SIDES = 6", "SIDES = 12")
    assert_same_rows(client, "race.py", "random")


def test_a_game_and_a_policy_from_a_notebook_travel(client):
    cells = {"__name__": "__main__"}
    source = RACE.replace("from __future__ import annotations", "").replace("import die", DIE)
    exec(source.replace("die.roll", "roll"), cells)
    exec("def bold(observation, legal, rng):\n    return Action.ROLL", cells)
    assert_same_rows(client, cells["GAME"], [cells["bold"], "random"])


def test_a_module_that_the_user_imported_travels(client, home, monkeypatch):
    (home / "my_own_bots.py").write_text(BOTS)
    monkeypatch.syspath_prepend(home)
    import my_own_bots

    assert_same_rows(client, "pig", gw.policy(my_own_bots.growing, mode="python"), 20)


def test_workers_need_no_data_file(client, home):
    assert_same_rows(client, "pig", ["bots.py:taught", "hold"])


def test_a_boards_content_travels(client, home):
    game = gw.game("gigantomaskmarade", settings={"board": "loop.toml"})
    (home / "loop.toml").unlink()
    assert_same_rows(client, game, "random")


@pytest.mark.slow
def test_a_card_game_travels_with_its_sheet(client, home):
    write_duel(home)
    game = gw.game("duel.py", settings={"cards.queen.value": 4})
    for name in ("duel.py", "duel.csv"):
        (home / name).unlink()
    assert_same_rows(client, game, "random")


def test_an_illegal_action_arrives_as_itself(client, home):
    with pytest.raises(gw.IllegalActionError, match=r"chose 7 for seat 0.*game 0 of pig"):
        gw.simulate("pig", "bots.py:cheat:mode=python", 10, seed=1, client=client)


def test_a_policys_exception_arrives_with_its_game(client):
    broken = gw.policy(lambda observation, legal, rng: 1 // 0, mode="python")
    with pytest.raises(gw.PlayError, match="ZeroDivisionError") as caught:
        gw.simulate("pig", broken, 10, seed=1, client=client)
    assert caught.value.game == 0


def test_what_cannot_travel_is_explained(client):
    lock = threading.Lock()
    guarded = gw.policy(lambda observation, legal, rng: int(lock.locked()), mode="python")
    with pytest.raises(gw.InputError, match=r"cannot be sent.*lock"):
        gw.simulate("pig", guarded, 10, client=client)


def test_a_worker_with_another_version_is_refused(client, monkeypatch):
    monkeypatch.setattr(pickling, "__version__", "0.0.1")
    with pytest.raises(gw.GameworksError, match=r"version of Gameworks \(.*, not 0.0.1\)"):
        gw.simulate("pig", games=10, client=client)


def test_games_that_are_no_longer_wanted_stop(client):
    def endless_but_the_first(chunk, stop):
        while chunk.start and not stop.is_set():
            time.sleep(0.01)

    def busy():
        return any(client.run(lambda dask_worker: len(dask_worker.active_keys)).values())

    with Pool(client=client) as pool:
        results = pool.map(endless_but_the_first, range(2), [match_of("pig", None, 1)])
        next(results)
        wait_until(busy)
        results.close()
    wait_until(lambda: not busy(), 20)


def test_the_command_line_takes_an_address(client, cli, tmp_path):
    command = ["simulate", "pig", "--games", 5000, "--seed", 1, "--json"]
    there = cli(*command, "--scheduler", client.scheduler.address, "--out", tmp_path / "run")
    assert json.loads(there.out) == json.loads(cli(*command).out)
    assert gw.load(tmp_path / "run").games == 5000


def test_a_killed_worker_changes_no_row(client):
    match = match_of("pig", None, 1)
    victim = next(iter(client.run(os.getpid).values()))
    parts = []
    with Pool(client=client) as pool:
        for rows in pool.map(lambda chunk, stop: match.play(chunk), range(40_000), [match], 1000):
            parts.append(rows)
            if len(parts) == 15:
                os.kill(victim, signal.SIGKILL)
    assert len(parts) > 30
    assert_frame_equal(join(parts).table(), match.play(range(40_000)).table())


def test_a_scheduler_without_workers_is_reported(cli, monkeypatch):
    monkeypatch.setattr(clusters, "FIRST_WORKER_SECONDS", 0.2)
    with local_cluster(0) as cluster:
        outcome = cli("simulate", "pig", "--scheduler", cluster.scheduler_address)
        assert outcome.code == 2
        assert f"`dask worker {cluster.scheduler_address}`" in outcome.err


def test_an_unreachable_scheduler_is_reported(cli, monkeypatch):
    monkeypatch.setattr(clusters, "CONNECT_SECONDS", 0.3)
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{own.getsockname()[1]}"
    outcome = cli("simulate", "pig", "--scheduler", address)
    assert outcome.code == 2
    assert mentions(outcome.err, f"no Dask scheduler ... {address}")


@pytest.mark.parametrize("address", ["", "tcp://127.0.0.1:port", "pigeon://127.0.0.1"])
@pytest.mark.quick
def test_a_malformed_address_is_reported(cli, address):
    outcome = cli("simulate", "pig", "--scheduler", address)
    assert outcome.code == 2
    assert mentions(outcome.err, "address ... `dask scheduler`")


def test_a_missing_extra_says_how_to_install_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "pip install" in cli("simulate", "pig", "--scheduler", "unused").err


@pytest.mark.quick
def test_only_a_client_is_taken():
    with pytest.raises(gw.InputError, match=r"must be a dask\.distributed\.Client"):
        gw.simulate("pig", client="my cluster")
