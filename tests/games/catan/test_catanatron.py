"""Whole games beside catanatron, move by move, on its island and with its dice and cards."""

import random

import pytest

import gameworks as gw
from gameworks.games.catan.state import Corner, Hex, Path, Resource
from gameworks.kit import NONE
from tests.games.catan.table import corner

pytestmark = pytest.mark.slow

GAMES = 20
RESOURCES = {"WOOD": "lumber", "BRICK": "brick", "SHEEP": "wool", "WHEAT": "grain", "ORE": "ore"}
COMPASS = {
    "NORTH": "n", "NORTHEAST": "ne", "SOUTHEAST": "se", "SOUTH": "s", "SOUTHWEST": "sw",
    "NORTHWEST": "nw",
}  # fmt: skip
CARDS = ["knight", "road_building", "year_of_plenty", "monopoly", "victory_point"]
SETTINGS = {"new_cards_wait": False, "early_progress": False, "short_bank_pays_one": False}
"""Where it departs from the rulebook. Its random discards are made here as choices."""


def hex_at(cube):
    x, _, z = cube
    return Hex[Hex.at(x + z + 2, 2 - z)]


class Both:
    """One game, in both programs."""

    def __init__(self, seed, players):
        from catanatron import Color, Game, RandomPlayer

        self.theirs = Game([RandomPlayer(colour) for colour in list(Color)[:players]], seed=seed)
        self.state, island = self.theirs.state, self.theirs.state.board.map
        self.seats = {colour: seat for seat, colour in enumerate(self.state.colors)}
        self.discards = {}
        self.corners = {
            node: corner(f"{hex_at(cube)} {COMPASS[side.value]}")
            for cube, tile in island.land_tiles.items()
            for side, node in tile.nodes.items()
        }
        harbours = {
            self.corners[node]: RESOURCES.get(resource, "any")
            for resource, nodes in island.port_nodes.items()
            for node in nodes
        }
        tiles = {hex_at(cube): tile for cube, tile in island.land_tiles.items()}
        self.ours = gw.scenario(
            gw.game("catan", players, SETTINGS),
            stop_at_forced=True,
            terrain={name: RESOURCES.get(tile.resource) for name, tile in tiles.items()},
            number={name: tile.number or 0 for name, tile in tiles.items()},
            harbour=[harbours.get(each) for each in range(len(Corner))],
            robber=hex_at(self.state.board.robber_coordinate),
            deck=[card.lower() for card in self.state.development_listdeck],
        )

    def steps(self, action):
        """Our actions for one of theirs. For a discard, only once it is known."""
        kind, value = action.action_type.name, action.value
        if kind == "BUILD_ROAD":
            return [f"road_{Path[Path.between(*(self.corners[node] for node in value))]}"]
        if kind in ("BUILD_SETTLEMENT", "BUILD_CITY"):
            return [f"{kind.removeprefix('BUILD_').lower()}_{Corner[self.corners[value]]}"]
        if kind == "MARITIME_TRADE":
            return [f"trade_{RESOURCES[value[-1]]}", RESOURCES[value[0]]]
        if kind == "MOVE_ROBBER":
            return [hex_at(value[0]), f"seat_{self.seats[value[1]]}" if value[1] else "pass"]
        if kind == "DISCARD":
            return [*sorted((RESOURCES[each] for each in value), key=Resource.__getitem__), "pass"]
        if kind == "PLAY_MONOPOLY":
            return ["play_monopoly", RESOURCES[value]]
        if kind == "PLAY_YEAR_OF_PLENTY":
            return ["play_year_of_plenty", *map(RESOURCES.get, value)]
        simple = {
            "BUY_DEVELOPMENT_CARD": "buy",
            "PLAY_KNIGHT_CARD": "play_knight",
            "END_TURN": "end",
        }
        return [simple.get(kind, kind.lower())]

    def make(self, intended):
        action = self.theirs.execute(intended)
        *first, last = steps = self.steps(action)
        if action.action_type.name == "DISCARD":  # the two programs ask the seats in other orders
            self.discards[self.seats[action.color]] = steps
            while self.ours.asked[1] == "discard" and self.ours.asked[0] in self.discards:
                self.ours.choose(*self.discards.pop(self.ours.asked[0]))
            return
        self.ours.choose(*first)
        if last == "roll":
            self.ours.roll(*action.value)
        elif last.startswith("seat_"):
            self.ours.roll(RESOURCES[action.value[2]])
        self.ours.choose(last)

    def their(self, key):
        return [self.state.player_state[f"P{seat}_{key}"] for seat in self.seats.values()]

    def differences(self):
        ours, board = self.ours.state, self.state.board
        pairs = {
            "bank": (list(ours.bank.counts), self.state.resource_freqdeck),
            "knights": (list(ours.knights), self.their("PLAYED_KNIGHT")),
            "robber": (Hex[ours.robber], hex_at(board.robber_coordinate)),
            "largest army": (self.holds(ours.largest_army), self.their("HAS_ARMY")),
            "longest road": (self.holds(ours.longest_road), self.their("HAS_ROAD")),
            "points": (
                list(ours.score),
                self.their("ACTUAL_VICTORY_POINTS" if ours.over else "VICTORY_POINTS"),
            ),
        }
        for resource, name in enumerate(RESOURCES):
            pairs[name] = [hand[resource] for hand in ours.hand], self.their(f"{name}_IN_HAND")
        for card, name in enumerate(CARDS):
            held = [
                a.count(card) + b.count(card) for a, b in zip(ours.held, ours.bought, strict=True)
            ]
            pairs[name] = held, self.their(f"{name.upper()}_IN_HAND")
        return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}

    def holds(self, holder):
        return [seat == holder for seat in self.seats.values()]

    def their_options(self):
        """Their legal actions, once they are found to be ours too."""
        actions, seat = self.state.playable_actions, self.seats[self.state.current_color()]
        if actions[0].action_type.name == "DISCARD":
            return actions
        theirs, ours = {self.steps(action)[0] for action in actions}, set(self.ours.legal)
        if not {"lumber", "brick"} <= self.ours.hand[seat].keys():
            ours.discard("play_road_building")  # it wants the price of a road in hand for that
        assert (self.ours.asked[0], ours) == (seat, theirs)
        return actions

    def misses_a_road(self):
        """It may leave out a road that ends at a rival's building, which the rulebook counts."""
        state = self.ours.state
        for seat, length in enumerate(self.their("LONGEST_ROAD_LENGTH")):
            ends = (end for road in state.roads.places(seat) for end in Path.ends(road))
            meets_a_rival = any(state.buildings.owner(end) not in (NONE, seat) for end in ends)
            if meets_a_rival and length < state.road_length[seat]:
                return True
        return False

    def play(self, rng):
        """Returns whether the game was followed to its end."""
        while self.theirs.winning_color() is None:
            options = sorted(self.their_options(), key=repr)  # their order varies between runs
            kind = rng.choice(sorted({action.action_type.name for action in options}))
            self.make(rng.choice([each for each in options if each.action_type.name == kind]))
            if self.state.current_prompt.name == "DISCARD":
                continue
            differences = self.differences()
            if "longest road" in differences and self.misses_a_road():
                return False
            assert not differences
        while self.ours.asked and self.ours.asked[1] != "turn":  # a winning card is played out
            self.ours.choose(self.ours.legal[0])
        assert self.ours.winners == [self.seats[self.theirs.winning_color()]]
        return True


@pytest.mark.parametrize("players", [3, 4])
def test_every_option_card_and_point_is_catanatrons(players):
    games = [Both(seed, players).play(random.Random(seed)) for seed in range(1, 1 + GAMES)]
    print(f"{sum(games)} of {GAMES} games were followed to their end.")
    assert sum(games) >= 0.75 * GAMES
