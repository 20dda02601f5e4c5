"""Money, dates and numbers, read as sites write them."""

from tsurube.values.column import Value, find_values, parse_column, parse_value
from tsurube.values.money import Money

__all__ = ["Money", "Value", "find_values", "parse_column", "parse_value"]
