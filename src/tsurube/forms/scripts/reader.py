"""Walk through a small script's statements, and note the request that it sends.

A call that we don't know is passed over: handlers are full of spinners and trackers. A condition
that we cannot decide puts its branches *in doubt*. Both are then read, which is right for
`if (valid()) form.submit()`, and the script is unreadable if they disagree about a field.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

from tsurube.forms.scripts import document
from tsurube.forms.scripts.syntax import (
    FUNCTIONS,
    Node,
    constant,
    functions_named,
    parse,
    part,
    parts,
    source,
)
from tsurube.forms.scripts.values import (
    UNKNOWN,
    Function,
    Outside,
    Value,
    as_text,
    combine,
    converted,
    number,
    truth,
    unescaped,
)
from tsurube.forms.state import PageState, UnreadableError
from tsurube.html import Element
from tsurube.request import Request

Library = Mapping[str, Callable[[PageState, list[Value]], "Request | Value"]]
"""The frameworks' functions by their dotted names. Each gives the request that it sends, or a
function that it calls, or its value, or None if this call is some other function's of that name."""
Scope = dict[str, Value]

# A handler calls a function, which calls a few more. Anything longer is a real program.
_MAX_DEPTH, _MAX_STEPS = 6, 5000
_CONSTANTS: dict[str, Value] = {"true": True, "false": False, "null": None, "undefined": None}
_SAME_WINDOW = ("_self", "_top", "_parent")
# These only run the code that they are given, at once or when the page has loaded.
_RUN_THEIR_ARGUMENTS = frozenset(
    "setTimeout $ jQuery ready jsf.util.chain faces.util.chain PrimeFaces.bcn".split()  # noqa: SIM905
)
# The innermost `with` object is kept in the scope, under a name that no variable can have.
_WITH = "with"
# So is the mark that a branch in doubt has returned, after which the function's value is unknown.
_MAY_HAVE_RETURNED = "return"


class _ReturnError(Exception):
    def __init__(self, value: Value) -> None:
        self.value = value


class _BreakError(Exception):
    pass


class Reader:
    """`sent` is the last request that the code sent.

    A `cautious` reader leaves out what is in doubt, for code that mostly works without it.
    """

    def __init__(self, state: PageState, library: Library, *, cautious: bool = False) -> None:
        self.state, self.library, self.cautious = state, library, cautious
        self.sent: Request | None = None
        self.waits = True
        """Whether timers run. They don't once a form is on its way."""
        self._steps = self._depth = self._doubt = 0
        self._assigned: dict[tuple[Value, str], tuple[Value, bool]] = {}

    def run(self, code: str | Function, this: Value, arguments: list[Value] | None = None) -> Value:
        """Read a handler's code or a function's body, and give what it returns."""
        if self._depth == _MAX_DEPTH:
            raise UnreadableError
        if isinstance(code, str):
            body: Node | None = parse(code)
            scope: Scope = {"this": this}
        else:
            names = parts(part(code.node, "parameters")) or code.node.children_by_field_name(
                "parameter"
            )
            given = [*code.bound, *(arguments or []), *[None] * len(names)]
            body, scope = part(code.node, "body"), code.scope | {"this": this}
            scope |= {source(name): value for name, value in zip(names, given, strict=False)}
        self._depth += 1
        try:
            self._do(body, scope)
        except _ReturnError as returned:
            return UNKNOWN if scope.get(_MAY_HAVE_RETURNED) else returned.value
        except _BreakError:
            pass
        finally:
            self._depth -= 1
        return UNKNOWN

    # Statements

    def _do(self, node: Node | None, scope: Scope) -> None:
        if node is None:
            return
        match node.type:
            case "program" | "statement_block" | "else_clause":
                for statement in parts(node):
                    self._do(statement, scope)
            case "variable_declaration" | "lexical_declaration":
                for each in parts(node):
                    scope[source(parts(each)[0])] = self.evaluate(part(each, "value"), scope)
            case "if_statement":
                self._branch(node, scope)
            case "switch_statement":
                self._switch(node, scope)
            case "for_statement" | "for_in_statement" | "while_statement":
                self._in_doubt([part(node, "body")], scope)
            case "try_statement" | "labeled_statement":  # `javascript:` is a label.
                self._do(part(node, "body"), scope)
            case "with_statement":
                scope[_WITH] = self.evaluate(part(node, "object"), scope)
                self._do(part(node, "body"), scope)
                scope[_WITH] = None
            case "return_statement":
                raise _ReturnError(self.evaluate(next(iter(parts(node)), None), scope))
            case "break_statement":
                raise _BreakError
            case kind if kind not in (*FUNCTIONS, "ERROR"):
                self.evaluate(node, scope)

    def _branch(self, node: Node, scope: Scope) -> None:
        branches = [part(node, "consequence"), part(node, "alternative")]
        holds = truth(self.evaluate(part(node, "condition"), scope))
        if holds is None:
            self._in_doubt(branches, scope)
        else:
            self._do(branches[0] if holds else branches[1], scope)

    def _in_doubt(self, branches: list[Node | None], scope: Scope) -> None:
        for branch in filter(None, branches):
            if self.cautious and _may_give_up(branch):
                raise UnreadableError
            own = dict(scope)
            if not self.cautious:
                with self._doubting():
                    try:
                        self._do(branch, own)
                    except _ReturnError:
                        scope[_MAY_HAVE_RETURNED] = True
                    except _BreakError:
                        pass
            # A variable that the branch may have changed is no longer known.
            for name, value in own.items():
                if scope.setdefault(name, value) != value:
                    scope[name] = UNKNOWN

    @contextmanager
    def _doubting(self) -> Iterator[None]:
        self._doubt += 1
        try:
            yield
        finally:
            self._doubt -= 1

    def _switch(self, node: Node, scope: Scope) -> None:
        subject = as_text(self.evaluate(part(node, "value"), scope))
        cases = parts(part(node, "body"))
        values = (part(case, "value") for case in cases)  # That of `default` is None.
        labels = [value and as_text(self.evaluate(value, scope)) for value in values]
        start = next((labels.index(key) for key in (subject, None) if key in labels), len(cases))
        with suppress(_BreakError):
            for case in cases[start:]:
                for statement in case.children_by_field_name("body"):
                    self._do(statement, scope)

    # Expressions

    def evaluate(self, node: Node | None, scope: Scope) -> Value:
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise UnreadableError
        if node is None:
            return None
        match node.type:
            case "identifier" | "this":
                return self._variable(source(node), scope)
            case "member_expression" | "subscript_expression":
                holder, key = self._place(node, scope)
                if key == Outside("selectedIndex"):
                    return holder
                return document.member(self.state, holder, key)
            case "call_expression":
                return self._call(node, scope)
            case "new_expression":  # A framework's options, which we keep as a list.
                return self._arguments(node, scope)
            case "assignment_expression" | "augmented_assignment_expression" | "update_expression":
                return self._assignment(node, scope)
            case "binary_expression" | "unary_expression" | "ternary_expression":
                return self._operation(node, scope)
            case "expression_statement" | "parenthesized_expression" | "sequence_expression":
                return [None, *(self.evaluate(inner, scope) for inner in parts(node))][-1]
        return self._literal(node, scope)

    def _literal(self, node: Node, scope: Scope) -> Value:
        match node.type:
            case "string":
                return unescaped(source(node))
            case "number":
                return number(source(node))
            case "array":
                return [self.evaluate(item, scope) for item in parts(node)]
            case "object":
                pairs = [parts(pair) for pair in parts(node) if pair.type == "pair"]
                return {_key(pair[0]): self.evaluate(pair[-1], scope) for pair in pairs}
            case kind if kind in FUNCTIONS:
                return Function(node, scope)
        return _CONSTANTS.get(node.type, UNKNOWN)

    def _operation(self, node: Node, scope: Scope) -> Value:
        first, *others = parts(node)
        left = self.evaluate(first, scope)
        holds = truth(left)
        sign = source(operator) if (operator := part(node, "operator")) else "?"
        if not others:
            negated = UNKNOWN if holds is None else not holds
            return {"!": negated, "-": combine(0, "-", left), "+": number(left)}.get(sign, UNKNOWN)
        if sign not in ("?", "&&", "||"):
            return combine(left, sign, self.evaluate(others[0], scope))
        if holds is None:
            self._in_doubt([*others], scope)
            return UNKNOWN
        if sign == "?":
            return self.evaluate(others[0] if holds else others[-1], scope)
        return self.evaluate(others[0], scope) if holds == (sign == "&&") else left

    def _variable(self, name: str, scope: Scope) -> Value:
        if name in scope:
            return scope[name]
        inner = scope.get(_WITH)
        if inner and isinstance(found := document.member(self.state, inner, name), Element):
            return found
        if name not in document.BROWSERS_OWN and (value := constant(self.state.tree, name)):
            return self.evaluate(value, {name: UNKNOWN})
        return document.global_named(self.state, name)

    def _place(self, node: Node, scope: Scope) -> tuple[Value, Value]:
        """The holder and the key of `holder.key` or `holder[key]`."""
        holder, key = self.evaluate(part(node, "object"), scope), part(node, "property")
        return holder, source(key) if key else self.evaluate(part(node, "index"), scope)

    def _assignment(self, node: Node, scope: Scope) -> Value:
        target, operator = parts(node)[0], part(node, "operator")
        if node.type == "update_expression" and operator:
            value = combine(number(self.evaluate(target, scope)), source(operator)[0], 1)
        else:
            value = self.evaluate(part(node, "right"), scope)
            if operator:
                value = combine(self.evaluate(target, scope), source(operator)[:-1], value)
        if target.type != "identifier":
            self._set(*self._place(target, scope), value)
        elif (name := source(target)) == "location":
            self._set(document.WINDOW, name, value)
        elif name == "action" and name not in scope and scope.get(_WITH):
            self._set(scope[_WITH], name, value)
        else:
            scope[name] = value
        return value

    def _set(self, holder: Value, key: Value, value: Value) -> None:
        if isinstance(holder, dict) and isinstance(key, str):
            holder[key] = value
        elif key == "onload" and isinstance(value, Function):
            self.run(value, holder)
        elif key == "location" or (holder, key) == (Outside("location"), "href"):
            self._check_agreement(document.WINDOW, "location", value)
            if url := self.state.tree.link(as_text(value)):
                self.sent = Request("GET", url)
        elif isinstance(key, str) and key in ("value", "action", "checked"):
            if isinstance(holder, Element):
                self._check_agreement(holder, key, value)
            document.assign(self.state, holder, key, value)

    def _check_agreement(self, holder: Value, key: str, value: Value) -> None:
        """Two values for one thing are fine one after the other, but not if either is in doubt."""
        before, doubted = self._assigned.get((holder, key), (value, False))
        if before != value and (doubted or self._doubt):
            raise UnreadableError
        self._assigned[holder, key] = value, self._doubt > 0

    # Calls

    def _arguments(self, node: Node, scope: Scope) -> list[Value]:
        return [self.evaluate(each, scope) for each in parts(part(node, "arguments"))]

    def _call(self, node: Node, scope: Scope) -> Value:
        callee = parts(node)[0]
        if callee.type in ("member_expression", "subscript_expression"):
            holder, key = self._place(callee, scope)
            method = key if isinstance(key, str) else ""
            function = holder.get(method) if isinstance(holder, dict) else None
        elif callee.type == "identifier":
            holder, method = scope.get(_WITH) or document.WINDOW, source(callee)
            function = scope.get(method)
        else:
            holder, method, function = document.WINDOW, "", self.evaluate(callee, scope)
        arguments = self._arguments(node, scope)
        is_global = holder == document.WINDOW or callee.type == "identifier"
        path = f"{holder.name}.{method}" if isinstance(holder, Outside) else method
        path = method if is_global else path
        if path in self.library and (answer := self.library[path](self.state, arguments)):
            if isinstance(answer, Request):
                self.sent = answer
                return UNKNOWN
            return self.run(answer, holder) if isinstance(answer, Function) else answer
        if isinstance(function, Function):
            return self.run(function, holder, arguments)
        return self._built_in(holder, method, path, arguments)

    def _built_in(self, holder: Value, method: str, path: str, arguments: list[Value]) -> Value:
        first, second, *_ = *arguments, None, None
        if path == "confirm":  # What asks "Are you sure?" is no search and no pager.
            raise UnreadableError
        if method == "submit" or (method, first) == ("trigger", "submit"):
            if not isinstance(first, Function):  # That would only set a handler.
                self._submit(holder, first)
        elif path in ("location.assign", "location.replace") or (
            path == "open" and second in _SAME_WINDOW
        ):
            self._set(document.WINDOW, "location", first)
        elif method == "val" and arguments:
            self._set(holder, "value", first)
        elif method in ("attr", "prop", "setAttribute") and len(arguments) == 2:
            self._set(holder, first, second)
        elif isinstance(holder, str):
            return holder.strip() if method == "trim" else UNKNOWN
        else:
            if path in _RUN_THEIR_ARGUMENTS or method == "ready":
                self._run_arguments(path, arguments)
            return self._ask(holder, method, path, arguments)
        return holder

    def _ask(self, holder: Value, method: str, path: str, arguments: list[Value]) -> Value:
        """The value of a call that the DOM, the language or the page's own scripts define."""
        first = arguments[0] if arguments else None
        for value in (document.lookup(self.state, holder, method, first), converted(path, first)):
            if value != UNKNOWN:
                return value
        is_page_code = path == method or (isinstance(holder, Outside) and holder != UNKNOWN)
        is_page_code = is_page_code and path.partition(".")[0] not in document.BROWSERS_OWN
        if method and is_page_code and (functions := functions_named(self.state.tree, method)):
            return self.run(Function(functions[-1], {}), holder, arguments)
        return UNKNOWN

    def _run_arguments(self, path: str, arguments: list[Value]) -> None:
        if path == "setTimeout" and not self.waits:
            return
        takes_text = path == "setTimeout" or path.endswith("chain")
        for argument in arguments:
            for code in argument if isinstance(argument, list) else [argument]:
                if not (isinstance(code, Function) or (isinstance(code, str) and takes_text)):
                    continue
                if self.run(code, self.state.element) is False:
                    return

    def _submit(self, holder: Value, argument: Value) -> None:
        forms = [form.element for form in self.state.forms if form.element]
        if holder == document.WINDOW:  # A handler's own form is in its scope.
            holder = self.state.element
        # A variable that we cannot follow can only mean the page's one form.
        only = forms if len(forms) == 1 else []
        form = self.state.form_around(holder, argument, *only)
        self.sent = self.state.submit(form)


def _key(node: Node) -> str:
    return unescaped(source(node)) if node.type == "string" else source(node)


def _may_give_up(branch: Node) -> bool:
    """Whether a branch has a `return` other than a validator's `return false`."""
    if branch.type == "return_statement":
        return "false" not in source(branch)
    return branch.type not in FUNCTIONS and any(map(_may_give_up, parts(branch)))
