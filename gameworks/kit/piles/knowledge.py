"""Who knows which card.

What is kept for a seat must follow from what that seat has witnessed, and never from which of
two like cards was moved. Where that cannot be kept exactly, the seat forgets: it never gains.
"""

from gameworks.kit.annotations import Array, array
from gameworks.kit.bits import Bits
from gameworks.kit.piles.pile import (
    BATCH_SHIFT,
    KIND,
    MAX_KINDS,
    MAX_ROOM,
    SEEN,
    Pile,
    cards_in,
    is_public,
    next_pile,
)
from gameworks.kit.primitives import local, not_inlined, record_at_offset, unlikely
from gameworks.kit.state import State


class KindSet(Bits):
    words: Array[int] = array(MAX_KINDS // 64)


def batch_of(pile: Pile, card: int) -> int:
    """0 for a card that all know: its batch no longer matters."""
    return 0 if is_public(pile, card) else card >> BATCH_SHIFT


@not_inlined
def merge_batches(pile: Pile, old: int, new: int) -> None:
    """Merge one batch into another, wherever its cards lie."""
    other = pile
    while True:
        cards = cards_in(other)
        for place in range(other.size):
            if cards[place] >> BATCH_SHIFT == old:
                cards[place] = cards[place] & (SEEN | KIND) | new << BATCH_SHIFT
        other = next_pile(other)
        if other.home == pile.home:
            return


@not_inlined
def merge_into_one_batch(pile: Pile, forgetful: int) -> None:
    """Make one batch of the pile's cards, and have some seats forget which is where."""
    cards, batch = cards_in(pile), 0
    for place in range(pile.size):
        own = batch_of(pile, cards[place])
        if own and batch and own != batch:
            merge_batches(pile, own, batch)
        batch = batch or own
    if not batch:
        ledger = record_at_offset(pile, -pile.home, State).ledger
        ledger.batches += 1
        batch = ledger.batches
    for place in range(pile.size):
        cards[place] = cards[place] & (SEEN & ~forgetful | KIND) | batch << BATCH_SHIFT


def before_showing(pile: Pile) -> None:
    """A card that comes out of a hand must not tell which batch it was drawn from."""
    if not (pile.is_hand and pile.has_new_cards):
        return
    cards, any_bits, common_bits = cards_in(pile), 0, -1
    for place in range(pile.size):
        batch = batch_of(pile, cards[place])
        any_bits |= batch
        common_bits &= batch - (batch == 0)
    pile.has_new_cards = False
    if any_bits and any_bits != common_bits:
        sort_out_batches(pile)


@not_inlined
def sort_out_batches(hand: Pile) -> None:
    """All can work out a batch that lies wholly in this hand. Others that share a kind merge."""
    cards, batches, last = cards_in(hand), 0, 0
    for place in range(hand.size):
        batch = batch_of(hand, cards[place])
        if not batch or batch == last:
            continue
        if lies_elsewhere(hand, batch):
            batches, last = batches + 1, batch
            continue
        for other in range(place, hand.size):
            cards[other] |= hand.everyone if cards[other] >> BATCH_SHIFT == batch else 0
    for place in range(hand.size if batches > 1 else 0):
        for other in range(place):
            batch, earlier = batch_of(hand, cards[place]), batch_of(hand, cards[other])
            if batch and earlier and batch != earlier and share_a_kind(hand, batch, earlier):
                merge_batches(hand, batch, earlier)


def lies_elsewhere(hand: Pile, batch: int) -> bool:
    other = next_pile(hand)
    while other.home != hand.home:
        cards = cards_in(other)
        for place in range(0 if other.audience == other.everyone else other.size):
            if batch_of(other, cards[place]) == batch:
                return True
        other = next_pile(other)
    return False


@not_inlined
def share_a_kind(first: Pile, one: int, other: int) -> bool:
    pile, kinds, others = first, local(KindSet), local(KindSet)
    while True:
        cards = cards_in(pile)
        for place in range(pile.size):
            batch, kind = batch_of(pile, cards[place]), cards[place] & KIND
            if batch in (one, other):
                if kind in (others if batch == one else kinds):
                    return True
                (kinds if batch == one else others).add(kind)
        pile = next_pile(pile)
        if pile.home == first.home:
            return False


def best_known_copy(pile: Pile, kind: int) -> int:
    """The place of the topmost card of this kind, one that all know first; or -1."""
    cards, best = cards_in(pile), -1
    for place in range(pile.size):
        rank = place + MAX_ROOM * is_public(pile, cards[place])
        best = max(best, rank if cards[place] & KIND == kind else -1)
    return best - MAX_ROOM * (best >= MAX_ROOM)


def take_without_position(pile: Pile, place: int, watchers: int) -> int:
    """Take out a card so that only `watchers` see its kind, and nobody which copy it was."""
    cards, blind = cards_in(pile), pile.everyone & ~(watchers | pile.audience)
    if unlikely(blind != 0):
        blind = forget_which_card_left(pile, cards[place] & KIND, blind)
    card: int = cards[place]
    owed = pile.everyone & ~card  # these seats, too, now know of one fewer
    pile.size -= 1
    for other in range(pile.size):
        staying = cards[other + (other >= place)]
        known = staying & owed if staying & KIND == card & KIND else 0
        cards[other] = staying ^ known
        owed ^= known
    cards[pile.size] = 0
    return (card | pile.everyone) & ~blind


@not_inlined
def forget_which_card_left(pile: Pile, leaving: int, blind: int) -> int:
    """Any card may be the one that leaves. Returns the blind seats that cannot tell even so."""
    cards, sure = cards_in(pile), blind
    for place in range(pile.size):
        sure &= cards[place] if cards[place] & KIND == leaving else 0
    blind &= ~sure
    merge_into_one_batch(pile, 0)
    for place in range(pile.size - 1, -1, -1):
        first_known = blind if cards[place] & KIND != leaving else 0
        for other in range(place):
            if cards[other] & KIND == cards[place] & KIND:
                first_known &= ~cards[other]
        cards[place] &= ~first_known
    return blind


@not_inlined
def forget_order(pile: Pile) -> None:
    """After a search of a face-down pile, nobody knows what lies where."""
    if pile.size > 1:
        merge_into_one_batch(pile, pile.everyone)
