"""A page of terms or a disclaimer, which must be agreed to before the site will search."""

import logging
from collections.abc import Sequence

import msgspec

from tsurube.errors import BlockedError, ScriptError
from tsurube.forms import Field, Form, find_forms
from tsurube.forms.controls import Control
from tsurube.forms.labels.authored import caption
from tsurube.forms.transactions import may_change_data
from tsurube.html import Element, Tree, fold, is_shown, lines, text
from tsurube.safety import address_changes, is_command, is_perhaps_command, warning
from tsurube.searching.to_form.search_forms import knows
from tsurube.searching.to_form.steps import BUTTONS, Conditions, goes_on, only_words, page_names
from tsurube.web.response import Response
from tsurube.web.visitor import Visitor
from tsurube.words import name_words, vocabulary

log = logging.getLogger(__name__)

_MAX_CAPTION = 80
_MAX_QUOTE = 400
# A notice about cookies is beside a page, and no gate before it.
_NOTICES = frozenset(("cookie", "cookies", "gdpr", "cmp", "onetrust", "cc"))


class Gate(msgspec.Struct, frozen=True):
    """What to tick, and then what to press, in order to agree."""

    ticks: dict[Control, Sequence[str]]
    button: Element


def find_gate(tree: Tree, *, has_search: bool) -> Gate | None:
    """The way past a page's terms. Beside a search box, its title or address must speak of them."""
    words = vocabulary("steps")
    is_titled = bool(words["terms"].find(page_names(tree)))
    if has_search and not is_titled:
        return None
    if any(is_command(text(heading)) for heading in tree.body.select("h1")):
        return None  # "Delete your account" has terms too.
    buttons = [b for b in tree.body.select(BUTTONS) if len(caption(b)) <= _MAX_CAPTION]
    agreeing = [button for button in buttons if says_agree(caption(button))]
    onward = [button for button in buttons if goes_on(caption(button))]
    if not (agreeing or onward):
        return None
    boxes = {form: box for form in find_forms(tree) if (box := agreement_in(form))}
    shown = fold(" ".join(lines(tree.body)))
    binds = is_titled or (words["binding"].find(shown) and words["agree"].find(shown))
    for button in (*agreeing, *onward):
        around = button.closest("form")
        own = [box for form, box in boxes.items() if form.source.element == around]
        # "Continue" agrees only after a tick, or under the terms themselves.
        if button in agreeing:
            # A bare "Accept" also answers an invitation or a quote.
            is_of_terms = words["terms"].find(shown) or not is_perhaps_command(caption(button))
            is_gate = bool(own or binds or (is_of_terms and not has_search))
        else:
            is_gate = bool(own or (binds and not has_search))
        if is_gate and _only_agrees(tree, button):
            return Gate({box: [box.value] for box in own}, button)
    return None


def refusal(tree: Tree) -> BlockedError:
    """The error for terms that the user has not agreed to. Its longest line stands for the page."""
    longest = max(lines(tree.body), key=len, default="")
    quote = longest if len(longest) <= _MAX_QUOTE else f"{longest[:_MAX_QUOTE]}…"
    return BlockedError(
        f'{tree.url} asks you to agree to its terms first: "{quote}"\n'
        "Read them there. If you do agree, pass --agree."
    )


async def pass_gate(session: Visitor, page: Response, gate: Gate) -> Response:
    """The page behind some terms, if the user has agreed to them."""
    if not session.settings.agree:
        raise refusal(page.tree)
    log.info('agreeing to the terms at %s with "%s"', page.url, caption(gate.button))
    following = await session.click(page, gate.button, gate.ticks)
    if following is None:
        raise ScriptError(f"{page.url} needs JavaScript to pass its terms. Pass --browser.")
    return following


def with_agreement(form: Form, given: Conditions, *, agree: bool) -> list[tuple[str, str]]:
    """The condition for a search form's own "I accept the terms", if it has one."""
    box = agreement_in(form)
    if box is None or not box.name or knows(form, box.name) in (knows(form, n) for n, _ in given):
        return []
    if agree:
        return [(box.name, box.value)]
    if box.element.attr("required") is not None or (box.checked and box.type == "radio"):
        raise refusal(form.source.tree)
    return [(box.name, "no")] if box.checked else []


def says_agree(said: str) -> bool:
    """Whether a caption agrees to terms and does no more, unlike "Accept offer"."""
    folded, words = fold(said), vocabulary("steps")
    if not words["agree"].find(folded) or words["refuse"].find(folded):
        return False
    return only_words(folded, "agree", "terms", "go on", "filler")


def agreement_in(form: Form) -> Control | None:
    """The box in a form that says "I accept the terms"."""
    for field in form.fields:
        if field.type in ("checkbox", "radio"):
            for control, said in zip(field.controls, _option_labels(field), strict=False):
                folded, words = fold(said), vocabulary("steps")
                is_terms = says_agree(said) or (
                    words["agree"].find(folded) and words["terms"].find(folded)
                )
                if (
                    is_terms
                    and not words["refuse"].find(folded)
                    and not _in_notice(control.element)
                ):
                    return control
    return None


def _option_labels(field: Field) -> list[str]:
    if len(field.controls) == 1:
        return [field.label]
    return [option.label for option in field.options]


def _only_agrees(tree: Tree, button: Element) -> bool:
    if warning(button) or address_changes(tree.link(button.attr("href"))):
        return False
    return is_shown(button) and not _in_notice(button) and not may_change_data(tree, button)


def _in_notice(element: Element) -> bool:
    around = (e for e in (element, *element.ancestors) if type(e) is Element and e.tag != "body")
    names = " ".join(
        f"{e.attr('id') or ''} {e.attr('class') or ''}" for e in around if e.tag != "html"
    )
    if not _NOTICES.isdisjoint(name_words(names)):
        return True
    # Terms may speak of cookies too, but a notice says little else.
    said = next((s for e in element.ancestors if len(s := text(e)) > _MAX_CAPTION), "")
    return len(said) < _MAX_QUOTE and "cookie" in said.lower()
