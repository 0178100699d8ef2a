"""What the games of a `check` never reached: lines, options, cards, and words of a sheet."""

import ast
import linecache
from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path
from types import CodeType
from typing import Any

from gameworks.checks.result import Unreached
from gameworks.compiler.call_graph import reachable
from gameworks.compiler.coverage import MARKS, OPTIONS, line_marks
from gameworks.compiler.desugar import as_compiled
from gameworks.compiler.ownership import Owner, owner_of
from gameworks.compiler.references import references
from gameworks.compiler.syntax_trees import definition_of
from gameworks.engine.expansion.rules import declared_rules
from gameworks.engine.game import Game, components_of, rules_of
from gameworks.engine.sheet_cells import sheet_cells
from gameworks.kit.contract import Rules
from gameworks.kit.sheets.names import SheetType
from gameworks.kit.state import fires
from gameworks.kit.typed_text import as_word


def forget_marks() -> None:
    MARKS[:] = 0


def unreached_in_play(game: Game, most_players: int) -> list[Unreached]:
    """It reads the marks that compiled code has left since `forget_marks`."""
    return [*_cards_not_fired(game), *_options(game, most_players), *_lines(rules_of(game))]


def _playing(rules: Rules) -> list[Any]:
    return [rules.play, rules.setup, rules.legal, rules.apply]


def _authors(roots: Iterable[Any]) -> list[Any]:
    return [each for each in reachable(roots) if owner_of(each) is not Owner.FRAMEWORK]


def _lines(rules: Rules) -> Iterator[Unreached]:
    reached = defaultdict[str, set[int]](set)
    for code in as_compiled(_authors([*_playing(rules), rules.state])):
        marks = line_marks(code)
        reached[code.co_filename].update(line for line in marks if MARKS[marks[line]])
    found = {}
    for function in _authors(_playing(declared_rules(rules))):
        file, node = function.__code__.co_filename, definition_of(function)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            for start in _unreached_starts(node.body, reached[file]):
                line = node.lineno if start is node.body[0] else start.lineno
                found[file, line] = linecache.getline(file, line).strip()
    for (file, line), source in sorted(found.items()):
        yield Unreached("line", f"{Path(file).name}:{line}", source)


def _unreached_starts(block: list[ast.stmt], reached: set[int]) -> Iterator[ast.stmt]:
    """The first statement of each stretch that was not run."""
    were_run = [
        not reached.isdisjoint(range(each.lineno, (each.end_lineno or 0) + 1)) for each in block
    ]
    end = max((index + 1 for index, was_run in enumerate(were_run) if was_run), default=0)
    for statement in block[:end]:
        cases = (case.body for case in getattr(statement, "cases", ()))
        inner = [getattr(statement, "body", []), getattr(statement, "orelse", []), *cases]
        for each in () if isinstance(statement, ast.FunctionDef) else inner:
            yield from _unreached_starts(each, reached)
    if any(map(_leaves_a_mark, block[end:])):
        yield block[end]


def _leaves_a_mark(statement: ast.stmt) -> bool:
    """False also for a line that only reports an error, which play should not reach."""
    match statement:
        case ast.Pass() | ast.Break() | ast.Continue() | ast.Raise() | ast.Assert():
            return False
        case ast.Return(value=None) | ast.Expr(value=ast.Constant()):
            return False
        case ast.Assign(targets=[ast.Name() | ast.Tuple()], value=ast.Name()):
            return False
    return True


def _options(game: Game, most_players: int) -> Iterator[Unreached]:
    actions, possible = game.actions, set[int]()
    for block in getattr(rules_of(game), "blocks", ()):
        for each in block.moves or [block]:
            possible.update(
                range(each.first, each.shift + (most_players if each.of_seats else each.high))
            )
    missing = [n for n in sorted(possible) or range(len(actions)) if not MARKS[OPTIONS + n]]
    offered = {actions._meanings[n] for n in range(len(actions)) if MARKS[OPTIONS + n]}
    cards = {}
    for action in missing:
        meaning = actions._meanings[action]
        if meaning and isinstance(meaning[0], SheetType) and meaning not in offered:
            cards[meaning] = Unreached("card", meaning[0][meaning[1]], "never offered")
        else:
            yield Unreached("option", actions[action], "never offered")
    yield from cards.values()


def _cards_not_fired(game: Game) -> Iterator[Unreached]:
    if any(each is fires for each in reachable(_playing(declared_rules(rules_of(game))))):
        for number, component in enumerate(components_of(game)):
            if not MARKS[number]:
                yield Unreached("card", component.name, "never fired")


def unused_words(game: Game) -> Iterator[Unreached]:
    """The words that the rules never name, in a column of which they name some."""
    named = {as_word(text) for text in _texts(_authors(_playing(declared_rules(rules_of(game)))))}
    for sheet, columns in sheet_cells(game).items():
        for column in columns:
            known = sorted(named.intersection(column.words) - {""})
            if column.names or not known:
                continue
            for word in dict.fromkeys(str(cell) for cell in column.cells):
                if word and word not in named:
                    cards = [sheet[n] for n, cell in enumerate(column.cells) if cell == word]
                    others = f" and {len(cards) - 1} more" if cards[1:] else ""
                    detail = f"the {column.name} of {cards[0]}{others}"
                    for close in get_close_matches(word, known, n=1, cutoff=0.75):
                        detail += f". Did you mean {close!r}?"
                    yield Unreached("word", word, detail)


def _texts(functions: list[Any]) -> Iterator[str]:
    pending = [part for each in functions for part in (each.__code__, *references(each).values())]
    seen = set()
    for value in pending:
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, str):
            yield value
        elif isinstance(value, CodeType):
            pending += value.co_consts
        elif isinstance(value, dict):
            pending += [*value, *value.values()]
        elif isinstance(value, tuple | list | set | frozenset):
            pending += value
