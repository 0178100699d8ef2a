"""The cache is private, and stays within its room."""

import os
import sys
import tempfile

import pytest

from gameworks.compiler import code_cache
from gameworks.files.cache import cache_folder

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files"),
    pytest.mark.quick,
]


def name(kind, number):
    return f"{kind}_{number:032x}"


@pytest.fixture(params=["GAMEWORKS_CACHE", "NUMBA_CACHE_DIR"])
def named(request, tmp_path, monkeypatch):
    """A folder that was private when it got its one file."""
    monkeypatch.delenv("GAMEWORKS_CACHE", raising=False)
    monkeypatch.setenv(request.param, str(tmp_path / "cache"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    code_cache.write(name("piece", 0), b"first")
    assert code_cache.read(name("piece", 0)) == b"first"
    return tmp_path / "cache"


@pytest.mark.parametrize("mode", [0o777, 0o1777, 0o770, 0o755])
def test_nothing_is_read_from_a_folder_that_is_open_to_others(named, mode):
    named.chmod(mode)
    assert code_cache.read(name("piece", 0)) is None
    code_cache.write(name("piece", 0), b"second")
    assert code_cache.read(name("piece", 0)) == b"second"
    assert (cache_folder().parent, cache_folder().stat().st_mode & 0o777) == (named, 0o700)
    assert named.stat().st_mode & 0o7777 == mode


def test_nothing_is_read_or_written_in_another_users_folder(named, monkeypatch):
    somebody = os.geteuid() + 1
    monkeypatch.setattr(os, "geteuid", lambda: somebody)
    code_cache.write(name("piece", 1), b"second")
    assert code_cache.read(name("piece", 0)) is None
    assert [file.name for file in named.parent.rglob("piece_*")] == [name("piece", 0)]


def test_a_link_in_a_shared_folder_is_not_followed(named, tmp_path):
    named.rename(tmp_path / "elsewhere")
    named.mkdir()
    named.chmod(0o777)
    (named / f"gameworks-{os.geteuid()}").symlink_to(tmp_path / "elsewhere")
    assert code_cache.read(name("piece", 0)) is None
    assert cache_folder() == tmp_path / f"gameworks-{os.geteuid()}"


def test_what_was_used_longest_ago_goes_first_and_code_never_pushes_out_a_bot(named, monkeypatch):
    for room in (code_cache.CODE, code_cache.BOTS):
        monkeypatch.setattr(room, "max_bytes", 35_000)
        monkeypatch.setattr(room, "until_trim", 0)
    (named / "thesis.tex").write_bytes(bytes(50_000))
    for age, each in enumerate([name("bot", 0), *(name("piece", n) for n in range(3))]):
        code_cache.write(each, bytes(10_000))
        os.utime(named / each, (age, age))
    assert code_cache.read(name("piece", 0))
    code_cache.write(name("gameworks", 3), bytes(10_000))
    left = {name("bot", 0), name("piece", 0), name("piece", 2), name("gameworks", 3), "thesis.tex"}
    assert {file.name for file in named.iterdir()} == left

    for number in (1, 2, 3):
        code_cache.write(name("bot", number), bytes(10_000))
    assert sorted(file.name for file in named.glob("bot_*")) == [name("bot", n) for n in (1, 2, 3)]
