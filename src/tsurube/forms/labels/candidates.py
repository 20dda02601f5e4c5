"""The texts that could be a field's label, each with the features that the ranker weighs."""

from collections import Counter
from collections.abc import Iterator

import msgspec

from tsurube.forms.controls import CHECK_TYPES, Control
from tsurube.forms.labels.flow import FAR, Flow, Item, common_group, gap_between
from tsurube.forms.labels.phrases import Phrase, Phrases
from tsurube.forms.labels.routes import Routes
from tsurube.forms.labels.wording import read_wording

# Features of the way from a text to its field are counted over at most this many items.
_MAX_PATH = 12


class Candidate(msgspec.Struct, eq=False, gc=False):
    """A possible label. `run` is where it stands, or None for one of the field's attributes.

    `continues` says that the field follows another on its line, with no name between them.
    """

    text: str
    source: str
    features: list[str]
    run: Item | None = None
    continues: bool = False
    score: float = 0.0

    @property
    def is_prompt(self) -> bool:
        """Whether this asks for the field's value, from inside it or just before it."""
        if self.run:
            return {"prompt", "before box", "past 0 fields, 0 texts"}.issubset(self.features)
        return self.source in ("placeholder", "option") or "value that clears" in self.features


class Proposer:
    """Proposes labels for the fields of one form. Runs in `reserved` belong to something else."""

    def __init__(self, flow: Flow, phrases: Phrases, reserved: set[Item]) -> None:
        self.flow, self.items = flow, flow.items
        self.repeats = Counter([item.text for item in flow.items])
        self.phrases = phrases
        self.routes = Routes(flow, phrases, reserved)

    def propose(self, group: tuple[Control, ...], continues: bool) -> list[Candidate]:
        control = group[0]
        item, last = self.flow.of[control], self.flow.of.get(group[-1])
        kind = "check" if control.type in CHECK_TYPES else "box"
        kind = "select" if control.type == "select" else kind
        # Boxes that run down a column, one in each row of other fields, are named by the column.
        down = last and last.cell != item.cell and last.index - item.index > 2 * len(group) - 2
        names = f"{control.name} {control.element.attr('id') or ''}".lower()
        found = list(self._own(control, kind))
        for run, routes in self.routes.to(item, is_box=kind != "check").items():
            source = routes[0].partition(" ")[0]
            place = [*routes, f"only {' + '.join(routes)}", *self._path(run, item, kind, source)]
            if continues:
                place.append(f"continues, {routes[-1]}")
            if down:
                place += [f"down a column, {route}" for route in routes]
            if self.repeats[run.text] > 1:
                place.append("repeated")
            for phrase in self.phrases.of(run):
                features = [*place, *phrase.traits]
                if "outside" in phrase.traits:
                    features += [f"outside, {trait}" for trait in phrase.traits]
                if _echoes(phrase, names):
                    features.append("echoes name")
                found.append(Candidate(phrase.name, source, features, run, continues))
        return found

    def _own(self, control: Control, kind: str) -> Iterator[Candidate]:
        """What is written in the field itself."""
        attr = control.element.attr
        texts = {"title": attr("title")} if kind != "check" else {}
        if kind == "box":
            texts["placeholder"] = attr("placeholder") or attr("data-placeholder")
            texts["value"] = control.value[:200]
        elif control.choices and control.choices[0].value in ("", "0", "-1"):
            texts["option"] = control.choices[0].label
        for source, text in texts.items():
            if text and (wording := read_wording(" ".join(text.split()))).name:
                features = ["own", source, *wording.traits, *(f"own {t}" for t in wording.traits)]
                if source == "value" and (attr("onfocus") or attr("onclick") or attr("onblur")):
                    features.append("value that clears")
                yield Candidate(wording.name, source, features)

    def _path(self, run: Item, item: Item, kind: str, source: str) -> list[str]:
        """What lies between a run and a field, and what encloses both."""
        items = self.items
        side = "before" if run.index < item.index else "after"
        first, last = sorted((run.index, item.index))
        shared = common_group(item, run)
        features = [f"{side} {kind}", f"{side} shares with {min(shared.fields, 4)}"]
        if run.group is not shared and run.group.fields and source != "left":
            features.append("in another field's group")
        if last - first > _MAX_PATH:
            return [*features, "far"]
        gap = gap_between(items, first, last)
        between = items[first + 1 : last]
        fields = sum([other.is_field for other in between])
        texts = sum([bool(self.phrases.of(other)) for other in between if not other.control])
        features += (
            f"{side} gap {gap}" if gap < FAR else "far",
            f"past {min(fields, 2)} fields, {min(texts, 2)} texts",
        )
        if fields:
            features.append(f"past fields{' and texts' * bool(texts)}, gap {gap}")
        elif not texts:
            features.append(f"next {side}, gap {gap}")
        if any(other.control and not other.is_field for other in between):
            features.append("past a button")
        # Text that touches another control may be that one's unit, hint or label.
        beyond = run.index - 1 if side == "before" else run.index + 1
        if 0 <= beyond < len(items) and (other := items[beyond].control):
            apart = items[max(beyond, run.index)].gap
            nearer = "nearer" if apart < gap else "as near" if apart == gap else "farther"
            features.append(f"{side}, {nearer} to a {'check' * (other.type in CHECK_TYPES)}box")
        return features


def _echoes(phrase: Phrase, names: str) -> bool:
    """Whether one of a text's first words is also in the control's name."""
    return any(len(w) > 2 and w[:5] in names for w in phrase.name.lower().split(None, 3)[:3])
