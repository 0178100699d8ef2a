"""A game's rules with extra tests at every decision. They run compiled, like the rules."""

from dataclasses import replace
from functools import cache
from typing import Any

from gameworks.compiler.coverage import MARKING_ENTRIES, OPTIONS, reach
from gameworks.engine.expansion.rules import redraw_of
from gameworks.engine.state_layout import layout_for
from gameworks.kit.contract import Rules
from gameworks.kit.primitives import (
    copy_public,
    copy_record,
    local,
    read_only,
    reinterpret,
    same_bytes,
)
from gameworks.kit.records import Field, Record, make_record, size_of
from gameworks.kit.streams import Rng, derive_key


class LeakError(Exception):
    """An observation leaks. The arguments are the seat, and the first changed byte's offset."""


class OpenFieldError(Exception):
    """`resample` changed the byte at this offset among the state's open fields."""


class LegalLeakError(Exception):
    """The legal actions depend on what the seat cannot see."""


class NoSuchActionError(Exception):
    """`legal` allowed this number, which is not an action."""


def as_bytes(record: type[Record]) -> type[Record]:
    return make_record("Bytes", Record, [Field("at", "b", shape=(size_of(record),))])


def first_difference(one: Any, other: Any, kind: Any) -> int:
    left, right = reinterpret(one, kind).at, reinterpret(other, kind).at
    for offset in range(0 if same_bytes(one, other) else len(left)):
        if left[offset] != right[offset]:
            return offset
    return -1


def resample_nothing(state: Any, seat: int, rng: Rng) -> None:
    pass


@cache
def probed(rules: Rules) -> Rules:
    """The rules with the tests. Compiled, they also mark the lines and options that they reach."""
    tested = replace(rules, legal=rules.legal and _tested_legal(rules, rules.legal))
    MARKING_ENTRIES.add(layout_for(tested).slot)
    return tested


def _tested_legal(rules: Rules, own_legal: Any) -> Any:
    layout, actions = layout_for(rules), len(rules.actions)
    fill_observation, resample = layout.fill_observation, redraw_of(rules) or resample_nothing
    state_type, observation_type, open_type = rules.state, layout.observation, layout.open_fields
    legal_type = layout.legal
    observation_bytes, open_bytes = as_bytes(observation_type), as_bytes(open_type)
    legal_bytes = as_bytes(legal_type)

    def test_seat(state: Any, seat: int, allowed: Any) -> None:
        """Redraw what the seat cannot see, and the future dice. Its view must not change."""
        redrawn, rng = local(state_type), local(Rng)
        copy_record(redrawn, state)
        rng.position = derive_key(state.chance.position, state.ledger.steps * 64 + seat)
        redrawn.ledger.log = None
        redrawn.ledger.key, redrawn.chance.position = rng.word(), rng.word()
        resample(redrawn, seat, rng)

        real, other = local(observation_type), local(observation_type)
        fill_observation(state, seat, real)
        fill_observation(read_only(redrawn), seat, other)
        changed = first_difference(real, other, observation_bytes)
        if changed >= 0:
            raise LeakError(seat, changed)

        before, after = local(open_type), local(open_type)
        copy_public(before, state)
        copy_public(after, redrawn)
        changed = first_difference(before, after, open_bytes)
        if changed >= 0:
            raise OpenFieldError(changed)

        if seat == state.seat:
            also_allowed = local(legal_type)
            own_legal(read_only(redrawn), also_allowed)
            if first_difference(allowed, also_allowed, legal_bytes) >= 0:
                raise LegalLeakError

    def legal(state: Any, allowed: Any) -> None:
        own_legal(state, allowed)
        if allowed.first_from(actions) >= 0:
            raise NoSuchActionError(allowed.first_from(actions))
        for action in allowed:
            reach(OPTIONS + action)
        for seat in range(state.players):
            if seat == state.seat or seat == (state.ledger.steps + state.turn // 7) % state.players:
                test_seat(state, seat, allowed)

    return legal
