"""The snapshot of a rendered page."""

import pytest

from tsurube.demo.server import Reply
from tsurube.errors import SiteTimeoutError
from tsurube.forms import find_forms
from tsurube.html import text
from tsurube.web import loop
from tsurube.web.access import Access


@pytest.fixture
def render(chromium, serve):
    async def fetch(url):
        async with Access([url], browser=True, delay=0).session() as session:
            return await session.fetch(url)

    return lambda page, **more: loop.run(fetch(serve({"/": page, "/b": more.get("b")}) + "/"))


@pytest.mark.parametrize(
    ("page", "shown"),
    [
        ("<style>.x {display: none}</style>a <p class=x>b</p>", "a"),
        ("<style>p {visibility: hidden}</style>a <p>b</p>", "a"),
        ("<style>[hidden] {display: block}</style>a <p hidden>b</p>", "a b"),
        ("a <noscript>Please enable JavaScript</noscript>", "a"),
        ("<p id=p></p><script>p.textContent = '<b>&amp;\\ud800'</script>", "<b>&amp;\ufffd"),
        (
            "<div><template shadowrootmode=open>a <slot name=s>x</slot> <slot name=t>c</slot>"
            "</template><b slot=s>b</b> unslotted</div>",
            "a b c",
        ),
        ("<body><script>alert('Nothing found')</script>", "Nothing found"),
        ("<form>a<input name=localName><input name=childNodes><input name=attributes></form>", "a"),
    ],
)
def test_the_text_is_what_is_shown(render, page, shown):
    assert text(render(page).tree.body) == shown


def test_a_form_keeps_its_controls_its_encoding_and_what_scripts_put_in(render):
    page = """<table><form action="/s"><tr><td><input name="q"><select name="n"><option>1<option>2
    </select></td></tr></form></table><a href="/s?q=本">本</a>
    <script>const f = document.forms[0]; f.q.value = "猫"; f.n.value = "2"</script>"""
    tree = render(Reply(page, encoding="shift_jis")).tree
    assert find_forms(tree)[0].request().url.endswith("/s?q=%94L&n=2")
    assert tree.link(tree.body.select_one("a").attr("href")).endswith("/s?q=%96{")


def test_a_page_that_hangs_does_not_spoil_the_next(chromium, serve):
    site = serve({"/hangs": "<script>for (;;);</script>", "/": "fine"})

    async def both():
        async with Access([site], browser=True, delay=0, timeout=4).session() as session:
            with pytest.raises(SiteTimeoutError):
                await session.fetch(f"{site}/hangs")
            return await session.fetch(site)

    assert text(loop.run(both()).tree.body) == "fine"


@pytest.mark.parametrize(
    "start",
    [
        "<script>setTimeout(() => location = '/b', 300)</script>",
        "<meta http-equiv=refresh content='1; url=/b'>",
        Reply("wait", headers={"Refresh": "1; url=/b"}),
        Reply("", 302, {"Location": "/b"}),
    ],
)
def test_the_page_is_the_one_on_which_the_browser_lands(render, start):
    page = render(start, b="there")
    assert (page.url[-2:], text(page.tree.body)) == ("/b", "there")
