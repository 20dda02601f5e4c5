from itertools import count

import pytest
from registers import Register, entries, number_of

import tsurube
from tsurube.demo.server import Reply

ALL = entries(400)


def harvest(serve, site, *query, **options):
    """The numbers of the records, which must each come once, and how the site ended."""
    results = tsurube.harvest(serve(site), *query, delay=0, **options)
    found = [number_of(record) for record in results]
    assert len(found) == len(set(found))
    return set(found), results.sites[0]


def numbers(records):
    return {entry.number for entry in records}


@pytest.mark.parametrize("kind", ["stated", "total", "counted", "silent", "refusal"])
@pytest.mark.parametrize("boxes", ["words dates", "fees", "prefix", "trades prefix"])
def test_every_record_comes_past_each_kind_of_cap(serve, kind, boxes):
    site = Register(ALL, tuple(boxes.split()), kind, cap=50)
    found, ending = harvest(serve, site)
    assert (found, ending.complete) == (numbers(ALL), True)


def test_a_register_with_no_cap_is_only_paged_and_probed(serve):
    site = Register(ALL[:333], cap=1000)
    assert harvest(serve, site)[1].complete
    assert site.requests <= 2 + 14 + 4


def test_a_silent_cap_need_not_be_a_round_number(serve):
    found, ending = harvest(serve, Register(ALL, kind="silent", cap=37, page_size=100))
    assert (found, ending.complete) == (numbers(ALL), True)


def test_a_list_in_order_of_date_goes_on_from_its_last_date(serve):
    site = Register(ALL, ("dates",), "silent", cap=50, page_size=50, newest_first=True)
    assert harvest(serve, site)[0] == numbers(ALL)
    assert site.requests < 25


@pytest.mark.parametrize("kind", ["stated", "silent"])
@pytest.mark.parametrize(
    "quirk", [{"demands": True}, {"ignores": ("from", "to")}, {"excludes_end": True}]
)
def test_a_form_with_a_quirk_is_still_harvested_whole(serve, kind, quirk):
    site = Register(ALL, ("dates", "trades", "prefix"), kind, 50, **quirk)
    found, ending = harvest(serve, site)
    assert (found, ending.complete) == (numbers(ALL), True)


@pytest.mark.parametrize("kind", ["stated", "silent"])
def test_records_with_no_date_are_reached_another_way(serve, kind):
    some = [e._replace(day="") if e.number % 20 == 0 else e for e in ALL]
    site = Register(some, ("dates", "prefix"), kind, 50, newest_first=True)
    found, ending = harvest(serve, site)
    assert (found, ending.complete) == (numbers(ALL), True)


@pytest.mark.parametrize("kind", ["stated", "silent", "refusal"])
def test_a_choice_with_no_option_for_all_is_taken_in_turn(serve, kind):
    found, ending = harvest(serve, Register(ALL, ("one trade", "dates"), kind, 25))
    assert (found, ending.complete) == (numbers(ALL), True)


def test_words_alone_reach_nearly_all_and_claim_no_more(serve):
    site = Register(ALL, ("words",), "silent", 25, demands=True)
    found, ending = harvest(serve, site)
    assert len(found) > 0.98 * len(ALL)
    assert ending.failed
    assert "an estimated 9" in ending.message


@pytest.mark.parametrize("kind", ["stated", "silent"])
def test_what_no_query_can_reach_is_admitted(serve, kind):
    same_day = [entry._replace(day="2020-01-01") for entry in ALL[:100]] + ALL[100:]
    found, ending = harvest(serve, Register(same_day, ("dates",), kind, 50))
    assert (len(found), ending.failed) == (350, True)
    assert "2020-01-01" in ending.message
    assert kind == "silent" or "87% of the 400" in ending.message


def test_the_users_own_query_is_never_widened(serve):
    site = Register(ALL, ("words", "dates", "trades"), cap=25)
    found, ending = harvest(serve, site, "baker", {"Registered": "2019-01-01..2024-06-30"})
    wanted = [e for e in ALL if e.trade == "Baker" and "2019" <= e.day <= "2024-06-30"]
    assert (found, ending.complete) == (numbers(wanted), True)
    assert len(found) > 25


def test_a_query_with_no_results_is_complete(serve):
    found, ending = harvest(serve, Register(ALL), "astronaut")
    assert (found, ending.status, ending.complete) == (set(), "empty", True)


@pytest.mark.parametrize("cap", [50, 1000])
def test_the_budget_holds_and_running_again_resumes(serve, cli, tmp_path, cap):
    site, out = Register(ALL, cap=cap, page_size=10), tmp_path / "all.jsonl"
    command = "harvest", serve(site), "-o", out, "--delay", "0"
    first = cli(*command, "--budget", "25")
    assert (first.status, site.requests) == (3, 25)
    assert "% of the 400" in first.err
    second = cli(*command)
    assert second.status == 0
    assert "10,000 requests" in second.err
    assert len(set(out.read_text().splitlines())) == len(ALL)
    assert site.requests < (70 if cap == 50 else 56)
    assert [path.name for path in tmp_path.iterdir()] == ["all.jsonl"]


def test_a_form_whose_token_works_once_is_fetched_for_each_query(serve):
    register, tokens, unused = (
        Register(ALL, page_size=100, ignores=("token",)),
        map(str, count()),
        set(),
    )

    def site(call):
        if call.path == "/find" and call.form().get("token") not in unused:
            return Reply("Invalid token", 403)
        unused.discard(call.form().get("token"))
        unused.add(token := next(tokens))
        return register(call).replace(
            "<button", f"<input type=hidden name=token value={token}><button"
        )

    found, ending = harvest(serve, site)
    assert (found, ending.complete) == (numbers(ALL), True)


def test_a_site_that_goes_down_ends_the_harvest_with_what_it_has(serve):
    register = Register(ALL, cap=50)
    found, ending = harvest(
        serve, lambda c: register(c) if register.requests < 9 else Reply("", 500)
    )
    assert 0 < len(found) < len(ALL)
    assert ending.failed
    assert "500" in ending.message


def test_words_that_a_site_chokes_on_do_not_end_the_harvest(serve):
    register = Register(ALL[:60], ("words",), "silent", demands=True)
    found, ending = harvest(
        serve, lambda c: register(c) if c.form().get("q", "").isascii() else Reply("", 500)
    )
    assert (found, ending.status) == (numbers(ALL[:60]), "ok")


def test_a_record_whose_own_page_answers_a_query_comes_once(serve):
    def row(n):
        return f'<li><a href="/notes/{n}">Note {n} (open): {ALL[n].name}</a><p>A short note.</p>'

    def site(call):
        word = call.form().get("q", "")
        if word.isdecimal() and 10 <= int(word) < 40:
            return Reply("", 302, {"Location": f"/notes/{int(word)}"})
        found = [n for n in range(10, 40) if word in ["note", *ALL[n].name.lower().split()]]
        body = f"<ul>{''.join(map(row, found))}</ul>" if found else "<p>No results were found.</p>"
        if number := call.path.partition("/notes/")[2]:
            body = f"<h1>Note {number}</h1><dl><dt>By<dd>{ALL[int(number)].name}<dt>State<dd>open"
        form = '<form action="/find"><input name="q" placeholder="note"><button>Search</button>'
        return f"<title>Notes</title>{form}</form><main>{body * (call.path != '/')}</main>"

    urls = [record.url for record in tsurube.harvest(serve(site), delay=0, budget=200)]
    assert len(urls) == len(set(urls)) == 30


def test_records_are_filtered_sorted_and_limited_as_a_searchs_are(serve):
    results = tsurube.harvest(
        serve(Register(ALL)), where="Trade=Baker", sort="-Fee", limit=3, delay=0
    )
    dearest = sorted((e for e in ALL if e.trade == "Baker"), key=lambda e: -e.fee)[:3]
    assert list(map(number_of, results)) == [entry.number for entry in dearest]


def test_a_daily_harvest_prints_only_what_has_changed(serve, cli, tmp_path):
    site = Register(list(ALL), kind="silent", cap=50)
    command = "harvest", serve(site), "--db", tmp_path / "r.db", "--changes", "--delay", "0"
    assert len(cli(*command).rows) == len(ALL)
    assert tuple(cli(*command)) == (0, "", "")
    site.records[5] = site.records[5]._replace(fee=1.0)
    del site.records[300]
    ran = cli(*command, "--format", "csv")
    assert [line.split(",")[0] for line in ran.out.splitlines()] == ["change", "changed", "gone"]
    assert f"Fee: £{ALL[5].fee:.2f}" in ran.out


@pytest.mark.parametrize(
    "quirk",
    [
        {"kind": "refusal", "refusal": "Your search exceeds the limit of 100. Please refine it."},
        {"span": 366},
        {"boxes": ("year",)},
    ],
    ids=["a refusal in other words", "a year at most", "a box for one year"],
)
def test_other_limits_of_a_form_are_learned(serve, quirk):
    found, ending = harvest(serve, Register(ALL, **{"boxes": ("dates",)} | quirk))
    assert (found, ending.complete) == (numbers(ALL), True)


def test_a_name_with_an_accented_initial_is_not_missed(serve):
    some = [*ALL[:-1], ALL[-1]._replace(name="Ávila Ana")]
    assert harvest(serve, Register(some, ("prefix",), "silent", demands=True))[0] == numbers(ALL)


def test_a_site_may_stop_counting_at_any_number(serve):
    found, ending = harvest(serve, Register(ALL, kind="counted", cap=201))
    assert (found, ending.complete) == (numbers(ALL), True)


@pytest.mark.parametrize("box", ["prefix", "words"])
def test_a_silent_cap_shows_in_a_list_that_is_in_order_of_name(serve, box):
    site = Register(sorted(ALL, key=lambda entry: entry.name), (box,), "silent")
    found, ending = harvest(serve, site, budget=150)
    assert len(found) > 300
    assert found == numbers(ALL) or not ending.complete


@pytest.mark.parametrize("kind", ["silent", "counted", "refusal"])
def test_one_undated_record_beyond_the_first_list_is_found(serve, kind):
    some = [*ALL[:-1], ALL[-1]._replace(day="")]
    assert harvest(serve, Register(some, ("dates", "trades"), kind, 150))[0] == numbers(ALL)


def changing(register, at, change):
    """A site whose records change just before one of its answers."""

    def site(call):
        if register.requests == at:
            register.records, register._found = change(register.records), {}
        return register(call)

    return site


def test_a_record_that_slips_back_a_page_is_not_lost(serve):
    site = changing(Register(ALL[:133], cap=1000), 5, lambda records: records[1:])
    found, ending = harvest(serve, site)
    assert (found, ending.complete) == (numbers(ALL[:133]), True)


def test_new_records_do_not_fill_the_count_in_place_of_old_ones(serve):
    old = [*ALL[:332], ALL[332]._replace(day="")]
    added = [entry._replace(day="2025-12-31") for entry in ALL[333:336]]
    site = changing(Register(old, ("dates", "trades")), 6, lambda records: records + added)
    found, ending = harvest(serve, site)
    assert (found, ending.complete) == (numbers(ALL[:336]), True)


@pytest.mark.parametrize("now", [ALL[3:333], [ALL[399], *ALL[:333]]], ids=["fewer", "more"])
def test_a_list_that_has_moved_before_it_is_resumed_loses_and_doubles_nothing(serve, tmp_path, now):
    site = Register(ALL[:333], ("trades",), "silent", cap=1000)
    url, options = serve(site), {"delay": 0, "db": tmp_path / "r.db"}
    tsurube.harvest(url, budget=7, **options).run()
    site.records, site._found = now, {}
    found = [number_of(record) for record in tsurube.harvest(url, **options)]
    assert sorted(found) == sorted(numbers(now) | numbers(ALL[:333]))


def test_namesakes_that_first_come_in_short_lists_stay_apart(serve):
    smiths = [entry._replace(name="Smith John") for entry in ALL]
    assert harvest(serve, Register(smiths, ("dates",), span=366))[0] == numbers(ALL)
