from tsurube.forms import paper_forms
from tsurube.html import Tree


def inputs(markup):
    return paper_forms(Tree(f"<form>{markup}</form>"))[0]["inputs"]


def candidates(markup, name):
    found = inputs(markup)
    pointers = next(item["pointers"] for item in found if item["name"] == name)
    return [found[number - 1]["name"] or found[number - 1]["terms"][0] for number in pointers]


def test_a_form_has_a_number_a_method_and_an_absolute_action():
    form = paper_forms(Tree("<form action=s method=POST></form>", "https://a.example/b/"))[0]
    assert (form["number"], form["method"], form["action"]) == (1, "post", "https://a.example/b/s")


def test_only_the_listed_tags_are_unwrapped():
    words = inputs("<b>T</b>it<!-- x --><script>y</script><font>le</font><span>Hint</span>")
    assert [(word["type"], word["terms"]) for word in words] == [
        ("word", ["Title"]),
        ("word", ["Hint"]),
    ]


def test_a_select_is_one_input():
    (select,) = inputs("<select name=s><option value=1>One<option value=2 selected>Two</select>")
    assert (select["values"], select["terms"], select["initials"]) == (
        ["1", "2"],
        ["One", "Two"],
        ["2"],
    )


def test_consecutive_radios_fold_with_the_text_after_each():
    _, radio = inputs(
        "Size<input type=radio name=r value=s>S<input type=radio name=r value=m checked>M"
    )
    assert (radio["terms"], radio["initials"], radio["pointers"]) == (["S", "M"], ["m"], [1])


def test_outside_a_table_the_label_is_what_comes_before():
    assert candidates("Hint<br>Title<input name=q>", "q") == ["Title"]


def test_in_a_table_there_are_three_candidates_and_empty_rows_and_columns_do_not_count():
    table = (
        "<table><tr><td><td><td><tr><td><td>A<td>Top<tr><td><td>Left<td>Near<input name=q></table>"
    )
    assert candidates(table, "q") == ["Left", "Near", "Top"]


def test_a_table_that_holds_the_form_in_one_cell_adds_no_candidate():
    table = "<table><tr><td>Name<input name=a><br>Town<input name=b></table>"
    assert candidates(table, "b") == ["Town"]


def test_a_button_stands_for_its_own_label_too():
    assert candidates("Date<input type=button name=pick><input name=d>", "d") == ["Date"]


def test_spans_are_honoured():
    table = (
        "<table><tr><td rowspan=2>Left<td colspan=999999999>Top<tr><td>A<td><input name=q></table>"
    )
    assert candidates(table, "q") == ["Left", "A", "Top"]


def test_an_input_stands_for_its_own_label_but_a_pull_down_for_itself():
    assert candidates("Phone<input name=a><input name=b>", "b") == ["Phone"]
    assert candidates("Find<select name=s><option>Title</select><input name=q>", "q") == ["s"]


def test_a_form_opened_inside_a_table_keeps_its_words():
    form = paper_forms(Tree("<table><form><tr><td>Title<td><input name=q></form></table>After"))[0]
    assert form["fields"] == [{"name": "q", "type": "text", "label": "Title", "label_field": None}]
    assert len(form["inputs"]) == 2
