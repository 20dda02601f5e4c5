from random import Random

import pytest

from tsurube.forms.gestures import click
from tsurube.html import Tree

FORM = """<form name=f id=f action=/s><input name=q id=box value=cat>
<input type=hidden name=p value=1>
{}</form><form name=other><input name=z></form><script>{}</script>"""


def clicked(code, script="", values=None, tag="a"):
    tree = Tree(FORM.format(f'<{tag} id=it onclick="{code}"></{tag}>', script), "http://shop.test/")
    request = click(tree, tree.body.select_one("#it"), values)
    return request and request.url.removeprefix("http://shop.test")


@pytest.mark.parametrize(
    ("code", "script", "url"),
    [
        ("document.f.submit()", "", "/s?q=cat&p=1"),
        ("document.forms[0].p.value=2; document.forms[0].submit()", "", "/s?q=cat&p=2"),
        ("document.forms['other'].submit()", "", "/?z="),
        ("f.action='/t'; f.submit(); return false", "", "/t?q=cat&p=1"),
        (
            "go(3)",
            "function go(n) { var d = document.f; d.p.value = n; d.submit() }",
            "/s?q=cat&p=3",
        ),
        (
            "a(2)",
            "a = function(n) { b(n + 1) }; function b(m) { f.p.value = m; f.submit() }",
            "/s?q=cat&p=3",
        ),
        ("$('#box').val('dog'); $('form[name=f]').submit()", "", "/s?q=dog&p=1"),
        ("location.href='/list?p=2'", "", "/list?p=2"),
        ("window.location.assign('/k/' + document.getElementById('box').value)", "", "/k/cat"),
        ("go()", "function go() { // f.p.value = 9\n f.submit() }", "/s?q=cat&p=1"),
    ],
)
def test_a_simple_script_is_read(code, script, url):
    assert clicked(code, script) == url


@pytest.mark.parametrize(
    ("code", "script"),
    [
        ("alert('f.submit()')", ""),
        ("f.p.value = token(); f.submit()", ""),
        ("f.missing.value = 1; f.submit()", ""),
        ("if (x) f.p.value = 2; else f.p.value = 3; f.submit()", ""),
        ("location = 'javascript:void(0)'", ""),
        ("go()", "function go() { go() }"),
        ("go(); f.submit()", "function go() {" + "go();" * 700 + "}"),
        ("go()", "function go() { f.submit()"),
        ("a='x'; " + "a=a+a; " * 60 + "location=a", ""),
    ],
)
def test_any_other_script_is_not_guessed_at(code, script):
    assert clicked(code, script) is None


def test_a_script_reads_what_was_typed():
    code = "location = '/k?q=' + encodeURIComponent(f.q.value)"
    assert clicked(code, values={"q": "a&本"}) == "/k?q=a%26%E6%9C%AC"


def test_a_submit_button_submits_after_its_script():
    assert clicked("this.form.p.value = 5", tag="button") == "/s?q=cat&p=5"


def test_an_asp_net_postback_is_followed():
    tree = Tree(
        """<form method=post><input type=hidden name=__EVENTTARGET>
        <input type=hidden name=__EVENTARGUMENT><input type=hidden name=__VIEWSTATE value=v>
        <a href="javascript:__doPostBack('grid','Page$2')">2</a></form>""",
        "http://shop.test/",
    )
    request = click(tree, tree.body.select_one("a"))
    assert request.body == b"__EVENTTARGET=grid&__EVENTARGUMENT=Page%242&__VIEWSTATE=v"


@pytest.mark.parametrize(
    ("code", "sent"),
    [
        ("f.p.value = parseInt(f.p.value, 10) + 10; f.submit()", "p=11"),
        ("f.p.value = f.p.value + 10; f.submit()", "p=110"),
        ("f.p.value = f.p.value - 1; f.submit()", "p=0"),
        ("f.p.value++; f.submit()", "p=2"),
        ("with (document.f) { elements['p'].value = 4; submit() }", "p=4"),
        ("setTimeout('f.submit()', 100)", "p=1"),
        ("mojarra.jsfcljs(document.getElementById('f'),{'f:n':'f:n'},'')", "p=1&f%3An=f%3An"),
        ("myfaces.oam.submitForm('f','n',null,[['at','2']])", "p=1&f%3A_idcl=n&at=2"),
    ],
)
def test_sums_blocks_timers_and_faces_links_are_read(code, sent):
    assert clicked(code) == f"/s?q=cat&{sent}"


@pytest.mark.parametrize(
    "script",
    [
        "if (d == 'back') { f.p.value = 0 } else if (d === 'on') { f.p.value = n } else return",
        "if (d != 'on') f.p.value = 0; else f.p.value = n",
        "if (n < 1) n = 1; f.p.value = n",
        "switch (d) { case 'back': f.p.value = 0; break; case 'on': f.p.value = n; break; "
        "default: f.p.value = 9 }",
    ],
)
def test_only_the_branch_that_the_arguments_choose_is_read(script):
    function = f"function go(d, n) {{ {script}; f.submit() }}"
    assert clicked("go('on', 2)", function) == "/s?q=cat&p=2"


@pytest.mark.parametrize(
    ("script", "url"),
    [
        ("var base = '/k?p='; shop.go = function (n) { location = base + n }", "/k?p=2"),
        ("shop = { go: function (n) { window.open('/k?p=' + n, '_self') } }", "/k?p=2"),
        ("var base = '/k'; base += x; shop.go = function (n) { location = base + n }", None),
    ],
)
def test_methods_and_variables_that_never_change_are_read(script, url):
    assert clicked("shop.go(2)", script) == url


@pytest.mark.parametrize(
    ("form", "url"),
    [
        ('onsubmit="this.kw.value = this.q.value"', "/?q=tea&kw=tea"),
        ("onsubmit=\"location = '/k/' + this.q.value; return false\"", "/k/tea"),
        ("action=\"javascript:location = '/k/' + f.q.value\"", "/k/tea"),
        ("onsubmit=\"if (web.checked) this.action = '/web'\"", "/?q=tea&kw="),
        ('onsubmit="this.q.value = tidy(this.q.value)"', "/?q=tea&kw="),
    ],
)
def test_a_forms_own_handler_runs_after_its_button(form, url):
    html = f"<form name=f {form}><input name=q><input type=hidden name=kw><button>Go</button>"
    tree = Tree(html, "http://shop.test/")
    request = click(tree, tree.body.select_one("button"), {"q": "tea"})
    assert request.url == f"http://shop.test{url}"


WORDS = r"""f f.q f.p .value .action .checked .submit() = + - ! ? : ( ) [ ] { } , ; . 1 'a' '\ud800'
    null this document location $ .val( new return if( else switch( case with( function go go( =>
    var __doPostBack( mojarra.ab( jsfcljs( PrimeFaces.ab( A4J.AJAX.Submit( RichFaces.ajax( [f]
    Event.fire( WebForm_DoPostBackWithOptions( setTimeout( jsf.ajax.request( {s:'f'}"""
PIECES = WORDS.split()


def test_no_script_makes_the_reader_fail():
    random, sent = Random(0), 0
    for _ in range(1500):
        code, script = (" ".join(random.choices(PIECES, k=random.randint(1, 7))) for _ in range(2))
        closed = code + ")" * (code.count("(") - code.count(")"))
        sent += clicked(closed, f"function go(a) {{ {script} }}") is not None
    assert sent


def test_what_asks_for_confirmation_is_not_sent():
    assert clicked("if (confirm('Sure?')) f.submit()") is None
