"""Decide a form's kind, then the roles of its controls in the light of that kind."""

from pathlib import Path

import msgspec

from tsurube.forms.controls import Control, FormTree
from tsurube.forms.cues import Cue, FormCues, read_cues
from tsurube.forms.hazard import danger, only_searches, separate_search
from tsurube.forms.kinds.features import kind_features, role_features
from tsurube.model import Classifier, load

KINDS_FILE, ROLES_FILE = (Path(__file__).with_name(name) for name in ("kinds.json", "roles.json"))
# A search box among other tasks is a search form, but ranks below one that only searches.
_SHARED_SEARCHNESS = 0.5
# The model is sure of a header's box, a row of filters and a full search form alike. The discount
# ranks them: the full form, the box, the filters. All the filters together count as half a box.
_BARE_DISCOUNT = 0.3
_REFINEMENTS = 4


class Classification(msgspec.Struct, frozen=True):
    """A form's kind, and the role of each field that is not hidden, under its first control.

    `searchness` ranks forms: the probability of `search`, a little less for a form that asks less.
    """

    kind: str
    searchness: float
    roles: dict[Control, str]


def classify(read: FormCues) -> Classification:
    """The kind of a form and the role of each of its controls."""
    return decide(read, load(KINDS_FILE, Classifier), load(ROLES_FILE, Classifier))


def hazard(form: FormTree) -> str | None:
    """Why a search must never submit this form, if there is a reason."""
    return danger(read_cues(form, {}))


def decide(read: FormCues, kinds: Classifier, roles: Classifier) -> Classification:
    """`classify` with given models, as cross-validation needs it."""
    if not read.cues:
        return Classification("other", 0.0, {})
    chances = kinds.chances(kind_features(read))
    buttons = {cue.control: _button_role(cue) for cue in read.cues if cue.shape == "button"}
    asks_nothing = len(buttons) == len(read.cues)
    if asks_nothing or (chances["search"] == max(chances.values()) and danger(read)):
        chances["search"] = 0.0
    kind = max(chances, key=chances.__getitem__)
    if kind != "search" and not asks_nothing and only_searches(read) and not danger(read):
        kind, chances["search"] = "search", _SHARED_SEARCHNESS
    found = {cue.control: roles.best(own) for cue, own in role_features(read, kind)} | buttons
    if kind != "search" and (box := separate_search(read)) and not danger(read):
        found[box.control] = "search query"
        return Classification("search", _SHARED_SEARCHNESS, found)
    searchness = chances["search"] * _reach(list(found.values()))
    return Classification(kind, searchness, found)


def _button_role(button: Cue) -> str:
    purpose = button.purpose
    if button.control.type == "reset" or ("reset" in purpose and "password" not in purpose):
        return "reset/clear button"
    if "cancel" in purpose:
        return "cancel button"
    return "submit button" if purpose or button.control.type != "button" else "other"


def _reach(roles: list[str]) -> float:
    """A factor a little under 1, which grows with what the form lets a person ask."""
    refinements = min(roles.count("search category / refinement"), _REFINEMENTS)
    asks = roles.count("search query") + refinements / (2 * _REFINEMENTS)
    return 1 - _BARE_DISCOUNT / (1 + 2 * asks)
