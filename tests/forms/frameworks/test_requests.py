"""What a click sends, for each framework's own markup."""

from urllib.parse import parse_qsl

import pytest

from tsurube.forms.controls import read_forms
from tsurube.forms.gestures import change, click
from tsurube.html import Tree

SITE = "http://shop.test"


def clicked(html, values=None):
    tree = Tree(html, f"{SITE}/s")
    controls = {c.name: c for form in read_forms(tree) for c in form.controls}
    held = {controls[name]: [value] for name, value in (values or {}).items()}
    it = tree.body.select_one("[it]")
    if it.tag == "select":
        return change(tree, controls[it.attr("name")], held)
    return click(tree, it, held)


def sent(request):
    return dict(parse_qsl(request.body.decode() or request.url.partition("?")[2], True))


def aspx(inside, script=""):
    state = "<input type=hidden name=__VIEWSTATE value=v><input name=q>"
    return f"<form method=post>{state}{inside}</form><script>{script}</script>"


POSTBACK = """<a it href="javascript:__doPostBack('m$grid','Page$2')">2</a>"""
OPTIONS = "WebForm_DoPostBackWithOptions(new WebForm_PostBackOptions('m$go', '', true, '', {}))"
MANAGER = "Sys.WebForms.PageRequestManager"


def test_postback_adds_the_fields_that_the_page_lacks():
    assert sent(clicked(aspx(POSTBACK))) == {
        "__VIEWSTATE": "v",
        "q": "",
        "__EVENTTARGET": "m$grid",
        "__EVENTARGUMENT": "Page$2",
    }


def test_postback_with_options_may_go_to_another_page():
    code = OPTIONS.format("'/list?n=2', false, true")
    link = clicked(aspx(f'<a it href="javascript:{code}">2</a>'))
    code = OPTIONS.format("'/list', false, false")
    button = clicked(aspx(f'<input it type=submit name=m$go value=Go onclick="{code}">'))
    assert (link.url, sent(link)["__EVENTTARGET"]) == (f"{SITE}/list?n=2", "m$go")
    assert (button.url, sent(button)) == (
        f"{SITE}/list",
        {"__VIEWSTATE": "v", "q": "", "m$go": "Go"},
    )


@pytest.mark.parametrize(
    ("script", "manager"),
    [
        (f"{MANAGER}._initialize('sm', 'f', ['tm$up', 'm_up'], [], [], 90, 'm');", "m$up|m$grid"),
        (f"{MANAGER}._initialize('sm', 'f', ['fm$up', ''], [], [], 90, 'm');", "sm|m$grid"),
        (f"{MANAGER}._initialize('sm', 'f', [], ['m$grid', ''], [], 90, 'm');", "sm|m$grid"),
        (f"{MANAGER}._initialize('sm', 'f', ['tm$up', ''], [], ['m$grid', ''], 90, '');", None),
        (f"{MANAGER}._initialize('sm', 'f', ['tm$other', ''], [], [], 90, '');", None),
        (
            f"{MANAGER}._initialize('sm', document.getElementById('f'));"
            f"{MANAGER}.getInstance()._updateControls(['tm$up'], [], [], 90);",
            "m$up|m$grid",
        ),
    ],
)
def test_postback_is_partial_where_the_page_says_so(script, manager):
    request = clicked(aspx(f"<div id=m_up>{POSTBACK}</div>", script))
    assert sent(request).get("sm") == manager
    assert ("__ASYNCPOST" in sent(request)) == ("X-MicrosoftAjax" in dict(request.headers))
    assert ("__ASYNCPOST" in sent(request)) == bool(manager)


def test_pull_down_posts_itself_back():
    code = r"javascript:setTimeout('__doPostBack(\'c\',\'\')', 0)"
    request = clicked(aspx(f'<select it name=c onchange="{code}"><option>a<option>b'), {"c": "b"})
    assert (sent(request)["c"], sent(request)["__EVENTTARGET"]) == ("b", "c")


def faces(inside, script="", prefix="javax"):
    state = f"<input type=hidden name={prefix}.faces.ViewState value=v><input name=f:q>"
    return f"<form id=f method=post>{state}{inside}</form><script>{script}</script>"


def standard(request):
    return {name.partition(".faces.")[2] or name: value for name, value in sent(request).items()}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (
            "mojarra.ab(this,event,'action','@form','out');return false",
            {"partial.execute": "f:go f", "partial.render": "out", "behavior.event": "action"},
        ),
        (
            "jsf.util.chain(this,event,'spin()','mojarra.ab(this,event,\\'action\\',0,\\'out\\')')",
            {"partial.execute": "f:go", "partial.render": "out", "partial.event": "click"},
        ),
        (
            "jsf.ajax.request('f:go',event,{execute:'@all',render:'@form',params:{n:2}})",
            {"partial.execute": "@all", "partial.render": "f", "n": "2"},
        ),
        (
            "PrimeFaces.ab({s:'f:go',f:'f',u:'out',pa:[{name:'n',value:'2'}],onco:function(){x()}})",
            {"partial.execute": "@all", "partial.render": "out", "f:go": "f:go", "n": "2"},
        ),
        (
            "PrimeFaces.bcn(this,event,[function(e){PrimeFaces.ab({source:this,update:'@(.r)'})}])",
            {"partial.render": "out", "f:go": "f:go"},
        ),
        (
            "RichFaces.ajax('f:go',event,{'incId':'1'});return false",
            {
                "partial.render": "@component",
                "org.richfaces.ajax.component": "f:go",
                "f:go": "f:go",
            },
        ),
    ],
)
def test_partial_request_of_faces(code, expected):
    html = faces(f'<button it id=f:go name=f:go onclick="{code}"></button><p id=out class=r>')
    request = clicked(html, {"f:q": "茶"})
    always = {"source": "f:go", "partial.ajax": "true", "ViewState": "v", "f:q": "茶"}
    assert standard(request).items() >= (always | expected).items()
    assert request.headers == (("Faces-Request", "partial/ajax"),)


def test_jakarta_faces_has_its_own_prefix():
    html = faces(
        """<a it id=f:go onclick="mojarra.ab(this,event,'action',0,'o')">""", "", "jakarta"
    )
    assert not [name for name in sent(clicked(html)) if name.startswith("javax")]


@pytest.mark.parametrize(
    "code",
    [
        "PrimeFaces.addSubmitParam('f',{'f:go':'f:go'}).submit('f');return false;",
        "if(typeof jsfcljs == 'function'){jsfcljs(document.forms['f'],'f:go,f:go','');}",
    ],
)
def test_command_link_loads_a_new_page(code):
    request = clicked(faces(f'<a it href=# onclick="{code}">Go</a>'))
    assert (sent(request)["f:go"], request.update) == ("f:go", None)


def test_ajax4jsf_is_reached_through_functions_and_not_past_a_return():
    submit = "A4J.AJAX.Submit({}'f',event,{{'parameters':{{'{name}':'{name}'}}}})".format
    script = "function check() { if (false) { return false } run() } run = function () { %s }"
    code = f"return check();;{submit('', name='f:no')}"
    html = faces(f'<input it type=button onclick="{code}">', script % submit("'r',", name="f:yes"))
    fields = sent(clicked(html))
    assert (fields["AJAXREQUEST"], fields["f:yes"], "f:no" in fields) == ("r", "f:yes", False)


def test_scroller_of_richfaces_3():
    fire = "Event.fire(this, 'rich:datascroller:onscroll', {'page': 'next'});"
    script = """new Richfaces.Datascroller('f:s', function(event){
        A4J.AJAX.Submit('f',event,{'parameters':{'f:s':event.memo.page}}); return false;});"""
    html = faces(f'<div class=rich-datascr id=f:s><b it onclick="{fire}">»</b></div>', script)
    assert sent(clicked(html))["f:s"] == "next"


def test_scroller_of_richfaces_4():
    html = faces(
        '<span class=rf-ds id=f:s><a it id=f:s_ds_3 href="javascript:void(0);">3</a></span>'
    )
    assert standard(clicked(html)).items() >= {"f:s:page": "3", "source": "f:s"}.items()


def test_pull_down_of_primefaces_keeps_its_handler_in_its_settings():
    script = """PrimeFaces.cw("SelectOneMenu","w",{id:"f:c",behaviors:{change:function(ext){
        PrimeFaces.ab({s:"f:c",e:"change",p:"f:c",u:"f:t"},ext);}}});"""
    menu = "<div id=f:c class=ui-widget><select it name=f:c_input><option>a<option>b</select></div>"
    fields = standard(clicked(faces(menu, script), {"f:c_input": "b"}))
    assert fields.items() >= {"f:c_input": "b", "behavior.event": "change"}.items()


@pytest.mark.parametrize(
    ("html", "method", "fields"),
    [
        ("<form><input name=q value=a><button it hx-get=/r></form>", "GET", {}),
        ("<form><input name=q value=a><button it hx-post=/r></form>", "POST", {"q": "a"}),
        ("<form hx-get=/r><input name=q value=a><button it name=b>", "GET", {"q": "a", "b": ""}),
        ("<p hx-include=this><input name=q><a it data-hx-get=/r?n>", "GET", {"n": "", "q": ""}),
        ("<input name=q value=a><a it hx-get=/r hx-include='previous input'>", "GET", {"q": "a"}),
        ("""<p hx-vals='{"n":1,"m":1}'><a it hx-get=/r hx-vals='js:{n:1+1}'>""",
         "GET", {"n": "2", "m": "1"}),
        ("<form hx-get=/r hx-params='not z'><input name=z><button it>", "GET", {}),
        ("<p hx-include=input hx-disinherit=*><input name=q><a it hx-get=/r>", "GET", {}),
    ],
)  # fmt: skip
def test_what_htmx_includes(html, method, fields):
    request = clicked(html)
    assert (request.method, sent(request)) == (method, fields)
    assert dict(request.headers)["HX-Request"] == "true"


@pytest.mark.parametrize(
    "marks", ["hx-vals='js:{n: counter()}'", "hx-confirm=Sure?", "hx-delete=/r"]
)
def test_htmx_request_that_is_unknown_or_a_command_is_not_built(marks):
    assert clicked(f"<a it hx-post=/r {marks}>More</a>") is None


def test_a_page_cannot_put_its_own_lines_in_a_request():
    headers = r'{"X-Token": "t", "Cookie": "a=b", "X-Bad": "a\r\nHost: b", "a b": "c"}'
    request = clicked(f"<a it hx-get=/r hx-headers='{headers}'>More</a>")
    assert [name for name, _ in request.headers if not name.startswith("HX-")] == ["X-Token"]


@pytest.mark.parametrize(
    ("html", "headers"),
    [
        ("<turbo-frame id=a><a it href=/r>", {"Turbo-Frame"}),
        ("<turbo-frame id=a target=_top><a it href=/r>", set()),
        ("<turbo-frame id=a><a it href=/r data-turbo=false>", set()),
        ("<turbo-frame id=a></turbo-frame><form data-turbo-frame=a><button it>", {"Turbo-Frame"}),
        ("<a it href=/r data-turbo-stream>", {"Accept"}),
        ("<form method=post><button it>", set()),
    ],
)
def test_what_turbo_adds(html, headers):
    assert set(dict(clicked(html).headers)) == headers
