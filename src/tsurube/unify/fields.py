"""Group the fields of many forms: profile them, score pairs, cluster, and name the clusters."""

from collections.abc import Sequence
from itertools import accumulate
from math import sqrt

from tsurube.unify.cluster import cluster
from tsurube.unify.model import Model, probabilities, shipped_model
from tsurube.unify.names import name_groups
from tsurube.unify.pairs import (
    compare,
    contradict,
    forms_to_compare,
    lone_places,
    only_ones,
    plainly_alike,
)
from tsurube.unify.profile import profiles
from tsurube.unify.rows import FormRow, Member, Unified
from tsurube.unify.terms import Lexicon, field_lexicon

# One pair of fields must be likelier than not. Two large groups that never meet in one form need
# much less: forms that have "From" lack "Origin" for a reason.
_LONE_PAIR = 0.5
_MANY_PAIRS = 0.02
# A contradiction must outweigh the faint likeness of any two text boxes.
_CONTRADICTION = -0.5
# Enough for one pair alone, and less than two fields with one label get.
_BY_RULE = 0.6
# Links weaker than this only slow the clustering down.
_NEGLIGIBLE = 0.01


def unify(
    forms: Sequence[FormRow], *, model: Model | None = None, words: Lexicon | None = None
) -> list[Unified]:
    """Every field of the forms, with those that mean the same. The largest groups come first.

    `model` and `words` are for measuring: other weights, and fewer words for fields.
    """
    forms = list({(form.source, form.index): form for form in forms}.values())
    model, by_form = model or shipped_model(), profiles(forms, words or field_lexicon())
    starts = [0, *accumulate(map(len, by_form))]
    compared = forms_to_compare(by_form)
    alone = [only_ones(form) for form in by_form]
    links = {}
    for one, other in compared:
        left, right = by_form[one], by_form[other]
        for (i, j), p in probabilities(model, compare(left, right)).items():
            if contradict(left[i], right[j]):
                links[starts[one] + i, starts[other] + j] = _CONTRADICTION
            elif p > _NEGLIGIBLE:
                links[starts[one] + i, starts[other] + j] = p
        for i, j in (*lone_places(left, right), *plainly_alike(alone[one], alone[other])):
            pair = starts[one] + i, starts[other] + j
            links[pair] = max(links.get(pair, 0), _BY_RULE)
    fields = [field for form in by_form for field in form]
    clusters = cluster([field.form for field in fields], links, compared, _threshold)
    groups = [[fields[at] for at in items] for items in sorted(clusters, key=len, reverse=True)]
    return [
        Unified(name, [Member(forms[f.form].source, forms[f.form].index, f.control) for f in group])
        for name, group in zip(name_groups(groups), groups, strict=True)
    ]


def _threshold(pairs: int) -> float:
    return _MANY_PAIRS + (_LONE_PAIR - _MANY_PAIRS) / sqrt(pairs)
