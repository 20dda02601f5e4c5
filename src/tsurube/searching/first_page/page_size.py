"""Ask for larger pages, where a site offers them and many records are wanted."""

import re
from collections.abc import Iterable

from tsurube.forms import Form, Parameter, plan
from tsurube.forms.lexicon import concepts
from tsurube.html import Element, fold, text
from tsurube.pager.address import is_position
from tsurube.searching.first_page.offers import Offer, offers
from tsurube.searching.query import Query
from tsurube.searching.to_form.search_forms import takes
from tsurube.web.response import Response
from tsurube.words import field_words, name_words

# A page of more records than this may pass the limit on a page's bytes, or the site's patience.
MAX_SIZE = 1000
_MAX_CAPTION = 100
_OF_THINGS = frozenset(("price", "date", "year", "postal"))
# Names of a page's size that no thing's own size has. "size" and "length" alone may be a shoe's.
_SIZE_NAME = (
    r"limit|rows|num|pp|rpp|hpp|ipp|page ?(?:limit|length|rows|len)"
    r"|(?:max|num|nb) ?(?:results|hits|rows|records|items)"
)


def best_size(offered: Iterable[int], now: int, wanted: float) -> int | None:
    """The smallest size that holds all that is wanted, or else the largest. None if no gain."""
    larger = sorted(size for size in offered if now < size <= MAX_SIZE)
    if not larger or wanted <= now:
        return None
    return next((size for size in larger if size >= wanted), larger[-1])


def size_menu(form: Form) -> tuple[Parameter, dict[int, str], int] | None:
    """A form's choice of page sizes: the field, each size's value, and the size at first."""
    for parameter in form.parameters:
        if not (sizes := sizes_of(parameter)):
            continue
        preset = next((field.default for field in form.fields if field.name == parameter.key), "")
        if not parameter.options and isinstance(preset, str) and preset.isdecimal():
            sizes[int(preset)] = preset
        # An option with no number that is chosen at first may be "All".
        if now := next((size for size, value in sizes.items() if value == preset), None):
            return parameter, sizes, now
    return None


def sizes_of(parameter: Parameter) -> dict[int, str]:
    """The value of each size that a field offers: its options, or the most that its box takes."""
    if parameter.multiple or parameter.range:
        return {}
    if parameter.data_type == "choice":
        sizes = {n: o.value for o in parameter.options if (n := _number(o.label))}
        if len(sizes) < 2:
            return {}
    elif isinstance(parameter.maximum, int | float):
        most = min(int(parameter.maximum), MAX_SIZE)
        sizes = {most: str(most)}
    else:
        return {}
    said = " ".join([parameter.label, *(option.label for option in parameter.options[:2])])
    return sizes if _says_size(said) or _named_size(parameter.key, parameter.label) else {}


def size_label(parameter: Parameter, size: int) -> str:
    """What a user would choose or type for one of a field's sizes."""
    value = sizes_of(parameter)[size]
    return next((option.label for option in parameter.options if option.value == value), value)


def with_page_size(form: Form, query: Query, wanted: float) -> Query:
    """A query with the form's best page size, unless it sets that field itself."""
    if not wanted or not (menu := size_menu(form)):
        return query
    parameter, sizes, now = menu
    size = best_size(sizes, now, wanted)
    if not size or sets_page_size(form, query):
        return query
    larger = Query(query.text, (*query.fields, (parameter.key, size_label(parameter, size))))
    return larger if takes(form, larger) else query


def sets_page_size(form: Form, query: Query) -> bool:
    menu = size_menu(form) if query.fields else None
    return bool(menu and menu[0].label in plan(form, query.text, query.fields).typed)


def size_offers(page: Response) -> dict[int, Offer]:
    """The page sizes that a page of results offers."""

    def is_size(name: str, element: Element) -> bool:
        if element.tag != "select" and not _number(text(element)):
            return False
        around = text(element.parent) if element.parent else ""
        caption = around if len(around) < _MAX_CAPTION else ""
        return _says_size(caption) or _named_size(name, caption)

    def is_its_number(offer: Offer, size: int) -> bool:
        """A pager's link "2" may stand beside the words "per page" too."""
        if offer.element.tag == "select":
            return True
        return offer.value == str(size) and not is_position(offer.name)

    numbered = ((_number(offer.label), offer) for offer in offers(page, is_size))
    return {size: offer for size, offer in numbered if size and is_its_number(offer, size)}


def _number(label: str) -> int | None:
    numbers = re.findall(r"\d+", fold(label).replace(",", ""))
    return int(numbers[0]) if len(numbers) == 1 and len(numbers[0]) < 6 else None


def _says_size(caption: str) -> bool:
    return bool(field_words("page_size").find(fold(caption)))


def _named_size(name: str, label: str) -> bool:
    """A field named `limit` whose label speaks of something else is that thing's limit."""
    words = " ".join(name_words(name))
    if _says_size(words):
        return True
    return bool(re.fullmatch(_SIZE_NAME, words)) and not concepts(label) & _OF_THINGS
