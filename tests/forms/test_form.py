# ruff: noqa: E501
import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from tsurube.errors import QueryError, ScriptError
from tsurube.forms import Parameter, fill, find_forms, paper_forms
from tsurube.html import Tree

PAGE = """<form action=/find method=POST><input type=hidden name=token value=t>
<p><select name=f><option value=t>Title<option value=a>Author</select><input name=q maxlength=40>
<p>Price: <input type=number name=lo min=0> - <input type=number name=hi max=900>
<p>Published: <input name=y>年<input name=m>月<input name=d>日
<p>Genre: <input type=checkbox name=g value=1 checked>Poetry <input type=checkbox name=g value=2>Drama
<p>Shelf: <input name=s required pattern="[A-Z]+">
<p><input type=checkbox name=new> New only
<p><input type=submit name=go value=Search><input type=submit name=alt value=Other></form>
<input name=loose>"""


@pytest.fixture
def form():
    return find_forms(Tree(PAGE, "https://lib.example/"))[0]


def test_controls_outside_any_form_come_last():
    assert [(f.index, f.fields[0].name) for f in find_forms(Tree(PAGE))] == [
        (0, "token"),
        (1, "loose"),
    ]


def test_a_row_is_plain_data(form):
    row = msgspec.json.decode(msgspec.json.encode(form.row()))
    assert (row["action"], row["method"]) == ("https://lib.example/find", "post")
    genre = next(field for field in row["fields"] if field["name"] == "g")
    assert genre["options"] == [{"value": "1", "label": "Poetry"}, {"value": "2", "label": "Drama"}]
    assert (genre["label"], genre["default"], genre["required"]) == ("Genre", ["1"], False)


def test_parameters_are_what_a_person_can_ask_for(form):
    assert [(p.label, p.data_type, p.range, p.multiple, p.main) for p in form.parameters] == [
        ("Title", "string", False, False, True),
        ("Author", "string", False, False, False),
        ("Price", "integer", True, False, False),
        ("Published", "date", False, False, False),
        ("Genre", "choice", False, True, False),
        ("Shelf", "string", False, False, False),
        ("New only", "boolean", False, False, False),
    ]


def test_parameters_round_trip_through_json(form):
    saved = msgspec.json.encode(form.parameters)
    assert msgspec.json.decode(saved, type=list[Parameter]) == form.parameters


@pytest.mark.parametrize(
    ("change", "valid"),
    [
        ({"f:a": "Soseki", "lo..hi": "1..2", "y+m+d": "2024-03-01", "g": ["1"], "new": True}, True),
        ({"lo..hi": 900}, True),
        ({"lo..hi": 901}, False),
        ({"f:t": "x" * 41}, False),
        ({"g": ["3"]}, False),
        ({"s": "A1"}, False),
        ({"token": "t"}, False),
    ],
)
def test_the_schema_holds_the_constraints(form, change, valid):
    assert form.schema["required"] == ["s"]
    assert Draft202012Validator(form.schema).is_valid({"s": "A"} | change) == valid


@pytest.mark.parametrize(
    ("box", "data_type"),
    [
        ("<input name=a>", "string"),
        ("<input name=a type=number>", "integer"),
        ("<input name=a type=number step=0.01>", "number"),
        ("<input name=a type=number step=any>", "number"),
        ("<input name=a type=date>", "date"),
        ("<input name=a placeholder=YYYY/MM/DD>", "date"),
    ],
)
def test_a_box_has_a_data_type(box, data_type):
    assert find_forms(Tree(box))[0].fields[0].data_type == data_type


@pytest.mark.parametrize(
    "markup",
    [
        "From: <input name=from> To: <input name=to>",
        "Phone: <input name=a> - <input name=b>",
        "<input name=from_city><input name=to_city>",
        "Title: <input name=a> and <input name=b>",
        "出発駅<input name=a>から 到着駅<input name=b>まで",
    ],
)
def test_not_every_pair_is_a_range(markup):
    assert not any(parameter.range for parameter in find_forms(Tree(markup))[0].parameters)


def test_a_request_takes_control_names_and_a_button(form):
    assert form.request({"q": "a"}).body.startswith(b"token=t&f=t&q=a&")
    assert form.request().body.endswith(b"&go=Search")
    assert form.request(button="alt").body.endswith(b"&alt=Other")
    assert form.request(button=None).body.endswith(b"&s=")
    with pytest.raises(QueryError, match="Its buttons: go, alt"):
        form.request(button="stop")


PIECES = [
    *[
        "<form>",
        "</form>",
        "<table>",
        "<tr>",
        "<td>",
        "<th>",
        "</table>",
        "<dl>",
        "<dt>",
        "<dd>",
        "<div>",
        "</div>",
        "<br>",
        "<b>",
    ],
    *[
        "<label>",
        "</label>",
        "<fieldset>",
        "<legend>",
        "<button>",
        "</button>",
        "<frameset>",
        "<template>",
        "<svg>",
    ],
    *[
        "Price",
        "Title:",
        "～",
        "年",
        "月",
        "日",
        "to",
        "-",
        "(",
        "()",
        "*",
        "ー",
        " ",
        "<img alt=x>",
    ],
    *["<input>", "<input name=a>", "<input name=min>", "<input name=max>", "<input type=submit>"],
    *["<input type=radio name=r>", "<input type=checkbox>", "<input type=checkbox name=a>"],
    *["<input type=hidden name=a>", "<input name=b pattern='[' disabled>", "<select></select>"],
    *["<select name=a><option>Title<option>Author<option>Title</select>", "<div hidden>"],
    *["<input type=number name=n min=x>", "<textarea name=a></textarea>", "<noscript>"],
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_markup_gives_parameters_that_can_each_be_named(markup):
    tree = Tree(markup, "https://lib.example/")
    paper_forms(tree)
    for form in find_forms(tree):
        parameters = form.parameters
        assert (
            len({p.key for p in parameters})
            == len({p.label for p in parameters})
            == len(parameters)
        )
        assert sum(p.main for p in parameters) <= 1
        Draft202012Validator.check_schema(form.schema)
        for parameter in parameters:
            for name in (parameter.key, parameter.label):
                try:
                    assert list(fill(form, None, [(name, "1")]).typed) == [parameter.label]
                except (QueryError, ScriptError) as error:
                    assert "field" not in str(error)  # noqa: PT017
