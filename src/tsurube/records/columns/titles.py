"""Choose the column that holds the titles."""

from math import log

from tsurube.html import Element
from tsurube.html.markup import HEADINGS
from tsurube.model import Linear
from tsurube.patterns import pattern
from tsurube.records.columns.column import Column
from tsurube.records.columns.commands import is_control_text, open_with_a_command
from tsurube.records.columns.markup_names import markup_meaning
from tsurube.records.columns.template import Place
from tsurube.rules.kinds import WORDY
from tsurube.rules.labels import COLONS, meaning_of, names_a_thing
from tsurube.rules.links import link_of
from tsurube.words import name_words, vocabulary

# These are set by judgement. Weights fitted to the corpus chose no better on sites left out of the
# fitting, and the corpus has next to no example of a query or of a heading that says "Title".
_WEIGHTS = Linear(
    {
        "in every record": 5,
        "differs by record": 2.5,
        "only numbers the records": -1,
        "same in all": -1.5,
        "same in many": -2.5,
        "shows the query": 1,
        "shows the query, where markup shows no title": 0.8,
        "is in other records, where markup shows no title": -2.5,
        "short": -1.3,
        "short, but just the query": 0.9,
        "long": -2,
        "few letters": -3,
        "few letters in a link": 1.5,
        "a code in no heading": -2,
        "a figure or a date": -3,
        "a caption or a command": -3,
        "a command and what it is for": -7,
        "an address": -4.5,
        "after other words": -0.9,
        "cut from a citation": 8,
        "bold": 0.9,
        "in h2": 2.7,
        "in h3": 2.6,
        "in h4": 2.1,
        "in h5": 1.7,
        "in h6": 1.3,
        "in dt": 0.5,
        "in th": 2,
        "called the title": 8,
        "headed as a name": 3.5,
        "labelled as a name": 1.5,
        "called something else": -2,
        "labelled": -1.5,
        "in a toolbar": -2.5,
        "classed as something else": -2.5,
        "classed as a title": 2,
        "classed as nothing but the title": 0.7,
        "a link": 1,
        "each link leads elsewhere": 1.5,
        "linked twice": 0.8,
    }
)

_LINKS_READ = 4
_LETTERS_READ = 100
# In letters of the Latin script. Titles are seldom shorter or longer than these.
_SHORT, _LONG = 20, 90
_ADDRESS = pattern(r"(?:https?://|www\.|/)\S*$|\S+\.(?:html?|php|aspx?)$")
_ID = pattern(r"\d{4,}")
# A record has more columns than this only if it is a wide table's row, whose title comes early.
_MOST_JUDGED = 40
_DIGITS = pattern("[0-9]+")
_INERT = ("#", "#?", "#!", "javascript:", "javascript:;")


def choose_title(columns: list[Column], roots: list[Element], terms: list[str]) -> Column | None:
    """The column that a reader would take for the titles."""
    if len(columns) < 2:
        return columns[0] if columns else None
    scores = list(map(_WEIGHTS.score, _signs(columns, roots, terms)))
    return columns[scores.index(max(scores))]


def _signs(columns: list[Column], roots: list[Element], terms: list[str]) -> list[dict[str, float]]:
    """The signs of each of a list's first columns."""
    found, rivals_before = [], 0
    for column in columns[:_MOST_JUDGED]:
        signs = _text_signs(column, terms)
        signs["in every record"] = _coverage(column)
        signs["after other words"] = log(1 + rivals_before)
        _add_markup_signs(column, signs)
        _add_link_signs(column, roots, signs)
        if signs["differs by record"] > 0.5 and signs["in every record"] > 0.5:
            rivals_before += signs["short"] < 0.9 and not signs["few letters"]
        found.append(signs)
    pairs = zip(columns, found, strict=False)
    if not any(_is_marked(column, signs) for column, signs in pairs):
        # A few records may each have another office or town by chance.
        others = {line for one in columns[0].place.template.others for line in one.stripped_strings}
        for column, signs in zip(columns, found, strict=False):
            recurring = sum(map(others.__contains__, column.texts)) / len(column.texts)
            signs["is in other records, where markup shows no title"] = recurring
            answers = signs["shows the query"] * signs["differs by record"]
            signs["shows the query, where markup shows no title"] = answers
    return found


def _is_marked(column: Column, signs: dict[str, float]) -> bool:
    """Whether a column is set as a title may be: as a link, a heading, in bold or under a name."""
    if signs["a caption or a command"] or signs["a command and what it is for"]:
        return False
    is_named = column.header or signs.get("classed as a title")
    return bool(signs.get("a link") or signs["bold"] or _heading(column.looks) or is_named)


def _text_signs(column: Column, terms: list[str]) -> dict[str, float]:
    texts = column.texts
    joined = "".join(texts)
    some = joined[:: len(joined) // _LETTERS_READ + 1]
    # What a wrong charset has destroyed was hardly ever a digit or a mark.
    letters = (sum(map(str.isalpha, some)) + some.count("\ufffd")) / len(some)
    # A character of Chinese or Japanese says as much as two or three letters.
    length = (len(joined) + len(joined.encode())) / 2 / len(texts)
    different = len(set(texts))
    answers = 0.0
    if terms:
        folded = map(str.casefold, texts)
        answers = sum(any(term in text for term in terms) for text in folded) / len(texts)
    short = max(log(_SHORT / length), 0)
    # Repetition shows up a caption or a "more" among many records, but not in the only one.
    may_be_caption = different < 3 and all(t.endswith(COLONS) or is_control_text(t) for t in texts)
    is_numbered = different > 2 and _differ_only_by_number(texts)
    is_brief = length < _SHORT and joined.isascii()
    is_a_code = is_brief and (0.3 if " " in joined else 0.2) <= letters < 0.5
    is_a_plain_link = column.looks.linked and not column.looks.heading
    return {
        "differs by record": different / len(texts),
        "same in all": different == 1 < len(texts) and not answers,
        "same in many": different == 1 and len(texts) > 3 and not answers,
        "only numbers the records": is_numbered and not column.looks.linked,
        "shows the query": answers,
        "short": short,
        "short, but just the query": short * answers * different / len(texts),
        "long": max(log(length / _LONG), 0),
        "few letters": letters < 0.3,
        "few letters in a link": letters < 0.3 and column.looks.linked,
        "a code in no heading": is_a_code and not _heading(column.looks),
        "a figure or a date": column.kind not in WORDY,
        "a caption or a command": may_be_caption,
        "a command and what it is for": is_a_plain_link
        and not may_be_caption
        and open_with_a_command(texts),
        "an address": len(list(filter(_ADDRESS.match, texts))) / len(texts),
    }


def _differ_only_by_number(texts: list[str]) -> bool:
    first = _DIGITS.sub("", texts[0])
    return first != texts[0] and all(_DIGITS.sub("", text) == first for text in texts[1:])


def _coverage(column: Column) -> float:
    """The share of the records that have a column, or the link that it is all the text of."""
    place, holders = column.place, column.values.keys() | ()
    while place.linked and place.parent and not (column.field.position or column.label):
        if place.tag == "a" and len(holders) * 3 > len(place.holders):
            holders = place.holders
        place = place.parent
    template = place.template
    return (len(holders) / template.size + len(holders & template.usual) / len(template.usual)) / 2


def _add_markup_signs(column: Column, signs: dict[str, float]) -> None:
    """What a column's label, heading, tags and classes say."""
    place, words = column.looks, vocabulary("columns")
    signs["cut from a citation"] = column.meaning == "title"
    signs["bold"] = place.bold
    if heading := _heading(place):
        signs[f"in {heading}"] = 1
    if label := column.label or column.header:
        meaning = meaning_of(label)
        if meaning == "title":
            signs["called the title"] = 1
        elif names_a_thing(label):
            is_heading = meaning is None and column.header
            signs["headed as a name" if is_heading else "labelled as a name"] = 1
        else:
            signs["called something else"] = meaning is not None
            signs["labelled"] = bool(column.label)
    if place.names:
        around = name_words(" ".join(place.names))
        signs["in a toolbar"] = not words["toolbar class"].words.isdisjoint(around)
        near = name_words(" ".join(place.names[:2]))
        if markup_meaning(place.names[:2]) in words["class of no title"].words:
            signs["classed as something else"] = 1
        elif "sub" not in near:
            signs["classed as nothing but the title"] = "title" in place.own_names.split()
            signs["classed as a title"] = not words["title class"].words.isdisjoint(near)


def _heading(place: Place | None) -> str | None:
    """Of two headings, the smaller is a kicker or a subtitle. A `dt` or `th` is one of sorts."""
    while place:
        if place.tag in HEADINGS or place.tag == "dt" or (place.tag == "th" and not place.parent):
            return "h2" if place.tag == "h1" else place.tag
        place = place.parent
    return None


def _add_link_signs(column: Column, roots: list[Element], signs: dict[str, float]) -> None:
    """Titles are links that each lead somewhere else, and where the record's picture leads too."""
    parts = list(column.values.items())[:_LINKS_READ]
    targets = []
    for number, part in parts:
        link = link_of(part.text, part.element, part.line, any_=True)
        if link and (target := _target(link)):
            targets.append((number, target))
        elif not targets and number != parts[0][0]:
            break  # The first two have no link.
    if not targets:
        if column.first.element.matches("a[class]:not([href])"):
            # A script finds such a link by its class, and gives it somewhere to go.
            signs["a link"], signs["each link leads elsewhere"] = 1, signs["differs by record"]
        return
    signs["a link"] = share = len(targets) / len(parts)
    signs["each link leads elsewhere"] = share * len({t for _, t in targets}) / len(parts)
    number, target = targets[0]
    id_ = max(_ID.findall(target), key=len, default="")
    others = [link.attr("href") or "" for link in roots[number].select("a[href]")]
    signs["linked twice"] = sum([h == target or (len(id_) > 4 and id_ in h) for h in others]) > 1


def _target(link: Element) -> str | None:
    """What tells a link from others, if anything does: its address, or else its script."""
    href = link.attr("href") or ""
    return link.attr("onclick") if href in _INERT or href.startswith("javascript:void") else href
