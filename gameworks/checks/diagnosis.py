"""From a game's failure to the name of the mistake, and what to do about it."""

from gameworks.checks import probe
from gameworks.checks.watchdog import MAX_LINES, EndlessRuleError
from gameworks.engine.game import Game, layout_of
from gameworks.engine.game_slots import NoLegalActionError
from gameworks.engine.user_code.loading import describe_error
from gameworks.files.errors import PlayError
from gameworks.kit import pitfalls
from gameworks.kit.pitfalls import PitfallError
from gameworks.kit.records import Record

LEAK = "an observation that leaks what is hidden"


def explain(game: Game, error: PlayError) -> tuple[str, str]:
    cause, layout = error.__cause__, layout_of(game)
    match cause:
        case None if isinstance(error, NoLegalActionError):
            return "a decision with no legal action", (
                f"{error} Add one, such as a pass. If it is the wrong decision, `ask` for the "
                "right one: begin_turn leaves state.decision as it was."
            )
        case None:
            return "a game that stops in the wrong place", str(error)
        case PitfallError():
            return explain_pitfall(cause)
        case probe.LeakError(args=(seat, offset)):
            field = _field_at(layout.observation, offset)
            return LEAK, (
                f"When only what seat {seat} cannot see was redrawn, observation.{field} "
                "changed. Mark the field Hidden, or fix observe or resample."
            )
        case probe.LegalLeakError():
            return LEAK, "The legal actions depend on what the seat to act cannot see."
        case probe.OpenFieldError(args=(offset,)):
            field = _field_at(layout.open_fields, offset)
            return LEAK, f"resample changes {field}, which is not Hidden. Mark it so."
        case probe.NoSuchActionError(args=(action,)):
            last = len(game.actions) - 1
            return "an index out of range", f"legal allows {action}; actions go from 0 to {last}."
        case RecursionError():
            location = describe_error(cause).partition("\n")[2]
            return pitfalls.RECURSION, f"{pitfalls.FIXES[pitfalls.RECURSION]}\n{location}"
        case EndlessRuleError():
            location = describe_error(cause).partition("\n")[2]
            return "a rule that does not end", (
                f"It ran {MAX_LINES:,} lines with no new turn or decision.\n{location}"
            )
        case OverflowError():
            return "a number that overflows its field", describe_error(cause)
        case IndexError():
            return "an index out of range", describe_error(cause)
    return "a rule that raises an exception", describe_error(cause)


def explain_pitfall(pitfall: PitfallError) -> tuple[str, str]:
    return pitfall.kind, describe_error(pitfall).partition(". ")[2]


def _field_at(record: type[Record], offset: int) -> str:
    fields = record._fields.values()
    return next(field.name for field in fields if 0 <= offset - field.offset < field.size)
