"""One form's fields, with what is known of each before and after its candidates are ranked."""

from itertools import pairwise

from tsurube.forms.controls import BUTTON_TYPES, CHECK_TYPES, Control, FormTree
from tsurube.forms.labels.authored import Ties, caption
from tsurube.forms.labels.candidates import Candidate, Proposer
from tsurube.forms.labels.flow import BREAK, CELL, Flow, Item
from tsurube.forms.labels.headings import find_headings
from tsurube.forms.labels.label import Label
from tsurube.forms.labels.phrases import can_name
from tsurube.forms.labels.rank import Verdict
from tsurube.forms.labels.routes import Routes
from tsurube.forms.labels.surroundings import place_fields
from tsurube.forms.labels.terms import find_terms, term_text
from tsurube.forms.labels.wording import read_wording, tidy, without_currency
from tsurube.forms.lexicon import meaning
from tsurube.forms.widgets import hidden_twins

# How sure a label is that no model has ranked.
_TIED, _BESIDE = 1.0, 0.9
# Words such as "to", "from" and "until" are no longer than this.
_SHORT = 12
# A consent dialog has hundreds of nameless switches. Among so many, their own labels are enough.
_CROWD = 100
# A text written in a field names that field alone.
_OWN = ("placeholder", "value", "option", "title")


class Reading:
    """The steps of `label_fields` that read the page. `labels` fills up as they are taken."""

    def __init__(self, form: FormTree, ties: Ties) -> None:
        self.labels: dict[Control, Label] = {}
        self.fields: list[tuple[Control, ...]] = []
        self._form, self._ties = form, ties
        self._continuing: set[Control] = set()
        self._heirs: list[tuple[Label, Label]] = []
        self._switches: dict[Item | None, Control] = {}
        tied: list[list[tuple[str, str]]] = []
        self._twins = hidden_twins(form)
        crowded = len(form.groups) > _CROWD
        for group in form.groups:
            first = group[0]
            if first.type in BUTTON_TYPES:
                text = caption(first.element)
                self.labels[first] = Label(text, "caption", _TIED) if text else Label()
            elif first.type != "hidden" and first not in self._twins:
                names = [ties.name(control.element) for control in group]
                if crowded and first.type == "checkbox" and not first.name and names[0][0]:
                    self.labels[first] = _lone_checkbox(*names[0], _TIED)
                else:
                    self.fields.append(group)
                    tied.append(names)
        needed = _needs_page(self.fields, tied)
        self._flow = Flow(form, self.fields, self._twins) if needed else None
        for group, names in zip(self.fields, tied, strict=True):
            self.labels[group[0]] = self._stated(group, names)
        self._tell_apart()
        if self._flow:
            self._continuing = place_fields(self._flow, self.labels)

    def propose(self) -> dict[Control, list[Candidate]]:
        """The candidates for each field with no label, and for a run of checkboxes' heading."""
        proposed: dict[Control, list[Candidate]] = {}
        if not (flow := self._flow):
            return proposed
        labels = [self.labels[group[0]] for group in self.fields]
        proposer = Proposer(flow, {label.text for label in labels if label.confidence == _TIED})
        for i, (group, label) in enumerate(zip(self.fields, labels, strict=True)):
            if not (self._opens_run(flow, i, labels) if label.lone else label.source == "none"):
                continue
            earlier = labels[i - 1] if i and labels[i - 1].line == label.line >= 0 else None
            continues = earlier is not None and group[0] in self._continuing
            if earlier and continues and not (earlier.terms or label.terms):
                self._heirs.append((earlier, label))
                # Glue such as ～ or 年 settles it, unless the field has a prompt of its own.
                if without_currency(label.before).strip("*: ") and not _has_a_prompt(group[0]):
                    continue
            if group[0] in flow.of:
                proposed[group[0]] = proposer.propose(group, continues)
        return proposed

    def _opens_run(self, flow: Flow, at: int, labels: list[Label]) -> bool:
        """Whether a lone checkbox is the first of several that may have a heading."""
        if at + 1 == len(labels) or not labels[at + 1].lone:
            return False
        if not (at and labels[at - 1].lone):
            return True
        above, own = flow.of.get(self.fields[at - 1][0]), flow.of.get(self.fields[at][0])
        between = flow.items[above.index + 1 : own.index] if above and own else []
        return labels[at - 1].line != labels[at].line and any(map(can_name, between))

    def name(self, control: Control, verdict: Verdict) -> None:
        label, best = self.labels[control], verdict.best
        if best is None:
            return
        if label.text:
            label.headings = (best.text,)
        else:
            label.text, label.source, label.confidence = best.text, best.source, verdict.confidence
            label.switch = self._switches.get(best.run)
            label.other_names = verdict.rivals
            prompt = read_wording(control.element.attr("placeholder") or "")
            label.has_a_sample = bool(best.run and prompt.name) and not prompt.is_known

    def name_halves(self) -> None:
        """Name the later fields of ranges and split values."""
        for first, label in self._heirs:
            # If the first box's placeholder was only a sample ("Jane"), so is the next one's.
            sample = label.source == "placeholder" and first.has_a_sample
            if first.text and (sample or not label.text) and first.source not in _OWN:
                label.text, label.source = first.text, "neighbour"
                label.has_a_sample = sample
                label.confidence, label.switch = min(first.confidence, _BESIDE), first.switch
        # After "Price", "to" is glue. After "From" or nothing, or on a new line, a name.
        labels = [self.labels[group[0]] for group in self.fields]
        for first, label in pairwise([Label(), *labels]):
            # 下限[ ]円 上限[ ]円: where the low end has a name of its own, so has the high one.
            last = tidy(label.before).rpartition(" ")[2]
            ends = "low" in meaning(first.text) and meaning(last) & {"high", "suffix"} == {"high"}
            if ends and first.line == label.line and label.confidence != _TIED:
                label.text, label.source, label.confidence = last, "before", _BESIDE
            if not 0 < len(label.before) < _SHORT or label.confidence == _TIED:
                continue
            if "low" in meaning(label.text) or label.source == "above":
                continue
            senses = meaning(without_currency(label.before))
            if "joiner" in senses and "suffix" not in senses:
                words = without_currency(first.text).split() or [""]
                opened = "low" in meaning(words[0]) | meaning(words[-1])
                opened = opened and (first.source == "neighbour" or first.text in first.before)
                if opened or ("high" in senses and first.line != label.line) or not label.text:
                    label.text, label.source = tidy(label.before), "before"
                    label.confidence = _BESIDE

    def name_twins(self) -> None:
        for hidden, shown in self._twins.items():
            label = self.labels[shown]
            self.labels[hidden] = Label(label.text, "neighbour", label.confidence, twin=shown)

    def find_headings(self) -> None:
        """Note what stands over each field. Only parameters need that, so it is a step apart."""
        if len(self.fields) < 2:
            return
        flow = self._flow or Flow(self._form, self.fields, self._twins)
        taken = {self.labels[group[0]].text for group in self.fields}
        for group in self.fields:
            label, item = self.labels[group[0]], flow.of.get(group[0])
            if item and not label.lone:
                label.headings = find_headings(flow, item, label.text, taken)

    def _tell_apart(self) -> None:
        """Neighbours with one `aria-label`, such as "Search", are known by their placeholders."""
        for pair in pairwise([group[0] for group in self.fields]):
            first, second = self.labels[pair[0]], self.labels[pair[1]]
            if first.source == second.source == "aria" and first.text == second.text:
                for control, label in zip(pair, (first, second), strict=True):
                    if prompt := read_wording(control.element.attr("placeholder") or "").name:
                        label.text, label.source = prompt, "placeholder"

    def _stated(self, group: tuple[Control, ...], tied: list[tuple[str, str]]) -> Label:
        first = group[0]
        if first.type in CHECK_TYPES:
            terms = self._terms(group, [text for text, _ in tied])
            if first.type == "checkbox" and len(group) == 1 and terms[0]:
                stated = (tied[0][1], _TIED) if tied[0][0] else ("beside", _BESIDE)
                return _lone_checkbox(terms[0], *stated)
            name = read_wording(self._ties.group_name(first.element)).name
            return Label(name, "aria", _TIED, terms=terms) if name else Label(terms=terms)
        text, source = tied[0]
        name = read_wording(text).name if text else ""
        if not name:
            return Label(before=text)
        return Label(name, source, _TIED, text, other_names=self._ties.parts(first.element))

    def _terms(self, group: tuple[Control, ...], tied: list[str]) -> tuple[str, ...]:
        """The text of each box. Its run is then no candidate for any field's label."""
        flow = self._flow
        items = [flow.of[control] for control in group if control in flow.of] if flow else []
        if not flow or len(items) < len(group):
            return tuple([text.strip(" :：*") for text in tied])
        terms = []
        for item, run, text in zip(items, find_terms(flow, items), tied, strict=True):
            if run and (not text or run.text in text or text in run.text):
                followed = run.index > item.index and _before_a_box(flow, run)
                if followed and text and _is_an_option(item, run, len(group)):
                    followed = False
                if not followed:
                    run.reserved = True
                elif item.control and flow.items[run.index + 1].gap <= CELL:
                    self._switches[run] = item.control
                text = text or term_text(run, followed)
            elif not text and len(group) > 1:
                text = Routes(flow).row_heading(item)
            terms.append(text.strip(" :：*") or text)
        return tuple(terms)


def _has_a_prompt(control: Control) -> bool:
    attr = control.element.attr
    return bool(attr("placeholder") or attr("title") or any(map(str.isalpha, control.value)))


def _lone_checkbox(term: str, source: str, confidence: float) -> Label:
    term = term.strip(" :：*") or term
    return Label(read_wording(term).name or term, source, confidence, terms=(term,), lone=True)


def _needs_page(fields: list[tuple[Control, ...]], tied: list[list[tuple[str, str]]]) -> bool:
    """The page is read only for a field with no whole name, or for two that may make one value."""
    for group, names in zip(fields, tied, strict=True):
        name = read_wording(names[0][0]).name
        if not name or _is_half(name) or len(group) > 1 or group[0].type == "radio":
            return True
    return any(map(_may_pair, pairwise(fields)))


def _is_half(name: str) -> bool:
    return 0 < len(name) < _SHORT and "part" in read_wording(name).traits


def _may_pair(groups: tuple[tuple[Control, ...], tuple[Control, ...]]) -> bool:
    kinds = {groups[0][0].type, groups[1][0].type}
    return not kinds & {"password", "email", "file"} and (
        len(kinds) == 1 or "checkbox" not in kinds
    )


def _before_a_box(flow: Flow, run: Item) -> bool:
    """Whether a term may name the next field too, as in "Other: [   ]"."""
    following = flow.items[min(run.index + 1, len(flow.items) - 1)]
    if not (following.control and following.is_field) or following.control.type in CHECK_TYPES:
        return False
    if following.gap != BREAK:
        return following.gap <= CELL
    return run.text.endswith((":", "：", ")", "）")) or "leads on" in read_wording(run.text).traits


def _is_an_option(item: Item, run: Item, boxes: int) -> bool:
    """Whether a lone checkbox's own `label` ends before the next field, and so names no more."""
    box = item.control
    if not box or box.type != "checkbox" or boxes > 1 or run.text.endswith((":", "：")):
        return False
    label = box.element.closest("label")
    return label is not None and len(label.select("input, select, textarea")) == 1
