import pytest

import gameworks as gw
from gameworks.engine.catalog import built_in
from gameworks.learning import bot_cache
from gameworks.policies.lookup import resolve

pytestmark = pytest.mark.quick


@pytest.mark.parametrize("name", sorted(set(built_in()) - {"snakes_and_ladders"}))
def test_a_built_in_game_ships_its_bot(name, monkeypatch):
    monkeypatch.setattr(bot_cache.code_cache, "read", lambda _: None)
    game = gw.game(name)
    weights = bot_cache.load_cached(resolve(game, "learned")._config)
    assert weights, "`make bots` trains it again."
    assert not weights.mismatch(game) and weights.description.decisions >= 20_000_000


def test_a_changed_game_does_not_get_it():
    assert not bot_cache.shipped_file(
        resolve(gw.game("pig", 2, {"goal": 99}), "learned")._config
    ).exists()
