"""Describe a candidate list by signs that mean the same on any site.

A sign must earn its time: cross-validation is worse without it, or it alone tells some sort of page
from a list. With fewer signs the scorer also holds better on new sites.
"""

from tsurube.html import fold
from tsurube.records.lists.boxes import Signs, spread, usual_shape
from tsurube.records.lists.candidates import Candidate
from tsurube.records.lists.content_signs import content_signs
from tsurube.records.lists.evidence import Evidence
from tsurube.records.lists.evidence_signs import hint_signs, statement_signs
from tsurube.records.lists.joins import start_of_extras
from tsurube.records.lists.member_signs import member_signs, own_rows
from tsurube.records.lists.place_signs import extent_signs, place_signs, share_of_the_main_part

# Texts are read from a few of the first records, however long the list.
_READ, _READ_FROM = 4, 20
_READ_CHARS = 400


def first_signs(evidence: Evidence, candidate: Candidate) -> Signs:
    """The signs that cost little: where a list stands, its size, its flaws, the stated count."""
    signs = place_signs(evidence, candidate) | statement_signs(evidence, candidate)
    if len(candidate) > 1:
        signs |= extent_signs(evidence, candidate)
        # A group may be headed "Popular science", and be results all the same.
        if "as many as stated" not in signs:
            signs["ends in extras"] = start_of_extras(evidence.outline, candidate) is not None
    else:
        signs["alone"] = 1
    return signs | dict.fromkeys(candidate.flaws, 1.0)


def all_signs(evidence: Evidence, candidate: Candidate, first: Signs) -> Signs:
    """The first signs, with what the records hold, how alike they are, and a search's hints."""
    core, shares_cells = own_rows(candidate)
    usual = usual_shape(core)
    # Lists that differ only in an odd record share their contents. That saves time, and keeps the
    # luck of a sample from deciding between them.
    middle = core[len(core) // 2]
    template = (core[0].parent, core[-1].parent, middle.tag, usual)
    if len(core) == 1 or middle.run:
        template = (middle, middle, middle.tag, usual)
    if template not in evidence.templates:
        measured = [box for box in core[:_READ_FROM] if not box.copied] or core
        shown = [evidence.outline.text(box)[:_READ_CHARS] for box in spread(measured, _READ)]
        texts = list(map(fold, shown))
        evidence.templates[template] = content_signs(candidate, core, texts), shown, texts
    contents, shown, texts = evidence.templates[template]
    signs = first | contents
    signs |= hint_signs(evidence, signs, core[0].href, shown, texts)
    if len(candidate.records) == 1:
        from tsurube.records.lists.lone_signs import lone_signs  # Most pages need none.

        # One record is judged on the same things as many, but may weigh them otherwise.
        copies = {f"alone, {name}": size for name, size in signs.items() if name != "alone"}
        return signs | copies | lone_signs(evidence, candidate, texts[0])
    signs["rows that share cells"] = shares_cells
    # What articles have beside them, such as related posts, is seldom this long a list.
    signs["many linked pictures"] = signs["linked picture"] * (len(candidate.records) > 8)
    if "bare links" in signs:
        # A menu and a list of titles are built alike. Only their places tell them apart.
        main_part = signs["all of the page"] or share_of_the_main_part(candidate)
        signs["bare links, share of the main part"] = main_part
    return signs | member_signs(evidence, candidate, core, usual, texts)
