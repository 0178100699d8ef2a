"""The real command, spoken to over HTTP."""

import io
import random
import signal
import socket
import threading
from urllib.parse import urlsplit

import psutil
import pytest
import segno

import gameworks as gw
from benchmarks.served import Client, Served, random_answer
from gameworks.files.errors import InputError
from gameworks.interactive.server.guard import BURST
from gameworks.interactive.server.network import lan_addresses
from tests.interactive.tables import edit, orchard
from tests.wording import mentions


def joined(link):
    client = Client(link)
    client.next_screen()
    return client


def move(client, rng):
    assert client.send("pick", actions=random_answer(client.screen["table"], rng))[0] == 204
    client.next_screen()


@pytest.fixture(scope="module")
def pig(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pig")
    with Served(folder, "pig", "--people", 2, "--policy", "hold", "--seed", 1) as served:
        yield served, folder


def test_it_listens_on_loopback_alone(pig):
    sockets = psutil.Process(pig[0].process.pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]


def test_a_page_may_load_nothing_from_elsewhere(pig):
    client = Client(pig[0].links[0])
    for path in (client.path, "/"):
        policy = client.open(path).headers["content-security-policy"]
        assert mentions(policy, "default-src 'none'; script-src 'self'; ... frame-ancestors 'none'")


def test_a_pick_that_is_sent_many_times_at_once_counts_once(pig):
    client, statuses = joined(pig[0].links[0]), []
    senders = [
        threading.Thread(target=lambda: statuses.append(client.send("pick", actions=[0])[0]))
        for _ in range(8)
    ]
    for sender in senders:
        sender.start()
    for sender in senders:
        sender.join()
    assert sorted(statuses) == [204] + [409] * 7
    assert len(gw.playtest(pig[1] / "playtests" / "pig-001.playtest").picks) == 1


def test_no_token_is_kept_beside_the_logs(pig):
    kept = "".join(path.read_text() for path in pig[1].rglob("*") if path.is_file())
    assert "seed" in kept and not any(link[-32:] in kept for link in pig[0].links)


def test_a_second_server_does_not_take_the_same_table(pig, cli, monkeypatch):
    monkeypatch.chdir(pig[1])
    done = cli("serve", "pig", "--people", 2, "--policy", "hold", "--seed", 1)
    assert done.code == 2 and "already being served" in done.err


def test_a_flood_is_slowed_and_leaves_the_other_link_alone(pig):
    flooder = Client(pig[0].links[1])
    answers = (flooder.request(f"{flooder.path}/none") for _ in range(20 * BURST))
    assert mentions(next(text for status, text in answers if status == 429), "Too many ... Wait")
    other = Client(pig[0].links[0])
    assert other.request(other.path)[0] == 200


def test_the_same_links_go_on_after_kill_9_until_the_rules_change(serve, tmp_path):
    words, rng = (orchard(tmp_path).name, "--set", "rounds=5"), random.Random(1)
    first = serve(*words)
    client = joined(first.links[0])
    move(client, rng)
    before = client.screen
    first.kill()
    log = tmp_path / "playtests" / "orchard-001.playtest"
    with log.open("a") as file:
        file.write('{"time": "2026-')  # as if it had died while writing
    edit(tmp_path / "orchard.csv", "Melon,4,6", "Melon,4,9")
    second = serve(*words)
    assert second.links == first.links and client.reload() == before
    move(client, rng)
    second.process.send_signal(signal.SIGINT)
    assert second.process.wait(60) == 130 and "goes on from turn" in second.kill()
    assert gw.playtest(log).replay() and len(gw.playtest(log).picks.seconds.dropna()) == 2

    edit(tmp_path / "orchard.py", "+= state.cards", "-= state.cards")
    third = serve(*words)
    assert client.reload()["step"].startswith("orchard-002")
    assert mentions(third.kill(), "rules have changed ... new game")


@pytest.mark.slow
def test_kill_9_at_any_moment_loses_no_answered_pick_and_repeats_none(serve, tmp_path):
    words, rng, answered = ("pig", "--policy", "hold", "--set", "goal=5000"), random.Random(1), 0
    for _ in range(5):
        served = serve(*words)
        client = joined(served.links[0])
        kept = int(client.screen["step"].rpartition(".")[2])
        assert kept in (answered, answered + 1)  # the last may be kept before it is answered
        answered = kept
        threading.Timer(rng.uniform(0.1, 0.5), served.process.kill).start()
        with pytest.raises(OSError):
            while True:
                status, _ = client.send("pick", actions=[rng.randrange(2)])
                answered += status == 204
                client.next_screen()
    played = gw.playtest(tmp_path / "playtests" / "pig-001.playtest")
    assert played.picks.by_person.sum() in (answered, answered + 1) and played.replay()


@pytest.mark.slow
def test_new_gives_other_links_and_a_fault_ends_only_its_own_table(serve, tmp_path):
    line = "        kit.begin_turn(state, seat)\n"
    edit(orchard(tmp_path), line, f"{line}        seat //= 2 - turn\n")
    old = serve("orchard.py", "--tables", 2)
    old.kill()
    served, rng = serve("orchard.py", "--tables", 2, "--new"), random.Random(1)
    assert not {link[-32:] for link in old.links} & {link[-32:] for link in served.links}
    one, other = map(joined, served.links)
    while one.screen["is_asked"]:
        move(one, rng)
    assert mentions(one.screen["status"], "fault ... orchard.py ... seat //= 2 - turn")
    assert other.reload()["is_asked"]


@pytest.mark.slow
def test_a_fault_inside_a_compiled_search_has_its_line(serve, tmp_path):
    line = "        kit.begin_turn(state, seat)\n"
    edit(orchard(tmp_path), line, f"{line}        state.score[seat] += 1 // (5 - turn)\n")
    words = "--seat", 1, "--seed", 3, "--policy", "search:budget=16"
    client = joined(serve("orchard.py", *words).links[0])
    assert mentions(client.screen["status"], "ZeroDivisionError ... orchard.py ... (5 - turn)")


@pytest.mark.slow
def test_lan_prints_a_code_for_each_link_and_answers_at_that_address(serve):
    try:
        address = lan_addresses()[0]
    except InputError:
        pytest.skip("This machine is on no network.")
    served = serve("pig", "--people", 2, "--policy", "hold", "--lan")
    for link in served.links:
        segno.make_qr(link, "L").terminal(code := io.StringIO(), compact=True, border=2)
        assert urlsplit(link).hostname == address and code.getvalue() in served.printed
        assert Client(link).request(urlsplit(link).path)[0] == 200


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("snakes_and_ladders", "no decisions"),
        ("tic_tac_toe --people 3", "at most 2 ... --people"),
        ("pig --people 3 --players 2", "too few ... --players"),
        ("pig --people 0", "--people"),
        ("pig --port 70000", "--port"),
        ("pig --policy hlod", "Did you mean 'hold'"),
        ("pig --playtests file", "Cannot write ... --playtests"),
        ("pig --port {taken}", "Cannot listen ... --port 0"),
    ],
)
def test_bad_arguments_are_named(cli, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        words = words.format(taken=taken.getsockname()[1]).split()
        done = cli("serve", *words, *([] if "--port" in words else ["--port", 0]))
    assert done.code == 2 and mentions(done.err, message), done.err
