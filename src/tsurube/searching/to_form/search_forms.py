"""The search forms that a page offers, and the choice among them."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, quote, urlsplit

from tsurube.errors import BlockedError, QueryError
from tsurube.forms import Form, Parameter, find_forms, plan
from tsurube.forms.kinds import hazard
from tsurube.forms.naming import find_target
from tsurube.html import Tree, escape, fold, is_shown, output_encoding, resolve
from tsurube.searching.query import Query
from tsurube.searching.site import SavedForm

# A GET changes nothing, so a GET form that is only somewhat like a search is still worth a try.
_GET_SEARCHNESS = 0.15
# Between two sure search forms, the one that can express more wins, and the site's own.
_PER_PARAMETER, _MAX_PARAMETERS, _ELSEWHERE, _SCRIPTED = 0.03, 10, 0.5, 0.2
# Of the forms on several tabs, the one that shows is meant.
_HIDDEN, _NEARLY = 0.1, 0.25


def search_forms(tree: Tree) -> list[Form]:
    """The forms that may be submitted as searches, best first."""
    if tree.is_json:
        return _in_address(tree)
    forms = [form for form in find_forms(tree) if _is_search(form)]
    return sorted(forms or _described(tree), key=score, reverse=True)


def score(form: Form) -> float:
    """From 0 to 1: how good a way into the site's data this form is."""
    own = urlsplit(form.action).hostname in (None, urlsplit(form.source.tree.url or "").hostname)
    # Controls with no name send nothing. They are mostly the filters of a script's own menus.
    is_named = any(field.name for field in form.fields)
    bonus = _PER_PARAMETER * min(len(form.parameters), _MAX_PARAMETERS) * is_named
    is_scripted = form.source.element is None or not is_named
    penalty = _ELSEWHERE * (not own) + _SCRIPTED * is_scripted + _HIDDEN * _is_hidden(form)
    return max(form.searchness + bonus - penalty, 0) / (1 + _PER_PARAMETER * _MAX_PARAMETERS)


def choose(forms: list[Form], query: Query) -> Form:
    """The best form that can express the query, or else the one that can express most of it."""
    if len(forms) == 1:
        return forms[0]
    able = (form for form in forms if takes(form, query))
    if best := next(able, None):
        if query == Query() or not _is_hidden(best):
            return best
        # A person types in the box that shows, unless it is plainly the lesser one.
        return next(
            (f for f in able if not _is_hidden(f) and score(best) - score(f) < _NEARLY), best
        )

    def grasp(form: Form) -> tuple[int, int]:
        known = sum(knows(form, name) is not None for name, _ in query.fields)
        has_box = any(parameter.main for parameter in form.parameters)
        return known + bool(query.text and has_box), len(form.parameters)

    return max(forms, key=grasp)


def knows(form: Form, name: str) -> Parameter | None:
    """The field of a form that a name means."""
    try:
        return find_target(form.targets, name, "").parameter
    except QueryError:
        return None


def _is_hidden(form: Form) -> bool:
    return form.source.element is not None and not is_shown(form.source.element)


def takes(form: Form, query: Query) -> bool:
    """Whether a form can express a query."""
    try:
        plan(form, query.text, query.fields)
    except QueryError:
        return False
    return True


def recognise(forms: list[Form], saved: SavedForm) -> Form:
    """The form that is most like the saved one."""
    keys, labels = {p.key for p in saved.fields}, {fold(p.label) for p in saved.as_shown}

    def likeness(form: Form) -> tuple[int, bool, bool]:
        shared = sum((p.key in keys) + (fold(p.label) in labels) for p in form.parameters)
        return shared, form.action == saved.action, form.index == saved.index

    return max(forms, key=likeness)


def numbered(tree: Tree, index: int) -> Form:
    """The form that the user chose, unless submitting it could do harm."""
    forms = find_forms(tree)
    if not 0 <= index < len(forms):
        kinds = ", ".join(f"{form.index} ({form.kind})" for form in forms) or "none"
        raise QueryError(f"{tree.url} has no form {index}. Its forms: {kinds}")
    form = forms[index]
    changes_data = form.method == "post" and form.kind not in ("search", "other")
    if reason := hazard(form.source) or (changes_data and f"it is a {form.kind} form"):
        raise BlockedError(f"refused to submit form {index}: {reason}. Choose a search form.")
    return form


def template_form(template: str, tree: Tree, encoding: str = "utf-8") -> list[Form]:
    """A URL template such as `/find?q={searchTerms}`, as a form that has one box."""
    marked = re.sub(
        r"\{(\w+:)?(start(Page|Index)|count)\}", lambda m: "1" if m[3] else "20", template
    )
    marked = re.sub(r"\{[^{}]*\?\}", "", marked)
    token = "tsurubeterms"
    url = resolve(re.sub(r"\{[^{}]*\}", token, marked, count=1), tree.base) or ""
    if token not in url:
        return []
    address, _, query = url.partition("?")
    pairs = parse_qsl(query, encoding=f"whatwg-{encoding}")
    name = next((key for key, value in pairs if value == token), None)
    box = f'<input type="search" name="{escape(name or "q")}" aria-label="Search">'
    if name:
        box += "".join(
            f'<input type="hidden" name="{escape(key)}" value="{escape(value)}">'
            for key, value in pairs
            if key != name
        )
        button = "<button>Search</button>"
    else:
        before, _, after = quote(url, safe="%/:?=&#[]").partition(token)
        script = f"location.href='{before}'+encodeURIComponent(this.form.q.value)+'{after}'"
        button = f'<button type="button" onclick="{escape(script)}">Search</button>'
    form = f'<form role="search" action="{escape(address)}" accept-charset="{escape(encoding)}">'
    return find_forms(Tree(f"{form}{box}{button}</form>", tree.url))


def _in_address(tree: Tree) -> list[Form]:
    """A JSON reply's own address as a form, if it has a query: `/api?q=tea` takes any words."""
    from tsurube.payloads.paths import key_is  # Few sites are JSON.

    address, _, query = (tree.url or "").partition("?")
    sent = parse_qsl(query, keep_blank_values=True)
    box = next((name for name, _ in sent if key_is(name, "query")), None)
    if box is None:
        return []
    controls = f'<input type="search" name="{escape(box)}" aria-label="Search">'
    for name, value in sent:
        # Another search begins at its own first page.
        is_later = key_is(name, "cursor") or (key_is(name, "offset") and value != "0")
        if name != box and not is_later and not (key_is(name, "page") and value not in ("0", "1")):
            controls += f'<input type="hidden" name="{escape(name)}" value="{escape(value)}">'
    form = (
        f'<form role="search" action="{escape(address)}">{controls}<button>Search</button></form>'
    )
    return find_forms(Tree(form, tree.url))


def _is_search(form: Form) -> bool:
    # These two need no labels, and rule out most of a page's forms: baskets, logins and the like.
    if not form.source.fillable or hazard(form.source):
        return False
    likely = form.kind == "search" or (
        (form.kind, form.method) == ("other", "get")
        and form.searchness >= _GET_SEARCHNESS
        and any(parameter.data_type == "string" for parameter in form.parameters)
    )
    # A POST can change anything, so it needs a sign of a search, or the user's own choice.
    is_unsure = form.method == "post" and form.doubt
    return likely and bool(form.parameters) and not is_unsure


def _described(tree: Tree) -> list[Form]:
    """The searches in an OpenSearch description, or in a page's schema.org SearchAction."""
    document = tree.document
    stated = document.select_one("opensearchdescription inputencoding")
    encoding = output_encoding(stated.text.strip() if stated else "") or "utf-8"
    urls = document.select("opensearchdescription url[type*=html]:not([method=post i])")
    templates = [url.attr("template") for url in urls]
    targets = document.select("[itemtype*=SearchAction] [itemprop=target]")
    templates += [target.attr("content") for target in targets]
    templates += _search_actions(document.json_ld())
    return [
        f for template in filter(None, templates) for f in template_form(template, tree, encoding)
    ]


def _search_actions(data: object) -> Iterator[str]:
    waiting: list[tuple[object, bool]] = [(data, False)]
    while waiting:
        node, inside = waiting.pop()
        if isinstance(node, str) and inside and "{" in node:
            yield node
        elif isinstance(node, list):
            waiting += [(item, inside) for item in node]
        elif isinstance(node, dict):
            is_action = inside or node.get("@type") == "SearchAction"
            waiting += [(value, is_action) for value in node.values()]
