"""The next page of a list that is JSON."""

from tsurube.html import Tree
from tsurube.pager import Next
from tsurube.payloads.lists import ItemList
from tsurube.payloads.paths import leaves
from tsurube.payloads.turning import has_more, next_request
from tsurube.request import Request
from tsurube.safety import address_changes
from tsurube.words import name_words


def next_in_json(
    tree: Tree, found: ItemList, request: Request | None = None, links: str = ""
) -> Next | None:
    """`request` brought this page, and `links` is its Link header."""
    request, said, count = request or Request("GET", tree.url or ""), found.said, len(found.items)
    scripted = Next(None, "its script", tree.body)
    if not has_more(said, count, request, links):
        is_unsaid = said.more is None and said.total is None
        return scripted if is_unsaid and _ends_in_a_token(found) else None
    # A cursor in a page's state is for the page's script, and its server doesn't take it.
    if not tree.is_json and said.cursor and not said.link and type(said.cursor[1]) is not int:
        return scripted
    following = next_request(said, count, request, links)
    if following and address_changes(following.url):
        return Next(None, "its link", tree.body, refused="its address could change data")
    return Next(following, "the next page of its reply", tree.body)


def _ends_in_a_token(found: ItemList) -> bool:
    """Whether a list's last item is no result, but what a script needs to fetch the rest."""
    keys = (str(address[0]) for item in found.items[-1:] for address, _ in leaves(item) if address)
    return any("continuation" in name_words(key) for key in keys)
