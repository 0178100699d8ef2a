"""Compiles each function to unoptimised LLVM, to be linked with the others of an entry point.

Left to itself, Numba optimises and assembles each function again at every level of the call
tree. Doing both once, for the whole program, is several times quicker.
"""

from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
from numba.core import compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from gameworks.compiler.native.operators import Pipeline
from gameworks.compiler.syntax_trees import SYNTAX

UNIT_PREFIX = "piece_"
DYNAMIC_GLOBALS_PREFIX = "numba.dynamic.globals"
"""Marks a global that holds an address. Code with one cannot be cached."""
EXTERNAL_SYMBOLS = "NRT_", "llvm.", DYNAMIC_GLOBALS_PREFIX


class CompilationUnit(JITCodeLibrary):
    """One function's code, waiting to be linked. It offers one symbol, which is its `name`."""

    def __init__(self, name: str) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self.signature: Any = None
        self.is_cached = False

    @property
    def callees(self) -> list["CompilationUnit"]:
        return [
            part
            for part in dict.fromkeys(self._linking_libraries)
            if isinstance(part, CompilationUnit)
        ]

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        return self._final_module

    def prune_reference_counts(self) -> None:
        """Run it before linking, which inlines the calls that the pruning pass looks for."""
        if any(function.name == "NRT_incref" for function in self._final_module.functions):
            passes = llvm.create_new_module_pass_manager()
            passes.add_sroa_pass()
            passes.add_instruction_combine_pass()
            passes.add_simplify_cfg_pass()
            passes.add_refprune_pass()
            passes.run(self._final_module, self._codegen._pass_builder())

    def link_helpers(self) -> None:
        """Numba numbers its own functions anew in each process, so their names must not leak."""
        module = self._final_module
        for part in dict.fromkeys(self._linking_libraries):
            if not isinstance(part, CompilationUnit) and part is not rtsys.library:
                module.link_in(part._get_module_for_linking(), preserve=True)
        for value in (*module.functions, *module.global_variables):
            if not value.is_declaration and not value.name.startswith(EXTERNAL_SYMBOLS):
                is_ours = value.name.startswith(UNIT_PREFIX)
                value.linkage = llvm.Linkage.weak_odr if is_ours else llvm.Linkage.internal


def compile_unit(
    name: str,
    original: FunctionType,
    frozen: Callable[..., Any],
    arguments: Sequence[Any],
    result: Any,
) -> CompilationUnit:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.nrt = True
    flags.error_model = "python"
    # A tenth faster, for a little more time in LLVM
    flags.forceinline = not hasattr(original, "not_inlined")
    flags.boundscheck = True  # an index out of range must not write to some other field
    typing, target = cpu_target.typing_context, cpu_target.target_context
    unit = CompilationUnit(name)
    compiled = compiler.compile_extra(
        typing, target, frozen, arguments, result, flags, {}, unit, Pipeline
    )
    function = unit.get_function(compiled.fndesc.mangled_name)
    function.name, unit.signature = name, compiled.signature
    # The kit's loops are short, and unrolling them only costs time. Generated code holds the rules.
    if not flags.forceinline and not hasattr(original, SYNTAX):
        function.add_function_attribute("optsize")
    unit.link_helpers()
    unit.prune_reference_counts()
    return unit
