"""Copy from the Unicode CLDR, through Babel, what values are read by: python training/cldr.py

Babel takes 30 ms to load its first locale, and a page may name its months in any of a hundred.
So the few facts that are needed are kept as JSON in `values/cldr/`, which loads in about 1 ms.
"""

import json
import re
from collections import defaultdict
from datetime import date
from pathlib import Path

from babel import Locale, localedata
from babel.core import get_global
from babel.numbers import get_currency_precision, get_territory_currencies

from tsurube.html import fold

FOLDER = Path(__file__).parents[1] / "src/tsurube/values/cldr"
# The languages with a web of their own. Each further one adds words that clash with these.
LANGUAGES = """af ar az be bg bn bs ca cs cy da de el en es et eu fa fi fil fr ga gl gu he hi hr hu
    hy id is it ja ka kk kn ko lt lv mk ml mn mr ms nb ne nl nn no pa pl pt ro ru si sk sl sq sr sv
    sw ta te th tr uk ur uz vi zh"""
# Fixed, so that the tables are the same whenever they are made from one version of Babel.
TODAY = date(2026, 7, 1)


def locales():
    # Shortest first, so that en_US comes before en_Dsrt_US.
    names = sorted(localedata.locale_identifiers(), key=lambda name: (len(name), name))
    return [Locale.parse(name) for name in names if name.split("_")[0] in LANGUAGES.split()]


def word(text):
    return fold(re.sub("[\u200e\u200f\u061c]", "", text)).strip(". ")


def calendar(all_locales):
    """Each month name's number by language, and the words that stand beside a date."""
    months, remarks = defaultdict(dict), set()
    for locale in all_locales:
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                for number, name in locale.months[context][width].items():
                    # "de març" is matched as the word after "de"; 3月 is read as a number.
                    name = re.sub("^(de |d’)", "", word(name))
                    if len(name) > 2 and not re.search(r"\d", name):
                        months[name][locale.language] = number
                remarks.update(map(word, locale.days[context][width].values()))
                remarks.update(map(word, locale.day_periods[context][width].values()))
        patterns = [*locale.datetime_formats.values(), locale.date_formats["long"].pattern]
        remarks.update(word(w) for pattern in patterns for w in re.findall("'(.+?)'", str(pattern)))
    # Most names mean one month in every language, and are saved as just its number.
    shortened = {
        name: by_language if len(set(by_language.values())) > 1 else min(by_language.values())
        for name, by_language in months.items()
    }
    return {"months": shortened, "remarks": sorted(remarks - {""})}


def own_currency(territory):
    return next(iter(get_territory_currencies(territory, TODAY)), None)


def money(all_locales):
    """The currencies that each sign stands for at home, and the words of magnitude."""
    signs, magnitudes = defaultdict(set), defaultdict(set)
    in_use = set(filter(None, map(own_currency, get_global("territory_currencies"))))
    for locale in all_locales:
        if code := locale.territory and own_currency(locale.territory):
            signs[word(locale.currency_symbols.get(code, code))].add(code)
        for by_plural in locale.compact_decimal_formats.values():
            for patterns in by_plural.values():
                for size, pattern in patterns.items():
                    zeros = pattern.pattern.count("0")
                    name = word(pattern.pattern.replace("0", "").replace("'", ""))
                    if name and zeros and ";" not in name:
                        magnitudes[name].add(len(size) - zeros)
    for code in in_use:
        signs[word(Locale("en").currency_symbols.get(code, code))].add(code)
    codes = {code.lower() for code in in_use}
    return {
        "signs": {sign: sorted(some) for sign, some in signs.items() if sign and sign not in codes},
        "decimals": {code: get_currency_precision(code) for code in in_use},
        "names": {fold(Locale("en").currencies[code]): code for code in in_use},
        "magnitudes": {n: min(found) if len(found) == 1 else 0 for n, found in magnitudes.items()},
    }


def regions(all_locales):
    """Each locale's decimal mark and order of dates, and each territory's language and currency."""
    habits = {}
    for locale in all_locales:
        order = "".join(
            dict.fromkeys(re.findall("[dmy]", locale.date_formats["short"].pattern.lower()))
        )
        name = "-".join(filter(None, (locale.language, locale.territory)))
        habits.setdefault(name, [locale.number_symbols["latn"]["decimal"], order])
    likely = get_global("likely_subtags")
    territories = {
        territory: [likely.get(f"und_{territory}", "en").split("_")[0], own_currency(territory)]
        for territory in get_global("territory_currencies")
        if own_currency(territory)
    }
    homes = {name: likely[name].split("_")[-1] for name in LANGUAGES.split()}
    return {"habits": habits, "territories": territories, "homes": homes}


if __name__ == "__main__":
    loaded = locales()
    for table in (calendar, money, regions):
        text = json.dumps(table(loaded), ensure_ascii=False, sort_keys=True, separators=(",", ":"))
        (FOLDER / f"{table.__name__}.json").write_text(text + "\n", encoding="utf-8")
