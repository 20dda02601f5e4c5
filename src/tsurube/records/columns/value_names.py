"""What a column's own values say that it holds: their kind, their form, their unit, their links."""

import re
from os.path import commonprefix

from tsurube.patterns import pattern
from tsurube.records.columns.aligning import Column
from tsurube.records.columns.markup_names import listed
from tsurube.rules.labels import meaning_of
from tsurube.rules.rule import PRICE
from tsurube.rules.texts import full_date
from tsurube.words import field_meaning, fold, text_words, vocabulary

_NAME_OF_KIND = {"money": PRICE, "date": "date", "year": "year"}
# Each group is named for the column whose values have that form. The first that fits wins.
_FORMS = r"""
    (?P<isbn>     (?:ISBN\S*\ ?)? (?:97[89]-?\d[\d-]{8,12}\d | \d-[\d-]{9}-[\dX]) )
  | (?P<link>     \(? (?:(?:https?://|www\.|/)\S+ | [a-z\d.-]+\.[a-z]{2,4}(?:/\S*|\)))
                  (?:\ ?[›>].*|\ \S+)? )
  | (?P<size>     [\d.,]+\ ?(?:[kKMG]i?B?|[bB]ytes) )
  | (?P<author>   .{2,30}[\ /／(（\[【]\s?(?:著|編著|作|共著)[)）\]】]? | .{2,12}[^名]著 )
  | (?P<discount> (?i:[-−]|save)\ ?\d\d?\ ?%\W? )
  | (?P<reviews>  \(\d[\d,.]{0,2}\) )
  | (?P<score>    \d{1,3}(?:\.\d+)?\ ?% )
  | (?P<date>     \d\d?[./]\d\d?[./]\d\d(?:,?\ \d.*)? | [A-Z][a-z]{2,8}\ (?:19|20)\d\d
                  | \d\d?(?:d|h|w|mo|y) )
  | (?P<time>     (?:\d\d?:\d\d\ ?(?i:[ap]\.?m\.?)(?:\ ?[-–]\ ?)?){1,2} )
  | (?P<phone>    (?:\+\d{1,3}\ )? (?:\(\d{2,4}\)\ ?|0?\d{2,3}[-.]) \d{3,4}[-.\ ]\d{4} )
  | (?P<email>    [\w.+-]+@[\w-]+\.[\w.]+ )
  | (?P<rating>   [★☆]{3,5} | \d[.,]\d | (?i:rated)\ \d.* )
  | (?P<location> [A-Z][\w\ .'-]{2,30},\ [A-Z]{2}(?:\ \d{5})? | \d{5}\ [A-ZÄÖÜ][^\W\d]{2}.{0,40} )
  | (?P<address>  \d+\w?\ [\w\ .'-]+\ (?:St|Street|Ave|Avenue|Rd|Road|Blvd|Dr|Drive|Ln|Way)\b.*
                  | .{2,3}[都道府県].{1,6}[市区町村].* | .{1,6}[市区町村].{1,12}丁目.* )
  | (?P<id>       \d{6,} | (?=.*\d\d)(?!\d+[a-zA-Z]*$)(?![\d.,]+$)
                  [A-Za-z]{0,8}[A-Z\d]*(?:[-/:.]?\d|[-/][A-Z])[-/.A-Z\d]{3,} )
"""
_QUANTITY = pattern(r"\d[\d.,]*[km]?\+? ?(\D.{0,24})")
_NUMBER = pattern(r"\d+(?:[.,]\d+)*")
_STEPS = pattern(r"(?:(?<=[/?&])|^)([a-z]+)(?=/[^/]|=|\.php)")
_DOCUMENTS = (".pdf", ".doc", ".docx", ".xls", ".xlsx", ".csv", ".zip", ".epub", ".rtf")
_LONGEST_AGE = 30
_LONGEST_FORM = 200
_SURELY_PROSE = 120
_SAMPLE = 6


def name_of_values(column: Column) -> str | None:
    """The name that a column's values call for, if they call for one."""
    kind, texts = column.kind, column.texts[:_SAMPLE]
    if kind in _NAME_OF_KIND:
        return _NAME_OF_KIND[kind]
    if kind == "prose":
        return "link" if texts[0].startswith(("http", "www.")) and _form(texts) else "description"
    if is_a_date(column):
        return "date"
    if kind == "number" and len(set(texts)) == len(texts) > 2 and _are_serial(texts):
        return "id"
    if name := _form(texts) or _listed_value(texts) or _unit(texts) or _target(column):
        return name
    # An excerpt is a description, however short this query has made it.
    cut = sum(text.rstrip(" ])").endswith(("...", "…", "。")) for text in texts)
    is_prose = 2 * cut > len(texts) or max(map(len, column.texts)) > _SURELY_PROSE
    return "description" if is_prose and not column.looks.linked else _opening(texts)


def is_a_date(column: Column) -> bool:
    """Whether a column shows ages, such as "3 days ago", or has whole dates in its markup."""
    part = next(iter(column.values.values()))
    if column.looks.tag == "time" or part.element.attr("datetime"):
        return True
    if len(part.text) > _LONGEST_AGE or not any(map(str.isdigit, "".join(column.texts[:3]))):
        return False
    ago = vocabulary("columns")["ago"]
    is_age = all(ago.find(fold(text)) for text in column.texts[:2])
    return is_age or full_date(part.text, part.element) != part.text


def _are_serial(texts: list[str]) -> bool:
    """Counts and amounts vary in length, and the numbers of a catalogue don't."""
    return all(map(str.isdecimal, texts)) and len(set(map(len, texts))) == 1 and len(texts[0]) > 4


def is_document(href: str) -> bool:
    return href.partition("?")[0].lower().endswith(_DOCUMENTS)


def _form(texts: list[str]) -> str | None:
    """The form that all the texts have, or all but one of several."""
    names = []
    for text in texts:
        match = re.fullmatch(_FORMS, text[:_LONGEST_FORM], re.VERBOSE)
        names.append(match.lastgroup if match else None)
        if names.count(None) > (len(texts) > 3):
            return None
    best = max(names, key=names.count)
    if best == "id" and len(set(texts)) < len(texts):
        return None
    return best if names.count(best) >= len(texts) - (len(texts) > 3) else None


def _listed_value(texts: list[str]) -> str | None:
    """`format` for "Paperback", and `stock` for "Sold out"."""
    names = [listed("value of ").get(fold(text).strip("!")) for text in set(texts)]
    best = max(names, key=lambda name: names.count(name) if name else 0)
    return best if 2 * names.count(best) >= len(names) else None


def _unit(texts: list[str]) -> str | None:
    """`comments` for "12 comments", and `area` for "54 m²"."""
    units = [match[1] for text in texts if (match := _QUANTITY.fullmatch(fold(text).strip("()")))]
    if 2 * len(units) <= len(texts):
        return None
    known = listed("unit for ")
    names = {known.get(unit) or known.get(unit.partition(" ")[0]) for unit in units}
    if len(names) == 1 and None not in names:
        return names.pop()
    plural = max(units, key=len)
    is_noun = plural.isalpha() and len(plural) > 3
    return plural if is_noun and all(plural.startswith(unit[:-1]) for unit in units) else None


def counted_word(texts: list[str]) -> str | None:
    """The longest word of texts that differ only in a number: "shops" for "in 74 shops"."""
    frames = {_NUMBER.sub(" ", fold(text)) for text in texts}
    if len(frames) > 1 or len(set(texts)) < 2 or len(words := text_words(frames.pop())) > 3:
        return None
    word = max(words, key=len, default="")
    return listed("unit for ").get(word, word) if len(word.encode()) > 4 else None


def _target(column: Column) -> str | None:
    """`author` for links that lead to `/author/…` or `?user=…`."""
    if not column.looks.linked or column.kind == "number":
        return None
    names: set[str | None] = set()
    for part in list(column.values.values())[:3]:
        link = part.element.closest("a[href]") or part.element.select_one("a[href]")
        href = (link.attr("href") or "") if link else ""
        meanings = map(listed("link for ").get, _STEPS.findall(href.lower()))
        names.add("document" if is_document(href) else next(filter(None, meanings), None))
    return names.pop() if len(names) == 1 else None


def _opening(texts: list[str]) -> str | None:
    """The meaning of the words that all the texts begin with, as in "Colour Black"."""
    words = commonprefix(texts).rpartition(" ")[0] if len(set(texts)) > 1 else ""  # noqa: RUF071
    return (meaning_of(words) or field_meaning(words)) if words else None
