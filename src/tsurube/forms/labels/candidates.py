"""The texts that could be a field's label, each with the features that the ranker weighs."""

import re
from collections import Counter
from collections.abc import Container
from functools import cached_property, lru_cache

import msgspec

from tsurube.forms.controls import CHECK_TYPES, Choice, Control
from tsurube.forms.labels.flow import FAR, Flow, Item, common_group
from tsurube.forms.labels.phrases import is_remark, phrases
from tsurube.forms.labels.routes import Routes
from tsurube.forms.labels.sides import Sides
from tsurube.forms.labels.wording import Wording, read_wording, tidy
from tsurube.forms.lexicon import meaning, meanings
from tsurube.html import squeeze

# Features of the way from a text to its field are counted over at most this many items.
_MAX_PATH = 12
# A wrapper of this many fields says no more of a text in it than one of a hundred does.
_MANY_FIELDS = 4
_ASKING = frozenset(("search", "keyword", "prompt", "hint", "attribute"))


class Candidate(msgspec.Struct, eq=False, gc=False):
    """A possible label. `run` is where it stands, or None for one of the field's attributes.

    `continues` says that the field follows another on its line, with no name between them.
    """

    text: str
    source: str
    features: tuple[str, ...]
    run: Item | None = None
    continues: bool = False
    score: float = 0.0

    @property
    def is_prompt(self) -> bool:
        """Whether this asks for the field's value, from inside it or just before it."""
        if self.run:
            return {"prompt", "before box", "past 0 fields, 0 texts"}.issubset(self.features)
        prompts = ("placeholder", "option", "value that clears", "value that asks")
        return any(feature in prompts for feature in self.features)


class Proposer:
    """Proposes labels for the fields of one form."""

    def __init__(self, flow: Flow, tied: Container[str]) -> None:
        """`tied` has the labels that the markup ties to fields."""
        self.tied = tied
        self.flow, self.items = flow, flow.items
        self.repeats = Counter([item.text for item in flow.items])
        self.routes = Routes(flow)

    @cached_property
    def sides(self) -> Sides:
        return Sides(self.flow)

    def propose(self, group: tuple[Control, ...], continues: bool) -> list[Candidate]:
        control = group[0]
        item, last = self.flow.of[control], self.flow.of.get(group[-1])
        kind = "check" if control.type in CHECK_TYPES else "box"
        kind = "select" if control.type == "select" else kind
        # Boxes that run down a column, one in each row of other fields, are named by the column.
        down = last and last.cell != item.cell and last.index - item.index > 2 * len(group) - 2
        names = f"{control.name} {control.element.attr('id') or ''}".lower()
        found = _own(control, kind, names)
        reached = self.routes.to(item, is_box=kind != "check")
        plain = any("plainly" in routes[0] for routes in reached.values())
        for run, routes in reached.items():
            source = routes[0].partition(" ")[0]
            anothers = run.text.rstrip(" :：*") in self.tied
            # Another field's label may go on to name the rest of a range, but never an earlier
            # field. One that is wrapped around its control names nothing further away.
            wraps = (
                run.group.element.tag == "label" and not continues and run.index != item.index - 1
            )
            if anothers and (run.index > item.index or wraps):
                continue
            place = self._path(run, item, kind, source)
            place += (*routes, f"only {' + '.join(routes)}")
            if continues:
                place.append(f"continues, {routes[-1]}")
            if down:
                place += [f"down a column, {route}" for route in routes]
            if self.repeats[run.text] > 1:
                place += ("repeated", f"repeated {source}")
            if anothers and not continues:
                place.append("another field's label")
            if source == "after" and run.leads_a_field:
                place.append(f"after, but leads a field{', continues' if continues else ''}")
            if run.is_later_line:
                place.append("a later line")
            if kind != "check" and not plain:
                place += self.sides.signs(item, run)
            for phrase in phrases(run):
                features = (*place, *_crossed(phrase.traits, "after" if source == "after" else ""))
                if _echoes(phrase.name, names):
                    features += ("echoes name",)
                found.append(Candidate(phrase.name, source, features, run, continues))
        return found

    def _path(self, run: Item, item: Item, kind: str, source: str) -> list[str]:
        """What lies between a run and a field, and what encloses both."""
        items = self.items
        side, first, last = (
            ("before", run, item) if run.index < item.index else ("after", item, run)
        )
        shared = common_group(item, run)
        sharing = shared.fields if shared.fields < _MANY_FIELDS else _MANY_FIELDS
        features = [f"{side} {kind}", f"{side} shares with {sharing}"]
        if run.group is not shared and run.group.fields and source != "left":
            features.append("in another field's group")
        if last.index - first.index > _MAX_PATH:
            return [*features, "far"]
        gap, fields, texts, buttons = last.gap, 0, 0, False
        for passed in items[first.index + 1 : last.index]:
            gap = passed.gap if passed.gap > gap else gap
            if passed.is_field:
                fields += fields < 2
            elif passed.control:
                buttons = True
            elif texts < 2 and phrases(passed):
                if is_remark(passed):
                    features.append("past a remark")
                else:
                    texts += 1
        features += (
            f"{side} gap {gap}" if gap < FAR else "far",
            f"past {fields} fields, {texts} texts",
        )
        if fields:
            features.append(f"past fields{' and texts' if texts else ''}, gap {gap}")
        elif not texts:
            features.append(f"next {side}, gap {gap}")
        if buttons:
            features.append("past a button and a field" if fields else "past a button")
        # Text that touches another control may be that one's unit, hint or label.
        beyond = run.index - 1 if side == "before" else run.index + 1
        if 0 <= beyond < len(items) and (other := items[beyond].control):
            apart = items[max(beyond, run.index)].gap
            box = "checkbox" if other.type in CHECK_TYPES else "box"
            features.append(f"{side}, {_nearness(apart, gap)} to a {box}")
        return features


def _nearness(gap: int, other_gap: int) -> str:
    if gap == other_gap:
        return "as near"
    return "nearer" if gap < other_gap else "farther"


@lru_cache(1024)
def _crossed(traits: tuple[str, ...], place: str) -> tuple[str, ...]:
    """A trait may count differently after the field, or outside the form."""
    place = "outside" if "outside" in traits else place
    return (*traits, *[f"{place}, {trait}" for trait in traits]) if place else traits


def _own(control: Control, kind: str, names: str) -> list[Candidate]:
    """What is written in the field itself."""
    attr = control.element.attr
    texts = {"title": _without_access_key(control)} if kind != "check" else {}
    if kind == "box":
        texts["placeholder"] = attr("placeholder") or attr("data-placeholder")
        texts["value"] = control.value[:200]
    elif control.choices and _is_a_prompt(control.choices[0], names):
        texts["option"] = control.choices[0].label
    found = []
    for source, text in texts.items():
        wording = read_wording(squeeze(text or ""))
        # "To" is glue between two boxes, but a name inside one.
        if text and not wording.name and "high" in meaning(text):
            wording = Wording(tidy(text), ("part",))
        if text and wording.name:
            # "No limit" is a choice, and says nothing of what is chosen.
            if source == "option" and "any" in meaning(wording.name):
                continue
            features = ["own", source, *wording.traits, *[f"own {t}" for t in wording.traits]]
            if source == "value" and (attr("onfocus") or attr("onclick") or attr("onblur")):
                features.append("value that clears")
            elif source == "value":
                # On a page of results, the box holds the last query.
                asks = text.endswith(("...", "…")) or meanings(wording.name) & _ASKING
                features.append("value that asks" if asks else "value that may have been typed")
            if not wording.is_known:
                features.append(
                    f"{source} of unknown words{'' if text.isascii() else ', not ASCII'}"
                )
            if _echoes(wording.name, names):
                features.append(f"{source} echoes name")
            found.append(Candidate(wording.name, source, tuple(features)))
    return found


def _without_access_key(control: Control) -> str | None:
    """A tooltip may end in the key that leads to its field, as "Search [Alt+F]" does, or be it."""
    title, key = control.element.attr("title"), control.element.attr("accesskey")
    if not (title and key):
        return title
    return re.sub(rf"(?i)[\[(](?:\w+ ?[-+] ?)*{re.escape(key)}[\])]\s*$", "", title)


def _is_a_prompt(first: Choice, names: str) -> bool:
    """Whether a pull-down's first option asks for a choice, as "Select a town" does."""
    if first.value in ("", "0", "-1") or first.disabled:
        return True
    return "prompt" in meanings(first.label) or _echoes(first.label, names)


def _echoes(text: str, names: str) -> bool:
    """Whether one of a text's first words is also in the control's name."""
    for word in text.lower().split(None, 3)[:3]:  # noqa: SIM110  A generator takes twice as long.
        if len(word) > 2 and word[:5] in names:
            return True
    return False
