import pytest

from tsurube import parse
from tsurube.errors import LimitError, QueryError
from tsurube.forms import controls

URL = "http://shop.test/dir/page?old=1"


def form(inner, attributes="", encoding="utf-8"):
    return parse(f"<form {attributes}>{inner}</form>".encode(encoding), URL, encoding).forms[0]


def query(request):
    return request.url.partition("?")[2]


@pytest.mark.parametrize(
    ("inner", "sent"),
    [
        ("<input name=q value='a b*~'><input value=nameless>", "q=a+b*%7E"),
        ("<input name=a disabled><input name=b readonly>", "b="),
        ("<input type=checkbox name=a checked><input type=checkbox name=b>", "a=on"),
        (
            "<input type=radio name=r value=1 checked><input type=radio name=r value=2 checked>",
            "r=2",
        ),
        ("<select name=s><option disabled>1<option> a  b </select>", "s=a+b"),
        ("<select name=s><option>a<script>b</script></select>", "s=a"),
        ("<select name=s><option selected>1<option selected>2</select>", "s=2"),
        ("<select name=s multiple><option selected>1<option selected>2</select>", "s=1&s=2"),
        ("<select name=s size=2><option>1</select>", ""),
        ("<select name=s><optgroup disabled><option selected>1</optgroup><option>2</select>", ""),
        ("<textarea name=t>\na\nb</textarea>", "t=a%0D%0Ab"),
        ("<fieldset disabled><legend><input name=a></legend><input name=b></fieldset>", "a="),
        ("<input type=submit name=a><input type=submit name=b>", "a=Submit"),
        ("<input type=reset name=r><button type=button name=b></button><button name=c>", "c="),
        ("<input type=image name=go>", "go.x=0&go.y=0"),
        ("<input type=file name=f value=x>", "f="),
        ("<input type=hidden name=_CHARSET_>", "_CHARSET_=UTF-8"),
        ("<input name=q dirname=d dir=auto value=1א>", "q=1%D7%90&d=rtl"),
        ("<input type=submit name=s dirname=d>", "d=ltr&s=Submit"),
        ("<template><input name=t></template><svg><input name=s></svg>", ""),
    ],
)
def test_what_an_untouched_form_sends(inner, sent):
    assert query(form(inner).request()) == sent


@pytest.mark.parametrize(
    ("attributes", "given", "held"),
    [
        ("type=text", " a\nb ", "+ab+"),
        ("type=url", " a\nb ", "ab"),
        ("type=email multiple", "a , b", "a%2Cb"),
        ("type=number", "-1.50", "-1.50"),
        ("type=number", "1,000", ""),
        ("type=number", "1e400", ""),
        ("type=date", "2024-02-29", "2024-02-29"),
        ("type=date", "2023-02-29", ""),
        ("type=date", "12024-02-29", "12024-02-29"),
        ("type=month", "0000-01", ""),
        ("type=week", "2020-W53", "2020-W53"),
        ("type=week", "2021-W53", ""),
        ("type=time", "24:00", ""),
        ("type=datetime-local", "2024-03-01 09:30:00", "2024-03-01T09%3A30"),
        ("type=color", "#ABC", "%23aabbcc"),
        ("type=range", "x", "50"),
        ("type=range min=2 max=10 step=3", "10", "8"),
    ],
)
def test_a_value_is_sanitised_for_its_type(attributes, given, held):
    assert query(form(f"<input name=v {attributes}>").request({"v": given})) == f"v={held}"


@pytest.mark.parametrize(
    ("attributes", "button", "method", "url"),
    [
        ("", "", "GET", "http://shop.test/dir/page?q="),
        ("action='find?a=1#top'", "", "GET", "http://shop.test/dir/find?q="),
        ("action='find?a=1#top' method=POST", "", "POST", "http://shop.test/dir/find?a=1"),
        ("method=put", "", "GET", "http://shop.test/dir/page?q="),
        ("action=a", "formaction=/b formmethod=post", "POST", "http://shop.test/b"),
        ("action=a method=post", "formaction=''", "POST", URL),
    ],
)
def test_where_a_form_goes(attributes, button, method, url):
    request = form(f"<input name=q><button {button}>", attributes).request()
    assert (request.method, request.url) == (method, url)


@pytest.mark.parametrize(
    ("encoding", "attributes", "sent"),
    [
        ("shift_jis", "", "%95%5C%26%23233%3B"),
        ("euc-jp", "accept-charset=unknown", "%C9%BD%26%23233%3B"),
        ("utf-8", "accept-charset='unknown iso-2022-jp'", "%1B%24BI%3D%1B%28B%26%23233%3B"),
        ("shift_jis", "accept-charset=utf-16", "%E8%A1%A8%C3%A9"),
    ],
)
def test_text_is_sent_in_the_form_s_encoding(encoding, attributes, sent):
    assert query(form("<input name=q>", attributes, encoding).request({"q": "表é"})) == f"q={sent}"


def test_multipart_escapes_names_and_sends_an_empty_file():
    inner = "<input name='a\"\nb' value=1><input type=file name=f>"
    request = form(inner, "method=post enctype=multipart/form-data").request()
    boundary = request.content_type.removeprefix("multipart/form-data; boundary=")
    assert request.body.decode().replace(boundary, "B").split("\r\n") == [
        *("--B", 'Content-Disposition: form-data; name="a%22%0D%0Ab"', "", "1"),
        *("--B", 'Content-Disposition: form-data; name="f"; filename=""'),
        *("Content-Type: application/octet-stream", "", "", "--B--", ""),
    ]


def test_plain_text_is_not_escaped():
    request = form("<input name=a value='1 &'>", "method=post enctype=text/plain").request()
    assert (request.content_type, request.body) == ("text/plain", b"a=1 &\r\n")


@pytest.mark.parametrize(
    ("inner", "values", "sent"),
    [
        ("<input name=a><input name=a value=x><input name=a value=y>", ["1", "2"], "a=1&a=2&a=y"),
        ("<input type=hidden name=a value=0><input type=checkbox name=a value=1>", "1", "a=0&a=1"),
        ("<input type=checkbox name=a value=1 checked>", [], ""),
        ("<input type=radio name=a value=1 checked><input type=radio name=a value=2>", "2", "a=2"),
        ("<select name=a multiple><option>1<option>2</select>", ["2", "1"], "a=1&a=2"),
    ],
)
def test_values_are_shared_out_among_the_controls_of_a_name(inner, values, sent):
    assert query(form(inner).request({"a": values})) == sent


@pytest.mark.parametrize(("button", "sent"), [("b", "b=2"), (None, "")])
def test_the_button_can_be_chosen(button, sent):
    buttons = form("<button name=a value=1></button><button name=b value=2></button>")
    assert query(buttons.request(button=button)) == sent


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"values": {"x": "1"}}, 'no control "x". Its controls: s'),
        ({"values": {"s": "2"}}, 'no place for "2"'),
        ({"button": "x"}, 'no submit button "x"'),
    ],
)
def test_what_the_form_lacks_is_refused(arguments, message):
    with pytest.raises(QueryError, match=message):
        form("<select name=s><option>1</select>").request(**arguments)


def test_too_many_controls_are_refused(monkeypatch):
    monkeypatch.setattr(controls, "MAX_CONTROLS", 3)
    with pytest.raises(LimitError, match="limit of 3"):
        form("<input>" * 4)
