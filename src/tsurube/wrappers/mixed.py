"""A wrapper that takes several fields as one, and the narrower wrapper for just the attribute.

The first value of a table is the author on most pages, and the translator on those with no author.
The labels show that, and so does a price that stands among the related items.
"""

from collections import Counter
from itertools import chain
from statistics import fmean

from msgspec.structs import replace

from tsurube.rules import Field
from tsurube.rules.labels import COLONS, Labels
from tsurube.rules.passages import Passage
from tsurube.wrappers.candidates import Candidate
from tsurube.wrappers.dictionary import Clues
from tsurube.wrappers.features import Evidence, Ranked
from tsurube.wrappers.sample import FIXED, Sample, SamplePage

# A label that names the attribute this well is its label.
_WELL_NAMED = 0.75
# Known values under one label only could be there by chance, unless there are so many.
_KNOWN_THAT_TELL = 2
# A wrapper for one value that slips takes a neighbour or two. One that takes more is for a list.
_MOST_FIELDS = 3


def unmixed(evidence: Evidence, wrappers: list[Field], ranked: list[Ranked]) -> list[Field]:
    """The wrappers, or one that leaves out what they take of other fields and other items."""
    if len(wrappers) > 1:
        return wrappers
    taken = Candidate(evidence.sample, wrappers[0])
    narrower = _by_label(taken, evidence.clues, ranked) or _of_own_item(evidence, taken, ranked)
    return [narrower] if narrower else wrappers


def is_a_list(candidate: Candidate, clues: Clues) -> bool:
    """Whether a page has many values, so that their labels may only head the groups of one list."""
    return clues.name.is_plural or fmean(map(len, candidate.found)) > _MOST_FIELDS


def fields_of(candidate: Candidate) -> dict[str, list[str]]:
    """A candidate's values by the template's labels that they stand under."""
    fields: dict[str, list[str]] = {}
    for page, found in zip(candidate.sample.pages, candidate.found, strict=True):
        label = ""
        for passage, value in found:
            if label := _label(candidate.sample, page, passage) or label:
                same = (known for known in fields if Labels([known]).own(label))
                fields.setdefault(next(same, label), []).append(value)
    return fields


def takes_other_fields(candidate: Candidate) -> bool:
    """Whether it takes values under a label that also stands on the pages with its usual one.

    "Sale" only takes the place of "Price", but "Translator" stands beside "Author".
    """
    fields = fields_of(candidate)
    if len(fields) < 2:
        return False
    usual = max(fields, key=lambda label: len(fields[label]))
    pairs = zip(candidate.sample.pages, candidate.texts, strict=True)
    pages = [page for page, texts in pairs if not set(texts).isdisjoint(fields[usual])]
    return any(label in page.texts for label in fields.keys() - {usual} for page in pages)


def _label(sample: Sample, page: SamplePage, passage: Passage) -> str:
    """The text before a value, if it is set as a label is."""
    label, before = page.label(passage), page.before(passage.nodes[0])
    if not (label and before):
        return ""
    if label == page.caption(passage.element):
        return label
    # An item's name is set off too, but differs from page to page.
    is_set_off = (
        label.endswith(COLONS) or page.rank(Passage(label, [before], page.holder(before))) > 1
    )
    return label if is_set_off and sample.spread(label) > FIXED else ""


def _by_label(taken: Candidate, clues: Clues, ranked: list[Ranked]) -> Field | None:
    """Of values under several labels, a wrapper for those under the attribute's."""
    fields = fields_of(taken)
    if len(fields) < 2 or taken.wrapper.label:
        return None
    if not (label := _telling(fields, clues, is_a_list(taken, clues), ranked[0].candidate.wrapper)):
        return None
    labelled = [one.candidate for one in ranked if one.candidate.wrapper.label == label]
    for other in (*labelled, Candidate(taken.sample, replace(taken.wrapper, label=label))):
        has_all = Counter(chain.from_iterable(other.texts)) >= Counter(fields[label])
        if has_all or other is ranked[0].candidate:
            loses_pages = sum(map(bool, other.found)) < sum(map(bool, taken.found))
            return other.wrapper if takes_other_fields(taken) or not loses_pages else None
    return None


def _telling(fields: dict[str, list[str]], clues: Clues, is_list: bool, best: Field) -> str | None:
    """The one label that is the attribute's: by its name, by the known values, or by the ranker."""
    named = [label for label in fields if clues.name.fit(label) >= _WELL_NAMED]
    hit = [label for label, texts in fields.items() if any(map(clues.hits, texts))]
    if named:
        heads_groups = is_list and hit not in ([], named)
        return named[0] if len(named) == 1 and not heads_groups else None
    known = {text for label in hit for text in fields[label] if clues.is_word(text)}
    if len(known) < _KNOWN_THAT_TELL:
        return None
    if len(hit) == 1:
        return hit[0]
    return best.label if best.label in hit and len(hit) <= len(fields) / 2 else None


def _of_own_item(evidence: Evidence, taken: Candidate, ranked: list[Ranked]) -> Field | None:
    """Of values both among the related items and outside them, a wrapper for just the latter."""
    sample = evidence.sample
    own = [
        [value for passage, value in found if not sample.setting(page, passage).extras]
        for page, found in zip(sample.pages, taken.found, strict=True)
    ]
    if own == taken.texts or fmean(map(bool, own)) < 0.5 or evidence.clues.name.is_plural:
        return None
    return next((one.candidate.wrapper for one in ranked if one.candidate.texts == own), None)
