"""The names that can be read out of a run of text: all of it, or the piece at either end."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from tsurube.forms.labels.flow import CELL, INLINE, Item, Phrase, Piece
from tsurube.forms.labels.wording import Wording, read_wording
from tsurube.html import squeeze

# Parts of class names that authors everywhere use for labels, and for the remarks beside them.
_LABEL_CLASSES = "label|lbl|title|ttl|head|caption|name"
_REMARK_CLASSES = "hint|help|note|err|desc|tip|valid|warn|example|msg"
_ASIDES = frozenset(("image", "hidden"))


def phrases(run: Item) -> list[Phrase]:
    """Nothing for a control, or for glue such as ～ or a lone asterisk."""
    if run.phrases is None:
        run.phrases = _read(run) if run.text else []
    return run.phrases


def can_name(item: Item) -> bool:
    """Whether an item is a text that could be some field's label."""
    return not (item.control or item.reserved or not (item.phrases or phrases(item)))


def _read(run: Item) -> list[Phrase]:
    whole = read_wording(run.text)
    if run.gap == INLINE and run.index and " " in run.text:
        # Between two boxes, a run may hold the unit of the first and the label of the second.
        unit, _, label = run.text.partition(" ")
        if not unit.isascii() and not read_wording(unit).name:
            whole = read_wording(label)
    if not whole.name:
        # 階 or 年 is a unit after a box, but a name in a heading.
        heads = "th" in run.pieces[0].styles and run.gap > CELL and run.text.isalpha()
        return [Phrase(run.text, ("size 0", "th"))] if heads else []
    shown: Sequence[Piece] = run.pieces
    if len(shown) > 1:
        shown = [piece for piece in shown if piece.text.strip(" \t\r\n\xa0*:")]
    if len(shown) == 1:
        return [Phrase(whole.name, (*whole.traits, *_looks(shown)))]
    # An icon's alt text or a hidden tooltip is a label only where nothing else is written.
    written = [piece for piece in run.pieces if _ASIDES.isdisjoint(piece.styles)]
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


def _parts(pieces: Sequence[Piece]) -> list[tuple[Wording, list[Piece]]]:
    parts = [list(part) for _, part in groupby(pieces, lambda piece: piece.holder)]
    texts = map(_text, parts)
    return [(read_wording(text), part) for text, part in zip(texts, parts, strict=True) if text]


def _text(pieces: Sequence[Piece]) -> str:
    return squeeze("".join([piece.text for piece in pieces]))


def _looks(pieces: Sequence[Piece]) -> tuple[str, ...]:
    """The styles that all the pieces share, or a lone piece's with what its class calls it."""
    first = pieces[0]
    if len(pieces) == 1:
        return _own_looks(first.styles, first.holder.attr("class") or "")
    shared = set(first.styles).intersection(*[piece.styles for piece in pieces])
    return tuple(sorted(shared))


@lru_cache(1024)
def _own_looks(styles: tuple[str, ...], classes: str) -> tuple[str, ...]:
    looks = tuple(dict.fromkeys(styles))
    if re.search(_REMARK_CLASSES, classes.lower()):
        return (*looks, "remark class")
    return (*looks, "label class") if re.search(_LABEL_CLASSES, classes.lower()) else looks
