"""Find where a site sent its form back with a complaint, in place of an answer."""

import re

from tsurube.html import Element, Tree, fold, is_shown, text
from tsurube.records import Hints, Listing
from tsurube.web.news import News
from tsurube.words import vocabulary

_MAX_LENGTH = 300
# What form libraries put on the message for one field: Django, Bootstrap, ASP.NET, Rails, JSF.
_OF_A_FIELD = (
    ".errorlist, .invalid-feedback, .field-validation-error, .validation-summary-errors, "
    ".field_with_errors + *, .ui-message-error, .has-error .help-block, .field-error, "
    "[aria-invalid=true] + :is(span, div, p, small)[class*=error i]"
)
_ERRORS = "[class*=error i], [id*=error i], [class*=invalid i], [class*=danger i], [id*=validat i]"
# Sites put notices and tips in these too, so here the words must complain as well.
_ALARMING = "[class*=validat i], [role=alert], font[color], [style*=red i]"
_WARNINGS = "[class*=warning i]"


def complaint(tree: Tree, hints: Hints, listing: Listing) -> str | None:
    """The site's own words against what was sent, unless the form's page had them already."""
    words, nothing = vocabulary("answers")["complaint"], vocabulary("records")["empty"]
    for said in _new(tree, hints, _OF_A_FIELD):
        if words.find(fold(said)) or not (listing.reason and listing.reason in said):
            return said
    errors = _new(tree, hints, _ERRORS)
    suspects = errors + _new(tree, hints, _ALARMING)
    if listing.records:
        # "Invalid" or "required" may be a record's own status.
        shown = [record.text for record in listing.records if len(listing.records) > 1]
        suspects = [said for said in suspects if not any(said in record for record in shown)]
    elif listing.says_empty:
        # "Nothing found" may be styled as an error. Another error beside it is about the query.
        reason = listing.reason or ""
        if other := [said for said in errors if reason and not _overlap(said, reason)]:
            return other[0]
        # The rest of such a page is tips: "words must be at least three letters long".
        suspects += [*_new(tree, hints, _WARNINGS), reason]
    elif (news := News(tree, hints.before)).is_short:
        suspects += news.lines
    for said in suspects:
        own = fold(said)
        for typed in hints.query:
            own = own.replace(fold(typed), " ") if words.find(fold(typed)) else own
        if len(said) <= _MAX_LENGTH and words.find(own) and not nothing.find(own):
            return said
    return None


def _overlap(said: str, reason: str) -> bool:
    return said in reason or reason in said or bool(vocabulary("records")["empty"].find(fold(said)))


def _new(tree: Tree, hints: Hints, selector: str) -> list[str]:
    """The messages about this search that the form's page lacks."""
    shown = [said for element, said in _messages(tree, selector) if _is_ours(element, hints)]
    old = [said for _, said in _messages(hints.before, selector)] if shown and hints.before else []
    return [said for said in shown if said not in old]


def _messages(tree: Tree, selector: str) -> list[tuple[Element, str]]:
    # A block that holds more than a message, such as a page of errors and tips, is no message.
    marked = (e for e in tree.body.select(selector) if not e.select_one("input, select, a[href]"))
    texts = ((element, text(element)) for element in marked if is_shown(element))
    return [
        (e, said) for e, said in texts if re.search(r"[^\W\d]", said) and len(said) <= _MAX_LENGTH
    ]


def _is_ours(message: Element, hints: Hints) -> bool:
    """Not in another form, such as a filter's or a newsletter's, where a style sheet hides it."""
    if (form := message.closest("form")) is None:
        return True
    boxes = form.select("input[name]:not([type=hidden i]), select[name], textarea[name]")
    if any((box.attr("value") or box.text) in hints.query for box in boxes):
        return True
    old = hints.before.body.select("input, select, textarea") if hints.before else []
    return bool(boxes) and {box.attr("name") for box in boxes} <= {e.attr("name") for e in old}
