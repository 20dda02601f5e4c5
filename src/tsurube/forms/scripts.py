"""What a click would send, read from the small scripts of old pages without running them.

Only three idioms are understood: set some fields and submit a form, assign to `location`, and
the postbacks of ASP.NET and JSF. Anything else that could affect the request makes the answer None.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from operator import eq, ge, gt, le, lt, ne
from urllib.parse import quote, unquote

from tsurube.forms.controls import SUBMIT_TYPES, Control, FormTree, read_forms
from tsurube.forms.javascript import (
    ARGUMENTS,
    MAX_BODY,
    STATEMENT,
    STRING,
    UnreadableError,
    block,
    expand,
    not_run,
    other_cases,
    path_names,
    split,
    statement_end,
    unquoted,
    whole_number,
)
from tsurube.forms.submit import Values, filled, submit
from tsurube.html import Element, Tree
from tsurube.request import Request

# A handler calls a function, which calls one or two more. Longer ones are real programs.
_MAX_CALL_DEPTH, _MAX_CALLS = 3, 200

_SAME_WINDOW = (["_self"], ["_top"], ["_parent"])
_COMPARISONS = {"==": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}
_JSF_SUBMITS = ("jsfcljs", "cljs", "submitForm", "oamSubmitForm")


def scripted_request(
    tree: Tree, element: Element, values: Values | None = None, *, cautious: bool = False
) -> Request | None:
    """What clicking an element sends, after `values` were typed into the form around it."""
    href = (element.attr("href") or "").strip()
    code = element.attr("onchange" if element.tag == "select" else "onclick") or ""
    if href.lower().startswith("javascript:"):
        code += ";" + unquote(href.partition(":")[2])
    form = element.closest("form[onsubmit], form[action^='javascript:' i]")
    if not (code or form):
        return None
    return _read(_Click(tree, element, values or {}, cautious=cautious), code)


def loading_request(tree: Tree) -> Request | None:
    """Where a page's scripts send a visitor. Only for a page that has nothing else to do."""
    scripts = [script.text for script in tree.document.select("script:not([src])")]
    click = _Click(tree, tree.body, {}, cautious=True)
    return _read(click, tree.body.attr("onload") or "\n".join(scripts))


def _read(click: "_Click", code: str) -> Request | None:
    try:
        return click.request(code)
    except (UnreadableError, RecursionError):
        return None


class _Click:
    def __init__(self, tree: Tree, element: Element, values: Values, *, cautious: bool) -> None:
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
        self.submitted, self.calls = False, count()
        self.submitting = False
        self.cautious = cautious
        """Whether to leave out a branch that may or may not run."""

    def request(self, code: str) -> Request | None:
        self._run(code, {}, 0)
        # A submit button whose handler only sets fields goes on to submit as usual.
        native = self.button if self.button and self.button.type in SUBMIT_TYPES else None
        if native and self.form and not self.submitted and "location" not in self.assigned:
            self._run_form(self.form)
        if "location" in self.assigned and not self.submitted:
            url = self.tree.link(self.assigned["location"])
            return Request("GET", url) if url else None
        if not (self.form and self.form.element and (self.submitted or native)):
            return None
        changes: dict[Control, Sequence[str]] = dict(self.typed)
        changes |= {key: [v] for key, v in self.assigned.items() if isinstance(key, Control)}
        submitter = None if self.submitted else native
        return submit(self.form, changes, submitter, self.assigned.get("action"), self.added)

    def _run_form(self, form: FormTree) -> None:
        """The form's own handlers. It mostly works without them, so a doubtful branch is left."""
        scheme, _, action = form.attr("action").partition(":")
        before, self.cautious, self.submitting = dict(self.assigned), True, True
        try:
            self._run(f"{form.attr('onsubmit')};{action * (scheme.lower() == 'javascript')}", {}, 0)
        except UnreadableError:
            self.assigned = before
        self.submitted = False

    def _run(self, code: str, names: dict[str, str], depth: int) -> None:
        """`names` maps each variable to the source text that it stands for."""
        code, skipped = code[:MAX_BODY], list[range]()
        for statement in re.finditer(STATEMENT, code, re.DOTALL):
            if any(statement.start() in part for part in skipped):
                continue
            if statement["keyword"] in ("if", "switch"):
                skipped += self._passed_over(statement, expand(statement["subject"], names))
            elif re.match(r"function\s+\w", statement["keyword"] or ""):  # It runs when called.
                skipped.append(range(statement.end(), statement_end(code, statement.end())))
            path, value = statement["path"], statement["value"]
            if value and (head := re.match(r"function\s*\([^)]*\)", value)):
                if not path.endswith("onload"):
                    start = statement.start("value") + head.end()
                    skipped.append(range(start, statement_end(code, start)))
            elif self.cautious and path and re.match(r"catch\b", path):
                raise UnreadableError
            if step := statement["step"]:
                value = f"Number({path}){step[0]}1"
            if path and value and re.fullmatch(r"[\w$]+", path) and path != "location":
                names[path] = expand(value.strip(), names)
            elif path and value:
                self._assign(expand(path, names), expand(value, names))
            elif path and (call := re.fullmatch(rf"(.+?)\(({ARGUMENTS})\)", path, re.DOTALL)):
                arguments = split(expand(call[2], names), ",")
                self._call(expand(call[1], names), arguments, depth)

    def _passed_over(self, head: re.Match[str], subject: str) -> list[range]:
        """The branches that don't run, if the arguments of the call settle that."""
        code, holds = head.string, None
        with suppress(UnreadableError):
            if head["keyword"] == "switch":
                return other_cases(code, head.end(), self._evaluate(subject))
            if sides := re.fullmatch(r"([^=!<>.&|]+)([=!]=|[<>]=?)=?([^=!<>.&|]+)", subject):
                left, right = self._evaluate(sides[1]), self._evaluate(sides[3])
                order = (
                    left != right
                    if sides[2] in ("==", "!=")
                    else whole_number(left) - whole_number(right)
                )
                holds = _COMPARISONS[sides[2]](order, 0)
        if holds is None and self.cautious:
            part = not_run(code, head.end(), None)
            if re.search(r"\breturn\b(?!\s*\(?false)", code[part.start : part.stop]):
                raise UnreadableError
        return [not_run(code, head.end(), holds)] if holds is not None or self.cautious else []

    def _call(self, callee: str, arguments: list[str], depth: int) -> None:
        if next(self.calls) > _MAX_CALLS:
            raise UnreadableError
        holder, _, name = callee.rpartition(".")
        if name == "submit":
            self.form, self.submitted = self._form(holder), True
        elif name == "with" and arguments:
            with suppress(UnreadableError):  # It may name the document, or a control.
                self.form = self._form(arguments[0])
        elif name == "setTimeout" and self.submitting:
            return  # It runs after the form is sent.
        elif name == "setTimeout" and arguments and depth < _MAX_CALL_DEPTH:
            self._run(unquoted(arguments[0]), {}, depth + 1)
        elif name in _JSF_SUBMITS and (holder or name != "submitForm") and arguments:
            self._post_faces(name, arguments)
        elif name == "__doPostBack":
            self._post_back(arguments)
        elif name == "WebForm_DoPostBackWithOptions" and arguments:
            if not (self.button and self.button.type in SUBMIT_TYPES):
                self._post_back(split(arguments[0].partition("(")[2].rpartition(")")[0], ","))
        elif name == "val" and arguments:
            self._assign(f"{holder}.value", arguments[0])
        elif name in ("attr", "setAttribute") and len(arguments) == 2:
            self._assign(f"{holder}.{arguments[0][1:-1]}", arguments[1])
        elif (name in ("assign", "replace") and holder.endswith("location") and arguments) or (
            callee == "window.open" and [unquoted(a) for a in arguments[1:]] in _SAME_WINDOW
        ):
            self._assign("location", arguments[0])
        elif (
            re.fullmatch(r"[\w.]*", holder)
            and depth < _MAX_CALL_DEPTH
            and (found := self._function(name))
        ):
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
        texts = [unquoted(text) for text in re.findall(STRING, ",".join(arguments[1:]))]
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
            raise UnreadableError

    def _evaluate(self, expression: str) -> str:
        """As in JavaScript, `+` adds numbers and joins anything else."""
        terms = [self._term(term) for term in split(expression, "+")]
        numbers = [term for term in terms if isinstance(term, int)]
        return str(sum(numbers)) if terms and numbers == terms else "".join(map(str, terms))

    def _term(self, term: str) -> str | int:
        if re.fullmatch(STRING, term):
            return unquoted(term)
        if re.fullmatch(r"-?\d+", term):
            return whole_number(term)
        if less := re.fullmatch(r"([^-]+)-\s*(\d+)", term):
            return whole_number(self._evaluate(less[1])) - whole_number(less[2])
        if call := re.fullmatch(r"(encodeURI\w*|parseInt|Number|eval|String|)\((.*)\)", term):
            inner = self._evaluate(re.sub(r",\s*10$", "", call[2]))
            if call[1] in ("parseInt", "Number", "eval"):
                return whole_number(inner)
            return quote(inner, safe="!'()*") if call[1].startswith("encode") else inner
        if read := re.fullmatch(r"(.+)\.(?:value|val\(\))", term):
            control = self._control(re.sub(r"(?:\.options)?\[[^]]*selectedIndex]$", "", read[1]))[1]
            held = self.typed.get(control, control.initial or [control.value])
            return self.assigned.get(control, "".join(held[:1]))
        return self._term(self._constant(term))

    def _constant(self, name: str) -> str:
        """The string or number that the page's scripts give a variable once and for all."""
        if next(self.calls) > _MAX_CALLS:
            raise UnreadableError
        source = "\n".join(script.text for script in self.tree.document.iter_elements("script"))
        change = rf"(?<![\w.$]){re.escape(name)}\s*(?:=(?!=)|[-+][-+=])\s*"
        values: list[str] = re.findall(rf"{change}(?:({STRING}|\d+)\s*(?:[;,\n]|$))?", source)
        if len(values) != 1 or not values[0]:
            raise UnreadableError
        return values[0]

    def _form(self, path: str) -> FormTree:
        forms = [form for form in self.forms if form.element]
        names = path_names(path)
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
        raise UnreadableError

    def _control(self, path: str) -> tuple[FormTree, Control]:
        names = path_names(path)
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
            raise UnreadableError
        return found[0]

    def _function(self, name: str) -> tuple[list[str], str] | None:
        word = re.escape(name)
        header = rf"(?:function\s+{word}|\b{word}\s*[=:]\s*function)\s*\(([^)]*)\)\s*\{{"
        for script in self.tree.document.iter_elements("script"):
            if name in (source := script.text) and (found := re.search(header, source)):
                return split(found[1], ","), block(source[found.end() : found.end() + MAX_BODY])
        return None
