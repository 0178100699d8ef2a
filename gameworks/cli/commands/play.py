"""`play`."""

from typing import Annotated

import typer

from gameworks.cli import options
from gameworks.files.terminal import print_stdout


def play(
    game: options.GameOptions,
    policy: options.Policies = None,
    seat: Annotated[str, typer.Option(metavar="N", help="Your seat, counted from 0.")] = "0",
    seed: options.Seed = None,
    open_cards: Annotated[
        bool, typer.Option("--open", help="Show everything as it happens, secrets too.")
    ] = False,
    plain: options.Plain = False,
) -> None:
    """Play a game yourself, with undo and hints. Your seat's policy gives the hints."""
    from gameworks.interactive.bots import Bots
    from gameworks.interactive.session import InteractiveSession
    from gameworks.interactive.terminal import HELP, play_in_terminal
    from gameworks.policies.lookup import policies_by_seat
    from gameworks.runs.arguments import checked_int, seed_or_random

    chosen = game.load()
    own_seat = checked_int("--seat", seat, 0, chosen.players - 1)
    chosen_seed = seed_or_random(seed)
    policies = policies_by_seat(chosen, policy)
    session = InteractiveSession(Bots(chosen, policies, not plain), [own_seat], chosen_seed)
    names = ["you" if n == own_seat else each.name for n, each in enumerate(policies)]
    print_stdout(f"{chosen.title}: game 0 of seed {chosen_seed}")
    print_stdout("; ".join(f"Seat {n}: {name}" for n, name in enumerate(names)) + f". {HELP}")
    play_in_terminal(session, own_seat, open_cards)


PANEL = "Play"
COMMANDS = {"play": play}
