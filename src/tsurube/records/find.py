"""Find a page's records."""

from collections import defaultdict

from tsurube.html import Element, Tree, select, text
from tsurube.records.listing import Hints, Listing, Record
from tsurube.records.rule import RecordRule


def find_records(tree: Tree, hints: Hints = Hints()) -> Listing:  # noqa: B008
    """The records of a result page."""
    rules = [hints.rule] if hints.rule else propose_rules(tree, hints, 1)
    if not rules:
        return Listing()
    elements = select(tree.body, rules[0].selector)
    records = []
    for element in elements:
        link = element.select_one("a[href]")
        title = text(link or element)
        url = tree.link(link.attr("href")) if link else None
        records.append(Record(title, url, text(element), {"title": title}, {}))
    return Listing(records, rules[0], elements=[(element,) for element in elements])


def propose_rules(tree: Tree, hints: Hints = Hints(), limit: int = 5) -> list[RecordRule]:  # noqa: B008
    """The page's best few lists."""
    if hints.selector:
        return [RecordRule(hints.selector)]
    sizes: defaultdict[tuple[Element, str], list[int]] = defaultdict(list)
    for element in tree.body.select("tr, li, dt, div, article"):
        if isinstance(element.parent, Element):
            sizes[element.parent, element.tag].append(len(text(element)))
    best = sorted(sizes, key=lambda key: max(sizes[key]) - sum(sizes[key]))[:limit]
    return [RecordRule(f"{parent.css_path()} > {tag}") for parent, tag in best]
