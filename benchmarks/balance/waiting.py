"""How long `choices` and a report take, as whole commands."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks import memory
from benchmarks.timing import Figure

KINDS = 20, 200
MARKET = """
from gameworks import kit

Card = kit.cards("cards.csv")

class State(kit.State):
    deck: kit.Pile = kit.pile(seen_by="nobody")
    row: kit.Market = kit.market(face_up=4)

class Decision(kit.Names):
    BUY = kit.picks(Card)

async def play(state):
    kit.fill(state.deck, state.cards)
    kit.refill(state.row)
    for turn in range(8 * state.players):
        seat = turn % state.players
        kit.begin_turn(state, seat)
        card = await kit.choose(state, seat, Decision.BUY, state.row)
        kit.take(card, state.row)
        state.score[seat] += state.cards[card].points + state.chance.below(6)
    kit.best_score_wins(state)

def richest(seen, legal, rng):
    return max(kit.members(legal), key=lambda card: seen.cards[card].points + rng.random())

GAME = kit.Rules(name="market", players=range(2, 3), cards=Card, state=State, decisions=Decision,
                 play=play, bots={"richest": richest})
"""


def seconds_of(words: str, folder: str) -> float:
    """With the folder's own cache."""
    began, cache = time.perf_counter(), {"GAMEWORKS_CACHE": f"{folder}/cache"}
    command = [sys.executable, "-m", "gameworks", *words.split()]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | cache, capture_output=True, check=True
    )
    print(done.stdout.decode(), file=sys.stderr)
    return time.perf_counter() - began


def splendor() -> Iterator[Figure]:
    memory.measure("choices", "splendor", "--games", 10)  # compiles
    megabytes, seconds = memory.measure("choices", "splendor", "--seed", 1)
    yield Figure("`choices` on the 90 cards of Splendor", seconds, "s", f"{megabytes:.0f} MB")


def reports() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        seconds_of("new harbour --kind board", folder)
        first = seconds_of("report harbour.py --seed 1 --minutes 5", folder)
        yield Figure(
            "The board starter: a first report, with `--minutes 5`",
            first,
            "s",
            "with all compiling and training",
        )
        sheet = Path(folder, "harbour_buildings.csv")
        sheet.write_text(sheet.read_text().replace("4 stone,3", "4 stone,7"))
        second = seconds_of("report harbour.py --seed 1 --minutes 1", folder)
        yield Figure("The next, after one cell is edited, with `--minutes 1`", second, "s")


def kinds_of_card() -> Iterator[Figure]:
    times: dict[str, list[float]] = {"choices": [], "cards": []}
    for kinds in KINDS:
        with tempfile.TemporaryDirectory() as folder:
            rows = (f"Card {n},{max(KINDS) // kinds},{n % 3}\n" for n in range(kinds))
            Path(folder, "cards.csv").write_text("".join(["Name,Copies,Points\n", *rows]))
            Path(folder, "market.py").write_text(MARKET)
            for command, own in times.items():
                words = f"{command} market.py --policy richest --seed 1 --games"
                seconds_of(f"{words} 10", folder)  # compiles
                own.append(seconds_of(f"{words} 20000", folder))
    for command, (few, many) in times.items():
        work = f"`{command}`: the time for {KINDS[1]} kinds of card, relative to {KINDS[0]}"
        yield Figure(work, many / few, "×", f"{few:.1f} and {many:.1f} s")
