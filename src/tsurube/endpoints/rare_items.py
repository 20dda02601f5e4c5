"""Notice an item of a kind that the page was never seen to show: one on sale, or a hidden one.

The page's script may treat it otherwise, and no template says how.
"""

from collections.abc import Iterable
from typing import Any

from tsurube.payloads.paths import flattened, joined, known_keys
from tsurube.words import name_words


def traits_of(items: Iterable[Any]) -> set[str]:
    """The prices that some items have, and their flags: `sale_price`, `active=false`."""
    traits = set()
    for item in items:
        for address, value in flattened(item).items():
            words = name_words(str(address[-1])) if address else ()
            if isinstance(value, bool) and not known_keys("shown").isdisjoint(words):
                traits.add(f"{joined(address)}={str(value).lower()}")
            elif value and not known_keys("reduced").isdisjoint(words):
                traits.add(joined(address))
    return traits
