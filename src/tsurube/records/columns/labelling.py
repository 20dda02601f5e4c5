"""Find the labels that records show, such as "Author:", by where and how often they stand."""

from collections import Counter
from collections.abc import Iterator

from tsurube.html import Element, Node, Text
from tsurube.html.markup import HEADINGS
from tsurube.patterns import pattern
from tsurube.records.columns.column import Rows
from tsurube.records.columns.cutting import Source
from tsurube.records.columns.template import Place
from tsurube.rules.kinds import extracted
from tsurube.rules.labels import (
    COLONS,
    DASHES,
    LONGEST_LABEL,
    Labels,
    clean_label,
    imprint_in,
    label_key,
    meaning_of,
    names_a_thing,
    numbers_of,
    text_before,
)
from tsurube.rules.parts import Part
from tsurube.values.prices import role_in
from tsurube.words import vocabulary

LONGEST_DETAILS = 160
# A longer text is a document, whose labels are its own.
_LONGEST_LABELLED = 1000
_MOST_WORDS = 3
_WRAPPERS = 3
_MOST_LABELS = 300
# One place may have "Rent:" in some records and "Sale:" in others.
_MOST_VARIANTS = 2
_FEW = 3
_LED_AMOUNT = pattern(r"([^\W\d]+(?: [^\W\d]+){0,2}?) (\D{0,4}\d.*)")

# What may be labels at one place, each with the number of its record and the text that has it.
Seen = list[tuple[int, str, Part]]


def is_indivisible(place: Place) -> bool:
    """A link or a title is one value, whatever colons and slashes it has."""
    in_heading = place.heading and (place.tag in HEADINGS or not place.block)
    return place.linked or in_heading or place.nearest_meaning == "title"


def labels_in(texts: list[tuple[Source, Rows]], roots: list[Element]) -> dict[str, str]:
    """The labels that recur in the records, or have a known meaning, each by its key."""
    reader = Labels(())
    holders: dict[str, set[int]] = {}
    sure: set[str] = set()
    apart: set[str] = set()  # Those that have an element or a line to themselves.
    by_source: list[tuple[Source, Rows, Seen]] = []
    for source, rows in texts:
        place, seen = source.place, Seen()
        for number, label in _labels_of_amounts(place, rows):
            holders.setdefault(label, set()).add(number)
            sure.add(label)
        for number, parts in rows.items():
            for part in parts:
                for label, is_marked in _possible_labels(part, place, reader, roots[number]):
                    seen.append((number, label, part))
                    holders.setdefault(label, set()).add(number)
                    if is_marked and (meaning_of(label) is not None or place.linked):
                        sure.add(label)
                    if is_marked and part.text.lstrip("【").startswith(label):
                        apart.add(label)
        if seen:
            by_source.append((source, rows, seen))
    values = [
        seen for source, rows, seen in by_source if _are_values(source.place, rows, seen, holders)
    ]
    for label in {label for seen in values for _, label, _ in seen}:
        del holders[label]
        apart.discard(label)
    enough = min(max(2, len(roots) / 4), len(roots))
    if rare := [label for label in apart - sure if len(holders[label]) < enough]:
        # The sample has just one record for each label that few records have.
        others = [other.text for other in texts[0][0].place.template.others]
        sure.update(label for label in rare if _stands_in(label, others, 3 - len(holders[label])))
    found = [
        label
        for label, some in holders.items()
        if label in sure or len(some) >= (enough if label in apart else max(enough, len(roots) / 2))
    ]
    found = [label for label in found if any(map(str.isalpha, label))][:_MOST_LABELS]
    written: dict[str, str] = {}
    for label in sorted(found, key=lambda label: -len(holders[label])):
        if written.keys().isdisjoint(numbers_of(key := label_key(label))):
            written.setdefault(key, label)
    return written


def _labels_of_amounts(place: Place, rows: Rows) -> list[tuple[int, str]]:
    """The words before amounts that share a place with other things: "Shipping $5", "Was $9".

    They need no colon, as they say which amount it is. Counting would put two in one column.
    """
    if is_indivisible(place):
        return []
    texts = [(number, part.text) for number, parts in rows.items() for part in parts]
    if len(texts) == len(rows) and len({text[:2] for _, text in texts}) == 1:
        return []
    found = []
    for number, text in texts:
        led = _LED_AMOUNT.fullmatch(text) if len(text) <= 2 * LONGEST_LABEL else None
        if led and role_in(led[1]) and extracted("money", led[2]) == [led[2]]:
            found.append((number, led[1]))
    are_several = len(texts) > len(rows) or len({label for _, label in found}) > 1
    return found if are_several else []


def _are_values(place: Place, rows: Rows, seen: Seen, holders: dict[str, set[int]]) -> bool:
    """Whether what look like labels at a place are values: a speaker, or a name before a town.

    A label is the template's own text. So where each record has just one, of no known meaning, and
    they differ by record, they are no labels, however often one of them recurs.
    """
    if not len(seen) == len({number for number, _, _ in seen}) == len(rows) > 1:
        return False
    counts = Counter([label for _, label, _ in seen])
    # Where some records lack a line, a label stands now at one place and now at the next.
    if any(len(holders[label]) > count for label, count in counts.items()):
        return False
    lead_in = vocabulary("records")["lead in"]  # The "by" of "Started by".
    known = [meaning_of(one) is not None or one.rpartition(" ")[2] in lead_in for one in counts]
    if 2 * sum(known) >= len(known):
        return False
    part = seen[0][2]
    has_colon = any(colon in (part.written or part.text) for colon in (*COLONS, "【"))
    if has_colon or place.caption or _has_colon_after(part.element):
        return len(counts) > _MOST_VARIANTS
    # With nothing to mark it, even one that is the same in a few records may be so by chance.
    is_like_its_value = place.repeats and not (place.bold or part.line)
    return len(counts) > 1 or (len(rows) <= _FEW and is_like_its_value)


def _stands_in(label: str, texts: list[str], times: int) -> bool:
    written = [label + colon for colon in (*COLONS, " :")]
    return sum([any(one in text for one in written) for text in texts]) >= times


def _possible_labels(
    part: Part, place: Place, reader: Labels, root: Element
) -> Iterator[tuple[str, bool]]:
    """What may be labels in a text, and whether a colon or markup says that they are."""
    text = part.written.strip() or part.text
    if not text or place.button:
        return
    is_short = len(text) <= LONGEST_LABEL
    is_a_title = is_indivisible(place) and text.count(":") > 1
    if is_short and text.endswith(COLONS) and text.count(" ") <= _MOST_WORDS and not is_a_title:
        # In "Published: London : Heron", the second colon is a catalogue's punctuation.
        before = text_before(part.line[0] if part.line else part.element, root)
        if not (text.endswith(" :") and before.endswith(COLONS) and meaning_of(text) is None):
            whole = clean_label(text)
            is_plain = all(map(str.isalpha, whole.split()))
            yield from ((one, True) for one in ([whole] if is_plain else reader.possible(text)))
        return
    is_alone = is_short and text.count(" ") < _MOST_WORDS
    is_alone = is_alone and not (part.line and part.line[-1].next_sibling)
    if is_alone and _has_colon_after(part.element) and not is_indivisible(place):
        yield text, True
    if place.linked and place.caption and (meaning_of(text) is not None or names_a_thing(text)):
        # A term that leads to its part of the record's page is a label all the same.
        yield text, True
    if place.linked or (is_indivisible(place) and not is_short):
        return
    # "Sold by:" ends in a label that we know, but means something else.
    words = text[:LONGEST_LABEL].partition(": ")[0].split() if ": " in text[:LONGEST_LABEL] else []
    if len(words) == 2 and words[1] in vocabulary("records")["lead in"] and words[0].isalpha():
        yield " ".join(words), True
    if ":" in text or "：" in text or "【" in text:
        yield from _before_colons(text, place, reader)
    elif is_short and _is_a_caption(part, place, root):
        yield clean_label(text), place.caption
    word, _, rest = text.lstrip(DASHES).partition(" ")
    # "By" and its like come before prices too.
    if len(word) < 5 and word.lower() in vocabulary("records")["byline"] and len(text) < 100:
        is_name = rest[:1].isalpha() and not any(map(str.isdigit, rest[:6]))
        if is_name and not is_indivisible(place):
            yield word.lower(), not rest[0].islower()


def _has_colon_after(element: Element) -> bool:
    """Whether a label's colon stands outside it: `<b>Skills</b>: maps`, or in the next cell."""
    node = element.next_sibling
    if type(node) is Text and node.data.isspace():
        node = node.next_sibling
    if type(node) is Text:
        return node.data.startswith(COLONS)
    return node is not None and element.tag == "td" and node.text.strip() in COLONS


def _before_colons(text: str, place: Place, reader: Labels) -> Iterator[tuple[str, bool]]:
    """What may be labels inside a text that has their values too."""
    is_lone = place.template.size == 1
    if is_indivisible(place) or (is_lone and place.bold) or imprint_in(text):
        return
    is_short = len(text) < LONGEST_DETAILS // 2
    for label in reader.possible(text):
        is_known = meaning_of(label) is not None
        if is_lone and not is_known and any(map(str.isdigit, label)):
            continue  # Nothing shows that the "18(1)" of "18(1):820" differs by record.
        # Any word may stand before a colon in a sentence, and recur if it is the query.
        is_marked = is_short or text.startswith(label)
        is_one_of_several = label[:1].isupper() and text.count(":") > 1
        if is_marked or (len(text) <= _LONGEST_LABELLED and (is_known or is_one_of_several)):
            yield label, is_marked


def _is_a_caption(part: Part, place: Place, root: Element) -> bool:
    """Whether a short text with no colon could be the label of whatever follows it."""
    text = part.text
    if any(map(str.isdigit, text)):
        return False
    last = part.line[-1] if part.line else part.element
    if (
        part.line
        and last.next_sibling
        and text.rpartition(" ")[2].lower() in vocabulary("records")["lead in"]
    ):
        return text.count(" ") < _MOST_WORDS and (" " in text or meaning_of(text) is not None)
    known = meaning_of(text) is not None
    if place.heading and not known:
        return False
    # One element classed as a label is as often a badge, and one `dt` a title.
    several = place.repeats
    if not (known or place.caption):
        return (
            several
            and (place.template.size > 1 or place.bold)
            and not part.line
            and _opens_a_pair(part.element)
        )
    if place.caption and not known:
        has_value = _has_text_after(part.element)
        is_term, are_many = place.tag in ("th", "dt"), place.template.size > 1
        return has_value and is_term + are_many + several > 1
    before = text_before(part.line[0] if part.line else part.element, root)
    return place.caption or not (before.endswith(COLONS) or place.tag == "dd")


def _has_text_after(element: Element) -> bool:
    """Whether text follows an element, or the cell or row that it has to itself."""
    node: Node | None = element
    for _ in range(_WRAPPERS):
        if node is None or any(other.text.strip() for other in node.next_siblings):
            return node is not None
        if any(other.text.strip() for other in node.previous_siblings):
            break
        node = node.parent
    return False


def _opens_a_pair(element: Element) -> bool:
    """Whether an element is the first of just two texts in its parent, as a row's label is."""
    nodes = element.parent.children if element.parent else ()
    filled = [node for node in nodes if node.text.strip()] if len(nodes) < 8 else []
    return (
        len(filled) == 2 and filled[0] == element and len(filled[1].text.strip()) < LONGEST_DETAILS
    )
