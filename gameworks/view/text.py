"""The table and the story as lines of text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gameworks.engine.narration import capitalise
from gameworks.engine.story.lines import Line
from gameworks.view.cards import card_text
from gameworks.view.colours import seat_symbol
from gameworks.view.model import Board, Piece, Place, Table, Thing, Zone

MAX_COLUMNS, MAX_ROWS = 20, 40
CELL_WIDTH = 5


def story_lines(lines: Sequence[Line]) -> list[str]:
    return [line.text if line.kind == "turn" else f"  {line.text}" for line in lines]


def table_lines(table: Table) -> list[str]:
    lines = [line for board in table.boards for line in (*_board_lines(board), "")]
    lines += _zone_lines(table.zones)
    for area in table.seats:
        heading = f"{seat_symbol(area.seat)} {area.name}"
        if area.seat == table.viewer:
            heading += " (you)"
        score = "" if area.score is None else f"{table.score_name} {area.score}"
        about = ", ".join(filter(None, (score, area.note)))
        lines.append(f"{heading}: {about}" if about else heading)
        lines += [f"  {line}" for line in _zone_lines(area.zones)]
    return lines


def _zone_lines(zones: Sequence[Zone]) -> Iterator[str]:
    for zone in (zone for zone in zones if zone.things and not zone.is_detail):
        title = capitalise(zone.title)
        if zone.kind == "grid" and len(zone.things) > zone.columns:
            cells = [_cell(thing) for thing in zone.things]
            width = max(map(len, cells))
            yield f"{title}:"
            for start in range(0, len(cells), zone.columns):
                yield "  " + " ".join(c.rjust(width) for c in cells[start : start + zone.columns])
        elif zone.kind in ("cards", "market", "supply") and any(map(card_text, zone.things)):
            yield f"{title}:"
            for thing in dict.fromkeys(zone.things):
                copies = zone.things.count(thing)
                name = f"{thing.label} ×{copies}" if copies > 1 else thing_text(thing)
                yield f"  {name}: {card_text(thing)}".removesuffix(": ")
        elif zone.kind in ("values", "tokens"):
            held = (thing for thing in zone.things if not is_empty(thing))
            yield f"{title}: {', '.join(map(thing_text, held)) or 'none'}"
        else:
            yield f"{title}: {', '.join(map(thing_text, zone.things))}"


def is_empty(thing: Thing) -> bool:
    return thing.count == 0 or (thing.kind == "value" and thing.text in ("0", "no", "none"))


def _cell(thing: Thing) -> str:
    if thing.seat is not None:
        return seat_symbol(thing.seat)
    return "·" if thing.text == "none" else thing.text


def thing_text(thing: Thing) -> str:
    if thing.kind == "back":
        return f"{thing.count} {thing.label}"
    if thing.kind == "value" and thing.label and thing.text == "yes":
        return thing.label
    text = f"{thing.label} {thing.text}".strip() if thing.kind == "value" else thing.label
    if thing.count is not None:
        text += f" ×{thing.count}"
    return f"{text} ({thing.note})" if thing.note else text


def place_text(place: Place) -> str:
    contents = ", ".join(
        filter(
            None,
            (
                place.label,
                _number_text(place),
                *map(piece_text, place.pieces),
            ),
        )
    )
    return f"{place.title}: {contents}" if contents else place.title


def piece_text(piece: Piece) -> str:
    name = piece.label or "piece"
    text = name if piece.seat is None else f"seat {piece.seat}'s {name}"
    return f"{text} ×{piece.count}" if piece.count > 1 else text


def _board_lines(board: Board) -> list[str]:
    """Squares and hexes in their rows, and then a list of what does not fit in them."""
    cells = [place for place in board.places if place.shape in ("square", "hex")]
    rows = _rows(cells)
    drawn = {id(place) for place in cells if rows and _fits(place)}
    listed: dict[str, list[str]] = {}
    for place in (place for place in board.places if id(place) not in drawn):
        if place.label or place.number:
            contents = ", ".join(filter(None, (place.label, _number_text(place))))
            listed.setdefault(contents, []).append(place.tag or place.title)
    for place in (place for place in board.places if id(place) not in drawn):
        for piece in place.pieces:
            copies = f" ×{piece.count}" if piece.count > 1 else ""
            name = piece_text(replace(piece, count=1))
            listed.setdefault(name, []).append((place.tag or place.title) + copies)
    return [*rows, *(f"{capitalise(what)}: {', '.join(at)}" for what, at in listed.items())]


def _number_text(place: Place) -> str:
    return place.number and f"{place.number_of} {place.number}"


def _fits(place: Place) -> bool:
    if place.pieces:
        is_plain = not any(piece.rank is not None or piece.count > 1 for piece in place.pieces)
        return is_plain and not (place.label or place.number) and len(place.pieces) < CELL_WIDTH
    return len(place.label) == 1 and place.label.isalnum() and not place.number


def _rows(cells: Sequence[Place]) -> list[str]:
    """Empty if the board is too large for a terminal."""
    left, ys = min((place.x for place in cells), default=0), sorted({round(p.y, 1) for p in cells})
    if len(ys) > MAX_ROWS or any(place.x - left >= MAX_COLUMNS for place in cells):
        return []
    rows = dict.fromkeys(ys, "")
    for place in sorted(cells, key=lambda place: place.x):
        symbols = "".join("♟" if p.seat is None else seat_symbol(p.seat) for p in place.pieces)
        text = symbols or (place.label if _fits(place) else place.tag or "·")
        row, start = round(place.y, 1), round(CELL_WIDTH * (place.x - left))
        rows[row] = rows[row].ljust(start) + text[: CELL_WIDTH - 1].rjust(CELL_WIDTH - 1)
    return list(rows.values())
