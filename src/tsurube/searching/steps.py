"""Pages that only lead on: a frameset, a "please wait", a count with a button for the list."""

from collections.abc import Iterator

from tsurube.forms.gestures import click
from tsurube.forms.labels.authored import caption
from tsurube.forms.scripts import loading_request
from tsurube.forms.transactions import in_transaction, posts_a_transaction
from tsurube.html import Element, Tree, fold, text
from tsurube.request import Request
from tsurube.safety import address_changes, danger
from tsurube.web.address import origin_of
from tsurube.web.response import Response
from tsurube.words import vocabulary

_MAX_FRAMES = _MAX_FORMS = 4
# "Searching, please wait. If nothing happens, click here."
_MAX_NOTICE = 200
_MAX_CAPTION = 30
_FIELDS = "input:not([type=hidden i], [type=submit i]), select, textarea"
_BUTTONS = "a[href], button, input:is([type=submit i], [type=button i], [type=image i])"


def frames(page: Response) -> list[Request]:
    """What the page's own frames show."""
    found = page.tree.document.select("frame[src], iframe[src]")[:_MAX_FRAMES]
    requests = [Request("GET", page.tree.link(frame.attr("src")) or "") for frame in found]
    return [request for request in requests if _is_safe(request, page)]


def forwarded(page: Response) -> Request | None:
    """Where the script of a page with nothing to read or fill in sends the visitor."""
    tree = page.tree
    if len(text(tree.body)) > _MAX_NOTICE or tree.body.select_one(_FIELDS):
        return None
    if any(in_transaction(tree, field) for field in tree.body.select("form")[:_MAX_FORMS]):
        return None
    request = loading_request(tree)
    return request if request and _is_safe(request, page) else None


def listed(page: Response, before: Tree) -> Request | None:
    """What "Show results" sends, unless the page `before` had that button too."""
    old = {said for said, _ in _list_buttons(before)}
    for said, element in _list_buttons(page.tree):
        request = None if said in old or danger(element) else click(page.tree, element)
        if not request or not _is_safe(request, page) or posts_a_transaction(page.tree, request):
            continue
        if page.tree.link(element.attr("href")) or not in_transaction(page.tree, element):
            return request
    return None


def _list_buttons(tree: Tree) -> Iterator[tuple[str, Element]]:
    """The buttons that say "Show results" and no more: "Agree and show results" does more."""
    words = vocabulary("discover")
    shows, fillers = words["show results"], words["beside show results"]
    for element in tree.body.select(_BUTTONS):
        if len(said := fold(caption(element))) <= _MAX_CAPTION and (phrase := shows.find(said)):
            rest = said.replace(phrase, " ")
            known = sum(end - start for start, end in fillers.spans(rest))
            if known == sum(map(str.isalpha, rest)):
                yield said, element


def _is_safe(request: Request, page: Response) -> bool:
    return request.url.startswith("http") and (
        origin_of(request.url) == origin_of(page.url) and not address_changes(request.url)
    )
