"""Choose the fields that stand in attributes: a record's address, its picture and silent values."""

from collections.abc import Callable, Collection, Iterator

from tsurube.html import Element, Tree, text
from tsurube.html.markup import lasting_names
from tsurube.patterns import pattern
from tsurube.records.columns.markup_names import markup_meaning
from tsurube.rules.labels import meaning_of
from tsurube.rules.links import address_of
from tsurube.rules.parts import Scope
from tsurube.rules.pictures import picture_of
from tsurube.rules.rule import IMAGE, TITLE, URL, Field
from tsurube.rules.selectors import PLAIN_NAME, tag, within
from tsurube.safety import are_names, danger

_PICTURES = "img, [style*=background][style*=url], [data-bg], [data-background-image]"
_SILENT = (
    "[itemprop][content], img[alt*=star i], "
    ":is([class*=star i], [class*=rating i]):is([aria-label], [title], [alt])"
)
_FEW = 3
_MICRODATA = ("price", "rating", "reviews", "date", "isbn", "sku", "brand", "author")
_RATING = pattern(r"(?i)(?:rated:? \d|\d(?:[.,]\d+)? (?:out of \d|stars?\b))")


def link_field(scopes: list[Scope], tree: Tree) -> Field | None:
    """The first link that leads somewhere else in each record, for records whose titles don't."""
    if all(scope.root.closest("a[href]") == scope.root for scope in scopes):
        return Field(URL, URL, attribute="href")
    for selector, links in _by_selector(scopes, "a[href]", _harmless_target):
        if len(set(links.values())) > 0.6 * len(scopes):
            named = are_names([text(link) for link in links])
            if address_of(next(iter(links)), tree, is_name=named):
                return Field(URL, URL, selector=selector, attribute="href")
    return None


def _harmless_target(link: Element) -> str | None:
    href = link.attr("href")
    return None if danger(link, href) else href


def image_field(scopes: list[Scope]) -> Field | None:
    """The first picture that differs between records."""
    best, most = None, 0
    for selector, pictures in _by_selector(scopes, _PICTURES, picture_of):
        different, count = len(set(pictures.values())), len(pictures)
        # One picture in several records, or in one of many, is a badge.
        # But one that each record describes in its own words only stands in for their pictures.
        is_badge = different == 1 and (count > 1 or len(scopes) > _FEW)
        is_badge = is_badge and len({one.attr("alt") for one in pictures}) < len(scopes)
        # A few that recur are icons, or else photographs beside a stand-in for those with none.
        is_drawn = all(picture.endswith((".gif", ".svg")) for picture in pictures.values())
        if not is_badge and (different * 2 > count or not is_drawn) and different > most:
            best, most = selector, different
            if different * 3 > 2 * len(scopes):
                break
    return Field(IMAGE, IMAGE, selector=best, position=1) if best else None


def pictured_title(scopes: list[Scope]) -> Field | None:
    """The description of each record's picture, for tiles that show only that and a price."""
    for selector, found in _by_selector(scopes, "img[alt]", lambda e: e.attr("alt")):
        texts = set(found.values())
        is_worded = all(any(map(str.isalpha, text)) for text in texts)
        if is_worded and len(texts) > max(1, 0.6 * len(scopes)):
            return Field(TITLE, TITLE, selector=selector, attribute="alt", position=1)
    return None


def silent_fields(scopes: list[Scope], names: Collection[str]) -> list[Field]:
    """Values that only the markup has: microdata's `content`, and the rating that stars draw.

    `names` are the columns that the page shows as text, which need no second source.
    """
    fields: dict[str, Field] = {}
    for scope in scopes[:3]:
        for element in scope.root.select(_SILENT)[:20]:
            if (field := _silent_field(element)) and field.name not in (*names, *fields):
                fields[field.name] = field
    return [field for field in fields.values() if _differs(field, scopes)]


def _silent_field(element: Element) -> Field | None:
    if (name := element.attr("itemprop")) and element.attr("content"):
        meaning = markup_meaning((name,)) if PLAIN_NAME.fullmatch(name) else None
        if meaning in _MICRODATA and not name.startswith(("best", "worst", "priceC", "priceV")):
            role = meaning if meaning_of(meaning) == meaning else ""
            return Field(
                meaning, role, selector=f"[itemprop={name}]", attribute="content", position=1
            )
        return None
    for attribute in ("aria-label", "title", "alt"):
        if _RATING.match(element.attr(attribute) or ""):
            word = next(
                w
                for w in ("out of", "star", "rated")
                if w in (element.attr(attribute) or "").lower()
            )
            selector = f'{tag(element)}[{attribute}*="{word}" i]'
            return Field("rating", "rating", selector=selector, attribute=attribute, position=1)
    return None


def _differs(field: Field, scopes: list[Scope]) -> bool:
    found = (scope.root.select_one(field.selector) for scope in scopes)
    values = {element.attr(field.attribute) for element in found if element}
    return len(values) > 1 or len(scopes) < 3


def _by_selector(
    scopes: list[Scope], wanted: str, value: Callable[[Element], str | None]
) -> Iterator[tuple[str, dict[Element, str]]]:
    """Selectors for the wanted elements, in order. Each has its first value in each record."""
    given: set[str] = set()
    covered: set[Element] = set()
    for scope in scopes[:2] + scopes[2:][-2:]:
        # A background is more often a decoration, or shows only under the pointer.
        for element in sorted(scope.root.select(wanted)[:8], key=lambda one: one.tag != "img"):
            if element in covered or not value(element):
                continue
            if (selector := _selector(element, scope.root, value)) not in given:
                given.add(selector)
                found = dict(filter(None, [_first(one.root, selector, value) for one in scopes]))
                covered.update(found)
                if found:
                    yield selector, found


def _first(
    root: Element, selector: str, value: Callable[[Element], str | None]
) -> tuple[Element, str] | None:
    for element in root.select(within(selector)):
        if own := value(element):
            return element, own
    return None


def _selector(element: Element, root: Element, value: Callable[[Element], str | None]) -> str:
    """A short selector of which an element is the first match in its record."""
    steps: list[str] = []
    at: Element | None = element
    while at and at != root:
        # Scripts give pictures classes such as `lazy` and `loaded`, so only others' are used.
        names = () if at.tag == "img" else lasting_names(at.attr("class") or "")
        step = f"{tag(at)}.{names[0]}" if names else tag(at)
        if at.tag in ("td", "th"):
            step += f":nth-child({1 + sum(type(node) is Element for node in at.previous_siblings)})"
        steps.insert(0, step)
        if names or at.tag in ("td", "th"):
            matches = root.select(selector := " > ".join(steps))
            if element in matches and not any(map(value, matches[: matches.index(element)])):
                return selector
        at = at.parent if isinstance(at.parent, Element) else None
    return "> " + " > ".join(steps)
