"""Pieces, what they make together, and all that is derived from their declaration."""

import math
import random
import subprocess
import sys
from dataclasses import replace

import pytest

import gameworks as gw
from gameworks import kit
from gameworks.engine.deck_size import deck_size
from gameworks.engine.game import blank_state_of
from gameworks.engine.game_fingerprints import rules_fingerprint
from gameworks.kit import NONE, Pieces, choose, picks, pieces
from gameworks.kit.names import SEAT
from gameworks.policies.network.observation_entries import observation_entries
from gameworks.runs.pickling import dumps
from tests.wording import mentions

Town = kit.map("towns.csv", links="Roads", at=("X", "Y"), name="Town")
Road = kit.edges(Town, name="Road")
Cell = kit.grid(3, 3)


class Unit(kit.Names):
    HUT = kit.named()
    FORT = kit.named()


class Decision(kit.Names):
    WORK = picks(Town, if_any=True)
    BUILD = picks(Town, if_any=True)
    PAVE = picks(Road, if_any=True)
    MARK = picks(Cell, if_any=True)


class State(kit.State):
    workers: Pieces[Town] = pieces(each=3, per_place="Room")
    units: Pieces[Town] = pieces(Unit, each={Unit.HUT: 2, Unit.FORT: 1})
    roads: Pieces[Road] = pieces(each=3)
    marks: Pieces[Cell]
    cubes: Pieces[Town] = pieces(Unit, per_place=None)


async def play(state):
    """It calls every function of places and pieces, so that each is compiled once."""
    for turn in range(3 * state.players):
        seat = turn % state.players
        kit.begin_turn(state, seat)
        town = await choose(state, seat, Decision.WORK, state.workers.with_room())
        state.workers.put(seat, town)
        state.cubes.put(seat, town, Unit.FORT, count=2)
        for other in Town.neighbours(town)[:1]:
            state.cubes.move(seat, town, other, kind=Unit.FORT)
        site = await choose(state, seat, Decision.BUILD, Town.reachable(town, 2, state.units))
        if site != NONE:
            state.units.put(seat, site, Unit.HUT if state.units.left(seat, Unit.HUT) else Unit.FORT)
        if (road := await choose(state, seat, Decision.PAVE, state.roads.with_room())) != NONE:
            state.roads.put(seat, road)
        cell = await choose(state, seat, Decision.MARK, state.marks.with_room())
        state.marks.put(seat, cell)
        state.score[seat] += len(kit.group(state.marks, seat, cell)) + Town.distance(town, 0)
        state.score[seat] += state.cubes.owner(town) + state.cubes.kind(town)
    for seat in range(state.players):
        state.score[seat] += 10 * kit.longest_path(state.roads, seat, blocked_by=state.units)
        state.score[seat] += kit.longest_line(state.marks, seat) + state.units.total(seat)
        state.score[seat] += kit.largest_group(state.marks, seat) + len(Town.reachable(seat))
        state.score[seat] += kit.majority(state.cubes, state.workers.places(seat)) == seat
    state.workers.take_all()
    kit.best_score_wins(state)


GAME = kit.Rules(name="towns", players=range(2, 4), state=State, decisions=Decision, play=play)


def blank(places, **arguments):
    """An empty field of pieces, at a table of two."""
    fields = {"__annotations__": {"own": Pieces[places]}, "own": pieces(**arguments)}
    rules = replace(GAME, state=type("State", (kit.State,), fields), play=nothing)
    return blank_state_of(gw.game(rules)).own


async def nothing(state):
    kit.all_lose(state)


def refusal(make):
    with pytest.raises(gw.InputError) as error:
        make()
    return str(error.value)


@pytest.mark.slow
def test_compiled_rules_play_the_same_games():
    plain, compiled = (gw.simulate(GAME, games=20, seed=1, compiled=on) for on in (False, True))
    assert plain.table.equals(compiled.table) and plain.table.score_0.nunique() > 5


@pytest.mark.quick
@pytest.mark.parametrize("per_place", [1, 2, None])
def test_pieces_do_what_a_list_of_them_does(per_place):
    field, rng = blank(Town, kinds=Unit, each=3, per_place=per_place), random.Random(1)
    listed = []
    for _ in range(150):
        piece = seat, town, kind = rng.randrange(2), rng.randrange(5), rng.randrange(2)
        here = [each for each in listed if each[1] == town]
        left = 3 - sum((each[0], each[2]) == (seat, kind) for each in listed)
        owners, kinds = {each[0] for each in here}, {each[2] for each in here}
        assert field.owner(town) == (min(owners) if len(owners) == 1 else NONE)
        assert field.kind(town) == (min(kinds) if len(kinds) == 1 else NONE)
        assert (field.count(town), town in field) == (len(here), bool(here))
        assert field.count(town, seat, kind) == listed.count(piece)
        assert field.left(seat, kind) == left
        assert field.places(seat) == sorted({each[1] for each in listed if each[0] == seat})
        assert field.has_room(town) == (per_place is None or len(here) < per_place)
        if piece in listed and rng.random() < 0.7:
            field.take(*piece)
            listed.remove(piece)
        elif left and field.has_room(town):
            field.put(*piece)
            listed.append(piece)
        else:
            assert mentions(refusal(lambda p=piece: field.put(*p)), "Test ... first")
    field.take_all(0)
    assert (field.total(0), field.left(0)) == (0, 6) and field.total(1) > 0


@pytest.mark.quick
@pytest.mark.parametrize(
    ("move", "words"),
    [
        (lambda s: s.units.put(0, Town.DALE), "which kind"),
        (lambda s: s.workers.put(0, Town.DALE, 2), "count="),
        (lambda s: s.workers.put(2, Town.DALE), "no seat"),
        (lambda s: s.workers.put(0, NONE), "no place"),
        (lambda s: s.workers.put(0, Town.DALE, count=3), "no room"),
        (lambda s: s.workers.put(0, Town.DALE, count=-1), "0 or more"),
        (lambda s: s.workers.take(0, Town.DALE), "too few ... on that place"),
        (lambda s: s.workers.add_to_supply(0, -4), "supply holds"),
        (lambda s: s.units.places(0, 2), "no kind"),
        (lambda s: s.marks.owner(NONE), "no place"),
        (lambda s: kit.longest_line(s.units, 0), "grid"),
        (lambda s: kit.largest_group(s.units, NONE), "no seat"),
    ],
)
def test_a_wrong_move_gets_its_fix(move, words):
    assert mentions(refusal(lambda: move(blank_state_of(gw.game(GAME)))), words)


@pytest.mark.quick
@pytest.mark.parametrize(
    ("hint", "declaration", "words"),
    [
        (lambda: Pieces[Unit], pieces, "takes places"),
        (lambda: Pieces, pieces, "Pieces[Town]"),
        (lambda: kit.PerSeat[Pieces[Town]], pieces, "all seats"),
        (lambda: int, pieces, "Pieces[Town]"),
        (lambda: Pieces[Town], lambda: pieces(12), "each="),
        (lambda: Pieces[Town], lambda: pieces(Unit, each={Unit.HUT: 1}), "every kind"),
        (lambda: Pieces[Town], lambda: pieces(each=10_001), "limit is 10,000"),
        (lambda: Pieces[Town], lambda: pieces(per_place=0), "None"),
        (lambda: Pieces[Town], lambda: pieces(per_place="Rooms"), "per_place ... Room"),
        (lambda: Pieces[Town], lambda: pieces(per_place="Region"), "row 2, column F ... how many"),
        (lambda: Pieces[Cell], lambda: pieces(per_place="Room"), "no sheet"),
    ],
)
def test_a_wrong_declaration_gets_its_fix(hint, declaration, words):
    def declare():
        type("State", (kit.State,), {"__annotations__": {"own": hint()}, "own": declaration()})

    assert mentions(refusal(declare), words)


def scattered(places, rng, share):
    field = blank(places)
    for place in range(len(places)):
        if rng.random() < share:
            field.put(int(rng.random() < 0.25), place)
    return field, set(field.places(0))


@pytest.mark.quick
@pytest.mark.parametrize("cells", [kit.grid(4, 3), kit.hexes(radius=1), kit.hexes(3, 4)])
def test_lines_groups_and_paths_agree_with_a_search_of_all(cells):
    rng, centres = random.Random(2), cells._geometry.centres

    def paths(path, own):
        yield path
        for place in own.intersection(cells.neighbours(path[-1])).difference(path):
            yield from paths([*path, place], own)

    def line(one, other, own):
        (x, y), (u, v), points = centres[one], centres[other], [centres[place] for place in own]
        ray = ((x + n * (u - x), y + n * (v - y)) for n in range(9))
        on = [any(abs(a - c) + abs(b - d) < 1e-6 for c, d in points) for a, b in ray]
        return on.index(False)

    for _ in range(12):
        field, own = scattered(cells, rng, 0.7)
        groups = {start: {path[-1] for path in paths([start], own)} for start in own}
        assert all(set(kit.group(field, 0, start)) == groups[start] for start in own)
        assert kit.largest_group(field, 0) == max(map(len, groups.values()), default=0)
        every = (path for start in own for path in paths([start], own))
        assert kit.longest_path(field, 0) == max(map(len, every), default=0)
        near = [(a, b) for a in own for b in own if 0 < math.dist(centres[a], centres[b]) < 1.5]
        lines = (line(*pair, own) for pair in near)
        assert kit.longest_line(field, 0) == max(lines, default=len(own) > 0)


@pytest.mark.quick
@pytest.mark.parametrize("cells", [kit.grid(2, 2), kit.hexes(2, 2)])
def test_a_path_along_edges_may_cross_itself_and_stops_at_a_rival(cells):
    rng, corner = random.Random(3), kit.corners(cells)
    side = kit.edges(corner)

    def longest(at, unused, blocked):
        onward = (
            1 + (0 if end in blocked else longest(end, unused - {edge}, blocked))
            for edge in unused.intersection(side.around(at))
            for end in set(side.ends(edge)) - {at}
        )
        return max(onward, default=0)

    for _ in range(12):
        (roads, own), (huts, _) = scattered(side, rng, 0.95), scattered(corner, rng, 0.6)
        for blocker, blocked in (None, []), (huts, huts.places(1)):
            expected = max(longest(start, own, blocked) for start in range(len(corner)))
            assert kit.longest_path(roads, 0, blocker) == expected


@pytest.mark.quick
def test_a_line_through_a_place_counts_it_as_the_seats():
    field = blank(kit.track(5, loop=True))
    for space in (4, 1, 2):
        field.put(0, space)
    assert (kit.longest_line(field, 0), kit.longest_line(field, 0, through=0)) == (2, 4)
    field.put(0, 0)
    field.put(0, 3)
    assert kit.longest_line(field, 0) == 5


@pytest.mark.quick
def test_a_majority_needs_more_than_any_other_seat():
    field = blank(Town, per_place=None)
    assert kit.majority(field, range(5)) == NONE
    field.put(0, Town.BRILL, count=2)
    field.put(1, Town.BRILL)
    field.put(1, Town.DALE)
    assert [kit.majority(field, at) for at in ([Town.BRILL], [Town.DALE], range(5))] == [0, 1, NONE]


@pytest.mark.quick
def test_a_scenario_reads_and_writes_pieces_by_seat():
    units = [{"hut": ["brill"], "fort": ["dale"]}, {}]
    table = gw.scenario(GAME, workers={1: ["dale", "dale"]}, units=units)
    assert (table.workers, table.units) == ([[], ["dale", "dale"]], units)
    assert "dale" not in table.legal and table.state.workers.left(1) == 1
    for value, words in (
        ({0: ["dale"]}, "no room ... dale"),
        ({1: ["old_mill"] * 3 + ["brill"]}, "supply"),
        ({1: ["dael"]}, "dale"),
        (["dale"], "for each seat"),
        ({2: []}, "no seat 2"),
    ):
        assert mentions(refusal(lambda v=value: table.set(workers=v)), words)
    assert table.workers == [[], ["dale", "dale"]]


@pytest.mark.quick
def test_a_replay_tells_where_pieces_come_and_go():
    text = str(gw.simulate(GAME, games=1, seed=1, compiled=False).replay(0))
    assert mentions(text, "chooses Ashford ... Turn 6 ... workers: off Ashford ×2")
    assert mentions(text, "seat 0's hut: onto Old Mill")


@pytest.mark.quick
def test_a_supply_is_a_setting():
    game = gw.game(GAME, settings={"units_fort_supply": 4, "workers_supply": 5})
    state = gw.scenario(game).state
    assert (state.units.left(1, Unit.FORT), state.workers.left(0)) == (4, 5)
    assert "marks_supply" not in game.settings.flat()


@pytest.mark.quick
def test_the_room_on_a_place_is_a_setting():
    table = gw.scenario(gw.game(GAME, settings={"town_sheet.dale.room": 0}))
    assert table.legal == ["ashford", "brill", "old_mill", "isle"]
    refused = refusal(lambda: gw.game(GAME, settings={"town_sheet.dale.room": -1}))
    assert mentions(refused, "town_sheet.dale.room ... from 0")


@pytest.mark.quick
def test_the_cells_of_a_map_that_are_read_are_settings_and_it_is_no_deck():
    class WithSheet(State):
        towns: kit.Sheet[Town]

    async def play(state):
        state.score[0] = state.towns[Town.DALE].gold + state.roads.left(0)
        kit.best_score_wins(state)

    game = gw.game(replace(GAME, state=WithSheet, play=play), settings={"towns.dale.gold": 7})
    cells = [name for name in game.settings.flat() if ".dale." in name]
    assert (gw.scenario(game).score[0], cells) == (10, ["towns.dale.gold", "towns.dale.room"])
    assert deck_size(game) == ""


@pytest.mark.quick
def test_the_learner_reads_pieces_by_place_and_by_owner():
    entries = {(entry.name, entry.seat): entry for entry in observation_entries(gw.game(GAME))}
    fort, worker = entries["units.owners.fort[dale]", None], entries["workers.counts[0][dale]", 1]
    assert (fort.entity, fort.meaning, fort.field) == ((Town, Town.DALE), SEAT, "units.owners.fort")
    assert worker.entity == entries["workers.room[dale]", None].entity == (Town, Town.DALE)
    assert not any(seat == 2 for _, seat in entries)


@pytest.mark.quick
def test_a_change_of_links_changes_the_rules_fingerprint():
    def fingerprint(cells):
        state = type("State", (kit.State,), {"__annotations__": {"own": Pieces[cells]}})
        state.__module__ = __name__
        return rules_fingerprint(replace(GAME, state=state, play=nothing)).hash

    same = {fingerprint(kit.grid(2, 2)) for _ in range(2)}
    assert len(same) == 1 and fingerprint(kit.grid(2, 2, diagonals=True)) not in same


def test_a_game_with_pieces_can_be_sent_to_another_process(tmp_path):
    game = gw.game(GAME, 3, {"roads_supply": 4})
    (tmp_path / "game").write_bytes(dumps(game, [game]))
    code = (
        "import pickle, gameworks as gw; game = pickle.load(open('game', 'rb'));"
        "print(gw.simulate(game, games=3, seed=1, compiled=False).table.to_csv())"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    table = gw.simulate(game, games=3, seed=1, compiled=False).table
    assert done.stdout.strip() == table.to_csv().strip(), done.stderr
