"""Make all of a search's conditions hold, on a form that offers "AND / OR" between its fields."""

from collections.abc import Collection

from tsurube.forms.entry import Held, choose
from tsurube.forms.fields import BOX_TYPES, Field
from tsurube.forms.lexicon import meanings
from tsurube.words import bare, fold, vocabulary

# AND, OR and NOT, and a blank.
_MAX_OPTIONS = 4
# The largest page that a form offers has fewer digits than a year or a price.
_MAX_SIZE_DIGITS = 3


def joined_by_and(fields: list[Field], filled: Collection[Field]) -> Held:
    """Each choice that stands at "OR" or "Match any", turned to "AND" or "Match all"."""
    if sum(map(_is_a_condition, filled)) < 2:
        return {}
    held: Held = {}
    for at, field in enumerate(fields):
        is_short_choice = 2 <= len(field.options) <= _MAX_OPTIONS and not field.multiple
        if not (is_short_choice and field.usable) or field in filled:
            continue
        ways = {_way(option.label): option for option in field.options}
        is_loose = {"all", "any"} <= ways.keys() and field.default != ways["all"].value
        if is_loose and not _joins_options(fields, at):
            held |= choose(field, [ways["all"]])
    return held


def _way(label: str) -> str:
    """ "all" or "any", if an option says that and no more. "Any word" and "All ages" say more."""
    words, rest = vocabulary("operators"), fold(label)
    ways = []
    for sense in ("all", "any", "filler"):
        for start, end in reversed(words[sense].spans(rest)):
            rest = f"{rest[:start]} {rest[end:]}"
            ways.append(sense)
    found = set(ways) - {"filler"}
    return found.pop() if len(found) == 1 and not bare(rest) else ""


def _is_a_condition(field: Field) -> bool:
    """Whether a field narrows the search, unlike an order, an operator or the size of a page."""
    if field.type in BOX_TYPES or field.type == "checkbox":
        return True
    is_order = field.role == "sorting option" or "order" in meanings(field.label)
    digits = (sum(map(str.isdigit, option.label)) for option in field.options[:2])
    is_size = all(0 < count <= _MAX_SIZE_DIGITS for count in digits)
    return not (is_order or is_size or field.context.operator)


def _joins_options(fields: list[Field], at: int) -> bool:
    """In "Genre [x] [x] [x] Match: any / all", it joins the ticks, of which any will do."""
    operator, neighbours = fields[at], fields[max(at - 1, 0) : at + 2]
    # A heading that stands over a box too is the form's, and ties nothing together.
    general = {field.context.heading for field in fields if field.type in BOX_TYPES}
    own = {operator.label, operator.context.heading} - {"", *general}
    return any(
        (other.multiple and other.context.line == operator.context.line)
        or not own.isdisjoint((other.label, other.context.heading))
        or bool(other.label and bare(other.label) in bare(operator.label))
        for other in neighbours
        if other.multiple or other.type == "checkbox"
    )
