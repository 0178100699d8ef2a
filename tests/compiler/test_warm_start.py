import subprocess
import sys

import gameworks as gw

PROGRAM = """
import sys, gameworks as gw
print(gw.simulate("gigantomaskmarade", "greedy", 1000, 1))
print(sorted({"numba", "pandas", "scipy"} & set(sys.modules)))
"""


def test_a_result_from_cached_code_waits_for_no_heavy_library():
    expected = f"{gw.simulate('gigantomaskmarade', 'greedy', 1000, 1)}\n[]\n"
    assert subprocess.check_output([sys.executable, "-c", PROGRAM], text=True) == expected
