"""Apply a rule to a page. Columns that the rule lacks are found, named and added to it."""

from msgspec.structs import replace

from tsurube.html import Element, Node, Tree, fold, select, squeeze
from tsurube.records.assembly import assemble, is_image
from tsurube.records.emphasis import assign_owners
from tsurube.records.evidence import query_terms
from tsurube.records.labels import attach_labels
from tsurube.records.listing import Hints, Listing
from tsurube.records.markup import hidden_elements
from tsurube.records.naming import extractions, is_variant, name_slots
from tsurube.records.pieces import Piece, pieces_of
from tsurube.records.rule import Column, RecordRule
from tsurube.records.runs import Run, runs_between, runs_from
from tsurube.records.slots import Slot, fill_slots, key_of, repeated_links
from tsurube.records.tables import Table
from tsurube.records.targets import address_of, choose_image, choose_link
from tsurube.records.template import Template, Walk
from tsurube.records.titles import choose_title, unlinked_title

Found = Element | Run


def read(tree: Tree, rule: RecordRule, hints: Hints) -> Listing:
    """The records that a rule gives: none if the page's are of another shape."""
    return read_found(tree, _matches(tree, rule), rule, hints)


def read_found(tree: Tree, found: list[Found], rule: RecordRule, hints: Hints) -> Listing:
    """The same, for records that have been located already."""
    if not found:
        return Listing()
    had_headers = any(column.header for column in rule.columns)
    table = Table(tree, found, headed=had_headers)
    headers = table.labels
    found = [record for record in found if record not in table.rows]
    if not found or not _headers_agree(rule, headers):
        return Listing()
    terms = query_terms(hints.query)
    template = Template(tree, table, _around(found))
    walks = [template.walk(record) for record in found]
    paths = {column.path for column in rule.columns if not column.label}
    headed = bool(headers) or had_headers
    assign_owners(template, walks, paths, terms, headed)
    whole = _whole_cells(template) if headed else set()
    values = attach_labels([pieces_of(walk, headed) for walk in walks], rule.columns, whole)
    kept = _fitting(values, rule.columns, terms)
    if not kept:
        return Listing()
    found, walks, values = (
        [found[i] for i in kept],
        [walks[i] for i in kept],
        [values[i] for i in kept],
    )
    if not rule.columns:
        rule = replace(rule, ignore=repeated_links(values, headers))
    if rule.ignore:
        values = [[p for p in some if not (p.link and p.text in rule.ignore)] for some in values]
    slots = fill_slots(values, rule.columns)
    rule = _completed(rule, slots, walks, headers, tree, hints)
    elements = [
        (record,) if isinstance(record, Element) else tuple(n for n in record if type(n) is Element)
        for record in found
    ]
    return Listing(assemble(rule, slots, walks, values, tree), rule, elements=elements)


def _matches(tree: Tree, rule: RecordRule) -> list[Found]:
    matches = select(tree.document, rule.selector)
    # A match inside another is part of that record, and one inside a hidden element is unseen.
    shut = hidden_elements(tree)
    within = {match.parent for match in matches}
    around = shut.union(matches)
    closed = {p for p in within if p and (p in around or not around.isdisjoint(p.ancestors))}
    matches = [match for match in matches if match not in shut and match.parent not in closed]
    if rule.opens:
        matches = [match for match in matches if squeeze(match.text).startswith(rule.opens)]
    if rule.separator:
        return [run for container in matches for run in runs_between(container, rule.separator)]
    return [*runs_from(matches)] if rule.run and matches else [*matches]


def _around(found: list[Found]) -> Node:
    """The nearest node that holds all the records."""
    first, last = (one if isinstance(one, Element) else one[0] for one in (found[0], found[-1]))
    above = set(first.ancestors)
    return next(node for node in last.ancestors if node in above)


def _headers_agree(rule: RecordRule, headers: dict[str, str]) -> bool:
    return not headers or all(
        headers.get(column.path.partition(" ")[0]) == column.header
        for column in rule.columns
        if column.header
    )


def _whole_cells(template: Template) -> set[str]:
    split = {place.cell for place in template.places if place.depth > 1 and place.owner is place}
    return {place.path for place in template.places if place.depth == 1 and place.cell not in split}


def _fitting(
    records: list[list[Piece]], columns: tuple[Column, ...], terms: list[str]
) -> list[int]:
    """Which matches are records: not a heading, a pager or an advert that the selector let in."""
    keys = {key_of(column) for column in columns}
    titles = {key_of(column) for column in columns if column.name == "title"} or keys
    kept, filled, titled = [], 0, 0
    for i, pieces in enumerate(records):
        own = set()
        for piece in pieces:
            if piece.text:
                own.add(key := key_of(piece))
                if has_title := not columns or key in titles:
                    break
        else:
            has_title = any(is_variant(path, title) for _, path in own for _, title in titles)
            unlinked = fold(unlinked_title(pieces, columns) or "")
            has_title = has_title or any(term in unlinked for term in terms)
        filled += bool(own)
        titled += has_title
        if has_title or len(own & keys) >= 2:
            kept.append(i)
    return kept if titled * 2 >= len(kept) and len(kept) * 3 >= filled - 2 else []


def _completed(
    rule: RecordRule,
    slots: list[Slot],
    walks: list[Walk],
    headers: dict[str, str],
    tree: Tree,
    hints: Hints,
) -> RecordRule:
    """The rule with a column for each new slot, and with the link and the image."""
    new = [slot for slot in slots if slot.is_new]
    for slot in new:
        if not slot.column.label:
            slot.column = replace(slot.column, header=headers.get(slot.first.place.cell or ""))
    if not rule.columns and (title := choose_title(new, walks, query_terms(hints.query))):
        title.column = replace(title.column, name="title")
        some = list(title.pieces.values())[:3]
        if not any(address_of(piece.link, tree, is_name=True) for piece in some):
            rule = replace(rule, link=choose_link(walks, tree))
    added: list[Column] = []
    if new:
        name_slots(slots, hints.known)
        added += extractions(slots)
    if not any(map(is_image, rule.columns)) and (path := choose_image(walks)):
        added.append(Column("image", path))
    slots += [Slot(column, is_new=True) for column in added]
    slots.sort(key=lambda slot: slot.column.name != "title")
    return replace(rule, columns=tuple(slot.column for slot in slots))
