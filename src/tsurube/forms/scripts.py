"""What a click would send, read from the small scripts of old pages without running them.

Only three idioms are understood: set some fields and submit a form, assign to `location`, and
the postbacks of ASP.NET and JSF. Anything else that could affect the request makes the answer None.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import quote, unquote

from tsurube.forms.controls import SUBMIT_TYPES, Control, FormTree, read_forms
from tsurube.forms.submit import Values, filled, submit
from tsurube.html import Element, Tree
from tsurube.request import Request

# A handler calls a function, which calls one or two more. Longer ones are real programs.
_MAX_CALL_DEPTH = 3
_MAX_BODY = 4000

_STRING = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
_ARGUMENTS = rf"""(?:{_STRING}|[^()'"]|\((?:{_STRING}|[^()'"])*+\))*+"""
_PATH = rf"[\w$]++(?:\.[\w$]++|\[[^\]]*+\]|\({_ARGUMENTS}\))*+"
_STATEMENT = (
    rf"//[^\n]*|/\*.*?\*/|{_STRING}|\b(?:if|while|function\s*[\w$]*)\s*\({_ARGUMENTS}\)"
    rf"""|(?P<path>{_PATH})(?:(?P<step>\+\+|--)|"""
    rf"""\s*=(?!=)\s*(?P<value>(?:{_STRING}|[^;\n}}'"])++))?"""
)
_JSF_SUBMITS = ("jsfcljs", "cljs", "submitForm", "oamSubmitForm")


class _UnreadableError(Exception):
    """The script does something to the request that cannot be told from its text."""


def scripted_request(tree: Tree, element: Element, values: Values | None = None) -> Request | None:
    """What clicking an element sends, after `values` were typed into the form around it."""
    href = (element.attr("href") or "").strip()
    code = element.attr("onclick") or ""
    if href.lower().startswith("javascript:"):
        code += ";" + unquote(href.partition(":")[2])
    return _read(tree, element, values or {}, code) if code else None


def loading_request(tree: Tree) -> Request | None:
    """Where a page's scripts send a visitor. Only for a page that has nothing else to do."""
    scripts = [script.text for script in tree.document.select("script:not([src])")]
    return _read(tree, tree.body, {}, tree.body.attr("onload") or "\n".join(scripts))


def _read(tree: Tree, element: Element, values: Values, code: str) -> Request | None:
    try:
        return _Click(tree, element, values).request(code)
    except _UnreadableError:
        return None


class _Click:
    def __init__(self, tree: Tree, element: Element, values: Values) -> None:
        self.tree, self.element, self.forms = tree, element, read_forms(tree)
        owned = ((f, c) for f in self.forms for c in f.controls if c.element == element)
        around = element.closest("form")
        self.form: FormTree | None
        self.button: Control | None
        self.form, self.button = next(owned, (None, None))
        self.form = self.form or next(
            (f for f in self.forms if around and f.element == around), None
        )
        typed = next((f for f in self.forms for key in values if key in f.controls), self.form)
        self.typed = filled(typed, values) if typed else {}
        self.assigned: dict[Control | str, str] = {}
        self.added: list[tuple[str, str]] = []
        self.submitted = False

    def request(self, code: str) -> Request | None:
        self._run(code, {}, 0)
        if "location" in self.assigned and not self.submitted:
            url = self.tree.link(self.assigned["location"])
            return Request("GET", url) if url else None
        # A submit button whose handler only sets fields goes on to submit as usual.
        native = self.button if self.button and self.button.type in SUBMIT_TYPES else None
        if not (self.form and self.form.element and (self.submitted or native)):
            return None
        changes: dict[Control, Sequence[str]] = dict(self.typed)
        changes |= {key: [v] for key, v in self.assigned.items() if isinstance(key, Control)}
        submitter = None if self.submitted else native
        return submit(self.form, changes, submitter, self.assigned.get("action"), self.added)

    def _run(self, code: str, names: dict[str, str], depth: int) -> None:
        """`names` maps each variable to the source text that it stands for."""
        for statement in re.finditer(_STATEMENT, code[:_MAX_BODY], re.DOTALL):
            path, value = statement["path"], statement["value"]
            if step := statement["step"]:
                value = f"Number({path}){step[0]}1"
            if path and value and re.fullmatch(r"[\w$]+", path) and path != "location":
                names[path] = _expand(value.strip(), names)
            elif path and value:
                self._assign(_expand(path, names), _expand(value, names))
            elif path and (call := re.fullmatch(rf"(.+?)\(({_ARGUMENTS})\)", path, re.DOTALL)):
                arguments = _split(_expand(call[2], names), ",")
                self._call(_expand(call[1], names), arguments, depth)

    def _call(self, callee: str, arguments: list[str], depth: int) -> None:
        holder, _, name = callee.rpartition(".")
        if name == "submit":
            self.form, self.submitted = self._form(holder), True
        elif name == "with" and arguments:
            with suppress(_UnreadableError):  # It may name the document, or a control.
                self.form = self._form(arguments[0])
        elif name == "setTimeout" and arguments and depth < _MAX_CALL_DEPTH:
            self._run(_unquoted(arguments[0]), {}, depth + 1)
        elif name in _JSF_SUBMITS and (holder or name != "submitForm") and arguments:
            self._post_faces(name, arguments)
        elif name == "__doPostBack":
            self._post_back(arguments)
        elif name == "WebForm_DoPostBackWithOptions" and arguments:
            if not (self.button and self.button.type in SUBMIT_TYPES):
                self._post_back(_split(arguments[0].partition("(")[2].rpartition(")")[0], ","))
        elif name == "val" and arguments:
            self._assign(f"{holder}.value", arguments[0])
        elif name in ("attr", "setAttribute") and len(arguments) == 2:
            self._assign(f"{holder}.{arguments[0][1:-1]}", arguments[1])
        elif name in ("assign", "replace") and holder.endswith("location") and arguments:
            self._assign("location", arguments[0])
        elif not holder and depth < _MAX_CALL_DEPTH and (found := self._function(name)):
            parameters, body = found
            self._run(body, dict(zip(parameters, arguments, strict=False)), depth + 1)

    def _post_back(self, arguments: list[str]) -> None:
        for name, value in zip(("__EVENTTARGET", "__EVENTARGUMENT"), arguments, strict=False):
            self.form, control = self._control(name)
            self.assigned[control] = self._evaluate(value)
        self.submitted = True

    def _post_faces(self, name: str, arguments: list[str]) -> None:
        """JSF adds hidden fields: Mojarra lists them, and MyFaces names the link first."""
        self.form, self.submitted = self._form(arguments[0]), True
        texts = [_unquoted(text) for text in re.findall(_STRING, ",".join(arguments[1:]))]
        if not name.endswith("cljs"):
            texts.insert(0, f"{self.form.attr('id')}:_idcl")
        self.added = list(zip(texts[::2], texts[1::2], strict=False))

    def _assign(self, path: str, expression: str) -> None:
        holder, _, name = path.rpartition(".")
        key: Control | str
        if name == "value":
            key = self._control(holder)[1]
        elif name == "action":
            key = "action"
        elif name == "location" or (name == "href" and holder.endswith("location")):
            key = "location"
        else:
            return
        value = self._evaluate(expression)
        # Two values for one thing mean branches, and we cannot tell which one would run.
        if self.assigned.setdefault(key, value) != value:
            raise _UnreadableError

    def _evaluate(self, expression: str) -> str:
        """As in JavaScript, `+` adds numbers and joins anything else."""
        terms = [self._term(term) for term in _split(expression, "+")]
        numbers = [term for term in terms if isinstance(term, int)]
        return str(sum(numbers)) if terms and numbers == terms else "".join(map(str, terms))

    def _term(self, term: str) -> str | int:
        if re.fullmatch(_STRING, term):
            return _unquoted(term)
        if re.fullmatch(r"-?\d+", term):
            return _number(term)
        if less := re.fullmatch(r"([^-]+)-\s*(\d+)", term):
            return _number(self._evaluate(less[1])) - _number(less[2])
        if call := re.fullmatch(r"(encodeURI\w*|parseInt|Number|eval|String|)\((.*)\)", term):
            inner = self._evaluate(re.sub(r",\s*10$", "", call[2]))
            if call[1] in ("parseInt", "Number", "eval"):
                return _number(inner)
            return quote(inner, safe="!'()*") if call[1].startswith("encode") else inner
        if read := re.fullmatch(r"(.+)\.(?:value|val\(\))", term):
            control = self._control(read[1])[1]
            held = self.typed.get(control, control.initial or [control.value])
            return self.assigned.get(control, "".join(held[:1]))
        raise _UnreadableError

    def _form(self, path: str) -> FormTree:
        forms = [form for form in self.forms if form.element]
        names = _names(path)
        for form in forms:
            by_index = "forms" in names and names[names.index("forms") + 1 :][:1] == [
                str(form.index)
            ]
            if by_index or form.attr("name") in names or form.attr("id") in names:
                return form
        if self.form and self.form.element and (not path or "this" in names or len(forms) == 1):
            return self.form
        if len(forms) == 1:
            return forms[0]
        raise _UnreadableError

    def _control(self, path: str) -> tuple[FormTree, Control]:
        names = _names(path)
        if names == ["this"] and self.form and self.button:
            return self.form, self.button
        found = [
            (form, control)
            for form in self.forms
            for control in form.controls
            if names and names[-1] in (control.name, control.element.attr("id"))
        ]
        if len({form.index for form, _ in found}) > 1:
            # Inside `with (form)`, a control's path names no form.
            index = self._form(path if set(names[:-1]) - {"elements"} else "").index
            found = [pair for pair in found if pair[0].index == index]
        if not found:
            raise _UnreadableError
        return found[0]

    def _function(self, name: str) -> tuple[list[str], str] | None:
        name = re.escape(name)
        header = rf"(?:function\s+{name}|\b{name}\s*=\s*function)\s*\(([^)]*)\)\s*\{{"
        for script in self.tree.document.iter_elements("script"):
            if found := re.search(header, source := script.text):
                return _split(found[1], ","), _block(source[found.end() : found.end() + _MAX_BODY])
        return None


def _unquoted(source: str) -> str:
    return re.sub(r"\\(.)", r"\1", source[1:-1]) if re.fullmatch(_STRING, source) else source


def _number(text: str) -> int:
    if not re.fullmatch(r"-?\d{1,30}", text):
        raise _UnreadableError
    return int(text)


def _names(path: str) -> list[str]:
    """The names along a path: `document.forms['f'].q` gives document, forms, f and q."""
    return re.findall(r"(?!\$\()[\w$][\w$:-]*", path)


def _expand(source: str, names: dict[str, str]) -> str:
    def replace(token: re.Match[str]) -> str:
        return names.get(token[0], token[0])

    expanded = re.sub(rf"{_STRING}|(?<![.\w$])[\w$]+", replace, source) if names else source
    if len(expanded) > _MAX_BODY:
        raise _UnreadableError
    return expanded


def _split(source: str, mark: str) -> list[str]:
    """Split at a mark that is in no string and no brackets."""
    piece = rf"""(?:{_STRING}|\({_ARGUMENTS}\)|[^{mark}])++"""
    return [part.strip() for part in re.findall(piece, source) if part.strip()]


def _block(source: str) -> str:
    """The text up to the brace that closes the block in which it starts."""
    depth = 1
    for token in re.finditer(rf"//[^\n]*|{_STRING}|[{{}}]", source):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if not depth:
            return source[: token.start()]
    raise _UnreadableError
