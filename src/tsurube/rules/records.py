"""Apply a rule to a page of records. Nothing is inferred: only the rule's fields are read."""

from collections.abc import Sequence
from copy import copy

import msgspec
from msgspec.structs import replace

from tsurube.html import Element, Node, Tree, select, text
from tsurube.html.layout import revealed
from tsurube.rules.labels import Labels
from tsurube.rules.links import ADDRESSES, address_of, link_of, row_address
from tsurube.rules.parts import Part, Scope, elements_of, parts_of, source_of, value_of
from tsurube.rules.rule import IMAGE, OLD_PRICE, PRICE, TITLE, TITLE_LINK, URL, Field, Rule
from tsurube.rules.runs import Run, runs_between, runs_from
from tsurube.rules.tables import Tables, is_total, rows_of
from tsurube.rules.texts import Marks, full_date, in_full, marked_day
from tsurube.safety import address_changes, are_names, is_command
from tsurube.safety.labels import Says, read_label
from tsurube.values import Locale, Value, reads_as_price, type_column
from tsurube.words import squeeze

Found = Element | Run

# Records are read this many at a time, so that a long list's parts never fill the memory.
_BATCH = 500
# This many of a column's links show whether their texts are names or a command.
_LINKS_JUDGED = 12
# What a table's cell shows in place of a value that it lacks.
_PLACEHOLDERS = frozenset({"-", "--", "–", "—", "―", "－"})
_NO_COMMAND = (Says.UNKNOWN, Says.TITLE, Says.READ, Says.NUMBER)


class _Roles(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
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
        self.roots = [one if isinstance(one, Element) else _wrapped(one) for one in self.found]
        if self.found and not isinstance(self.found[0], Element):
            # Holding the copies in one element lets one query look through them all.
            self._holder = Element("div")
            self._holder.extend(self.roots)
        self.marks = Marks(_around(self.roots), set(self.roots)) if self.found else None
        if self.marks and self.tables and not isinstance(self.found[0], Element):
            self.marks.add(_around([run[0] for run in self.found]), ())

    def scope(self, number: int) -> Scope:
        """One record, for reading."""
        assert self.marks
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
        records: list[Record] = []
        for start in range(0, len(self.found), _BATCH):
            numbers = range(start, min(start + _BATCH, len(self.found)))
            records += _records(self.tree, list(map(self.scope, numbers)), rule, labels)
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


def _wrapped(run: Run) -> Element:
    """A copy of a run in an element of its own, in which selectors work as in any other record."""
    root = Element("div")
    root.extend(list(map(copy, run)))
    return root


def _around(nodes: Sequence[Node]) -> Node:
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
    kept, filled, titled = [], 0, 0
    for at, record in enumerate(records):
        if not record.text:
            continue
        has_title = bool(record.title if has_titles else record.fields or not rule.fields)
        filled += 1
        titled += has_title
        if has_title or len(record.fields) >= 2:
            kept.append(at)
    return kept if titled * 2 >= len(kept) and len(kept) * 3 >= filled - 2 else []


def _records(tree: Tree, scopes: list[Scope], rule: Rule, labels: Labels) -> list[Record]:
    roles = rule.roles
    rows: list[dict[str, str]] = [{} for _ in scopes]
    links: list[dict[str, str]] = [{} for _ in scopes]
    days: list[dict[str, Value]] = [{} for _ in scopes]
    addresses: list[str | None] = [None] * len(scopes)
    sources: dict[object, list[list[Part]]] = {}
    for field in rule.fields:
        if (source := source_of(field)) not in sources:
            sources[source] = [parts_of(scope, field, labels) for scope in scopes]
        if field.role == URL:
            _fill_addresses(field, sources[source], addresses, tree)
        else:
            values = [value_of(parts, field) if parts else None for parts in sources[source]]
            _fill(field, values, rows, links, tree)
            if _is_date(field) and not (field.type and field.type.kind == "text"):
                _fill_days(field.name, values, rows, days)
    if PRICE in roles and OLD_PRICE in roles:
        # Where nothing is reduced, the list price stands in for the price and is not an old one.
        for row in rows:
            if row.get(roles[OLD_PRICE]) == row.get(roles[PRICE], ""):
                del row[roles[OLD_PRICE]]
    title = next((field for field in rule.fields if field.role == TITLE), None)
    renamed = {role: name for role, name in roles.items() if role not in (name, URL)}
    records = []
    for scope, row, day, own, url in zip(scopes, rows, days, links, addresses, strict=True):
        name = row.get(title.name) if title else None
        url = url or (own.get(title.name) if title else None) or row_address(scope.root, tree)
        if title and not name:
            # A document with no title has a link with no text, and may show its address instead.
            blank = [element for element in elements_of(scope, title)[:1] if element.tag == "a"]
            url = url or (address_of(blank[0], tree, is_name=True) if blank else None)
            name = url if url in row.values() else None
        shown = text(scope.root, scope.marks.surely_hidden)
        records.append(Record(name, url, shown, row, day, own, roles=renamed))
    return records


def _fill(
    field: Field,
    values: list[Part | None],
    rows: list[dict[str, str]],
    links: list[dict[str, str]],
    tree: Tree,
) -> None:
    """Put a field's values, and the addresses of those that are links, in their records."""
    name, role = field.name, field.role
    is_address = role == IMAGE or field.attribute in ADDRESSES
    is_date = _is_date(field)
    named, verdicts = None, dict[str, bool]()
    for part, row, own in zip(values, rows, links, strict=True):
        if part is None or (field.fallback and name in row):
            continue
        value, link = part.text, None
        if is_address:
            value = tree.link(value) or ("" if role == IMAGE else value)
        elif not field.attribute:
            link = link_of(value, part.element, part.line, any_=role == TITLE)
            value = _completed(value, part.element, field, is_date=is_date)
        if not value:
            continue
        if (before := row.setdefault(name, value)) != value:
            row[name] = f"{before} {value}"
        elif link:
            named = _are_names(values, field) if named is None else named
            if address := address_of(link, tree, is_name=named, verdicts=verdicts):
                own[name] = address


def _is_date(field: Field) -> bool:
    return field.role == "date" or (field.type is not None and field.type.kind == "date")


def _fill_days(
    name: str, values: list[Part | None], rows: list[dict[str, str]], days: list[dict[str, Value]]
) -> None:
    """Type the dates whose markup tells the day from the month, which their text may not."""
    for part, row, own in zip(values, rows, days, strict=True):
        if part and row.get(name) == part.text and (day := marked_day(part.text, part.element)):
            own[name] = day


def _completed(value: str, element: Element, field: Field, *, is_date: bool) -> str:
    """A value in full, or "" for words that only stand in the place of one."""
    if value in _PLACEHOLDERS:
        return ""
    if value[-1] in ".…":
        value = in_full(value, element)
    if is_date:
        return full_date(value, element)
    unpriced = field.role == PRICE and not (field.header or any(map(str.isdigit, value)))
    return "" if unpriced and not reads_as_price(value) else value


def _are_names(values: list[Part | None], field: Field) -> bool:
    texts = [part.text for part in values[:_LINKS_JUDGED] if part]
    if field.role == TITLE:
        return not all(map(is_command, texts))
    # A command has one text and many addresses. A value that recurs, as an author does, has one.
    some = [part for part in values[:_LINKS_JUDGED] if part]
    links = filter(None, (link_of(p.text, p.element, p.line, any_=False) for p in some))
    recur = len({link.attr("href") for link in links}) <= len(set(texts)) < len(texts)
    return are_names(texts) or (recur and all(read_label(t) in _NO_COMMAND for t in set(texts)))


def _fill_addresses(
    field: Field, found: list[list[Part]], addresses: list[str | None], tree: Tree
) -> None:
    """Give each record that has none yet the first of a field's addresses that passes the guard."""
    said = [_said(parts[0].element) for parts in found[:_LINKS_JUDGED] if parts]
    named = not all(map(is_command, said)) if field.name == TITLE_LINK else are_names(said)
    verdicts: dict[str, bool] = {}
    for number, parts in enumerate(found):
        picked = value_of(parts, field) if field.position else None
        for part in filter(None, [picked]) if field.position else parts:
            if addresses[number]:
                break
            if field.attribute == "href":
                # The links that follow the first are something else than the record's name.
                is_name = named and part is parts[0]
                addresses[number] = address_of(
                    part.element, tree, is_name=is_name, verdicts=verdicts
                )
            elif (url := tree.link(part.text)) and not address_changes(url):
                addresses[number] = url


def _said(link: Element) -> str:
    """What a link calls the thing that it leads to, in words or in its picture's description."""
    image = link.select_one("img[alt]")
    return f"{image.attr('alt') if image else ''} {text(link)}".strip()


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
