"""The names that can be read out of a run of text: all of it, or the piece at either end."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from tsurube.forms.labels.flow import CELL, INLINE, Item, Phrase, Piece
from tsurube.forms.labels.wording import Wording, read_wording, without_currency
from tsurube.forms.lexicon import meaning, meanings
from tsurube.words import squeeze

_REMARKS = frozenset(
    ("hint", "message", "bracketed", "sentence", "sample", "layout", "link", "button", "image")
)
_MAX_GLUE = 10
_ASIDES = frozenset(("image", "hidden", "button"))


def phrases(run: Item) -> list[Phrase]:
    """Nothing for a control, or for glue such as ～ or a lone asterisk."""
    if run.phrases is None:
        run.phrases = _read(run) if run.text else []
        if run.phrases and run.next_line and run.next_line.text:
            run.phrases += list(_both_lines(run, run.next_line))
    return run.phrases


def can_name(item: Item) -> bool:
    """Whether an item is a text that could be some field's label."""
    return not (item.control or item.reserved or not (item.phrases or phrases(item)))


def is_remark(run: Item) -> bool:
    """Whether a run that `can_name` a field is, by its looks, more likely a hint or a command."""
    return run.is_later_line or not _REMARKS.isdisjoint(phrases(run)[0].traits)


def _read(run: Item) -> list[Phrase]:
    whole = read_wording(run.text)
    if run.gap == INLINE and run.index and " " in run.text:
        # Between two boxes, a run may hold the unit of the first and the label of the second.
        unit, _, label = run.text.partition(" ")
        is_unit = not unit.isascii() or ("unit" in meaning(unit) and not label[0].islower())
        if is_unit and not read_wording(unit).name:
            whole = read_wording(label)
    if run.gap == INLINE and run.index and _is_unit_and_joiner(run.text):
        return []
    if not whole.name:
        # 階 or 年 is a unit after a box, but a name in a heading.
        heads = "th" in run.pieces[0].styles and run.gap > CELL and run.text.isalpha()
        if heads:
            return [Phrase(run.text, ("size 0", "th"))]
        # In a row of headings, "To" has no box before it to be glued to.
        if run.heads_a_column and "high" in meaning(run.text):
            return [Phrase(run.text.strip(" :："), ("size 0", "part", *_looks(run.pieces)))]
        # 名 counts people in "[ ]名", but is the given name in "姓[ ] 名[ ]".
        if run.leads_a_field and "unit or name" in meaning(run.text):
            return [Phrase(run.text.strip(" :："), ("size 0", *_looks(run.pieces)))]
        return []
    shown: Sequence[Piece] = run.pieces
    if len(shown) > 1:
        shown = [piece for piece in shown if piece.text.strip(" \t\r\n\xa0*:")]
    if len(shown) == 1:
        return [Phrase(whole.name, (*whole.traits, *_looks(shown)))]
    # An icon's alt text, a tooltip or a message is a label only where nothing else is written.
    written = [piece for piece in run.pieces if not _is_aside(piece)]
    if len(written) < len(run.pieces) and (alone := read_wording(_text(written))).name:
        whole = alone
    else:
        written = list(run.pieces)
    parts = [(wording, part) for wording, part in _parts(written) if wording.name]
    pieces = [piece for _, part in parts for piece in part] or run.pieces
    found = [Phrase(whole.name, (*whole.traits, *_looks(pieces)))]
    if len(parts) == 2 and parts[0][0].name == parts[1][0].name:
        return [Phrase(parts[0][0].name, found[0].traits)]
    # A single letter in its own element is an access key, and splits no word.
    if len(parts) < 2 or any(len(w.name) == 1 and w.name.isascii() for w, _ in parts):
        return found
    for end, at, inner in (("first", 0, 1), ("last", -1, -2)):
        (wording, part), beside = parts[at], parts[inner][1]
        rest = [f"piece beside {look}" for look in _looks(beside)]
        traits = (f"{end} piece", *wording.traits, *_looks(part), *rest)
        found.append(Phrase(wording.name, traits))
    return found


def _is_unit_and_joiner(text: str) -> bool:
    """Whether a text such as "km to", 部屋～ or 坪以上 only joins the ends of a range."""
    if len(text) > _MAX_GLUE:
        return False
    if " " not in text and "suffix" in meaning(text[-2:]):
        return True
    unit, _, joiner = without_currency(text).rpartition(" ")
    return text.endswith(("～", "〜", "~")) or (
        "joiner" in meaning(joiner) and "unit" in meaning(unit)
    )


def _is_aside(piece: Piece) -> bool:
    if not _ASIDES.isdisjoint(piece.styles):
        return True
    senses = meanings(piece.text)
    if "link" in piece.styles and not senses.isdisjoint(("hint", "detour")):
        return True
    return "message" in senses or ("mark" in senses and "mark" in meaning(piece.text))


def _both_lines(first: Item, second: Item) -> Iterator[Phrase]:
    """A `br` may fold one name, as in "Case<br>number:", or set a remark under it."""
    texts = [_text([p for p in run.pieces if not _is_aside(p)]) for run in (first, second)]
    above, below, whole = map(read_wording, (*texts, " ".join(texts)))
    if above.name and whole.name not in ("", above.name):
        alike = first.pieces[-1].holder == second.pieces[0].holder
        traits = ["two lines", f"two lines {'in one element' if alike else 'set apart'}"]
        traits += [f"first line {trait}" for trait in (*above.traits, *_looks(first.pieces))]
        traits += [f"second line {trait}" for trait in (*below.traits, *_looks(second.pieces))]
        yield Phrase(whole.name, (*traits, *(phrases(first)[0].traits)))


def _parts(pieces: Sequence[Piece]) -> list[tuple[Wording, list[Piece]]]:
    parts = [list(part) for _, part in groupby(pieces, lambda piece: piece.holder)]
    texts = map(_text, parts)
    return [(read_wording(text), part) for text, part in zip(texts, parts, strict=True) if text]


def _text(pieces: Sequence[Piece]) -> str:
    return squeeze("".join([piece.text for piece in pieces]))


def _looks(pieces: Sequence[Piece]) -> tuple[str, ...]:
    """The styles that all the pieces share."""
    first, *others = pieces
    if not others and len(first.styles) < 2:
        return first.styles
    return tuple([s for s in dict.fromkeys(first.styles) if all(s in p.styles for p in others)])
