"""Money, dates and numbers, read as sites write them. A value is right or absent.

- `numerals`: digits and their separators.
- `currencies`, `money`: a currency's signs, and amounts in a text.
- `prices`: which of several amounts a buyer pays.
- `dates`, `numbers`: dates and plain numbers in a text.
- `locale`: what a page tells of its language, currency and order of dates.
- `column`: a column's type, settled from all of these, and its values.
- `stand_ins`: the order of months and measures, which stay text.
- `cldr/`: facts from the Unicode CLDR, which `training/cldr.py` copies from Babel.
"""

from tsurube.values.column import (
    ColumnType,
    Value,
    find_values,
    parse_column,
    parse_value,
    type_column,
)
from tsurube.values.currencies import currencies_in
from tsurube.values.dates import month_names, time_of_day
from tsurube.values.locale import Locale
from tsurube.values.money import Money
from tsurube.values.prices import Amounts, name_amounts, qualifies_a_price, reads_as_price

__all__ = [
    "Amounts",
    "ColumnType",
    "Locale",
    "Money",
    "Value",
    "currencies_in",
    "find_values",
    "month_names",
    "name_amounts",
    "parse_column",
    "parse_value",
    "qualifies_a_price",
    "reads_as_price",
    "time_of_day",
    "type_column",
]
