"""Random forms are submitted as Chromium submits them. TSURUBE_SEEDS sets how many pages."""

import os
import re
from html import escape
from queue import Queue
from random import Random

import pytest

from tsurube.demo.server import Reply, serving
from tsurube.forms.controls import BUTTON_TYPES, CHECK_TYPES, SUBMIT_TYPES, read_forms
from tsurube.forms.submit import PLAIN, enctype, submit
from tsurube.html import Tree

SEEDS = int(os.environ.get("TSURUBE_SEEDS", "40"))
ENCODINGS = ["utf-8", "shift_jis", "euc-jp", "iso-2022-jp", "windows-1252"]
PIECES = [*"ab1 +&=%\"'<*~\\\t\n\r¥‾−é€本表ｱﾞ①髙～〜😀אŸ\x1b\x0e\x7f\xa0　", "\r\n", "%41"]
NAMES = ["q", "q", "a", "b[]", "", "_charset_", "名", 'x"y', "l\nf", "isindex"]
VALUES = {
    "number": ["1", "-1.50", "1e3", "+1", "1.", ".5", " 1", "1e400", "１"],
    "range": ["0", "3", "7.5", "-4", "200", "x", "1e1", "3.0"],
    "date": ["2024-02-29", "2023-02-29", "2024-2-1", "12024-01-01", "0000-01-01"],
    "month": ["2024-12", "2024-13", "12024-01"],
    "week": ["2020-W53", "2021-W53", "2024-W00", "2024-W09"],
    "time": ["09:30", "09:30:00", "24:00", "09:30:01.250", "9:30"],
    "datetime-local": ["2024-03-01T09:30:00", "2024-03-01 09:30", "2024-03-01T09:30:01.500"],
    "color": ["#AABBCC", "#abc", "", "#12345"],
    "email": [" a@b.test ", "a@b.test , c@d.test", "a\n@b.test", "x"],
}
TYPES = [*VALUES, "url", "search", "tel", "password", "file", "reset", "button", "odd", "HIDDEN"]
TYPES += ["text", "hidden", "checkbox", "radio", "submit", "image"] * 3
SETTINGS = {
    "action": ["/sent", "sent?old=1#end", " /sent/本?k=本 ", "", "?", "../sent;v=1", "/sent/\n2"],
    "method": ["get", "post", "POST", "post", "put"],
    "enctype": ["multipart/form-data", "TEXT/plain", "application/json"],
}
AROUND = ["<table>", "<tr>", "<td>", "<tr><td>", "</td>", "</tr>", "</table>", "<div>", "</div>"]
AROUND += ["<p>", "本", "<fieldset disabled>", "</fieldset>", "<legend>", "</legend>", "</form>"]
# There is no "</b>": where that moves a control out of its form, Chromium drops it and we don't.
AROUND += ["<div dir=rtl>", "<template><input name=t></template>", "<b>"]

SUBMIT = """([index, values, button]) => {
  const control = (id) => document.getElementById(id), form = document.forms[index];
  for (const [id, held] of Object.entries(values)) {
    const c = control(id);
    if (c.options) {
      c.selectedIndex = -1;
      for (const o of c.options) if (held.includes(o.value) && !o.matches(":disabled")) o.selected = true;
    }
    else if (["checkbox", "radio"].includes(c.type)) c.checked = held.length > 0;
    else c.value = held[0];
  }
  form.noValidate = true;
  form.requestSubmit(button && control(button));
}"""  # noqa: E501


class Markup:
    def __init__(self, seed):
        self.random, self.count = Random(seed), 0

    def text(self, kind="text"):
        pieces = self.random.choices(PIECES, k=self.random.randrange(5))
        return self.random.choice(VALUES[kind]) if kind in VALUES else "".join(pieces)

    def tag(self, name, always=(), /, **chances):
        """Each attribute is given as its chance and its possible values."""
        chosen = dict(always)
        for key, (chance, values) in chances.items():
            if self.random.random() < chance:
                chosen[key.replace("_", "-")] = self.random.choice(values)
        written = "".join(f' {key}="{escape(value)}"' for key, value in chosen.items())
        return f"<{name}{written}>"

    def control(self):
        self.count += 1
        name = self.random.choice(["input"] * 6 + ["select", "textarea", "button"])
        kind = self.random.choice(TYPES if name == "input" else ["submit", "odd", "reset"])
        start = self.tag(
            name,
            {"id": f"c{self.count}", "type": kind},
            name=(0.95, NAMES),
            value=(0.7, [self.text(kind)]),
            disabled=(0.05, [""]),
            checked=(0.5, [""]),
            multiple=(0.3, [""]),
            size=(0.2, ["1", "3", "0", "x"]),
            form=(0.1, ["f0", "f1", "c1", ""]),
            dirname=(0.15, ["d", ""]),
            dir=(0.1, ["rtl", "auto", "RTL"]),
            min=(0.3, ["2", "-10", "0.5"]),
            max=(0.3, ["10", "1", "x"]),
            step=(0.3, ["3", "any", "0.1", "0"]),
            **{f"form{key}": (0.2, values) for key, values in SETTINGS.items()},
        )
        if name == "select":
            options = (self.option(n) for n in range(self.random.randrange(5)))
            return f"{start}{''.join(options)}</select>"
        return start if name == "input" else f"{start}{escape(self.text())}</{name}>"

    def option(self, number):
        group = self.tag("optgroup", disabled=(0.4, [""])) * (self.random.random() < 0.2)
        value = (0.6, [f"{self.text()}{number}"])
        start = self.tag("option", value=value, selected=(0.3, [""]), disabled=(0.15, [""]))
        return f"{group}{start}{escape(self.text())}{number}{self.random.choice(['', '<script>0</script>'])}"  # noqa: E501

    def page(self):
        parts = ["<!doctype html>", self.tag("base", href=(0.2, ["/base/"]))]
        for number in range(3):
            parts += self.random.choices(AROUND, k=self.random.randrange(3))
            settings = {key: (0.8, values) for key, values in SETTINGS.items()}
            charsets = (0.3, [*ENCODINGS, "odd euc-jp", "utf-16", "latin1,utf-8", "odd"])
            parts.append(
                self.tag("form", {"id": f"f{number}"}, accept_charset=charsets, **settings)
            )
            for _ in range(self.random.randrange(1, 9)):
                parts += [*self.random.choices(AROUND, k=self.random.randrange(3)), self.control()]
            parts.append("</form>")
        return "".join(parts)

    def typing(self, form):
        values = {}
        for control in form.controls:
            if self.random.random() < 0.6 or control.type in (*BUTTON_TYPES, "file", "radio"):
                continue
            if control.type == "select":
                offered = [c.value for c in control.choices if not c.disabled]
                count = min(len(offered), 2 if control.multiple else 1)
                if count and not control.disabled:
                    values[control] = self.random.sample(offered, count)
            elif control.type in CHECK_TYPES:
                values[control] = [control.value] * self.random.randrange(2)
            else:
                values[control] = [self.text(control.type)]
        return values


@pytest.fixture(scope="module")
def site():
    """Serves a page once. Later requests are submissions, and a 204 leaves the page in place."""
    pages, sent = [], Queue()

    def app(call):
        if call.path == "/favicon.ico":
            return Reply("", 404)
        return pages.pop() if pages else sent.put(call) or Reply("", 204)

    with serving(app) as url:
        yield url, pages, sent


def comparable(method, address, content_type, body):
    boundary = re.search("boundary=(.*)|$", content_type or "")[1] or "no boundary"
    kind = content_type and content_type.replace(boundary, "B")
    return method, address.removesuffix("?"), kind, body.replace(boundary.encode(), b"B")


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_random_form_is_sent_as_chromium_sends_it(chromium_page, site, seed):
    (origin, pages, sent), markup = site, Markup(seed)
    encoding, url = ENCODINGS[seed % len(ENCODINGS)], f"{origin}/dir/page?seed={seed}"
    source = markup.page().replace("\x1b", "&#27;").replace("\x0e", "&#14;")
    data = source.encode(encoding, "xmlcharrefreplace")
    pages.append(Reply(data, encoding=encoding))
    chromium_page.goto(url)
    forms = [form for form in read_forms(Tree(data, url, encoding)) if form.element]
    assert len(forms) == chromium_page.evaluate("document.forms.length")
    for form in forms:
        values = markup.typing(form)
        buttons = [c for c in form.controls if c.type in SUBMIT_TYPES and not c.disabled]
        button = markup.random.choice([None, *buttons, *buttons])
        # Against the standard, Chromium mixes up the two methods when it writes text/plain.
        if button and button.element.attr("formmethod") and enctype(form, button) == PLAIN:
            continue
        by_id = {control.element.attr("id"): held for control, held in values.items()}
        chromium_page.evaluate(SUBMIT, [form.index, by_id, button and button.element.attr("id")])
        call, ours = sent.get(timeout=30), submit(form, values, button)
        address = f"{origin}{call.path}?{call.query}"
        assert comparable(ours.method, ours.url, ours.content_type, ours.body) == comparable(
            call.method, address, call.headers["Content-Type"], call.body
        )
