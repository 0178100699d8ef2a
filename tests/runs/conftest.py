import pytest

from gameworks.runs import parts
from tests.storage.samples import write_samples


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A user's working folder, with a game, policies and a board."""
    folder = tmp_path / "home"
    folder.mkdir()
    write_samples(folder)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(parts, "PART_SIZES", (100,))
