"""No file of a user's is lost to a write."""

import errno
import os
import sys
from pathlib import Path

import pytest

import gameworks as gw
from gameworks.files import atomic
from gameworks.files.paths import output_path, user_path
from gameworks.files.writing import write_file
from gameworks.kit import read_text

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")
PIG = ("simulate", "pig", "--plain", "--games", 3)


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path("evening.csv")


def folder():
    return {path.name: path.read_text() for path in Path().iterdir()}


def fail(number):
    def failing(*_):
        raise OSError(number, os.strerror(number))

    return failing


def test_a_filled_in_sheet_is_kept_and_the_user_is_told(cli, file):
    file.write_text("Ana,bare,,ok")
    assert "evening.old1.csv" in cli(*PIG, "--out", file).err
    assert folder()["evening.old1.csv"] == "Ana,bare,,ok"
    assert len(file.read_text().splitlines()) == 4


def test_our_own_output_is_replaced_until_it_is_edited(file):
    write_file(file, "first")
    write_file(file, b"second")
    assert folder() == {"evening.csv": "second"}
    file.write_text("edited")
    write_file(file, ["thi", "rd"])
    assert folder() == {"evening.csv": "third", "evening.old1.csv": "edited"}


def test_a_full_disk_leaves_everything_as_it_was(cli, file, monkeypatch):
    file.write_text("mine")
    monkeypatch.setattr(os, "fsync", fail(errno.ENOSPC))
    with pytest.raises(gw.InputError, match=r"evening\.csv.*No space"):
        write_file(file, "new")
    assert "No space" in cli("calibrate", "--template").err
    assert "No space" in cli("new", "gems").err
    assert folder() == {"evening.csv": "mine"}


def test_a_chart_goes_through_the_writer(cli, file):
    Path("chart.SVG").write_text("mine")
    cli("sweep", "pig", "--vary", "players=2,3", "--games", 20, "--plot", "chart.SVG")
    assert Path("chart.old1.SVG").read_text() == "mine"
    assert b"<svg" in Path("chart.SVG").read_bytes()


@pytest.mark.parametrize(("refusals", "left"), [(2, "new"), (99, "mine")])
def test_a_refused_rename_is_tried_again_and_at_last_undone(file, monkeypatch, refusals, left):
    tries, replace = iter(range(refusals)), Path.replace

    def reluctant(source, destination):
        if source.suffix == ".draft" and next(tries, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, destination)

    file.write_text("mine")
    monkeypatch.setattr(Path, "replace", reluctant)
    monkeypatch.setattr(atomic.time, "sleep", lambda _: None)
    if left == "new":
        write_file(file, "new")
        assert folder() == {"evening.csv": "new", "evening.old1.csv": "mine"}
    else:
        with pytest.raises(gw.InputError, match="Access is denied"):
            write_file(file, "new")
        assert folder() == {"evening.csv": "mine"}


@posix_only
@pytest.mark.parametrize("earlier", [write_file, Path.write_text])
def test_a_link_is_followed_and_permissions_are_kept(file, earlier):
    real = Path("real.csv")
    earlier(real, "old")
    real.chmod(0o640)
    file.symlink_to(real)
    write_file(file, "new")
    assert (file.is_symlink(), real.read_text()) == (True, "new")
    assert real.stat().st_mode & 0o777 == 0o640


@posix_only
def test_a_pipe_is_written_to_and_stays_a_pipe(file):
    os.mkfifo(file)
    with os.fdopen(os.open(file, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_file(output_path(file, ".csv"), "rows")
        assert (reader.read(), file.is_fifo()) == (b"rows", True)


@pytest.mark.parametrize("name", ["~draft.csv", "~$book.csv", "~drafts/pig.csv"])
def test_a_name_may_start_with_a_tilde(cli, file, name):
    assert cli(*PIG, "--out", name).code == 0
    assert read_text(name, 10_000) == Path(name).read_text()


def test_a_tilde_alone_is_the_home_folder(monkeypatch, tmp_path):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    assert user_path("~/pig.csv") == tmp_path / "pig.csv"


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_policy_and_a_stored_run_may_start_with_a_tilde(cli, file, encoding):
    Path("~bots.py").write_text(
        "# Léa's\ndef first(view, legal, rng): return legal.argmax()", encoding
    )
    assert cli(*PIG, "--policy", "~bots.py:first", "--out", "~run").code == 0
    assert Path("~run").is_dir()
    assert cli("replay", "~run", 1).code == 0
