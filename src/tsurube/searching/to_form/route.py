"""The way from a site's address to the form that can take a query.

Most sites show that form at once. Others first want their terms agreed to, a list chosen, a tab
opened or a pull-down set, and the query's conditions are spent on those pages as they come.
"""

import logging
import re
from collections.abc import Callable
from contextlib import aclosing

from tsurube.errors import (
    BlockedError,
    SiteError,
)
from tsurube.forms import Form, Parameter, plan
from tsurube.forms.labels.authored import caption
from tsurube.searching.query import Query, Step
from tsurube.searching.site import Site
from tsurube.searching.to_form.dead_ends import check_takes, choice_needed, no_form
from tsurube.searching.to_form.opened import Opened
from tsurube.searching.to_form.search_forms import choose, knows, recognise, takes
from tsurube.searching.to_form.steps import find_chooser, parents
from tsurube.searching.to_form.tabs import TabSearch, find_tabs, open_tab
from tsurube.searching.to_form.terms import find_gate, pass_gate, with_agreement
from tsurube.web.obstacles import (
    check_status,
    obstacle,
)
from tsurube.web.response import Response
from tsurube.web.visitor import Visitor

log = logging.getLogger(__name__)

# Terms, a chooser or two, a tab and a few pull-downs. A longer way is going round in circles.
_MAX_STEPS = 8
# Someone who waits for a search gives up sooner than someone who asked to discover forms.
_SEARCH_BUDGET = 10
# An advanced search, or a frame, is among the likeliest links.
_FULLER_BUDGET = 3
_MAY_RELOAD = rb"""location(?:(?:\.href)?\s*=\s*|\.replace\()['"][^'"?]*\?"""


class Route:
    """One walk. `read` gives a page's search forms, best first.

    One that `stays` looks at no other page for a form, since the user has chosen one.
    """

    def __init__(
        self,
        session: Visitor,
        site: Site,
        query: Query,
        read: Callable[[Response], list[Form]],
        *,
        stays: bool = False,
    ) -> None:
        self._stays = stays
        self._session, self._site, self._query, self._all_forms = session, site, query, read
        self._address = site.url
        self._defaults = [choice for step in site.steps for choice in step.fields]
        self._saved_tabs = [step.press for step in site.steps if not step.fields]
        self._steps: list[Step] = []
        self._spent: set[str] = set()
        self._earlier: list[Parameter] = []
        self._tried: set[str] = set()
        """The steps that are not to be taken twice, by kind and name."""
        self._tabs = TabSearch(session, self._read)
        self._furniture: set[object] = set()
        """The search forms that stood beside a choice. They know nothing of it."""
        self._last_choice: Opened | None = None
        """The chooser that took the last of the conditions."""

    async def walk(self, start: Response | None = None) -> Opened:
        page = start or await self._session.fetch(self._address)
        for _ in range(_MAX_STEPS):
            check_status(page)
            page = await self._reloaded(page)
            forms = self._read(page)
            if not forms and self._session.settings.browser:
                page = await self._session.uncover(page)
                forms = self._read(page)
            if not (following := await self._step(page, forms)):
                break
            page = following
        else:
            raise SiteError(
                f"{self._address} still shows no form for the query after {_MAX_STEPS} steps."
            )
        return self._arrive(page, forms)

    def _read(self, page: Response) -> list[Form]:
        forms = self._all_forms(page)
        if self._furniture:
            return [form for form in forms if _likeness(form) not in self._furniture]
        return forms

    async def _step(self, page: Response, forms: list[Form]) -> Response | None:
        """The next page on the way, or None if this one is as far as it goes."""
        if following := await self._past_terms(page, forms):
            return following
        if self._defaults and (following := await self._choose(page, forms)):
            return following
        if self._saved_tabs and forms and (following := await self._saved_tab(page, forms)):
            return following
        if self._fits(forms):
            return None
        return (
            await self._set_parent(page, forms)
            or await self._choose(page, forms)
            or await self._open_tab(page, forms)
            or await self._hunt(page, forms)
        )

    def _arrive(self, page: Response, forms: list[Form]) -> Opened:
        in_browser = self._session.settings.browser
        if not forms and self._last_choice:  # It led to no form, so it may be the search itself.
            return self._last_choice
        if not forms:
            raise no_form(page, self._site, in_browser=in_browser)
        saved, query = self._site.form, self._query
        form = recognise(forms, saved) if saved else choose(forms, query)
        log.info("form %d at %s: %s %s", form.index, page.url, form.method.upper(), form.action)
        if not saved and (self._tried or self._tabs.tried):
            set_a_parent = any(step.startswith("set ") for step in self._tried)
            check_takes(form, query, self._tabs, set_a_parent=set_a_parent, in_browser=in_browser)
        return self._opened(page, form)

    def _opened(self, page: Response, form: Form) -> Opened:
        steps, spent = tuple(self._steps), frozenset(self._spent)
        return Opened(
            self._address, page, form, steps, spent, tuple(self._earlier), "terms" in self._tried
        )

    def _fits(self, forms: list[Form]) -> bool:
        query = self._query
        if not query.fields:
            return any(not query.text or p.main for form in forms for p in form.parameters)
        return any(takes(form, query) for form in forms)

    def _unknown(self, forms: list[Form]) -> list[str]:
        """The fields that are asked for, and that the likeliest of some forms lacks."""
        names = [name for name, _ in self._query.fields]
        form = choose(forms, self._query) if forms else None
        return [name for name in names if not (form and knows(form, name))]

    def _is_first(self, step: str) -> bool:
        is_new = step not in self._tried
        self._tried.add(step)
        return is_new

    # The steps

    async def _reloaded(self, page: Response) -> Response:
        """A page may test for scripts by loading itself again, with a mark in its address."""
        may_reload = b"location" in page.body and re.search(_MAY_RELOAD, page.body)
        if not may_reload or self._session.settings.browser:
            return page
        from tsurube.searching.first_page.interim_pages import (
            reloading,  # Slow to import, seldom needed.
        )

        request = reloading(page)
        if request and self._is_first(f"load {page.url.partition('?')[0]}"):
            again = await self._session.fetch(request, page)
            return again if again.status == 200 else page
        return page

    async def _past_terms(self, page: Response, forms: list[Form]) -> Response | None:
        gate = None if "terms" in self._tried else find_gate(page.tree, has_search=bool(forms))
        if gate is None:
            return None
        self._tried.add("terms")
        # "Choose one. By continuing you agree…" is agreed to as the choice is made.
        chooser = (
            find_chooser(page.tree, self._query.fields) if self._session.settings.agree else None
        )
        if chooser and chooser.choices and not any(box.type == "radio" for box in gate.ticks):
            return None
        return await pass_gate(self._session, page, gate)

    async def _saved_tab(self, page: Response, forms: list[Form]) -> Response | None:
        name = self._saved_tabs.pop(0)
        if self._query.fields and self._fits(forms):
            return None
        tab = next((tab for tab in find_tabs(page.tree, forms) if tab.name == name), None)
        following = await open_tab(self._session, page, tab) if tab else None
        if following:
            self._steps.append(Step(name))
        return following

    async def _set_parent(self, page: Response, forms: list[Form]) -> Response | None:
        """Set a pull-down that the site answers by filling in another, or with more fields."""
        fields = self._query.fields
        chooser = find_chooser(page.tree, fields) if fields else None
        if chooser and not chooser.button:  # Its one pull-down leads to another page.
            return None
        if chooser and any(knows(chooser.form, name) for name, _ in fields):
            form, own = chooser.form, tuple(c for c in fields if knows(chooser.form, c[0]))
            if takes(form, Query(None, own)) and not forms:
                return None
        elif forms and fields:
            form = choose(forms, self._query)
        else:
            return None
        for control, held in parents(form, fields):
            if self._is_first(f"set {control.name}"):
                following = await self._session.change(page, form, control, held)
                if following and following.status == 200:
                    log.info("set %s, on which other fields depend", control.name)
                    return following
        return None

    async def _choose(self, page: Response, forms: list[Form]) -> Response | None:
        """Fill in a page that only leads on, with the conditions that it has fields for."""
        chooser = find_chooser(page.tree, [*self._query.fields, *self._defaults])
        if not chooser:
            return None
        form = chooser.form
        own = [condition for condition in self._query.fields if knows(form, condition[0])]
        saved = [choice for choice in self._defaults if knows(form, choice[0])]
        is_search = form.index in (each.index for each in forms)
        if forms and not (own or saved) and (is_search or not self._query.fields):
            return None
        if is_search and not (saved or self._unknown(forms) or self._query.text):
            return None  # It is the search form itself, and one of the values is at fault.
        if not self._is_first(f"choose {[parameter.key for parameter in form.parameters]}"):
            return None
        overridden = {knows(form, name) for name, _ in own}
        given = [c for c in saved if knows(form, c[0]) not in overridden] + own
        if needed := chooser.unanswered(given):
            if len(needed.options) > 1:
                raise choice_needed(page, needed)
            given.append((needed.key, needed.options[0].value))
        agreement = with_agreement(form, given, agree=self._session.settings.agree)
        held = plan(form, None, [*given, *agreement]).values
        if chooser.button:
            following = await self._session.click(page, chooser.button, held)
        else:
            control = next(control for control, value in held.items() if value)
            following = await self._session.change(page, form, control, held)
        if following:
            step = Step(caption(chooser.button) if chooser.button else "", tuple(given))
            log.info('chose %s, and pressed "%s"', dict(given) or "nothing", step.press)
            takes_all = own and not self._query.text and len(own) == len(self._query.fields)
            self._last_choice = self._opened(page, form) if takes_all and chooser.button else None
            if given:
                self._steps.append(step)
            if given and chooser.button:
                self._furniture.update(map(_likeness, forms))
            self._spent.update(name for name, _ in own)
            self._earlier += form.parameters
            self._defaults = [choice for choice in self._defaults if choice not in saved]
            self._query = Query(
                self._query.text, tuple(c for c in self._query.fields if c not in own)
            )
        return following

    async def _open_tab(self, page: Response, forms: list[Form]) -> Response | None:
        """The page under the first tab whose form has what the forms here lack."""
        unknown = self._unknown(forms)
        if (self._query.fields and not unknown) or not (forms or unknown):
            return None

        def is_right(found: list[Form]) -> bool:
            return self._fits(found) or bool(unknown and found and not self._unknown(found))

        if not (tab := await self._tabs.first_with(unknown, is_right, page, forms)):
            return None
        self._steps.append(Step(tab[0]))
        return tab[1]

    async def _hunt(self, start: Response, forms: list[Form]) -> Response | None:
        """A page near by that has a form, or a fuller one than this page has."""
        if forms and (self._stays or self._site.form or not self._query.fields):
            return None
        from tsurube.searching.first_page.interim_pages import (
            forwarded,  # Slow to import, seldom needed.
        )

        barred = None if forms else obstacle(start, login=False)
        request = None if forms or isinstance(barred, BlockedError) else forwarded(start)
        found = None
        if request and request.method == "GET" and self._is_first(f"forward {start.url}"):
            found = await self._session.fetch(request, start)
        # A form behind other links may know nothing of the choices that were made.
        elif not (barred or self._steps) and self._is_first(f"hunt {bool(forms)}"):
            found = await self._explore(start, is_for_fuller=bool(forms))
        # Behind terms or a chooser, a page can be reached only by the whole way.
        if found and not (self._steps or "terms" in self._tried):
            self._address = found.request.url if self._read(found) else self._address
        return found

    async def _explore(self, start: Response, *, is_for_fuller: bool) -> Response | None:
        from tsurube.searching.to_form.form_hunt import explore

        budget = _FULLER_BUDGET if is_for_fuller else _SEARCH_BUDGET
        async with aclosing(explore(self._session, start, budget)) as pages:
            async for page, forms in pages:
                if page is start:
                    continue
                if is_for_fuller and self._fits(forms):
                    return page
                if not is_for_fuller and (forms or self._leads_on(page)):
                    return page
        return None

    def _leads_on(self, page: Response) -> bool:
        gate = find_gate(page.tree, has_search=False)
        return bool(gate or find_chooser(page.tree, self._query.fields))


def _likeness(form: Form) -> object:
    """What is the same of a site-wide form on every page."""
    return tuple(parameter.key for parameter in form.parameters), form.source.attr("action")
