"""Built-ins and `itertools` that Numba lacks, or takes only in part, as comprehensions."""

import ast
import itertools
from typing import Any

from gameworks.compiler.codegen import as_loops, parse_template
from gameworks.compiler.rewrites.rewriter import Rewriter

FUNCTIONS = (
    *(reversed, map, filter),
    *(itertools.product, itertools.combinations, itertools.permutations),
    *(itertools.combinations_with_replacement, itertools.pairwise, itertools.chain),
)
MAX_LENGTH = 8
"""The most items in each tuple of a product, a combination or a permutation."""


class Iteration(Rewriter):
    def visit_Expr(self, node: ast.Expr) -> Any:
        match node.value:
            case (
                ast.Call(
                    func=ast.Attribute(value=ast.Name() as items, attr="sort"), args=[]
                ) as call
            ):
                if any(each.arg == "key" for each in call.keywords):
                    call.func, call.args = self.outside(sorted, call), [items]
                    return parse_template(
                        "ITEMS[:] = CALL", node, ITEMS=items, CALL=self.visit(call)
                    )
        return self.generic_visit(node)

    def visit_keyword(self, node: ast.keyword) -> Any:
        match node:
            case ast.keyword(arg="key", value=ast.Attribute(value=table, attr="get")):
                node.value = self.expression("lambda _of_: TABLE[_of_]", node, TABLE=table)
        return self.generic_visit(node)

    def visit_ListComp(self, node: ast.ListComp) -> Any:
        """Numba takes no `:=` inside a comprehension."""
        has_binding = any(isinstance(part, ast.NamedExpr) for part in ast.walk(node))
        if not has_binding or self.binds_for_later(node):
            return self.generic_visit(node)
        loops = as_loops(node, parse_template("_found_.append(ITEM)", node, ITEM=node.elt))
        return self.helper(
            node, parse_template("_found_ = []; LOOPS; return _found_", node, LOOPS=loops)
        )

    def visit_Call(self, node: ast.Call) -> Any:
        callee = self.scope.resolve(node.func)
        makes_a_list = len(node.args) == 1 and self.is_list(node.args[0])
        self.generic_visit(node)
        given, options = node.args, {each.arg: each.value for each in node.keywords}
        if not given or any(isinstance(each, ast.Starred) for each in given):
            return node
        if callee is enumerate and options.keys() == {"start"}:
            return self.expression(
                "enumerate(ITEMS, START)", node, ITEMS=given[0], START=options["start"]
            )
        if callee is zip and options.keys() == {"strict"}:
            return self.zipped(node, self.scope.resolve(options["strict"]) is not False)
        if callee is itertools.product and options.keys() <= {"repeat"}:
            return self.product(node, self.length(options.get("repeat", ast.Constant(1)))) or node
        if options:
            return node
        if callee is tuple and makes_a_list:  # a tuple's length must be known
            return self.listed(given[0])
        if callee is reversed:
            return self.expression("ITEMS[::-1]", node, ITEMS=self.listed(given[0]))
        if callee is itertools.pairwise:
            template = "return [(_all_[_n_], _all_[_n_ + 1]) for _n_ in range(len(_all_) - 1)]"
            return self.helper(node, parse_template(template, node), _all_=self.listed(given[0]))
        if callee is itertools.chain:
            parts = {f"PART{n}": self.listed(each) for n, each in enumerate(given)}
            return self.expression(" + ".join(parts), node, **parts)
        if len(given) == 2 and (callee is map or callee is filter):
            return self.mapped(node, callee is map)
        if len(given) == 2 and any(callee is each for each in FUNCTIONS):
            return self.selections(node, callee, self.length(given[1])) or node
        return node

    def is_list(self, node: ast.expr) -> bool:
        callee = self.scope.resolve(node.func) if isinstance(node, ast.Call) else None
        return isinstance(node, ast.GeneratorExp | ast.ListComp) or callee is sorted

    def listed(self, items: ast.expr) -> ast.expr:
        item = self.name_generator.local(items, "each")
        return self.expression("[ITEM for ITEM in ITEMS]", items, ITEM=item, ITEMS=items)

    def length(self, node: ast.expr) -> int:
        """0 unless it is a constant, and small."""
        value = self.scope.resolve(node)
        return value if type(value) is int and 0 < value <= MAX_LENGTH else 0

    def zipped(self, call: ast.Call, is_strict: bool) -> ast.expr:
        call.keywords, self.changed = [], True
        if not is_strict:
            return call
        lists = {f"_list_{n}_": self.listed(each) for n, each in enumerate(call.args)}
        template = f"""
            if not {" == ".join(f"len({name})" for name in lists)}: raise ValueError
            return list(zip({", ".join(lists)}))
        """
        return self.helper(call, parse_template(template, call), **lists)

    def mapped(self, call: ast.Call, is_map: bool) -> ast.expr:
        (function, items), item = call.args, self.name_generator.local(call, "each")
        applied = "ITEM" if self.scope.resolve(function) is None else "FUNCTION(ITEM)"
        template = (
            f"[{applied} for ITEM in ITEMS]" if is_map else f"[ITEM for ITEM in ITEMS if {applied}]"
        )
        return self.expression(template, call, FUNCTION=function, ITEM=item, ITEMS=items)

    def product(self, call: ast.Call, repeat: int) -> ast.expr | None:
        lists = {f"_list_{n}_": self.listed(each) for n, each in enumerate(call.args)}
        loops = {f"_item_{n}_": name for n, name in enumerate(list(lists) * repeat)}
        return self.gather(call, loops, list(loops), "True", lists) if loops else None

    def selections(self, call: ast.Call, callee: Any, length: int) -> ast.expr | None:
        loops: dict[str, str] = {}
        for n in range(length):
            start = "0"
            if n and callee is not itertools.permutations:
                start = f"_at_{n - 1}_ + {int(callee is itertools.combinations)}"
            loops[f"_at_{n}_"] = f"range({start}, len(_all_))"
        pairs = itertools.combinations(loops, 2) if callee is itertools.permutations else ()
        test = " and ".join(f"{one} != {other}" for one, other in pairs) or "True"
        parts = [f"_all_[{index}]" for index in loops]
        lists = {"_all_": self.listed(call.args[0])}
        return self.gather(call, loops, parts, test, lists) if loops else None

    def gather(
        self,
        at: ast.Call,
        loops: dict[str, str],
        parts: list[str],
        test: str,
        lists: dict[str, ast.expr],
    ) -> ast.expr:
        nested = " ".join(f"for {name} in {items}" for name, items in loops.items())
        template = f"return [({', '.join(parts)},) {nested} if {test}]"
        return self.helper(at, parse_template(template, at), **lists)
