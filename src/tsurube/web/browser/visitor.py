"""A visitor that types, clicks and scrolls in Chromium, and returns the pages as they are shown."""

import logging
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from tsurube.errors import SiteError
from tsurube.forms import Form, Pressed, find_forms, plan, with_button
from tsurube.forms.controls import BUTTON_TYPES, TEXT_TYPES, Control
from tsurube.forms.labels.authored import caption
from tsurube.html import Element, fold, is_shown, text
from tsurube.pager import Next, Records
from tsurube.records import Hints, find_records
from tsurube.request import Request
from tsurube.safety import danger
from tsurube.web.browser.launch import Context
from tsurube.web.browser.openers import belongs_to, find_opener
from tsurube.web.browser.tab import MARK, Tab
from tsurube.web.credentials import Credentials
from tsurube.web.network import Network
from tsurube.web.referrer import referrer_headers
from tsurube.web.response import Response
from tsurube.web.session import sendable
from tsurube.web.settings import Settings
from tsurube.web.visitor import Held, Visitor

log = logging.getLogger(__name__)

# Pictures and widgets that load as they come into view each stop the scrolling once.
_MAX_SCROLLS = 50
_NO_FIELDS = {"hidden", *BUTTON_TYPES}


class BrowserVisitor(Visitor):
    """Has a browser context of its own. The search keeps its tab while other pages are fetched."""

    keeps_cookies = False  # Chromium does.

    def __init__(
        self, named: Iterable[str], settings: Settings, credentials: Credentials, network: Network
    ) -> None:
        super().__init__(named, settings, credentials, network)
        self._context = Context()
        self._tabs: list[Tab] = []
        self._idle: list[Tab] = []
        self._search: Tab | None = None
        self._hints = Hints()
        self._scrolled: Response | None = None

    async def close(self) -> None:
        for tab in self._tabs:
            tab.relay.close()
        try:
            await self._context.close()
        finally:
            await super().close()

    async def fetch(self, request: Request | str, came_from: Response | None = None) -> Response:
        request = Request("GET", request) if isinstance(request, str) else request
        plain, fragment = sendable(request), "".join(request.url.partition("#")[1:])
        await self.delay(plain.url)  # A refusal need not wait for a browser to start.
        referrer = referrer_headers(came_from, plain).get("Referer", "") if came_from else ""
        tab = self._idle.pop() if self._idle else await self._open_tab()
        tab.relay.words = tab.relay.trusted = ()
        try:
            page = await tab.go(replace(plain, url=plain.url + fragment), referrer)
        except SiteError:
            self._tabs.remove(tab)
            await tab.close()  # Its scripts may never end.
            raise
        self._idle.append(tab)
        return self._landed(page)

    async def uncover(self, page: Response) -> Response:
        tab = next((tab for tab in self._idle if tab.latest is page), None)
        return self._landed(await _open_box(tab, page)) if tab else page

    async def click(
        self, page: Response, element: Element, held: Held | None = None
    ) -> Response | None:
        tab = self._showing(page)
        if tab is None or element.attr(MARK) is None:
            return await super().click(page, element, held)
        await _hold(tab, page, element, held or {})
        await tab.act("click", element, True)
        return self._landed(await tab.read())

    async def change(
        self, page: Response, form: Form, control: Control, held: Held
    ) -> Response | None:
        if (tab := self._showing(page)) is None:
            return await super().change(page, form, control, held)
        await _hold(tab, page, control.element, {control: held[control]})
        return self._landed(await tab.read())

    def _showing(self, page: Response) -> Tab | None:
        return next((tab for tab in self._tabs if tab.latest is page), None)

    async def submit(
        self, page: Response, form: Form, query: str | None, fields: Sequence[tuple[str, str]]
    ) -> tuple[Response, Pressed]:
        planned, folded = plan(form, query, fields), page
        tab, page, form = await self._take_tab(page, form)
        self._hints = Hints(tuple(planned.typed.values()), page.tree)
        address, steps = tab.address, await _fill_in(tab, form, query, fields)
        controls = [*form.source.controls, *steps.values]
        box = next((c for c in reversed(controls) if c.type in TEXT_TYPES), controls[-1]).element
        button = steps.button.element if steps.button else None
        if button and (form.source.element or belongs_to(button, box)):
            await tab.act("click", button, True)
            return self._landed(await tab.read()), steps
        typed = await tab.read()
        # Enter would press the form's first button, and that one is not for searching.
        if form.source.element and form.source.default_button:
            await tab.act("submit", _again(box, typed))
        else:
            await tab.act("aim", _again(box, typed), text(typed.tree.body) == text(page.tree.body))
        entered = await tab.read()
        if self._enter_spoils((folded, page), typed, entered):
            log.info("the results appear while typing, so typing again without Enter")
            form = await _same_form(tab, await tab.go(Request("GET", address)), form)
            await _fill_in(tab, form, query, fields)
            entered = await tab.read()
        if not is_shown(box) and text(entered.tree.body) == text(page.tree.body):
            raise SiteError(
                f"{page.url} keeps its search box hidden, and typing there did nothing. "
                "Give the address of a page that shows the box."
            )
        return self._landed(entered), steps

    async def find_next(self, page: Response, number: int, records: Records = ()) -> Next | None:
        self._scrolled = None
        if self._is_partial(page):
            return Next(None, "the records that are still loading", page.tree.body)
        following = await super().find_next(page, number, records)
        if not self._search or self._search.latest is not page:
            return following
        # What a framework loads into the page by itself, it loads on scrolling.
        in_place = following and following.request and following.request.update
        if following is None or (in_place and not _is_clickable(following.element)):
            self._scrolled = await self._scroll(self._search, page)
            return Next(None, "scrolling down", page.tree.body) if self._scrolled else None
        # A script may take over the click, and then the same address brings more each time.
        clicked = _is_clickable(following.element) and following.request != page.request
        return replace(following, request=None) if clicked else following

    def can_follow(self, following: Next) -> bool:
        in_place = following.element.tag == "body"  # Scrolling or waiting.
        clickable = not following.refused and _is_clickable(following.element)
        return bool(following.request or in_place or clickable)

    async def follow(self, page: Response, following: Next) -> Response:
        if self._scrolled:
            return self._landed(self._scrolled)
        tab = self._search
        if not tab or tab.latest is not page:
            if following.request:
                return await self.fetch(following.request, page)
            raise SiteError(f"the browser has left {page.url}, so its pager cannot be clicked.")
        if self._is_partial(page):
            return self._landed(await tab.read_on())
        tab.relay.missed = None
        if following.request is None:
            await tab.act("click", following.element, True)
            return self._landed(await tab.read())
        return self._landed(await tab.go(sendable(following.request), page.url))

    def _is_partial(self, page: Response) -> bool:
        return bool(self._search and self._search.latest is page and self._search.partial)

    async def _open_tab(self) -> Tab:
        self._tabs.append(tab := await Tab.open(self, self._context))
        return tab

    async def _take_tab(self, page: Response, form: Form) -> tuple[Tab, Response, Form]:
        """The tab that shows a form, kept for the search from now on."""
        if self._search:
            self._idle.append(self._search)
        if not any(tab.latest is page for tab in self._idle):
            page = await self.fetch(page.url)
        tab = self._search = next((t for t in self._idle if t.latest is page), self._idle[-1])
        self._idle.remove(tab)
        form = await _same_form(tab, page, form)
        return tab, tab.latest or page, form

    async def _scroll(self, tab: Tab, page: Response) -> Response | None:
        """The page once scrolling has brought more records, or has been refused them."""
        tab.relay.missed = None
        shown, known = page, None
        for _ in range(_MAX_SCROLLS):
            if not await tab.scroll():
                break
            before, shown = shown, await tab.read()
            if shown.missed:
                return shown
            if shown.body != before.body:
                known = self._records(page) if known is None else known
                if self._records(shown) - known:
                    return shown
        return None

    def _enter_spoils(self, blank: Sequence[Response], typed: Response, entered: Response) -> bool:
        """Whether Enter opened the first hit, or wiped out what typing had brought."""
        unasked, now = {text(page.tree.body) for page in blank}, text(entered.tree.body)
        if text(typed.tree.body) in (*unasked, now):
            return False
        if now in unasked:
            return True
        if entered.url != typed.url and entered.url in _links(typed) - _links(blank[-1]):
            # A suggestion links to a page of results too, and that lists more than the suggestions.
            return self._echoes(entered) <= self._echoes(typed)
        moved = entered.request != typed.request
        return not moved and bool(self._echoes(typed)) and not self._records(entered)

    def _records(self, page: Response) -> set[str]:
        return {
            record.url or record.text for record in find_records(page.tree, self._hints).records
        }

    def _echoes(self, page: Response) -> int:
        words = [word for typed in self._hints.query for word in fold(typed).split()]
        records = find_records(page.tree, self._hints).records
        return sum(any(word in fold(r.text) for word in words) for r in records if r.url)

    def _landed(self, page: Response) -> Response:
        if self.on_page:
            self.on_page(page)
        return page


async def _fill_in(
    tab: Tab, form: Form, query: str | None, fields: Sequence[tuple[str, str]]
) -> Pressed:
    steps = with_button(form, plan(form, query, fields))
    tab.relay.trusted += (form.action,)
    boxes = [c for c in steps.values if c.type in TEXT_TYPES or c.type == "textarea"]
    tab.relay.words = tuple(fold(text) for box in boxes for text in steps.values[box] if text)
    # Boxes come last, since choosing an option may draw the form again.
    for control in sorted(steps.values, key=lambda control: control in boxes):
        await tab.act("hold", control.element, list(steps.values[control]))
    return steps


async def _hold(tab: Tab, page: Response, element: Element, held: Held) -> None:
    """Set some fields on the way to the search form. The element's form may then be sent."""
    around = element.closest("form")
    tab.relay.trusted += tuple(
        f.action for f in find_forms(page.tree) if around and f.source.element == around
    )
    for control, values in held.items():
        await tab.act("hold", control.element, list(values))


async def _open_box(tab: Tab, page: Response) -> Response:
    opener = find_opener(page.tree)
    if opener is None:
        return page
    log.info('opening the search box with "%s"', caption(opener))
    await tab.act("unfold", opener)
    return await tab.read()


async def _same_form(tab: Tab, page: Response, form: Form) -> Form:
    """A form as it is on the page that the tab shows, opened if it was folded away."""

    def like(page: Response) -> Form | None:
        if page.tree is form.source.tree:
            return form
        keys = [parameter.key for parameter in form.parameters]
        alike = [f for f in find_forms(page.tree) if [p.key for p in f.parameters] == keys]
        return min(alike, key=lambda other: abs(other.index - form.index), default=None)

    found = like(page)
    fields = (c for c in found.source.controls if c.type not in _NO_FIELDS) if found else ()
    if not any(is_shown(control.element) for control in fields):
        found = like(await _open_box(tab, page))
    if not found:
        raise SiteError(f"{page.url} no longer shows its search form. Try again.")
    return found


def _again(element: Element, page: Response) -> Element:
    """An element of an earlier snapshot of the same document, in this one."""
    return page.tree.body.select_one(f'[{MARK}="{element.attr(MARK)}"]') or element


def _is_clickable(element: Element) -> bool:
    is_control = element.attr(MARK) is not None and element.tag != "select"
    return is_control and not danger(element)


def _links(page: Response) -> set[str]:
    links = (page.tree.link(link.attr("href")) for link in page.tree.body.select("a[href]"))
    return {link.partition("#")[0] for link in links if link}
