"""`play`."""

import itertools
import re
from typing import TYPE_CHECKING, Annotated

import typer

from gameworks.cli import options
from gameworks.files.terminal import print_stdout

if TYPE_CHECKING:
    from gameworks.interactive.session import InteractiveSession

HELP = "Type an action's number or name, or hint, undo or quit."
MAX_HINTS = 5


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
    from gameworks.engine.game import has_secrets
    from gameworks.interactive.session import InteractiveSession
    from gameworks.policies.lookup import policies_by_seat
    from gameworks.runs.arguments import checked_int, seed_or_random

    chosen = game.load()
    own_seat = checked_int("--seat", seat, 0, chosen.players - 1)
    chosen_seed = seed_or_random(seed)
    policies = policies_by_seat(chosen, policy)
    session = InteractiveSession(chosen, policies, own_seat, chosen_seed, not plain)
    names = ["you" if n == own_seat else each.name for n, each in enumerate(policies)]
    print_stdout(f"{chosen.title}: game 0 of seed {chosen_seed}")
    print_stdout("; ".join(f"Seat {n}: {name}" for n, name in enumerate(names)) + f". {HELP}")
    shows_secrets = open_cards or not has_secrets(chosen)
    while True:
        print_stdout("\n".join(["", *(session.story(True) if shows_secrets else session.news())]))
        if session.state.over and not shows_secrets:
            print_stdout("\n".join(["", "The whole game, secrets too:", *session.story(False)]))
        if not _take_turn(session):
            return


def _take_turn(session: "InteractiveSession") -> bool:
    """Asks until an action is taken. False if the person leaves."""
    keys = _prompt(session)
    while True:
        try:
            typed = _normalised(input("> "))
        except EOFError:
            typed = "quit"
        names = {_normalised(session.game.actions[action]): action for action in keys.values()}
        if typed in keys or typed in names:
            session.choose((names | keys)[typed])
            return True
        if typed in ("q", "quit") or (session.state.over and not typed):
            return False
        if typed in ("u", "undo") and session.undo():
            keys = _prompt(session)
        elif typed in ("u", "undo"):
            print_stdout("There is nothing to undo.")
        elif typed in ("h", "hint") and keys:
            print_stdout(_hint(session))
        else:
            print_stdout(f"{typed!r} is no choice here. {HELP}" if typed else HELP)


def _prompt(session: "InteractiveSession") -> dict[str, int]:
    """Shows the seat's view and choices. Returns the legal actions by the number to type."""
    from gameworks.engine.narration import capitalise
    from gameworks.interactive.seat_view import view_lines

    game, state = session.game, session.state
    print_stdout(
        "\n".join(["", "You see:", *(f"  {capitalise(line)}" for line in view_lines(session.view))])
    )
    if state.over:
        print_stdout(f"{session.ending} Type undo, or press Enter to leave.")
        return {}
    # An action that has a number in its name, as square 4 has, is picked by that number.
    by_suffix = {re.sub(r".*\D", "", game.actions[action]): action for action in session.legal}
    numbered = {action: key for key, action in by_suffix.items() if key}
    unused = (str(n) for n in itertools.count(1) if str(n) not in by_suffix)
    keys = {numbered.get(action) or next(unused): action for action in session.legal}
    choices = "  ".join(
        f"[{key}] {_normalised(game.actions[action])}" for key, action in keys.items()
    )
    print_stdout(f"Turn {state.turn}, {_normalised(game.decisions[state.decision])}: {choices}")
    return keys


def _hint(session: "InteractiveSession") -> str:
    choices = (
        _normalised(session.game.actions[action]) + ("" if chance is None else f" ({chance:.0%})")
        for action, chance in list(session.hint().items())[:MAX_HINTS]
    )
    return f"The bot would choose: {', '.join(choices)}."


def _normalised(name: str) -> str:
    return " ".join(name.replace("_", " ").lower().split())


PANEL = "Play"
COMMANDS = {"play": play}
