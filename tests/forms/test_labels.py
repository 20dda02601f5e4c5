# ruff: noqa: E501
import pytest

from tsurube.forms import find_forms
from tsurube.html import Tree

NUMBERS = "<option><option>10<option>20"


def fields(markup):
    return {f.name: f for form in find_forms(Tree(markup)) for f in form.fields if f.name}


def labels(markup):
    return " | ".join(field.label for field in fields(f"<form>{markup}</form>").values())


@pytest.mark.parametrize(
    ("markup", "label", "source"),
    [
        ("Other <label for=x>Title:</label><input id=x name=a>", "Title", "label"),
        ("<label>Price <input name=a> yen</label>", "Price", "label"),
        ("<label><input name=a> Town</label>", "Town", "label"),
        ("<p id=t>Title</p><p>Other <input name=a aria-labelledby=t>", "Title", "aria"),
        ("<input name=a aria-label=Title>", "Title", "aria"),
        ("<input name=a placeholder='Town or postcode'>", "Town or postcode", "placeholder"),
        ("<input name=a value='Enter a title' onfocus=wipe(this)>", "Enter a title", "value"),
        ("<select name=a><option value=''>Genre<option>Jazz</select>", "Genre", "option"),
        ("<table><tr><td>Title<td><input name=a></table>", "Title", "left"),
        ("<table><tr><td>Title<tr><td><input name=a></table>", "Title", "above"),
        ("<dl><dt>Title<dd><input name=a></dl>", "Title", "term"),
        ("<fieldset><legend>Title</legend><input name=a></fieldset>", "Title", "legend"),
        ("<div><img src=t.gif alt=Title> <input name=a></div>", "Title", "row"),
        ("<input name=a> Title", "Title", "after"),
        ("<input name=a><input type=submit value=Search>", "", "none"),
        ("<input name=a><button>検索</button>", "", "none"),
    ],
)
def test_a_label_says_where_it_came_from(markup, label, source):
    field = fields(f"<form>{markup}</form>")["a"]
    assert (field.label, field.label_source) == (label, source)
    assert (0 < field.confidence <= 1) == bool(label)


ENGLISH = [
    ("Title: <input name=a> Author: <input name=b>", "Title | Author"),
    ("Ship<br><input name=a><br>Port<br><input name=b>", "Ship | Port"),
    ("<input name=a> Ship<br><input name=b> Port<br>", "Ship | Port"),
    ("<u>T</u>itle <input name=a>", "Title"),
    ("Price <input name=a> to <input name=b>", "Price | Price"),
    ("From <input name=a> to <input name=b>", "From | to"),
    ("From: <input name=a><br>To: <input name=b>", "From | To"),
    ("<label>From <input name=a></label><label>To <input name=b></label>", "From | To"),
    ("<p>Ship <img src=i.gif alt='More information'> <input name=a>", "Ship"),
    ("Pages: <input name=a>", "Pages"),
    ("Born (dd/mm/yyyy) <input name=a>", "Born"),
    ("<p>Ship <input name=a> <small>e.g. Endeavour</small><p>Port <input name=b>", "Ship | Port"),
    ("<b>Ship</b> <input name=a placeholder='e.g. Endeavour'>", "Ship"),
    ("<div><div>Ship</div><div class=help>Use the full name.</div><input name=a></div>", "Ship"),
    ("<table><tr><td>Ship<td>Port<tr><td><input name=a><td><input name=b></table>", "Ship | Port"),
    (
        "<table><tr><td>Ship<td><input name=a><td>Port<td><input name=b>"
        "<tr><td>Crew<td><input name=c><td>Flag<td><input name=d></table>",
        "Ship | Port | Crew | Flag",
    ),
    (
        "<table><tr><td rowspan=2>Address<td><input name=a><tr><td><input name=b></table>",
        "Address | Address",
    ),
    (
        "<table><tr><th>Tonnage<td><table><tr><td><input name=a><td>-<td><input name=b></table>"
        "</table>",
        "Tonnage | Tonnage",
    ),
    ("<table><tr><td colspan=1000000000>Ship<td><input name=a></table>", "Ship"),
    (
        "<p>Kaina <input name=a> – <input name=b> €<p>Miestas <input name=c>",
        "Kaina | Kaina | Miestas",
    ),
]
JAPANESE = [
    ("<table><tr><td>書　名<td><input name=a><tr><td>著　者<td><input name=b></table>", "書名 | 著者"),
    ("<table><tr><th>標高<td><input name=a>ｍ～<input name=b>ｍ</table>", "標高 | 標高"),
    ("<table><tr><th>敷地<td><input name=a>㎡以上<input name=b>㎡以下</table>", "敷地 | 敷地"),
    ("<p>生年月日 <input name=a>年<input name=b>月<input name=c>日", "生年月日 | 生年月日 | 生年月日"),
    ("<dl><dt>入札日<dd>令和<input name=a>年<input name=b>月</dl>", "入札日 | 入札日"),
    ("<dl><dt>時給<dd><input name=a>円以上<dt>沿線<dd><input name=b></dl>", "時給 | 沿線"),
    ("●作曲者 <input name=a>（例：滝廉太郎）<br>●曲名 <input name=b>", "作曲者 | 曲名"),
    ("<table><tr><th>団体名 <em>必須</em><td><input name=a></table>", "団体名"),
    ("<table><tr><th>【必須】団体名<td><input name=a></table>", "団体名"),
    ("<table><tr><th>団体名（全角20文字以内）<td><input name=a></table>", "団体名"),
    ("<table><tr><th>氏名（漢字）<td><input name=a><tr><th>氏名（カナ）<td><input name=b></table>", "氏名（漢字） | 氏名（カナ）"),
    ("<table><tr><th>学籍番号<td>※半角で入力してください<br><input name=a></table>", "学籍番号"),
    ("<table><tr><th>産地<td><input name=a placeholder=青森県></table>", "産地"),
    ("<table><tr><th>産地<td><input name=a><br>複数指定できます<tr><th>品種<td><input name=b></table>", "産地 | 品種"),
    ("<table><tr><th>メール<br>アドレス<td><input name=a></table>", "メールアドレス"),
    ("<table><tr><th>ISBN<br>(ハイフンなし)<td><input name=a></table>", "ISBN"),
    ("<table><tr><td>郵便番号<td>〒<input name=a>－<input name=b></table>", "郵便番号 | 郵便番号"),
    ("<div><span>職種</span><span>任意</span></div><input name=a>", "職種"),
    ("語句を入力して下さい。<br><input name=a>", "語句を入力して下さい。"),
    ("<table><tr><th>階<td><input name=a>階以上</table>", "階"),
    ("<table><tr><td>作家<td>作品<tr><td><input name=a><td><input name=b></table>", "作家 | 作品"),
    ("<table><tr><th>収容<td><input name=a><td>人<td>～<td><input name=b><td>人</table>", "収容 | 収容"),
    ("<table><tr><th>出力<td><input name=a>馬力 ～ <input name=b>馬力</table>", "出力 | 出力"),
    ("<table><tr><th>容量<td><input name=a>リットル以上 <input name=b>リットル以下</table>", "容量 | 容量"),
    ("<table><tr><th>給与<td>下限<input name=a>円 上限<input name=b>円</table>", "下限 | 上限"),
    ("<table><tr><th>ＦＡＸ<td>(<input name=a>)<input name=b>ー<input name=c></table>", "ＦＡＸ | ＦＡＸ | ＦＡＸ"),
    ("価格<input name=a>円～<input name=b>円　在庫数<input name=c>個", "価格 | 価格 | 在庫数"),
    (
        f"<ul><li><p>築年数</p><div><select name=a>{NUMBERS}</select></div><div>～</div>"
        f"<div><select name=b>{NUMBERS}</select></div><li><p>沿線</p><input name=c></ul>",
        "築年数 | 築年数 | 沿線",
    ),
    (
        "<table><tr><th>発売日<td><input name=a id=a><label for=a>年</label>"
        "<input name=b id=b><label for=b>月</label></table>",
        "発売日 | 発売日",
    ),
    (
        "<table><tr><th rowspan=2>貸出<td>利用者<td><input name=a><tr><td>館名<td><input name=b></table>",
        "利用者 | 館名",
    ),
    (
        "<table><tr><th>検索語<td><input type=radio name=r value=1>AND<input type=radio name=r>OR"
        "<br><input name=a></table>",
        "検索語 | 検索語",
    ),
]  # fmt: skip


@pytest.mark.parametrize(("markup", "expected"), ENGLISH + JAPANESE)
def test_each_field_gets_the_name_that_a_reader_would_give_it(markup, expected):
    assert labels(markup) == expected


@pytest.mark.parametrize(
    ("markup", "label", "options"),
    [
        ("Size: <input type=radio name=a>S <input type=radio name=a>M", "Size", ["S", "M"]),
        ("<p>Size:<p>S <input type=radio name=a> M <input type=radio name=a>", "Size", ["S", "M"]),
        (
            "<table><tr><th>種別<td><label><input type=checkbox name=a>図書</label>"
            "<label><input type=checkbox name=a>雑誌</label></table>",
            "種別",
            ["図書", "雑誌"],
        ),
        (
            "<div role=radiogroup aria-label=Size><input type=radio name=a>S"
            "<input type=radio name=a>M</div>",
            "Size",
            ["S", "M"],
        ),
        ("<input type=checkbox name=a> In stock", "In stock", ["In stock"]),
        ("In stock: <input type=checkbox name=a> Town: <input name=b>", "In stock", ["In stock"]),
    ],
)
def test_radios_and_checkboxes_have_a_label_and_a_text_each(markup, label, options):
    field = fields(f"<form>{markup}</form>")["a"]
    assert (field.label, [option.label for option in field.options]) == (label, options)


def test_a_heading_just_outside_the_form_is_a_label_but_a_menu_is_not():
    box = "<form><input name=a><input type=submit></form>"
    assert fields(f"<h3>蔵書検索</h3>{box}")["a"].label == "蔵書検索"
    assert fields(f"<ul><li><a href=/>Home</a><li><a href=/c>Cart</a></ul>{box}")["a"].label == ""


def test_a_form_opened_inside_a_table_keeps_its_labels():
    page = (
        "<table><form><tr><td>Ship<td><input name=a><tr><td>Port<td><input name=b></form></table>"
    )
    assert [field.label for field in fields(page).values()] == ["Ship", "Port"]


def test_a_repeated_id_takes_the_label_in_its_own_form():
    form = "<form><label for=x>{}</label><p><input id=x name={}></form>"
    found = fields(form.format("Ship", "a") + form.format("Port", "b"))
    assert [field.label for field in found.values()] == ["Ship", "Port"]


def test_labels_survive_the_deepest_nesting():
    assert fields(f"<form>{'<div>' * 2000}Ship: <input name=a>")["a"].label == "Ship"
    assert (
        fields(f"<form>{'<span>' * 2000}Ship{'</span>' * 2000}<input name=a>")["a"].label == "Ship"
    )


def test_to_with_nothing_before_it_is_a_name():
    (form,) = find_forms(Tree("<form>To <input name=q></form>"))
    assert form.fields[0].label == "To"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<label><input type=checkbox name=r> Reversed</label> <input name=q>", "Reversed | "),
        ("<label><input type=checkbox name=r> Other:</label> <input name=q>", "Other | Other"),
    ],
)
def test_a_checkbox_keeps_its_own_label_unless_that_leads_on_to_the_box(markup, expected):
    assert labels(markup) == expected


@pytest.mark.parametrize(
    "markup",
    [
        "<select name=a><option value=0>下限なし<option>100円</select>",
        "<input name=a value='red kites'><input type=submit value=Search>",
    ],
)
def test_a_value_is_no_label(markup):
    assert labels(markup) == ""


def test_only_a_name_between_checkboxes_starts_a_new_run_of_them():
    def run(heading, names):
        return f"<h4>{heading}</h4>" + "".join(
            f"<p><input type=checkbox name={n}>Kind {n}" for n in names
        )

    found = fields(f"<form>{run('Colour', 'abc')}{run('Size', 'de')}</form>")
    assert [field.context.heading for field in found.values()] == ["Colour", "", "", "Size", ""]


def test_a_crowd_of_nameless_switches_keeps_its_labels_and_leaves_the_box_its_own():
    switches = "<p><label><input type=checkbox>Consent</label>" * 150
    *crowd, box = find_forms(Tree(f"{switches}<p>Title <input name=q>"))[0].fields
    assert ({field.label for field in crowd}, box.label) == ({"Consent"}, "Title")


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<table><tr><th rowspan=2>Vessel<td>Flag <input name=a><tr><td>Port <input name=b></table>", "Flag | Port"),
        ("<h3>Plot</h3><div><input name=a><br><small>Row</small></div><div><input name=b><br><small>Bed</small></div>", "Row | Bed"),
        ("<h3>Plot</h3><div><input name=a><br><small>e.g. 12-B</small></div>", "Plot"),
        ("<table><tr><td>Size<td><input name=a><td><input name=b><tr><td><td>Waist<td>Leg</table>", "Waist | Leg"),
        ("<dl><dt>氏名<dd>姓<input name=a> 名<input name=b></dl>", "姓 | 名"),
        ("<dl><dt>定員<dd><input name=a>名 <input name=b>名</dl>", "定員 | 定員"),
        ("<div>Berth<span style='color:red;display:none'>Fill this in</span></div><input name=a>", "Berth"),
        ("<div><i class=material-icons>place</i><input name=a placeholder=Town></div>", "Town"),
        ("<label for=a><i class=material-icons>place</i>Town</label><input id=a name=a>", "Town"),
        ("<div><b>Fare</b><p>CHF <input name=a> to CHF <input name=b></div>", "Fare | Fare"),
        ("<div><button type=button>Salary</button><div hidden><input name=a> - <input name=b></div></div>", "Salary | Salary"),
        ("<div><label>Patent<br>number</label><div><input name=a></div></div>", "Patent number"),
        ("<div><label>Patent<br><small>(digits only)</small></label><div><input name=a></div></div>", "Patent"),
        ("<table><tr><td>From<td>To<tr><td><input name=a><td><input name=b></table>", "From | To"),
        ("<div><p>お名前</p><div><input name=a placeholder=佐藤><input name=b placeholder=一郎></div></div>", "お名前 | お名前"),
        ("<p>Quick search</p><select name=a><option value=''>Region<option>North</select><select name=state><option>State or province<option>Ohio</select>", "Region | State or province"),
        ("<div><span>Permit</span> <a href=/p>What is this?</a></div><input name=a>", "Permit"),
        ("<input name=a type=search><label>Shelf <select name=b><option>A<option>B</select></label>", " | Shelf"),
        ("<input name=a><label for=b>Town</label><input name=b id=b>", " | Town"),
        ("<label>Town <input name=a></label><button>Go</button><div><input name=b type=search></div>", "Town | "),
        ("<input name=a placeholder=From><input name=b placeholder=To>", "From | To"),
    ],
)  # fmt: skip
def test_a_fields_own_label_beats_what_else_stands_near_it(markup, expected):
    assert labels(markup) == expected


@pytest.mark.parametrize(
    ("box", "label"),
    [
        ('title="[F]" accesskey=f placeholder=Search', "Search"),
        ('title="Find a note [Alt+Shift+F]" accesskey=f', "Find a note"),
        ('title="Wing (F)"', "Wing (F)"),
    ],
)
def test_an_access_key_in_a_tooltip_is_no_label(box, label):
    assert find_forms(Tree(f"<form><input name=q {box}></form>"))[0].fields[0].label == label
