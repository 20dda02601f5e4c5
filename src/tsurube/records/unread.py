"""The text in a page's records that none of its rule's fields reads.

It may be a column that the rule lacks. But most sites have some that is none, such as a badge or
an advert's line, and to find that out by learning costs several times as much as reading the page.
So a saved rule notes what its probe's records left unread, as `skipped`.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import replace

from tsurube.html import UNSEEN, Element, Text, text
from tsurube.html.markup import kind_of
from tsurube.patterns import pattern
from tsurube.records.listing import Listing
from tsurube.records.sold_out import sold_out_notices
from tsurube.rules.labels import COLONS
from tsurube.rules.records import Record
from tsurube.rules.selectors import index
from tsurube.safety.labels import Says, read_label

WORD = pattern(r"\w+")
_ROW_NUMBER = pattern(r"\W{0,2}\d{1,6}\b")
_NAMES = (Says.UNKNOWN, Says.TITLE, Says.NUMBER)
# With this many different texts at one place, learning has judged the place, and not just those.
_VARIED = 3
_MOST_SKIPPED = 60

Words = list[list[str]]


class Unread(msgspec.Struct, frozen=True):
    """What a rule has left of each record."""

    texts: list[str]
    """All of it."""
    words: Words
    """The words that may be a column. Mostly there are none."""

    @property
    def most(self) -> int:
        """The most letters and digits in those of any record."""
        return max((sum(map(len, words)) for words in self.words), default=0)


def unread_words(record: Record, labels: Sequence[str]) -> list[str]:
    """The words of a record that are in none of its fields. Its number in the list is not one."""
    return _words_in(_rest(record, labels), record, labels)


def unread_texts(listing: Listing) -> list[str]:
    """Each record's text, less its values and their labels."""
    labels = listing.rule.labels if listing.rule else ()
    return [_rest(record, labels) for record in listing.records]


def _rest(record: Record, labels: Sequence[str]) -> str:
    rest = record.text
    for value in (*sorted(record.fields.values(), key=len, reverse=True), *labels):
        rest = rest.replace(value, " ")
    return rest


def _words_in(rest: str, record: Record, labels: Sequence[str]) -> list[str]:
    number = _ROW_NUMBER.match(rest) if rest[:1] != " " else None
    words = WORD.findall(rest, number.end() if number else 0)
    if not words:
        return words
    # A value may differ from its text: joined from several, or completed from a tooltip.
    values = (*record.fields.values(), *labels)
    shown = " ".join([value for value in values if not value.startswith("http")])
    return [word for word in words if word not in shown]


def with_skipped(listing: Listing) -> Listing:
    """A probe's listing, whose rule notes the words and the places that it left unread."""
    if not listing.rule or listing.item_list:
        return listing
    places: defaultdict[str, set[tuple[str, ...]]] = defaultdict(set)
    texts = unread_texts(listing)
    for place, words in _placed(listing, _unread(listing, texts, frozenset())):
        places[place].add(words)
    # What is the same throughout the probe's records may be a column for another query.
    varied = [place for place, texts in places.items() if place and len(texts) >= _VARIED]
    fixed = [texts for place, texts in places.items() if place not in varied]
    said = {" ".join(words) for texts in fixed for words in texts}
    # "Sold out" in every record is the template's, and a style sheet hides it. In some, it is news.
    notices = sold_out_notices(listing, texts)
    sold_out = {entry_for(notice) for notice, _ in notices.values()}
    said = said | sold_out if len(notices) == len(texts) else said - sold_out
    skipped = (*varied, *sorted(said, key=lambda one: (len(one), one)))[:_MOST_SKIPPED]
    return replace(listing, rule=replace(listing.rule, skipped=skipped))


def entry_for(said: str) -> str:
    """A text as `skipped` notes it."""
    return " ".join(WORD.findall(said))


def unread_in(listing: Listing) -> Unread:
    """What a listing's rule has left unread."""
    skipped = listing.rule.skipped if listing.rule else ()
    places = {entry for entry in skipped if " > " in entry}
    known = frozenset(word for entry in skipped if entry not in places for word in entry.split())
    texts = unread_texts(listing)
    words = _unread(listing, texts, known)
    if places and places.issuperset(place for place, _ in _placed(listing, words)):
        words = [[] for _ in texts]
    return Unread(texts, words)


def _unread(listing: Listing, texts: list[str], known: frozenset[str]) -> Words:
    """Each record's unread words, less the `known` ones and those of its controls."""
    labels = listing.rule.labels if listing.rule else ()
    unread = [
        _words_in(rest, one, labels) for rest, one in zip(texts, listing.records, strict=True)
    ]
    if not any(unread):
        return unread
    # "Add to cart" and "Read more" are in every record, and are no column.
    fullest = max(range(len(unread)), key=lambda at: len(unread[at]))
    left = [word for word in unread[fullest] if word not in known]
    roots = listing.elements[fullest] if listing.elements and left else ()
    controls = [one for root in roots for one in root.select("a, button, label")]
    captions = [text(one) for one in controls if one.tag != "a" or _is_caption(one, left)]
    known = known.union(WORD.findall(" ".join(captions)))
    return [[word for word in words if word not in known] for words in unread]


def _is_caption(link: Element, unread: list[str]) -> bool:
    """Whether a link has unread words that say what it does, and are no name."""
    said = link.text
    return any(word in said for word in unread) and read_label(text(link)) not in _NAMES


def _placed(listing: Listing, unread: Words) -> Iterator[tuple[str, tuple[str, ...]]]:
    """The unread words of each text node, with its place. The place of a label is ""."""
    for roots, record, words in zip(listing.elements, listing.records, unread, strict=False):
        if not words:
            continue
        wanted, missing = set(words), set(words)
        read = " ".join(record.fields.values())
        nodes = [node for root in roots for node in root.descendants if type(node) is Text]
        for node in [node for node in nodes if node.data.strip() not in read]:
            if own := tuple(filter(wanted.__contains__, WORD.findall(node.data))):
                missing.difference_update(own)
                if (place := _place(node)) is not None:
                    yield place, own
        if missing:  # They run on over several nodes, or stand between a run's elements.
            yield "", tuple(word for word in words if word in missing)


def _place(node: Text) -> str | None:
    """The element that a text stands in, and the one around that: `div.meta > span`."""
    holder = node.parent
    around = holder.parent if holder else None
    if type(holder) is not Element or type(around) is not Element or holder.tag in UNSEEN:
        return None
    if holder.tag in ("dt", "th") or any(colon in node.data for colon in COLONS):
        return ""
    return f"{_step(around)} > {_step(holder)}"


def _step(element: Element) -> str:
    kind = kind_of(element.tag, element.attr("class"))
    return f"{kind}:nth-of-type({index(element)})" if element.tag == "td" else kind
