"""What stored code depends on, besides the functions that it was compiled from."""

import importlib.util
import os
import sys
from functools import cache
from pathlib import Path

import llvmlite
import llvmlite.binding as llvm

from gameworks.compiler.fingerprint import fingerprint

REWRITERS = (
    *("desugar.py", "codegen.py", "sequences.py", "shapes.py", "user_classes.py", "coverage.py"),
    "../kit/none_indices.py",
)
NUMBA_OPTIONS = ("BOUNDSCHECK", "OPT", "CPU_NAME", "CPU_FEATURES", "ENABLE_AVX")


@cache
def toolchain() -> str:
    folder, numba = Path(__file__).parent, importlib.util.find_spec("numba")
    assert numba and numba.origin
    files = [
        *sorted(folder.glob("*.py")),
        *sorted(folder.parent.glob("rewrites/*.py")),
        folder / "allocator.ll",
        *(folder.parent / name for name in REWRITERS),
    ]
    sources = [path.read_bytes() for path in (*files, Path(numba.origin).with_name("_version.py"))]
    features = llvm.get_host_cpu_features().flatten()
    processor = llvm.get_process_triple(), llvm.get_host_cpu_name(), features
    options = [os.environ.get(f"NUMBA_{name}") for name in NUMBA_OPTIONS]
    return fingerprint(sources, processor, options, llvmlite.__version__, sys.version)
