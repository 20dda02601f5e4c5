"""What one text is, going by its form alone: a price, an ISBN, a phone number, "12 comments"."""

import re
from functools import lru_cache

from tsurube.patterns import pattern
from tsurube.records.columns.markup_names import listed
from tsurube.rules.kinds import kind_of_value, unit_of
from tsurube.rules.rule import PRICE
from tsurube.words import fold

NAME_OF_KIND = {"money": PRICE, "date": "date", "year": "year"}

# Each group is named for the column whose values have that form. The first that fits wins.
_FORMS = pattern(
    r"""
    (?P<isbn>     (?:ISBN\S*\ ?)? (?:97[89]-?\d[\d-]{8,12}\d | \d-[\d-]{9}-[\dX]) )
  | (?P<link>     \(? (?:(?:https?://|www\.|/)\S+ | [a-z\d.-]+\.[a-z]{2,4}(?:/\S*|\))
                  | [a-z\d.-]+\.(?:com|org|net|edu|gov|io|co\.[a-z]{2}))
                  (?:\ ?[›>].*|\ \S+)? )
  | (?P<size>     [\d.,]+\ ?(?:[kKMG]i?B?|[bB]ytes) )
  | (?P<author>   .{2,30}[\ /／(（\[【]\s?(?:著|編著|作|共著)[)）\]】]? | .{2,12}[^名]著 )
  | (?P<discount> (?i:[-−]|save(?:\ up\ to)?)\ ?\d\d?\ ?%\W? )
  | (?P<reviews>  \(\d[\d,.]{0,2}\) )
  | (?P<score>    \d{1,3}(?:\.\d+)?\ ?% )
  | (?P<date>     \d\d?[./]\d\d?[./]\d\d(?:,?\ \d.*)? | [A-Z][a-z]{2,8}\ (?:19|20)\d\d
                  | \d\d?(?:d|h|w|mo|y)
                  | (?:[A-Z][a-z]{2,8},?\ )?
                    (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?\ \d\d? )
  | (?P<time>     (?:\d\d?:\d\d\ ?(?i:[ap]\.?m\.?)(?:\ ?[-–]\ ?)?){1,2} )
  | (?P<phone>    (?:\+\d{1,3}\ )? (?:\(\d{2,4}\)\ ?|0?\d{2,3}[-.]) \d{3,4}[-.\ ]\d{4} )
  | (?P<email>    [\w.+-]+@[\w-]+\.[\w.]+ )
  | (?P<rating>   [★☆]{3,5} | \d[.,]\d | (?i:rated)\ \d.* )
  | (?P<location> [A-Z][\w\ .'-]{2,30},\ [A-Z]{2}(?:\ \d{5})? | \d{5}\ [A-ZÄÖÜ][^\W\d]{2}.{0,40} )
  | (?P<address>  \d+\w?\ [\w\ .'-]+\ (?:St|Street|Ave|Avenue|Rd|Road|Blvd|Dr|Drive|Ln|Way)\b.*
                  | .{2,3}[都道府県].{1,6}[市区町村].* | .{1,6}[市区町村].{1,12}丁目.* )
  | (?P<id>       \d{6,} | [A-Z][a-z]{1,3}\.?\ ?\d+[/-]\d{3,}
                  | (?=.*\d\d)(?!\d+[a-zA-Z]*$)(?![\d.,]+$)
                  [A-Za-z]{0,8}[A-Z\d]*(?:[-/:.]?\d|[-/][A-Z])[-/.A-Z\d]{3,} )
""",
    re.VERBOSE,
)
_LONGEST = 200
# Every form has one of these. Most texts have none, and then the long pattern is never compiled.
_TELLING = pattern(r"[\d/@★☆著作]|\.[a-z]{2}|, [A-Z]{2}|[都道府県]")


def form_of(text: str) -> str | None:
    """The name of the column that such a text belongs in, if its form shows that."""
    kind = kind_of_value(text)
    if kind in NAME_OF_KIND:
        return NAME_OF_KIND[kind]
    return measure_of(unit_of(text)) or written_form(text) or listed("value of ").get(fold(text))


@lru_cache(512)
def written_form(text: str) -> str | None:
    match = _TELLING.search(text) and _FORMS.fullmatch(text[:_LONGEST])
    return match.lastgroup if match else None


def measure_of(unit: str) -> str | None:
    """`comments` for the unit of "12 comments", and `area` for that of "54 m²"."""
    known = listed("unit for ")
    return known.get(unit) or known.get(unit.partition(" ")[0])
