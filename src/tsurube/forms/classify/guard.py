"""Rules, not weights, for the forms that a search must never submit."""

from itertools import islice
from urllib.parse import urlencode

from tsurube.actions import is_action
from tsurube.forms.classify.concepts import concepts
from tsurube.forms.classify.cues import BOX_TYPES, SEARCHING, Cue, FormCues
from tsurube.forms.controls import BUTTON_TYPES, SUBMIT_TYPES, FormTree

# A form that holds this many links wraps the page's navigation, not just one task.
_PAGE_WIDE_LINKS = 15
# A search box is at most a few pull-downs and checkboxes away from its button.
_BOX_TO_BUTTON = 6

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
_PERSONAL = frozenset(("mail", "user", "password", "login", "newsletter", "captcha", "quantity"))
_ADDRESS = frozenset(("postal", "address"))


def danger(read: FormCues) -> str | None:
    """Why submitting the form could do something other than search."""
    if reason := _commanding_action(read):
        return reason
    if separate_search(read):
        return None
    for cue in read.cues:
        if cue.control.type in ("password", "file"):
            return f"it has a {cue.control.type} field"
    buttons = _buttons(read)
    deeds = [_deed(_meaning(button), read.posts) for button in buttons]
    searching = [button for button in buttons if _searches(button)]
    # Beside a button that does a deed, one that only runs a script is a look-up aid.
    if any(b.control.type in SUBMIT_TYPES for b in searching) or (searching and not any(deeds)):
        return None
    if deeds and deeds[0]:
        return f"its button {deeds[0]}"
    if any(_is_search_box(cue) for cue in read.cues) and not _asks_for_message(read):
        return None
    return _unexplained(read)


def separate_search(read: FormCues) -> tuple[Cue, Cue | None] | None:
    """The search box and button of a form that serves several tasks, as ASP.NET's do.

    Such a server acts on the name of the pressed button, so the other tasks stay untouched.
    The button is None if it is a link that posts the form back.
    """
    cues = read.cues
    for at, button in enumerate(cues):
        control = button.control
        if control.type in SUBMIT_TYPES and control.name and _searches(button):
            near = reversed(cues[max(at - _BOX_TO_BUTTON, 0) : at])
            box = next((cue for cue in near if cue.control.type in BOX_TYPES), None)
            if box is None or (box.meant & (_PERSONAL | _ADDRESS) and not _is_search_box(box)):
                continue
            rivals = (b for b in _buttons(read) if b.control.name != control.name)
            if _is_page_wide(read.form) or (_is_search_box(box) and any(rivals)):
                return box, button
            return None
    box = next(filter(_is_search_box, cues), None)
    return (box, None) if box and _posts_search_back(read.form) else None


def _commanding_action(read: FormCues) -> str | None:
    action = read.form.attr("action").strip()
    if action.lower().startswith("mailto:"):
        return "it sends an e-mail"
    # "Add" and "edit" are also the names of pages that hold a search.
    if "search" not in read.target and is_action(action):
        return "its action changes data or ends the session"
    hidden = (c for c in read.form.controls if c.type == "hidden" and c.value.isidentifier())
    commands = [(c.name, c.value) for c in hidden if not concepts(c.name) & _DEEDS.keys()]
    if commands and is_action("?" + urlencode(commands)):
        return "a hidden field tells it to change data or end the session"
    return None


def _unexplained(read: FormCues) -> str | None:
    """What gives away a form that has neither a search button nor a search box."""
    if _asks_for_message(read):
        return "it asks for a message"
    if (read.target | read.named) & _LOOKING:
        return None
    if deed := _deed(read.target, read.posts):
        return f"its action {deed}" if read.posts or read.target & _OVERRULE_SEARCH else None
    for cue in read.cues:
        if cue.control.type == "email" or (cue.control.type == "text" and "mail" in cue.meant):
            return "it asks for an e-mail address"
        if read.posts and cue.control.type == "textarea":
            return "it posts free text"
        if read.posts and cue.meant & {"card", "quantity"} and cue.control.type != "select":
            return "it asks for a quantity or a payment"
    return None


def _asks_for_message(read: FormCues) -> bool:
    areas = [cue for cue in read.cues if cue.control.type == "textarea"]
    return bool(areas) and (
        any(cue.meant & {"comment", "contact"} for cue in areas)
        or any("mail" in cue.meant or cue.control.type == "email" for cue in read.cues)
    )


def _buttons(read: FormCues) -> list[Cue]:
    """The buttons that may send the form, real submit buttons first."""
    buttons = [
        cue
        for cue in read.cues
        if cue.control.type in BUTTON_TYPES
        and cue.control.type != "reset"
        and not (_meaning(cue) and _meaning(cue) <= {"reset", "cancel"})
    ]
    return sorted(buttons, key=lambda cue: cue.control.type not in SUBMIT_TYPES)


def _meaning(button: Cue) -> set[str]:
    """A caption speaks for its button, unless it is as bare as "Go" or "Submit"."""
    if button.shown - {"go", "submit"}:
        return button.shown
    return button.shown | button.named | button.styled


def _searches(button: Cue) -> bool:
    meaning = _meaning(button)
    return "search" in meaning and not meaning & _OVERRULE_SEARCH


def _deed(meaning: set[str], posts: bool) -> str | None:
    if meaning & _LOOKING:
        meaning = meaning & _OVERRULE_SEARCH
    if not posts:
        meaning = meaning - _ONLY_BY_POST
    return next((deed for concept, deed in _DEEDS.items() if concept in meaning), None)


def _is_search_box(cue: Cue) -> bool:
    if cue.control.type not in BOX_TYPES or cue.named & _PERSONAL:
        return False
    return bool(cue.meant & SEARCHING) or "search" in cue.styled


def _is_page_wide(form: FormTree) -> bool:
    if any(c.type == "hidden" and "viewstate" in c.name.lower() for c in form.controls):
        return True
    links = form.element.iter_elements("a") if form.element is not None else ()
    return next(islice(links, _PAGE_WIDE_LINKS - 1, None), None) is not None


def _posts_search_back(form: FormTree) -> bool:
    if form.element is None or not any(c.name == "__EVENTTARGET" for c in form.controls):
        return False
    links = form.element.select("a[href*=postback i]")
    return any("search" in concepts(f"{a.text} {a.attr('id') or ''}") for a in links)
