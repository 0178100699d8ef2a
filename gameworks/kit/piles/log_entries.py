"""The moves of piles in a detailed log, from which a story tells draws and shuffles."""

from gameworks.kit.piles.pile import Pile
from gameworks.kit.primitives import can_log, not_inlined, record_at_offset, unlikely
from gameworks.kit.state import PILES, State, write_entry

# Each move has two entries, so that the log has the state before it and after it.
BEFORE, DRAWN, MOVED_WHOLE, GATHERED, SHUFFLED, SWAPPED, PASSED_ON, REVEALED = range(8)


def log_piles(move: int, source: Pile, to: Pile) -> None:
    state = record_at_offset(source, -source.state_offset, State)
    if can_log() and unlikely(state.ledger.log is not None):
        write_pile_entry(state, move, source.state_offset, to.state_offset)


@not_inlined
def write_pile_entry(state: State, move: int, source_offset: int, to_offset: int) -> None:
    if state.ledger.log.in_detail:
        write_entry(state, PILES, state.seat, move, source_offset, to_offset)
