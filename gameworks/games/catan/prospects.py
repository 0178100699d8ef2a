"""What a person sees of the island at a glance, worked out for bots. No rule depends on it."""

from gameworks.games.catan.board import settlement_sites, yield_at
from gameworks.games.catan.state import Corner, Resource, State
from gameworks.kit import NONE, Seat


def count_income(state: State) -> None:
    """Each seat's cards of each resource in 36 rolls."""
    for seat in range(state.players):
        for resource in range(len(Resource)):
            state.income[seat][resource] = 0
    for corner in state.buildings.places():
        income, cards = state.income[state.buildings.owner(corner)], yield_at(state, corner)
        for tile in Corner.cells(corner):
            if state.terrain[tile] != NONE and tile != state.robber:
                income[state.terrain[tile]] += cards * (6 - abs(7 - state.number[tile]))


def count_sites(state: State, seat: Seat) -> None:
    state.open_sites[seat] = len(settlement_sites(state, seat))
