import pytest

from tests import playthroughs
from tests.all_games import ALL_GAMES
from tests.playthroughs import file_of, heading, play, stored, write


@pytest.mark.parametrize("name", ALL_GAMES)
def test_a_seed_gives_the_stored_games(name):
    command = f"run `python -m tests.playthroughs {name}`"
    assert file_of(name).exists(), f"For a new game, {command}."
    versions, tables = stored(name)
    assert tables and versions == heading(name), f"After raising a version, {command}."
    for table, text in tables.items():
        assert play(name, table) == text, f"{table}: if this is meant, raise a version; {command}."


@pytest.mark.quick
def test_other_games_are_stored_only_under_a_new_version(tmp_path, monkeypatch):
    copy = tmp_path / "pig.txt"
    copy.write_text(file_of("pig").read_text().replace("0:roll", "0:hold", 1))
    monkeypatch.setattr(playthroughs, "file_of", lambda name: copy)
    with pytest.raises(SystemExit, match="raise the `version`"):
        write("pig")
    monkeypatch.setattr(playthroughs, "ENGINE_VERSION", 99)
    write("pig")
    assert "engine version 99" in stored("pig")[0]
