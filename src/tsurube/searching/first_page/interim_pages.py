"""Pages that stand between a form and its results.

A frameset, a "please wait", a placeholder that loads the list, a count with a button for the list,
or a page of counts, each of which leads to a list of its own.
"""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote_plus

import msgspec

from tsurube.forms.gestures import click
from tsurube.forms.labels.authored import caption
from tsurube.forms.scripts import loading_request
from tsurube.forms.transactions import in_transaction, posts_a_transaction
from tsurube.html import Element, Tree, fold, is_shown, text
from tsurube.pager.unlabelled import loaders
from tsurube.patterns import pattern
from tsurube.records import Listing
from tsurube.request import Request
from tsurube.safety import address_changes, button_reads, danger, refusal
from tsurube.searching.to_form.steps import BUTTONS
from tsurube.web.address import origin_of
from tsurube.web.news import News
from tsurube.web.response import Response
from tsurube.words import vocabulary

_MAX_FRAMES = _MAX_FORMS = 4
# "Searching, please wait. If nothing happens, click here."
_MAX_NOTICE = 200
_MAX_CAPTION = 30
_FIELDS = "input:not([type=hidden i], [type=submit i]), select, textarea"
# A page of counts has a line for each kind of thing that the site holds, and a line is short.
_MAX_COUNTS, _MAX_COUNT_LINE = 20, 100
_NUMBER = pattern(r"(?<![\d.,/:-])\d{1,3}(?:[,. ]\d{3})+(?!\d)|(?<![\d.,/:-])\d{1,9}(?![\d/:-])")


class Count(msgspec.Struct, frozen=True):
    """A line such as "Judgments: 953 found", and the link in it."""

    name: str
    number: int
    link: Element


def frames(page: Response) -> list[Request]:
    """What the page's own frames show, and what its placeholders load."""
    tree = page.tree
    found = tree.document.select("frame[src], iframe[src]")[:_MAX_FRAMES]
    requests = [Request("GET", tree.link(frame.attr("src")) or "") for frame in found]
    requests += filter(None, (click(tree, e) for e in loaders(tree)[:_MAX_FRAMES] if not danger(e)))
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


def reloading(page: Response) -> Request | None:
    """The same page under another query, if its script goes there whatever else it holds."""
    path = page.url.partition("?")[0]
    request = loading_request(page.tree, path.rpartition("/")[2] + "?")
    is_same = request and request.method == "GET" and request.url.partition("?")[0] == path
    return (
        request
        if request and is_same and request.url != page.url and _is_safe(request, page)
        else None
    )


def listed(page: Response, before: Tree) -> Request | None:
    """What "Show results" sends, unless the page `before` had that button too."""
    old = {said for said, _ in _list_buttons(before)}
    for said, element in _list_buttons(page.tree):
        request = None if said in old or danger(element) else click(page.tree, element)
        if not request or not _is_safe(request, page):
            continue
        if page.tree.link(element.attr("href")) or not in_transaction(page.tree, element):
            return request
    return None


def _list_buttons(tree: Tree) -> Iterator[tuple[str, Element]]:
    """The buttons that say "Show results" and no more: "Agree and show results" does more."""
    words = vocabulary("discover")
    shows, fillers = words["show results"], words["beside show results"]
    for element in tree.body.select(BUTTONS):
        if len(said := fold(caption(element))) <= _MAX_CAPTION and (phrase := shows.find(said)):
            rest = said.replace(phrase, " ")
            known = sum(end - start for start, end in fillers.spans(rest))
            if known == sum(map(str.isalpha, rest)):
                yield said, element


def counts(tree: Tree, listing: Listing, before: Tree | None, typed: Sequence[str]) -> list[Count]:
    """The lists that a page of counts leads to. Empty if the page is anything else.

    Filters beside real results have counts too, and so has an index of authors. So every record
    that the page seems to list must be such a line, and none may show what was typed.
    """
    records = listing.records
    if len(records) > _MAX_COUNTS or not (found := list(_count_lines(tree))):
        return []
    # On a page with no list, some line of its frame, or all of it, is often taken for one record.
    if len(records) == 1 and (not records[0].url or found[0].name in records[0].text):
        records = []
    old = {count.name for count in _count_lines(before)} if before else set()
    found = [count for count in found if count.name not in old]
    shows_query = any(fold(words) in fold(count.name) for words in typed for count in found)
    if shows_query or not 0 < len(found) <= _MAX_COUNTS:
        return []
    if not all(_is_only_counts(record.text, found) for record in records):
        return []
    # "Letters (3)" may be a record. A list of them is for this query only if its links say so.
    links = [
        unquote_plus(tree.link(c.link.attr("href")) or "") for c in found if c.name[-1] in ")）"
    ]
    if records and not all(not url or any(words in url for words in typed) for url in links):
        return []
    # "0 results" may be one of the lines. Any other "no results" is followed by suggestions.
    rows = found[0].link.closest("table, ul, ol, dl")
    if listing.says_empty and not (rows and (listing.reason or "?") in text(rows)):
        return []
    said = sum(map(len, News(tree, before).lines)) - sum(len(count.name) for count in found)
    if not records and said > _MAX_NOTICE:
        return []
    found = [count for count in found if count.number and _leads_to_list(tree, count)]
    # "All (1,000)" beside its parts is the one list that is needed.
    total = sum(count.number for count in found)
    whole = [count for count in found if 2 * count.number == total and len(found) > 2]
    return whole[:1] or found


def _leads_to_list(tree: Tree, count: Count) -> bool:
    """The link is the count, its name or a "Show". In "12 found: Hide" it is none of them."""
    said, url = caption(count.link), tree.link(count.link.attr("href"))
    if danger(count.link, url):
        return False
    is_own = any(map(str.isdecimal, said)) or (bool(said) and count.name.startswith(said))
    return is_own or button_reads(said) or not (url is None or refusal(count.link, url))


def _is_only_counts(record: str, found: list[Count]) -> bool:
    """Whether a record is some of the lines, or one that has no link since it counts nothing."""
    whole = rest = "".join(record.split())
    for count in found:
        rest = rest.replace("".join(count.name.split()), "")
    return len(rest) <= _MAX_COUNT_LINE and (rest != whole or _NUMBER.findall(record) == ["0"])


def _count_lines(tree: Tree) -> Iterator[Count]:
    for link in tree.body.select(BUTTONS):
        line = link.closest("tr, li, p, dd, div") or link
        if len(line.find_all(["a", "button"], limit=2)) > 1:
            line = link
        if len(raw := line.text) > 10 * _MAX_COUNT_LINE or not any(map(str.isdecimal, raw)):
            continue
        said = text(line)
        numbers = list(_NUMBER.finditer(said)) if len(said) <= _MAX_COUNT_LINE else []
        if len(numbers) == 1 and _is_a_count(said, numbers[0]) and is_shown(link):
            yield Count(said, int(re.sub(r"\D", "", numbers[0][0])), link)


def _is_a_count(line: str, number: re.Match[str]) -> bool:
    """Such as "12 results", "12 judgments found" or "Books (12)", but not "Dune (1965)"."""
    words, after = vocabulary("records"), fold(line[number.end() :])
    if words["not a count"].find(fold(line)):
        return False
    if after == ")":
        return not re.fullmatch(r"(?:1[5-9]|20)\d\d", number[0])
    is_noun = any(start == 0 for start, _ in words["noun"].spans(after))
    return is_noun or bool(len(after.split()) <= 2 and words["found"].find(after))


def _is_safe(request: Request, page: Response) -> bool:
    if not request.url.startswith("http") or origin_of(request.url) != origin_of(page.url):
        return False
    return not address_changes(request.url) and not posts_a_transaction(page.tree, request)
