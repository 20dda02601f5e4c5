"""A page to look at: nothing in it runs, loads, links or submits."""

from collections.abc import Mapping

from turbohtml import Element
from turbohtml.clean import OnDisallowed, Policy, sanitize

from tsurube.html.layout import hidden_in
from tsurube.html.tree import Tree

MARK = "data-mark"

_TAGS = """a abbr address article aside b big blockquote br button caption center cite code col
    colgroup dd del details div dl dt em fieldset figcaption figure font footer h1 h2 h3 h4 h5 h6
    header hr i img input ins kbd label legend li main mark nav nobr ol optgroup option p pre q rp
    rt ruby s section select small span strike strong sub summary sup table tbody td textarea tfoot
    th thead time tr tt u ul"""
# Layout and what controls show. No attribute here takes a URL or a style.
_ATTRIBUTES = """align alt bgcolor border cellpadding cellspacing checked color cols colspan dir
    height lang nowrap open placeholder rows rowspan selected size type valign value width"""
_UNSHOWN = "script style template noscript iframe object svg math title dialog datalist"
_POLICY = Policy(
    tags=frozenset(_TAGS.split()),
    attributes={"*": frozenset([MARK, *_ATTRIBUTES.split()])},
    on_disallowed_tag=OnDisallowed.STRIP,
    remove_with_content=frozenset(_UNSHOWN.split()),
    set_attributes={tag: {"disabled": ""} for tag in ("input", "select", "textarea", "button")},
)
# These may hold a session's token or a password.
_SECRET = "input[type=hidden i], input[type=password i]"


def inert(tree: Tree, marks: Mapping[Element, str]) -> str:
    """The body's markup, with `data-mark` on the given elements."""
    copy = Tree(tree.data, tree.url, tree.document.encoding).body
    for own, twin in zip(tree.body.select("*"), copy.select("*"), strict=True):
        twin.attrs.pop(MARK, None)
        if own in marks:
            twin.attrs[MARK] = marks[own]
    for twin in (*hidden_in(copy), *copy.select(_SECRET)):
        twin.extract()
    return sanitize(copy.inner_html, _POLICY)
