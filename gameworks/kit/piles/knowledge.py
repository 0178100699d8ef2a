"""Who knows which card.

What is kept for a seat must follow from what that seat has witnessed, and never from which of
two like cards was moved. Where that cannot be kept exactly, the seat forgets: it never gains.
"""

from gameworks.kit.annotations import Array, array
from gameworks.kit.bits import Bits
from gameworks.kit.piles.pile import (
    BATCH,
    BATCH_SHIFT,
    KIND,
    MAX_KINDS,
    SEEN,
    Pile,
    cards_in,
    is_public,
    is_same_pile,
    next_pile,
)
from gameworks.kit.piles.store import take_out
from gameworks.kit.piles.word_arrays import copy_words, count_matches
from gameworks.kit.primitives import local, not_inlined, record_at_offset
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
        for index in range(other.size):
            if cards[index] >> BATCH_SHIFT == old:
                cards[index] = cards[index] & (SEEN | KIND) | new << BATCH_SHIFT
        other = next_pile(other)
        if is_same_pile(other, pile):
            return


@not_inlined
def merge_into_one_batch(pile: Pile, forgetting: int) -> None:
    """Make one batch of the pile's cards, and have some seats forget which is where."""
    cards, size, everyone, batch = cards_in(pile), pile.size, pile.everyone, 0
    if count_matches(cards, size, everyone, everyone) < size:
        for index in range(size):
            own = batch_of(pile, cards[index])
            if own and batch and own != batch:
                merge_batches(pile, own, batch)
            batch = batch or own
    if not batch:
        ledger = record_at_offset(pile, -pile.state_offset, State).ledger
        ledger.batches += 1
        batch = ledger.batches
    copy_words(cards, 0, cards, size, SEEN & ~forgetting | KIND, batch << BATCH_SHIFT)


def before_showing(pile: Pile) -> None:
    """A card that comes out of a hand must not tell which batch it was drawn from."""
    if pile.has_new_cards and pile.is_hand:
        pile.has_new_cards = False
        cards, size = cards_in(pile), pile.size
        if size > 1 and count_matches(cards, size, BATCH, cards[0] & BATCH) < size:
            separate_batches(pile)


def has_several_batches(pile: Pile) -> bool:
    cards, any_bits, common_bits = cards_in(pile), 0, -1
    for index in range(pile.size):
        batch = batch_of(pile, cards[index])
        any_bits |= batch
        common_bits &= batch if batch else -1
    return any_bits != 0 and any_bits != common_bits


@not_inlined
def separate_batches(hand: Pile) -> None:
    """All can work out a batch that lies wholly in this hand. Others that share a kind merge."""
    if not has_several_batches(hand):
        return
    cards, batches, last = cards_in(hand), 0, 0
    for index in range(hand.size):
        batch = batch_of(hand, cards[index])
        if not batch or batch == last:
            continue
        if lies_elsewhere(hand, batch):
            batches, last = batches + 1, batch
            continue
        for other in range(index, hand.size):
            cards[other] |= hand.everyone if cards[other] >> BATCH_SHIFT == batch else 0
    for index in range(hand.size if batches > 1 else 0):
        for other in range(index):
            batch, earlier = batch_of(hand, cards[index]), batch_of(hand, cards[other])
            if batch and earlier and batch != earlier and share_a_kind(hand, batch, earlier):
                merge_batches(hand, batch, earlier)


def lies_elsewhere(hand: Pile, batch: int) -> bool:
    """Whether another pile has a card of this batch that not all know."""
    other, everyone, wanted = next_pile(hand), hand.everyone, batch << BATCH_SHIFT
    while not is_same_pile(other, hand):
        if other.size and other.viewers != everyone:
            cards = cards_in(other)
            public = count_matches(cards, other.size, BATCH | everyone, wanted | everyone)
            if count_matches(cards, other.size, BATCH, wanted) > public:
                return True
        other = next_pile(other)
    return False


@not_inlined
def share_a_kind(first: Pile, one: int, other: int) -> bool:
    pile, kinds, others = first, local(KindSet), local(KindSet)
    while True:
        cards = cards_in(pile)
        for index in range(pile.size):
            batch, kind = batch_of(pile, cards[index]), cards[index] & KIND
            if batch in (one, other):
                if kind in (others if batch == one else kinds):
                    return True
                (kinds if batch == one else others).add(kind)
        pile = next_pile(pile)
        if is_same_pile(pile, first):
            return False


def best_known_copy(pile: Pile, kind: int) -> int:
    """The index of the topmost card of this kind, one that all know first; or -1."""
    cards, best = cards_in(pile), -1
    for index in range(pile.size - 1, -1, -1):
        if cards[index] & KIND == kind:
            if is_public(pile, cards[index]):
                return index
            best = max(best, index)
    return best


def take_without_position(pile: Pile, index: int, shown_to: int) -> int:
    """Take out a card so that only `shown_to` see its kind, and nobody which copy it was."""
    cards, unaware = cards_in(pile), pile.everyone & ~(shown_to | pile.viewers)
    if unaware:
        unaware = forget_which_card_left(pile, cards[index] & KIND, unaware)
    card = take_out(pile, index)
    to_forget = pile.everyone & ~card  # these seats, too, now know of one copy fewer
    for other in range(pile.size if to_forget else 0):
        known = cards[other] & to_forget if cards[other] & KIND == card & KIND else 0
        cards[other] ^= known
        to_forget ^= known
    return (card | pile.everyone) & ~unaware


@not_inlined
def forget_which_card_left(pile: Pile, leaving: int, unaware: int) -> int:
    """Any card may be the one that leaves. Returns the seats that cannot tell its kind."""
    cards, sure = cards_in(pile), unaware
    for index in range(pile.size):
        sure &= cards[index] if cards[index] & KIND == leaving else 0
    unaware &= ~sure
    merge_into_one_batch(pile, 0)
    for index in range(pile.size - 1, -1, -1):
        first_known = unaware if cards[index] & KIND != leaving else 0
        for other in range(index):
            if cards[other] & KIND == cards[index] & KIND:
                first_known &= ~cards[other]
        cards[index] &= ~first_known
    return unaware


def forget_order(pile: Pile) -> None:
    """After a search of a face-down pile, nobody knows what lies where."""
    if pile.size > 1:
        merge_into_one_batch(pile, pile.everyone)
