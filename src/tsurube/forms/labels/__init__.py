"""Give each field the text that a person would read as its name.

What the markup ties to a field is taken at its word. For every other field, candidates are
proposed from the text around it and ranked by a small trained model, a form at a time.
"""

from itertools import pairwise

from msgspec.structs import replace

from tsurube.forms.controls import BUTTON_TYPES, CHECK_TYPES, Control
from tsurube.forms.labels.authored import Ties, caption
from tsurube.forms.labels.candidates import Candidate, Proposer
from tsurube.forms.labels.flow import BREAK, Flow, Item
from tsurube.forms.labels.label import Label
from tsurube.forms.labels.phrases import Phrases
from tsurube.forms.labels.pulldowns import read_pulldowns
from tsurube.forms.labels.rank import Model, choose, shipped_model
from tsurube.forms.labels.surroundings import surroundings
from tsurube.forms.labels.terms import find_terms, term_text
from tsurube.forms.labels.wording import tidy
from tsurube.forms.lexicon import meaning, meanings
from tsurube.html import Tree

__all__ = ["Label", "Page", "label_fields"]

Groups = list[tuple[Control, ...]]
# How sure a label is that no model has ranked.
_TIED, _BESIDE, _PICKED = 1.0, 0.9, 0.8
_STATED = ("label", "aria")
# "From" or "Month" alone is half a name, and its heading is the other half. Such words are short.
_PARTIAL, _MAX_JOINER = frozenset(("low", "high", "year", "month", "day")), 12


def label_fields(
    tree: Tree, forms: list[Groups], model: Model | None = None
) -> dict[Control, Label]:
    """The label of each field of a page's forms, under the field's first control."""
    page = Page(tree, forms)
    for groups in page.forms:
        proposed = page.propose(groups)
        chosen = choose(list(proposed.values()), model or shipped_model()) if proposed else []
        for control, (best, confidence) in zip(proposed, chosen, strict=True):
            if best:
                page.name(control, best, confidence)
        page.name_range_ends(groups)
        page.read_pulldowns(groups)
    return page.labels


class Page:
    """One page's fields, with what is known of each before and after ranking."""

    def __init__(self, tree: Tree, forms: list[Groups]) -> None:
        shown = [c for groups in forms for group in groups for c in group if c.type != "hidden"]
        self.labels: dict[Control, Label] = {}
        self.forms: list[Groups] = []
        if not shown:
            return
        self._flow, self._ties, self._phrases = Flow(tree, shown), Ties(tree), Phrases()
        self._reserved: set[Item] = set()
        self._proposer = Proposer(self._flow, self._phrases, self._reserved)
        self._around = {i.control: rest for i, *rest in surroundings(self._flow, self._phrases)}
        for groups in forms:
            visible = [group for group in groups if group[0].type != "hidden"]
            self.labels |= {group[0]: self._stated(group) for group in visible}
            self.forms.append([group for group in visible if group[0] in self._around])

    def propose(self, groups: Groups) -> dict[Control, list[Candidate]]:
        """The candidates for each field that needs a label or, if a lone checkbox, a heading."""
        proposed, line = {}, -1
        for group in groups:
            label = self.labels[group[0]]
            if label.source in ("none", "beside"):
                continues = label.line == line and not self._phrases.wording(label.before).name
                proposed[group[0]] = self._proposer.propose(group, continues)
            line = label.line
        return proposed

    def name(self, control: Control, best: Candidate, confidence: float) -> None:
        label = self.labels[control]
        self.labels[control] = (
            replace(label, heading=best.text)
            if label.text
            else replace(label, text=best.text, source=best.source, confidence=confidence)
        )

    def name_range_ends(self, groups: Groups) -> None:
        """After "Price", the word "to" is glue. After "From", or on a new line, it is a name."""
        for (earlier, *_), (control, *_) in pairwise(groups):
            first, label = self.labels[earlier], self.labels[control]
            senses = meaning(label.before) if 0 < len(label.before) < _MAX_JOINER else frozenset()
            if "joiner" in senses and "suffix" not in senses and label.source not in _STATED:
                opened = "low" in meanings(first.text) and first.text in first.before
                if opened or ("high" in senses and first.line != label.line) or not label.text:
                    word = tidy(label.before)
                    self.labels[control] = replace(label, text=word, source="before")
        for control, *_ in groups:
            label = self.labels[control]
            if len(label.text) < _MAX_JOINER and meaning(label.text) & _PARTIAL:
                heading = self._proposer.routes.heading(self._flow.of[control], label.text)
                self.labels[control] = replace(label, heading=heading)

    def read_pulldowns(self, groups: Groups) -> None:
        labels = self.labels
        pickers, operators = read_pulldowns(groups, labels)
        for operator in operators:
            labels[operator] = replace(labels[operator], operator=True)
        for box, picker in pickers.items():
            own, other = labels[box], labels[picker]
            # Where each has a name ("Search in", "Search for"), the box keeps its own.
            both = bool(own.text and other.text and own.text != other.text)
            both = both and own.text in own.before and other.text in other.before
            labels[box] = replace(own, picker=picker, picked=picker.type == "select" and not both)
            if not own.text and labels[box].picked:
                shown = next((choice.label for choice in picker.choices if choice.selected), "")
                text = self._phrases.wording(shown).name
                labels[box] = replace(
                    labels[box], text=text, source="pull-down", confidence=_PICKED
                )

    def _stated(self, group: tuple[Control, ...]) -> Label:
        first = group[0]
        if first.type in BUTTON_TYPES:
            text = caption(first.element)
            return Label(text, "caption", _TIED) if text else Label()
        place = self._around.get(first, ("", "", -1))
        if first.type in CHECK_TYPES:
            terms = self._terms(group)
            if first.type == "checkbox" and len(group) == 1 and terms[0]:
                return Label(terms[0], "beside", _BESIDE, *place, terms)
            text = self._phrases.wording(self._ties.group_name(first.element)).name
            return Label(text, "aria" if text else "none", _TIED * bool(text), *place, terms)
        text, source = self._ties.name(first.element)
        name = self._phrases.wording(text).name if text else ""
        if not name:
            return Label("", "none", 0.0, *place)
        return Label(name, source, _TIED, *place)

    def _terms(self, group: tuple[Control, ...]) -> tuple[str, ...]:
        """The text of each box. Its run is then no candidate for any field's label."""
        flow = self._flow
        tied = [self._ties.name(control.element)[0] for control in group]
        if not all(control in flow.of for control in group):
            return tuple(tied)
        items = [flow.of[control] for control in group]
        terms = []
        for item, run, text in zip(items, find_terms(flow, items), tied, strict=True):
            if run and (not text or run.text in text or text in run.text):
                following = flow.items[run.index + 1 : run.index + 2]
                followed = run.index > item.index and any(
                    i.is_field and i.control.type not in CHECK_TYPES and i.gap <= BREAK
                    for i in following
                    if i.control
                )
                if not followed:
                    self._reserved.add(run)
                text = text or term_text(run, followed)
            elif not text and len(group) > 1:
                text = self._proposer.routes.row_heading(item)
            terms.append(text.strip(" :：*") or text)
        return tuple(terms)
