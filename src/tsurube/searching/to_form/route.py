"""The way from a site's address to the form that can take a query.

Most sites show that form at once. Others first want their terms agreed to, a list chosen, a tab
opened or a pull-down set, and the query's conditions are spent on those pages as they come.
"""

import logging
import re
from collections.abc import Callable, Hashable
from contextlib import aclosing

import msgspec
from msgspec.structs import replace

from tsurube.errors import (
    BlockedError,
    ChangedError,
    NoFormError,
    QueryError,
    ScriptError,
    SiteError,
)
from tsurube.forms import Form, Parameter, plan
from tsurube.forms.labels.authored import caption
from tsurube.searching.query import Query, Step
from tsurube.searching.site import Site
from tsurube.searching.to_form.search_forms import choose, knows, recognise, takes
from tsurube.searching.to_form.steps import Tab, find_chooser, find_tabs, parents
from tsurube.searching.to_form.terms import find_gate, pass_gate, with_agreement
from tsurube.web.obstacles import (
    check_status,
    may_hide_a_box,
    obstacle,
    perhaps_scripted,
    script_error,
)
from tsurube.web.response import Response
from tsurube.web.visitor import Visitor

log = logging.getLogger(__name__)

# Terms, a chooser or two, a tab and a few pull-downs. A longer way is going round in circles.
_MAX_STEPS = 8
# Each costs a request, and a mistyped field tries them all.
MAX_TABS = 6
# Someone who waits for a search gives up sooner than someone who asked to discover forms.
_SEARCH_BUDGET = 10
# An advanced search, or a frame, is among the likeliest links.
_FULLER_BUDGET = 3
_MAX_LISTED = 60
_MAY_RELOAD = rb"""location(?:(?:\.href)?\s*=\s*|\.replace\()['"][^'"?]*\?"""


class Opened(msgspec.Struct, frozen=True):
    """A form and its page. From `address`, the `steps` lead there on another day.

    `spent` names the conditions that those steps took. `others` are the fields of their pages, and
    of any tabs that were surveyed.
    """

    address: str
    page: Response
    form: Form
    steps: tuple[Step, ...] = ()
    spent: frozenset[str] = frozenset()
    others: tuple[Parameter, ...] = ()
    agreed: bool = False

    @property
    def key(self) -> Hashable:
        """What tells this form from the site's others, and from those of other sites."""
        return self.address, self.steps, self.form.index

    @property
    def parameters(self) -> list[Parameter]:
        """All that can be asked for, the form's own fields first."""
        found = {parameter.key: parameter for parameter in self.form.parameters}
        for other in self.others:
            found.setdefault(other.key, replace(other, main=False, required=False))
        return list(found.values())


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
        self._elsewhere: dict[str, list[str]] = {}
        """The labels of the fields under each tab that was opened in vain."""
        self._unopened: list[str] = []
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
        return (
            [f for f in forms if _likeness(f) not in self._furniture] if self._furniture else forms
        )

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
        if not forms and self._last_choice:  # It led to no form, so it may be the search itself.
            return self._last_choice
        if not forms:
            raise self._no_form(page)
        saved, query = self._site.form, self._query
        form = recognise(forms, saved) if saved else choose(forms, query)
        log.info("form %d at %s: %s %s", form.index, page.url, form.method.upper(), form.action)
        if not saved and self._tried and not takes(form, query):
            self._explain(form)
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
        if not re.search(_MAY_RELOAD, page.body) or self._session.settings.browser:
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
        self._steps += [Step(name)] if following else []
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
        if (needed := chooser.unanswered(given)) and len(needed.options) > 1:
            raise _choice_needed(page, needed)
        given += [(needed.key, needed.options[0].value)] if needed else []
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
            self._furniture.update(_likeness(each) for each in forms if given and chooser.button)
            self._steps += [step] if given else []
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
        at, there = page, forms
        for _ in range(MAX_TABS - len(self._elsewhere)):
            tabs = find_tabs(at.tree, there, unknown)
            tab = next((tab for tab in tabs if self._is_first(f"tab {tab.name}")), None)
            if tab is None:
                break
            if not (opened := await open_tab(self._session, at, tab)):
                self._unopened += [tab.name] if tab.needs_script(at.tree) else []
                continue
            found = self._read(opened)
            if self._fits(found) or (unknown and found and not self._unknown(found)):
                self._steps.append(Step(tab.name))
                return opened
            self._elsewhere[tab.name] = [p.label for form in found[:1] for p in form.parameters]
            # A tab that is a postback changes what the site holds for us, so go on from there.
            if found and opened.request.method == "POST":
                at, there = opened, found
        return None

    async def _hunt(self, start: Response, forms: list[Form]) -> Response | None:
        """A page near by that has a form, or a fuller one than this page has."""
        if forms and (self._stays or self._site.form or not self._query.fields):
            return None
        from tsurube.searching.first_page.interim_pages import (
            forwarded,  # Slow to import, seldom needed.
        )
        from tsurube.searching.to_form.form_hunt import explore

        barred = None if forms else obstacle(start, login=False)
        request = None if forms or isinstance(barred, BlockedError) else forwarded(start)
        found = None
        if request and request.method == "GET" and self._is_first(f"forward {start.url}"):
            found = await self._session.fetch(request, start)
        # A form behind other links may know nothing of the choices that were made.
        elif not (barred or self._steps) and self._is_first(f"hunt {bool(forms)}"):
            budget = _FULLER_BUDGET if forms else _SEARCH_BUDGET
            async with aclosing(explore(self._session, start, budget)) as pages:
                async for page, others in pages:
                    if page is start:
                        continue
                    if forms:
                        leads_on = self._fits(others)
                    else:
                        leads_on = bool(
                            others
                            or find_gate(page.tree, has_search=False)
                            or find_chooser(page.tree, self._query.fields)
                        )
                    if leads_on:
                        found = page
                        break
        # Behind terms or a chooser, a page can be reached only by the whole way.
        if found and not (self._steps or "terms" in self._tried):
            self._address = found.request.url if self._read(found) else self._address
        return found

    # Failures

    def _no_form(self, page: Response) -> SiteError:
        if gate := obstacle(page, login=False) or obstacle(page) or page.missed or page.doubt:
            return gate
        if may_hide_a_box(page.tree) and not self._session.settings.browser:
            return script_error(page.url, "form")
        if self._site.form:
            return ChangedError(f"{page.url} no longer has a search form. Add its new address.")
        missing = NoFormError(
            f"found no search form at {page.url} or behind its links. Give the search page's URL, "
            "or see its forms with `tsurube forms` and choose one with --form."
        )
        return perhaps_scripted(missing, page.tree)

    def _explain(self, form: Form) -> None:
        """If the form cannot take the query, add to its error what the other tabs have."""
        try:
            plan(form, self._query.text, self._query.fields)
        except QueryError as error:
            own = {parameter.label for parameter in form.parameters}
            others = {
                tab: [n for n in names if n not in own] for tab, names in self._elsewhere.items()
            }
            lines = [f'Under "{tab}": {", ".join(names)}' for tab, names in others.items() if names]
            message = "\n".join([error.args[0], *lines])
            # A pull-down that no request of ours has filled may be filled by the site's script.
            asked = [knows(form, name) for name, _ in self._query.fields]
            is_empty = any(p and p.data_type == "choice" and len(p.options) < 2 for p in asked)
            if is_empty and any(step.startswith("set ") for step in self._tried):
                raise ScriptError(
                    f"{message}\nJavaScript fills that list in. Pass --browser."
                ) from None
            if self._unopened and self._unknown([form]) and not self._session.settings.browser:
                tabs = ", ".join(f'"{name}"' for name in self._unopened)
                advice = f"Only JavaScript opens its tabs {tabs}. Pass --browser."
                raise ScriptError(f"{message}\n{advice}") from None
            error.args = (message,)
            raise


def _likeness(form: Form) -> object:
    """What is the same of a site-wide form on every page."""
    return tuple(parameter.key for parameter in form.parameters), form.source.attr("action")


def _choice_needed(page: Response, needed: Parameter) -> QueryError:
    options = [option.label or option.value for option in needed.options if option.value]
    return ChoiceNeededError(
        f'{page.url} asks you to choose first. Pass --field "{needed.label}=…" with one of: '
        + ", ".join(options[:_MAX_LISTED]),
        needed,
    )


class ChoiceNeededError(QueryError):
    """A page on the way needs a choice that the query doesn't make."""

    def __init__(self, message: str, parameter: Parameter) -> None:
        super().__init__(message)
        self.parameter = parameter


async def open_tab(session: Visitor, page: Response, tab: Tab) -> Response | None:
    """The page under a tab. None if it won't open, since another tab may."""
    try:
        if tab.form:
            opened = await session.change(page, tab.form, next(iter(tab.held)), tab.held)
        else:
            opened = await session.click(page, tab.element)
    except SiteError as error:
        log.info("%s", error)
        return None
    if opened:
        log.info('opened the tab "%s"', tab.name)
    return opened if opened and opened.status == 200 else None
