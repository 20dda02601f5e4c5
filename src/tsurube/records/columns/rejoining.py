"""Undo the cuts that led to no names: a cell, or a line of details, is better whole."""

from msgspec.structs import replace

from tsurube.records.columns.cells import whole_cell
from tsurube.records.columns.column import Column
from tsurube.records.columns.offers import (
    DETAILS,
    Basis,
    Offer,
    column_name,
)
from tsurube.rules.kinds import WORDY
from tsurube.rules.rule import TITLE, Field
from tsurube.words import vocabulary


def with_cells_whole(offers: dict[Column, Offer], titles: list[Column]) -> dict[Column, Offer]:
    """Put a headed cell together again, unless a part is the title or has a name of its own."""
    settled: dict[Column, Offer] = {}
    done = set()
    for column, offer in offers.items():
        cell, heading = column.cell, (Basis.LABEL, column_name(column.header))
        if cell is None:
            settled[column] = offer
        elif any(title.cell is cell for title in titles):
            is_free = heading[1] != TITLE and offer[0] == Basis.NONE and len(set(column.texts)) > 1
            is_free = is_free and column.is_usual
            settled[column] = heading if is_free else offer
        elif any(other.cell is cell and _has_own_name(other, offers) for other in offers):
            settled[column] = offer if offer[0] >= Basis.VALUES else heading
        elif cell not in done:
            done.add(cell)
            place = Field("", header=column.header, column=column.field.column)
            settled[whole_cell(cell, place)] = heading
    return settled


def _has_own_name(part: Column, offers: dict[Column, Offer]) -> bool:
    """A class or a label gives one. But the "by" of "3 May by post" only joins the cell's words."""
    is_led_in = part.label.lower() in vocabulary("records")["lead in"] and not part.looks.linked
    return offers[part][0] >= Basis.CLASS and not is_led_in


def with_lines_whole(offers: dict[Column, Offer], titles: list[Column]) -> dict[Column, Offer]:
    """Put a line of details together again if cutting it left most of its parts with no name.

    Those that have one, such as its price, stay as columns beside it.
    """
    lines: dict[object, list[Column]] = {}
    for column in offers:
        if (
            column.field.split
            and column.field.position
            and not any(title.place is column.place for title in titles)
        ):
            lines.setdefault((column.place, column.field.label), []).append(column)
    wholes: dict[Column, tuple[Column, Offer]] = {}
    for parts in lines.values():
        basis, name = offers[parts[0]]
        alike = [part for part in parts if offers[part] == (basis, name) and part.kind in WORDY]
        nameless = [part for part in parts if offers[part][0] == Basis.NONE]
        if basis in (Basis.CLASS, Basis.CLASS_AROUND) and len(alike) > 1:
            wholes |= dict.fromkeys(alike, (alike[0], (basis, name)))
        elif 2 * len(nameless) > len(parts) and len(nameless) > 1:
            wholes |= dict.fromkeys(nameless, (nameless[0], (Basis.VALUES, DETAILS)))
    settled = {}
    for column, offer in offers.items():
        if column not in wholes:
            settled[column] = offer
        elif column is wholes[column][0]:
            field = replace(column.field, split=(), position=0, among=(), unit="")
            settled[Column(column.place, field, column.rows)] = wholes[column][1]
    return settled
