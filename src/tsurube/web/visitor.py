"""What a visitor does on a page: submit a form, and turn to the next page."""

from collections.abc import Sequence

from tsurube.forms import Filled, Form, Plan, fill
from tsurube.pager import Next, find_next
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
        return await self.fetch(filled.request, page), filled

    async def find_next(self, page: Response, number: int) -> Next | None:
        """The way on from the latest page, which has this number."""
        return find_next(page.tree, page=number, previous=page.request)

    def can_follow(self, following: Next) -> bool:
        return following.request is not None

    async def follow(self, page: Response, following: Next) -> Response:
        """The next page. It may hold the records so far as well, as after "load more"."""
        assert following.request is not None
        return await self.fetch(following.request, page)
