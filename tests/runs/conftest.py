import pytest

from gameworks.runs.storage import parts


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(parts, "PART_SIZES", (100,))
