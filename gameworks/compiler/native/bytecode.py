"""Numba's reader of bytecode, corrected for `:=`."""

from collections import Counter
from typing import Any

from numba.core import interpreter, ir, untyped_passes
from numba.core.compiler_machinery import register_pass


class Interpreter(interpreter.Interpreter):
    """Numba merges a value with the variable that it is stored in, even if it is used again."""

    def _remove_unused_temporaries(self) -> None:
        body = self.current_block.body
        uses = Counter(variable.name for inst in body for variable in inst.list_vars())
        uses.update(self.dfainfo.outgoing_phis.values())
        assignments = (inst for inst in body if isinstance(inst, ir.Assign))
        self.used_again = {id(inst.value) for inst in assignments if uses[inst.target.name] > 2}
        super()._remove_unused_temporaries()

    def _var_used_in_binop(self, varname: str, expr: Any) -> bool:
        """Where this is true, the two stay apart."""
        return id(expr) in self.used_again or super()._var_used_in_binop(varname, expr)


@register_pass(mutates_CFG=True, analysis_only=False)
class Translation(untyped_passes.TranslateByteCode):
    _name = "gameworks_translation"

    def run_pass(self, state: Any) -> bool:
        state["func_ir"] = Interpreter(state["func_id"]).interpret(state["bc"])
        return True
