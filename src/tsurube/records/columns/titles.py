"""Choose the column that holds the titles."""

from math import log

from tsurube.html import Element
from tsurube.patterns import pattern
from tsurube.records.columns.aligning import Column
from tsurube.records.columns.cutting import is_control_text
from tsurube.records.columns.markup_names import markup_meaning
from tsurube.records.columns.template import Place
from tsurube.rules.kinds import WORDY
from tsurube.rules.labels import COLONS, meaning_of, names_a_thing
from tsurube.rules.links import link_of
from tsurube.words import name_words

_HEADING_MERITS = {"h1": 2.7, "h2": 2.7, "h3": 2.6, "h4": 2.1, "h5": 1.7, "h6": 1.3}
_SAMPLE = 6
_LETTERS_READ = 200
_ADDRESS = pattern(r"(?:https?://|www\.|/)\S*$|\S+\.(?:html?|php|aspx?)$")
_TITLE_WORDS = frozenset(
    {"title", "name", "headline", "heading", "subject", "caption", "titel", "fn"}
)
_CONTROL_WORDS = frozenset({"navigation", "pager", "pagination", "toolbar", "breadcrumb"})
_ID = pattern(r"\d{4,}")
# A record has more columns than this only if it is a wide table's row, whose title comes early.
_MOST_JUDGED = 40


def choose_title(columns: list[Column], roots: list[Element], terms: list[str]) -> Column | None:
    """The column that a reader would take for the titles."""
    scores = []
    wordy_before = 0
    for column in columns[:_MOST_JUDGED]:
        merit, wordy = _merit(column, roots, terms)
        scores.append(merit - 0.9 * log(1 + wordy_before))
        wordy_before += wordy
    return columns[scores.index(max(scores))] if scores else None


def _merit(column: Column, roots: list[Element], terms: list[str]) -> tuple[float, bool]:
    """How much a column looks like titles, and whether it is words that differ by record."""
    texts, place = column.texts, column.looks
    joined = "".join(texts)
    some = joined[:: len(joined) // _LETTERS_READ + 1]
    # What a wrong charset has destroyed was hardly ever a digit or a mark.
    letters = (sum(map(str.isalpha, some)) + some.count("\ufffd")) / len(some)
    # A character of Chinese or Japanese says as much as two or three letters.
    length = (len(joined) + len(joined.encode())) / 2 / len(texts)
    distinct = len(set(texts)) / len(texts)
    coverage = len(texts) / len(roots)
    merit = 5 * coverage + 2.5 * distinct + _link_merit(column, roots) + _name_merit(column)
    merit += _heading_merit(place) + 0.9 * place.bold
    folded = list(map(str.casefold, texts)) if terms else []
    answers = len({i for term in terms for i, t in enumerate(folded) if term in t}) / len(texts)
    # A title may be no more than the word that was searched for.
    merit += answers + min(log(length / 20), 0) * (1.3 - 0.9 * answers * distinct)
    merit -= max(log(length / 90), 0) * 2
    merit -= (1.5 if place.linked else 3) * (letters < 0.3) + 3 * (column.kind not in WORDY)
    # Repetition shows up a caption or a "more" among many records, but not in the only one.
    merit -= 3 * all(text.endswith(COLONS) or is_control_text(text) for text in texts)
    merit -= 1.5 * (len(texts) > 1 and len(set(texts)) == 1 and not answers)
    merit -= 4.5 * len(list(filter(_ADDRESS.match, texts))) / len(texts)
    return merit, letters > 0.5 and distinct > 0.5 and coverage > 0.5 and length > 8


def _link_merit(column: Column, roots: list[Element]) -> float:
    """Titles are links that each lead somewhere else, and where the record's picture leads too."""
    parts = list(column.values.items())[:_SAMPLE]
    links = [(n, link_of(part.text, part.element, part.line, any_=True)) for n, part in parts]
    targets = [(n, target) for n, link in links if link and (target := _target(link))]
    if not targets:
        # A script finds such a link by its class, and gives it somewhere to go.
        is_scripted = parts[0][1].element.matches("a[class]:not([href])")
        return 1 + 1.5 * len(set(column.texts)) / len(column.texts) if is_scripted else 0
    share, different = len(targets) / len(parts), len({t for _, t in targets}) / len(parts)
    number, target = targets[0]
    id_ = max(_ID.findall(target), key=len, default="")
    others = (link.attr("href") or "" for link in roots[number].select("a[href]"))
    is_twice = sum(href == target or (len(id_) > 4 and id_ in href) for href in others) > 1
    return share * (1 + 1.5 * different) + 0.8 * is_twice


def _name_merit(column: Column) -> float:
    """What a column's label, heading and classes say."""
    merit, place = 8.0 * (column.meaning == "title"), column.looks
    if label := column.label or column.header:
        meaning = meaning_of(label)
        if meaning == "title" or names_a_thing(label):
            merit += 8 if meaning == "title" else 3.5 if meaning is None and column.header else 1.5
        else:
            merit -= 2 * (meaning is not None) + 1.5 * bool(column.label)
    merit -= 2.5 * (not _CONTROL_WORDS.isdisjoint(name_words(" ".join(place.names))))
    words = name_words(" ".join(place.names[:2]))
    meaning = markup_meaning(place.names[:2])
    if meaning in _NO_TITLES:
        merit -= 2.5
    elif not _TITLE_WORDS.isdisjoint(words):
        merit += 2 if "sub" not in words else 0
    return merit


_NO_TITLES = frozenset(
    """author price year date isbn publisher stock category status location language rating score
    brand address phone tags badge seller subtitle""".split()  # noqa: SIM905
)


def _heading_merit(place: Place | None) -> float:
    """Of two headings, the smaller is a kicker or a subtitle. A `dt` or `th` is one of sorts."""
    while place:
        if place.tag in _HEADING_MERITS:
            return _HEADING_MERITS[place.tag]
        if place.tag == "dt" or (place.tag == "th" and place.parent is None):
            return 0.5 if place.tag == "dt" else 2
        place = place.parent
    return 0


def _target(link: Element) -> str | None:
    """What tells a link from others, if anything does: its address, or else its script."""
    href = link.attr("href") or ""
    inert = href in ("#", "#?", "#!", "javascript:", "javascript:;") or href.startswith(
        "javascript:void"
    )
    return link.attr("onclick") if inert else href
