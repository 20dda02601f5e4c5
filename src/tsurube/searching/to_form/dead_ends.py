"""The errors for a route that reaches no form, or none that can take the query."""

from tsurube.errors import ChangedError, NoFormError, QueryError, ScriptError, SiteError
from tsurube.forms import Form, Parameter, plan
from tsurube.searching.query import Query
from tsurube.searching.site import Site
from tsurube.searching.to_form.search_forms import knows
from tsurube.searching.to_form.tabs import TabSearch
from tsurube.web.obstacles import may_hide_a_box, obstacle, perhaps_scripted, script_error
from tsurube.web.response import Response

_MAX_LISTED = 60


class ChoiceNeededError(QueryError):
    """A page on the way needs a choice that the query doesn't make."""

    def __init__(self, message: str, parameter: Parameter) -> None:
        super().__init__(message)
        self.parameter = parameter


def choice_needed(page: Response, needed: Parameter) -> QueryError:
    options = [option.label or option.value for option in needed.options if option.value]
    return ChoiceNeededError(
        f'{page.url} asks you to choose first. Pass --field "{needed.label}=…" with one of: '
        + ", ".join(options[:_MAX_LISTED]),
        needed,
    )


def no_form(page: Response, site: Site, *, in_browser: bool) -> SiteError:
    if gate := obstacle(page, login=False) or obstacle(page) or page.missed or page.doubt:
        return gate
    if may_hide_a_box(page.tree) and not in_browser:
        return script_error(page.url, "form")
    if site.form:
        return ChangedError(f"{page.url} no longer has a search form. Add its new address.")
    missing = NoFormError(
        f"found no search form at {page.url} or behind its links. Give the search page's URL, "
        "or see its forms with `tsurube forms` and choose one with --form."
    )
    return perhaps_scripted(missing, page.tree)


def check_takes(
    form: Form, query: Query, tabs: TabSearch, *, set_a_parent: bool, in_browser: bool
) -> None:
    """If a form cannot take a query, raise its error, with what the other tabs have."""
    try:
        plan(form, query.text, query.fields)
    except QueryError as error:
        own, lines = {parameter.label for parameter in form.parameters}, [error.args[0]]
        for tab, labels in tabs.in_vain.items():
            if others := [label for label in labels if label not in own]:
                lines.append(f'Under "{tab}": {", ".join(others)}')
        message = "\n".join(lines)
        asked = [knows(form, name) for name, _ in query.fields]
        # A pull-down that no request of ours has filled may be filled by the site's script.
        if set_a_parent and any(
            p and p.data_type == "choice" and len(p.options) < 2 for p in asked
        ):
            raise ScriptError(
                f"{message}\nJavaScript fills that list in. Pass --browser."
            ) from None
        if tabs.scripted and None in asked and not in_browser:
            names = ", ".join(f'"{name}"' for name in tabs.scripted)
            advice = f"Only JavaScript opens its tabs {names}. Pass --browser."
            raise ScriptError(f"{message}\n{advice}") from None
        error.args = (message,)
        raise
