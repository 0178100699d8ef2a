import pytest

import gameworks as gw
from tests.reference import cases, disagreements


@pytest.mark.parametrize("games", [40_000, pytest.param(2_000_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("players", "settings", "figures"), cases("blackout"))
def test_the_figures_agree_with_a_separate_program(players, settings, figures, games):
    profiles = settings.removeprefix("profiles=").split(",") if settings else ["adult"]
    policies = [f"human:profile={profile}" for profile in profiles]
    run = gw.simulate(gw.game("blackout", players), policies, games, seed=1)
    assert disagreements(run, figures) == {}
