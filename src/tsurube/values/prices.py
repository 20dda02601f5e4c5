"""Of the amounts in a text or a record, the price is the one that a buyer pays for the item.

Every other amount has a *role*, which the words beside it give: "was", "/oz", "ex VAT".
"""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from tsurube.html import fold
from tsurube.patterns import pattern
from tsurube.values.money import Price, amount_of, scan_prices
from tsurube.values.numerals import numerals_in, plain
from tsurube.words import vocabulary

PRICE, OLD_PRICE, BEFORE_TAX = "price", "old price", "price before tax"
# Each role, and whether its amount is above the price (1), below it (-1) or either (0).
_ROLES = {
    "saving": 0,
    "shipping": 0,
    "instalment": -1,
    "unit price": 0,
    BEFORE_TAX: -1,
    OLD_PRICE: 1,
}
# An amount with one of these roles is no price even where it stands alone.
_NEVER_THE_PRICE = ("saving", "shipping", "threshold")
_TIMES = pattern(r"\d ?[x×](?: de)? ?$")
_BREAK = pattern(r"[(\[+,;|、]|\bor\b| / | - ")
_IN_BRACKETS = pattern(r"\([^()]*\)")
# Numbers beside a price that are no part of it: "20% off", "/100 g", "per 2 nights", "pack of 6".
_OTHER_NUMBERS = pattern(r"\d[\d.,]* ?%|% ?\d+|(?:/|\b(?:per|pro|je|of) ) ?\d[\d.,]*")
_ARROWS = ("→", "⇒", "->", "=>", "➡")
_SAMPLE = 5
# A smaller share than this of the amount beside it is likelier a price for each unit, or a fee.
_DEEPEST_CUT = Decimal("0.25")

Scanned = tuple[int, int, Price]


def price_in(text: str, *, priced: bool, role: str | None = None) -> Price | None:
    """The price that a text states, if it states one and little else.

    In a `priced` column any words may surround it, and it needs no sign. In a column with a `role`,
    such as shipping, an amount with that role is the one that is wanted.
    """
    # In Japanese accounts a triangle is a minus sign, and elsewhere it shows a rise.
    if text.startswith(("▲", "△")):
        return None
    if text.endswith(")") and text.count("(") == 1 and (loss := _in_brackets(text, priced)):
        return loss
    amounts = list(scan_prices(text, priced=priced))
    if len(amounts) == 1 and amounts[0][:2] == (0, len(text)):
        return amounts[0][2]
    if not amounts:
        return _without_sign(text) if priced else None
    amounts = _with_ranges(text, amounts)
    edges = [0, *(edge for start, end, _ in amounts for edge in (start, end)), len(text)]
    gaps = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    rest = _OTHER_NUMBERS.sub(" ", _IN_BRACKETS.sub(" ", " ".join(gaps)))
    if len(amounts) == 1 and any(map(str.isdecimal, rest)):
        return None
    if not priced and not _only_remarks(rest):
        return None
    if len(amounts) > 1:
        return _paid([price for _, _, price in amounts], gaps)
    lead = role_in(gaps[0], _NEVER_THE_PRICE) or _is_rebate(gaps[1])
    return None if priced and lead and not role else amounts[0][2]


def is_free(text: str) -> bool:
    return fold(text).strip("!.*¡ ") in vocabulary("values")["free"]


def reads_as_price(text: str) -> bool:
    """Whether a text in the place of a price is one: an amount, a range or "Free"."""
    text = plain(text)
    return is_free(text) or any(scan_prices(text, priced=True)) or bool(_without_sign(text))


def qualifies_a_price(label: str) -> bool:
    """Whether a label says which price an amount is, as "Sale" and "List price" do."""
    known, folded = vocabulary("values"), fold(label)
    return bool(known["current price"].find(folded) or known[OLD_PRICE].find(folded))


def speaks_of_a_sale(text: str) -> bool:
    """Whether the words with an amount make it a reduced price. Those of "Wrap only $3" don't."""
    known, folded = vocabulary("values"), fold(text)
    if role_in(folded):
        return False
    if vocabulary("columns")["reduced"].find(folded):
        return True
    words = " ".join(re.findall(r"[^\W\d]+", folded))
    is_of_a_price = known["price column"].find(folded) or _only_remarks(words)
    return bool(known["current price"].find(folded) and is_of_a_price)


def role_in(words: str, roles: Sequence[str] = tuple(_ROLES)) -> str | None:
    """The role that some words give an amount beside them."""
    known, folded = vocabulary("values"), fold(words)
    if not folded:
        return None
    # "/ oz" and "per oz" are both looked up as "/oz".
    folded = re.sub(r"(?:/|\b(?:per|pro|par|por|je|le|al) ) ?[\d.,]* ?", " /", folded)
    for role in roles:
        if role == "shipping" and known["included"].find(folded):
            continue
        if known[role].find(folded) or (role == "instalment" and _TIMES.search(folded)):
            return role
    return None


def _paid(prices: list[Price], gaps: list[str]) -> Price | None:
    """The one of several amounts that has no other role. `gaps` are the texts around them."""
    if gaps[-2].strip() in _ARROWS:
        return prices[-1]
    said = _words_of_each(gaps)
    roles = [_role_of(before, after) for before, after in said]
    left = [price for price, role in zip(prices, roles, strict=True) if not role]
    if len(set(left)) > 1:
        known = vocabulary("values")
        left = [
            price
            for price, role, words in zip(prices, roles, map(" ".join, said), strict=True)
            if not role and (known["current price"].find(fold(words)) or _has_tax(words))
        ]
    return left[0] if len(set(left)) == 1 else None


def _has_tax(words: str) -> bool:
    return bool(vocabulary("values")["with tax"].find(fold(words)))


def _role_of(before: str, after: str) -> str | None:
    if _is_rebate(after):
        return "saving"
    return role_in(before, ["threshold"]) or role_in(before) or role_in(after, _trailing(after))


def _is_rebate(after: str) -> bool:
    """Whether the words after an amount say "off" of it, and not of a percentage that follows."""
    return bool(role_in(re.split(r"[(\d]", _IN_BRACKETS.sub("", after))[0], ["rebate"]))


def _trailing(after: str) -> list[str]:
    """The roles that words after an amount can give it. In "$5, save 10%" the $5 is no saving."""
    roles = ["instalment", "unit price", BEFORE_TAX, OLD_PRICE]
    return roles if _BREAK.match(after.lstrip()) else ["shipping", *roles]


def _words_of_each(gaps: list[str]) -> list[tuple[str, str]]:
    """Share out the words between amounts: each amount's words before it, and those after it."""
    # "$10 ex VAT $12 inc VAT" ends in words, so its words follow their amounts.
    trailing = any(map(str.isalpha, gaps[-1])) and not any(map(str.isalpha, gaps[0]))
    befores, afters = [gaps[0]], []
    for gap in gaps[1:-1]:
        if found := _BREAK.search(gap):
            cut = found.start()
        elif unit := re.match(r" ?/ ?\w+", gap):
            cut = unit.end()
        else:
            cut = len(gap) if trailing else 0
        afters.append(gap[:cut])
        befores.append(gap[cut:])
    return list(zip(befores, [*afters, gaps[-1]], strict=True))


def _with_ranges(text: str, amounts: list[Scanned]) -> list[Scanned]:
    """The amounts, with the two ends of each range made one. Either end may lack its sign."""
    joined: list[Scanned] = []
    for start, end, price in amounts:
        if joined and _is_dash(text[joined[-1][1] : start]):
            start, _, low = joined.pop()
            price = replace(low, up_to=price)
        joined.append((start, end, price))
    if len(amounts) > 1:
        return joined
    start, end, price = joined[0]
    for other in numerals_in(text):
        bare = replace(price, numeral=other[0], cents="")
        if other.end() <= start and _is_dash(text[other.end() : start]):
            return [(other.start(), end, replace(bare, up_to=price))]
        follows = other.start() >= end and _is_dash(text[end : other.start()])
        if follows and not text[other.end() :].lstrip().startswith("%"):
            # In "$50-60k" the magnitude is that of both ends.
            top = next(scan_prices(f"${text[other.start() :]}"))
            low = replace(price, power=price.power or top[2].power)
            high = replace(bare, power=top[2].power or price.power)
            return [(start, other.start() + top[1] - 1, replace(low, up_to=high))]
    return joined


def _is_dash(between: str) -> bool:
    return fold(between) in vocabulary("values")["range"]


def _without_sign(text: str) -> Price | None:
    outside = _IN_BRACKETS.sub(" ", text)
    numerals = list(numerals_in(outside))
    if not numerals or len(numerals) > 2:
        return None
    first, last = numerals[0], numerals[-1]
    before, after = outside[: first.start()], outside[last.end() :]
    if "%" in after or not _only_remarks(f"{before} {after}") or role_in(before, _NEVER_THE_PRICE):
        return None
    if first is last:
        point = before.strip() in (".", "-.") and first[0].isdecimal()
        return Price(f"0.{first[0]}" if point else first[0], None, before.strip() in ("-", "-."))
    is_range = _is_dash(outside[first.end() : last.start()])
    return Price(first[0], None, up_to=Price(last[0], None)) if is_range else None


def _in_brackets(text: str, priced: bool) -> Price | None:
    """`($5.00)`, `$(5.00)` or `(5.00)`, as accounts write a loss. Those in yen never do."""
    bare = text.replace("(", "").removesuffix(")").strip()
    for start, end, price in scan_prices(bare):
        alone = end - start == len(bare) and price.currency not in ("JPY", "¥")
        return replace(price, bracketed=True) if alone and not price.negative else None
    numeral = next(numerals_in(bare), None)
    return Price(bare, None, bracketed=True) if priced and numeral and numeral[0] == bare else None


@lru_cache(256)
def _only_remarks(rest: str) -> bool:
    known, rest = vocabulary("values"), fold(rest)
    for meaning in (*_ROLES, "rebate", "current price", "price remark"):
        for start, end in reversed(known[meaning].spans(rest)):
            rest = f"{rest[:start]} {rest[end:]}"
    return not any(map(str.isalnum, rest))


class Amounts(msgspec.Struct, frozen=True):
    """A column of amounts, and what the page says of it."""

    texts: Mapping[int, str]
    """Each record's whole text there, such as `£10.00 ex VAT`, by the record's number."""
    label: str = ""
    classes: str = ""
    """The words of the nearest class names."""
    struck: bool = False
    former: bool = False
    """A class further out says that the amount is an old one."""
    at: int | None = None
    """Where it stands among the record's columns, if they are not all amounts."""


def name_amounts(columns: Sequence[Amounts]) -> list[str]:
    """The role of each of a list's columns of amounts. Those that have no other are `price`.

    "List price" and "ex VAT" may describe the only price, so a role needs another column that
    could be the price instead, with amounts that agree.
    """
    if len(columns) == 1 and not (columns[0].struck or _is_saving(columns[0])):
        return [PRICE]
    claims = [_claimed_role(column) for column in columns]
    names = []
    for column, claim in zip(columns, claims, strict=True):
        rivals = [
            other
            for other, its in zip(columns, claims, strict=True)
            if _outranks(its, claim) and not other.struck
        ]
        sure = column.struck or _is_saving(column)
        borne_out = claim and (sure or any(_bears_out(claim, column, rival) for rival in rivals))
        names.append(claim if claim and borne_out else PRICE)
    # Of two plain amounts, the one that is said to include tax is the one that is paid.
    taxed = [c for c in columns if _has_tax(_said(c))]
    for at, column in enumerate(columns):
        rivals = [other for other in taxed if column not in taxed and not other.struck]
        if names[at] == PRICE and any(_bears_out(BEFORE_TAX, column, r) for r in rivals):
            names[at] = BEFORE_TAX
    # Where only a style sheet strikes one out, the higher of two bare amounts is the old price.
    bare = [c for c, name in zip(columns, names, strict=True) if name == PRICE and not c.label]
    for at, column in enumerate(columns):
        lower = [other for other in bare if other is not column and _are_neighbours(column, other)]
        if column not in bare or not lower or any(map(str.isalpha, "".join(_around(column)))):
            continue
        if any(_is_reduced_to(column, other) for other in lower):
            names[at] = OLD_PRICE
    return names


def _are_neighbours(one: Amounts, other: Amounts) -> bool:
    return one.at is None or other.at is None or abs(one.at - other.at) == 1


def _is_reduced_to(column: Amounts, lower: Amounts) -> bool:
    if not _only_remarks(" ".join(_around(lower))):
        return False  # "22 offers from $9" is no reduction of the price above it.
    both = [number for number in column.texts if number in lower.texts][:_SAMPLE]
    pairs = [(_size(column.texts[n]), _size(lower.texts[n])) for n in both]
    is_near = all(_DEEPEST_CUT * old <= new <= old for old, new in pairs)
    return is_near and any(new < old for old, new in pairs)


def _outranks(claim: str | None, other: str | None) -> bool:
    """Whether an amount with one role is more nearly the price than one with the other."""
    order = [*_ROLES, None]
    return order.index(claim) > order.index(other) or (claim, other) == (BEFORE_TAX, OLD_PRICE)


def _claimed_role(column: Amounts) -> str | None:
    if column.struck or column.label == OLD_PRICE:
        return OLD_PRICE
    if _is_saving(column):
        return "saving"
    before, after = _around(column)
    by_class = [
        role for role in _ROLES if vocabulary("values")[f"{role} class"].find(column.classes)
    ]
    stated = role_in(column.label) or _role_of(before, after)
    if stated in _ROLES:
        return stated
    if by_class:
        return by_class[0]
    return OLD_PRICE if column.former else None


def _is_saving(column: Amounts) -> bool:
    before, after = _around(column)
    if not (before or after):
        return False
    return before.rstrip().endswith("%") or _is_rebate(after) or bool(role_in(before, ["saving"]))


def _around(column: Amounts) -> tuple[str, str]:
    """The words before and after the column's first amount."""
    text = plain(next(iter(column.texts.values()), ""))
    amounts = list(scan_prices(text, priced=True))
    if len(amounts) != 1:
        return "", ""
    return text[: amounts[0][0]], text[amounts[0][1] :]


def _said(column: Amounts) -> str:
    return fold(" ".join([column.label, *_around(column), column.classes]))


def _bears_out(role: str, column: Amounts, rival: Amounts) -> bool:
    """Whether a column's amounts stand to a rival's as those of its role do to a price."""
    both = [number for number in column.texts if number in rival.texts][:_SAMPLE]
    pairs = [(_size(column.texts[n]), _size(rival.texts[n])) for n in both]
    ratios = [own / other for own, other in pairs if other]
    if not ratios or all(ratio == 1 for ratio in ratios):
        return False
    if role == BEFORE_TAX:
        return max(ratios) <= 1 and min(ratios) > Decimal("0.75")  # No VAT is above 27%.
    if role in ("shipping", "saving"):
        return sum(ratio < 1 for ratio in ratios) * 2 > len(ratios)
    agreeing = sum((ratio - 1) * _ROLES[role] >= 0 for ratio in ratios)
    # A shop may ask more than the list price for an item or two.
    return agreeing * 2 > len(ratios) if role == OLD_PRICE else agreeing == len(ratios)


def _size(text: str) -> Decimal:
    """An amount near enough to compare with its neighbour, even where it is ambiguous."""
    text = plain(text)
    price = next((found[2] for found in scan_prices(text, priced=True)), None) or _without_sign(
        text
    )
    return abs(amount_of(price, None, None) or Decimal(0)) if price else Decimal(0)
