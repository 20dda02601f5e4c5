"""Results that come late, and pages that never go quiet."""

import asyncio
import time

import pytest

import tsurube
from tsurube.demo.server import Reply
from tsurube.errors import SiteTimeoutError
from tsurube.web.browser import settle, tab

SHOW = "out.innerHTML = list(hits(q.value))"
FETCH = "fetch('/api?q=' + q.value).then((r) => r.json())"
SLEEP = "new Promise((done) => setTimeout(done, 700))"

LATE = {
    "one by one, by a chain of timers": """const left = hits(q.value);
      (function next() { if (left.length) { out.innerHTML += row(left.shift()); setTimeout(next, 300) } })()""",  # noqa: E501
    "one by one, by an interval": """const left = hits(q.value);
      setInterval(() => left.length && (out.innerHTML += row(left.shift())), 1000)""",
    "one by one, a frame at a time": """const left = hits(q.value); let frame = 0;
      (function next() { if (++frame % 3 == 0) out.innerHTML += row(left.shift());
        if (left.length) requestAnimationFrame(next) })()""",
    "one by one, a request each": f"""for (const book of hits(q.value)) {{
      await {FETCH}; out.innerHTML += row(book) }}""",
    "after a debounce that reads the clock": f"""const due = Date.now() + 1500;
      (function check() {{ const left = due - new Date();
        left > 0 ? setTimeout(check, left) : setTimeout(() => {SHOW}, 50) }})()""",
    "after a long timer": f"setTimeout(() => {SHOW}, 6000)",
    "after a pause and a request": f"await {SLEEP}; await {SLEEP}; out.innerHTML = list(await {FETCH})",  # noqa: E501
    "from a slow server": f"await fetch('/slow?q=' + q.value); {SHOW}",
    "by XMLHttpRequest": """const x = new XMLHttpRequest(); x.open('GET', '/api?q=' + q.value);
      x.onload = () => out.innerHTML = list(JSON.parse(x.responseText)); x.send()""",
    "from a job that is polled": f"""out.innerHTML = 'Searching…'; const end = Date.now() + 1500;
      while (Date.now() < end) {{ await {SLEEP}; await {FETCH} }} {SHOW}""",
    "from a busy worker": f"worker.onmessage = () => {SHOW}; worker.postMessage(0)",
}
WORKER = """const end = onmessage = () => {
  for (const end = Date.now() + 1200; Date.now() < end; ); postMessage(0) }"""

RESTLESS = {
    "a clock": "setInterval(() => side.textContent = new Date().toISOString(), 10)",
    "a log that grows for ever": "setInterval(() => side.append(`tick ${Date.now()} `), 200)",
    "a carousel": """let n = 0; (function turn() {
      side.innerHTML = '<b>Sale</b>'.repeat(++n % 3); setTimeout(turn, 100 + Math.random()) })()""",
    "an animation": "(function draw(t) { side.style.opacity = t % 1; requestAnimationFrame(draw) })()",  # noqa: E501
    "polling": """(async function poll() {
      await fetch('/api?q=' + Date.now()); setTimeout(poll, 50) })()""",
}


def slow(call):
    time.sleep(1.5)
    return ""


@pytest.mark.parametrize("way", LATE)
def test_results_that_come(library, way):
    script = f"go.onclick = async () => {{ {LATE[way]} }}"
    worker = "const worker = new Worker('/worker.js');" * ("worker" in way)
    code = Reply(WORKER, headers={"Content-Type": "text/javascript"})
    site = library.site(worker + script, slow=slow, worker_js=code)
    assert library.titles(site) == library.gardens


@pytest.mark.parametrize("way", RESTLESS)
def test_search_ends_in_spite_of(library, way):
    markup = f'{library.form}<div id="side"></div>'
    site = library.site(f"go.onclick = () => {SHOW}; {RESTLESS[way]}", markup)
    assert library.titles(site) == library.gardens


def test_waiting_for_the_limiter_is_not_held_against_the_timeout(library):
    script = """go.onclick = () => hits(q.value).forEach(async (book, n) => {
      await fetch('/snippet?n=' + n); out.innerHTML += row(book) })"""
    site = library.site(script, snippet="")
    assert sorted(library.titles(site, delay=0.5, timeout=4)) == sorted(library.gardens)


SNIPPETS = """go.onclick = async () => {
  const numbers = Array.from({length: 30}, (_, n) => n), get = (url) => fetch(url).then((r) => r.text());
  out.innerHTML = numbers.map((n) => `<li><a href="/book/${n >> 1}#${n}">Garden ${n}</a></li>`).join("");
  const texts = [...out.children].map((item) => get(item.firstChild.href));
  %s
  texts.forEach(async (text, n) => out.children[n].insertAdjacentHTML("beforeend", `<p>${await text}`));
}"""  # noqa: E501


@pytest.mark.parametrize(("hold", "in_parts"), [("", True), ("await Promise.all(texts);", False)])
def test_records_that_wait_for_snippets_come_whole_and_in_order(
    library, serve, monkeypatch, hold, in_parts
):
    for module in (settle, tab):
        monkeypatch.setattr(module, "BATCH_SECONDS", 0.2)
    page, snippet = library.page(SNIPPETS % hold), "A long tale of a walled garden, in part {}"
    site = serve(lambda call: page if call.path == "/" else snippet.format(call.path[6:]))
    pages = []

    async def read():
        async for event in tsurube.search(site, "garden", browser=True, delay=0.4).events():
            pages.extend([event] if isinstance(event, list) and event else [])

    asyncio.run(read())
    texts = [record.text for records in pages for record in records]
    assert texts == [f"Garden {n} {snippet.format(n // 2)}" for n in range(30)]
    assert (len(pages) > 1) == in_parts
    assert site.paths.count("/book/9") == 1


@pytest.mark.parametrize(
    "script", ["for (;;);", "fetch('/never?q=' + q.value); out.innerHTML = list([])"]
)
def test_a_search_that_never_ends_is_a_timeout(library, script):
    site = library.site(f"go.onclick = () => {{ {script} }}", never=lambda _: time.sleep(9) or "")
    with pytest.raises(SiteTimeoutError):
        library.titles(site, timeout=4)
