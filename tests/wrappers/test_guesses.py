"""Values that only look like the attribute's are left out, refused or called a guess."""

import pytest

from tsurube.wrappers import Attribute

FIRST = ["Anna", "Boris", "Clara", "Dmitri", "Elena", "Farid", "Greta"]
LAST = ["Abbott", "Brandt", "Castillo", "Dunn", "Eriksen"]


def person(n):
    return f"{FIRST[n % 7]} {LAST[n % 5]}"


def facts(**values):
    rows = (f"<dt>{label}<dd>{value}" for label, value in values.items() if value)
    return f"<dl>{''.join(rows)}</dl>"


def pages(body):
    return [f"<title>Item {n}</title><main><h1>Item {n}</h1>{body(n)}</main>" for n in range(12)]


def report(result):
    return result.report.templates[0].attributes[0]


def test_a_page_with_no_author_does_not_give_its_translator(learned):
    site = pages(lambda n: facts(Author=n % 3 and person(n), Translator=person(n + 17)))
    result = learned(site, Attribute("author", [person(n) for n in range(0, 35, 2)]))
    assert (result.values(site[3]), result.values(site[4])) == (None, {"author": [person(4)]})


def test_a_label_that_only_takes_the_usual_one_s_place_is_the_same_field(learned):
    def body(n):
        return f"<p><span>{'Price:' if n % 6 else 'Sale:'}</span> <b class=price>${n + 5}.00</b>"

    result = learned(site := pages(body), Attribute("price", type="money"))
    assert (result.values(site[6]), report(result).warning) == ({"price": ["$11.00"]}, None)


def test_the_prices_of_related_items_are_left_out(learned):
    def body(n):
        related = f"<div><a href=/{n}>Other {n}</a><p class=price>${n + 40}.50</p></div>" * 2
        own = f"<p class=price>${n + 5}.00</p>" if n % 6 else "<p>Sold out</p>"
        return f"{own}<aside class=related><h2>You may also like</h2>{related}</aside>"

    result = learned(site := pages(body), Attribute("price", type="money"))
    assert (result.values(site[6]), result.values(site[1])) == (None, {"price": ["$6.00"]})


@pytest.mark.parametrize("body", [lambda n: facts(Photographer=person(n)), person])
def test_the_shape_of_a_name_teaches_no_wrapper(learned, body):
    directors = Attribute("director", ["Hugo Gray", "Ines Holm", "Jonas Keller", "Karin Lind"])
    assert not report(learned(pages(body), directors)).wrappers


def two_dates(first, second):
    return pages(lambda n: facts(**{first: f"2021-03-{n + 10}", second: f"2009-05-{n + 11}"}))


@pytest.mark.parametrize(
    ("site", "attribute"),
    [
        (two_dates("Lisätty", "Julkaistu"), Attribute("published", type="date")),
        (pages(lambda n: facts(Postage=f"${n + 2}.50")), Attribute("price", type="money")),
        (
            pages(lambda n: facts(ISBN=9787159721122 + n * 7919)),
            Attribute("phone", ["4420794609581", "4416149607312", "4411349605523"]),
        ),
    ],
)
def test_a_shape_under_another_label_is_only_a_guess(learned, site, attribute):
    assert "may be something else" in report(learned(site, attribute)).warning


@pytest.mark.parametrize(
    "attribute",
    [Attribute("julkaistu", type="date"), Attribute("published", ["2009-05-11", "2009-05-12"])],
)
def test_the_site_s_own_label_or_two_known_values_settle_it(learned, attribute):
    found = report(learned(two_dates("Lisätty", "Julkaistu"), attribute))
    assert (found.samples[0][:4], found.warning) == ("2009", None)


def test_a_guess_is_saved_with_a_warning_and_status_3(cli, tmp_path):
    for n, page in enumerate(two_dates("Lisätty", "Julkaistu")):
        (tmp_path / f"{n}.html").write_text(page, "utf-8")
    ran = cli("learn", tmp_path, "--type", "published=date", "-o", tmp_path / "w.json")
    assert (ran.status, "is a guess" in ran.err, (tmp_path / "w.json").exists()) == (3, True, True)
