import re
from pathlib import Path

import pytest

import gameworks as gw

pytestmark = pytest.mark.quick

PACKAGE = Path(gw.__file__).parent


def test_only_its_own_module_reads_what_a_game_keeps_private():
    readers = {
        path.relative_to(PACKAGE).as_posix()
        for path in (*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.html"))
        if re.search(r"game\._[a-z]", path.read_text("utf-8"))
    }
    assert readers == {"engine/game.py"}
