"""`serve`."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

import gameworks as gw
from gameworks.cli import options
from gameworks.files.paths import user_path

if TYPE_CHECKING:
    from gameworks.engine.game import Game

MAX_TABLES = 200
MAX_PORT = 65_535


def serve(
    game: options.GameOptions,
    people: Annotated[
        str, typer.Option(metavar="N", help="How many people play. Bots take the other seats.")
    ] = "1",
    seat: Annotated[
        str, typer.Option(metavar="N", help="The first person's seat. The others follow it.")
    ] = "0",
    policy: options.Policies = None,
    lan: Annotated[
        bool, typer.Option("--lan", help="Let in other devices on your network, by QR codes.")
    ] = False,
    one_device: Annotated[
        bool, typer.Option("--one-device", help="One link for all, on a device that is passed on.")
    ] = False,
    port: Annotated[
        str | None, typer.Option(metavar="N", help="By default, 8640 if it is free. 0 takes any.")
    ] = None,
    tables: Annotated[str, typer.Option(metavar="N", help="How many tables play at once.")] = "1",
    playtests: Annotated[
        str, typer.Option(metavar="DIR", help="The folder for each game's log.")
    ] = "playtests",
    new: Annotated[
        bool, typer.Option("--new", help="Start with new games and new links, not the last ones.")
    ] = False,
    seed: Annotated[
        str | None, typer.Option(metavar="S", help="The first game's. By default, a secret one.")
    ] = None,
    plain: options.Plain = False,
) -> None:
    """Play in a browser, with friends and bots. Prints a link for each person."""
    from gameworks.interactive.server import serving
    from gameworks.interactive.server.setup import Setup
    from gameworks.kit.annotations import MAX_SEATS
    from gameworks.runs.arguments import MAX_SEED, checked_int

    hosting = serving.Hosting(
        tables=checked_int("--tables", tables, 1, MAX_TABLES),
        one_device=one_device,
        port=None if port is None else checked_int("--port", port, 0, MAX_PORT),
        lan=lan,
        afresh=new,
        seed=None if seed is None else checked_int("--seed", seed, 0, MAX_SEED),
    )
    count = checked_int("--people", people, 1, MAX_SEATS)
    chosen = _with_room_for(count, game.load())
    first = checked_int("--seat", seat, 0, chosen.players - 1)
    seats = sorted((first + number) % chosen.players for number in range(count))
    load = partial(_with_players, game, chosen.players)
    serving.serve(chosen, Setup(load, seats, user_path(playtests), policy, not plain), hosting)


def _with_room_for(people: int, game: "Game") -> "Game":
    from gameworks.engine.game import given_players, rules_of

    if people <= game.players:
        return game
    allowed = rules_of(game).players
    if people > max(allowed):
        raise gw.InputError(
            f"{game.title} seats at most {max(allowed)}, and not {people} people. Lower --people. "
            "With --tables, it is the number at each table."
        )
    if given_players(game):
        raise gw.InputError(f"{game.players} seats are too few for {people}. Raise --players.")
    return game.with_settings({"players": min(each for each in allowed if each >= people)})


def _with_players(game: options.GameOptions, players: int) -> "Game":
    loaded = game.load()
    return loaded if loaded.players == players else loaded.with_settings({"players": players})


PANEL = "Play"
COMMANDS = {"serve": serve}
