import pytest
from hypothesis import given
from hypothesis import strategies as st

import gameworks as gw
from gameworks.games.gigantomaskmarade.board import BUILT_IN, load_board

RING = BUILT_IN["ring"].read_text()


@st.composite
def boards(draw, sizes=(4, 9)):
    count = draw(st.sampled_from(sizes) | st.integers(*sizes))
    square = st.integers(0, count - 1)
    chords = st.lists(st.lists(square, min_size=2, max_size=2, unique=True), max_size=4)
    order = draw(st.permutations(range(count)))
    return {
        "squares": count,
        "edges": [list(range(count)), *draw(chords)],
        "tunnels": order[4 : 4 + draw(st.integers(0, 4))],
        "doors": draw(st.lists(square, min_size=5, max_size=5)),
        **dict(zip(["desert", "pause_pipi", "rendez_vous"], order, strict=False)),
    }


@given(boards())
@pytest.mark.parametrize("tunnels", ["mid_move", "from_stop", "one_hop"])
def test_reach_is_the_ends_of_all_walks_that_never_turn_back(tunnels, content):
    board = load_board(content)
    steps, edges, reach = board.steps(True), board.steps(False), board.reach(7, tunnels)
    for start in range(board.squares + 5):
        walks = {(None, start, 0)}
        for length in range(1, 8):
            may_hop = {"mid_move": (0, 1), "from_stop": (0,) * (length == 1), "one_hop": (0,)}
            walks = {
                (here, to, hopped or to not in edges[here])
                for came, here, hopped in walks
                for to in (steps if hopped in may_hop[tunnels] else edges)[here] - {came}
            }
            ends = {here for _, here, _ in walks} - {start}
            assert reach[length][start] == sum(1 << end for end in ends)


@pytest.mark.parametrize(("tunnels", "mean"), [("mid_move", 36), ("from_stop", 3), ("one_hop", 15)])
def test_how_many_squares_a_six_reaches_on_the_ring(tunnels, mean):
    sixes = load_board("ring").reach(6, tunnels)[6][:44]
    assert round(sum(ends.bit_count() for ends in sixes) / 44) == mean


def test_the_built_in_boards():
    ring, path, crossroads = (
        set(load_board(name).edges) for name in ("ring", "path", "crossroads")
    )
    assert ring == {(n, n + 1) for n in range(43)} | {(0, 43)}
    assert path == ring - {(0, 43)}
    assert crossroads == ring | {(2, 24), (9, 31), (13, 35), (20, 42)}


@pytest.mark.parametrize(
    "saved",
    [
        RING.encode(),
        RING.replace("\n", "\r\n").encode("utf-8-sig"),
        RING.encode("utf-16"),
        ("# Désert\n" + RING).encode("cp1252"),
        RING.replace("squares =", "Squares =").replace("pause_pipi", "Pause-Pipi").encode(),
    ],
)
def test_a_board_file_reads_alike_however_it_was_saved(tmp_path, saved):
    (tmp_path / "mine.toml").write_bytes(saved)
    assert load_board(tmp_path / "mine.toml") == load_board("ring")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("squares = 44", "squares = 46", "not connected.*44, 45"),
        ("squares = 44", "squares = 124", "the limit is 128"),
        ("squares = 44", "squares = 40", "'edges'.*40.*0 to 39"),
        ("doors = [1, ", "doors = [", "4 doors. Give 5"),
        ("doors = [1, 10, 19, 27, 36]", "", "'doors' is missing"),
        ("desert = 4", "", "'desert' is missing"),
        ("desert = 4", "desert = 7", "square 7.*twice"),
        ("desert = 4", "dessert = 4", "Did you mean 'desert'"),
        ("desert = 4", "desert = '4'", "'desert' has '4'"),
        ("tunnels = [0, ", "tunnels = [0, 1, ", "only 34 card squares"),
        ("edges = [", "edges = [[3, 3], ", "different squares"),
        ("edges = [", "edges = [3, ", "needs a list"),
        ("doors = [", "doors = ", "not valid TOML.*line"),
    ],
)
@pytest.mark.quick
def test_a_faulty_board_names_its_fault(tmp_path, old, new, message):
    (tmp_path / "mine.toml").write_text(RING.replace(old, new))
    with pytest.raises(gw.InputError, match=message):
        gw.game("gigantomaskmarade", settings={"board": tmp_path / "mine.toml"})
