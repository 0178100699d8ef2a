"""The `observe` and the `resample` that follow from a game's piles, bags, dice and picks."""

from collections.abc import Container
from types import FunctionType
from typing import Any

from gameworks.compiler.codegen import from_source
from gameworks.engine.expansion.bags import OBSERVING, bag_redraws, observing_line
from gameworks.engine.expansion.dice import observe_dice, redraw_dice, secret_dice_line
from gameworks.engine.expansion.fields import first_piles
from gameworks.engine.expansion.roles import with_role
from gameworks.files.errors import InputError
from gameworks.kit.contract import Rules
from gameworks.kit.names import NONE
from gameworks.kit.piles.dealing import count_unknown, dealing_function, list_unknown, new_table
from gameworks.kit.piles.views import count_unseen, fill_pile_view, redeal_unknown_cards
from gameworks.kit.primitives import copy_record
from gameworks.kit.records import Field, Record, hidden_fields_of
from gameworks.kit.state import State

MAX_REDRAWS = 1000
MAX_REDEALS = 20_000
NO_FIT = (
    "No deal of the hidden cards was found that leads to this question, with its about=, card= "
    "and number=. Show the cards that it depends on first, with kit.reveal(pile, to=seat)."
)


def secret_fields(state: type[Record]) -> dict[str, bool]:
    """The names of the fields that some seat cannot see, and whether each sees its own entry."""
    hidden = {name.rpartition(".")[2]: False for name, _, _ in hidden_fields_of(state)}
    holders = *with_role(state, "pile"), *with_role(state, "bag"), *with_role(state, "dice")
    return hidden | {
        each.name: each.seen_by == "owner" for each in holders if each.seen_by != "all"
    }


def has_secrets(state: type[Record]) -> bool:
    """Whether anything is hidden, besides the rolls that are still to come."""
    return bool(secret_fields(state).keys() - secret_fields(State) or with_role(state, "sealed"))


def _first(field: Field) -> str:
    return f"state.{field.name}[0]" if field.shape else f"state.{field.name}"


def _function(head: str, lines: list[str], **names: Any) -> FunctionType:
    return from_source("\n    ".join([f"def {head}:", *lines, "pass"]), **names)


def observe_function(state: type[Record], wanted: Container[str]) -> FunctionType:
    """An `observe` that fills only the fields that are `wanted`."""
    lines = []
    each_seat = "for other in range(state.players):"
    sealing = "state._flow.sealing" if "_flow" in state._fields else "False"
    for name, field in state._fields.items():
        if name not in wanted:
            continue
        if field.role == "pile" and field.shape:
            fill = f"fill_pile_view(state.{name}[other], seat, seen.{name}[other])"
            lines.append(f"for other in range(len(state.{name})): {fill}")
        elif field.role == "pile":
            lines.append(f"fill_pile_view(state.{name}, seat, seen.{name})")
        elif field.role == "bag":
            lines.append(observing_line(field))
        elif field.role == "dice" and field.hidden:
            lines.append(secret_dice_line(field, "observe_dice", "seen.{}"))
        elif name == "picking" and field.role == "engine":
            lines.append("if seat == state.seat: copy_record(seen.picking, state.picking)")
        elif field.role == "sealed":
            value = f"{NONE} if {sealing} and other != seat else state.{name}[other]"
            lines.append(f"{each_seat} seen.{name}[other] = {value}")
        elif name == "question" and field.role == "engine":
            for part in field.nested._fields:
                value = f"state.question.{part} if seat == state.seat else {NONE}"
                lines.append(f"seen.question.{part} = {value}")
    for name, first in first_piles(state).items():
        if name in wanted:
            lines.append(f"count_unseen({_first(first)}, seat, seen.{name})")
    if with_role(state, "sealed"):  # a seat's next question may depend on its secret pick
        lines.append(f"if {sealing} and seat != state.seat: seen.decision = 0")
    names: dict[str, Any] = {"fill_pile_view": fill_pile_view, "count_unseen": count_unseen}
    names |= {"observe_dice": observe_dice, "copy_record": copy_record}
    return _function("observe(state, seat, seen)", lines, **names, **OBSERVING)


def forget_picks(state: Any, seat: int) -> None:
    """The other seats pick again, after this one. At the table they have no order."""
    flow = state._flow
    if flow.sealing:
        state._unpick(seat)
        flow.waiting |= (1 << state.players) - 1 & ~(1 << seat)
        if seat != state.seat:
            flow.base = flow.sealed_at


def _consistent_redraw(
    consistent: Any, state: type[Record], redraws: list[str], names: dict[str, Any]
) -> FunctionType:
    """Plain redraws come first: one that passes is exactly uniform."""
    firsts = [_first(first) for first in first_piles(state).values()]
    unknown = " + ".join(f"count_unknown({first}, seat)" for first in firsts) or "0"
    lines = [
        f"for _ in range({MAX_REDRAWS}):",
        *(f"    {line}" for line in redraws),
        "    if consistent(state, seat): return",
        f"table, row = new_table({unknown}), 0",
        *(f"row = list_unknown({first}, seat, table, row)" for first in firsts),
        "deal(state, seat, table, rng)",
    ]
    return _function(
        "redraw_consistently(state, seat, rng)",
        lines,
        consistent=consistent,
        count_unknown=count_unknown,
        new_table=new_table,
        list_unknown=list_unknown,
        deal=dealing_function(consistent),
        **names,
    )


def redraw_function(rules: Rules, state: type[Record], sorts_hands: bool = True) -> Any:
    """Redraws the fields. None if some are Hidden, and the author has not said how."""
    own_secrets = any(name not in State._fields for name, _, _ in hidden_fields_of(state))
    lines = [
        f"redraw({_first(each)}, seat, rng, {sorts_hands})" for each in first_piles(state).values()
    ]
    bags = {f"redraw_bags_{number}": each for number, each in enumerate(bag_redraws(state))}
    lines += [f"{name}(state, seat, rng)" for name in bags]
    secret_dice = [field for field in with_role(state, "dice") if field.hidden]
    lines += [secret_dice_line(field, "redraw_dice", "rng") for field in secret_dice]
    has_picks = bool(with_role(state, "sealed")) and "_flow" in state._fields
    if (own_secrets and not rules.resample) or not (lines or has_picks):
        return rules.resample
    names: dict[str, Any] = {"own": rules.resample, "redraw": redeal_unknown_cards, **bags}
    names["redraw_dice"] = redraw_dice
    if rules.consistent and lines:
        names["redraw_consistently"] = _consistent_redraw(rules.consistent, state, lines, names)
        lines = ["redraw_consistently(state, seat, rng)"]
    if has_picks:
        lines.append("forget_picks(state, seat)")
    if (picking := state._fields.get("picking")) and picking.role == "engine":
        # What is picked so far may not be on offer in the new deal, so the pick starts again.
        counts = (name for name, field in picking.nested._fields.items() if field.shape)
        lines += [f"if seat != state.seat: state.picking.{name}[:] = 0" for name in counts]
    if rules.resample:
        lines.append("own(state, seat, rng)")
    return _function("resample(state, seat, rng)", lines, forget_picks=forget_picks, **names)


def resample_function(rules: Rules, state: type[Record], redraw: Any, redealing: Any) -> Any:
    """`redraw`, with the question and the locals kept in step with it."""
    if redraw is None or redealing is None or not redealing.is_needed:
        return redraw
    source = f"""
        def resample(state, seat, rng):
            if prepare(state, seat, 0) == 0:
                redraw(state, seat, rng)
                return
            for _ in range({MAX_REDEALS}):
                in_order(state, seat, rng)
                stream = rng.word()
                if misfits(state, seat, stream) == 0:
                    renew(state, seat, stream)
                    return
            raise InputError({NO_FIT!r})
    """
    return from_source(
        source,
        redraw=redraw,
        in_order=redraw_function(rules, state, sorts_hands=False),
        prepare=redealing.preparing(),
        misfits=redealing.misfits(),
        renew=redealing.renewing(),
        InputError=InputError,
    )
