# ruff: noqa: E501
from urllib.parse import parse_qsl, urlsplit

import pytest

from tsurube.errors import QueryError, ScriptError
from tsurube.forms import fill, find_forms, plan, with_button
from tsurube.html import Tree


def form(markup, attributes=""):
    return find_forms(Tree(f"<form {attributes}>{markup}</form>", "https://lib.example/"))[0]


def conditions(fields):
    return [field.partition("=")[::2] for field in fields]


def sent(markup, *fields, query=None):
    url = fill(form(markup), query, conditions(fields)).request.url
    return " ".join(f"{name}={value}" for name, value in parse_qsl(urlsplit(url).query))


def menu(name, *options):
    return f"<select name={name}>{''.join(f'<option>{option}' for option in options)}</select>"


def row(i):
    options = "<option value=ti>Title<option value=au>Author<option value=bn>ISBN"
    return f"<p><select name=f{i}>{options}</select><input name=q{i}>"


BOOKS = "<p>Title: <input name=ti><p>Author: <input name=au>"
FORMAT = "Format: <select name=f><option value=''>Any<option value=h>Hardback (12)</select>"
GENRES = (
    "Genre: <input type=checkbox name=g value=1 checked>Poetry"
    "<input type=checkbox name=g value=2>Drama<input type=checkbox name=g value=3>Essay"
)
SWITCHED = (
    "<input type=radio name=by value=t checked>Title <input name=t><br>"
    "<input type=radio name=by value=a>Author <input name=a>"
)
PRICE = "Price: <input name=a> - <input name=b>"
YEARS, MONTHS, DAYS = ("", 2023, 2024), ("", *range(1, 13)), ("", *range(1, 32))
DATE = f"発売日 {menu('a', *YEARS)}年{menu('b', *MONTHS)}月{menu('c', *DAYS)}日"


@pytest.mark.parametrize(
    "name", ["Author", "author", "AUTHOR:", "Ａｕｔｈｏｒ：", " Author ", "au", "AU"]
)
def test_a_field_is_named_whatever_the_case_width_or_colon(name):
    assert sent(BOOKS, f"{name}=Soseki") == "au=Soseki"


@pytest.mark.parametrize("option", ["Hardback (12)", "hardback", "ＨＡＲＤＢＡＣＫ", "h", "H"])
def test_an_option_is_named_by_label_or_value(option):
    assert sent(FORMAT, f"Format={option}") == "f=h"


@pytest.mark.parametrize(
    ("markup", "fields", "expected"),
    [
        ("Size <select name=n><option value=2>1<option value=1>2</select>", ["Size=2"], "n=1"),
        ("Language " + menu("l", "C", "C++", "C#"), ["Language=c++"], "l=C++"),
        (GENRES, ["Genre=Drama", "Genre=essay"], "g=2 g=3"),
        (GENRES, ["Drama=yes"], "g=1 g=2"),
        (GENRES, ["Poetry=no", "Essay=on"], "g=3"),
        ("<input type=checkbox name=s> In stock", ["In stock=true"], "s=on"),
        ("<input type=checkbox name=s checked> In stock", ["In stock=no"], ""),
        ("<input type=checkbox name=s value=0> 在庫あり", ["在庫あり=はい"], "s=0"),
        (
            "<table><tr><th>資料<td><input type=checkbox name=a checked>図書"
            "<input type=checkbox name=b>雑誌<input type=checkbox name=c>地図</table>",
            ["資料=雑誌", "資料=地図"],
            "b=on c=on",
        ),
        (
            "Sort: <input type=radio name=s value=n checked>New <input type=radio name=s value=o>Old",
            ["Sort=old"],
            "s=o",
        ),
        ("Ship: <input name=w><br>Port: <input name=w>", ["Port=Kobe"], "w=Kobe"),
        ("<input type=hidden name=db value=a><input name=q>", ["db=b"], "db=b"),
        # Pull-downs that label boxes.
        (row(1), ["Author=Soseki"], "f1=au q1=Soseki"),
        (row(1) + row(2), ["Author=Soseki", "ISBN=4"], "f1=au q1=Soseki f2=bn q2=4"),
        (row(1) + row(2), ["Author=A", "Author=B"], "f1=au q1=A f2=au q2=B"),
        (row(1) + row(2), ["q1=A", "f1=ISBN", "Author=B"], "f1=bn q1=A f2=au q2=B"),
        (
            f"<p>{menu('a', 'Title', 'Author')}<input name=x><p>{menu('b', 'Title', 'ISBN')}<input name=y>",
            ["Title=T", "Author=A"],
            "a=Author x=A b=Title y=T",
        ),
        (
            "<input type=radio name=k value=t checked>書名 <input type=radio name=k value=a>著者名"
            "<br><input name=q>",
            ["著者名=漱石"],
            "k=a q=漱石",
        ),
        (
            "Title " + menu("o", "contains", "starts with") + "<input name=q>",
            ["Title=Ko", "Title (operator)=starts with"],
            "o=starts with q=Ko",
        ),
        (row(1) + menu("o", "OR", "AND") + row(2), ["Title=T", "ISBN=4"], "f1=ti q1=T o=AND f2=bn q2=4"),
        (row(1) + menu("o", "OR", "AND") + row(2), ["Title=T", "ISBN=4", "o=OR"], "f1=ti q1=T o=OR f2=bn q2=4"),
        (BOOKS + "<input name=k value=Keywords onfocus=\"this.value=''\">", ["Title=T"], "ti=T"),
        (SWITCHED, ["Author=A"], "by=a a=A"),
        ("<input type=checkbox name=on>価格<input name=a>～<input name=b>", ["価格=..9"], "on=on b=9"),
        # Ranges.
        (PRICE, ["Price=1000..3000"], "a=1000 b=3000"),
        (PRICE, ["Price=..3000"], "b=3000"),
        (PRICE, ["Price=1000.."], "a=1000"),
        (PRICE, ["Price=500"], "a=500 b=500"),
        (PRICE, ["Price (to)=9", "a=1"], "a=1 b=9"),
        ("価格<input name=a>円～<input name=b>円", ["価格=1000～3000"], "a=1000 b=3000"),
        ("面積<input name=a>㎡以上<input name=b>㎡以下", ["面積=20..30"], "a=20 b=30"),
        ("Year from <input name=a> to <input name=b>", ["Year=1900..1910"], "a=1900 b=1910"),
        ("<p>Min price <input name=a><p>Max price <input name=b>", ["Price=1..2"], "a=1 b=2"),
        ("<p>Min price <input name=a><p>Max price <input name=b>", ["Max price=2"], "b=2"),
        ("<p>開始日<input type=date name=a><p>終了日<input type=date name=b>", ["終了日=2024-03-01"], "b=2024-03-01"),
        (
            "<fieldset><legend>Rent</legend><label>From <input name=a></label>"
            "<label>To <input name=b></label></fieldset>",
            ["Rent=1..2"],
            "a=1 b=2",
        ),
        ("<p>Hind alates <input name=a_min><p>Hind kuni <input name=a_max>", ["Hind=1..2"], "a_min=1 a_max=2"),
        ("Collected between <input name=a> and <input name=b>", ["Collected=1..2"], "a=1 b=2"),
        ("<input name=price_min><input name=price_max>", ["price=1..2"], "price_min=1 price_max=2"),
        (
            f"賃料{menu('a', '', '5万円', '6万円')}～{menu('b', '', '6万円', '7.5万円')}",
            ["賃料=50000..75000"],
            "a=5万円 b=7.5万円",
        ),
        # Dates.
        (DATE, ["発売日=2024-03-09"], "a=2024 b=3 c=9"),
        (f"登録日 {menu('a', '--', 2023, 2024)}/{menu('b', *MONTHS)}/{menu('c', *DAYS)}", ["登録日=2024-03-09"], "a=2024 b=3 c=9"),
        (DATE, ["a=2023"], "a=2023"),
        (
            f"{DATE}～{menu('d', *YEARS)}年{menu('e', *MONTHS)}月{menu('f', *DAYS)}日",
            ["発売日=2023-01-02..2024-03-04"],
            "a=2023 b=1 c=2 d=2024 e=3 f=4",
        ),
        (f"刊行 {menu('a', *YEARS)}年{menu('b', *MONTHS)}月", ["刊行=2024-03"], "a=2024 b=3"),
        (
            f"判決日 {menu('e', '令和', '平成')}<input name=a>年<input name=b>月<input name=c>日",
            ["判決日=2019-04-30"],
            "e=平成 a=31 b=04 c=30",
        ),
        ("公告日 令和<input name=a>年<input name=b>月<input name=c>日", ["公告日=2024-11-12"], "a=06 b=11 c=12"),
        (
            "Born: <input name=dd><select name=m>"
            + "".join(f"<option value={i}>{m}" for i, m in enumerate(["Jan", "Feb", "Mar"]))
            + "</select><input name=yyyy>",
            ["Born=1867-02-09"],
            "dd=09 m=1 yyyy=1867",
        ),
        (
            "Filed: <input name=a size=2>/<input name=b size=2>/<input name=c size=4> (mm/dd/yyyy)",
            ["Filed=2024-03-09"],
            "a=03 b=09 c=2024",
        ),
        ("Seen <input name=a size=2>" + menu("b", *MONTHS) + "<input name=c size=4>", ["Seen=2024-03-09"], "a=09 b=3 c=2024"),
        ("Filed <input name=d placeholder=TT.MM.JJJJ>", ["Filed=2024-03-09"], "d=09.03.2024"),
        ("Filed (mm/dd/yy) <input name=d>", ["Filed=2024-03-09"], "d=03/09/24"),
        ("電話番号<input name=a>-<input name=b>-<input name=c>", ["電話番号=03-1234-5678"], "a=03 b=1234 c=5678"),
        ("Age <input type=number name=n>", ["Age=１２"], "n=12"),
    ],
)  # fmt: skip
def test_conditions_reach_their_controls(markup, fields, expected):
    assert sent(markup, *fields) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<input name=x>", "x=moon"),
        (BOOKS + "<p>Keywords: <input name=x>", "x=moon"),
        (BOOKS, "ti=moon"),
        ("<p>著者<input name=a><p>フリーワード<input name=b>", "b=moon"),
        ("<input name=search style='display:none'><input name=x placeholder=Search>", "x=moon"),
        (row(1) + row(2), "f1=ti q1=moon f2=ti"),
    ],
)
def test_the_query_goes_in_the_free_text_box(markup, expected):
    assert sent(markup, query="moon") == expected


def test_the_query_and_a_field_use_a_row_each():
    assert sent(row(1) + row(2), "Author=A", query="moon") == "f1=ti q1=moon f2=au q2=A"


@pytest.mark.parametrize(
    ("markup", "fields", "message"),
    [
        (BOOKS, ["Auther=x"], 'lib.example has no field "Auther". Did you mean "Author"\\?\nIts fields: Title, Author'),
        (FORMAT, ["Format=Hardbak"], "no option .*Did you mean .*\nIts options: Any, Hardback"),
        ("Town: <input name=a><br>Town: <input name=b>", ["Town=x"], r"several .*Town \(a\), Town \(b\)"),
        ("Kind " + menu("c", "Map", "Film") + "<input name=q>", ["Kind=Map"], "several fields"),
        (BOOKS, ["Title=a", "Title=b"], "takes one value"),
        (PRICE, ["Price=1..2", "a=3"], "fill the same field"),
        (PRICE, ["Price=1..2..3"], "low..high"),
        (PRICE, ["Price=3000..1000"], "low end first"),
        (SWITCHED, ["Title=a", "Author=b"], "at once"),
        (row(1), ["Title=a", "Author=b"], "no box left"),
        ("Age <input type=number name=n>", ["Age=ten"], "takes a number"),
        ("Age <input type=number name=n max=9>", ["Age=10"], "at most 9"),
        ("Age <input type=range name=n max=9>", ["Age=10"], "on its scale"),
        ("Day <input type=date name=d>", ["Day=2023-02-30"], "takes a date"),
        ("Code <input name=c maxlength=3>", ["Code=abcd"], "at most 3 characters"),
        ("Code <input name=c disabled>", ["Code=a"], "no field"),
        ("<input type=checkbox name=s> In stock", ["In stock=maybe"], "yes or no"),
        (DATE, ["発売日=1999-01-01"], 'no option "1999"'),
        (DATE, ["発売日=March"], "takes a date"),
        (f"刊行 {menu('a', *YEARS)}年{menu('b', *MONTHS)}月", ["刊行=2024-03-09"], "takes a month"),
        ("郵便番号<input name=a>-<input name=b>", ["郵便番号=1-2-3"], "2 parts"),
    ],
)  # fmt: skip
def test_a_condition_that_does_not_fit_is_refused(markup, fields, message):
    with pytest.raises(QueryError, match=message):
        sent(markup, *fields)


@pytest.mark.parametrize(
    "other", [PRICE, "駅徒歩<input name=w>分以内", "Without the words: <input name=w>"]
)
def test_a_query_needs_a_free_text_box(other):
    with pytest.raises(QueryError, match=r"no free-text box.*\nIts fields: Format, "):
        sent(f"{FORMAT}<br>{other}", query="moon")


def test_text_that_the_encoding_lacks_is_refused():
    with pytest.raises(QueryError, match='no "한"'):
        fill(form("<input name=q>", "accept-charset=shift_jis"), "本한", [])


@pytest.mark.parametrize(
    ("buttons", "expected"),
    [
        ("<input type=submit name=b value=Clear><input type=submit name=b value=Find>", " b=Find"),
        ("<input type=submit name=b value=条件をクリア><input type=submit name=b value=検索>", " b=検索"),
        ("<button name=b value=1>Save search</button><button name=b value=2>Search</button>", " b=2"),
        ("<button name=b value=1>Advanced search</button><button name=b value=2>Go</button>", " b=2"),
        ("<input type=submit name=b value=Etsi><input type=submit name=b value=Muu>", " b=Etsi"),
        ("<input type=submit name=b value='Delete selected'>", ""),
        ("<input type=submit name=b value=Update>", ""),
        ("<button name=b class=search-clear>×</button>", ""),
        ("<input type=submit name=b value='Mark all read'><input type=submit name=b value=新規作成>", ""),
        ("<button name=b value=delete>×</button><button name=b value=2><i class=icon-search></i></button>", " b=2"),
        ("<input type=submit name=b value='Search the archive'>", " b=Search the archive"),
        ("<input type=submit name=b value=予約状況を検索>", " b=予約状況を検索"),
        ("<input type=submit name=b value='Search alert'><input type=submit name=b value=検索条件を保存>", ""),
        ("<input type=submit id=edit-submit name=op value=Submit>", " op=Submit"),
        ("<input type=image name=btnReset src=r.gif><input type=image name=s src=s.gif>", " s.x=0 s.y=0"),
        ("<button name=b value=1 formaction=/delete>Go</button>", ""),
        ("<input type=submit name=b value=Search disabled>", ""),
        ("<input type=button value=Search onclick='run(window.state)'>", ""),
        ("<input type=hidden name=m><input type=button value=検索 onclick=\"this.form.m.value='s';this.form.submit()\">", " m=s"),
        (
            "<input type=hidden name=m>"
            "<a href=\"javascript:document.forms[0].m.value='c';document.forms[0].submit()\">クリア</a>"
            "<a href=\"javascript:document.forms[0].m.value='s';document.forms[0].submit()\"><img alt=検索></a>",
            " m=s",
        ),
        ("<input type=hidden name=m><a href=\"javascript:document.forms[0].m.value='x';document.forms[0].submit()\"><img src=trash.gif></a>", ""),
    ],
)  # fmt: skip
def test_only_a_search_button_is_pressed(buttons, expected):
    assert sent(f"<input name=q>{buttons}", query="a") == f"q=a{expected}"


def test_in_a_page_wide_form_the_button_after_the_box_is_pressed():
    page = (
        "<p>Site: <input name=s><input type=submit name=top value=Search>"
        "<p>Author: <input name=a><input type=submit name=low value=Search>"
    )
    assert sent(page, "Author=x") == "a=x low=Search"


SCRIPTED = (
    "<input id=q> Shelf: <select id=s><option>A<option>B</select><input type=button value=Search "
    "onclick=\"location.href='/find?q='+encodeURIComponent(document.getElementById('q').value)\">"
)


def test_controls_outside_a_form_are_sent_by_their_script():
    loose = find_forms(Tree(SCRIPTED, "https://lib.example/"))[0]
    assert fill(loose, "a b", []).request.url == "https://lib.example/find?q=a%20b"


def test_a_script_that_would_drop_a_condition_is_not_used():
    with pytest.raises(ScriptError):
        fill(find_forms(Tree(SCRIPTED, "https://lib.example/"))[0], "a", [("Shelf", "B")])


def test_a_plan_needs_no_readable_script():
    loose = find_forms(Tree("Find: <input id=q><button>Search</button>"))[0]
    with pytest.raises(ScriptError, match="browser=True"):
        fill(loose, "moon", [])
    made = with_button(loose, plan(loose, "moon", []))
    box, button = loose.source.controls
    assert (made.values, made.typed) == ({box: ["moon"]}, {"Find": "moon"})
    assert made.button.control is button


@pytest.mark.parametrize("sign", "$€£¥")
def test_a_range_may_repeat_its_currency_sign(sign):
    markup = f"<dl><dt>Price<dd>{sign} <input name=a> to {sign} <input name=b></dl>"
    assert sent(markup, "Price=10..30") == "a=10 b=30"


@pytest.mark.parametrize(("other", "search"), [("Usuń", "Szukaj"), ("Видалити", "Знайти")])
def test_a_button_is_understood_in_every_language_that_the_guard_knows(other, search):
    buttons = "".join(f"<input type=submit name=b value={caption}>" for caption in (other, search))
    assert sent(f"<input name=q>{buttons}", query="a") == f"q=a b={search}"


def test_the_query_never_goes_in_a_box_that_the_words_after_it_exclude():
    boxes = "<p>キーワード <input name=a>を除く<p>キーワード <input name=b>を含む"
    assert sent(boxes, query="x") == "b=x"


def test_an_operator_with_a_label_of_its_own_goes_by_that_label():
    page = f"<p>Words <input name=q><p>Method {menu('m', 'AND', 'OR')}"
    assert [parameter.label for parameter in form(page).parameters] == ["Words", "Method"]


def test_query_is_not_left_to_an_operator_that_wants_whole_values():
    markup = menu("op", "=", "<", "NOT LIKE %%", "LIKE", "LIKE %%") + "<input type=search name=q>"
    assert sent(markup, query="moon") == "op=LIKE %% q=moon"
    assert sent(markup, "op==", query="moon") == "op== q=moon"
    worded = menu("op", "is equal to", "contains", "starts with") + "<input type=search name=q>"
    assert sent(worded, query="moon") == "op=contains q=moon"


def test_search_icon_does_not_make_a_search_button_of_one_that_says_otherwise():
    markup = "<input name=q><button type=button><i class=search-icon></i>Display detailed list"
    found = form(markup)
    assert with_button(found, plan(found, "moon")).button is None


def test_form_whose_action_and_only_button_say_search_is_a_search():
    boxes = "<label>Name <input name=name></label><label>Text <textarea name=comments></textarea>"
    clear = "<button type=button id=date_delete></button>"
    asked = form(f"{boxes}</label>{clear}<button>Search</button>", "method=post action=/advsearch")
    assert asked.kind == "search"


@pytest.mark.parametrize(
    "handler",
    [
        "setTimeout('document.f.m.value=0', 500)",
        "if (document.f.q.value != '') return true; document.f.m.value=0; return true",
    ],
)
def test_handler_code_that_does_not_run_before_sending_changes_nothing(handler):
    markup = "<input name=q><input type=hidden name=m value=1><input type=submit value=Search>"
    assert fill(form(markup, f'name=f onsubmit="{handler}"'), "tea").request.url.endswith("m=1")
