"""The guard's view of a form: rules, not weights, for what a search must never submit.

`danger` finds signs that a form changes something. `doubt` asks for signs that it searches.
`tsurube.safety` judges its buttons and its address.
"""

import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import urlencode

from tsurube.forms.controls import CHECK_TYPES, SUBMIT_TYPES, FormTree
from tsurube.forms.cues import BARE, LINE_TYPES, SEARCHING, Cue, FormCues
from tsurube.forms.labels.authored import caption
from tsurube.forms.lexicon import concepts
from tsurube.safety import (
    address_changes,
    button_changes,
    button_reads,
    is_perhaps_command,
    shows_a_change,
    warning,
)

# A form that holds this many links wraps the page's navigation, not just one task.
_PAGE_WIDE_LINKS = 15

_DEEDS = {
    "logout": "logs out",
    "delete": "deletes",
    "save": "saves",
    "subscribe": "subscribes",
    "login": "logs in",
    "register": "registers",
    "forgot": "resets a password",
    "cart": "orders",
    "buy": "orders",
    "order": "orders",
    "comment": "posts a comment",
    "publish": "posts something",
    "contact": "sends a message",
    "newsletter": "subscribes",
    "upload": "uploads",
    "vote": "votes",
    "edit": "changes data",
}
# "Save search" saves, but "Search orders" and "Search the register" search.
_OVERRULE_SEARCH = frozenset(("logout", "delete", "save", "subscribe", "reset"))
# On a form sent by GET these are mostly harmless: "Update", "Order", "Change".
_ONLY_BY_POST = frozenset(("edit", "order", "publish", "contact"))
_LOOKING = frozenset(("search", "filter", "results", "sort"))
_RESULTS = frozenset(("results", "filter"))
# What the fields of a search ask for, and those of other forms seldom do.
_ASKING = _LOOKING | SEARCHING | {"paging"}
_SENDING = frozenset(("send", "proceed"))
_PERSONAL = frozenset(("mail", "user", "password", "login", "newsletter", "captcha", "quantity"))
_SENDER = frozenset(("sender", "phone", "comment", "user"))
_ADDRESS = frozenset(("postal", "address"))


def danger(read: FormCues) -> str | None:
    """Why submitting the form could do something other than search."""
    if reason := _commanding_action(read):
        return reason
    if separate_search(read):
        return None
    if reason := _replacement(read) or _side_effect(read):
        return reason
    for cue in read.cues:
        if cue.control.type in ("password", "file"):
            return f"it has a {cue.control.type} field"
    buttons = _buttons(read)
    searching = [button for button in buttons if _is_search_button(button)]
    others = [button for button in buttons if button not in searching]
    if others and not searching and (reason := _other_task(others[0], read)):
        return reason
    # "Request search" may search requests, but with the sender's address it asks someone to look.
    is_asked_for = searching and is_perhaps_command(caption(searching[0].control.element))
    if is_asked_for and read.posts and (reason := _personal_question(read)):
        return reason
    if searching and (only_searches(read) or not any(_sends(b, read.posts) for b in others)):
        return None
    # Beside a button that sends, a search button may only be an aid that looks up an address.
    if any(button.control.type in SUBMIT_TYPES for button in searching):
        return _personal_question(read) if read.posts else None
    if others and (done := deed(_pressing(others[0], read), read.posts)):
        return f"its button {done}"
    return _unexplained(read)


def doubt(read: FormCues) -> str | None:
    """Why a form that shows no danger is still not surely a search."""
    buttons, fields = _buttons(read), [cue for cue in read.cues if cue.shape != "button"]
    if any(map(_is_search_button, buttons)) or separate_search(read):
        return None
    named = (button.meant | button.styled for button in buttons)
    if read.target.union(read.path, read.named, read.hidden, *named) & _LOOKING:
        return None
    said = caption(buttons[0].control.element) if buttons else ""
    if button_reads(said):
        return None
    # A caption in words that we don't know could say anything, whatever the box is called.
    if read.posts and any(map(str.isalpha, said)) and not buttons[0].shown:
        return f'nothing shows that its button "{said}" only searches'
    asks = any((cue.meant | cue.styled | cue.listed) & _ASKING or _compares(cue) for cue in fields)
    return None if asks else "nothing shows that it is a search"


def _is_search_button(button: Cue) -> bool:
    """Whether a button searches and does no more. "Search and replace" does more."""
    element = button.control.element
    if not searches(button.purpose) or warning(element):
        return False
    return not (button_changes(caption(element)) or _names_a_fee(button))


def _names_a_fee(button: Cue) -> bool:
    """ "Search (£3.00)" orders a search that is paid for. "Search 300 cars" only counts."""
    said = caption(button.control.element)
    if not any(map(str.isdigit, said)):
        return False
    from tsurube.values.currencies import currency_in  # Slow to import, seldom needed.

    return currency_in(said) is not None


def _other_task(button: Cue, read: FormCues) -> str | None:
    """What the main button of a form with no search button does instead."""
    element = button.control.element
    if reason := warning(element):
        return reason
    if read.posts and _names_a_fee(button):
        return "its button names a fee"
    # A search box often has a cross that clears it.
    may_search = len(_buttons(read)) > 1 or "search" in read.target
    if read.posts and not may_search and not caption(element) and shows_a_change(element):
        return "its button's icon is that of a command"
    if address_changes(element.attr("formaction")):
        return "its button changes data or ends the session"
    # "Update results" updates only the page, and so does "Update" on a form sent by GET.
    updates_page = "edit" in button.shown and (not read.posts or button.shown & _RESULTS)
    if button_changes(caption(element)) and not updates_page:
        done = deed(button.purpose, read.posts) or f'says "{caption(element)}"'
        return f"its button {done}"
    return None


def _side_effect(read: FormCues) -> str | None:
    """What a form does whichever of its buttons is pressed."""
    if read.form.element and (reason := warning(read.form.element)):
        return reason
    for control in read.form.controls:
        if control.name == "_method" and control.value.lower() in ("put", "patch", "delete"):
            return f"it is sent by {control.value.upper()}"
        said = control.element.closest("label") if control.checked else None
        if said and control.type == "checkbox" and {"save", "mail"} <= concepts(said.text):
            return "it is ticked to save the search and send mail"
    return None


def _replacement(read: FormCues) -> str | None:
    """A box for what to put in place of the words that are found, with one button for both."""
    if len(_buttons(read)) < 2 and any("replacement" in cue.meant for cue in read.cues):
        return "it replaces what it finds"
    return None


def only_searches(read: FormCues) -> bool:
    """Whether a form's action and its only submit button both say "search"."""
    buttons = [button for button in _buttons(read) if button.control.type in SUBMIT_TYPES]
    return len(buttons) == 1 and searches(buttons[0].shown) and "search" in read.target


def separate_search(read: FormCues) -> Cue | None:
    """The search box of a form that serves several tasks, as ASP.NET's do.

    Such a server acts on the button that was pressed, so the box must have a button of its own.
    """
    for box, button in _boxes_with_buttons(read.cues):
        plain = _is_search_box(box)
        if _is_search_button(button) and (plain or not box.meant & (_PERSONAL | _ADDRESS)):
            names = {other.control.name for other in _buttons(read)}
            told_apart = plain and button.control.name and len(names) > 1
            return box if told_apart or _is_page_wide(read.form) else None
        if plain and "search" in box.meant and button.purpose <= BARE:
            return box if _is_page_wide(read.form) else None
    first = next(filter(_is_search_box, read.cues), None)
    # Outside any form, no other task's button can send the box.
    if first and read.form.element is None and "search" in first.meant:
        return first
    return first if first and _posts_search_back(read.form) else None


def _boxes_with_buttons(cues: list[Cue]) -> Iterator[tuple[Cue, Cue]]:
    """Each text box that a submit button follows, with nothing but choices between them."""
    box = None
    for cue in cues:
        kind = cue.control.type
        if kind in SUBMIT_TYPES and box:
            yield box, cue
            box = box if "reset" in cue.purpose else None
        elif kind in LINE_TYPES:
            box = cue
        elif kind not in CHECK_TYPES and kind not in ("select", "button", "reset"):
            box = None


def _commanding_action(read: FormCues) -> str | None:
    action = read.form.attr("action").strip()
    if action.lower().startswith("mailto:"):
        return "it sends an e-mail"
    # "Add" and "edit" are also the names of pages that hold a search.
    if "search" not in read.target and address_changes(action):
        return "its action changes data or ends the session"
    hidden = (c for c in read.form.controls if c.type == "hidden" and c.value.isidentifier())
    # A field named `edit` or `delete` is a flag that a script would have to set.
    commands = [(c.name, c.value) for c in hidden if not concepts(c.name) & _DEEDS.keys()]
    if commands and address_changes("?" + urlencode(commands)):
        return "a hidden field tells it to change data or end the session"
    return None


def _unexplained(read: FormCues) -> str | None:
    """What gives away a form whose buttons say nothing."""
    areas = [c for c in read.cues if c.control.type == "textarea" and not c.read_only]
    if any(map(_compares, read.cues)):
        return None
    if (read.target | read.named) & _LOOKING:
        return _personal_question(read) if areas else None
    if reason := _personal_question(read):
        return reason
    if any(read.posts or not cue.meant & SEARCHING for cue in areas):
        return "it sends free text"
    if any("search" in cue.meant for cue in read.cues):
        return None
    if read.posts and any("quantity" in cue.named for cue in read.cues):
        return "it asks for a quantity"
    # A link to `new` only shows new arrivals or a blank form, but a POST to it stores that form.
    address = read.form.attr("action") or read.form.tree.url or ""
    if read.posts and re.search(r"[/=]new(?:$|[/?&;#.])(?<!//new\.)", address):
        return "its action creates a record"
    # A register is also a list that the public can search.
    action = (read.target | read.path - {"register"}) if read.posts else read.target - {"register"}
    done = deed(action, read.posts)
    return done and f"its action {done}"


def _compares(cue: Cue) -> bool:
    """Whether a control is a pull-down of operators, as in a database's search form."""
    return "operator" in cue.listed or any(choice.label == "=" for choice in cue.control.choices)


def _personal_question(read: FormCues) -> str | None:
    for cue in read.cues:
        kind = cue.control.type
        if kind == "textarea" and cue.meant & {"comment", "contact"}:
            return "it asks for a message"
        if kind == "email" or (kind == "text" and "mail" in cue.meant):
            return "it asks for an e-mail address"
        if read.posts and kind in ("text", "tel") and cue.meant & _SENDER:
            return "it asks for the sender's details"
        if cue.meant & {"card", "coupon"}:
            return "it asks for a means of payment"
    return None


def _buttons(read: FormCues) -> list[Cue]:
    """The buttons that may send the form, real submit buttons first."""
    buttons = [
        cue
        for cue in read.cues
        if cue.shape == "button"
        and cue.control.type != "reset"
        and not (cue.purpose and cue.purpose <= {"reset", "cancel"})
    ]
    return sorted(buttons, key=lambda cue: cue.control.type not in SUBMIT_TYPES)


def _pressing(button: Cue, read: FormCues) -> frozenset[str]:
    """A button's purpose. Some frameworks start every id with `edit-`, a lone search box's too."""
    fields = [cue for cue in read.cues if cue.shape != "button"]
    if len(fields) == 1 and "search" in fields[0].meant and button.shown <= BARE:
        return button.purpose - (fields[0].styled & {"edit"})
    return button.purpose


def searches(purpose: frozenset[str]) -> bool:
    """Whether a button with these concepts starts a search."""
    return "search" in purpose and not purpose & _OVERRULE_SEARCH


def _sends(button: Cue, posts: bool) -> bool:
    """Whether a button belongs to another task. "Save search" belongs to the search."""
    purpose = button.purpose
    if purpose & _LOOKING:
        return False
    bare = posts and purpose <= BARE and button.control.type in SUBMIT_TYPES
    return bool(bare or purpose & _SENDING or deed(purpose, posts))


def deed(meaning: frozenset[str], posts: bool) -> str | None:
    """What a button or an action with these concepts does, if it does more than look."""
    if meaning & _LOOKING:
        meaning = meaning & _OVERRULE_SEARCH
    if not posts:
        meaning = meaning - _ONLY_BY_POST
    return next((done for concept, done in _DEEDS.items() if concept in meaning), None)


def _is_search_box(cue: Cue) -> bool:
    if cue.control.type not in LINE_TYPES or cue.named & _PERSONAL:
        return False
    return bool(cue.meant & SEARCHING) or "search" in cue.styled


def _is_page_wide(form: FormTree) -> bool:
    if form.element is None or any("viewstate" in c.name.lower() for c in form.controls):
        return True
    links = form.element.iter_elements("a")
    return next(islice(links, _PAGE_WIDE_LINKS - 1, None), None) is not None


def _posts_search_back(form: FormTree) -> bool:
    if form.element is None or not any(c.name == "__EVENTTARGET" for c in form.controls):
        return False
    links = form.element.select("a[href*=postback i], input[type=button][onclick*=postback i]")
    return any("search" in concepts(f"{e.text} {e.attr('id')} {e.attr('value')}") for e in links)
