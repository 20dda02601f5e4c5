"""Write the columns that were kept as a rule's fields, with those that other pages will need."""

from msgspec.structs import replace

from tsurube.records.columns.column import Column
from tsurube.records.columns.locating import loose_selector, selector_of
from tsurube.records.columns.offers import DETAILS, Basis, Offer
from tsurube.records.columns.value_names import is_a_date
from tsurube.rules.kinds import WORDY, extracted
from tsurube.rules.parts import narrowed
from tsurube.rules.rule import OLD_PRICE, PRICE, TITLE, Extract, Field
from tsurube.values import ColumnType

# A value is taken out of a line of details, never out of a description.
_LONGEST_DETAILS = 110
_PLAIN = (" span", " div", " p")
# A record does not lack its title, and a lone amount in the place of an old price is the price.
_NEVER_LACKING = (TITLE, PRICE, OLD_PRICE)
_MIXED = (DETAILS, "publisher")
_EXTRACTED: tuple[tuple[Extract, str], ...] = (("money", PRICE), ("date", "date"), ("year", "year"))


def title_fields(titles: list[Column]) -> list[Field]:
    fields: list[Field] = []
    for column in titles:
        column.name = column.role = TITLE
        field = _field(column, fallback=bool(fields))
        if field.take == "text" and not (field.position or column.place.parent is None):
            # On another page, the query's words may be marked up just as the title is.
            is_single = all(len(parts) == 1 for parts in column.rows.values())
            field = replace(field, position=int(is_single))
        fields.append(field)
    if titles and (place := titles[0].place).tag == "a" and (around := place.parent):
        # On another page, a record that has no page of its own has its title there unlinked.
        wraps = around.parent is not None and len(around.children) == 1 and not around.own_texts
        if wraps and not (titles[0].field.label or titles[0].field.among):
            fields.append(replace(fields[0], selector=selector_of(around), fallback=True))
    return fields


def other_fields(offers: dict[Column, Offer]) -> list[Field]:
    fields, named = [], dict[str, Column]()
    for column in offers:
        first = named.setdefault(column.name, column)
        is_variant = first is not column and first.values.keys().isdisjoint(column.values)
        field = _field(column, fallback=is_variant)
        is_labelled = offers[column][0] >= Basis.LABEL and not column.role
        if is_labelled and column.kind == "words" and is_a_date(column):
            # "3 days ago" under a label. The rule takes the whole date from the markup.
            field = replace(field, type=ColumnType("date"))
        fields.append(field)
    # Where nothing is reduced, the list price is the price.
    if any(column.role == PRICE for column in offers):
        listed = [c for c in offers if c.role == OLD_PRICE and not c.place.struck]
        fields += [replace(_field(c), name=PRICE, role=PRICE, fallback=True) for c in listed]
    return fields


def extracted_fields(offers: dict[Column, Offer]) -> list[Field]:
    """Fields for a price, date or year that stands only inside a line of other details."""
    names = {column.name for column in offers}
    found = []
    for kind, name in _EXTRACTED:
        if name in names or (kind == "year" and "date" in names):
            continue
        for column, (basis, offered) in offers.items():
            if column.kind not in WORDY or not (basis == Basis.NONE or offered in _MIXED):
                continue
            texts = column.texts[:6]
            short = [text for text in texts if len(text) <= _LONGEST_DETAILS]
            if sum(len(extracted(kind, text)) == 1 for text in short) > 0.7 * len(texts):
                field = replace(_field(column), name=name, role=name, among=(), split=())
                found.append(replace(field, extract=kind, position=1, strict=False))
                names.add(name)
                break
    return found


def _field(column: Column, *, fallback: bool = False) -> Field:
    field = column.field
    selector = loose_selector(column.place) if field.label else selector_of(column.place)
    if selector.endswith(_PLAIN) and not (field.label or column.role == TITLE):
        # On another page, a sibling with a class of its own is something else.
        is_bare = all(element.attr("class") is None for _, element in column.place.found)
        selector = f"{selector}:not([class])" if is_bare else selector
    if field.among and column.role not in _NEVER_LACKING:
        # Where most records have the whole row, nothing says that the last is what another lacks.
        widths = [len(row) for parts in column.rows.values() if (row := narrowed(parts, field))]
        field = replace(field, strict=2 * widths.count(len(field.among)) > len(widths))
    return replace(field, name=column.name, role=column.role, selector=selector, fallback=fallback)
