import gc
import math
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from gameworks.cli.main import main
from tests.runs.samples import write_samples

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # Otherwise each full collection scans all that was imported, for about a second.


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def own_receipts(monkeypatch, tmp_path_factory):
    """The writer's receipts for scratch files stay out of the real cache."""
    monkeypatch.setattr("gameworks.files.writing.cache_folder", tmp_path_factory.getbasetemp)


@pytest.fixture(autouse=True)
def no_specialised_loop(monkeypatch, request):
    """It is compiled after seconds of play in all, and only slow tests play enough to gain."""
    if not request.node.get_closest_marker("slow"):
        monkeypatch.setattr("gameworks.engine.specialised_loop.COMPILES_AFTER", math.inf)


@pytest.fixture(scope="module")
def without_first_check():
    """An analysis first checks a user's game, for about a second, and again for other settings.

    `checks/test_first.py` tests that, also on the games of `tests/analysis`.
    """
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("gameworks.checks.first.refuse_faulty_rules", lambda game: None)
        yield


@pytest.fixture
def cli(capsys):
    """Runs a command in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as leaving:
            main([str(argument) for argument in arguments])
        return Outcome(leaving.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A user's working folder, with a game, policies and a board."""
    folder = tmp_path / "home"
    folder.mkdir()
    write_samples(folder)
    monkeypatch.chdir(folder)
    return folder
