import pytest

import gameworks as gw
from gameworks.engine.catalog import built_in
from gameworks.learning import shelf
from gameworks.policies.lookup import resolve


@pytest.mark.parametrize("name", sorted(set(built_in()) - {"snakes_and_ladders"}))
def test_a_built_in_game_ships_its_bot(name, monkeypatch):
    monkeypatch.setattr(shelf.code_cache, "read", lambda _: None)
    game = gw.game(name)
    weights = shelf.on_the_shelf(resolve(game, "learned")._course)
    assert weights, "`make bots` trains it again."
    assert not weights.mismatch(game) and weights.description.decisions >= 20_000_000


def test_a_changed_game_does_not_get_it():
    assert not shelf.shipped_file(
        resolve(gw.game("pig", 2, {"goal": 99}), "learned")._course
    ).exists()
