"""Draws, shuffles and other moves of cards in words, from what a seat knew before and after."""

from collections import Counter
from collections.abc import Mapping

from gameworks.engine.story.known_cards import KnownCards, PilePlace, cards_in_words
from gameworks.kit.piles import log_entries

Piles = Mapping[PilePlace, KnownCards]


def move_line(move: int, source: PilePlace, to: PilePlace, before: Piles, after: Piles) -> str:
    """A move that the log holds. Empty if the seat noticed nothing."""
    if move == log_entries.DRAWN and (cards := _arrived(to, before, after)):
        if to.field.seen_by == "owner" and source.field.seen_by == "nobody":
            is_hand = to.title == "hand"
            return f"seat {to.owner} draws {cards}{'' if is_hand else f' ({to.title})'}."
        return f"{_route(source, to)}: {cards}."
    if move == log_entries.MOVED_WHOLE and (cards := _arrived(to, before, after)):
        return f"{_route(source, to)}: {cards}."
    if move == log_entries.GATHERED and len(after[to]) > len(before[to]):
        return f"all the cards are shuffled back into the {to.title}."
    if move == log_entries.SWAPPED and (before[source] or before[to]):
        return f"{source.name} and {to.name} are swapped."
    if move == log_entries.PASSED_ON and any(before[p] for p in before if p.field is to.field):
        way = "next seat" if to.owner == 1 else "seat before"
        return f"each {to.title} is passed to the {way}."
    if move == log_entries.REVEALED and (shown := after[to].counter() - before[to].counter()):
        return f"{to.name} is shown: {cards_in_words(to.field, shown)}."
    return ""


def change_lines(before: Piles, after: Piles, last_line: str) -> list[str]:
    """Moves that the log does not hold. A card that the last line named is not told twice."""
    changed = [place for place in after if after[place] != before[place]]
    arrivals = {place: cards for place in changed if (cards := _arrived(place, before, after))}
    sources = [place for place in changed if len(after[place]) < len(before[place])]
    if not arrivals:
        left = {place: _arrived(place, after, before) for place in sources}
        lines = [f"out of {place.name}: {cards}." for place, cards in left.items()]
        return [] if len(left) == 1 and left[sources[0]] in last_line else lines
    lines = []
    for to, cards in arrivals.items():
        origins = [place for place in sources if _may_have_given(place, to, before, after)]
        if cards in last_line and (len(arrivals) == 1 or not origins):
            continue
        is_certain = len(origins) == len(sources) == 1
        lines.append(f"{_route(origins[0], to) if is_certain else f'to {to.name}'}: {cards}.")
    return lines


def _may_have_given(source: PilePlace, to: PilePlace, before: Piles, after: Piles) -> bool:
    lost, gained = len(before[source]) - len(after[source]), len(after[to]) - len(before[to])
    if before[source].unknown or after[to].unknown:
        return lost >= gained and sum(map(len, before.values())) == sum(map(len, after.values()))
    arrived = after[to].counter() - before[to].counter()
    return arrived <= before[source].counter() - after[source].counter()


def _route(source: PilePlace, to: PilePlace) -> str:
    return f"from {source.name} to {to.title if to.owner == source.owner else to.name}"


def _arrived(place: PilePlace, before: Piles, after: Piles) -> str:
    old, new = before[place], after[place]
    growth, known = len(new) - len(old), new.counter() - old.counter()
    if old.unknown and known.total() > growth:  # the seat has also learnt of cards that lay there
        known = Counter()
    return cards_in_words(place.field, known, max(growth - known.total(), 0))
