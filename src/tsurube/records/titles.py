"""Choose the column that holds the titles, and the link and the image of each record."""

import re
from collections import defaultdict
from math import log

from tsurube.actions import is_action
from tsurube.html import Element, Tree, fold, text
from tsurube.records.markup import HEADINGS, name_words
from tsurube.records.names import markup_meaning, meaning_of, names_a_thing
from tsurube.records.places import Place, Walk
from tsurube.records.slots import Slot
from tsurube.words import vocabulary

_SAMPLE = 12
_LETTERS_READ = 200
_ADDRESS = re.compile(r"(?:https?://|www\.|/)\S*$|\S+\.(?:html?|php|aspx?)$")
_TITLE_WORDS = frozenset({"title", "name", "headline", "heading", "subject", "caption", "titel"})
_CONTROL_WORDS = frozenset({"navigation", "pager", "pagination", "toolbar", "breadcrumb"})
_ID = re.compile(r"\d{4,}")
_SOURCES = ("data-src", "data-original", "data-lazy-src", "data-lazy", "src")
_DECORATION = re.compile(
    r"icon|spacer|blank\.|pixel|bullet|arrow|button|btn|star|1x1|clear\.", re.I
)
# Pictures of things are larger than this, in pixels; bullets and flags are not.
_LARGEST_ICON = 32


def choose_title(slots: list[Slot], walks: list[Walk], terms: list[str]) -> Slot | None:
    """The slot that a reader would take for the titles."""
    filled = [slot for slot in slots if slot.pieces]
    scores = []
    wordy_before = 0
    for slot in filled:
        merit, wordy = _merit(slot, len(walks), terms)
        merit += 0.8 * _is_linked_twice(slot, walks)
        scores.append(merit - 0.9 * log(1 + wordy_before))
        wordy_before += wordy
    return filled[scores.index(max(scores))] if filled else None


def _merit(slot: Slot, records: int, terms: list[str]) -> tuple[float, bool]:
    """How much a column looks like titles, and whether it is words that differ by record."""
    pieces = list(slot.pieces.values())[:_SAMPLE]
    texts, place, column = [piece.text for piece in pieces], pieces[0].place, slot.column
    joined = "".join(texts)
    some = joined[:: len(joined) // _LETTERS_READ + 1]
    # What a wrong charset has destroyed was hardly ever a digit or a mark.
    letters = (sum(map(str.isalpha, some)) + some.count("\ufffd")) / len(some)
    # A character of Chinese or Japanese says as much as two or three letters.
    length = (len(joined) + len(joined.encode())) / 2 / len(texts)
    distinct = len(set(texts)) / len(texts)
    coverage = len(slot.pieces) / records
    links = [href for piece in pieces if (href := _target(piece.link))]
    if place.tag == "a" and place.classed and not any(piece.link for piece in pieces):
        # A script finds such a link by its class, and gives it somewhere to go.
        links = texts
    merit = 5 * coverage + 2.5 * distinct
    merit += len(links) / len(texts) * (1 + 1.5 * len(set(links)) / len(texts))
    merit += _heading_merit(place) + 0.9 * place.bold + 0.5 * (" dt " in f" {column.path} ")
    merit += min(log(length / 20), 0) * 1.3 - max(log(length / 90), 0) * 2
    merit -= (1.5 if links else 3) * (letters < 0.3) + 3 * (
        column.holds in ("money", "date", "year", "number")
    )
    # Repetition shows up a caption or a "more" among many records, but not in the only one.
    merit -= 3 * all(text.endswith((":", "：")) or _is_boilerplate(text) for text in texts)
    merit -= 4.5 * len(list(filter(_ADDRESS.match, texts))) / len(texts)
    if terms:
        folded = list(map(str.casefold, texts))
        merit += len({i for term in terms for i, t in enumerate(folded) if term in t}) / len(texts)
    if label := column.label or column.header:
        meaning = meaning_of(label)
        if meaning == "title" or names_a_thing(label):
            merit += 8 if meaning == "title" else 3.5 if meaning is None else 2
        else:
            merit -= 2 * (meaning is not None) + 1.5 * bool(column.label)
    merit -= 2.5 * (not _CONTROL_WORDS.isdisjoint(name_words(" ".join(place.names))))
    meaning = markup_meaning(place.names[:2])
    if meaning not in (None, "title", "description", "subject"):
        merit -= 2.5
    elif not _TITLE_WORDS.isdisjoint(words := name_words(" ".join(place.names[:2]))):
        merit += 2 if "sub" not in words else 0
    return merit, letters > 0.5 and distinct > 0.5 and coverage > 0.5 and length > 8


def _heading_merit(place: Place | None) -> float:
    """Of two headings, the smaller is a kicker or a subtitle."""
    while place and place.heading:
        if place.tag in HEADINGS:
            return 2.5 - 0.6 * max(int(place.tag[1]) - 4, 0)
        place = place.parent
    return 0


def _is_boilerplate(text: str) -> bool:
    return len(text) < 28 and fold(text).strip(" .…»›>→") in vocabulary("records")["more"]


def _target(link: Element | None) -> str | None:
    """What tells a link from others, if anything does: its address, or else its script."""
    href = link.attr("href") if link else None
    inert = href in ("#", "javascript:", "javascript:;") or (href or "").startswith(
        "javascript:void"
    )
    return link.attr("onclick") if link and inert else href


def _is_linked_twice(slot: Slot, walks: list[Walk]) -> bool:
    """A record's picture and its "more" lead where its title does, or carry the same id."""
    number, piece = next(iter(slot.pieces.items()))
    target = _target(piece.link)
    if not target:
        return False
    mark = max(_ID.findall(target), key=len, default="")
    others = (link.attr("href") or "" for _, link in walks[number].links)
    return sum(href == target or (len(mark) > 4 and mark in href) for href in others) > 1


def address_of(link: Element | None, tree: Tree) -> str | None:
    """Where a link leads, unless following it would do something."""
    url = tree.link(link.attr("href")) if link else None
    return None if url is None or is_action(url) else url


def choose_link(walks: list[Walk], tree: Tree) -> str | None:
    """The path of the first link that leads somewhere else in each record."""
    sample = walks[:_SAMPLE]
    targets: defaultdict[str, dict[int, Element]] = defaultdict(dict)
    for number, walk in enumerate(sample):
        for place, link in walk.links:
            targets[place.path].setdefault(number, link)
    for path, links in targets.items():
        distinct = {link.attr("href") for link in links.values()}
        if len(distinct) > 0.6 * len(sample) and link_at(path, sample[min(links)], tree):
            return path
    return None


def link_at(path: str, walk: Walk, tree: Tree) -> str | None:
    """The first address at a path of a record that is no command."""
    for place, link in walk.links:
        url = address_of(link, tree) if place.path == path else None
        if url and not is_action(None, text(link) or link.attr("title") or ""):
            return url
    return None


def choose_image(walks: list[Walk]) -> str | None:
    """The path of the picture that differs most between records."""
    sources: defaultdict[str, set[str]] = defaultdict(set)
    for walk in walks[:_SAMPLE]:
        for place, image in walk.images:
            if source := _source(image):
                sources[place.path].add(source)
    best = max(sources, key=lambda path: min(len(sources[path]), len(walks), _SAMPLE), default=None)
    pictured = sum(any(p.path == best for p, _ in walk.images) for walk in walks[:_SAMPLE])
    return best if best and len(sources[best]) * 3 >= pictured + (pictured > 1) * 2 else None


def image_at(paths: list[str], walk: Walk, tree: Tree) -> str | None:
    for place, image in walk.images:
        if place.path in paths and (source := _source(image)):
            return tree.link(source)
    return None


def _source(image: Element) -> str | None:
    """An image's address. That of a lazily loaded one waits in a data attribute."""
    for name in _SOURCES:
        if (source := image.attr(name)) and not source.startswith("data:"):
            height = image.attr("height") or image.attr("width") or ""
            small = height.isdecimal() and len(height) < 3 and int(height) <= _LARGEST_ICON
            name = source.rpartition("/")[2]
            return None if small or (len(name) < 24 and _DECORATION.search(name)) else source
    return None
