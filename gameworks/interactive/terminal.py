"""One person's seat, played by typing."""

import itertools
import re

from gameworks.engine.game import has_secrets
from gameworks.engine.several import several_question
from gameworks.files.errors import PlayError
from gameworks.files.terminal import print_stdout
from gameworks.interactive.hints import hint_text
from gameworks.interactive.session import InteractiveSession
from gameworks.view.model import Option
from gameworks.view.table import table_of
from gameworks.view.text import story_lines, table_lines

HELP = "Type an action's number or name, or hint, undo or quit."
HELP_FOR_SEVERAL = "Type their numbers with spaces between, or none."


def play_in_terminal(session: InteractiveSession, seat: int, open_cards: bool) -> None:
    viewer = None if open_cards else seat
    session.deal()
    while True:
        if session.fault:
            raise PlayError(session.fault, 0)
        print_stdout("\n".join(["", *story_lines(session.news(viewer))]))
        if session.is_over and not open_cards and has_secrets(session.game):
            whole = story_lines(session.stories[None])
            print_stdout("\n".join(["", "The whole game, secrets too:", *whole]))
        if not _take_turn(session, seat, viewer):
            return


def _take_turn(session: InteractiveSession, seat: int, viewer: int | None) -> bool:
    """Asks until an action is taken. False if the person leaves."""
    keys = _prompt(session, viewer)
    while True:
        try:
            typed = _normalised(input("> "))
        except EOFError:
            typed = "quit"
        if actions := _answer(session, keys, typed):
            session.choose(actions)
            return True
        if typed in ("q", "quit") or (session.is_over and not typed):
            return False
        if typed in ("u", "undo") and (kept := session.before_last_move_of([seat])):
            session.restore(session.moves[:kept])
            keys = _prompt(session, viewer)
        elif typed in ("u", "undo"):
            print_stdout("There is nothing to undo.")
        elif typed in ("h", "hint") and keys:
            print_stdout(hint_text(session, session.hint()))
        else:
            advice = HELP_FOR_SEVERAL if several_question(session.game, session.state) else HELP
            print_stdout(f"{typed!r} is no choice here. {advice}" if typed else advice)


def _prompt(session: InteractiveSession, viewer: int | None) -> dict[str, Option]:
    """Shows the table and the question. Returns the options by the number to type."""
    table = table_of(session.game, session.state, viewer, session.legal)
    print_stdout("\n".join(["", "You see:", *(f"  {line}" for line in table_lines(table))]))
    if not (question := table.question):
        print_stdout(f"{table.ending} Type undo, or press Enter to leave.")
        return {}
    keys = {str(number): each for number, each in enumerate(question.options, 1)}
    # Options that end in a number, as square 4 does, are picked by that number.
    by_suffix = {re.sub(r".*\D", "", each.label): each for each in question.options}
    if len(by_suffix) == len(keys) and not question.several:
        unused = next(str(n) for n in itertools.count(1) if str(n) not in by_suffix)
        keys = {key or unused: each for key, each in by_suffix.items()}
    asked = [question.text, question.subject, HELP_FOR_SEVERAL if question.several else ""]
    print_stdout(f"Turn {session.state.turn}. {' '.join(filter(None, asked))}")
    if question.several and all(each.label.isdigit() for each in question.options):
        print_stdout("  ".join(f"[{each.label}]" for each in question.options))
    else:
        print_stdout("  ".join(f"[{key}] {each.label}" for key, each in keys.items()))
    return keys


def _answer(session: InteractiveSession, keys: dict[str, Option], typed: str) -> list[int]:
    """The actions that were typed; none if that is no legal answer."""
    if several := several_question(session.game, session.state):
        words = [] if typed == "none" else typed.replace(",", " ").split()
        if all(each.label.isdigit() for each in keys.values()):  # dice are typed as their faces
            by_face = dict(
                zip((each.label for each in keys.values()), several.options, strict=True)
            )
            picks = [by_face[word] for word in words if word in by_face]
        else:
            picks = [pick for key, pick in zip(keys, several.options, strict=True) if key in words]
        is_legal = typed and len(picks) == len(words) and several.allows(picks)
        return several.actions(picks) if is_legal else []
    names = {
        _normalised(name): each
        for each in keys.values()
        for name in (each.label, session.game.actions[each.action])
    }
    return [found.action] if (found := (names | keys).get(typed)) else []


def _normalised(name: str) -> str:
    return " ".join(name.replace("_", " ").lower().split())
