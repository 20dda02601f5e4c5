"""Apply a rule to a page of records. Nothing is inferred: only the rule's fields are read."""

from collections.abc import Sequence
from copy import copy

import msgspec
from msgspec.structs import replace

from tsurube.html import Element, Node, Tree, select, text
from tsurube.html.layout import revealed
from tsurube.rules.filling import Batch
from tsurube.rules.groups import headings_over
from tsurube.rules.labels import Labels
from tsurube.rules.long_lists import Packer
from tsurube.rules.marks import Marks
from tsurube.rules.parts import Scope
from tsurube.rules.rule import IMAGE, TITLE, URL, Field, Rule
from tsurube.rules.runs import Run, runs_between, runs_from
from tsurube.rules.tables import Tables, is_total, rows_of
from tsurube.values import Locale, Value, type_column
from tsurube.words import squeeze

Found = Element | Run

# Records are read this many at a time, so that a long list's parts never fill the memory.
_BATCH = 500


class _Roles(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    roles: dict[str, str] = {}
    """The names of the columns that were renamed, by their roles: `{"price": "cost"}`."""


class Record(_Roles, frozen=True):
    """One result. `fields` holds texts as shown, and `typed` those of them that parse.

    `links` has the address of each field that is a link.
    """

    title: str | None
    url: str | None
    text: str
    fields: dict[str, str]
    typed: dict[str, Value]
    links: dict[str, str]

    def name_of(self, role: str) -> str:
        """The key under which this record has its "price", "author" or the like."""
        return self.roles.get(role, role)


class Reading(msgspec.Struct, frozen=True):
    """What a rule found on a page."""

    records: list[Record]
    found: list[Found]
    """Where each record stands."""
    rule: Rule
    """The same rule, with whatever this page has settled about its fields' types."""


def apply_rule(tree: Tree, rule: Rule, form_page: Tree | None = None) -> Reading:
    """The records that a rule gives: none if the page's are of another shape."""
    page = RecordPage(tree, matches(tree, rule), Tables(tree) if _is_tabular(rule) else None)
    if not page.found or not _has_headings(page, rule):
        return Reading([], [], rule)
    records = page.read(rule)
    kept = _fitting(records, rule)
    found = [page.found[at] for at in kept]
    return typed(Reading([records[at] for at in kept], found, rule), tree, form_page)


def idle_fields(tree: Tree, rule: Rule, fields: Sequence[Field]) -> list[Field]:
    """Those of a rule's `fields` whose column has no value in any match of its scope."""
    page = RecordPage(tree, matches(tree, rule), Tables(tree) if _is_tabular(rule) else None)
    records = page.read(rule)
    filled = {name for record in records for name in record.fields}
    filled |= {rule.name_of(URL) for record in records if record.url}
    return [field for field in fields if field.name not in filled] if records else []


def matches(tree: Tree, rule: Rule) -> list[Found]:
    """Where a rule's scope says that the records are."""
    found = select(tree.document, rule.scope) if rule.scope else [tree.body]
    # A match inside another is part of that record.
    among = set(found)
    parents = {match.parent for match in found}
    inner = {p for p in parents if p and (p in among or not among.isdisjoint(p.ancestors))}
    found = revealed([match for match in found if match.parent not in inner])
    if rule.opens:
        found = [match for match in found if squeeze(match.text).startswith(rule.opens)]
    return expanded(found, rule)


def expanded(anchors: list[Element], rule: Rule) -> list[Found]:
    """The records that some elements are, begin or hold."""
    if rule.separator:
        return [run for container in anchors for run in runs_between(container, rule.separator)]
    return [*runs_from(anchors)] if rule.run and anchors else [*anchors]


class RecordPage:
    """The records of one page, less any rows of headings or totals, ready to be read."""

    def __init__(self, tree: Tree, found: list[Found], tables: Tables | None) -> None:
        self.tree = tree
        self.tables = tables
        self.found = _without_frame(found, self.tables) if self.tables else found
        self.roots = _roots(self.found)
        outer = [around(self.roots)] if self.found else []
        if self.found and self.tables and not isinstance(self.found[0], Element):
            # The cells are those of the page itself, and no copies.
            outer.append(around([run[0] for run in self.found]))
        self.marks = Marks(outer, self.roots)

    def scope(self, number: int) -> Scope:
        """One record, for reading."""
        if not self.tables:
            return Scope(self.roots[number], self.marks)
        one = self.found[number]
        return Scope(
            self.roots[number], self.marks, self.tables.cells(one), self.tables.headings(one)
        )

    def read(self, rule: Rule) -> list[Record]:
        """A record for each of those found, not yet typed."""
        own = [*rule.labels, *(field.label for field in rule.fields)]
        labels = Labels(own, imprints=rule.imprints)
        renamed = {role: name for role, name in rule.roles.items() if role not in (name, URL)}
        hidden, tables = self.marks.surely_hidden, self.tables
        packer = Packer() if len(self.found) > _BATCH else None
        selectors = {field.group for field in rule.fields if field.group}
        over = {one: headings_over(self.tree, self.found, one) for one in selectors}
        records: list[Record] = []
        for start in range(0, len(self.found), _BATCH):
            roots, found = self.roots[start : start + _BATCH], self.found[start : start + _BATCH]
            table = [(tables.cells(one), tables.headings(one)) for one in found] if tables else []
            groups = {one: headings[start : start + _BATCH] for one, headings in over.items()}
            batch = Batch(self.tree, roots, self.marks, labels, table, groups)
            batch.fill(rule)
            if packer:
                batch.fields = packer.packed("fields", batch.fields)
                batch.typed = packer.packed("typed", batch.typed)
            rows = zip(
                roots, batch.titles, batch.urls, batch.fields, batch.typed, batch.links, strict=True
            )
            records += [
                Record(title, url, text(root, hidden), fields, values, links, roles=renamed)
                for root, title, url, fields, values, links in rows
            ]
        return records


def _is_tabular(rule: Rule) -> bool:
    return any(field.column or field.header for field in rule.fields)


def _without_frame(found: list[Found], tables: Tables) -> list[Found]:
    """Leave out the rows that frame a table's records: headings, banners and totals."""
    firsts = [one if isinstance(one, Element) else one[0] for one in found]
    frames = [first in tables.headings(one).rows for first, one in zip(firsts, found, strict=True)]
    banners = list(map(tables.is_banner, found))
    if 2 * sum(banners) <= len(found):
        frames = [frame or banner for frame, banner in zip(frames, banners, strict=True)]
    kept: list[Found] = []
    for at, one in enumerate(found):
        # A total is among the last three rows of its group. Elsewhere "Total" may be a name.
        end = at + 3
        is_late = end >= len(found) or firsts[at].parent != firsts[end].parent
        is_late = is_late or any(frames[at + 1 : end])
        if not (frames[at] or (kept and is_late and any(map(is_total, rows_of(one)[:1])))):
            kept.append(one)
    return kept


def _roots(found: list[Found]) -> list[Element]:
    """An element for each record. A run is copied into one, in which selectors work as in any."""
    # All the copies are in one tree, which costs far less, and lets one query look through them.
    roots, holder = [], Element("div")
    for one in found:
        if isinstance(one, Element):
            roots.append(one)
        else:
            holder.append(root := Element("div"))
            root.extend(list(map(copy, one)))
            roots.append(root)
    return roots


def around(nodes: Sequence[Node]) -> Node:
    """The nearest node that holds the first and the last of some, and so those between."""
    above = set(nodes[0].ancestors)
    return next((node for node in nodes[-1].ancestors if node in above), nodes[0])


def _has_headings(page: RecordPage, rule: Rule) -> bool:
    """Whether the headings that a rule names are there. A table with none is read by position."""
    if not page.tables:
        return True
    tables = [headings for headings in page.tables.seen if headings.texts]
    return not tables or all(
        any(headings.index(field.header, field.column) is not None for headings in tables)
        for field in rule.fields
        if field.header and not field.optional
    )


def _fitting(records: list[Record], rule: Rule) -> list[int]:
    """Which matches are records: not a heading, a pager or an advert that the scope let in."""
    has_titles = TITLE in rule.roles
    # Whatever stands under a group's heading has that value.
    inherited = {field.name for field in rule.fields if field.group}
    kept, filled, titled = [], 0, 0
    for at, record in enumerate(records):
        if not record.text:
            continue
        has_title = bool(record.title if has_titles else record.fields or not rule.fields)
        filled += 1
        titled += has_title
        if has_title or len(record.fields.keys() - inherited) >= 2:
            kept.append(at)
    # A rule that misses most titles, or drops two matches in three, is for another kind of page.
    return kept if titled * 2 >= len(kept) and len(kept) * 3 >= filled - 2 else []


def typed(reading: Reading, tree: Tree, form_page: Tree | None) -> Reading:
    """Fill in each record's `typed`, and keep in the rule what the values settle."""
    records, rule = reading.records, reading.rule
    locale = Locale(tree, form_page)
    fields, done = list(rule.fields), set()
    for at, field in enumerate(fields if records else ()):
        if field.name in done or field.role in (TITLE, URL, IMAGE):
            continue
        done.add(name := field.name)
        texts = [record.fields.get(name) for record in records]
        heading = field.header or field.label
        settled, values = type_column(
            texts, field.role or name, field.type, locale, heading=heading
        )
        if settled != field.type:
            fields[at] = replace(field, type=settled)
        for record, value in zip(records, values, strict=True):
            if value is not None:
                record.typed.setdefault(name, value)
    return replace(reading, rule=replace(rule, fields=tuple(fields)))
