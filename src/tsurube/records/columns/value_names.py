"""What a column's own values say that it holds: their kind, their form, their unit, their links."""

from tsurube.patterns import pattern
from tsurube.records.columns.column import Column
from tsurube.records.columns.forms import (
    NAME_OF_KIND,
    listed_value,
    measure_of,
    opening_label,
    written_form,
)
from tsurube.records.columns.markup_names import listed
from tsurube.rules.kinds import NUMERAL, unit_of
from tsurube.rules.labels import meaning_of
from tsurube.rules.texts import full_date
from tsurube.words import common_start, field_meaning, fold, name_words, text_words, vocabulary

_THOUSANDS = pattern(r"\d{1,3}[,. ]?\d{3}\b")
_STEPS = pattern(r"(?:(?<=[/?&])|^)([a-z]+)(?=/[^/]|[=?]|\.php)")
_DOCUMENTS = (".pdf", ".doc", ".docx", ".xls", ".xlsx", ".csv", ".zip", ".epub", ".rtf")
_LONGEST_AGE = 30
_SURELY_PROSE = 120
_FEWEST_WORDS = 5
_SAMPLE = 6
_LONGEST_UNSPACED_NAME = 16
_PARAGRAPHS = ("p", "dd", "blockquote")


def name_of_values(column: Column) -> str | None:
    """The name that a column's values call for, if they call for one."""
    kind, texts = column.kind, column.texts[:_SAMPLE]
    if kind in NAME_OF_KIND:
        return NAME_OF_KIND[kind]
    if kind == "prose":
        return "link" if texts[0].startswith(("http", "www.")) and _form(texts) else "description"
    if is_a_date(column):
        return "date"
    if kind == "number" and len(set(texts)) == len(texts) > 2 and _are_serial(texts):
        return "id"
    if name := _form(texts) or _unit(texts) or _target(column) or _listed_value(texts):
        return name
    return "description" if _is_an_excerpt(column) else _opening(texts)


def _is_an_excerpt(column: Column) -> bool:
    """Whether texts are descriptions, however short this query has made them."""
    place, texts = column.looks, column.texts
    if place.linked:
        return False
    if _is_the_paragraph(column) and any(map(_is_a_phrase, texts)):
        return True
    if 2 * sum(map(_is_a_sentence, texts[:_SAMPLE])) > len(texts[:_SAMPLE]):
        return True
    # A long text in bold or in a heading is a long name.
    return max(map(len, texts)) > _SURELY_PROSE and not (place.bold or place.heading)


def _is_the_paragraph(column: Column) -> bool:
    """Whether a column is the whole of a record's only paragraph, where its description goes."""
    place = column.looks
    if place.tag not in _PARAGRAPHS or column.field.position:
        return False
    return len(place.template.roots[next(iter(column.values))].select(place.tag)) == 1


def _is_a_phrase(text: str) -> bool:
    """Whether a text is running words, as against a name: its words have no capitals."""
    words = text.split()
    if len(words) > 2 and 2 * sum(map(str.islower, words)) >= len(words):
        return True
    # Chinese and Japanese have neither capitals nor spaces, and three bytes to a character.
    return len(text) > _LONGEST_UNSPACED_NAME and len(text.encode()) > 2 * len(text)


def _is_a_sentence(text: str) -> bool:
    if text.rstrip(" ])").endswith(("...", "…", "。")):
        return True
    words = text.split()
    is_long = len(words) >= (_FEWEST_WORDS if text[-1] in ".!?" else _FEWEST_WORDS + 3)
    return is_long and 4 * sum(map(str.islower, words)) > len(words)


def is_a_date(column: Column) -> bool:
    """Whether a column shows ages, such as "3 days ago", or has whole dates in its markup."""
    part = column.first
    if column.looks.tag == "time" or part.element.attr("datetime"):
        return True
    if len(part.text) > _LONGEST_AGE or not NUMERAL.search("".join(column.texts[:3])):
        return False
    ago = vocabulary("columns")["ago"]
    if all(ago.find(fold(text)) for text in column.texts[:2]):
        return True
    if column.field.without:
        return False  # A date in its element is another column's.
    has_digits = all(NUMERAL.search(text) or ago.find(fold(text)) for text in column.texts)
    return has_digits and full_date(part.text, part.element) != part.text


def _are_serial(texts: list[str]) -> bool:
    """Counts and amounts vary in length, and the numbers of a catalogue don't."""
    return all(map(str.isdecimal, texts)) and len(set(map(len, texts))) == 1 and len(texts[0]) > 4


def is_document(href: str) -> bool:
    return href.partition("?")[0].lower().endswith(_DOCUMENTS)


def _form(texts: list[str]) -> str | None:
    """The form that all the texts have, or all but one of several."""
    names = []
    for text in texts:
        names.append(written_form(text))
        if names.count(None) > (len(texts) > 3):
            return None
    best = max(names, key=names.count)
    if best == "id" and len(set(texts)) < len(texts):
        return None
    return best if names.count(best) >= len(texts) - (len(texts) > 3) else None


def _listed_value(texts: list[str]) -> str | None:
    """`format` for "Paperback", and `stock` for "Sold out"."""
    names = list(map(listed_value, dict.fromkeys(texts)))
    best = max(names, key=lambda name: names.count(name) if name else 0)
    return best if 2 * names.count(best) >= len(names) else None


def _unit(texts: list[str]) -> str | None:
    """`comments` for "12 comments", and `area` for "54 m²"."""
    units = list(filter(None, map(unit_of, texts)))
    if 2 * len(units) <= len(texts):
        return None
    names = set(map(measure_of, units))
    if names == {"distance"}:
        return "mileage" if any(map(_THOUSANDS.match, texts)) else "distance"
    if len(names) == 1 and None not in names:
        return names.pop()
    plural = max(units, key=len)
    is_noun = plural.isalpha() and len(plural) > 3
    return plural if is_noun and all(plural.startswith(unit[:-1]) for unit in units) else None


def counted_word(column: Column) -> str | None:
    """The longest word of texts that differ only in a number: "shops" for "in 74 shops"."""
    texts, is_lone = column.texts, column.place.template.size == 1
    frames = {NUMERAL.sub(" ", fold(text)) for text in texts}
    if len(frames) > 1 or not NUMERAL.search(texts[0]):
        return None
    words = text_words(frames.pop())
    if len(words) > 3 or len(NUMERAL.findall(texts[0])) > 1:
        return None
    # "Apollo 11" is a name, unless the numbers differ. A lone "Cited by 11" is hardly one.
    is_a_count = texts[0][0].isdigit() or (is_lone and len(words) > 1)
    if len(set(texts)) < 2 and not is_a_count:
        return None
    word = max(words, key=len, default="")
    return listed("unit for ").get(word, word) if len(word.encode()) > 4 else None


def _target(column: Column) -> str | None:
    """`author` for links that lead to `/author/…` or `?user=…`."""
    if not column.looks.linked:
        return None
    names: set[str | None] = set()
    for part in list(column.values.values())[:3]:
        link = part.element.closest("a[href]") or part.element.select_one("a[href]")
        href = (link.attr("href") or "") if link else ""
        if column.kind == "number":
            # A count leads to what it counts: `/forks`, or `#reviews`.
            last = name_words(href.rpartition("/")[2].rpartition("#")[2])[-1:]
            is_a_count = last and part.text.replace(",", "").isdecimal()
            names.add(listed("unit for ").get(last[0]) if is_a_count else None)
            continue
        meanings = map(listed("link for ").get, _STEPS.findall(href.lower()))
        names.add("document" if is_document(href) else next(filter(None, meanings), None))
    return names.pop() if len(names) == 1 else None


def _opening(texts: list[str]) -> str | None:
    """The meaning of the words that all the texts begin with, as in "Colour Black"."""
    label = opening_label(texts[0])
    if label and all(text.startswith(label) for text in texts):
        return meaning_of(label) or label
    words = common_start(texts).rpartition(" ")[0] if len(set(texts)) > 1 else ""
    meaning = (meaning_of(words) or field_meaning(words)) if words else None
    return meaning if meaning in vocabulary("columns")["class"].words else None
