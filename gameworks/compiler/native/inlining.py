"""In a large program, keeps large functions with several callers out of those callers.

Each unit asks to be inlined, which plays fastest. But LLVM takes long over the copies.
"""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import llvmlite.binding as llvm

from gameworks.compiler.native.compilation_units import UNIT_PREFIX, CompilationUnit

# Both count instructions before optimisation.
LARGE_PROGRAM = 140_000
MAX_COPIED = 3_000
"""The most that the extra copies of one function may add to a large program."""
CALL = re.compile(rf"\bcall [^@\n]*@({UNIT_PREFIX}\w+)")


def modules_to_link(units: Sequence[CompilationUnit]) -> list[Any]:
    """The LLVM module of each unit. The first is the entry point."""
    modules = {unit.name: unit._final_module for unit in units}
    texts = {name: str(module) for name, module in modules.items()}
    if sum(_sizes_apart(texts, math.inf).values()) > LARGE_PROGRAM:
        for name in _sizes_apart(texts, MAX_COPIED):
            if name != units[0].name and (
                attributes := _inlining_attributes(text := texts[name], name)
            ):
                start, stop = attributes.span(1)
                modules[name] = llvm.parse_assembly(f"{text[:start]}noinline{text[stop:]}")
    return list(modules.values())


def _sizes_apart(texts: Mapping[str, str], max_copied: float) -> dict[str, int]:
    """The units that stay functions of their own, and their sizes with all the others inlined."""
    calls = {name: Counter(CALL.findall(text)) for name, text in texts.items()}
    callers = sum(calls.values(), Counter[str]())
    inlined: dict[str, int] = {}
    apart: dict[str, int] = {}

    def added_by(name: str) -> int:
        if name not in inlined:
            inlined[name], text = 0, texts[name]  # 0 also where it calls itself
            size = text.count("\n  ") + sum(n * added_by(each) for each, n in calls[name].items())
            is_small = size * (callers[name] - 1) <= max_copied
            if callers[name] and is_small and _inlining_attributes(text, name):
                inlined[name] = size
            else:
                apart[name] = size
        return inlined[name]

    for name in texts:
        added_by(name)
    return apart


def _inlining_attributes(text: str, name: str) -> re.Match[str] | None:
    """Where the function's definition names its group of attributes, if that asks for inlining."""
    found = re.search(rf"^define [^@\n]*@{name}\(.*\) [^#\n]*(#\d+)", text, re.MULTILINE)
    asks = found and re.search(rf"^attributes {found[1]} = .*alwaysinline", text, re.MULTILINE)
    return found if asks else None
