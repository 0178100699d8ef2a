"""Keeps a large function that is called from several places out of its callers.

Each unit asks to be inlined, which is fastest for the small ones. Copies of a large one gain
nothing, and take LLVM a long time.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import llvmlite.binding as llvm

from gameworks.compiler.native.compilation_units import UNIT_PREFIX, CompilationUnit

MAX_COPIED = 3_000
"""The most instructions, before optimisation, that the extra copies of one function may add."""
CALL = re.compile(rf"\bcall [^@\n]*@({UNIT_PREFIX}\w+)")


def modules_to_link(units: Sequence[CompilationUnit]) -> list[Any]:
    """The LLVM module of each of an entry point's units."""
    modules = {unit.name: unit._final_module for unit in units}
    texts = {name: str(module) for name, module in modules.items()}
    calls = {name: Counter(CALL.findall(text)) for name, text in texts.items()}
    callers = sum(calls.values(), Counter[str]())
    sizes: dict[str, int] = {}

    def inlined_size(name: str) -> int:
        """The instructions that a call of this unit adds to the caller."""
        if name not in sizes:
            sizes[name], text = 0, texts[name]  # 0 also where it calls itself
            size = text.count("\n  ") + sum(n * inlined_size(c) for c, n in calls[name].items())
            if attributes := _inlining_attributes(text, name):
                if size * (callers[name] - 1) <= MAX_COPIED:
                    sizes[name] = size
                else:
                    start, stop = attributes.span(1)
                    modules[name] = llvm.parse_assembly(f"{text[:start]}noinline{text[stop:]}")
        return sizes[name]

    for name in texts:
        inlined_size(name)
    return list(modules.values())


def _inlining_attributes(text: str, name: str) -> re.Match[str] | None:
    """Where the function's definition names its group of attributes, if that asks for inlining."""
    found = re.search(rf"^define [^@\n]*@{name}\(.*\) [^#\n]*(#\d+)", text, re.MULTILINE)
    asks = found and re.search(rf"^attributes {found[1]} = .*alwaysinline", text, re.MULTILINE)
    return found if asks else None
