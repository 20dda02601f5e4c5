from random import Random

import pytest

from tsurube.forms import owner
from tsurube.forms.controls import read_forms
from tsurube.html import Tree

A, B, C = (f"<input name={name}>" for name in "abc")
HIDDEN = '<input type="hidden" name=h>'


@pytest.mark.parametrize(
    ("page", "owned"),
    [
        (f"{A}<form>{B}</form>{C}", ["b", "ac"]),
        (f"<table><form><tr><td>{A}</td></tr></form><tr><td>{B}</table>", ["a", "b"]),
        (f"<table><tr><form><td>{A}</td></form><form><td>{B}</td></form></table>", ["a", "b"]),
        (f"<div><form>{A}</div>{B}</form>{C}", ["ab", "c"]),
        (f"<form>{A}<form>{B}</form>{C}</form>", ["ab", "c"]),
        (f"<form><div>{A}</form>{B}</div>{C}", ["ab", "c"]),
        (f"<form><div></form><form>{A}</form>{B}</div>", ["b", "a"]),
        (f"<div><form></div><script>'</form>'</script><!-- </form> -->{A}", ["a"]),
        (f"<div><form></div><template></form></template>{A}", ["a"]),
        (f"<input name=x form=f><form id=f>{A}<input name=y form=none></form>", ["xa", "y"]),
        (f"<p id=f><form id=f>{A}</form><input name=x form=f>", ["a", "x"]),
        (f"<form><table><tr><td>本{A}</td></tr>{HIDDEN}</table></form>", ["ah"]),
        (f"<form>本<table>{HIDDEN}{A}<tr><td>{B}</table></form>", ["ahb"]),
        (f"<form><table><tr><td>{A}</td></tr>{B}</table></form>", ["ba"]),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "shift_jis"])
def test_each_form_has_the_controls_that_a_browser_gives_it(page, owned, encoding):
    forms = read_forms(Tree(page.encode(encoding), None, encoding))
    assert ["".join(control.name for control in form.controls) for form in forms] == owned


def test_the_form_pointer_is_skipped_only_where_it_changes_nothing(monkeypatch):
    def owned(page):
        forms = read_forms(Tree(page))
        return [[control.element.position for control in form.controls] for form in forms]

    tags = ["form", "form", "div", "table", "tr", "td", "b", "a", "p", "li", "button"]
    pieces = [A, A, A, " ", *(f"<{end}{tag}>" for tag in tags for end in ("", "/"))]
    draw = Random(0)
    pages = ["".join(draw.choices(pieces, k=14)) for _ in range(1000)]
    quick = list(map(owned, pages))
    monkeypatch.setattr(owner, "_misnested", lambda *_: True)
    assert quick == list(map(owned, pages))


@pytest.mark.parametrize("before", ["", "𠮷野家 ", "a\r\nb\rc\n", "\0"])
@pytest.mark.parametrize("inside", ["", "\r\n", "<!-- </form> --><script>'</form>'</script>"])
def test_a_misnested_form_ends_at_its_own_end_tag(before, inside):
    page = f"{before}<div><form></div>{inside}<input name=a></form><input name=b>"
    for data in (page, b"\xef\xbb\xbf" + page.encode()):
        forms = read_forms(Tree(data))
        assert [[control.name for control in form.controls] for form in forms] == [["a"], ["b"]]
