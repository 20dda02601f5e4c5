"""What a visitor does on a page: submit a form, and turn to the next page."""

import re
from collections.abc import Mapping, Sequence

from tsurube.errors import BlockedError
from tsurube.forms import Form, Pressed, fill, gestures
from tsurube.forms.controls import Control
from tsurube.forms.transactions import posts_a_transaction
from tsurube.html import Element, output_encoding
from tsurube.pager import Next, Records, find_next
from tsurube.request import Request
from tsurube.safety import address_changes
from tsurube.web.address import origin_of
from tsurube.web.response import Response
from tsurube.web.session import Session

Held = Mapping[Control, Sequence[str]]


class Visitor(Session):
    """Does it with plain HTTP. A browser does the same by typing and clicking."""

    async def uncover(self, page: Response) -> Response:
        """The page with its search box unfolded, if it has a button for that."""
        return page

    async def submit(
        self, page: Response, form: Form, query: str | None, fields: Sequence[tuple[str, str]]
    ) -> tuple[Response, Pressed]:
        """The page that a search leads to, and how the form was filled in."""
        filled = fill(form, query, fields)
        return await self.act(page, filled.request), filled

    async def click(
        self, page: Response, element: Element, held: Held | None = None
    ) -> Response | None:
        """The page after a click, once some fields are set. None if only a browser could tell."""
        return await self._act_safely(page, gestures.click(page.tree, element, held))

    async def change(
        self, page: Response, form: Form, control: Control, held: Held
    ) -> Response | None:
        """The page after a field that sends the form by itself is changed. None if it doesn't."""
        return await self._act_safely(page, gestures.change(form.source.tree, control, held))

    async def _act_safely(self, page: Response, request: Request | None) -> Response | None:
        if request is None or not request.url.startswith("http"):
            return None
        is_elsewhere = origin_of(request.url).name != origin_of(page.url).name
        is_command = address_changes(request.url) and not address_changes(page.url)
        if (
            is_command
            or posts_a_transaction(page.tree, request)
            or (is_elsewhere and request.method != "GET")
        ):
            return None
        return await self.act(page, request)

    async def find_next(self, page: Response, number: int, records: Records = ()) -> Next | None:
        """The way on from the latest page, which has this number."""
        return find_next(page.tree, page=number, previous=page.request, records=records)

    def can_follow(self, following: Next) -> bool:
        return following.request is not None

    async def follow(self, page: Response, following: Next) -> Response:
        """The next page. It may hold the records so far as well, as after "load more"."""
        assert following.request is not None
        read = [element for record in following.records for element in record]
        return await self.act(page, following.request, read)

    async def act(self, page: Response, request: Request, read: Sequence[Element] = ()) -> Response:
        """The page that shows once something on a page has sent a request.

        That is the reply, unless a framework's script puts the reply into the page. Then the
        records that are already `read` may be left out.
        """
        reply = await self.fetch(request, page)
        if request.update is None or reply.status >= 400:
            return reply
        from tsurube.forms.frameworks.replies import updated_page  # Slow to import, seldom needed.

        outcome = updated_page(page.tree, request.update, _text_of(reply), reply.headers, read)
        if outcome is None:
            return reply
        if isinstance(outcome, Request):
            if address_changes(outcome.url):
                raise BlockedError(
                    f"{reply.url} redirects to {outcome.url}, which could log you out or change "
                    "data. If the site needs a login, pass a fresh one with --cookies."
                )
            return await self.fetch(outcome, page)
        shown = Response(request, 200, page.headers, outcome, page.tree.encoding)
        pushed = page.tree.link(reply.headers.get("HX-Push-Url", "").removeprefix("false") or None)
        url = pushed or (reply.url if request.update.moves else page.url)
        shown.url = url if origin_of(url) == origin_of(page.url) else page.url
        return shown


def _text_of(reply: Response) -> str:
    """A reply as a script reads it: in UTF-8, unless it declares something else."""
    declared = re.match(rb"""\s*<\?xml[^>]* encoding=["']([\w-]+)""", reply.body)
    label = reply.charset or (declared[1].decode() if declared else "")
    return reply.body.decode(f"whatwg-{output_encoding(label) or 'utf-8'}").lstrip("\ufeff")
