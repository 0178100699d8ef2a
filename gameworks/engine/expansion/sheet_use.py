"""Mistakes in the use of card sheets that show in the source of the rules and their bots."""

import ast
import inspect
import linecache
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from types import FunctionType
from typing import Any, NamedTuple

from gameworks.compiler.call_graph import Scope, reachable
from gameworks.compiler.ownership import Owner, owner_of
from gameworks.compiler.references import is_own_function
from gameworks.compiler.syntax_trees import definition_of
from gameworks.engine.expansion.sheets import deck_column, sheets_of
from gameworks.files.errors import InputError
from gameworks.kit.contract import Rules
from gameworks.kit.decisions import choose
from gameworks.kit.piles import markets, moves
from gameworks.kit.records import Field, Record
from gameworks.kit.sheets.columns import Column
from gameworks.kit.sheets.names import SheetType
from gameworks.kit.typed_text import as_word, collapse_spaces

TAKING_A_CARD = moves.add, moves.remove, moves.move, moves.insert, markets.take
BETWEEN_PILES = moves.draw, moves.draw_up_to, moves.deal, moves.move_all, moves.swap


@dataclass(frozen=True)
class Row:
    """A row of the sheet that the state has under this name; with `column`, one cell of it."""

    name: str
    column: str = ""


class Inferred(NamedTuple):
    """What an expression is known to hold, inside `depth` arrays or piles."""

    what: SheetType | Row
    """A sheet stands for the number of one of its cards."""
    depth: int = 0


def check_sheet_use(rules: Rules, roots: Iterable[Any], read: frozenset[str]) -> None:
    """`read` has every name of an attribute in the functions that `roots` lead to."""
    use = SheetUse(rules)
    for function in reachable(roots):
        use.follow(function, {})
    # `state.cards` and `state.deck` do not read the columns Cards and Deck.
    columns = read - {"cards", *use.fields} | use.columns_read
    for cards in use.sheets.values():
        cards._sheet.check_headings(columns)
        cards._sheet.check_copies(columns)


class SheetUse:
    def __init__(self, rules: Rules) -> None:
        self.rules, self.sheets = rules, sheets_of(rules)
        self.fields = {field.name: field for field in _fields_in(rules.state)}
        self.columns_read: set[str] = set()
        self._followed: set[Any] = set()

    def follow(self, function: FunctionType, given: dict[str, Inferred]) -> None:
        key = function, frozenset(given.items())
        if key in self._followed or owner_of(function) is Owner.FRAMEWORK:
            return
        self._followed.add(key)
        if node := definition_of(function):
            FunctionReader(self, function, node, given).check()


def _fields_in(record: type[Record]) -> Iterator[Field]:
    for field in record._fields.values():
        yield field
        if field.record and field.role != "pile" and not field.is_pointer:
            yield from _fields_in(field.record)


class FunctionReader:
    """Infers what each local holds, but only where every assignment to it agrees."""

    def __init__(
        self, use: SheetUse, function: FunctionType, node: Any, given: dict[str, Inferred]
    ) -> None:
        self.use, self.function, self.node = use, function, node
        self.scope = Scope(function, node)
        sources: dict[ast.AST, tuple[ast.expr, int]] = {}
        stores: dict[str, list[ast.AST]] = {}
        for part in ast.walk(node):
            match part:
                case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
                    sources |= {n: (v, 0) for n, v in zip(names, values, strict=False)}
                case ast.Assign(targets=[target]) | ast.NamedExpr(target=target):
                    sources[target] = part.value, 0
                case ast.For() | ast.comprehension():
                    sources[part.target] = part.iter, 1
                case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                    stores.setdefault(name, []).append(part)
        self.locals: dict[str, Inferred | None] = {}
        for _ in range(3):  # a local may be made from one that was made from another
            for name, targets in stores.items():
                each = {
                    given.get(name) if isinstance(target, ast.arg) else None
                    for target in targets
                    if target not in sources
                }
                each |= {self.infer(*sources[target]) for target in targets if target in sources}
                self.locals[name] = each.pop() if len(each) == 1 else None

    def infer(self, node: ast.expr, deeper: int = 0) -> Inferred | None:
        found = self._infer(node)
        if found is None or found.depth < deeper:
            return None
        return Inferred(found.what, found.depth - deeper)

    def _infer(self, node: ast.expr) -> Inferred | None:
        match node:
            case ast.Name(id=name):
                return self.locals.get(name)
            case ast.Await():
                return self.infer(node.value)
            case ast.Subscript():
                return self.infer(node.value, 0 if isinstance(node.slice, ast.Slice) else 1)
            case ast.Attribute(attr=name):
                if isinstance(owner := self.scope.resolve(node.value), SheetType):
                    return Inferred(owner) if type(self.scope.resolve(node)) is int else None
                return self._attribute(node, name)
            case ast.ListComp() | ast.GeneratorExp():
                item = self.infer(node.elt)
                return item and Inferred(item.what, item.depth + 1)
            case ast.Call(args=[first, *others]):
                return self._result(self.scope.resolve(node.func), first, others)
        return None

    def _attribute(self, node: ast.Attribute, name: str) -> Inferred | None:
        if row := self.row(node.value, 0):
            typed = self.use.sheets[row.name]._sheet.typed
            kind = next((each.parts[name].names for each in typed if name in each.parts), None)
            return Inferred(kind if isinstance(kind, SheetType) else Row(row.name, name))
        if name in self.use.sheets and isinstance(node.value, ast.Name):
            return Inferred(Row(name), 1)
        if field := self.use.fields.get(name):
            cards = field.meaning or (field.role == "pile" and self.use.rules.cards)
            holds_many = field.role == "pile" or field.as_bits
            if isinstance(cards, SheetType):
                return Inferred(cards, len(field.shape) + holds_many)
        return None

    def row(self, node: ast.expr, depth: int) -> Row | None:
        """If it is a row of a sheet or, at a depth of 1, all its rows."""
        match self.infer(node):
            case Inferred(what=Row(column="") as row) as found if found.depth == depth:
                return row
        return None

    def sheet_of(self, node: ast.expr) -> SheetType | None:
        """The sheet whose cards, or rows, it is or holds."""
        match self.infer(node):
            case Inferred(what=Row(name=name, column="")):
                return self.use.sheets[name]
            case Inferred(what=SheetType() as sheet):
                return sheet
        return None

    def picked_at(self, decision: ast.expr) -> Any:
        picks = dict(enumerate(self.use.rules.decisions._picks))
        number = self.scope.resolve(decision)
        return getattr(picks.get(number), "kind", None) if type(number) is int else None

    def _result(self, callee: Any, first: ast.expr, others: list[ast.expr]) -> Inferred | None:
        kind = None
        if callee is moves.draw:
            return self.infer(first, 1)
        if callee is range and not others and isinstance(first, ast.Call) and first.args:
            if self.scope.resolve(first.func) is len:
                row = self.row(first.args[0], 1)
                kind = self.use.sheets[row.name] if row else self.scope.resolve(first.args[0])
            return Inferred(kind, 1) if isinstance(kind, SheetType) else None
        if callee is choose and len(others) > 1:
            kind = self.picked_at(others[1])
        return Inferred(kind) if isinstance(kind, SheetType) else None

    def check(self) -> None:
        for node in ast.walk(self.node):
            match node:
                case ast.Attribute() if self.row(node.value, 0):
                    self.use.columns_read.add(node.attr)
                case ast.Subscript() if self.row(node.value, 1):
                    self.check_same_sheet(node, node.value, node.slice)
                case ast.Compare(ops=[operator], comparators=[right]):
                    if isinstance(operator, ast.In | ast.NotIn):
                        self.check_same_sheet(node, right, node.left)
                    self.check_comparison(node, node.left, operator, right)
                    if not isinstance(operator, ast.In | ast.NotIn):
                        self.check_comparison(node, right, operator, node.left)
                case ast.Call():
                    self.check_call(node)

    def check_call(self, node: ast.Call) -> None:
        callee = self.scope.resolve(node.func)
        if _is_among(callee, (moves.fill, moves.fill_decks)) and len(node.args) == 2:
            self.check_same_sheet(node, node.args[1], node.args[0])
            self.check_filling(node, callee)
        elif _is_among(callee, TAKING_A_CARD + BETWEEN_PILES):
            for pile in node.args[1:3]:
                self.check_same_sheet(node, pile, node.args[0])
        elif callee is choose and len(node.args) > 3:
            self.check_sheets(node, node.args[2], self.picked_at(node.args[2]), node.args[3])
        elif is_own_function(callee) and not any(
            isinstance(each, ast.Starred) for each in node.args
        ):
            passed = dict(zip(inspect.getargs(callee.__code__).args, node.args, strict=False))
            passed |= {each.arg: each.value for each in node.keywords if each.arg}
            known = {name: self.infer(value) for name, value in passed.items()}
            self.use.follow(
                callee, {name: inferred for name, inferred in known.items() if inferred}
            )

    def check_filling(self, node: ast.Call, callee: Any) -> None:
        decks, sheet = self.infer(node.args[0]), self.sheet_of(node.args[1])
        if callee is moves.fill and decks and decks.depth > 1:
            raise self.mistake(node, "fill takes one pile. For several, use kit.fill_decks.")
        if callee is moves.fill_decks and sheet:
            if not (column := deck_column(self.use.rules, sheet)):
                raise self.mistake(
                    node,
                    f"fill_decks needs one column of {sheet._sheet.where} that says which deck "
                    'a card is in. For piles(Level), give kit.cards `columns={"Level": Level}`.',
                )
            sheet._sheet.check_decks(column)

    def check_same_sheet(self, node: ast.expr, holder: ast.expr, card: ast.expr) -> None:
        self.check_sheets(node, holder, self.sheet_of(holder), card)

    def check_sheets(self, node: ast.expr, holder: ast.expr, own: Any, card: ast.expr) -> None:
        other = self.sheet_of(card)
        if not isinstance(own, SheetType) or other is None or list(other) == list(own):
            return
        name = next((name for name, each in self.use.sheets.items() if each is other), None)
        cells = f"state.{name}" if name else "a field of the State, such as `goals: Sheet[Goal]`"
        raise self.mistake(
            node,
            f"{ast.unparse(holder)} is for the cards of {own._sheet.where}, but is used here for "
            f"a card of {other._sheet.where}. Each sheet has its own piles and decisions, and the "
            f"cells of that one are read from {cells}.",
        )

    def check_comparison(
        self, node: ast.expr, cell: ast.expr, operator: ast.cmpop, other: ast.expr
    ) -> None:
        inferred = self.infer(cell)
        if not (inferred and isinstance(row := inferred.what, Row)):
            return
        sheet = self.use.sheets[row.name]._sheet
        value = self.scope.resolve(other)
        candidates = value if isinstance(value, tuple | list | set | frozenset | dict) else [value]
        values = [self.scope.resolve(each) for each in getattr(other, "elts", ())] or candidates
        texts = [each for each in values if isinstance(each, str)]
        typed = next((each for each in sheet.typed if each.name == row.column), None)
        if typed and texts:
            kind = next(iter(typed.parts.values())).names
            example = f"{kind.__name__}.{kind[0].upper()}" if kind else ""
            reason = f"The column {typed.heading} of {sheet.where} is read as numbers, not words."
            raise self.mistake(
                node, f"{reason} In place of {texts[0]!r}, write a name such as {example}."
            )
        is_constant = texts or any(isinstance(each, int | float) for each in values)
        if typed or not (is_constant and sheet.names_among([row.column])):
            return
        column = sheet.column(row.column)
        cells = column.values()
        if texts and not cells.words:
            raise self.mistake(node, _holds_no_words(column, cells.kind, texts[0]))
        if cells.words and not texts:
            raise self.mistake(node, _holds_no_numbers(column))
        # Python finds a set's members by their exact spelling, and asks the word nothing.
        is_set = isinstance(other, ast.Set) or isinstance(value, set | frozenset | dict)
        for text in texts if is_set else ():
            if text and text not in cells.words:
                raise self.mistake(node, _not_in_set(column, cells.words, text))

    def mistake(self, node: ast.expr, reason: str) -> InputError:
        file = self.function.__code__.co_filename
        source = linecache.getline(file, node.lineno).strip()
        return InputError(f'{reason}\n  File "{file}", line {node.lineno}\n    {source}')


def _is_among(callee: Any, functions: tuple[Any, ...]) -> bool:
    return any(callee is each for each in functions)


def _holds_no_words(column: Column, kind: type, text: str) -> str:
    if kind is bool:
        return f"{column.place} holds ticks, which are True or False. Test it without {text!r}."
    if not any(collapse_spaces(cell.text) for cell in column.cells):
        return f"{column.place} is blank, so no card has {text!r}. Write it in a card's cell."
    return f"{column.place} holds numbers, and is compared with {text!r}. Leave out the quotes."


def _holds_no_numbers(column: Column) -> str:
    cell = next(cell for cell in column.cells if collapse_spaces(cell.text))
    problem = "is a word, and is compared with a number. Compare it with a word in quotes."
    return str(column.fault(cell, f"{problem} {column.way_to_a_number(cell)}"))


def _not_in_set(column: Column, words: tuple[str, ...], text: str) -> str:
    if as_word(text) in words:
        return f"A set or a dict needs a word in lower case. Write {as_word(text)!r} for {text!r}."
    return f"{column.place} has no {text!r}. Its words are {', '.join(filter(None, words))}."
