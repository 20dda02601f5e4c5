"""What a page offers on the way to the form that a query needs.

A *chooser* is a page that says "choose one and continue". A *parent* is a pull-down on which
another's options depend. This file only finds them; `route` takes them.
"""

from collections.abc import Iterator, Sequence
from urllib.parse import unquote, urlsplit

import msgspec

from tsurube.errors import QueryError
from tsurube.forms import Form, Parameter, find_forms, plan
from tsurube.forms.controls import Control
from tsurube.forms.labels.authored import caption
from tsurube.forms.transactions import may_change_data
from tsurube.html import Element, Tree, fold, is_shown, text
from tsurube.safety import danger
from tsurube.searching.to_form.search_forms import knows
from tsurube.web.visitor import Held
from tsurube.words import name_words, vocabulary

BUTTONS = "a[href], a[onclick], button, input:is([type=submit i], [type=button i], [type=image i])"
Conditions = Sequence[tuple[str, str]]

MAX_CAPTION = 40


class Chooser(msgspec.Struct, frozen=True):
    """A form that leads on to another. It has no `button` if choosing is enough to send it."""

    form: Form
    button: Element | None

    @property
    def choices(self) -> list[Parameter]:
        return [parameter for parameter in self.form.parameters if parameter.data_type == "choice"]

    def unanswered(self, given: Conditions) -> Parameter | None:
        """A choice for which neither the page nor the conditions have an answer."""
        named = {knows(self.form, name) for name, _ in given}
        for target in self.form.targets:
            is_open = not any(value for c in target.field.controls for value in c.initial)
            if target.parameter in self.choices and is_open and target.parameter not in named:
                return target.parameter
        return None


def find_chooser(tree: Tree, conditions: Conditions) -> Chooser | None:
    """The form that asks for a choice, and then only goes on.

    So does the first page of a poll or an order. The user must therefore have named its field, or
    else the page must call itself a search.
    """
    for form in find_forms(tree):
        is_named = any(knows(form, name) for name, _ in conditions)
        element = form.source.element
        if not element or not (is_named or _speaks_of_searching(tree)):
            continue
        buttons = (b for b in element.select(BUTTONS) if goes_on(caption(b)) and is_shown(b))
        button = next((b for b in buttons if not danger(b) and not may_change_data(tree, b)), None)
        chooser = Chooser(form, button)
        if button and (is_named or chooser.choices):
            return chooser
        is_bare = len(form.parameters) == 1 and not form.source.default_button
        if is_named and is_bare and chooser.choices and not may_change_data(tree, element):
            return chooser
    return None


def parents(form: Form, conditions: Conditions) -> Iterator[tuple[Control, Held]]:
    """The choices among some conditions that change the form, each with all that it then holds."""
    fitting: list[tuple[str, str]] = []
    for condition in conditions:
        try:
            plan(form, None, [*fitting, condition])
            fitting.append(condition)
        except QueryError:
            continue
    held = plan(form, None, fitting).values
    for control in form.source.controls:
        is_choice = control.type in ("select", "radio", "checkbox")
        if is_choice and control in held and list(held[control]) != control.initial:
            yield control, held


def goes_on(said: str) -> bool:
    """Whether a caption says "Continue" or the like, and no more."""
    folded = fold(said)
    is_onward = len(folded) <= MAX_CAPTION and vocabulary("steps")["go on"].find(folded)
    return bool(is_onward) and only_words(folded, "go on", "filler")


def only_words(folded: str, *meanings: str) -> bool:
    """Whether every letter of a text is in a word that has one of some meanings."""
    known = [
        at for m in meanings for a, z in vocabulary("steps")[m].spans(folded) for at in range(a, z)
    ]
    return not any(folded[at].isalpha() for at in set(range(len(folded))).difference(known))


def page_names(tree: Tree) -> str:
    """What a page calls itself: its title, its main headings and its address."""
    headings = [text(e) or e.text for e in tree.document.select("title, h1, h2")[:6]]
    path = " ".join(name_words(unquote(urlsplit(tree.url or "").path)))
    return fold(" ".join([*headings, path]))


def _speaks_of_searching(tree: Tree) -> bool:
    names, known = page_names(tree), vocabulary("discover")
    lists = (known["search"], known["advanced"], vocabulary("steps")["enquiry"])
    is_other = vocabulary("steps")["not a search"].find(names)
    return not is_other and any(words.find(names) for words in lists)
