"""`play`."""

import itertools
import re
from typing import TYPE_CHECKING, Annotated

import typer

from gameworks.cli import options
from gameworks.files.terminal import say

if TYPE_CHECKING:
    from gameworks.checks.sitting import Sitting

HELP = "Type an action's number or name, or hint, undo or quit."
HINTED = 5


def play(
    game: options.GameName,
    players: options.Players = None,
    policy: options.Policies = None,
    settings: options.Settings = None,
    seat: Annotated[str, typer.Option(metavar="N", help="Your seat, counted from 0.")] = "0",
    seed: options.Seed = None,
    open_cards: Annotated[
        bool, typer.Option("--open", help="Tell all that happens at once, secrets too.")
    ] = False,
    plain: options.Plain = False,
) -> None:
    """Take a seat yourself, with undo and hints. Your seat's policy gives the hints."""
    from gameworks.checks.sitting import Sitting
    from gameworks.engine.game import has_secrets
    from gameworks.policies.lookup import table_of
    from gameworks.runs.arguments import chosen_seed, whole_number

    chosen = options.game_from(game, players, settings)
    own, dealt = whole_number("--seat", seat, 0, chosen.players - 1), chosen_seed(seed)
    policies = table_of(chosen, policy)
    sitting = Sitting(chosen, policies, own, dealt, not plain)
    names = ["you" if n == own else each.name for n, each in enumerate(policies)]
    say(f"{chosen.title}: game 0 of seed {dealt}")
    say("; ".join(f"Seat {n}: {name}" for n, name in enumerate(names)) + f". {HELP}")
    tells_all = open_cards or not has_secrets(chosen)
    while True:
        say("\n".join(["", *(sitting.story(True) if tells_all else sitting.news())]))
        if sitting.state.over and not tells_all:
            say("\n".join(["", "The whole game, secrets too:", *sitting.story(False)]))
        if not _take_turn(sitting):
            return


def _take_turn(sitting: "Sitting") -> bool:
    """Asks until an action is taken. False if the person leaves."""
    keys = _prompt(sitting)
    while True:
        try:
            typed = _plain(input("> "))
        except EOFError:
            typed = "quit"
        names = {_plain(sitting.game.actions[action]): action for action in keys.values()}
        if typed in keys or typed in names:
            sitting.choose((names | keys)[typed])
            return True
        if typed in ("q", "quit") or (sitting.state.over and not typed):
            return False
        if typed in ("u", "undo") and sitting.undo():
            keys = _prompt(sitting)
        elif typed in ("u", "undo"):
            say("There is nothing to undo.")
        elif typed in ("h", "hint") and keys:
            say(_hint(sitting))
        else:
            say(f"{typed!r} is no choice here. " * bool(typed) + HELP)


def _prompt(sitting: "Sitting") -> dict[str, int]:
    """Shows the table and the question. Returns each legal action by the number that picks it."""
    from gameworks.checks.seat_view import shown
    from gameworks.engine.replay import sentence

    game, state = sitting.game, sitting.state
    say("\n".join(["", "You see:", *(f"  {sentence(line)}" for line in shown(sitting.view))]))
    if state.over:
        say(f"{sitting.ending} Type undo, or press Enter to leave.")
        return {}
    # An action that has a number in its name, as square 4 has, is picked by that number.
    own = {re.sub(r".*\D", "", game.actions[action]): action for action in sitting.legal}
    numbered = {action: key for key, action in own.items() if key}
    spare = (str(n) for n in itertools.count(1) if str(n) not in own)
    keys = {numbered.get(action) or next(spare): action for action in sitting.legal}
    choices = "  ".join(f"[{key}] {_plain(game.actions[action])}" for key, action in keys.items())
    say(f"Turn {state.turn}, {_plain(game.decisions[state.decision])}: {choices}")
    return keys


def _hint(sitting: "Sitting") -> str:
    told = (
        _plain(sitting.game.actions[action]) + ("" if chance is None else f" ({chance:.0%})")
        for action, chance in list(sitting.hint().items())[:HINTED]
    )
    return f"The bot would choose: {', '.join(told)}."


def _plain(name: str) -> str:
    return " ".join(name.replace("_", " ").lower().split())


PANEL = "Play"
COMMANDS = {"play": play}
