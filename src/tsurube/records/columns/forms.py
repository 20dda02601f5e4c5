"""What one text is, going by its form alone: a price, an ISBN, a phone number, "12 comments"."""

from functools import lru_cache

from tsurube.patterns import pattern
from tsurube.records.columns.markup_names import listed
from tsurube.rules.kinds import kind_of_value, unit_of
from tsurube.rules.labels import meaning_of
from tsurube.rules.rule import PRICE
from tsurube.words import fold

NAME_OF_KIND = {"money": PRICE, "date": "date", "year": "year"}

_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}"
_STREET = "(?:St|Street|Ave|Avenue|Rd|Road|Blvd|Dr|Drive|Ln|Way)"
_DIGITS = "0123456789"
# Each form's column, some characters of which it must have one, and its pattern. The first form
# that fits wins. The characters spare most pages the compiling of most patterns.
_FORMS = [
    (name, frozenset(needed), pattern(source))
    for name, needed, source in (
        ("link", "/", r"(?:https?://|www\.|/)\S+(?: ?[›>].*| \S+)?"),
        ("isbn", "9-", r"(?:ISBN\S* ?)?(?:97[89]-?\d[\d-]{8,12}\d|\d-[\d-]{9}-[\dX])"),
        (
            "link",
            ".",
            r"\(?(?:(?:https?://|www\.)\S+|[a-z\d.-]+\.[a-z]{2,4}(?:/\S*|\))"
            r"|[a-z\d.-]+\.(?:com|org|net|edu|gov|io|co\.[a-z]{2}))(?: ?[›>].*| \S+)?",
        ),
        ("size", "kKMGbB", r"[\d.,]+ ?(?:[kKMG]i?B?|[bB]ytes)"),
        ("author", "著作", r".{2,30}[ /／(（\[【]\s?(?:著|編著|作|共著)[)）\]】]?|.{2,12}[^名]著"),
        ("discount", "%", r"(?i:[-−]|save(?: up to)?) ?\d\d? ?%.?"),
        ("reviews", "(", r"\(\d[\d,.]{0,2}\)"),
        ("score", "%", r"\d{1,3}(?:\.\d+)? ?%"),
        ("date", "./", r"\d\d?[./]\d\d?[./]\d\d(?:,? \d.*)?"),
        ("date", "dhwoy", r"\d\d?(?:d|h|w|mo|y)"),
        ("date", _DIGITS, r"[A-Z][a-z]{2,8} (?:19|20)\d\d"),
        ("date", _DIGITS, rf"(?:[A-Z][a-z]{{2,8}},? )?{_MONTH}\.? \d\d?"),
        ("date", _DIGITS, rf"(?:[A-Z][a-z]{{2,8}},? )?\d\d? {_MONTH}\.?"),
        ("duration", "hm", r"\d\d? ?h(?:rs?)? \d\d? ?m(?:ins?)?"),
        ("time", ":", r"(?:\d\d?:\d\d ?(?i:[ap]\.?m\.?)?(?: ?[-–] ?)?){1,2}"),
        ("phone", "(-.", r"(?:\+\d{1,3} )?(?:\(\d{2,4}\) ?|0?\d{2,3}[-.])\d{3,4}[-. ]\d{4}"),
        ("email", "@", r"[\w.+-]+@[\w-]+\.[\w.]+"),
        ("rating", "★☆.,Rr", r"[★☆]{3,5}|\d[.,]\d|(?i:rated) \d.*"),
        ("location", ",-", r"[A-Z][\w .'-]{2,30}(?:,| -) [A-Z]{2}(?: \d{5})?"),
        ("location", _DIGITS, r"\d{5} [A-ZÄÖÜ][^\W\d]{2}.{0,40}"),
        ("address", _DIGITS, r"[^\d,]{2,30}(?i:straße|strasse|str\.|weg|platz|allee|straat) \d.*"),
        ("address", _DIGITS, r"\d+,? (?i:rue|avenue|boulevard) .*|(?:Calle|Rua|Via|Av\.) .*\d.*"),
        ("address", _DIGITS, rf"\d+\w? [\w .'-]+ {_STREET}\b.*"),
        (
            "address",
            "市区町村",
            r".{2,3}[都道府県].{1,6}[市区町村].*|.{1,6}[市区町村].{1,12}丁目.*",
        ),
        ("id", _DIGITS, r"\d{6,}|[A-Z][a-z]{1,3}\.? ?\d+[/-]\d{3,}"),
        (
            "id",
            _DIGITS,
            r"(?=.*\d\d)(?!\d+[a-zA-Z]*$)(?![\d.,]+$)"
            r"[A-Za-z]{0,8}[A-Z\d]*(?:[-/:.]?\d|[-/][A-Z])[-/.A-Z\d]{3,}",
        ),
    )
]
# A text of only words has none of those forms.
_TELLING = frozenset(_DIGITS + "/@★☆著作.,-市区町村")
_LONGEST = 200


def form_of(text: str) -> str | None:
    """The name of the column that such a text belongs in, if its form shows that."""
    kind = kind_of_value(text)
    if kind in NAME_OF_KIND:
        return NAME_OF_KIND[kind]
    return measure_of(unit_of(text)) or written_form(text) or listed_value(text)


@lru_cache(512)
def written_form(text: str) -> str | None:
    text = text[:_LONGEST]
    characters = set(text)
    if characters.isdisjoint(_TELLING):
        return None
    for name, needed, form in _FORMS:
        if not characters.isdisjoint(needed) and form.fullmatch(text):
            return name
    return None


def listed_value(text: str) -> str | None:
    """`format` for "Paperback", `stock` for "Sold out!", and `location` for "Lyon, France"."""
    known, folded = listed("value of "), fold(text).strip("!")
    if "," in folded and known.get(folded.rpartition(", ")[2]) == "country":
        return "location"
    return known.get(folded)


def measure_of(unit: str) -> str | None:
    """`comments` for the unit of "12 comments", and `area` for that of "54 m²"."""
    known = listed("unit for ")
    return known.get(unit) or known.get(unit.partition("(")[0].partition(" ")[0])


def opening_label(text: str) -> str | None:
    """The label that leads up to a figure with no colon, as in "Size 18K"."""
    words = text.split()
    for count in (1, 2):
        label, rest = " ".join(words[:count]), " ".join(words[count:])
        if any(map(str.isdigit, rest)) and meaning_of(label) is not None:
            return label
    return None
