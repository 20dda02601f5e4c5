"""Fill records a column at a time: what a field asks is decided once, not once for each record."""

from collections.abc import Mapping, Sequence

from tsurube.html import Element, Text, Tree, text
from tsurube.patterns import pattern
from tsurube.rules.labels import Labels, label_key
from tsurube.rules.links import ADDRESSES, address_of, addresses_of, link_of, row_address
from tsurube.rules.marks import Marks
from tsurube.rules.parts import (
    Part,
    is_labelled,
    listed_in,
    matches_in,
    parts_in,
    value_at,
    values_of,
    with_labels,
)
from tsurube.rules.rule import IMAGE, OLD_PRICE, PRICE, TITLE, TITLE_LINK, URL, Field, Rule
from tsurube.rules.tables import Cells, Headings
from tsurube.rules.texts import full_date, in_full, marked_day
from tsurube.safety import address_changes, are_names, is_command
from tsurube.safety.labels import Says, read_label
from tsurube.values import Value, reads_as_price

# This many of a column's links show whether their texts are names or a command.
_LINKS_JUDGED = 12
# What a table's cell shows in place of a value that it lacks.
_PLACEHOLDERS = frozenset({"-", "--", "–", "—", "―", "－"})
_A_LIST = pattern(r"(?<![\w.#-])(?:ul|ol|li)\b")
_NO_COMMAND = (Says.UNKNOWN, Says.TITLE, Says.READ, Says.NUMBER)

# The values of one field, by the number of their record.
Column = dict[int, Part]


class Batch:
    """Some records of a page while they are filled. Each list has an entry for each record."""

    def __init__(
        self,
        tree: Tree,
        roots: list[Element],
        marks: Marks,
        labels: Labels,
        table: Sequence[tuple[Cells, Headings]],
        groups: Mapping[str, Sequence[Element | None]],
    ) -> None:
        self._tree, self._roots, self._marks, self._labels = tree, roots, marks, labels
        self._table, self._groups = table, groups
        self._reads_lists = False
        self._found: dict[object, list[list[Element]]] = {}
        self._parts: dict[object, list[list[Part]]] = {}
        self.titles: list[str | None] = [None] * len(roots)
        self.urls: list[str | None] = [None] * len(roots)
        self.fields: list[dict[str, str]] = [{} for _ in roots]
        self.typed: list[dict[str, Value]] = [{} for _ in roots]
        self.links: list[dict[str, str]] = [{} for _ in roots]

    def fill(self, rule: Rule) -> None:
        """Read all of a rule's fields."""
        self._reads_lists = any(_A_LIST.search(field.selector) for field in rule.fields)
        for field in rule.fields:
            if field.role == URL:
                self._fill_urls(field)
            elif not (field.fallback and all(field.name in row for row in self.fields)):
                self._fill(field, self._column(field))
        roles = rule.roles
        if PRICE in roles and OLD_PRICE in roles:
            # Where nothing is reduced, the list price stands in for the price and is no old one.
            for row in self.fields:
                if row.get(roles[OLD_PRICE]) == row.get(roles[PRICE], ""):
                    del row[roles[OLD_PRICE]]
        self._fill_titles(next((field for field in rule.fields if field.role == TITLE), None))

    def _elements(self, field: Field) -> list[list[Element]]:
        """For each record, the elements that a field selects."""
        place = field.group, field.header, field.column, field.selector
        key = place, field.take, bool(field.attribute)
        if key not in self._found:
            self._found[key] = matches_in(self._places(field), field)
        return self._found[key]

    def _places(self, field: Field) -> Sequence[Element | None]:
        if field.group:
            return self._groups[field.group]
        return self._cells(field) if field.column or field.header else self._roots

    def _cells(self, field: Field) -> list[Element | None]:
        found: list[Element | None] = []
        last, at = None, None
        for cells, headings in self._table:
            if headings is not last:
                last, at = headings, headings.index(field.header, field.column)
            found.append(cells[at] if at is not None and at < len(cells) else None)
        return found

    def _read(self, field: Field) -> list[list[Part]]:
        """For each record, the texts at a field's place. Fields that cut one text share it."""
        place = field.group, field.header, field.column, field.selector, field.hidden
        reading = field.attribute, field.take, field.without, field.nth, is_labelled(field)
        is_special = field.role in (IMAGE, URL) or (field.role == PRICE and self._marks.struck)
        key = place, reading, field.role if is_special else None
        if key not in self._parts:
            marks, labels = self._marks, self._labels
            found = self._elements(field)
            rows = [parts_in(some, marks, field) if some else [] for some in found]
            if field.take == "lines" and (field.selector or field.column) and not self._reads_lists:
                for number, some in enumerate(found):
                    if len(rows[number]) < len(some):
                        own = [
                            parts_in([one], marks, field) or listed_in(one, marks) for one in some
                        ]
                        rows[number] = [part for parts in own for part in parts]
            if is_labelled(field):
                pairs = zip(rows, self._roots, strict=True)
                rows = [with_labels(parts, root, labels) for parts, root in pairs]
            self._parts[key] = rows
        return self._parts[key]

    def _column(self, field: Field) -> Column:
        if field.role == PRICE and not field.position:
            for elements in self._elements(field):
                if len(elements) > 1 or (elements and len(elements[0]) > 1):
                    self._marks.strike_former_price(elements)
        if not _is_plain(field):
            cut = values_of(enumerate(self._read(field)), field)
            if field.role == PRICE and field.label and self._marks.struck:
                return dict(sorted((self._after_struck(field) | cut).items()))
            return cut
        column, marks = {}, self._marks
        unread = marks.unread | marks.struck if field.role == PRICE else marks.unread
        for number, elements in enumerate(self._elements(field)):
            if len(elements) == 1:
                # Two values in three are the one text of one element, which this takes at once.
                children = (element := elements[0]).children
                if len(children) == 1 and type(only := children[0]) is Text:
                    shown = " ".join(only.data.split())
                    if shown and element not in unread:
                        column[number] = Part(shown, element)
                        continue
            if elements and (part := value_at(parts_in(elements, marks, field), field.position)):
                column[number] = part
        return column

    def _after_struck(self, field: Field) -> Column:
        """The prices that a crossed-out one parts from their label: `Price: <s>$21</s> $12`."""
        column: Column = {}
        for number, parts in enumerate(self._read(field)):
            for part in parts:
                start = part.line[0] if part.line else part.element
                struck = next((one for one in start.previous_siblings if one.text.strip()), None)
                if part.label is None and struck is not None and struck in self._marks.struck:
                    label = self._labels.before(struck, self._roots[number])
                    if label == label_key(field.label):
                        column.setdefault(number, part)
        return column

    def _fill(self, field: Field, column: Column) -> None:
        """Put a field's values, and the addresses of those that are links, in their records."""
        name, rows = field.name, self.fields
        wanted = (
            {n: p for n, p in column.items() if name not in rows[n]} if field.fallback else column
        )
        placed = {}
        for number, value in self._texts(field, wanted).items():
            row = rows[number]
            if (before := row.setdefault(name, value)) == value:
                placed[number] = column[number]
            else:
                row[name] = f"{before} {value}"
        if not (field.attribute or field.role == IMAGE):
            self._fill_links(field, placed, column)
        if _is_date(field) and not (field.type and field.type.kind == "text"):
            # Their markup may tell the day from the month, where their text does not.
            for number, part in placed.items():
                if day := marked_day(part.text, part.element):
                    self.typed[number][name] = day

    def _texts(self, field: Field, column: Column) -> dict[int, str]:
        """A column's values in full, less the words that only stand in the place of one."""
        link = self._tree.link
        if field.role == IMAGE:
            return {number: url for number, part in column.items() if (url := link(part.text))}
        if field.attribute in ADDRESSES:
            return {number: link(part.text) or part.text for number, part in column.items()}
        if field.attribute:
            return {number: part.text for number, part in column.items()}
        texts = {
            number: in_full(shown, part.element) if shown[-1] in ".…" else shown
            for number, part in column.items()
            if (shown := part.text) not in _PLACEHOLDERS
        }
        if _is_date(field):
            return {n: full_date(shown, column[n].element) for n, shown in texts.items()}
        if field.role == PRICE and not field.header:
            return {n: shown for n, shown in texts.items() if _may_be_a_price(shown)}
        return texts

    def _fill_links(self, field: Field, placed: Column, column: Column) -> None:
        is_title = field.role == TITLE
        links = {
            number: link
            for number, part in placed.items()
            if (link := link_of(part.text, part.element, part.line, any_=is_title))
        }
        if not links:
            return
        first = list(column.values())[:_LINKS_JUDGED]
        found = addresses_of([*links.values()], self._tree, are_names=_are_names(first, is_title))
        for number, address in zip(links, found, strict=True):
            if address:
                self.links[number][field.name] = address

    def _fill_urls(self, field: Field) -> None:
        """Give each record that has none the first of a field's addresses that passes the guard."""
        found, urls, tree = self._read(field), self.urls, self._tree
        said = [_said(parts[0].element) for parts in found[:_LINKS_JUDGED] if parts]
        named = not all(map(is_command, said)) if field.name == TITLE_LINK else are_names(said)
        verdicts: dict[str, bool] = {}
        picked = values_of(enumerate(found), field) if field.position else {}
        for number, parts in enumerate(found):
            wanted = parts
            if field.position:
                wanted = [picked[number]] if number in picked else []
            for part in wanted:
                if urls[number]:
                    break
                if field.attribute == "href":
                    # The links that follow the first are something else than the record's name.
                    is_name = named and part is parts[0]
                    urls[number] = address_of(
                        part.element, tree, is_name=is_name, verdicts=verdicts
                    )
                elif (url := tree.link(part.text)) and not address_changes(url):
                    urls[number] = url

    def _fill_titles(self, title: Field | None) -> None:
        """Give each record its title, and its title's link if no field has given it an address."""
        name, tree = title.name if title else "", self._tree
        self.titles = [row.get(name) for row in self.fields]
        self.urls = [
            url or links.get(name) or row_address(root, tree)
            for url, links, root in zip(self.urls, self.links, self._roots, strict=True)
        ]
        if not title or all(self.titles):
            return
        # A document with no title has a link with no text, and may show its address instead.
        for number, elements in enumerate(self._elements(title)):
            if not self.titles[number]:
                if not self.urls[number] and elements and elements[0].tag == "a":
                    self.urls[number] = address_of(elements[0], tree, is_name=True)
                if self.urls[number] in self.fields[number].values():
                    self.titles[number] = self.urls[number]


def _is_plain(field: Field) -> bool:
    """Whether a field takes the whole text of what it selects, and does nothing more to it."""
    is_cut = any((field.left, field.right, field.split, field.extract, field.unit, field.ignore))
    is_picked = field.among or abs(field.position) > 1 or is_labelled(field)
    is_text = field.take == "text" and not (field.attribute or field.role == IMAGE)
    return is_text and not (is_cut or is_picked)


def _is_date(field: Field) -> bool:
    return field.role == "date" or (field.type is not None and field.type.kind == "date")


def _may_be_a_price(shown: str) -> bool:
    return any(map(str.isdigit, shown)) or reads_as_price(shown)


def _are_names(first: list[Part], is_title: bool) -> bool:
    """Whether the first values of a column of links are names, and no command."""
    texts = [part.text for part in first]
    if is_title:
        return not all(map(is_command, texts))
    if are_names(texts):
        return True
    # A command has one text and many addresses. A value that recurs, as an author does, has one.
    links = filter(None, (link_of(p.text, p.element, p.line, any_=False) for p in first))
    recur = len({link.attr("href") for link in links}) <= len(set(texts)) < len(texts)
    return recur and all(read_label(shown) in _NO_COMMAND for shown in set(texts))


def _said(link: Element) -> str:
    """What a link calls the thing that it leads to, in words or in its picture's description."""
    image = link.select_one("img[alt]")
    return f"{image.attr('alt') if image else ''} {text(link)}".strip()
