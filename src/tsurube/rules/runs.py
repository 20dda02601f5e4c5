"""Records that are no single element: runs of siblings, and text between separators."""

from collections import Counter
from itertools import groupby, pairwise

from tsurube.html import BLOCKS, Element, Node, Text
from tsurube.html.markup import HEADINGS, kind_of

Run = tuple[Node, ...]
# The kind of each node of a run that is a block. The runs of one list have few different ones.
Kinds = tuple[str | None, ...]

# With no other run to go by, these end the only one.
_ENDS_A_LIST = HEADINGS | {"hr", "form", "nav", "footer", "address", "center"}


def runs_from(starts: list[Element]) -> list[Run]:
    """Each start with the siblings that follow it, up to the next start or the list's end."""
    inner: list[tuple[Run, Kinds, bool]] = []
    for parent, group in groupby(starts, key=lambda start: start.parent):
        assert parent is not None
        siblings, members = tuple(parent.children), set(group)
        if is_preformatted := parent.closest("pre") is not None:
            siblings = tuple(piece for node in siblings for piece in _cut_at_last_line(node))
        kinds = breaks = _kinds(siblings)
        if is_preformatted:
            breaks = tuple(
                kind or _line_end(one) for kind, one in zip(kinds, siblings, strict=True)
            )
        at = [i for i, node in enumerate(siblings) if node in members]
        begins = [_line_start(breaks, i, floor) for floor, i in pairwise([-1, *at])]
        for begin, end in pairwise([*begins, len(siblings)]):
            inner.append((siblings[begin:end], kinds[begin:end], end == len(siblings)))
    models = Counter([kinds for _, kinds, is_last in inner if not is_last])
    if not models:
        return [_lone(run) for run, _, _ in inner]
    counts: Counter[str] = Counter()
    for model, times in models.items():
        counts.update(dict.fromkeys(filter(None, model), times))
    usual = {kind for kind, count in counts.items() if count * 2 > models.total()}
    seen, longest = set(counts), max(len(model) - model.count(None) for model in models)
    ends = {model: _intruder(model, usual) for model in models}
    return [
        _last(run, seen, longest) if is_last else run[: ends[kinds]]
        for run, kinds, is_last in inner
    ]


def runs_between(container: Element, separator: str) -> list[Run]:
    """The records that separators divide a container into."""
    return _without_odd_ends(split_at(container, separator))


def split_at(container: Element, separator: str) -> list[Run]:
    """The stretches of a container between separators: `hr`, `br`, or `br br` for a blank line."""
    tag, *again = separator.split()
    runs: list[list[Node]] = [[]]
    in_a_row = 0
    for node in container.children:
        if type(node) is Element and node.tag == tag:
            in_a_row += 1
            if in_a_row > len(again):
                runs.append([])
                continue
        elif not _is_blank(node):
            in_a_row = 0
        runs[-1].append(node)
    return [tuple(run) for run in runs if any(node.text.strip() for node in run)]


def _without_odd_ends(runs: list[Run]) -> list[Run]:
    """Leave out the heading and the pager that share a container with the records."""
    if len(runs) < 3:
        return runs
    tags = [
        [node.tag for node in run if type(node) is Element and node.tag != "br"] for run in runs
    ]
    middle = {tag for some in tags[1:-1] for tag in some}
    usual = set.intersection(*map(set, tags[len(runs) // 3 : len(runs) * 2 // 3 + 1]))
    most = max(map(len, tags[1:-1]))
    # What stands before the first record's first line is the page's, if no other record has it.
    foreign = [
        i
        for i, node in enumerate(runs[0])
        if type(node) is Element and node.tag in BLOCKS and node.tag not in middle | {"br"}
    ]
    if foreign:
        runs[0] = runs[0][foreign[-1] + 1 :]
    runs[-1] = _last(runs[-1], {k for run in runs[1:-1] for k in _kinds(run) if k}, len(runs[-1]))
    kept = []
    for i, run in enumerate(runs):
        own = [node.tag for node in run if type(node) is Element and node.tag != "br"]
        odd = i in (0, len(runs) - 1) and (len(own) > most + 1 or not middle.issuperset(own[:1]))
        if usual.issubset(own) and not odd and any(node.text.strip() for node in run):
            kept.append(run)
    return kept


def _cut_at_last_line(node: Node) -> Run:
    """In a `pre`, one text may end a record and have the "2." of the next on its last line."""
    before, newline, last = node.data.rpartition("\n") if type(node) is Text else ("", "", "")
    return (Text(before + newline), Text(last)) if newline and last.strip() else (node,)


def _line_end(node: Node) -> str | None:
    return "br" if type(node) is Text and "\n" in node.data else None


def _line_start(kinds: Kinds, at: int, floor: int) -> int:
    """Where the line of an inline start begins, so that its "1." or its icon goes with it."""
    if kinds[at]:
        return at
    begin = at
    while begin - 1 > floor and not kinds[begin - 1]:
        begin -= 1
    return at if begin - 1 == floor >= 0 else begin


def _kinds(run: Run) -> Kinds:
    return tuple([_block_kind(node) if type(node) is Element else None for node in run])


def _block_kind(element: Element) -> str | None:
    tag = element.tag
    if tag == "tr":
        return " ".join([cell.tag for cell in element.children if type(cell) is Element]) or "tr"
    return kind_of(tag, element.attr("class")) if tag in BLOCKS else None


def _is_blank(node: Node) -> bool:
    return type(node) is not Element and not (type(node) is Text and node.data.strip())


def _intruder(kinds: Kinds, usual: set[str]) -> int:
    """Where a group's heading, or an advert below a rule, comes between two records."""
    ruled = False
    first = (kinds[0] or "").partition(".")[0]
    for i, kind in enumerate(kinds):
        if i and kind:
            tag = kind.partition(".")[0]
            if tag < first and tag in HEADINGS and first in HEADINGS and i == _end(kinds):
                return i  # However many runs end so, an `h2` is no part of what an `h3` heads.
            if kind not in usual and (ruled or kind == "th" or tag in HEADINGS):
                return i
            ruled = kind == "hr"
    return len(kinds)


def _end(kinds: Kinds) -> int:
    """Where a run's last block is."""
    return max(i for i, kind in enumerate(kinds) if kind)


def _last(run: Run, seen: set[str], longest: int) -> Run:
    """The last run has no start after it, so it ends where it stops being like the others."""
    blocks = 0
    for i, kind in enumerate(_kinds(run)):
        if kind:
            blocks += 1
            if i and kind not in seen and not kind.startswith("dd"):
                return run[:i]
            if blocks >= longest and not kind.startswith("dd"):
                return run[: i + 1]
    return run


def _lone(run: Run) -> Run:
    breaks = 0
    for i, node in enumerate(run):
        tag = node.tag if type(node) is Element else ""
        breaks = breaks + 1 if tag == "br" else breaks * _is_blank(node)
        if i and (tag in _ENDS_A_LIST or breaks == 2 or _kinds((node,)) == ("th",)):
            return run[:i]
    return run
