"""A harvest asks what no person would, and must not take any answer for the list."""

import re

from registers import Register, entries, number_of

import tsurube

ALL = entries(400)


class Rewritten(Register):
    """A register whose answers pass through `rewrite(asked, html)`."""

    def answer(self, asked):
        return self.rewrite(asked, super().answer(asked))


def harvest(serve, site, rewrite):
    site.rewrite = rewrite
    results = tsurube.harvest(serve(site), delay=0, budget=400)
    return sorted(number_of(record) for record in results), results.sites[0]


def test_a_record_whose_date_only_some_lists_show_comes_once(serve):
    def rewrite(asked, html):
        return re.sub(r"\d{4}-\d\d-\d\d", "lately", html) if asked.get("trade") else html

    found, _ = harvest(serve, Rewritten(ALL, ("trades",), cap=150), rewrite)
    assert found == [entry.number for entry in ALL]


def test_records_that_differ_only_in_their_dates_stay_apart(serve):
    first = next(entry for entry in ALL if entry.trade == "Baker")
    sittings = [*ALL, first._replace(day="1999-01-01", trade="Weaver")]
    found, _ = harvest(serve, Register(sittings, ("trades",), cap=150), None)
    assert found == sorted(entry.number for entry in sittings)


def test_another_list_in_place_of_the_results_is_not_delivered(serve):
    tips = "".join(
        f"<li>Tip {n}: spell a Weaver's name in full, and then try again" for n in range(9)
    )

    def rewrite(asked, html):
        return f"<ul class=results>{tips}</ul>" if asked.get("trade") == "Weaver" else html

    found, ending = harvest(serve, Rewritten(ALL, ("trades",), cap=150), rewrite)
    assert set(found) >= {entry.number for entry in ALL if entry.trade != "Weaver"}
    assert not ending.complete


def test_words_that_every_record_has_do_not_end_a_harvest(serve):
    common = "of the royal county borough council"
    alike = [e._replace(town=common, words=e.words | set(common.split())) for e in entries(150)]
    found, _ = harvest(serve, Register(alike, ("words",), "silent", 50, 50), None)
    assert len(found) > 140
