"""What a page tells of how it writes values: its language, its currency and its order of dates."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Literal
from urllib.parse import urlsplit

from tsurube.html import Tree, fold
from tsurube.values import cldr
from tsurube.values.currencies import SHARED, meant_by
from tsurube.values.numerals import Mark
from tsurube.words import vocabulary

Order = Literal["dmy", "mdy", "ymd"]

# Countries' domains that are sold to the whole world, and so tell nothing.
_FOR_ANYONE = frozenset("ai am cc co fm gg im io is la ly me nu sh so st tk to tv vc ws".split())  # noqa: SIM905
_DOMAINS = {"uk": "GB", "gov": "US", "edu": "US", "mil": "US"}
_LANGUAGE = "html[lang], meta[http-equiv=content-language i], meta[property='og:locale']"
_CURRENCY = "[itemprop=priceCurrency], meta[property$='price:currency']"
_CURRENCY_IN_JSON = r'"priceCurrency"\s*:\s*"([A-Z]{3})"'
# Room for "prices are in" and the currency after it.
_STATEMENT_BYTES = 80
_DAY, _YEAR = "(?:dd?|tt|jj|gg|дд)", "(?:yy|aa|jj|гг|åå|rr)"
_ORDERS: dict[Order, str] = {
    "dmy": rf"\b{_DAY}([-/.])[mм]{{1,2}}\1{_YEAR}",
    "mdy": rf"\bmm?([-/.]){_DAY}\1{_YEAR}",
}
# The first digit stands before the lookbehind, which lets the engine skip to it.
_NUMERIC_DATE = r"([0-9](?<![\d/.-].)\d?)([-/])(\d\d?)\2(?:19|20)\d\d\b"


class Locale:
    """A page's clues, each looked for only when a value needs it. With no page there are none.

    `form_page` is the page on which the search was typed, whose boxes may say `dd/mm/yyyy`.
    """

    def __init__(self, page: Tree | None = None, form_page: Tree | None = None) -> None:
        self._pages = [tree for tree in (page, form_page) if tree]

    @cached_property
    def language(self) -> str | None:
        """As the page declares it, or else the language of its domain's country."""
        if declared := self._declared[0]:
            return declared
        return cldr.regions().territories[self._domain][0] if self._domain else None

    @cached_property
    def territory(self) -> str | None:
        # Templates come marked `en-US`, and few who use them elsewhere change that.
        if self._declared == ("en", "US"):
            return self._domain or "US"
        return self._declared[1] or self._domain

    @cached_property
    def decimal(self) -> Mark | None:
        """The decimal mark of the page's language, if all who write that language agree."""
        mark = self._habits[0]
        if self.language == "en":
            return "." if mark == "." else None
        if self.language == "es" and not self.territory:
            return None
        if not mark:
            return None
        return "," if mark == "," else "."

    @cached_property
    def usual_order(self) -> Order | None:
        """The order of day and month that is usual where the page is from."""
        if self.language == "en" and not self._is_regional_english():
            return None
        if self.language != "en" and self.territory == "US":
            return None
        return next((order for order in _ORDERS if order == self._habits[1]), None)

    @cached_property
    def shown_order(self) -> Order | None:
        """The order that a hint asks for, or else that other dates on the page show."""
        hints = fold(" ".join(self._hints()))
        asked = [order for order, pattern in _ORDERS.items() if re.search(pattern, hints)]
        if len(asked) == 1:
            return asked[0]
        pairs = [(int(a), int(b)) for a, _, b in re.findall(_NUMERIC_DATE, self._text)]
        day_first = any(12 < first <= 31 and second <= 12 for first, second in pairs)
        month_first = any(12 < second <= 31 and first <= 12 for first, second in pairs)
        if day_first == month_first:
            return None
        return "dmy" if day_first else "mdy"

    @cached_property
    def stated_currencies(self) -> frozenset[str]:
        """The currencies in the page's markup, or else in a line such as "All prices in CAD"."""
        codes = set()
        for page in self._pages[:1]:
            for element in page.document.select(_CURRENCY):
                codes.add((element.attr("content") or element.text).strip().upper())
            for script in page.document.select("script[type='application/ld+json']"):
                codes.update(re.findall(_CURRENCY_IN_JSON, script.text))
        return frozenset(codes & cldr.money().decimals.keys() or self._currencies_in_words())

    def currency_for(self, sign: str) -> str | None:
        """What a sign that several countries share means on this page. None if that is unclear."""
        if not self._pages:
            return SHARED[sign]
        possible = meant_by(sign)
        if stated := self.stated_currencies & possible:
            return min(stated) if len(stated) == 1 else None
        # Brazil writes R$ for its own money, and a bare $ only where the page has said so.
        if self.own_currency in possible - {"BRL"}:
            return self.own_currency
        if sign == "$" and self.language == "es" and not self.territory:
            return None
        if sign == "¥" and self.language in (None, "en") and _is_chinese(self._text):
            return "CNY"
        return SHARED[sign]

    @cached_property
    def own_currency(self) -> str | None:
        """The currency of the country that the page is from."""
        if not self.language:
            return None
        regions = cldr.regions()
        territory = self.territory or regions.homes.get(self.language, "")
        return regions.territories[territory][1] if territory in regions.territories else None

    @cached_property
    def _declared(self) -> tuple[str | None, str | None]:
        for page in self._pages:
            if element := page.document.select_one(_LANGUAGE):
                tag = (element.attr("lang") or element.attr("content") or "").strip()
                language, *rest = re.split("[-_]", tag.lower())
                territory = next((part.upper() for part in rest if len(part) == 2), None)
                if language.isalpha():
                    return language, "GB" if territory == "UK" else territory
        return None, None

    @cached_property
    def _domain(self) -> str | None:
        """The country of the page's top-level domain."""
        url = self._pages[0].url if self._pages else None
        *others, top = (urlsplit(url or "").hostname or "").split(".")
        if not top.isalpha() or (top in _FOR_ANYONE and others[-1:] not in (["com"], ["gov"])):
            return None
        territory = _DOMAINS.get(top, top.upper())
        return (
            territory if len(territory) == 2 and territory in cldr.regions().territories else None
        )

    @cached_property
    def _habits(self) -> tuple[str, str]:
        if not self.language:
            return "", ""
        habits = cldr.regions().habits
        return habits.get(f"{self.language}-{self.territory}") or habits.get(
            self.language, ("", "")
        )

    def _is_regional_english(self) -> bool:
        """Plain `en` is written both ways, and so is `en-US` under another country's domain."""
        known = f"en-{self.territory}" in cldr.regions().habits
        return known and self._declared[1] in (None, self.territory)

    @cached_property
    def _text(self) -> str:
        return " ".join(page.body.text for page in self._pages[:1])

    def _hints(self) -> Iterator[str]:
        """The texts of forms and headings. Scripts are left out: a date picker has every order."""
        for page in self._pages:
            for box in page.document.select("input:not([type=hidden i]):not([type=date i])"):
                for name in ("placeholder", "title", "value", "aria-label", "data-date-format"):
                    yield box.attr(name) or ""
            for element in page.document.select("form, form :not(script, style), th"):
                yield from (getattr(child, "data", " ") for child in element.children)

    def _currencies_in_words(self) -> set[str]:
        codes: set[str] = set()
        known = cldr.money()
        for page in self._pages:
            for rest in _after_each(vocabulary("values")["prices are in"].words, page.body.text):
                after = fold(rest).replace("u.s.", "us")
                named = {code for name, code in known.names.items() if after.startswith(name)}
                first = re.match(r"\W*([a-z]{3})\b", after)
                codes |= named or ({first[1].upper()} - {"ALL", "TOP"} if first else set())
        return codes & known.decimals.keys()


def _after_each(phrases: Collection[str], text: str) -> Iterator[str]:
    """What follows some phrases in a page's text, which is too long to be split into words."""
    # Bytes are put in lower case several times as fast as a text that has one foreign letter.
    # Only ASCII letters are, so a phrase's first word must have no other capital on the page.
    data = text.encode(errors="replace").lower()
    for opening in {"".join(phrase.partition(" ")[:2]).encode() for phrase in phrases}:
        start = -1
        while (start := data.find(opening, start + 1)) >= 0:
            if data[start - 1 : start].isalpha():
                continue
            line = data[start : start + _STATEMENT_BYTES].decode(errors="ignore").lower()
            for phrase in filter(line.startswith, phrases):
                rest = line[len(phrase) :]
                if not (phrase[-1].isalpha() and rest[:1].isalpha()):
                    yield rest


def _is_chinese(text: str) -> bool:
    """Japanese prose of any length has kana in it."""
    return not re.search("[ぁ-ヺ]", text) and len(re.findall("[一-鿿]", text)) > 40
