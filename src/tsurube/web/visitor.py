"""What a visitor does on a page: submit a form, and turn to the next page."""

from collections.abc import Sequence

from tsurube.errors import BlockedError
from tsurube.forms import Filled, Form, Plan, fill
from tsurube.html import Element, output_encoding
from tsurube.pager import Next, Records, find_next
from tsurube.request import Request
from tsurube.safety import address_changes
from tsurube.web.response import Response
from tsurube.web.session import Session


class Visitor(Session):
    """Does it with plain HTTP. A browser does the same by typing and clicking."""

    async def uncover(self, page: Response) -> Response:
        """The page with its search box unfolded, if it has a button for that."""
        return page

    async def submit(
        self, page: Response, form: Form, query: str | None, fields: Sequence[tuple[str, str]]
    ) -> tuple[Response, Plan | Filled]:
        """The page that a search leads to, and how the form was filled in."""
        filled = fill(form, query, fields)
        return await self.act(page, filled.request), filled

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

        # Scripts read UTF-8 unless the header says otherwise.
        text = reply.body.decode(f"whatwg-{output_encoding(reply.charset or '') or 'utf-8'}")
        outcome = updated_page(
            page.tree, request.update, text.lstrip("\ufeff"), reply.headers, read
        )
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
        shown.url = page.url
        return shown
