"""The fields that an item's page states for machines, or that the item's own JSON reply has."""

from tsurube.html import Tree
from tsurube.html.structured import subject
from tsurube.payloads.columns import columns_of
from tsurube.payloads.paths import key_is
from tsurube.payloads.templates import rendered
from tsurube.words import squeeze

# What schema.org calls the things that a list's columns have other names for.
_NAMES = {
    "name": "title",
    "headline": "title",
    "datePublished": "date",
    "numberOfPages": "pages",
    "inLanguage": "language",
    "genre": "category",
    "offers.availability": "stock",
    "aggregateRating.ratingValue": "rating",
    "image.url": "image",
}
_PRICES = ("offers.price", "offers.lowPrice", "offers.priceSpecification.price")
# A page's frame and its visitors' words are not facts about the item.
_NOT_FACTS = ("url", "mainEntityOfPage", "potentialAction", "breadcrumb", "review", "comment")
_MAX_DEPTH = 2


def stated_fields(tree: Tree) -> dict[str, str]:
    if tree.is_json:
        return _of_reply(tree.json)
    thing = subject(tree)
    paths = thing.fields() if thing else {}
    fields = {}
    price = next((path for path in _PRICES if len(set(paths.get(path, ()))) == 1), None)
    if price:
        currency = paths.get(f"{price.rpartition('.')[0]}.priceCurrency", [""])[0]
        fields["price"] = f"{paths[price][0]} {currency}".strip()
    for path, texts in paths.items():
        steps = path.split(".")
        if (
            steps[0] in _NOT_FACTS
            or len(steps) > _MAX_DEPTH
            or (steps[-1] in ("url", "priceCurrency") and path not in _NAMES)
        ):
            continue
        name = _NAMES.get(path, path.removesuffix(".name"))
        if name == "image":
            fields.setdefault(name, tree.link(texts[0]) or texts[0])
        elif path != price:
            # "https://schema.org/InStock" is a word, though written as an address.
            words = (text.rpartition("schema.org/")[2] for text in texts)
            fields.setdefault(name, ", ".join(dict.fromkeys(words)))
    return fields


def _of_reply(payload: object) -> dict[str, str]:
    if not isinstance(payload, dict):
        return {}
    # The item may be all that an envelope holds, as in {"data": {…}}.
    inner = (v for key, v in payload.items() if isinstance(v, dict) and key_is(key, "results"))
    item = next(inner, payload)
    texts = ((column, rendered(column.template, item)) for column in columns_of([item]))
    return {column.name: squeeze(text) for column, text in texts if text and column.role != "url"}
