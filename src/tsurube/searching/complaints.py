"""Find where a site sent its form back with a complaint, in place of an answer."""

from tsurube.html import Tree, fold, is_shown, text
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
# Sites show "nothing found" in these too, so here the words must complain as well.
_ALARMING = (
    "[class*=error i], [id*=error i], [class*=invalid i], [class*=validat i], [id*=validat i], "
    "[class*=danger i], [class*=warning i], [role=alert], font[color], [style*=red i]"
)


def complaint(tree: Tree, hints: Hints, listing: Listing) -> str | None:
    """The site's own words against what was sent, unless the form's page had them already."""
    words = vocabulary("answers")["complaint"]
    for said in _new(tree, hints.before, _OF_A_FIELD):
        if words.find(fold(said)) or not (listing.reason and listing.reason in said):
            return said
    # Beside records, "invalid" or "required" may be a record's own status.
    shown = [record.text for record in listing.records if len(listing.records) > 1]
    marked = [s for s in _new(tree, hints.before, _ALARMING) if not any(s in r for r in shown)]
    if listing.records:
        plain = []
    elif listing.says_empty:  # The rest of such a page is tips: "words must be at least…".
        plain = [listing.reason or ""]
    else:
        plain = News(tree, hints.before).lines
    for said in (*marked, *plain):
        own = fold(said)
        for typed in hints.query:
            own = own.replace(fold(typed), " ") if words.find(fold(typed)) else own
        if len(said) <= _MAX_LENGTH and words.find(own):
            return said
    return None


def _new(tree: Tree, before: Tree | None, selector: str) -> list[str]:
    shown = _messages(tree, selector)
    old = _messages(before, selector) if shown and before else []
    return [said for said in shown if said not in old]


def _messages(tree: Tree, selector: str) -> list[str]:
    texts = (text(element) for element in tree.body.select(selector) if is_shown(element))
    return [said for said in texts if any(map(str.isalpha, said)) and len(said) <= _MAX_LENGTH]
