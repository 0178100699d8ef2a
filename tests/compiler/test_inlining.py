"""Which functions are kept out of their callers."""

from types import SimpleNamespace

import llvmlite.binding as llvm
import pytest

from gameworks.compiler.native import inlining


def unit(name, size, *callees):
    lines = [f"declare void @piece_{callee}()" for callee in set(callees)]
    lines += [f"define void @piece_{name}() alwaysinline {{", *["fence seq_cst"] * size]
    lines += [*(f"call void @piece_{callee}()" for callee in callees), "ret void }"]
    return SimpleNamespace(
        name=f"piece_{name}", _final_module=llvm.parse_assembly("\n".join(lines))
    )


@pytest.mark.quick
@pytest.mark.parametrize(("large_program", "apart"), [(8000, ["piece_twice"]), (9000, [])])
def test_only_a_large_programs_large_functions_with_several_callers_are(
    monkeypatch, large_program, apart
):
    monkeypatch.setattr(inlining, "LARGE_PROGRAM", large_program)
    units = [
        unit("entry", 0, "once", "twice", "twice"),
        unit("once", 1000),
        unit("twice", 3000, "small", "small"),
        unit("small", 400),
    ]
    modules = zip(units, inlining.modules_to_link(units), strict=True)
    assert [each.name for each, module in modules if "noinline" in str(module)] == apart
