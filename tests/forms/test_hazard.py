import pytest

from tsurube.forms.controls import read_forms
from tsurube.forms.cues import read_cues
from tsurube.forms.kinds import classify, hazard
from tsurube.html import Tree

POST = "<form method=post>"
STATE = "<input type=hidden name=__VIEWSTATE value=x><input type=hidden name=__EVENTTARGET>"
SEARCH_BOX = "<input name=top$txtSearch><input type=submit name=top$btnSearch value=Go>"
LOGIN_BOX = (
    "<input name=side$user><input type=password name=side$pw>"
    "<input type=submit name=side$enter value='Log in'>"
)
NEWS_BOX = "<input name=foot$email><input type=submit name=foot$join value=Subscribe>"
POSTBACK = "<input name=txtSearch><a href=\"javascript:__doPostBack('lnk','')\">検索</a>"


def form(html):
    return read_forms(Tree(html))[0]


def submit(caption, name=""):
    return f"<input type=submit name='{name}' value='{caption}'>"


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        (f"<form><input name=q><input type=password name=p>{submit('Search')}", "password"),
        (f"{POST}<input type=file name=f>{submit('Go')}", "file"),
        (f"{POST}{STATE}{LOGIN_BOX}", "password"),
        (f"{POST}{STATE}<input name=txtSearch>{LOGIN_BOX}", "password"),
        (
            f"{POST}{STATE}<input name=txtSearch><input type=password>{submit('Go', 'b')}",
            "password",
        ),
        (f"<form>{submit('Logout')}", "logs out"),
        (f"{POST}<input name=q>{submit('削除する')}", "deletes"),
        (f"{POST}<input name=keyword>{submit('Save this search')}", "saves"),
        (f"{POST}<input name=title>{submit('Update')}{submit('Cancel')}", "changes data"),
        (f"{POST}<input name=n><input type=image src=img/btn_addtocart.gif>", "orders"),
        (f"{POST}<input name=n><button>In den Warenkorb</button>", "orders"),
        (f"{POST}<input name=f1>{submit('登 録')}", "registers"),
        (f"{POST}<input name=q>{submit('Post comment')}", "comment"),
        (f"{POST}<input name=f1><button>S'abonner</button>", "subscribes"),
        (f"<form action=/items/delete><input name=q>{submit('Go')}", "action"),
        (f"<form action=mailto:a@example.org><input name=q>{submit('Go')}", "e-mail"),
        (f"<form method=post action=/toiawase/form.cgi><input name=f1>{submit('送信')}", "message"),
        (f"<form><input type=hidden name=cmd value=delete><input name=q>{submit('OK')}", "hidden"),
        (f"{POST}<input name=query><input type=email name=a>{submit('Submit')}", "e-mail"),
        (f"{POST}<textarea name=query></textarea>{submit('Go')}", "free text"),
        (f"{POST}<input name=f1><input name=denwa>{submit('送信')}", "sender"),
        (f"{POST}<select name=field_1><option>A</select><input name=mail>", "e-mail"),
        (f"<form method=post action=?mode=new><input name=title>{submit('Submit')}", "creates"),
        (f"<form method=post action=/books/new><input name=title>{submit('OK')}", "creates"),
        (f"{POST}<input name=qty>{submit('OK')}", "quantity"),
    ],
)
def test_a_form_that_changes_something_is_a_hazard_and_never_a_search(html, reason):
    assert reason in hazard(form(html))
    assert classify(read_cues(form(html), {})).kind != "search"


@pytest.mark.parametrize("lookup", ["submit", "button"])
@pytest.mark.parametrize("rest", ["<input name=mail>", "<input type=password name=pw>"])
@pytest.mark.parametrize("caption", ["確認画面へ", "Submit"])
def test_a_button_that_looks_up_an_address_excuses_nothing(lookup, rest, caption):
    aid = f"<input name=zip><input type={lookup} name=find value=検索>"
    assert hazard(form(f"{POST}{aid}{rest}{submit(caption, 'b')}"))


@pytest.mark.parametrize(
    "html",
    [
        "<form><input name=q>",
        f"{POST}<input name=f1>{submit('送信')}",
        f"{POST}<input name=no>{submit('Search orders')}",
        f"{POST}<input name=no>{submit('登録情報を検索')}",
        f"<form method=post action=/register/list.asp><input name=surname>{submit('Submit')}",
        f"<form action=/contacts/search><input name=email>{submit('Go')}",
        f"<form><input name=q><select name=order></select>{submit('Update')}",
        f"{POST}<input name=q>{submit('Save search', 'a')}{submit('Search', 'b')}",
        f"{POST}<input name=q>{submit('Clear')}<input type=button value=Suchen>",
        f"{POST}<input name=email><textarea name=comment></textarea>{submit('Search')}",
        f"{POST}<select name=op1><option>=</select><textarea name=v1></textarea>{submit('Go')}",
        f"{POST}<input name=f1><textarea name=help readonly></textarea>{submit('Submit')}",
        f"<form><input type=hidden name=q value=delete><input name=within>{submit('Go')}",
    ],
)
def test_a_search_form_is_no_hazard(html):
    assert hazard(form(html)) is None


@pytest.mark.parametrize(
    "inside",
    [
        STATE + SEARCH_BOX + LOGIN_BOX,
        STATE + LOGIN_BOX + SEARCH_BOX + NEWS_BOX,
        STATE + NEWS_BOX + SEARCH_BOX,
        STATE + LOGIN_BOX + POSTBACK,
        LOGIN_BOX + SEARCH_BOX,
        STATE + LOGIN_BOX + "<input name=txtSearch>" + submit("Go", "b1"),
        "<a href=/x>x</a>" * 20 + "<input name=txtSearch><button>検索</button>" + LOGIN_BOX,
    ],
)
def test_a_search_box_among_other_tasks_makes_a_search_form(inside):
    shared = form(POST + inside)
    found = classify(read_cues(shared, {}))
    queries = [control.name for control, role in found.roles.items() if role == "search query"]
    assert (hazard(shared), found.kind) == (None, "search")
    assert [name.removeprefix("top$") for name in queries] == ["txtSearch"]


@pytest.mark.parametrize(("box", "refused"), [("edit-search", False), ("edit-title", True)])
def test_a_prefix_that_every_id_has_is_no_command_beside_a_lone_search_box(box, refused):
    html = (
        f"{POST}<input id={box} name={box[5:]}><input type=submit id=edit-submit name=op value=Go>"
    )
    assert bool(hazard(form(html))) == refused


def test_a_search_box_outside_any_form_is_not_judged_by_the_pages_other_buttons():
    loose = form(
        "<input name=search placeholder=Search><select name=s></select><button>Buy</button>"
    )
    assert (hazard(loose), classify(read_cues(loose, {})).kind) == (None, "search")


@pytest.mark.parametrize(
    "start", ["action=/books/new", "method=post action=//new.example/", "method=post action=/news"]
)
def test_new_arrivals_may_be_searched(start):
    assert hazard(form(f"<form {start}><input name=title>{submit('Submit')}")) is None
