"""Records that are no single element: runs of siblings, and text between separators."""

from itertools import groupby, pairwise

from tsurube.html import BLOCKS, Element, Node, Text
from tsurube.records.markup import HEADINGS, child_elements, kind_of

Run = tuple[Node, ...]

# With no other run to go by, these end the only one.
_ENDS_A_LIST = HEADINGS | {"hr", "form", "nav", "footer", "address", "center"}


def runs_from(starts: list[Element]) -> list[Run]:
    """Each start with the siblings that follow it, up to the next start or the list's end."""
    inner: list[tuple[Run, bool]] = []
    for parent, group in groupby(starts, key=lambda start: start.parent):
        assert parent is not None
        siblings, members = parent.children, set(group)
        at = [i for i, node in enumerate(siblings) if node in members]
        begins = [_line_start(siblings, i, floor) for floor, i in pairwise([-1, *at])]
        for begin, end in pairwise([*begins, len(siblings)]):
            inner.append((siblings[begin:end], end == len(siblings)))
    models = [_blocks(run) for run, is_last in inner if not is_last]
    if not models:
        return [_lone(run) for run, _ in inner]
    counts: dict[str, int] = {}
    for model in models:
        for kind in set(model):
            counts[kind] = counts.get(kind, 0) + 1
    usual = {kind for kind, count in counts.items() if count * 2 > len(models)}
    seen, longest = set(counts), max(map(len, models))
    return [
        _last(run, seen, longest) if is_last else _before_intruder(run, usual)
        for run, is_last in inner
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
    runs[-1] = _last(runs[-1], {kind for run in runs[1:-1] for kind in _blocks(run)}, len(runs[-1]))
    kept = []
    for i, run in enumerate(runs):
        own = [node.tag for node in run if type(node) is Element and node.tag != "br"]
        odd = i in (0, len(runs) - 1) and (len(own) > most + 1 or not middle.issuperset(own[:1]))
        if usual.issubset(own) and not odd and any(node.text.strip() for node in run):
            kept.append(run)
    return kept


def _line_start(siblings: tuple[Node, ...], at: int, floor: int) -> int:
    """Where the line of an inline start begins, so that its "1." or its icon goes with it."""
    if _block_kind(siblings[at]):
        return at
    begin = at
    while begin - 1 > floor and not _block_kind(siblings[begin - 1]):
        begin -= 1
    return at if begin - 1 == floor >= 0 else begin


def _block_kind(node: Node) -> str | None:
    if type(node) is not Element or node.tag not in BLOCKS:
        return None
    if node.tag == "tr":
        return " ".join(cell.tag for cell in child_elements(node)) or "tr"
    return kind_of(node.tag, node.attr("class"))


def _blocks(run: Run) -> list[str]:
    return [kind for kind in map(_block_kind, run) if kind]


def _is_blank(node: Node) -> bool:
    return type(node) is not Element and not (type(node) is Text and node.data.strip())


def _before_intruder(run: Run, usual: set[str]) -> Run:
    """Cut a run where a group's heading, or an advert below a rule, comes between two records."""
    ruled = False
    for i, node in enumerate(run):
        if i and (kind := _block_kind(node)):
            if kind not in usual and (ruled or kind == "th" or kind.partition(".")[0] in HEADINGS):
                return run[:i]
            ruled = kind == "hr"
    return run


def _last(run: Run, seen: set[str], longest: int) -> Run:
    """The last run has no start after it, so it ends where it stops being like the others."""
    blocks = 0
    for i, node in enumerate(run):
        if kind := _block_kind(node):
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
        if i and (tag in _ENDS_A_LIST or breaks == 2 or _block_kind(node) == "th"):
            return run[:i]
    return run
