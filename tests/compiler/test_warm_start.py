import subprocess
import sys

import pytest

import gameworks as gw

PROGRAM = """
import sys, gameworks as gw
print(gw.simulate(*sys.argv[1:], 1000, 1))
print(sorted({"numba", "pandas", "scipy"} & set(sys.modules)))
"""


@pytest.mark.parametrize(
    "table",
    [("gigantomaskmarade", "greedy"), ("love_letter", "random")],  # Love Letter's rules make lists
)
def test_a_result_from_cached_code_waits_for_no_heavy_library(table):
    expected = f"{gw.simulate(*table, 1000, 1)}\n[]\n"
    assert subprocess.check_output([sys.executable, "-c", PROGRAM, *table], text=True) == expected
