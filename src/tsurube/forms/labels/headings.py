"""The headings over a field: "Owner" over "Last name", or "Price" over "From" and "To"."""

from collections.abc import Container, Iterator

from tsurube.forms.labels.flow import BLOCK, FAR, Flow, Item
from tsurube.forms.labels.phrases import can_name, phrases
from tsurube.forms.labels.routes import Routes

# A section's heading is looked for this many items back: a dozen fields with their labels.
_MAX_BACK = 40
_MAX_HEADINGS, _MAX_LENGTH = 3, 50
_NOT_HEADINGS = frozenset(("part", "hint", "sentence", "link", "button", "message", "bracketed"))
_HEADING_LOOKS = frozenset(("heading", "legend", "bold", "th", "label class", "toggle"))


def find_headings(flow: Flow, item: Item, own: str, taken: Container[str]) -> tuple[str, ...]:
    """The names over a field, nearest first. `taken` has the labels of the form's fields."""
    routes = Routes(flow)
    beside = [run for route, run in routes.in_grid(item) if route.startswith("left")]
    around = [run for _, run in routes.outward(item)]
    runs = {run.index: run for run in (*beside, *around, *_before(flow, item, own))}
    found, ranks = [], set()
    for _, run in sorted(runs.items(), reverse=True):
        phrase = phrases(run)[0]
        fits = _NOT_HEADINGS.isdisjoint(phrase.traits) and len(phrase.name) <= _MAX_LENGTH
        encloses = run.group.start <= item.index < run.group.end or not run.group.fields
        if (
            fits
            and phrase.name != own
            and (run in beside or (encloses and phrase.name not in taken))
        ):
            # Of two headings of one rank, such as two `h3`, the earlier heads another section.
            rank = run.pieces[0].holder.tag if "heading" in phrase.traits else run.index
            if rank not in ranks:
                found.append(phrase.name)
            ranks.add(rank)
    return tuple(dict.fromkeys(found))[:_MAX_HEADINGS]


def _before(flow: Flow, item: Item, own: str) -> Iterator[Item]:
    """The texts that lead up to the field, and then the heading of its section."""
    passed_a_field = False
    following = item
    for run in reversed(flow.items[max(item.index - _MAX_BACK, 0) : item.index]):
        if following.gap == FAR and not (run.pieces and "outside" in run.pieces[0].styles):
            return
        if can_name(run) and (phrase := phrases(run)[0]).name != own:
            on_its_own_line = run.gap >= BLOCK and following.gap >= BLOCK
            if on_its_own_line and not _HEADING_LOOKS.isdisjoint(phrase.traits):
                yield run
                if "heading" in phrase.traits:
                    return
            elif not passed_a_field:
                yield run
        passed_a_field |= run.is_field
        following = run
