"""Give `stock` to the records of a shop that say "Sold out" where no field looks.

A probe seldom meets such a record, and learning makes no column of a button or a picture. Each
record is judged by itself, so its stock doesn't depend on which others share its page.
"""

from collections.abc import Iterator, Sequence
from typing import cast

from tsurube.html import UNSEEN, Element, Text, fold, is_shown, text
from tsurube.html.markup import kind_of
from tsurube.records.listing import Listing
from tsurube.rules.records import around
from tsurube.rules.rule import STOCK, Field
from tsurube.words import squeeze, vocabulary

# A longer description of a picture is a product's name.
_LONGEST = 30
_BUTTONS = "input[type=submit i], input[type=button i]"

# For some records, by their numbers: what each says, and a field that describes the place.
Notices = dict[int, tuple[str, Field]]


def sold_out_notices(listing: Listing, unread: Sequence[str]) -> Notices:
    """What the records say of being sold out in their `unread` texts, or on a picture."""
    roots = [root for run in listing.elements[:1] + listing.elements[-1:] for root in run]
    if not roots:
        return {}
    drawn = cast("list[str]", around(roots).xpath(".//@alt | .//input/@value"))
    is_drawn = any(map(says_sold_out, set(drawn)))
    words = vocabulary("values")["sold out"]
    if not (is_drawn or words.find(fold(" ".join(set(unread))))):
        return {}
    notices: Notices = {}
    for number, (record, run) in enumerate(zip(listing.records, listing.elements, strict=True)):
        may_say = is_drawn or words.find(fold(unread[number]))
        if may_say and not any(map(says_sold_out, record.fields.values())):
            found = (notice for root in run for notice in _notices(root, unread[number]))
            if notice := next(found, None):
                notices[number] = notice
    return notices


def says_sold_out(said: str) -> bool:
    """Whether a text says just that."""
    is_short = len(said) <= _LONGEST
    return is_short and fold(said).strip(" .!()[]【】") in vocabulary("values")["sold out"]


def _notices(root: Element, unread: str) -> Iterator[tuple[str, Field]]:
    for node in root.descendants:
        holder = node.parent if type(node) is Text else node
        if type(holder) is not Element or holder.tag in UNSEEN or holder.tag == "option":
            continue
        if type(node) is Text:
            said = squeeze(node.data) if squeeze(node.data) in unread else ""
        else:
            is_button = holder.tag == "input" and holder.matches(_BUTTONS)
            said = squeeze(holder.attr("value" if is_button else "alt") or "")
        if not (says_sold_out(said) and is_shown(holder)):
            continue
        # A button may hold both its captions, of which a style sheet shows one.
        button = holder.closest("button")
        if button and text(button) not in (said, ""):
            continue
        if button or type(node) is not Text:
            yield said, Field(STOCK, STOCK, label=said)
        else:
            yield said, Field(STOCK, STOCK, selector=kind_of(holder.tag, holder.attr("class")))
