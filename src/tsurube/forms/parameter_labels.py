"""Give every parameter of a form a key and a label that no other has."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby

from msgspec.structs import replace

from tsurube.forms.lexicon import meanings
from tsurube.forms.targets import Target
from tsurube.html import is_shown
from tsurube.patterns import pattern
from tsurube.words import bare

# A generated name longer than this tells a reader less than a number does.
_MAX_SHOWN_KEY = 20
_GENERAL = frozenset(("search", "keyword"))
_LIST_MARK = pattern(r"\s*[,/、・／&]\s*")


def with_unique_keys(targets: list[Target]) -> list[Target]:
    keys = _numbered([target.parameter.key for target in targets], "{}#{}")
    return [
        t if key == t.parameter.key else replace(t, parameter=replace(t.parameter, key=key))
        for t, key in zip(targets, keys, strict=True)
    ]


def with_unique_labels(targets: list[Target]) -> list[Target]:
    """Parameters that share a label are told apart as a reader would, or else by their keys."""
    listed = [target for target in targets if target.listed]
    uses = Counter(target.parameter.label for target in listed)
    labels = {t: _own_label(t, shared=uses[t.parameter.label] > 1) for t in listed}
    labels |= dict(_shared_out(labels))
    namesakes: defaultdict[str, list[Target]] = defaultdict(list)
    for target, label in labels.items():
        namesakes[bare(label)].append(target)
    for some in namesakes.values():
        if len(some) > 1:
            labels |= _told_apart(some, labels)
    unique = dict(zip(labels, _numbered(list(labels.values()), "{} ({})"), strict=True))
    return [_labelled(t, unique.get(t) or t.parameter.label or t.parameter.key) for t in targets]


def _labelled(target: Target, label: str) -> Target:
    if label == target.parameter.label:
        return target
    aliases = (*target.aliases, target.parameter.label)
    return replace(target, parameter=replace(target.parameter, label=label), aliases=aliases)


def _own_label(target: Target, shared: bool) -> str:
    label = target.parameter.label
    if target.slots and target.field.context.operator and (shared or not label):
        return f"{label} (operator)" if label else "Operator"
    return label or ("Query" if target.parameter.main else target.parameter.key)


def _shared_out(labels: dict[Target, str]) -> Iterator[tuple[Target, str]]:
    """The label "City, State, Zip" before three fields names one with each word."""
    for label, run in groupby(labels, labels.__getitem__):
        targets, names = list(run), _LIST_MARK.split(label)
        if len(targets) == len(names) > 1 and all(names):
            yield from zip(targets, names, strict=True)


def _told_apart(namesakes: list[Target], labels: dict[Target, str]) -> dict[Target, str]:
    """A lone box keeps the label. The others add their heading, their prompt or their key."""
    ranks = [_rank(target, is_first=not at) for at, target in enumerate(namesakes)]
    best = max(ranks)
    keeper = namesakes[ranks.index(best)] if ranks.count(best) == 1 else None
    marks: tuple[tuple[Callable[[Target], str], str], ...] = (
        (lambda t: "".join(t.field.context.headings[:1]), "{1} {0}"),
        (lambda t: "".join(t.field.context.headings[1:2]), "{1} {0}"),
        (lambda t: "" if t.field.options else t.field.prompt, "{0} ({1})"),
    )
    others = [target for target in namesakes if target is not keeper]
    for mark, layout in marks:
        if all(map(mark, others)) and len(set(map(mark, namesakes))) == len(namesakes):
            return {target: layout.format(labels[target], mark(target)) for target in others}
    found = {}
    for number, target in enumerate(others, 1):
        key = target.parameter.key
        if labels[target] != key:
            found[target] = f"{labels[target]} ({key if len(key) <= _MAX_SHOWN_KEY else number})"
    return found


def _rank(target: Target, is_first: bool) -> tuple[bool, int]:
    """Of the parameters with one label, a person means the one that this is highest for."""
    kind = target.field.type if target.slots else ""
    # In "Kind [select] [box]" the name may mean either, unless it is a word like "Search".
    if kind == "select" and is_first and not meanings(target.parameter.label) & _GENERAL:
        kind = "text"
    rank = {"checkbox": 0, "radio": 0, "select": 1, "": 2}.get(kind, 3)
    return is_shown(target.field.controls[0].element), rank


def _numbered(names: list[str], layout: str) -> list[str]:
    """The names, with a number added to each repeat."""
    taken, counts, unique = set(names), Counter[str](), []
    for name in names:
        counts[name] += 1
        numbered = name
        if counts[name] > 1:
            while (numbered := layout.format(name, counts[name])) in taken:
                counts[name] += 1
        unique.append(numbered)
    return unique
