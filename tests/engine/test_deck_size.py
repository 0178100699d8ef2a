"""Only a sheet whose cards are in play counts as a deck."""

import pytest

import gameworks as gw
from gameworks.engine.deck_size import deck_size

pytestmark = pytest.mark.quick


def test_a_sheet_of_prices_is_no_deck():
    assert deck_size(gw.game("catan", settings={"cards.knight.copies": 4})) == "15 cards of 5 kinds"


def test_each_of_several_decks_is_named():
    expected = "90 cards of 90 kinds (cards), and 10 cards of 10 kinds (nobles)"
    assert deck_size(gw.game("splendor")) == expected
