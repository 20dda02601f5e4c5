"""Decide a form's kind, then the roles of its controls in the light of that kind."""

from collections.abc import Mapping

import msgspec

from tsurube.forms.classify.cues import Cue, FormCues, group_of, read_cues
from tsurube.forms.classify.features import kind_features, role_features
from tsurube.forms.classify.guard import danger, separate_search
from tsurube.forms.classify.model import Model, shipped
from tsurube.forms.controls import Control, FormTree

# A search box among other tasks is a search form, but ranks below one that only searches.
_SHARED_SEARCHNESS = 0.5


class Classification(msgspec.Struct, frozen=True):
    """`searchness` is the probability of the kind `search`. Hidden controls have no role."""

    kind: str
    searchness: float
    roles: dict[Control, str]


def classify(form: FormTree, labels: Mapping[Control, str]) -> Classification:
    """The kind of a form and the role of each of its controls."""
    return decide(read_cues(form, labels), shipped("kinds"), shipped("roles"))


def hazard(form: FormTree) -> str | None:
    """Why a search must never submit this form, if there is a reason."""
    return danger(read_cues(form, {}))


def decide(read: FormCues, kinds: Model, roles: Model) -> Classification:
    """`classify` with given models, as cross-validation needs it."""
    chances = kinds.probabilities(kind_features(read))
    if chances["search"] == max(chances.values()) and danger(read):
        chances["search"] = 0.0
    kind = max(chances, key=chances.__getitem__)
    found = dict(zip(read.cues, map(roles.best, role_features(read, kind)), strict=True))
    if kind != "search" and (pair := separate_search(read)) and not danger(read):
        found[pair[0]] = "search query"
        return Classification("search", _SHARED_SEARCHNESS, _spread(read.form, found))
    return Classification(kind, chances["search"], _spread(read.form, found))


def _spread(form: FormTree, found: dict[Cue, str]) -> dict[Control, str]:
    roles = {group_of(cue.control): role for cue, role in found.items()}
    return {c: roles[group_of(c)] for c in form.controls if c.type != "hidden"}
