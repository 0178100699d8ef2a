"""What the docs of each release showed is still there, but for the breaks listed here."""

import json
import pkgutil
from pathlib import Path

import pytest

import gameworks as gw
from tests.public_surface import surface

pytestmark = pytest.mark.quick

RELEASES = sorted(Path(__file__).parent.glob("*.json"))
BY_PLACE = "POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD", "VAR_POSITIONAL"
CHANGELOG = Path(__file__).parents[2] / "CHANGELOG.md"
# By release: each break as `breaks` words it, and words from its upgrade step in the changelog.
DELIBERATE_BREAKS = {
    "0.1.0": {
        f"gameworks.kit.tell: the default of {number} is -2147483648, not 0": (
            "a `tell` with too few numbers"
        )
        for number in "abc"
    },
}


def breaks(then, now):
    for name, parameters in then.items():
        if name not in now:
            yield f"{name} is gone"
        elif parameters is not None:
            yield from (f"{name}: {each}" for each in broken_calls(parameters, now[name] or []))


def broken_calls(then, now):
    """Both are lists of [name, kind, default]."""
    placed_then, placed_now = ([p[0] for p in each if p[1] in BY_PLACE] for each in (then, now))
    if placed_now[: len(placed_then)] != placed_then:
        yield f"it takes {placed_now}, not {placed_then}"
    new = {name: (kind, default) for name, kind, default in now}
    for name, kind, default in then:
        new_kind, new_default = new.pop(name, (None, None))
        if new_kind != kind and (kind, new_kind) != ("KEYWORD_ONLY", "POSITIONAL_OR_KEYWORD"):
            yield f"{name} is no longer {kind}"
        elif default not in ("required", new_default):
            yield f"the default of {name} is {new_default}, not {default}"
    for name, (kind, default) in new.items():
        if default == "required" and not kind.startswith("VAR_"):
            yield f"{name} is new and required"


def test_all_that_was_released_is_still_there():
    now = surface()
    assert RELEASES
    for release in RELEASES:
        found = set(breaks(json.loads(release.read_text()), now))
        assert found == set(DELIBERATE_BREAKS.get(release.stem, ())), release.name


def test_each_deliberate_break_has_an_upgrade_step():
    changelog = CHANGELOG.read_text(encoding="utf-8")
    for listed in DELIBERATE_BREAKS.values():
        assert [each for each, words in listed.items() if words not in changelog] == []


A, B = ["a", "POSITIONAL_OR_KEYWORD", "required"], ["b", "POSITIONAL_OR_KEYWORD", "1"]


@pytest.mark.parametrize(
    ("now", "is_broken"),
    [
        ({"f": [A, B], "g": None}, False),
        ({"f": [A, B, ["c", "KEYWORD_ONLY", "None"]]}, False),
        ({}, True),
        ({"f": None}, True),
        ({"f": [A]}, True),
        ({"f": [B, A]}, True),
        ({"f": [A, ["b", "KEYWORD_ONLY", "1"]]}, True),
        ({"f": [A, ["b", "POSITIONAL_OR_KEYWORD", "2"]]}, True),
        ({"f": [A, B, ["c", "KEYWORD_ONLY", "required"]]}, True),
    ],
)
def test_an_addition_is_allowed_and_a_break_is_found(now, is_broken):
    assert bool(list(breaks({"f": [A, B]}, now))) == is_broken


def test_no_subpackage_hides_a_public_function():
    assert not {module.name for module in pkgutil.iter_modules(gw.__path__)} & {*gw.__all__}
