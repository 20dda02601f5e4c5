"""A position in the template that the records of a list share, and what its markup says."""

from tsurube.html import BLOCKS, UNSEEN
from tsurube.records.markup import (
    CELLS,
    HEADINGS,
    hides,
    is_for_screen_readers,
    name_words,
)
from tsurube.records.names import marks_a_former_price

_HIGHLIGHTS = frozenset(
    """highlight highlighted highlighting highlite hilite hilight hl hit match matched searchmatch
    found keyword searchword searchterm term mark marked""".split()  # noqa: SIM905
)
_ICONS = frozenset({"material-icons", "material-symbols-outlined", "material-icons-outlined"})
_BADGES = frozenset({"badge", "label", "tag", "new"})
_BUTTONS = frozenset({"btn", "button"})
_CAPTIONS = frozenset({"label", "key", "caption", "lbl", "head", "th"})
_SELF_CONTAINED = frozenset({"a", "time", "cite", "label", "del", "s", "strike"})
STRUCK_STEP = "struck"


class Place:
    """What the tags and classes around a text say of it, in any record."""

    def __init__(
        self, parent: "Place | None" = None, tag: str = "", step: str = "", names: str = ""
    ) -> None:
        self.parent, self.tag = parent, tag
        self.below: dict[object, Place] = {}
        self.owner = self
        """The place whose field this one's text is part of."""
        self.classed = "." in step or "itemprop" in step
        self.block = tag in BLOCKS or parent is None
        self.soft = not self.block and tag not in _SELF_CONTAINED and step != STRUCK_STEP
        """Inline markup, which may be a field or only emphasis within one."""
        words = name_words(names) if names else ()
        self.highlight = tag == "mark" or (
            self.soft and len(words) < 4 and bool(words) and words[-1] in _HIGHLIGHTS
        )
        self.badge = self.soft and not _BADGES.isdisjoint(words)
        self.unseen = tag in UNSEEN
        self.mute: bool = bool(names) and is_mute(names)
        """Text that is no value: it is hidden by a class, or names an icon."""
        self.caption: bool = tag in ("dt", "th", "label") or not _CAPTIONS.isdisjoint(words[-1:])
        self.linked: bool = tag == "a"
        """A link's own text, as against a field of a card that is all one link."""
        self.heading: bool = tag in HEADINGS
        self.bold: bool = tag in ("b", "strong")
        self.button: bool = tag == "button" or (not self.block and not _BUTTONS.isdisjoint(words))
        self.cell: str | None = None
        """The step of the record's own table cell that this place is in."""
        self.names: tuple[str, ...] = (names,) if names else ()
        """The classes and microdata names around the place, the innermost first."""
        self.struck: bool = step == STRUCK_STEP
        """A price that is crossed out."""
        self.former = int(self.struck or (bool(names) and marks_a_former_price(names)))
        """How many of the elements around the text mark it as a price that no longer holds."""
        self.kept: tuple[str, ...] = ()
        """The steps that stay in the path however far below them a place is."""
        self.steps: tuple[str, ...] = ()
        self.depth = 0
        if parent:
            self._inherit(parent, step)
        self.path: str = _path(self.kept, self.steps)

    def _inherit(self, parent: "Place", step: str) -> None:
        self.depth = parent.depth + 1
        self.mute |= parent.mute
        self.heading |= parent.heading
        self.bold |= parent.bold
        self.linked |= parent.linked and not self.block
        self.button |= parent.button and not self.block
        self.caption |= parent.caption and not self.block
        self.names = (self.names + parent.names)[:3]
        self.cell = step if self.tag in CELLS and self.depth == 1 else parent.cell
        self.kept = (
            (*parent.kept, step) if self.former or (self.cell and not parent.cell) else parent.kept
        )
        self.struck |= parent.struck
        self.former += parent.former
        steps = parent.steps
        if self.classed:
            # Two named steps tell fields apart; more would only make the path brittle.
            named = [i for i, above in enumerate(steps) if "." in above]
            steps = steps[named[-1] :] if named else ()
        self.steps = steps if self.tag == "tbody" else (*steps[-7:], step)


def _path(kept: tuple[str, ...], steps: tuple[str, ...]) -> str:
    return " ".join([*(step for step in kept if step not in steps), *steps] if kept else steps)


def is_mute(names: str) -> bool:
    return hides(names) or is_for_screen_readers(names) or not _ICONS.isdisjoint(names.split())
