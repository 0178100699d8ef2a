"""Starting a server: its tables, the links that it prints, and uvicorn."""

import gc
import socket
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import uvicorn

from gameworks.engine.game import Game, changed_settings, start_of
from gameworks.files.errors import InputError
from gameworks.files.paths import is_writable
from gameworks.files.terminal import print_stderr, print_stdout
from gameworks.interactive.bots import Bots
from gameworks.interactive.server.app import Site
from gameworks.interactive.server.links import Links, links_for
from gameworks.interactive.server.network import LOOPBACK, lan_addresses, listen
from gameworks.interactive.server.setup import Setup
from gameworks.interactive.server.table import Device, Table
from gameworks.runs.playtests.log import PlaytestLog
from gameworks.runs.playtests.replaying import game_of

MAX_CONNECTIONS = 4000
COLLECT_AFTER = 10_000  # new objects


@dataclass(frozen=True)
class Hosting:
    tables: int = 1
    one_device: bool = False
    port: int | None = None
    lan: bool = False
    afresh: bool = False
    seed: int | None = None
    """Of each table's first game."""


class Server(uvicorn.Server):
    def __init__(self, site: Site) -> None:
        config = uvicorn.Config(
            site.app,
            lifespan="off",
            ws="none",
            access_log=False,  # its lines would hold the tokens
            log_level="error",
            proxy_headers=False,
            server_header=False,
            limit_concurrency=MAX_CONNECTIONS,
        )
        super().__init__(config)
        self._site = site

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        # A full collection stops every table, so it skips what was loaded, and comes less often.
        gc.freeze()
        gc.set_threshold(COLLECT_AFTER)
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._site.close_pages()  # or else it would wait for them for ever
        await super().shutdown(sockets)


def serve(game: Game, setup: Setup, hosting: Hosting) -> None:
    """Runs until it is interrupted."""
    if not is_writable(setup.folder):
        raise InputError(f"Cannot write to {setup.folder}. Name another folder with --playtests.")
    addresses = lan_addresses() if hosting.lan else [LOOPBACK]
    command = [game.name, game.players, repr(changed_settings(game)), repr(start_of(game))]
    command += [list(setup.people), setup.policies, hosting.one_device, hosting.seed]
    with (
        links_for(setup.folder, command, hosting.afresh) as links,
        listen(hosting.port, links.saved.port, hosting.lan) as listener,
    ):
        print_stderr(f"Setting up {game.title}. The first time, its bots may have to be compiled.")
        bots = setup.bots_for(game)
        tables = [_table(number, bots, setup, hosting, links) for number in range(hosting.tables)]
        links.saved.port = port = listener.getsockname()[1]
        links.save()
        site = Site(tables, {*addresses, LOOPBACK, "localhost"})
        _print_links(tables, f"http://{addresses[0]}:{port}/play/", hosting.lan)
        _print_advice(bots, setup, addresses[1:])
        Server(site).run([listener])


def _table(number: int, bots: Bots, setup: Setup, hosting: Hosting, links: Links) -> Table:
    seats = [setup.people] if hosting.one_device else [[seat] for seat in setup.people]
    saved = links.table(number, len(seats))
    devices = [Device(token, own) for token, own in zip(saved.tokens, seats, strict=True)]
    table = Table(setup, devices, partial(links.set_log, saved))
    names: Sequence[str] = ()
    if saved.log and (setup.folder / saved.log).exists():
        try:
            log = PlaytestLog.read(setup.folder / saved.log)
            names = log.names
            played = game_of(log, bots.game)
            # The sheet may have been edited since, and the game goes on as it began.
            is_same = played.settings == bots.game.settings
            table.resume(bots if is_same else setup.bots_for(played), log)
        except InputError as error:
            print_stderr(f"{error} A new game starts.")
        else:
            if not log.is_over and log.moves[1:]:
                print_stderr(f"{log.path} goes on from turn {log.moves[-1].turn}.")
            return table
    table.start(bots, hosting.seed, names)
    return table


def _print_links(tables: Sequence[Table], prefix: str, with_codes: bool) -> None:
    for number, table in enumerate(tables, 1):
        print_stdout(f"\nTable {number}" if tables[1:] else "")
        for device in table.devices:
            seats = ", ".join(map(str, device.seats))
            noun = "Seats" if device.seats[1:] else "Seat"
            print_stdout(f"{noun} {seats}: {prefix}{device.token}")
            if with_codes:
                import segno

                segno.make_qr(prefix + device.token, "L").terminal(compact=True, border=2)


def _print_advice(bots: Bots, setup: Setup, other_addresses: Sequence[str]) -> None:
    names = list(dict.fromkeys(policy.name for policy in bots.policies))
    lines = ["", f"Bots and hints: {', '.join(names)}."]
    if not setup.policies and names != ["learned"]:
        lines[-1] += " --policy learned trains a stronger bot first, in some minutes."
    if other_addresses:
        lines.append(f"If a link does not open, try {' or '.join(other_addresses)} in it.")
    lines.append(f"Each game is kept in {setup.folder}. Ctrl+C stops the server.")
    lines.append("The same command then goes on with the same links, unless you add --new.")
    print_stdout("\n".join(lines))
    sys.stdout.flush()
