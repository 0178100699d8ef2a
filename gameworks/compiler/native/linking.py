"""Joins the pieces of an entry point, and optimises them as one."""

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from gameworks.compiler.native.pieces import KEPT_SYMBOLS, Piece
from gameworks.compiler.native.primitives import CAN_LOG


class Program(JITCodeLibrary):
    """An entry point with all that it calls."""

    def _optimize_final_module(self) -> None:
        """Numba's own first pass would inline each piece before anything has tidied it."""
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


def link(entry: Piece, symbol: str, can_log: bool) -> Program:
    """An optimised library that offers one function, under the name `symbol`."""
    library = Program(cpu_target.target_context.codegen(), symbol)
    library.enable_object_caching()
    module = library._final_module
    needed, names = [entry], {entry.name}
    for piece in needed:
        module.link_in(piece._final_module, preserve=True)
        needed += {each.name: each for each in piece.callees if each.name not in names}.values()
        names |= {each.name for each in piece.callees}
    # Numba's runtime goes last, since only what is called by then is taken from it. Left as a
    # call, one of its functions would read a set's memory before the set has any.
    module.link_in(rtsys.library._get_module_for_linking(), preserve=True)
    module.link_in(llvm.parse_assembly(f"@{CAN_LOG} = constant i1 {can_log:d}"))
    for value in (*module.functions, *module.global_variables):
        if value.name == entry.name:
            value.name, value.linkage = symbol, llvm.Linkage.external
        elif not value.is_declaration and not value.name.startswith(KEPT_SYMBOLS):
            value.linkage = llvm.Linkage.internal
    library.finalize()
    return library
