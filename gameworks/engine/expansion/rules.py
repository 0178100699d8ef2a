"""From the `Rules` that an author declares to those that the engine plays."""

from collections.abc import Callable, Container
from dataclasses import dataclass, fields, replace
from functools import cache, partial
from typing import Any

from gameworks.compiler.call_graph import attributes_read
from gameworks.compiler.codegen import from_source
from gameworks.compiler.fingerprint import fingerprint
from gameworks.compiler.references import is_built_in
from gameworks.engine.expansion import aims, secrets, sheets
from gameworks.engine.expansion import fields as records
from gameworks.engine.expansion.derived_settings import with_derived_settings
from gameworks.engine.expansion.roles import with_role
from gameworks.engine.expansion.sheet_use import check_sheet_use
from gameworks.files.errors import InputError
from gameworks.kit.annotations import MAX_SEATS
from gameworks.kit.contract import Nothing, Rules
from gameworks.kit.decisions import ActionRange, numbered_actions
from gameworks.kit.names import NamesType
from gameworks.kit.records import Field, with_new_layout


@dataclass(frozen=True, kw_only=True, eq=False)
class ExpandedRules(Rules):
    declared: Rules
    blocks: tuple[ActionRange, ...] = ()
    """The actions of each kind of decision, in a game with `play`."""
    frames: Callable[[Any], list[Any]] | None = None
    """Gives the calls that wait in a state, with their locals."""
    redealing: Any = None
    """What a redeal does about the question and the locals, in a game with `play`."""
    redraw: Callable[[Any, int, Any], None] | None = None
    """The part of `resample` that redraws the fields."""
    observe_only: Callable[[Container[str]], Any] | None = None
    """Gives an `observe` that fills only some fields, for a policy that reads no others."""


def declared_rules(rules: Rules) -> Rules:
    return getattr(rules, "declared", rules)


def redraw_of(rules: Rules) -> Any:
    return getattr(rules, "redraw", rules.resample)


def redealing_of(rules: Rules) -> Any:
    """None if the game has no `play`, or nothing to deal again."""
    return getattr(rules, "redealing", None) if rules.resample else None


def expand_rules(rules: Rules) -> Rules:
    """The same rules, if they leave nothing to be worked out."""
    if isinstance(rules, ExpandedRules):
        return rules
    if not isinstance(rules.players, range) or not rules.players or rules.players[0] < 1:
        raise InputError(f"{rules.name}: players must be a range, such as range(2, 5) for 2 to 4.")
    if rules.players[-1] > MAX_SEATS:
        raise InputError(f"{rules.name} has {rules.players[-1]:,} seats; the limit is {MAX_SEATS}.")
    aims.check_aims(rules)
    if bool(rules.play) == bool(rules.setup) or (rules.play and (rules.legal or rules.apply)):
        raise InputError(
            f"{rules.name}: give its Rules `play`, or else `setup`, `legal` and `apply`."
        )
    # A notebook may have redefined a function that `play` calls.
    return _expand_rules(
        rules, "" if not rules.play or is_built_in(rules.play) else fingerprint(rules.play)
    )


@cache
def _expand_rules(rules: Rules, _code: str) -> Rules:
    own = list(rules.state._fields.values())
    components = _most_components(rules)
    has_new_fields = any(
        field.exact or field.role in ("pile", "bag", "dice", "pieces") for field in own
    )
    if not (
        rules.play
        or sheets.sheets_of(rules)
        or has_new_fields
        or aims.has_teams_or_turns(rules)
        or components > 128
        or any(rules.decisions._picks)
    ):
        return rules
    if any(rules.decisions._picks) and not rules.play:
        raise InputError(f"{rules.name}: `picks` needs `play`. With `legal`, write named().")
    parts = {field.name: getattr(rules, field.name) for field in fields(Rules)}
    parts["settings"] = with_derived_settings(rules)
    added = aims.team_fields(rules)
    declared = rules
    if sheets.sheets_of(rules):
        rules = _add_sheets(rules, parts, added)
    if rules.play:
        added += _add_play(rules, records.state_record(rules, added, 0), parts)
    parts["setup"] = aims.with_turns_scored(rules, parts["setup"], "state")
    parts["apply"] = aims.with_turns_scored(rules, parts["apply"], "state, action")
    state = parts["state"] = records.state_record(rules, added, components)
    if rules.play:
        _refuse_faults(parts)
    redraw = parts["redraw"] = secrets.redraw_function(rules, state)
    parts["resample"] = secrets.resample_function(rules, state, redraw, parts.get("redealing"))
    if rules.observation:
        fitted = list(records.sized_fields(rules.observation, rules))
        parts["observation"] = with_new_layout(rules.observation, fitted)
    else:
        parts["observation"] = records.observation_record(state)
        parts["observe_only"] = partial(_observe, rules, state)
        parts["observe"] = _observe(rules, state, parts["observation"]._fields)
    return ExpandedRules(**parts, declared=declared)


def _most_components(rules: Rules) -> int:
    listing: Any = rules.cards if rules.components is Nothing and rules.cards else rules.components
    if isinstance(listing, NamesType):
        return len(listing)
    try:
        return len(listing(rules.settings.read({})))
    except Exception:  # it may need other settings, and then fails in its own time
        return 0


def _observe(rules: Rules, state: Any, wanted: Container[str]) -> Any:
    derived = secrets.observe_function(state, wanted)
    if rules.observe is None:
        return derived
    source = "def observe(state, seat, seen): derived(state, seat, seen); own(state, seat, seen)"
    return from_source(source, derived=derived, own=rules.observe)


def _add_sheets(rules: Rules, parts: dict[str, Any], added: list[Field]) -> Rules:
    """Returns the rules with the types of the sheets' rows in their state and observation."""
    sheets.check_sheets(rules)
    bots = [getattr(bot, "choose", bot) for bot in rules.bots.values()]
    bots += [getattr(bot, "prepare", None) for bot in rules.bots.values()]
    code = [*parts.values(), *bots]
    read = attributes_read(code)
    check_sheet_use(rules, code, read)
    read |= {sheets.deck_column(rules, sheet) for sheet in sheets.sheets_of(rules).values()}
    read |= {column for _, column in sheets.room_columns(rules)}
    for name, sheet in sheets.sheets_of(rules).items():
        parts["settings"] = sheet._settings(parts["settings"], read, name)
        if name not in rules.state._fields:
            added.append(sheets.sheet_field(rules, name, read))
    if rules.cards and rules.components is Nothing:
        parts["components"] = rules.cards._components  # type: ignore[attr-defined]
    return replace(
        rules,
        state=sheets.with_sheet_records(rules.state, rules, read),
        observation=sheets.with_sheet_records(rules.observation, rules, read),
    )


def _refuse_faults(parts: dict[str, Any]) -> None:
    from gameworks.compiler.coroutines.refusal import refuse_faults

    program, actions = parts["redealing"].program, len(parts["actions"])
    refuse_faults(program, parts["state"], parts["setup"], parts["legal"], actions)


def _add_play(rules: Rules, state: Any, parts: dict[str, Any]) -> list[Field]:
    from gameworks.compiler.coroutines.program import CoroutineProgram
    from gameworks.compiler.coroutines.redealing import Redealing
    from gameworks.compiler.coroutines.resuming import flow_field, resumable
    from gameworks.compiler.coroutines.routine import QUESTION_DEFAULTS

    actions, blocks = numbered_actions(rules.actions, rules.decisions, rules.players[-1])
    hidden, has_secrets = secrets.secret_fields(state), secrets.has_secrets(state)
    program = CoroutineProgram(
        rules.play, state, hidden, has_secrets, rules.max_depth, len(actions)
    )
    questions = list(program.questions)
    if questions and not len(actions):
        raise InputError(
            f"{rules.name} has decisions but no actions. Say what each kind picks, as in "
            "`PLAY = picks(Card)`, and give that class to the Rules as `decisions=`."
        )
    setup, legal, apply = resumable(program, rules.decisions, blocks)
    parts |= {
        "play": None,
        "setup": setup,
        "actions": actions,
        "blocks": tuple(blocks),
        "frames": program.frames,
        "redealing": Redealing(program),
    }
    if len(actions):
        parts |= {"legal": legal, "apply": apply}
    added = [flow_field(program), *program.open_locals.fields()]
    if any(picks and picks.several for picks in rules.decisions._picks):
        added.append(records.picking_field(rules.decisions, blocks))
    if subjects := [name for name in QUESTION_DEFAULTS if any(getattr(q, name) for q in questions)]:
        piles = with_role(state, "pile")
        added.append(
            records.question_field(subjects, rules.cards or (piles and piles[0].meaning) or None)
        )
    return added
