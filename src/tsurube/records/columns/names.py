"""Settle the names, where several columns want one, or a column has none."""

from tsurube.records.columns.captions import caption_of
from tsurube.records.columns.column import Column
from tsurube.records.columns.locating import step
from tsurube.records.columns.markup_names import qualifier_of
from tsurube.records.columns.offers import DESCRIPTION, DETAILS, NUMBER, TEXT, Basis, Offer
from tsurube.records.columns.template import Place
from tsurube.records.columns.value_names import name_of_values
from tsurube.rules.kinds import WORDY
from tsurube.rules.labels import COLONS, clean_label, meaning_of
from tsurube.rules.rule import PRICE, TITLE
from tsurube.words import fold, vocabulary

# Several columns with one of these names are so many items of one list.
_LISTS = frozenset({"tags", "features", "badge", "subject", "category", "genre", "shipping"})


def numbered_by_place(offers: dict[Column, Offer]) -> dict[Column, Offer]:
    """Number the nameless columns by where they stand in the template: `text`, `text 2`.

    Every column that only its values could name takes a number, even one that gets a name from them
    or is then left out. Other records may be otherwise, and the columns after it keep their names.
    """
    settled, taken = dict(offers), dict[str, list[Column]]()
    for column in sorted(offers, key=_turn_to_be_numbered):
        basis, name = offers[column]
        if _takes_a_number(column, offers[column]):
            word = NUMBER if column.kind == "number" else TEXT
            earlier = taken.setdefault(word, [])
            twin = next((other for other in earlier if _take_turns(column, other)), column)
            if twin is column:
                earlier.append(column)
            if basis == Basis.NONE and (at := earlier.index(twin)):
                settled[column] = basis, f"{name} {at + 1}"
    return settled


def _turn_to_be_numbered(column: Column) -> tuple[bool, bool, bool]:
    """What another page may lack is numbered last, so that its absence renames nothing else.

    Such are the columns that few records have, then those that some lack, and then links, among
    which are the commands.
    """
    if column.field.column:
        return False, False, False
    place = column.place
    return not column.is_usual, len(place.holders) < place.template.size, column.looks.linked


def _takes_a_number(column: Column, offer: Offer) -> bool:
    basis, text = offer[0], column.texts[0]
    if basis == Basis.NONE:
        return not text.endswith(COLONS) and any(map(str.isalnum, text))
    # Words are a description if they are long, and an address or a status if we know their like.
    return basis == Basis.VALUES and column.kind in WORDY and column.is_usual


def _take_turns(one: Column, other: Column) -> bool:
    return one.values.keys().isdisjoint(other.values) and are_variants(one, other)


def settle_names(offers: dict[Column, Offer], title: Column | None) -> list[Column]:
    """Name each column, and give those for which nothing better than a number was left.

    One field in two markups has one name.
    """
    holders: dict[str, list[Column]] = {TITLE: [title]} if title else {}
    if title:
        title.name = title.role = TITLE
    fullest = max((len(column.values) for column in offers), default=0)
    numbered = []

    def turn(column: Column) -> tuple[bool, int, int]:
        basis, name = offers[column]
        is_sparse = len(column.values) * 2 < fullest and basis < Basis.OLD_VALUES
        # Which amount is the price is not for a class to say: the first is, unless one is labelled.
        sureness = 0 if name == PRICE and basis < Basis.LABEL else basis
        return is_sparse, -sureness, -sum(map(len, column.texts)) if name == DESCRIPTION else 0

    def is_free(name: str) -> bool:
        return all(_may_share(column, other, basis) for other in holders.get(name, ()))

    for column in sorted(offers, key=turn):
        basis, name = offers[column]
        column.role = ""
        if is_free(name):
            column.role = _role(column, basis, name)
        elif (other := _second_choice(column, name, basis)) and other not in holders:
            name = other
        else:
            # A class further out may fit one of the columns in it, but hardly a second.
            name = TEXT if basis == Basis.CLASS_AROUND and column.kind in WORDY else name
            name = next(f"{name} {n}" for n in range(2, len(offers) + 3) if is_free(f"{name} {n}"))
            numbered.append(column)
        column.name = name
        holders.setdefault(name, []).append(column)
    return numbered


def _role(column: Column, basis: Basis, name: str) -> str:
    """A name that means the same on every site is the column's role too."""
    if basis in (Basis.NONE, Basis.OLD_VALUES):
        return ""
    is_an_amount = name.endswith(PRICE) or (basis != Basis.LABEL and column.kind == "money")
    return name if meaning_of(name) == name or is_an_amount else ""


def _second_choice(column: Column, taken: str, basis: Basis) -> str | None:
    """Another name for a column whose first is another's: "cash price", or the page's own words."""
    if basis == Basis.NONE:
        return None
    if label := column.label or (not column.cell and column.header):
        return clean_label(label) if fold(clean_label(label)) != fold(taken) else None
    by_values = None if basis == Basis.VALUES else name_of_values(column)
    if by_values not in (None, taken, DESCRIPTION, PRICE):
        return by_values
    if caption := caption_of(column):
        return caption
    if word := qualifier_of(column.looks.names, taken):
        return f"{word} {taken}"
    if by_values not in (None, taken):
        return by_values
    if column.header and meaning_of(column.header) is None and basis < Basis.LABEL:
        return f"{clean_label(column.header)} {taken}"
    return DETAILS if taken == DESCRIPTION else None


def _may_share(column: Column, other: Column, basis: Basis) -> bool:
    """Parts of one cell or list share its name, and so do columns that no record has both of."""
    if other.role == TITLE:
        return False
    if column.cell and column.cell is other.cell and column.kind in WORDY:
        return True
    if column.header and other.header and column.field.column != other.field.column:
        return column.header == other.header and column.values.keys().isdisjoint(other.values)
    if column.values.keys().isdisjoint(other.values):
        return basis > Basis.NONE or are_variants(column, other)
    if other.name in _LISTS:
        return True
    if other.name in (DESCRIPTION, "address") and _are_one_passage(column, other):
        return True
    if not column.label or column.label != other.label or other.role == PRICE:
        return False
    # One label's value may be in parts, but each of a record's lines may have its own "by".
    is_lead_in = column.label.lower() in vocabulary("records")["lead in"]
    return not is_lead_in or _block_of(column) is _block_of(other)


def _block_of(column: Column) -> Place:
    place = column.place
    while place.parent and not place.block:
        place = place.parent
    return place


def _are_one_passage(one: Column, other: Column) -> bool:
    """Whether two texts are paragraphs, or a quotation in one, that no class tells apart."""
    ours, theirs = one.place, other.place
    if ours is theirs:
        return True
    are_close = ours.parent in (theirs, theirs.parent) or theirs.parent is ours
    is_a_line = any(column.texts[0][0].isdigit() for column in (one, other))
    return (
        are_close
        and not is_a_line
        and ours.names == theirs.names
        and not (one.label or other.label)
    )


def are_variants(one: Column, other: Column) -> bool:
    """Whether two columns stand in one place, but for a link, emphasis or a wrapper."""
    if one.label or other.label or one.field.column != other.field.column:
        return False
    if one.field.position != other.field.position:
        return False
    is_same_class = one.place.is_classed and step(one.place) == step(other.place)
    return is_same_class or _bare_path(one) == _bare_path(other)


def _bare_path(column: Column) -> list[str]:
    steps, place = [], column.place
    while place.parent:
        if place.block or (place.tag != "a" and place.meaning):
            steps.append(step(place))
        place = place.parent
    return steps
