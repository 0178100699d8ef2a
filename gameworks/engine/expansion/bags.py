"""What follows from a game's bags: their records, their views, and how they are dealt."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from types import FunctionType
from typing import Any

from gameworks.compiler.codegen import from_source
from gameworks.engine.expansion.roles import with_role
from gameworks.kit.bags import knowledge
from gameworks.kit.bags.bag import bag_record
from gameworks.kit.primitives import local
from gameworks.kit.records import Field, Record

OBSERVING = {
    "fill_open_view": knowledge.fill_open_view,
    "fill_secret_view": knowledge.fill_secret_view,
}
"""The names that `observing_line` uses."""


def sized_bag(field: Field, seats: int) -> Field:
    if field.seen_by == "all":
        return field
    return replace(field, record=knowledge.secret_bag_record(field.meaning, seats))


def bag_view_field(field: Field) -> Field:
    return replace(field, record=knowledge.bag_view_record(field.meaning), role="")


def bags_in(state: Any) -> Iterator[tuple[Field, tuple[int, ...], Any]]:
    """Each bag in play, with its field and its indices."""
    for field in with_role(type(state), "bag"):
        for indices in itertools.product(*map(range, field.shape_for(state.players))):
            bag = getattr(state, field.name)
            for index in indices:
                bag = bag[index]
            yield field, indices, bag


def initialise_bags(state: Any) -> None:
    """Tell each bag of a blank state where it lies, and who sees it."""
    for field, indices, bag in bags_in(state):
        bag.state_offset = bag._offset - state._offset
        if field.seen_by == "owner":
            bag.viewers = 1 << indices[0]


def observing_line(field: Field) -> str:
    fill = "fill_open_view" if field.seen_by == "all" else "fill_secret_view"
    return _for_each(field, f"{fill}(state.{{0}}, seat, seen.{{0}})")


def bag_redraws(state: type[Record]) -> list[FunctionType]:
    """A `redraw(state, seat, rng)` for each class of resources that has secret bags."""
    by_kinds: dict[Any, list[Field]] = {}
    for field in with_role(state, "bag"):
        if field.seen_by != "all":
            by_kinds.setdefault(field.meaning, []).append(field)
    return [_redraw(kinds, fields) for kinds, fields in by_kinds.items()]


def _redraw(kinds: Any, fields: list[Field]) -> FunctionType:
    lines = [
        "def redraw_bags(state, seat, rng):",
        "pool = local(Pool)",
        *(_for_each(field, "collect(state.{0}, seat, pool)") for field in fields),
        *(_for_each(field, "deal(state.{0}, seat, pool, rng)") for field in fields),
    ]
    return from_source(
        "\n    ".join(lines),
        local=local,
        Pool=bag_record(kinds),
        collect=knowledge.collect_unknown,
        deal=knowledge.deal_unknown,
    )


def _for_each(field: Field, statement: str) -> str:
    """Source, for a function's body, that runs the statement with each bag's path as `{0}`."""
    path, source = field.name, ""
    for depth in range(len(field.shape)):
        source += f"for index_{depth} in range(len(state.{path})):\n{'    ' * (depth + 2)}"
        path += f"[index_{depth}]"
    return source + statement.format(path)
