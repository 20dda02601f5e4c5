"""Take a record's price and stock from a fresh reading, where a known rule has missed them.

A sale gives some records markup that the rule never saw. It then finds no price in them, or the
former one, or both as one. Only those records change: the rule stays as it is.
"""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from tsurube.html import Element, Text, is_shown
from tsurube.patterns import pattern
from tsurube.records.listing import Listing
from tsurube.records.unread import Unread
from tsurube.rules.elements import NO_VALUE
from tsurube.rules.kinds import NUMERAL, extracted
from tsurube.rules.marks import STRUCK
from tsurube.rules.records import Record
from tsurube.rules.rule import OLD_PRICE, PRICE, STOCK, Field, Rule
from tsurube.values import Money
from tsurube.values.prices import role_in, speaks_of_a_sale
from tsurube.words import squeeze

_QUOTED = 60
_DIGIT = pattern(r"\d")
_NO_PRICES = ("saving", "shipping", "threshold", "instalment", "unit price")

# The name of the column that a fresh field may fill, if the user's edits allow that.
Naming = Callable[[Field], str | None]


def misread(listing: Listing, rule: Rule, unread: Unread) -> list[int]:
    """The numbers of the records that may show a price or a stock that their rule has not read."""
    roles = rule.roles
    price, found = roles.get(PRICE), []
    names = [roles[role] for role in (PRICE, STOCK) if role in roles]
    for number, record in enumerate(listing.records if names else ()):
        is_lacking = unread.words[number] and any(name not in record.fields for name in names)
        if is_lacking or (price and _has_two_prices(record, price)):
            found.append(number)
        elif price and _DIGIT.search(unread.texts[number]):
            is_open = unread.words[number] or price not in record.fields
            if is_open and _unread_amounts(record):
                found.append(number)
    return found


def _has_two_prices(record: Record, price: str) -> bool:
    shown = None if price in record.typed else record.fields.get(price)
    return shown is not None and len(extracted("money", shown)) == 2


def _unread_amounts(record: Record) -> list[str]:
    read = {one for value in record.fields.values() for one in extracted("money", value)}
    return [amount for amount in extracted("money", record.text) if amount not in read]


def _holding(run: tuple[Element, ...], amounts: list[str]) -> Iterator[Text]:
    """The shown texts that have the figures of some amounts, whose signs may stand apart."""
    figures = NUMERAL.findall(" ".join(amounts))
    for node in (node for root in run for node in root.descendants):
        if type(node) is Text and any(figure in node.data for figure in figures):
            yield node


def refilled(record: Record, rule: Rule, anew: Record, fresh: Rule, naming: Naming) -> Record:
    """A record with what the rule `fresh` has read in it, as `anew`, and its own rule has not."""
    roles = [STOCK] if STOCK in rule.roles and rule.name_of(STOCK) not in record.fields else []
    if PRICE in rule.roles:
        roles += _better_prices(record, rule, anew, fresh)
    fields, typed = dict(record.fields), dict(record.typed)
    for role in roles:
        field = next((field for field in fresh.fields if field.role == role), None)
        if field and field.name in anew.fields and (name := naming(field)):
            fields[name] = anew.fields[field.name]
            typed.pop(name, None)
            if field.name in anew.typed:
                typed[name] = anew.typed[field.name]
    return replace(record, fields=fields, typed=typed)


def _better_prices(record: Record, rule: Rule, anew: Record, fresh: Rule) -> list[str]:
    """Which of the fresh price and old price are to be believed before the rule's."""
    own, price = record.typed.get(rule.name_of(PRICE)), anew.typed.get(fresh.name_of(PRICE))
    lacks_old = [] if rule.name_of(OLD_PRICE) in record.fields else [OLD_PRICE]
    if not isinstance(price, Money):
        return []
    if own == price:
        return lacks_old
    if own is not None:
        return [PRICE, OLD_PRICE] if own == anew.typed.get(fresh.name_of(OLD_PRICE)) else []
    # An item with no price may have another amount, which the rule knows better than this page.
    prices = (rule.name_of(PRICE), rule.name_of(OLD_PRICE))
    others = [value for name, value in record.fields.items() if name not in prices]
    return [] if anew.fields[fresh.name_of(PRICE)] in others else [PRICE, *lacks_old]


def price_doubt(
    record: Record, anew: Record | None, run: tuple[Element, ...], rule: Rule
) -> str | None:
    """A sentence for the user, if a record has two prices, or an unread amount that may be it."""
    price = rule.name_of(PRICE)
    has_price = price in record.fields
    # Two may be those of two sizes, but not if one is a former price.
    if anew and OLD_PRICE in anew.fields and _has_two_prices(record, price):
        return _doubt(record, record.fields[price])
    # The fresh reading may know an amount for something else, in a column that the user deleted.
    fields = anew.fields if anew else {}
    known = " ".join(v for name, v in fields.items() if name == OLD_PRICE or PRICE not in name)
    amounts = [amount for amount in _unread_amounts(record) if amount not in known]
    for node in _holding(run, amounts):
        holder = node.parent
        if type(holder) is not Element or holder.closest(STRUCK) or not is_shown(holder):
            continue
        shown = squeeze(holder.text)
        if not any(map(str.isalpha, shown)) and holder.parent and holder.parent not in run:
            shown = squeeze(holder.parent.text)  # Its words are beside it: `Shipping <b>$5</b>`.
        # Words for screen readers only repeat the price.
        if role_in(shown, _NO_PRICES) or (has_price and holder.closest(NO_VALUE)):
            continue
        is_cut = "%" in shown and role_in(shown, ["rebate"])
        if is_cut or speaks_of_a_sale(shown) or not has_price:
            return _doubt(record, shown)
    return None


def _doubt(record: Record, shown: str) -> str:
    title = (record.title or record.text)[:_QUOTED]
    return f'the price of "{title}" could not be read surely: it shows "{shown[:_QUOTED]}".'
