from unittest.mock import patch

import pytest
from msgspec.structs import replace

from tsurube.html import Tree
from tsurube.records import Hints, find_records
from tsurube.records.unread import with_skipped
from tsurube.records.widening import widened

NAMES = ["Alder", "Birch", "Cedar", "Maple", "Rowan"]


def page(extra: str = "") -> Tree:
    card = (
        "<li class=hit>{n}. <a href=/b/{n}>The {name} garden</a><p>Author: Ann {name}son</p>"
        "<span class=price>${n}4.50</span>{extra}<a href=/cart/add/{n}>Add to cart</a>"
    )
    cards = (card.format(n=n, name=name, extra=extra.format(n=n)) for n, name in enumerate(NAMES))
    return Tree(f"<ul class=results>{''.join(cards)}</ul>", "https://books.example/")


def saved(tree: Tree):
    rule = find_records(page()).rule
    listing = find_records(tree, Hints(rule=rule))
    return widened(tree, listing, None, Hints(), lambda field: field.name not in rule.names)


def test_nothing_is_learned_where_only_numbers_labels_and_commands_are_unread():
    with patch("tsurube.records.widening.learned_rule", side_effect=AssertionError("learned")):
        assert set(saved(page()).records[0].fields) == {"title", "author", "price"}


@pytest.mark.parametrize(
    ("extra", "name", "value"),
    [
        ("<p>Publisher: Heron {n}</p>", "publisher", "Heron 1"),
        ("<p>Pages: 9{n}</p>", "pages", "91"),
    ],
)
def test_a_named_column_that_the_rule_lacks_is_added(extra, name, value):
    assert saved(page(extra)).records[1].fields[name] == value


def probed(probe: str, later: str):
    """A later page, read by a rule that made no column of `probe` in its probe's records."""
    probe_page = page(probe)
    listing = find_records(probe_page, Hints(rule=find_records(page()).rule))
    rule, tree = with_skipped(listing).rule, page(later)
    listing = find_records(tree, Hints(rule=rule))
    return widened(tree, listing, None, Hints(), lambda field: field.name not in rule.names)


@pytest.mark.parametrize(
    ("probe", "later"),
    [("<i>Our pick</i>", "<i>Our pick</i>"), ("<i>Offer ab{n}</i>", "<i>Deal cd{n}</i>")],
)
def test_what_the_probe_left_unread_is_not_learned_from_again(probe, later):
    with patch("tsurube.records.widening.learned_rule", side_effect=AssertionError("learned")):
        assert len(probed(probe, later).records) == len(NAMES)


@pytest.mark.parametrize(
    ("probe", "later"),
    [
        ("<i class=publisher>Heron</i>", "<i class=publisher>Egret {n}</i>"),
        ("<i>Offer ab{n}</i>", "<i>Publisher: Egret {n}</i>"),
        ("<i>Offer ab{n}</i>", "<i>Deal cd{n}</i><b class=publisher>Egret {n}</b>"),
    ],
)
def test_other_words_a_label_or_another_place_are_still_looked_at(probe, later):
    assert probed(probe, later).records[1].fields["publisher"] == "Egret 1"


@pytest.mark.parametrize(("is_learned", "writer"), [(True, "Ann Birchson"), (False, None)])
def test_a_learned_column_is_filled_from_another_label_but_no_edited_one(is_learned, writer):
    rule = find_records(page()).rule.renamed({"author": "writer"})
    fields = [replace(f, label="Scribe") if f.name == "writer" else f for f in rule.fields]
    rule, tree = replace(rule, fields=tuple(fields)), page()
    listing = find_records(tree, Hints(rule=rule))
    wider = widened(tree, listing, None, Hints(), lambda _: False, lambda _: is_learned)
    assert wider.records[1].fields.get("writer") == writer
