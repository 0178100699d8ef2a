"""The rules of Connect Four."""

from gameworks import kit

COLUMNS, ROWS, LINE = 7, 6, 4
Cell = kit.grid(COLUMNS, ROWS)


class Decision(kit.Names):
    DROP = kit.picks(Cell, "{seat} drops a disc to {pick}.")


class State(kit.State):
    discs: kit.Pieces[Cell] = kit.pieces()
    height: kit.Array[kit.Int8] = kit.array(COLUMNS)


async def play(state: State) -> None:
    for turn in range(len(Cell)):
        seat = turn % 2
        kit.begin_turn(state, seat)
        cell = await kit.choose(
            state,
            seat,
            Decision.DROP,
            [Cell.at(c, state.height[c]) for c in range(COLUMNS) if state.height[c] < ROWS],
        )
        state.discs.put(seat, cell)
        state.height[Cell.column(cell)] += 1
        if kit.longest_line(state.discs, seat, through=cell) >= LINE:
            kit.win(state, seat)
            return
    kit.best_score_wins(state)  # nobody scores, so a full board is a draw
