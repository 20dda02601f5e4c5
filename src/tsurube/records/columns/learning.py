"""Learn a rule's fields from a sample of the records that were found."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from tsurube.html import Element, Tree
from tsurube.html.grid import cells_of
from tsurube.records.columns.aligning import columns_of
from tsurube.records.columns.amounts import name_the_amounts
from tsurube.records.columns.attributes import (
    image_field,
    link_field,
    pictured_title,
    silent_fields,
)
from tsurube.records.columns.cells import table_columns
from tsurube.records.columns.column import Column
from tsurube.records.columns.cutting import sources_of
from tsurube.records.columns.fields import extracted_fields, other_fields, title_fields
from tsurube.records.columns.group_headings import group_fields
from tsurube.records.columns.junk import is_a_leftover, is_control, worth_keeping
from tsurube.records.columns.names import are_variants, numbered_by_place, settle_names
from tsurube.records.columns.offers import Basis, Offer, offers_for
from tsurube.records.columns.rejoining import with_cells_whole, with_lines_whole
from tsurube.records.columns.sample import sample_of
from tsurube.records.columns.template import Template
from tsurube.records.columns.titles import choose_title
from tsurube.rules.kinds import WORDY
from tsurube.rules.labels import meaning_of
from tsurube.rules.links import address_of, link_of
from tsurube.rules.records import Found, RecordPage
from tsurube.rules.rule import TITLE, Rule
from tsurube.rules.tables import Tables, rows_of

# Only a page that is read as one record has more sources of text than this.
_MOST_SOURCES = 400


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
    wanted: Sequence[int] = (),
) -> Rule:
    """A rule with the fields that a page's records show.

    `terms` are the query's words, and `known` the fields of records from before a redesign. A
    page that `is_item` has much on it that is no field, so each needs a label or a known meaning.
    The records with the numbers `wanted` are among those that it learns from.
    """
    template = Template(page.roots, sample_of(page, wanted), page.scope(0).marks)
    scopes, roots = list(map(page.scope, template.numbers)), template.roots
    if page.tables:
        columns, labels = table_columns(template, scopes, terms)
    else:
        sources = sources_of(template.root(list(enumerate(roots))), terms)
        columns, labels = columns_of(sources[:_MOST_SOURCES], roots)
    columns = [column for column in columns if not is_control(column)] or columns[:1]
    title = _labelled_title(columns) if is_item else choose_title(columns, roots, terms)
    if title and title.undecorated:  # Its cell's badges and page links are no part of a title.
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
    fields = [pictured] if pictured else []
    fields += [*title_fields(titles), *other_fields(offers), *extracted_fields(offers)]
    has_address = is_item or any(_is_linked(column, page.tree) for column in titles)
    if not has_address and (link := link_field(scopes, page.tree)):
        fields.append(link)
    fields += silent_fields(scopes, {field.name for field in fields})
    if image := image_field(scopes):
        fields.append(image)
    if not is_item:
        fields += group_fields(page, {field.name for field in fields})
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


def _is_linked(title: Column, tree: Tree) -> bool:
    for part in list(title.values.values())[:3]:
        link = link_of(part.text, part.element, part.line, any_=True)
        if link and address_of(link, tree, is_name=True):
            return True
    return False
