"""Joins the compilation units of an entry point, and optimises them as one."""

from pathlib import Path
from string import Template

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target

from gameworks.compiler.coverage import MARKING_ENTRIES
from gameworks.compiler.native import marks
from gameworks.compiler.native.block_pool import BLOCK_WORDS, DATA, ROOM, ROOM_BYTES
from gameworks.compiler.native.compilation_units import DYNAMIC_GLOBALS_PREFIX, CompilationUnit
from gameworks.compiler.native.inlining import modules_to_link
from gameworks.compiler.native.records import CAN_LOG, MAX_PLAYERS, MIN_PLAYERS
from gameworks.kit.records import Record

ALLOCATOR = Template(Path(__file__).with_name("allocator.ll").read_text("utf-8")).substitute(
    block_bytes=8 * BLOCK_WORDS, room_bytes=ROOM_BYTES, data=DATA, room=ROOM
)


class LinkedLibrary(JITCodeLibrary):
    """An entry point with all that it calls."""

    def _optimize_final_module(self) -> None:
        """Numba's own first pass would inline each unit before it is simplified."""
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


def link(entry: CompilationUnit, symbol: str, can_log: bool, record: type[Record]) -> LinkedLibrary:
    """An optimised library that offers one function, under the name `symbol`."""
    library = LinkedLibrary(cpu_target.target_context.codegen(), symbol)
    library.enable_object_caching()
    module = library._final_module
    needed, names = [entry], {entry.name}
    for unit in needed:
        needed += {each.name: each for each in unit.callees if each.name not in names}.values()
        names |= {each.name for each in unit.callees}
    for part in modules_to_link(needed):
        module.link_in(part, preserve=True)
    module.link_in(llvm.parse_assembly(ALLOCATOR))
    players = record._player_counts
    constants = f"""
        @{CAN_LOG} = constant i1 {can_log:d}
        @{MIN_PLAYERS} = constant i64 {players[0]}
        @{MAX_PLAYERS} = constant i64 {players[-1]}
        {marks.MARKING if record in MARKING_ENTRIES else marks.IGNORING}
    """
    module.link_in(llvm.parse_assembly(constants))
    for value in (*module.functions, *module.global_variables):
        if value.name == entry.name:
            value.name, value.linkage = symbol, llvm.Linkage.external
        elif not value.is_declaration and not value.name.startswith(
            ("llvm.", DYNAMIC_GLOBALS_PREFIX)
        ):
            value.linkage = llvm.Linkage.internal
    library.finalize()
    return library
