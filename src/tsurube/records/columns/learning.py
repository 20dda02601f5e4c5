"""Learn a rule's fields from a sample of the records that were found."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from tsurube.html import Element, Tree
from tsurube.records.columns.aligning import Column, columns_of
from tsurube.records.columns.amounts import name_the_amounts
from tsurube.records.columns.attributes import (
    image_field,
    link_field,
    pictured_title,
    silent_fields,
)
from tsurube.records.columns.cells import table_columns
from tsurube.records.columns.cutting import sources_of
from tsurube.records.columns.junk import is_a_leftover, is_control, worth_keeping
from tsurube.records.columns.locating import loose_selector, selector_of
from tsurube.records.columns.names import are_variants, numbered_by_place, settle_names
from tsurube.records.columns.offers import DETAILS, Basis, Offer, offers_for
from tsurube.records.columns.rejoining import with_cells_whole, with_lines_whole
from tsurube.records.columns.sample import sample_of
from tsurube.records.columns.template import Template
from tsurube.records.columns.titles import choose_title
from tsurube.records.columns.value_names import is_a_date
from tsurube.rules.kinds import WORDY, extracted
from tsurube.rules.labels import meaning_of
from tsurube.rules.links import address_of, link_of
from tsurube.rules.records import Found, RecordPage
from tsurube.rules.rule import OLD_PRICE, PRICE, TITLE, Extract, Field, Rule
from tsurube.rules.tables import Tables, cells_of, rows_of
from tsurube.values import ColumnType
from tsurube.words import fold, vocabulary

# Only a page that is read as one record has more sources of text than this.
_MOST_SOURCES = 400
# A value is taken out of a line of details, never out of a description.
_LONGEST_DETAILS = 110
_PLAIN = (" span", " div", " p")
_MIXED = (DETAILS, "publisher")
_EXTRACTED: tuple[tuple[Extract, str], ...] = (("money", PRICE), ("date", "date"), ("year", "year"))


def record_page(tree: Tree, found: list[Found]) -> RecordPage:
    """Some records as a table's rows if they are such, and else as they stand."""
    tables = Tables(tree)
    rows = rows_of(found[0]) if found else []
    is_row = len(rows) == 1 and rows[0].tag == "tr" and isinstance(found[0], Element)
    is_row = is_row and any(len(cells_of(row)) > 1 for one in found[:3] for row in rows_of(one))
    is_headed = bool(rows) and bool(tables.headings(found[0]).rows)
    return RecordPage(tree, found, tables if is_row or is_headed else None)


def with_fields(
    rule: Rule,
    page: RecordPage,
    terms: list[str],
    known: Sequence[Mapping[str, str]] = (),
    *,
    is_item: bool = False,
) -> Rule:
    """A rule with the fields that a page's records show.

    `terms` are the query's words, and `known` the fields of records from before a redesign. A
    page that `is_item` has much on it that is no field, so each needs a label or a known meaning.
    """
    template = Template(page.roots, sample_of(page), page.scope(0).marks)
    scopes, roots = list(map(page.scope, template.numbers)), template.roots
    if page.tables:
        columns, labels = table_columns(template, scopes, terms)
    else:
        sources = sources_of(template.root(list(enumerate(roots))), terms)
        columns, labels = columns_of(sources[:_MOST_SOURCES], roots)
    columns = [column for column in columns if not is_control(column)] or columns[:1]
    title = _labelled_title(columns) if is_item else choose_title(columns, roots, terms)
    if title and title.undecorated:
        title.field, title.values = title.undecorated.field, title.undecorated.values
    titles = _titles(title, columns, roots, terms) if title else []
    is_poor = title is not None and not is_item and _are_poor(titles, template)
    pictured = pictured_title(scopes) if is_poor else None
    if title and is_poor and (pictured or title.kind != "money"):
        title, titles = None, []  # A rule whose titles most records lack would fit no page.
    offers = offers_for([column for column in columns if column not in titles], known)
    name_the_amounts(offers)
    offers = numbered_by_place(with_lines_whole(with_cells_whole(offers, titles), titles))
    offers = {column: offers[column] for column in worth_keeping(offers, title, terms)}
    if is_item:
        offers = {column: offer for column, offer in offers.items() if _is_sure(offer)}
    numbered = settle_names(offers, title)
    if leftovers := [c for c in numbered if is_a_leftover(c, offers[c])]:
        offers = {column: offer for column, offer in offers.items() if column not in leftovers}
        settle_names(offers, title)
    fields = [
        *filter(None, [pictured]),
        *_title_fields(titles),
        *_other_fields(offers),
        *_extractions(offers),
    ]
    if not is_item and not any(_is_linked(column, page.tree) for column in titles):
        fields += filter(None, [link_field(scopes, page.tree)])
    fields += silent_fields(scopes, {field.name for field in fields})
    fields += filter(None, [image_field(scopes)])
    uses_labels = any(field.label or field.unlabelled for field in fields)
    written = tuple(dict.fromkeys(labels)) if uses_labels else ()
    # An imprint's parts go by labels that are not written.
    imprints = any(field.label == "publisher" for field in fields) and "publisher" not in written
    return replace(rule, fields=tuple(fields), labels=written, imprints=imprints)


def _labelled_title(columns: list[Column]) -> Column | None:
    return next((c for c in columns if c.label and meaning_of(c.label) == TITLE), None)


def _is_sure(offer: Offer) -> bool:
    basis, name = offer
    return basis >= Basis.LABEL or (basis > Basis.NONE and meaning_of(name) == name)


def _titles(
    title: Column, columns: list[Column], roots: list[Element], terms: list[str]
) -> list[Column]:
    """The column of titles, then those that stand in for it in records that are built otherwise."""
    titles, titled = [title], set(title.values)
    while len(titled) < len(roots):
        spare = [
            c for c in columns if titled.isdisjoint(c.values) and c.kind in WORDY and not c.label
        ]
        variants = [column for column in spare if are_variants(column, title)]
        marked = [c for c in spare if c.looks.linked or c.looks.heading or c.header]
        if not (best := choose_title(variants or marked, roots, terms)):
            break
        titles.append(best)
        titled.update(best.values)
    return titles


def _are_poor(titles: list[Column], template: Template) -> bool:
    """Whether the best titles are only prices, or are missing from most records."""
    titled = {number for title in titles for number in title.values}
    is_rare = 2 * len(titled & template.usual) <= len(template.usual)
    return titles[0].kind == "money" or (is_rare and 2 * len(titled) <= template.size)


def _field(column: Column, *, fallback: bool = False) -> Field:
    field = column.field
    selector = loose_selector(column.place) if field.label else selector_of(column.place)
    if selector.endswith(_PLAIN) and not (field.label or column.role == TITLE):
        # On another page, a sibling with a class of its own is something else.
        is_bare = all(element.attr("class") is None for _, element in column.place.found)
        selector += ":not([class])" * is_bare
    return replace(field, name=column.name, role=column.role, selector=selector, fallback=fallback)


def _title_fields(titles: list[Column]) -> list[Field]:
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


def _other_fields(offers: dict[Column, Offer]) -> list[Field]:
    fields, named = [], dict[str, Column]()
    for column in offers:
        first = named.setdefault(column.name, column)
        is_variant = first is not column and first.values.keys().isdisjoint(column.values)
        field = _field(column, fallback=is_variant)
        if column.name == column.role or offers[column][0] < Basis.LABEL:
            fields += _without_lead(field, column)
        elif column.kind == "words" and is_a_date(column):
            # "3 days ago" under a label. The rule takes the whole date from the markup.
            fields.append(replace(field, type=ColumnType("date")))
        else:
            fields.append(field)
    # Where nothing is reduced, the list price is the price.
    if any(column.role == PRICE for column in offers):
        listed = [c for c in offers if c.role == OLD_PRICE and not c.place.struck]
        for column in listed:
            own = _without_lead(_field(column), column)
            fields += [replace(field, name=PRICE, role=PRICE, fallback=True) for field in own]
    return fields


def _without_lead(field: Field, column: Column) -> list[Field]:
    """Fields that leave out the words before a date or an old price: "Released 3 May 1994"."""
    if column.role not in ("date", OLD_PRICE) or field.split or field.position or field.label:
        return [field]
    text = column.texts[0]
    values = extracted("date" if column.role == "date" else "money", text)
    lead = text.partition(values[0])[0] if len(values) == 1 else ""
    if not (
        lead.endswith(" ") and lead[0].isalpha() and vocabulary("columns")["lead"].find(fold(lead))
    ):
        return [field]
    if any(map(str.isdigit, lead)) or not all(other.startswith(lead) for other in column.texts):
        return [field]
    return [replace(field, left=lead), replace(field, fallback=True)]


def _extractions(offers: dict[Column, Offer]) -> list[Field]:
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
                found.append(replace(field, extract=kind, position=1))
                names.add(name)
                break
    return found


def _is_linked(title: Column, tree: Tree) -> bool:
    for part in list(title.values.values())[:3]:
        link = link_of(part.text, part.element, part.line, any_=True)
        if link and address_of(link, tree, is_name=True):
            return True
    return False
