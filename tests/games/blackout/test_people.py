"""Profiles, overrides and files of people."""

import pytest

import gameworks as gw
from gameworks.games.blackout.people import Person
from gameworks.policies.lookup import resolve

PEOPLE = """
[people.Ana]
profile = "child"
span = 7.5

[people."Léa B"]
slip = 0.2
"""


def parameters(policy):
    return resolve(gw.game("blackout"), policy)._parameters


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "table.toml"
    path.write_text(PEOPLE, encoding="utf-8")
    return path


def test_human_is_an_adult():
    assert parameters("human") == parameters("human:profile=Adult") == Person()


@pytest.mark.quick
def test_a_parameter_overrides_the_profile_in_either_order():
    child = parameters("human:span=7,profile=child")
    assert child == parameters("human:profile=child,span=7")
    assert (child.span, child.rt_mu, child.move_ms) == (7, 280, 900)


def test_a_sweep_can_change_the_profile_or_one_parameter():
    policy = resolve(gw.game("blackout"), "human:profile=child,slip=0.5")
    assert policy._with({"span": 2})._parameters == Person(profile="child", slip=0.5, span=2)
    assert policy._with({"profile": "teen"})._parameters == Person(profile="teen", slip=0.5)


def test_a_person_comes_from_a_file(file):
    ana = parameters(f"human:file={file},person=ana")
    assert (ana.span, ana.rt_mu) == (7.5, 280)
    assert parameters(f"human:file={file},person=Ana,span=3").span == 3
    lea = parameters(f"human:file={file},person=LE\u0301A  b")
    assert (lea.slip, lea.rt_mu) == (0.2, 200)


def test_a_person_from_a_file_plays_as_their_parameters_do(file):
    policies = f"human:file={file},person=Ana", "human:profile=child,span=7.5"
    first, second = (gw.simulate("blackout", policy, 50, seed=1).table for policy in policies)
    assert first.equals(second)


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ("human:profile=kid", "Unknown profile 'kid'"),
        ("human:slip=1.5", "out of range"),
        ("human:spann=3", "Did you mean 'span'"),
        ("human:tactics=sly", "casual, sharp"),
        ("perfect:slip=0.1", "Unknown parameter 'slip'"),
        ("human:person=Ana", "which file"),
        ("human:file=FILE", "holds: Ana, Léa B"),
        ("human:file=FILE,person=Anna", "Did you mean 'Ana'"),
        ("human:file=FILE.gone,person=Ana", "Cannot read"),
    ],
)
@pytest.mark.quick
def test_a_bad_policy_is_explained(file, policy, message):
    with pytest.raises(gw.InputError, match=message):
        parameters(policy.replace("FILE", str(file)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", r"\[people.Ana\]"),
        ("[Ana]\nspan = 3", r"\[people.Ana\]"),
        ("[people]\nspan = 3", "under a person's line"),
        ("[people.Ana]\nspan = 7,5", "not valid TOML"),
        ("[people.Ana]\nspan = -1", "Ana.*span.*-1.*out of range"),
        ("[people.Ana]\nspam = 1", "Did you mean 'span'"),
        ("[people.Ana]\nfile = 'table.toml'", "cannot have a file"),
        ("[people.Ana]\n[people.ANA]", "Keep one"),
    ],
)
@pytest.mark.quick
def test_a_bad_file_is_explained(file, text, message):
    file.write_text(text)
    with pytest.raises(gw.InputError, match=message):
        parameters(f"human:file={file},person=Ana")
