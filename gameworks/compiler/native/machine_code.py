"""Entry points as machine code: from the cache if it has them, compiled otherwise.

Importing Numba takes longer than most runs, so code from the cache is loaded without it.
"""

import importlib.util
import os
import pickle
import sys
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from gameworks.compiler import code_cache
from gameworks.compiler.fingerprint import fingerprint
from gameworks.compiler.native.slip_listener import listen_to
from gameworks.kit.records import Record

REWRITERS = ("everyday.py", "generating.py")
NUMBAS_OPTIONS = ("BOUNDSCHECK", "OPT", "CPU_NAME", "CPU_FEATURES", "ENABLE_AVX")

_finders: dict[str, Callable[[str], int]] = {}
"""For each symbol, what gives its address. That keeps its code alive, too."""
_loading = threading.RLock()


def native_address(function: FunctionType, record: type[Record], what: str) -> int:
    """The address of `function(record) -> int`, which stays valid as long as the process."""
    symbol = f"gameworks_{fingerprint(function, record, _toolchain())}"
    listen_to(function)
    with _loading:
        if symbol not in _finders:
            _finders[symbol] = _load(symbol) or _compile(function, record, symbol, what)
        return int(_finders[symbol](symbol))


@cache
def _toolchain() -> str:
    """All that shapes machine code, besides the function itself."""
    folder, numba = Path(__file__).parent, importlib.util.find_spec("numba")
    assert numba and numba.origin
    files = [*sorted(folder.glob("*.py")), *(folder.with_name(name) for name in REWRITERS)]
    sources = [path.read_bytes() for path in (*files, Path(numba.origin).with_name("_version.py"))]
    features = llvm.get_host_cpu_features().flatten()
    processor = llvm.get_process_triple(), llvm.get_host_cpu_name(), features
    options = [os.environ.get(f"NUMBA_{name}") for name in NUMBAS_OPTIONS]
    return fingerprint(sources, processor, options, llvmlite.__version__, sys.version)


def _load(symbol: str) -> Any:
    content = code_cache.read(symbol)
    if content is None:
        return None
    stored = pickle.loads(content)
    if not isinstance(stored, bytes):
        from gameworks.compiler.native.building import with_runtime

        return with_runtime(stored).get_pointer_to_function
    _engine().add_object_file(llvm.ObjectFileRef.from_data(stored))
    _engine().finalize_object()
    return _engine().get_function_address


@cache
def _engine() -> llvm.ExecutionEngine:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), target.create_target_machine())


def _compile(function: FunctionType, record: type[Record], symbol: str, what: str) -> Any:
    from gameworks.compiler.native.building import build

    library, stored = build(function, record, symbol, what)
    if stored:
        code_cache.write(symbol, pickle.dumps(stored))
    return library.get_pointer_to_function
