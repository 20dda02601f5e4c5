"""Dates as forms want them: in a stated layout, or by Japanese era."""

import re
from datetime import date

from tsurube.forms.lexicon import words_meaning
from tsurube.words import bare, fold

# The first day of each era, latest first.
ERAS = {
    "令和": date(2019, 5, 1),
    "平成": date(1989, 1, 8),
    "昭和": date(1926, 12, 25),
    "大正": date(1912, 7, 30),
    "明治": date(1868, 1, 25),
}
_YEAR, _DAY = "yyyy|aaaa|jjjj|yy|aa", "dd|tt|jj|gg"
_LAYOUT = (
    rf"(?<![a-z])(?:(?:{_YEAR})([-/.]?)mm\1(?:{_DAY})"
    rf"|(?:mm([-/.]?)(?:{_DAY})\2|(?:{_DAY})([-/.]?)mm\3)(?:{_YEAR}))(?![a-z])"
)
_SAMPLE = r"(?<![\d/-])(?<!\d\.)(?:\d{8}|\d{1,4}[-/.]\d\d?[-/.]\d{1,4})(?!\d)"
# Dates with nothing between their parts. Only a day after the 12th tells itself from a month.
_RUNS = {
    "yyyymmdd": r"(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d",
    "ddmmyyyy": r"(1[3-9]|2\d|3[01])(0[1-9]|1[0-2])(19|20)\d\d",
    "mmddyyyy": r"(0[1-9]|1[0-2])(1[3-9]|2\d|3[01])(19|20)\d\d",
}


def stated_layout(hint: str) -> str | None:
    """The layout that a hint such as `TT.MM.JJJJ` asks for, spelt with y, m and d."""
    if not ("mm" in hint or "MM" in hint or "ＭＭ" in hint or "ｍｍ" in hint):
        return None
    if not (found := re.search(_LAYOUT, fold(hint))):
        return None
    return re.sub(_DAY, "dd", found[0].replace("jjjj", "yyyy").replace("a", "y"))


def layout_of(sample: str) -> str | None:
    """The layout of a date that a box holds, if it can be told: 22/06/2019 is day first."""
    if not sample[:1].isdigit():
        return None
    found = re.fullmatch(r"(\d\d?)([-/.])(\d\d?)\2(?:19|20)\d\d", sample)
    if found and (found[2] == "." or int(found[1]) > 12 >= int(found[3])):
        return found[2].join(("dd", "mm", "yyyy"))
    if found and int(found[3]) > 12 >= int(found[1]):
        return found[2].join(("mm", "dd", "yyyy"))
    found = re.fullmatch(r"(?:19|20)\d\d([-/.])[01]\d\1[0-3]\d", sample)
    return found[1].join(("yyyy", "mm", "dd")) if found else None


def layout_by_example(hint: str, is_about_dates: bool) -> str | None:
    """The layout of the dates in a hint such as "e.g. 31/01/2020", if they agree on one.

    Eight digits may as well be a reference number, and a box for any words may suggest a date among
    other things. So these count only in a box that is known to be for dates.
    """
    text = fold(hint)
    samples = re.findall(_SAMPLE, text)
    layouts = {layout_of(re.sub(r"(?<!\d)(\d)(?!\d)", r"0\1", sample)) for sample in samples}
    rest = re.sub(_SAMPLE, " ", text)
    for start, end in reversed(words_meaning("hint").spans(rest)):
        rest = rest[:start] + rest[end:]
    if is_about_dates:
        layouts |= {name for name, run in _RUNS.items() for s in samples if re.fullmatch(run, s)}
    elif bare(rest):
        return None
    layouts.discard(None)
    return layouts.pop() if len(layouts) == 1 else None


def in_layout(day: date, layout: str) -> str:
    year = f"{day.year:04}"
    written = layout.replace("yyyy", year).replace("yy", year[2:])
    return written.replace("mm", f"{day.month:02}").replace("dd", f"{day.day:02}")


def in_era(day: date) -> tuple[str, int]:
    """The era of a day and its year in that era. Earlier days have no era."""
    era = next((era for era, start in ERAS.items() if day >= start), "")
    return era, day.year - ERAS[era].year + 1 if era else day.year


def month_named(folded: str) -> int:
    """The month that a word of any language names, or 0."""
    from tsurube.values import month_names  # Slow to import, seldom needed.

    return month_names().get(folded.rstrip("."), 0)
