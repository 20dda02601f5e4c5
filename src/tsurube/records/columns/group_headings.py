"""Make a column of the headings under which a list's records are grouped."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from tsurube.html import UNSEEN, Element, Node, is_shown, text
from tsurube.html.markup import HEADINGS, kind_of
from tsurube.patterns import pattern
from tsurube.records.columns.commands import is_control_text
from tsurube.records.lists.counts import WEAK, read_count
from tsurube.rules.groups import headings_over, holders_of
from tsurube.rules.kinds import extracted, kind_of_value
from tsurube.rules.records import Found, RecordPage
from tsurube.rules.rule import Field
from tsurube.rules.selectors import path_to
from tsurube.values.cldr import calendar
from tsurube.words import fold, name_words

GROUP = "group"
# These head what follows them, whatever their classes.
HEADING_TAGS = HEADINGS | {"dt", "summary", "caption", "legend"}
# A longer text is a notice or a description.
LONGEST_HEADING = 80

_ANY_HEADING = ", ".join(sorted(HEADINGS))
# So many records are looked at, and so many nodes before each: a heading may have a note under it.
_RECORDS, _NODES_BACK = 200, 8
# Only a note and a row of column headings may come between a lone heading and its records.
_NEAR = 3
# A month may stand over its days, but hardly a year over that.
_LEVELS = 2
_GROUP_CLASSES = frozenset({"group", "day", "divider"})
# `list-group` and `form-group` only lay things out.
_OTHER_GROUPS = frozenset({"list", "form", "input", "btn", "button"})
# What tells a heading from a record or a row of column headings, if it has their tag.
_CONDITIONS = ("", ":has(> [colspan])", ":has(> :only-child)", ":not(:has(a))")
_WORD = pattern(r"\b[^\W\d]+(?:-[^\W\d]+)?")
_COUNT = pattern(r" \(\d[\d,.]*(?: \w+)?\)$")

# Headings of one kind, each by the number of the first record under it.
Level = dict[int, Element]


def group_fields(page: RecordPage, taken: Collection[str]) -> list[Field]:
    """The fields for a list's group headings, if it has any. Other columns have `taken` names."""
    fields: list[Field] = []
    names = set(taken)
    levels = [level for level in _levels(page) if _are_headings(level, page)]
    for level in levels[:_LEVELS]:
        if not (selector := _selector(level, page)):
            continue
        texts = [text(heading) for heading in level.values()]
        kind = _kind([_COUNT.sub("", one) for one in texts])
        if name := next((n for n in (kind, GROUP, f"{GROUP} 2") if n and n not in names), None):
            names.add(name)
            field = Field(name, name if name == kind else "", group=selector)
            if all(map(_COUNT.search, texts)):  # The 12 of "Books (12)" differs by query.
                fields.append(replace(field, right=" (", from_end=True))
                field = replace(field, fallback=True)
            fields.append(field)
    return fields


def is_just_a_date(said: str) -> bool:
    """Whether a text is a day or a month, with a weekday perhaps, but no word such as "Updated"."""
    if not any(map(str.isdigit, said)):
        return False
    dates = extracted("date", said)
    words = _WORD.findall(fold(said.replace(dates[0], " ") if dates else said))
    others = [word for word in words if word not in calendar().months]
    return bool(dates or others != words) and all(word in calendar().remarks for word in others)


def _kind(texts: list[str]) -> str:
    """Whether most of some headings are a "date" or a "year". One may be "Today"."""
    kinds = ["date" if is_just_a_date(one) else kind_of_value(one) for one in texts]
    return next((kind for kind in ("date", "year") if 2 * kinds.count(kind) > len(kinds)), "")


def _levels(page: RecordPage) -> list[Level]:
    """What stands between the records and before the first, by kind, the nearest first."""
    runs = [(one,) if isinstance(one, Element) else one for one in page.found[:_RECORDS]]
    holders = holders_of([run[0] for run in runs])
    ends = holders.union([run[-1] for run in runs])
    levels: dict[str, Level] = {}
    between = [list(_before(run[0], ends)) for run in runs[1:]]
    # Most lists have nothing between their records, and then only a lone heading is sought.
    above = islice(_before(runs[0][0], ends), None if any(between) else _NEAR)
    for number, blocks in enumerate([list(above), *between]):
        for block in blocks:
            heading = block
            if block.tag not in HEADING_TAGS and len(block.text.strip()) < 3 * LONGEST_HEADING:
                heading = block.select_one(f"{_ANY_HEADING}, tr:only-child") or block
            if not _heads_columns(heading):
                levels.setdefault(_kind_of(heading), {}).setdefault(number, heading)
    return list(levels.values())


def _before(start: Node, ends: set[Node]) -> Iterator[Element]:
    """The elements with text just before a record, back to one of the `ends` of another."""
    left, node = _NODES_BACK, start
    while left and (parent := node.parent) is not None:
        for other in islice(node.previous_siblings, 2 * left):
            if other in ends or not left:
                return
            if type(other) is Element and other.tag not in UNSEEN:
                left -= 1
                if next(other.stripped_strings, None):
                    yield other
        node, left = parent, max(left - 1, 0)


def _heads_columns(row: Element) -> bool:
    return row.tag == "tr" and sum(bool(cell.text.strip()) for cell in row.children) > 1


def _kind_of(element: Element) -> str:
    is_plain = element.tag in HEADING_TAGS or element.tag == "tr"
    return element.tag if is_plain else kind_of(element.tag, element.attr("class"))


def _are_headings(level: Level, page: RecordPage) -> bool:
    """Whether some like elements head groups, and are no notes, adverts or parts of records."""
    headings = list(level.values())
    first, is_tagged = headings[0], headings[0].tag in HEADING_TAGS
    if len(headings) == 1:
        return 0 in level and _is_a_lone_heading(first, page.found[0])
    # A page may begin in the middle of a group. But with no tag to say what they head, texts
    # between the records may as well belong to those above them.
    if not is_tagged and (0 not in level or _follows_the_list(first, page)):
        return False
    texts = [text(heading) for heading in headings]
    if not all(map(_may_head, headings, texts)) or max(map(len, texts)) < 2:
        return False  # "A", "B" and "C" say nothing that the titles don't.
    if _kind(texts):
        return len(set(texts)) > 1 or is_just_a_date(texts[0])
    if _kind_of(first) in ("p", "div"):
        return False  # Any line above the list may look like the records' own.
    is_one_each = len(level) == len(page.found[:_RECORDS])
    is_marked = is_tagged or first.tag == "tr" or is_classed_as_one(first)
    return 2 * len(set(texts)) > len(texts) and (is_marked or not is_one_each)


def _may_head(element: Element, said: str) -> bool:
    if not 0 < len(said) <= LONGEST_HEADING or is_control_text(said) or not is_shown(element):
        return False
    if (count := read_count(fold(_COUNT.sub("", said)))) and count.weight > WEAK:
        return False  # "About 1,200 results" heads the whole list.
    if element.tag in HEADING_TAGS:
        return True
    return not element.select_one("a[href], input, select") or is_just_a_date(said)


def _is_a_lone_heading(element: Element, start: Found) -> bool:
    """A page with one group must be told from a list with a heading, such as "Results"."""
    is_tagged = element.tag in HEADING_TAGS or element.tag in ("tr", "li")
    is_classed = is_classed_as_one(element)
    if element.tag == "h1" or not (is_tagged or is_classed or _opens_the_list(element, start)):
        return False
    said = text(element)
    is_sure = (is_tagged and is_classed) or is_just_a_date(_COUNT.sub("", said))
    return is_sure and _may_head(element, said)


def _opens_the_list(element: Element, start: Found) -> bool:
    """Whether an element is all that stands before the first record, in the list's own element."""
    first = start if isinstance(start, Element) else start[0]
    return [node for node in first.previous_siblings if node.text.strip()] == [element]


def is_classed_as_one(element: Element) -> bool:
    """Whether an element's class says that it is a group's heading."""
    words = name_words(element.attr("class") or "")
    return not _GROUP_CLASSES.isdisjoint(words) and _OTHER_GROUPS.isdisjoint(words)


def _follows_the_list(like: Element, page: RecordPage) -> bool:
    last = page.found[-1]
    end = last if isinstance(last, Element) else last[-1]
    after = next((node for node in end.next_siblings if node.text.strip()), None)
    is_alike = type(after) is Element and _kind_of(after) == _kind_of(like)
    return is_alike and not is_classed_as_one(like)


def _selector(level: Level, page: RecordPage) -> str | None:
    """A selector by which each group's first record gets its heading, and no record another."""
    headings: Sequence[Element] = list(level.values())
    path, records = path_to(headings, HEADING_TAGS), page.found[:_RECORDS]
    # A bare row or item is anything, on another page if not on this one.
    is_bare = path.rpartition(" ")[2] in ("tr", "li")
    for condition in _CONDITIONS[is_bare:]:
        found = headings_over(page.tree, records, path + condition)
        has_strays = not {*headings, None}.issuperset(found)
        if not has_strays and all(found[number] == one for number, one in level.items()):
            is_a_record = any(
                isinstance(one, Element) and one.matches(path + condition) for one in records
            )
            if not is_a_record:
                return path + condition
    return None
