"""A field answers to whatever a person would call it, and to nothing that would mislead."""
# ruff: noqa: E501

import json
from urllib.parse import parse_qsl, urlsplit

import pytest

from tsurube.errors import QueryError
from tsurube.forms import fill, find_forms
from tsurube.html import Tree


def form(markup):
    return find_forms(Tree(f"<form>{markup}</form>", "https://lib.example/"))[0]


def values(markup, *fields, query=None):
    url = fill(form(markup), query, [field.partition("=")[::2] for field in fields]).request.url
    return parse_qsl(urlsplit(url).query)


def sent(markup, *fields, query=None):
    return " ".join(f"{name}={value}" for name, value in values(markup, *fields, query=query))


def menu(name, *options):
    listed = "".join(f"<option>{option}" for option in ("", *options))
    return f"<select name={name} id={name}>{listed}</select>"


def dated(prefix):
    year, month, day = (prefix + part for part in "ymd")
    return f"{menu(year, 2023, 2024)}年{menu(month, *range(1, 13))}月{menu(day, *range(1, 32))}日"


MONTH_YEAR = (
    (
        f"<div><label for=mon>Ruling Month</label>{menu('mon', 'January', 'February', 'March')}</div>"
        f"<div><label for=yr>Ruling Year</label>{menu('yr', 2023, 2024)}</div>"
    )
    .replace("name=mon", "name=r_month")
    .replace("name=yr", "name=r_year")
)
PERIOD = f"公告日 {dated('a')}～{dated('b')}"
TWO_RANGES = "".join(
    f"<h3>{name}</h3><p><label>From <input name={key}1></label> <label>To <input name={key}2></label>"
    for name, key in (("Lodged", "l"), ("Decided", "d"))
)
PARTIES = "".join(
    f"<fieldset><legend>{name}</legend><label>Surname <input name={key}s></label>"
    f"<label>Town <input name={key}t></label></fieldset>"
    for name, key in (("Buyer", "b"), ("Seller", "s"))
)
FROM_DATE = "<p>From Date <input name=a value=22/06/2019><p>To Date <input name=b value=21/07/2019>"
PRICE = "Price: <input name=a> - <input name=b>"


@pytest.mark.parametrize(
    ("markup", "fields", "expected"),
    [
        (MONTH_YEAR, ["Ruling Month=March", "Ruling Year=2024"], "r_month=March r_year=2024"),
        (MONTH_YEAR, ["Ruling Month=2"], "r_month=February"),
        (MONTH_YEAR, ["Ruling=2024-03"], "r_month=March r_year=2024"),
        (MONTH_YEAR, ["Ruling Month=2024-03"], "r_month=March r_year=2024"),
        (MONTH_YEAR, ["Ruling=2024"], "r_year=2024"),
        (f"発売日 {dated('a')}", ["年=2024", "発売日（月）=March"], "ay=2024 am=3"),
        (f"発売日 {dated('a')}", ["発売日=3 March 2024"], "ay=2024 am=3 ad=3"),
        (PERIOD, ["公告日=2023..2024-02"], "ay=2023 am=1 ad=1 by=2024 bm=2 bd=29"),
        (PERIOD, ["公告日 終了 年=2024"], "by=2024"),
        (TWO_RANGES, ["Decided=1..2"], "d1=1 d2=2"),
        (TWO_RANGES, ["Lodged from=1", "Decided To=2"], "l1=1 d2=2"),
        (PARTIES, ["Seller Surname=Ito", "Town (Buyer)=Nara"], "bt=Nara ss=Ito"),
        (FROM_DATE, ["From Date=01/02/2020", "To Date=2020-03-04"], "a=01/02/2020 b=04/03/2020"),
        (FROM_DATE, ["Date=2020"], "a=01/01/2020 b=31/12/2020"),
        (PRICE, ["Min price=1", "Price max=2"], "a=1 b=2"),
        (PRICE, ["to=2"], "b=2"),
        ("<p>Date (one day) <input name=date><p>Date (period) <input name=a>～<input name=b>", ["Date from=1"], "a=1"),
        ("<h4>Width</h4><input name=w_min class=hidden><input name=w_max class=hidden>", ["Width=1..2"], "w_min=1 w_max=2"),
        ("<dl><dt>住所<span>Address</span><dd><input name=a></dl>", ["Address=Nara"], "a=Nara"),
        ("<dl><dt>住所<span>Address</span><dd><input name=a></dl>", ["住所=Nara"], "a=Nara"),
        ("Born (mm/dd/yyyy) <input name=b>", ["Born (mm/dd/yyyy)=01/02/1990"], "b=01/02/1990"),
        ("<h4>Rent</h4><input name=a placeholder=From><input name=b placeholder=To>", ["Rent=1..2"], "a=1 b=2"),
        (f"City, State: <input name=c>{menu('s', 'Ohio', 'Utah')}", ["City=Provo", "State=Utah"], "c=Provo s=Utah"),
        ("<input name=j placeholder='Enter a judge here'>", ["Judge=Ito"], "j=Ito"),
        ("<input name=j placeholder=著者名を入力してください>", ["著者名=漱石"], "j=漱石"),
        ("<label>Where <input name=w placeholder='Town or postcode'></label>", ["Town or postcode=Ely"], "w=Ely"),
        ("<label for=n>Docket<small>digits only</small></label><input id=n name=n>", ["Docket=1"], "n=1"),
        (f"Kind {menu('c', 'Map', 'Film')}<input name=q>", ["Kind=Globe"], "q=Globe"),
        ("<div class=d-none>Town <input name=m></div><div>Town <input name=w></div>", ["Town=Ely"], "w=Ely"),
        (
            "<table><tr><th><th>Register<th>Notes<tr><td><input type=radio name=r value=1><td>Pets<td>"
            "<tr><td><input type=radio name=r value=2><td>Boats<td></table>",
            ["Register=Boats"],
            "r=2",
        ),
    ],
)  # fmt: skip
def test_a_field_is_named_as_a_person_would(markup, fields, expected):
    assert sent(markup, *fields) == expected


@pytest.mark.parametrize(
    ("markup", "field", "message"),
    [
        (TWO_RANGES, "From=1", r"several .*Lodged \(from\), Decided \(from\)"),
        (PARTIES, "Surname=Ito", "several .*Buyer Surname, Seller Surname"),
        (TWO_RANGES.replace("Lodged", "Your journey"), "Your journey=a..b", "no field"),
        (PARTIES, "Buyer=Ito", "no field"),
        ("Price <input name=p>", "Price (max)=1", "no field"),
        ("Company name <input name=c>", "Name=Ito", "no field"),
        ("Price <input name=p>", "Min price=1", "no field"),
        (f"発売日 {dated('a').replace('<option><', '<')}", "発売日=2024", "takes a date"),
        (f"発売日 {dated('a')}", "発売日=03/04/2024", "takes a date"),
    ],
)
def test_a_name_or_value_that_could_mean_two_things_is_refused(markup, field, message):
    with pytest.raises(QueryError, match=message):
        sent(markup, field)


def picker(name):
    return (
        f"<div><input name={name} style='visibility:hidden' title='For the script'><table><tr><td>"
        f"<input name={name}$dateInput id={name}_dateInput class=riTextBox>"
        f"<input type=hidden name={name}_dateInput_ClientState><td><a href=#>Open calendar</a></table></div>"
    )


def test_the_boxes_of_a_widget_are_one_parameter_and_are_filled_together():
    markup = f"<h4>Filed</h4>{picker('first')} ～ {picker('last')}"
    markup += '<script>$create({"dateFormat":"M/d/yyyy"})</script>'
    assert [(p.label, p.range) for p in form(markup).parameters] == [("Filed", True)]
    found = dict(values(markup, "Filed=3/4/2024.."))
    assert (found["first"], found["first$dateInput"]) == ("2024-03-04", "3/4/2024")
    state = json.loads(found["first_dateInput_ClientState"])
    assert state["valueAsString"] == "2024-03-04-00-00-00"


def test_a_hidden_box_with_a_name_of_its_own_is_still_a_parameter():
    markup = "<p>Title <input name=t><p>Other <input name=o style='display:none'>"
    assert [p.label for p in form(markup).parameters] == ["Title", "Other"]


def test_the_query_goes_in_a_box_that_is_shown():
    markup = "<div hidden>Keywords <input name=k></div><input name=q placeholder=Search>"
    assert sent(markup, query="moon") == "q=moon"


HEADER = "<div><input name=site><input type=submit name=top value=Search></div>"


@pytest.mark.parametrize(
    ("markup", "pressed"),
    [
        (f"{HEADER}<div>Owner <input name=o><input type=submit name=own value=Submit></div>", "own"),
        (f"<div><p>Owner <input name=o><p><input type=submit name=own value=Submit></div>{HEADER}", "own"),
        ("Owner <input name=o><div hidden><input type=submit name=small value=Search></div><input type=submit name=own value=Search>", "own"),
        ("<p>Owner <input name=o><p>Town <input name=t><input type=submit name=own value=Search>", "own"),
        (f"{HEADER}<div>Owner <input name=o></div>", "top"),
    ],
)  # fmt: skip
def test_the_button_beside_the_box_beats_a_hidden_or_distant_one(markup, pressed):
    assert [name for name, _ in values(markup, "Owner=x")][-1 if pressed == "own" else 0] == pressed


def test_a_link_beside_the_box_beats_the_headers_button():
    link = "<a href=\"javascript:__doPostBack('find','')\">Search</a>"
    state = "<input type=hidden name=__EVENTTARGET><input type=hidden name=__VIEWSTATE value=s>"
    found = dict(values(f"{state}{HEADER}<div>Owner <input name=o>{link}</div>", "Owner=x"))
    assert (found["__EVENTTARGET"], "top" in found) == ("find", False)


def test_a_caption_hidden_behind_an_icon_still_keeps_a_button_from_being_pressed():
    markup = "<input name=q><button name=b value=1><span class=hide>Delete</span></button>"
    assert sent(markup, query="moon") == "q=moon"
