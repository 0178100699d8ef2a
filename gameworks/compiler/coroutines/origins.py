"""Where a secret number comes from, as code that computes it again from the state."""

import ast
import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from gameworks.compiler.call_graph import UNRESOLVED
from gameworks.compiler.codegen import names_read
from gameworks.compiler.coroutines.effects import Resolve, fields_named, only_reads
from gameworks.compiler.coroutines.routine import STATE
from gameworks.kit.names import NONE
from gameworks.kit.piles import moves
from gameworks.kit.records import Record

MAX_CODE = 1000  # characters; a recursion could lengthen an origin without end

# Names that an origin may use beside the author's. The code that is written from it gives them.
RESEED, ANY_OF, STREAM, KEPT, VIEWER = "_reseed_", "_any_of_", "_stream_", "_kept_", "_viewer_"
OUR_NAMES = frozenset({STATE, RESEED, ANY_OF, STREAM, KEPT, VIEWER})

TOP = "-1"
PUT_ON_TOP = (moves.draw, moves.move, moves.move_at)


@dataclass(frozen=True)
class Origin:
    code: str
    fields: frozenset[str]
    """The fields that the code reads. The origin is valid until one of them changes."""
    pile: str = ""
    """If the number is a card: the pile in which it lies."""
    place: str = ""

    @property
    def names(self) -> set[str]:
        return set(names_read(tree(self.code)))

    @property
    def is_pick(self) -> bool:
        return ANY_OF in self.code

    @property
    def is_roll(self) -> bool:
        return RESEED in self.code

    def locals(self, resolve: Resolve) -> set[str]:
        return {name for name in self.names - OUR_NAMES if resolve(tree(name)) is UNRESOLVED}

    def rewritten(self, replacement: Callable[[ast.expr], str | None]) -> "Origin | None":
        code, pile, place = (
            text and substituted(tree(text), replacement)
            for text in (self.code, self.pile, self.place)
        )
        return replace(self, code=code, pile=pile, place=place) if len(code) < MAX_CODE else None


def card_at(pile: str, place: str, fields: frozenset[str]) -> Origin:
    return Origin(f"{pile}[{place}]", fields, pile, place)


def tree(code: str) -> ast.expr:
    return ast.parse(code, mode="eval").body


def substituted(node: ast.expr, replacement: Callable[[ast.expr], str | None]) -> str:
    """Its code, with each part replaced for which there is a replacement."""
    free = set(names_read(node))

    class Replacer(ast.NodeTransformer):
        def visit(self, part: Any) -> Any:
            is_free = isinstance(part, ast.expr) and free.issuperset(names_read(part))
            is_read = is_free and not isinstance(getattr(part, "ctx", None), ast.Store)
            found = replacement(part) if is_read else None
            return tree(found) if found else self.generic_visit(part)

    return ast.unparse(Replacer().visit(copy.deepcopy(node)))


def by_name(codes: Mapping[str, str]) -> Callable[[ast.expr], str | None]:
    return lambda part: codes.get(part.id) if isinstance(part, ast.Name) else None


def arguments_of(call: ast.Call, callee: Any) -> dict[str, ast.expr]:
    names = callee.__code__.co_varnames[: callee.__code__.co_argcount]
    named = {keyword.arg or "": keyword.value for keyword in call.keywords}
    return dict(zip(names, call.args, strict=False)) | named


Origins = Mapping[str, Origin | None]
"""The origin of each local that holds a secret."""


class Tracer:
    """Gives the origins of one function's expressions."""

    def __init__(self, state: type[Record], resolve: Resolve, is_routine: bool) -> None:
        self.state, self.resolve, self.is_routine = state, resolve, is_routine

    def origin(self, node: ast.expr, locals_: Origins) -> Origin | None:
        """An expression's origin, as it holds after the expression has been evaluated."""
        if isinstance(node, ast.Name) and node.id in locals_:
            return locals_[node.id]
        if isinstance(node, ast.Call) and (card := self.put_on_top(node, locals_)):
            return card
        origin = self.formula(node, locals_)
        if origin and isinstance(node, ast.Subscript):
            pile, place = self.pile(node.value, locals_), self.formula(node.slice, locals_)
            if pile and place:
                return card_at(pile.code, place.code, origin.fields)
        return origin

    def formula(self, node: ast.expr, locals_: Origins) -> Origin | None:
        used = {name: locals_[name] for name in names_read(node) if name in locals_}
        parts = {name: each for name, each in used.items() if each and not each.is_pick}
        if len(parts) < len(used) or not only_reads(node, self.resolve):
            return None
        code = substituted(node, by_name({name: each.code for name, each in parts.items()}))
        named = fields_named(node, self.resolve)
        if "chance" in named:
            if not self.is_routine:
                return None
            # However often the code is repeated, it then gives the same roll.
            code = f"({RESEED}({STATE}, {STREAM}, {_site(node)}), {code})[1]"
        fields = frozenset(filter(self.can_change, named))
        fields = fields.union(*(each.fields for each in parts.values()))
        return Origin(code, fields) if len(code) < MAX_CODE else None

    def can_change(self, name: str) -> bool:
        field = self.state._fields.get(name)
        return field is not None and field.role != "link" and name not in ("chance", "players")

    def role_of(self, node: ast.expr) -> str:
        """That of the state's field, if this is a single item of one, such as a seat's pile."""
        depth = 0
        while isinstance(node, ast.Subscript):
            node, depth = node.value, depth + 1
        field = self.state._fields.get(node.attr) if isinstance(node, ast.Attribute) else None
        return field.role if field and len(field.shape) == depth else ""

    def pile(self, node: ast.expr, locals_: Origins) -> Origin | None:
        found = self.formula(node, locals_)
        is_pile = found and self.role_of(tree(found.code)) == "pile"
        return found if found and is_pile and not found.is_roll else None

    def put_on_top(self, call: ast.Call, locals_: Origins) -> Origin | None:
        """Where the card lies, if this call moves just one to the top of a pile."""
        callee = self.resolve(call.func)
        if not any(callee is each for each in PUT_ON_TOP):
            return None
        given = arguments_of(call, callee)
        count = self.resolve(given["count"]) if "count" in given else 1
        if count != 1 or "bottom" in given or "to" not in given:
            return None
        if not all(only_reads(each, self.resolve) for each in given.values()):
            return None
        pile = self.pile(given["to"], locals_)
        return pile and card_at(pile.code, TOP, pile.fields)

    def pile_offered(self, options: ast.expr, locals_: Origins) -> Origin | None:
        """The pile whose cards, or some of them, are these options."""
        match options:
            case (
                ast.GeneratorExp(elt=ast.Name(id=item), generators=[loop])
                | ast.ListComp(elt=ast.Name(id=item), generators=[loop])
            ) if item == ast.unparse(loop.target):
                options = loop.iter
        return self.pile(options, locals_)

    def pick(self, seat: ast.expr, options: ast.expr, locals_: Origins) -> Origin | None:
        """The origin of a pick: to other seats it could be any of the options, but a pass is
        public.
        """
        pile = self.pile_offered(options, locals_)
        if isinstance(options, ast.GeneratorExp):
            options = ast.ListComp(options.elt, options.generators)
        offered, picker = self.formula(options, locals_), self.formula(seat, locals_)
        if not (offered and picker and (pile or isinstance(options, ast.Call | ast.ListComp))):
            return None
        resampled = f"{ANY_OF}([_option_ for _option_ in {offered.code}], {STREAM}, {_site(seat)})"
        code = f"{KEPT} if {KEPT} == {NONE} or {VIEWER} == ({picker.code}) else {resampled}"
        return Origin(code, offered.fields | picker.fields, pile.code if pile else "")


def _site(node: ast.expr) -> int:
    return 1000 * node.lineno + node.col_offset
