"""Pages' own JSON-LD and microdata teach wrappers, and check those that words taught."""

import json

import pytest

from tsurube.errors import UsageError
from tsurube.wrappers import Attribute

LAMPS = [
    ("Reed lamp", "Halden", 19.5, "2021-03-14", ["oak", "linen", "brass"]),
    ("Moth lamp", "Ostwick", 42, "2019-11-23", ["steel", "glass", "cork", "wool"]),
    ("Tide lamp", "Marlow & Sons", 8.25, "2022-07-30", ["paper", "bamboo", "cotton"]),
    ("Fern lamp", "Quill", 77, "2020-01-15", ["copper", "silk", "ash"]),
]
MONTHS = {"03": "March", "11": "November", "07": "July", "01": "January"}


def page(name, brand, price, day, materials, states=True):
    thing = {
        "@type": "Product",
        "name": name,
        "brand": {"@type": "Brand", "name": brand},
        "offers": {"price": price, "priceCurrency": "USD", "url": f"https://a.example/{price}"},
        "releaseDate": day,
        "material": materials,
        "sku": f"never-shown-{price}",
    }
    year, month, number = day.split("-")
    script = f'<script type="application/ld+json">{json.dumps(thing)}</script>' * states
    items = "".join(f"<li>{one}" for one in materials)
    return f"""{script}<title>{name}</title><div class=item><h1>{name}</h1><p class=a>{brand}
    <p class=b>Price: ${price + 10:.2f}<p class=c>${price:.2f}
    <p class=d>Here since {number} {MONTHS[month]} {year}<ul class=e>{items}</ul></div>"""


PAGES = [page(*lamp) for lamp in LAMPS[:3]]
NEW = page(*LAMPS[3], states=False)


def test_with_no_attribute_all_that_is_stated_and_shown_is_learned(learned):
    result = learned(PAGES)
    assert result.values(NEW) == {
        "name": ["Fern lamp"],
        "brand": ["Quill"],
        "price": ["$77.00"],
        "release_date": ["15 January 2020"],
        "material": ["copper", "silk", "ash"],
    }
    assert "sku" not in result.wrappers.attributes


def test_an_attribute_finds_its_property_by_a_synonym_or_a_plural(learned):
    names = ("title", "manufacturer", "materials")
    found = learned(PAGES, *(Attribute(name, stated=True) for name in names)).values(NEW)
    assert list(found.values()) == [["Fern lamp"], ["Quill"], ["copper", "silk", "ash"]]


def test_an_attribute_that_is_not_stated_or_not_shown_says_which(learned):
    result = learned(PAGES, Attribute("color", stated=True), Attribute("sku", stated=True))
    color, sku = result.report.templates[0].attributes
    assert 'state no "color"' in color.failure
    assert "show it in no place" in sku.failure


def test_the_stated_price_corrects_the_one_that_a_label_points_to(learned):
    price = Attribute("price", type="money")
    bare = [page(*lamp, states=False) for lamp in LAMPS[:3]]
    assert learned(bare, price).values(NEW) == {"price": ["$87.00"]}
    assert learned(PAGES, price).values(NEW) == {"price": ["$77.00"]}


def test_a_word_list_wins_over_a_property_that_only_shares_its_name(learned):
    makers = Attribute("name", ["Halden", "Ostwick", "Marlow & Sons"])
    assert learned(PAGES, makers).values(NEW) == {"name": ["Quill"]}


def test_microdata_teaches_too(learned):
    def book(title, author):
        marked = f"<h1 itemprop=name>{title}</h1><p>By <i itemprop=author>{author}</i></p>"
        return f'<div itemscope itemtype="https://schema.org/Book">{marked}</div>'

    result = learned([book("Kokoro", "Natsume Soseki"), book("Rashomon", "Akutagawa")])
    assert result.values(book("Botchan", "Ann Hale")) == {
        "name": ["Botchan"],
        "author": ["Ann Hale"],
    }


def test_pages_that_state_nothing_need_to_be_told_what_to_learn(learned):
    with pytest.raises(UsageError, match="say what to learn"):
        learned([NEW])
