"""Form submission, as the HTML standard defines it."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from os import urandom

from tsurube.errors import QueryError
from tsurube.forms.controls import (
    BUTTON_TYPES,
    CHECK_TYPES,
    SUBMIT_TYPES,
    TEXT_TYPES,
    Control,
    FormTree,
)
from tsurube.forms.sanitise import sanitise
from tsurube.html import encode, encoding_name, output_encoding, resolve
from tsurube.patterns import pattern
from tsurube.request import Request

# What to change: by a control's name, or by the control itself where names repeat.
Values = Mapping[str, str | Sequence[str]] | Mapping[Control, str | Sequence[str]]
# A name and a value; the value of an empty file input is None.
Entry = tuple[str, str | None]

URLENCODED, MULTIPART, PLAIN = (
    "application/x-www-form-urlencoded",
    "multipart/form-data",
    "text/plain",
)
_WITH_DIRECTION = TEXT_TYPES - {"number"} | {"textarea", "hidden"}
_LINE_BREAK = pattern(r"\r\n?|\n")
_UNRESERVED = b"*-._0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
_ESCAPES = {byte: f"%{byte:02X}" for byte in range(256) if byte not in _UNRESERVED} | {0x20: "+"}


def submit(
    form: FormTree,
    values: Values | None = None,
    submitter: Control | None = None,
    action: str | None = None,
    added: Sequence[tuple[str, str]] = (),
) -> Request:
    """The request that a browser sends. A script may have set the `action`, and `added` fields."""
    encoding = form_encoding(form)
    entries = [*form_entries(form, values or {}, submitter), *added]
    url = action_url(form, submitter, action)
    if method(form, submitter) == "get":
        # Browsers replace the action's query on GET, but keep it on POST.
        return Request("GET", f"{url.partition('?')[0]}?{urlencoded(entries, encoding)}")
    return posted(url, entries, enctype(form, submitter), encoding)


def form_entries(form: FormTree, values: Values, submitter: Control | None = None) -> list[Entry]:
    """The names and values that a form sends, in order."""
    return list(_entries(form, filled(form, values), submitter, form_encoding(form)))


def posted(
    url: str, entries: list[Entry], kind: str = URLENCODED, encoding: str = "utf-8"
) -> Request:
    """A POST of some entries. Scripts send UTF-8, whatever the page is in."""
    if kind == MULTIPART:
        boundary = f"----FormBoundary{urandom(12).hex()}"
        body = b"".join(_multipart(entries, encoding, boundary))
        return Request("POST", url, f"{kind}; boundary={boundary}", body)
    if kind == PLAIN:
        pairs = ((_bytes(name, encoding), _bytes(value or "", encoding)) for name, value in entries)
        return Request("POST", url, kind, b"".join(b"%s=%s\r\n" % pair for pair in pairs))
    return Request("POST", url, kind, urlencoded(entries, encoding).encode())


def method(form: FormTree, submitter: Control | None = None) -> str:
    return "post" if _setting(form, submitter, "method").lower() == "post" else "get"


def enctype(form: FormTree, submitter: Control | None = None) -> str:
    stated = _setting(form, submitter, "enctype").lower()
    return stated if stated in (MULTIPART, PLAIN) else URLENCODED


def action_url(form: FormTree, submitter: Control | None = None, action: str | None = None) -> str:
    tree = form.tree
    action = (_setting(form, submitter, "action") if action is None else action).strip(" \t\n\r\f")
    # An empty action means the page itself, whatever its <base> says.
    url = resolve(action, tree.base, tree.encoding) or action if action else tree.url or ""
    return url.partition("#")[0]


def form_encoding(form: FormTree) -> str:
    accepted = map(output_encoding, form.attr("accept-charset").replace(",", " ").split())
    return next(filter(None, accepted), form.tree.encoding)


def filled(form: FormTree, values: Values) -> dict[Control, Sequence[str]]:
    """What each control that `values` touches now holds; for a box or select, what is on."""
    if not values:
        return {}
    named: defaultdict[str, list[Control]] = defaultdict(list)
    for control in form.controls:
        if control.name and control.type not in BUTTON_TYPES:
            named[control.name].append(control)
    state: dict[Control, Sequence[str]] = {}
    for key, value in values.items():
        wanted = [str(v) for v in value] if isinstance(value, list | tuple | set) else [str(value)]
        if isinstance(key, Control):
            if key.type == "radio" and wanted:
                state |= {other: () for other in named[key.name] if other.type == "radio"}
            state[key] = wanted
        elif key in named:
            state |= _shared_out(named[key], wanted)
        else:
            raise QueryError(f'the form has no control "{key}". Its controls: {", ".join(named)}')
    return state


def _shared_out(controls: list[Control], wanted: list[str]) -> dict[Control, Sequence[str]]:
    """Share values out among the controls of one name: those that a person can reach, if any."""
    controls = [c for c in controls if c.type != "hidden" and not c.disabled] or controls
    state: dict[Control, Sequence[str]] = {}
    left = list(wanted)
    for control in controls:
        offered = {control.value} if control.type in CHECK_TYPES else set()
        offered.update(choice.value for choice in control.choices)
        if control.type in CHECK_TYPES or control.multiple:
            state[control] = [value for value in wanted if value in offered]
            left = [value for value in left if value not in offered]
        elif left and (control.type != "select" or left[0] in offered):
            state[control] = [left.pop(0)]
    if left:
        raise QueryError(f'the control "{controls[0].name}" has no place for "{left[0]}".')
    return state


def _setting(form: FormTree, submitter: Control | None, name: str) -> str:
    override = submitter.element.attr(f"form{name}") if submitter else None
    return form.attr(name) if override is None else override


def _entries(
    form: FormTree, state: dict[Control, Sequence[str]], submitter: Control | None, encoding: str
) -> Iterator[Entry]:
    for control in form.controls:
        name, kind, wanted = control.name, control.type, state.get(control)
        pressed = control is submitter and kind in SUBMIT_TYPES
        if kind == "submit" and name and not control.disabled and control.element.tag == "input":
            # Chromium sends this first, and whether or not the button is pressed.
            yield from _direction(control, control.value)
        if control.disabled or (kind in BUTTON_TYPES and not pressed):
            continue
        if kind == "image":
            yield from ((f"{name}.{axis}" if name else axis, "0") for axis in "xy")
        elif not name:
            continue
        elif kind == "select":
            yield from ((name, value) for value in _selected(control, wanted))
        elif kind in CHECK_TYPES:
            if control.checked if wanted is None else control.value in wanted:
                yield name, control.value
        elif kind == "file":
            yield name, None
        elif kind == "hidden" and name.lower() == "_charset_":
            yield name, encoding_name(encoding)
        else:
            value = control.value
            if wanted is not None:
                value = sanitise(control.element, kind, "".join(wanted[:1]))
            yield name, value
            if kind in _WITH_DIRECTION:
                yield from _direction(control, value)


def _selected(select: Control, wanted: Sequence[str] | None) -> list[str]:
    on = None if wanted is None else set(wanted)
    values = [
        choice.value
        for choice in select.choices
        if not choice.disabled and (choice.selected if on is None else choice.value in on)
    ]
    return values if select.multiple else values[:1]


def _direction(control: Control, value: str) -> Iterator[Entry]:
    """The entry that a `dirname` attribute asks for."""
    if (name := control.element.attr("dirname")) is None:
        return
    holder = control.element.closest("[dir=ltr i], [dir=rtl i], [dir=auto i]")
    stated = (holder and holder.attr("dir")) or "ltr"
    strong = (c for c in map(unicodedata.bidirectional, value) if c in ("L", "R", "AL"))
    guessed = "ltr" if next(strong, "L") == "L" else "rtl"
    yield name, guessed if stated.lower() == "auto" else stated


def _bytes(text: str, encoding: str) -> bytes:
    return encode(text if text.isprintable() else _LINE_BREAK.sub("\r\n", text), encoding)


def urlencoded(entries: list[Entry], encoding: str = "utf-8") -> str:
    def escaped(text: str) -> str:
        return _bytes(text, encoding).decode("latin-1").translate(_ESCAPES)

    return "&".join(f"{escaped(name)}={escaped(value or '')}" for name, value in entries)


def _multipart(entries: list[Entry], encoding: str, boundary: str) -> Iterator[bytes]:
    for name, value in entries:
        quoted = _bytes(name, encoding).replace(b"\r\n", b"%0D%0A").replace(b'"', b"%22")
        yield b'--%s\r\nContent-Disposition: form-data; name="%s"' % (boundary.encode(), quoted)
        if value is None:
            yield b'; filename=""\r\nContent-Type: application/octet-stream'
        yield b"\r\n\r\n%s\r\n" % _bytes(value or "", encoding)
    yield b"--%s--\r\n" % boundary.encode()
