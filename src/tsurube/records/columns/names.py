"""Give each column the name that a person would choose, from the best that the page offers."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from enum import IntEnum

from tsurube.html import Element, Node
from tsurube.records.columns.aligning import Column
from tsurube.records.columns.markup_names import icon_meaning, is_vague, listed, markup_meaning
from tsurube.rules.kinds import WORDY
from tsurube.rules.labels import LONGEST_LABEL, clean_label, meaning_of
from tsurube.rules.parts import Part
from tsurube.rules.rule import OLD_PRICE, PRICE, TITLE
from tsurube.rules.selectors import previous
from tsurube.rules.texts import full_date
from tsurube.values import Amounts, name_amounts, reads_as_price
from tsurube.words import fold, name_words, squeeze, vocabulary

_NAME_OF_KIND = {"money": PRICE, "date": "date", "year": "year"}
_PATTERNS = {
    "isbn": re.compile(r"(?:ISBN\S* ?)?(?:97[89]-?\d[\d-]{8,12}\d|\d-[\d-]{9}-[\dX])"),
    "link": re.compile(
        r"(?:https?://|www\.|/)\S+(?: ?[›>] .*)?|[a-z\d.-]+\.[a-z]{2,4}(?:/\S*| ?[›>] .*)"
    ),
    "size": re.compile(r"[\d.,]+ ?(?:[kKMG]i?B?|[bB]ytes)"),
    "author": re.compile(r".{2,30}[ /／(（\[【]\s?(?:著|編著|作|共著)[)）\]】]?|.{2,12}[^名]著"),
    "discount": re.compile(r"(?i)(?:[-−]|save) ?\d\d? ?%\W?"),
    "score": re.compile(r"\d{1,3}(?:\.\d+)? ?%"),
    "date": re.compile(r"\d\d?([./])\d\d?\1\d\d(?:,? \d.*)?|[A-Z][a-z]{2,8} (?:19|20)\d\d"),
    "time": re.compile(r"(?i)\d\d?:\d\d ?(?:[ap]\.?m\.?)(?: ?[-–] ?\d\d?:\d\d ?[ap]\.?m\.?)?"),
    "phone": re.compile(r"(?:\+\d{1,3} )?(?:\(\d{2,4}\) ?|0?\d{2,3}[-.])\d{3,4}[-. ]\d{4}"),
    "email": re.compile(r"[\w.+-]+@[\w-]+\.[\w.]+"),
    "rating": re.compile(r"[★☆]{3,5}|\d[.,]\d|(?i:rated )\d.*"),
    "location": re.compile(r"[A-Z][\w .'-]{2,30}, [A-Z]{2}(?: \d{5})?"),
    "address": re.compile(
        r"\d+\w? [\w .'-]+ (?:St|Street|Ave|Avenue|Rd|Road|Blvd|Dr|Drive|Ln|Way)\b.*|"
        r".{2,3}[都道府県].{1,6}[市区町村].*"
    ),
}
_QUANTITY = re.compile(r"\d[\d.,]*[km]?\+? ?(\D.{0,18})")
_DATE_LIKE = re.compile(r"\d")
_SHORTEST_DESCRIPTION = 25
_DOCUMENTS = (".pdf", ".doc", ".docx", ".xls", ".xlsx", ".csv", ".zip", ".epub", ".rtf")
_SAMPLE = 6
# What these mean is shown with digits: a "Sale!" badge in the box of the price is not the price.
_NUMERIC = frozenset(
    """price year date isbn phone time views replies comments reviews likes votes downloads rank
    bedrooms bathrooms rooms mileage quantity postcode distance duration score""".split()  # noqa: SIM905
)


# Several columns with one of these names are so many parts of one value.
_GATHERING = (
    "description",
    "tags",
    "features",
    "badge",
    "address",
    "subject",
    "category",
    "shipping",
)


class Basis(IntEnum):
    """Where a name comes from. The surer one gets a name that two columns want."""

    NONE, CLASS_AROUND, VALUES, CLASS, LABEL, OLD_VALUES = range(6)


Offer = tuple[Basis, str]


def column_name(label: str) -> str:
    """A label's lower-case English name if its meaning is known, else the label less its colon."""
    return meaning_of(label) or clean_label(label)


def offers_for(columns: list[Column], known: Sequence[Mapping[str, str]]) -> dict[Column, Offer]:
    """The name that each column would like. `known` are records from before a redesign."""
    old_names = {fold(value): name for fields in known for name, value in fields.items()}
    offers = {column: _offer(column, old_names) for column in columns}
    if all(name != PRICE for _, name in offers.values()):
        # The only amount is the price, whatever words lead up to it: "from", "a partir de".
        labelled = (c for c in columns if c.label and c.kind == "money" and not meaning_of(c.label))
        if (first := next(labelled, None)) and first.label.lower() in vocabulary("columns")[
            "price lead"
        ]:
            offers[first] = Basis.LABEL, PRICE
    amounts = [
        c for c, (basis, name) in offers.items() if name == PRICE and basis < Basis.OLD_VALUES
    ]
    if len(amounts) > 1 or (amounts and amounts[0].kind == "money"):
        for column, role in zip(amounts, name_amounts(list(map(_amounts, amounts))), strict=True):
            offers[column] = offers[column][0], role
    return offers


def _amounts(column: Column) -> Amounts:
    place = column.place
    is_before_an_arrow = column.field.position == 1 and column.field.split in (("→",), ("⇒",))
    return Amounts(
        {number: part.text for number, part in column.values.items()},
        OLD_PRICE if is_before_an_arrow else column.label or column.header,
        " ".join(name_words(place.names[0])) if place.names else "",
        place.struck,
        place.former,
    )


def _offer(column: Column, old_names: Mapping[str, str]) -> Offer:
    place, texts = column.looks, column.texts[:_SAMPLE]
    if old := _old_name(column, old_names):
        return Basis.OLD_VALUES, old
    if column.meaning:
        return Basis.LABEL, column.meaning
    if column.label and not (meaning_of(column.label) == "author" and column.kind == "money"):
        is_lead_in = column.label.lower() in vocabulary("records")["lead in"]
        if not is_lead_in or meaning_of(column.label):
            return Basis.LABEL, column_name(column.label)
    if column.header and not column.cell:
        return Basis.LABEL, column_name(column.header)
    own = _suiting(markup_meaning(place.names[:1]), column)
    by_values = _name_of_values(column, texts)
    if own and not (by_values and (is_vague(own) or (own, by_values) == ("rating", "reviews"))):
        is_own = place.own_names or place.parent is None or _is_alone_in(column, place.names[0])
        return Basis.CLASS if is_own else Basis.CLASS_AROUND, own
    if by_values and by_values != "description":
        return Basis.VALUES, by_values
    if beside := _caption(column) or _suiting(_icon(column), column):
        return Basis.VALUES, beside
    around = _suiting(markup_meaning(place.names[1:2]), column)
    if around and (not is_vague(around) or _is_alone_in(column, place.names[1])):
        return Basis.CLASS_AROUND, around
    if by_values:
        return Basis.VALUES, by_values
    return Basis.NONE, "number" if column.kind == "number" else "text"


def _is_alone_in(column: Column, names: str) -> bool:
    """Whether a column's value is most of the text in the element that has some classes."""
    place, part = column.looks, next(iter(column.values.values()))
    element: Node | None = part.element
    while place.own_names != names and place.parent and element:
        place, element = place.parent, element.parent
    return element is not None and len(part.text) * 2 > len(squeeze(element.text))


def _caption(column: Column) -> str | None:
    """The words that every record has just before a value, or in its tooltip, if they are few."""
    parts = list(column.values.values())[:4]
    for attribute in ("data-label", "data-title", "data-th", "title", "aria-label"):
        said = {part.element.attr(attribute) for part in parts}
        caption = said.pop()
        is_constant = not said and (len(set(column.texts)) > 1 or attribute.startswith("data-"))
        if is_constant and caption and _is_a_name(caption) and caption not in column.texts:
            return column_name(caption)
    if len(set(column.texts)) < 2 or column.field.position > 1 or column.kind == "prose":
        return None
    captions = {_partner(part) for part in parts}
    caption = captions.pop() if len(captions) == 1 else ""
    is_stock = fold(caption) in vocabulary("records")["in stock"]
    return column_name(caption) if _is_a_name(caption) and not is_stock else None


def _is_a_name(text: str) -> bool:
    is_short = 1 < len(text) <= LONGEST_LABEL and text.count(" ") < 3
    return is_short and text[0].isalpha() and not any(map(str.isdigit, text))


def _partner(part: Part) -> str:
    """The text before a value, if the two are alone in their element."""
    nodes: Sequence[Node] = part.line or (part.element,)
    for _ in range(2):
        parent = nodes[0].parent
        others = [
            n for n in (parent.children if parent else ()) if n not in nodes and n.text.strip()
        ]
        if len(others) == 1 and others[0] in nodes[0].previous_siblings:
            is_link = type(others[0]) is Element and others[0].matches("a, button, :has(a)")
            return "" if is_link else clean_label(others[0].text)
        if others or parent is None:
            break
        nodes = (parent,)
    return ""


def _icon(column: Column) -> str | None:
    """What the icon in or just before a value says that it is."""
    part = next(iter(column.values.values()))
    element = part.element
    if column.field.position > 1 or column.kind == "prose":
        return None
    for holder in (element, previous(element)):
        if holder is None or (holder != element and holder.text.strip()):
            continue
        for icon in [holder, *holder.select("i, svg, use, img, span:empty")[:3]][
            holder == element :
        ]:
            said = " ".join(filter(None, map(icon.attr, ("class", "href", "xlink:href", "alt"))))
            if meaning := icon_meaning(said):
                return meaning
    return None


def _suiting(meaning: str | None, column: Column) -> str | None:
    """What a class says, if the values bear it out."""
    kind = column.kind
    if meaning in (None, TITLE):
        return None
    if meaning in ("date", "time") and kind in ("year", "date"):
        return kind
    if meaning in ("date", "time") and _is_a_date(column):
        return "date"
    if meaning == PRICE:
        are_prices = 2 * sum(map(reads_as_price, column.texts[:3])) > len(column.texts[:3])
        return meaning if are_prices and kind not in ("date", "prose") else None
    if meaning == "link":
        return (
            meaning if all("." in text and len(text.split()) < 4 for text in column.texts) else None
        )
    if meaning == "date" and kind == "words" and not _DATE_LIKE.search(column.texts[0]):
        return None
    if meaning == "rating" and all(
        text.startswith("(") or (text.isdecimal() and int(text[:9]) > 10) for text in column.texts
    ):
        return "reviews"
    if meaning == "description" and max(map(len, column.texts)) < _SHORTEST_DESCRIPTION:
        return meaning if column.looks.own_names else None
    if meaning in _NUMERIC:
        has_digits = 2 * sum(any(map(str.isdigit, text)) for text in column.texts) > len(
            column.texts
        )
        return meaning if has_digits and kind not in ("money", "prose") else None
    if kind == "money":
        return (
            meaning
            if meaning in ("salary", "shipping", "deposit", "fee", "discount", "rent")
            else None
        )
    if kind == "date":
        return meaning if meaning in ("updated", "created", "deadline") else None
    if kind == "prose" and meaning in ("author", "type", "badge", "rating", "status", "size", "id"):
        return None
    return meaning


def _old_name(column: Column, old_names: Mapping[str, str]) -> str | None:
    """The name of the field that held a fair share of these values before a redesign."""
    if not old_names:
        return None
    votes = Counter(old_names.get(fold(text)) for text in set(column.texts))
    old = max(votes, key=lambda name: votes[name] if name else 0)
    possible = min(votes.total(), Counter(old_names.values())[old or ""])
    return old if votes[old] * 4 >= possible else None


def _name_of_values(column: Column, texts: list[str]) -> str | None:
    kind = column.kind
    if kind in _NAME_OF_KIND:
        return _NAME_OF_KIND[kind]
    if kind != "prose":
        if _is_a_date(column):
            return "date"
        for name, pattern in _PATTERNS.items():
            if all(map(pattern.fullmatch, texts)):
                return name
        if all(fold(text) in vocabulary("records")["in stock"] for text in texts):
            return "stock"
        if told := _name_of_unit(texts) or _name_of_links(column):
            return told
    elif all(map(_PATTERNS["link"].fullmatch, texts)):
        return "link"
    return "description" if _is_a_description(column) else None


def _is_a_date(column: Column) -> bool:
    """Whether a column shows ages, such as "3 days ago", or has whole dates in its markup."""
    part = next(iter(column.values.values()))
    if column.looks.tag == "time":
        return True
    if len(part.text) > 30:
        return False
    ago = vocabulary("columns")["ago"]
    is_age = any(map(str.isdigit, "".join(column.texts))) and all(
        ago.find(fold(text)) for text in column.texts[:2]
    )
    has_digits = any(map(str.isdigit, part.text))
    return is_age or (has_digits and full_date(part.text, part.element) != part.text)


def _is_a_description(column: Column) -> bool:
    """Sentences are a description. So is an excerpt, however short this query has made it."""
    if column.kind == "prose":
        return True
    is_cut = sum(text.rstrip(" ])").endswith(("...", "…", "。")) for text in column.texts)
    longest = max(map(len, column.texts))
    return not column.looks.linked and (2 * is_cut > len(column.texts) or longest > 120)


def _name_of_unit(texts: list[str]) -> str | None:
    """`comments` for "12 comments", and `area` for "54 m²"."""
    units = [match[1] for text in texts if (match := _QUANTITY.fullmatch(fold(text).strip("()")))]
    if 2 * len(units) <= len(texts):
        return None
    names = {listed("unit for ").get(unit) for unit in units}
    if len(names) == 1 and None not in names:
        return names.pop()
    plural = max(units, key=len)
    is_noun = plural.isascii() and plural.isalpha() and len(plural) > 3
    return plural if is_noun and all(plural.startswith(unit[:-1]) for unit in units) else None


def is_document(href: str) -> bool:
    return href.partition("?")[0].lower().endswith(_DOCUMENTS)


def _name_of_links(column: Column) -> str | None:
    """`author` for links that lead to `/author/…` or `?user=…`."""
    if not column.looks.linked:
        return None
    names: set[str | None] = set()
    for part in list(column.values.values())[:3]:
        link = part.element.closest("a[href]") or part.element.select_one("a[href]")
        href = (link.attr("href") or "") if link else ""
        steps = re.findall(
            r"(?<=[/?&])([a-z]+)(?=/[^/]|=|\.php)|^([a-z]+)(?=/|\.php)", href.lower()
        )
        meanings = (listed("link for ").get(one or other) for one, other in steps)
        names.add("document" if is_document(href) else next(filter(None, meanings), None))
    return names.pop() if len(names) == 1 else None


def settle_names(offers: dict[Column, Offer], title: Column | None) -> None:
    """Name each column. One field in two markups has one name, and other namesakes are numbered."""
    holders: dict[str, list[Column]] = {TITLE: [title]} if title else {}
    if title:
        title.name = title.role = TITLE
    fullest = max((len(column.values) for column in offers), default=0)

    def turn(column: Column) -> tuple[bool, int]:
        is_sparse = len(column.values) * 2 < fullest
        basis = offers[column][0]
        return is_sparse and basis < Basis.OLD_VALUES, 0 if offers[column][
            1
        ] == PRICE and basis < Basis.LABEL else -basis

    for column in sorted(offers, key=turn):
        basis, wanted = offers[column]
        if column.name:
            holders.setdefault(column.name, []).append(column)
            continue
        number, name = 1, wanted
        while not all(_may_share(column, other, basis) for other in holders.get(name, ())):
            name = f"{wanted} {(number := number + 1)}"
        holders.setdefault(name, []).append(column)
        column.name = name
        is_common = basis > Basis.NONE and (basis != Basis.LABEL or _is_common(wanted))
        column.role = wanted if number == 1 and is_common and basis != Basis.OLD_VALUES else ""


def _is_common(name: str) -> bool:
    return meaning_of(name) == name or name.endswith(PRICE) or name in ("shipping", "saving")


def _may_share(column: Column, other: Column, basis: Basis) -> bool:
    """Parts of one headed cell share its name, and so do columns that no record has both of."""
    if other.role == TITLE:
        return False
    if column.cell and column.cell is other.cell and column.name == "" and column.kind in WORDY:
        return True
    if not column.values.keys().isdisjoint(other.values):
        if other.name in _GATHERING and not column.header:
            return True
        same_label = column.label and column.label == other.label and other.role != PRICE
        return bool(same_label) and column.header == other.header
    if column.header and other.header and column.field.column != other.field.column:
        return column.header == other.header
    return basis > Basis.NONE or are_variants(column, other)


def are_variants(one: Column, other: Column) -> bool:
    """Whether two columns stand in one place, but for a link, emphasis or a wrapper."""
    if one.label or other.label or one.field.column != other.field.column:
        return False
    return _bare_path(one) == _bare_path(other) and one.field.position == other.field.position


def _bare_path(column: Column) -> list[str]:
    steps, place = [], column.place
    while place.parent:
        if place.block or (place.tag != "a" and markup_meaning((place.own_names,))):
            steps.append(place.step)
        place = place.parent
    return steps
