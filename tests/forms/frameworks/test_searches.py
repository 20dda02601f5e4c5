"""Whole searches of sites that answer with parts of pages."""

import pytest

import tsurube
from tsurube.demo.server import Reply
from tsurube.errors import BlockedError, SiteError
from tsurube.forms.frameworks.replies import updated_page
from tsurube.forms.gestures import click
from tsurube.html import Tree

COUNT, SIZE = 8, 3
BOX = "<label>Keyword <input name=q></label>"
HEAD = "<thead><tr><th>Title</th><th>Case</th></tr></thead>"


def rows(word, page):
    numbers = range(COUNT)[(page - 1) * SIZE : page * SIZE]
    return "".join(
        f'<tr><td><a href="/c/{n}">A case on {word} 𠮷 {n}</a></td><td>C-{n}</td></tr>'
        for n in numbers
    )


def has_more(page):
    return page * SIZE < COUNT


def found(site):
    results = tsurube.search(site, "tea", delay=0)
    urls = [record.url.removeprefix(site) for record in results]
    return urls == [f"/c/{n}" for n in range(COUNT)] and results.sites[0].complete


def delta(*changes):
    return "".join(
        f"{len(c.encode('utf-16-le')) // 2}|{kind}|{name}|{c}|" for kind, name, c in changes
    )


def update_panel(answer=None):
    start = "Sys.WebForms.PageRequestManager._initialize('sm','f',['tup','up'],['go',''],[],90,'');"
    form = f"""<form id=f method=post><input type=hidden name=__VIEWSTATE value=0>{BOX}
        <input type=submit name=go value=Search><div id=up></div></form><script>{start}</script>"""

    def site(call):
        sent = call.form()
        if call.method == "GET":
            return form
        page = int(sent["__VIEWSTATE"]) + 1
        link = """<a href="javascript:__doPostBack('grid','Page$Next')">Next</a>""" * has_more(page)
        table = f"<table>{HEAD}{rows(sent['q'], page)}</table>a|b {link}"
        changes = ("updatePanel", "up", table), ("hiddenField", "__VIEWSTATE", str(page))
        return Reply(answer or delta(*changes), headers={"Content-Type": "text/plain"})

    return {"/": site, "/list": f"<table>{HEAD}{rows('tea', 1)}{rows('tea', 2)}{rows('tea', 3)}"}


def test_update_panel_keeps_what_was_typed_and_takes_the_new_state(serve):
    assert found(serve(update_panel()))


def test_delta_may_redirect(serve):
    assert found(serve(update_panel(delta(("pageRedirect", "", "%2flist")))))


def test_delta_may_not_redirect_to_an_action(serve):
    site = serve(update_panel(delta(("pageRedirect", "", "%2flogout"))))
    with pytest.raises(BlockedError):
        found(site)
    assert "/logout" not in site.paths


def test_error_in_a_delta_is_passed_on(serve):
    with pytest.raises(SiteError, match="Invalid postback"):
        found(serve(update_panel(delta(("error", "500", "Invalid postback")))))


def partial(**updates):
    changes = "".join(
        f'<update id="{name}"><![CDATA[{html}]]></update>' for name, html in updates.items()
    )
    body = (
        f"<?xml version='1.0'?>\n<partial-response><changes>{changes}</changes></partial-response>"
    )
    return Reply(body, headers={"Content-Type": "text/xml"})


def faces_form(code):
    return f"""<form id=f method=post>{BOX}<button name=go onclick="{code};return false">Search
        </button><div id=t></div><input type=hidden name=javax.faces.ViewState value=0></form>"""


@pytest.mark.parametrize("numbers", [True, False])
def test_paginator_of_primefaces_gets_only_rows(serve, numbers):
    pages = '<i class="ui-paginator-page ui-state-active">1</i><i class=ui-paginator-page>2</i>'
    bar = f"""<div id=t_paginator_bottom class=ui-paginator>{pages * numbers}
        <span class=ui-paginator-next><span class="ui-icon">p</span></span></div>"""
    script = f"""<script>$(function(){{PrimeFaces.cw("DataTable","w",{{id:"t",
        paginator:{{id:['t_paginator_bottom'],rows:{SIZE},rowCount:{COUNT},page:0}}}});}});</script>"""

    def site(call):
        sent = call.form()
        if call.method == "GET":
            return faces_form("PrimeFaces.ab({s:'go',u:'t'})")
        state = {"j_id1:javax.faces.ViewState:0": "1"}
        if "t_first" in sent:
            assert sent["javax.faces.ViewState"] == "1"
            return partial(t=rows(sent["q"], int(sent["t_first"]) // SIZE + 1), **state)
        table = f"<table>{HEAD}<tbody id=t_data>{rows(sent['q'], 1)}</tbody></table>"
        return partial(t=f'<div id="t">{table}{bar}</div>{script}', **state)

    assert found(serve({"/": site}))


def test_expired_view_is_an_error(serve):
    error = "<partial-response><error><error-name>ViewExpiredException</error-name></error>"
    form = faces_form("mojarra.ab(this,event,'action','@form','t')")
    with pytest.raises(SiteError, match="ViewExpiredException"):
        found(serve({"/": lambda call: form if call.method == "GET" else error}))


def test_reply_of_ajax4jsf_is_read_as_xml(serve):
    submit = "A4J.AJAX.Submit('f',event,{{'parameters':{{'n':'{}'}}}})".format

    def site(call):
        if call.method == "GET":
            return faces_form(submit(1))
        page = int(call.form()["n"])
        body = rows(call.form()["q"], page)
        link = f'<a href="#" onclick="{submit(page + 1)}">Next</a>' * has_more(page)
        table = f'<div id="t"><textarea/><table>{HEAD}{body}</table>{link}</div>'
        metas = (
            '<meta name="Ajax-Update-Ids" content="t"/><meta name="Ajax-Response" content="true"/>'
        )
        body = f'<?xml version="1.0"?><html><body>{table}{metas}</body></html>'
        return Reply(body, headers={"Content-Type": "text/xml"})

    assert found(serve({"/": site}))


def hypermedia(start, reply):
    def site(call):
        sent = call.form()
        return reply(sent["q"], int(sent.get("page", 1))) if "q" in sent else start

    return {"/": site}


def test_htmx_box_outside_a_form_and_a_last_row_that_loads_more(serve):
    box = "<input type=search name=q hx-get=/ hx-trigger='keyup changed' hx-target=tbody>"

    def reply(word, page):
        first, _, last = rows(word, page).rpartition("<tr>")
        more = f"hx-get='/?page={page + 1}' hx-include=input hx-trigger=revealed hx-swap=afterend"
        return f"{first}<tr {more * has_more(page)}>{last}"

    assert found(serve(hypermedia(f"{box}<table>{HEAD}<tbody></tbody></table>", reply)))


def test_htmx_placeholder_that_loads_the_results(serve):
    def site(call):
        if "HX-Request" in call.headers:
            return f"<table>{HEAD}{rows('tea', 1)}{rows('tea', 2)}{rows('tea', 3)}</table>"
        waiting = "<div hx-get='/?q=tea' hx-trigger=load>Loading…</div>" * ("q" in call.form())
        return f"<form>{BOX}<button>Search</button></form>{waiting}"

    assert found(serve({"/": site}))


def test_turbo_streams_append_rows_and_replace_the_link(serve):
    stream = '<turbo-stream action="{}" target="{}"><template>{}</template></turbo-stream>'.format

    def reply(word, page):
        link = f'<a href="/?q={word}&page={page + 1}" data-turbo-stream>Load more</a>'
        return stream("append", "r", rows(word, page)) + stream(
            "update", "m", link * has_more(page)
        )

    form = f"<form data-turbo-stream>{BOX}<button>Search</button></form>"
    assert found(serve(hypermedia(f"{form}<table>{HEAD}<tbody id=r></table><p id=m>", reply)))


def test_links_resolve_against_the_address_that_htmx_pushes(serve):
    def find(call):
        page = int(call.form().get("page", 1))
        link = f'<a href=# hx-get="?q=tea&page={page + 1}">Next</a>' * has_more(page)
        return f"<table>{HEAD}{rows('tea', page)}</table>{link}"

    form = f"<form hx-get=/find hx-push-url=true>{BOX}<button>Search</button></form>"
    assert found(serve({"/": f"<div hx-target=main>{form}<main></main></div>", "/find": find}))


def test_records_that_were_read_are_dropped_as_more_are_added():
    page = Tree("<ul><li>old<li hx-get=/ hx-swap=afterend>older</ul>", "http://shop.test/")
    items = page.body.select("li")
    html = updated_page(page, click(page, items[1]).update, "<li>new", {}, items)
    assert Tree(html).body.text == "new"


@pytest.mark.parametrize("way", ["hx-target='closest tr'", "hx-swap=outerHTML"])
def test_rows_that_htmx_puts_inside_a_row_stay_rows(serve, way):
    def reply(word, page):
        button = f"<button hx-get='/?q={word}&page={page + 1}' {way}>Load more</button>"
        shown = rows(word, page) + f"<tr><td colspan=2>{button}</td></tr>" * has_more(page)
        return shown if page > 1 else f"<table>{HEAD}{shown}</table>"

    site = hypermedia(f"<form>{BOX}<button>Search</button></form>", reply)
    assert found(serve(site))
