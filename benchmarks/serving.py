"""`gameworks serve`: the wait for the first page, and many tables at once.

python -m benchmarks.serving [GAME]
"""

import random
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from benchmarks.served import Client, Served, random_answer
from benchmarks.timing import HEADER, Figure, machine

TABLES = 50
THINKING_SECONDS = 1.0
"""The mean wait between a question and its answer. People take several times as long."""
SECONDS, PARTS = 48, 4
"""The first part warms the server's caches, and is left out of the memory's growth."""


def figures(game: str = "love_letter") -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        Served(folder, game).kill()  # compiles what is not in the cache
        start = time.perf_counter()
        with Served(folder, game, "--new") as served:
            _open_page(served.links[0]).close()
            seconds, cpu = time.perf_counter() - start, _cpu_seconds(served)
        yield Figure(f"`serve {game}`, to its first table", seconds, "s", f"{cpu:.1f} s of CPU")
        with Served(folder, game, "--new", "--tables", TABLES) as served:
            yield from _many_tables(served)


def _many_tables(served: Served) -> Iterator[Figure]:
    clients, memory = list(map(_open_page, served.links)), []
    cpu, end = _cpu_seconds(served), time.perf_counter() + SECONDS
    with ThreadPoolExecutor(TABLES) as threads:
        playing = [threads.submit(_play, client, n, end) for n, client in enumerate(clients)]
        for _ in range(PARTS):
            time.sleep(SECONDS / PARTS)
            memory.append(psutil.Process(served.process.pid).memory_info().rss / 1e6)
        waits = [1000 * wait for table in playing for wait in table.result()]
    cpu = 1000 * (_cpu_seconds(served) - cpu) / len(waits)
    details = f"median {statistics.median(waits):.0f} ms, over {len(waits):,} picks"
    slowest = statistics.quantiles(waits, n=20)[-1]
    yield Figure(f"A pick at one of {TABLES} tables, 95th percentile", slowest, "ms", details)
    yield Figure("The server's CPU time for a pick", cpu, "ms", "with the bots' moves")
    details = f"{', '.join(f'{each:.0f}' for each in memory)} MB, {SECONDS // PARTS} s apart"
    yield Figure("The server's memory", memory[-1], "MB", details)


def _open_page(link: str) -> Client:
    client = Client(link)
    for path in ("", "/static/table.css", "/static/table.js", "/static/page.js"):
        assert client.request(client.path + path)[0] == 200
    client.next_screen()
    return client


def _play(client: Client, seed: int, end: float) -> list[float]:
    rng, waits = random.Random(seed), []
    while time.perf_counter() + (pause := rng.uniform(0, 2 * THINKING_SECONDS)) < end:
        time.sleep(pause)
        if not client.screen["is_asked"]:
            assert client.send("new-game")[0] == 204
            client.next_screen()
            continue
        actions, start = random_answer(client.screen["table"], rng), time.perf_counter()
        assert client.send("pick", actions=actions)[0] == 204
        client.next_screen()
        waits.append(time.perf_counter() - start)
    client.close()
    return waits


def _cpu_seconds(served: Served) -> float:
    return sum(psutil.Process(served.process.pid).cpu_times()[:2])


if __name__ == "__main__":
    print(f"{machine()}\n\n{HEADER}", flush=True)
    for figure in figures(*sys.argv[1:]):
        print(figure, flush=True)
