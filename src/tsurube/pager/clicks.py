"""The things on a page that can be clicked and that say "next", "3", "»" or the like."""

import re
from functools import cache, lru_cache
from itertools import islice
from typing import Literal

import msgspec

from tsurube.html import Element, Tree, fold, is_hidden
from tsurube.words import Words, vocabulary

Meaning = Literal[
    "next page", "next", "more results", "more", "arrow", "arrows", "number", "ellipsis",
    "back", "last", "",
]  # fmt: skip

# "Go to the next page of search results" fits; a longer text is a title or a sentence.
_MAX_LABEL = 48
_CLICKABLE = (
    "a, area, button, [onclick]:not(input), [role=button], [role=link], "
    "input:is([type=submit i], [type=image i], [type=button i])"
)
_SPAN = r"(\d{1,7}(?:,\d{3})?)(?: ?[-–~〜] ?(\d{1,7}(?:,\d{3})?))?"
_FORWARD = dict.fromkeys(">›→▶►▸▷⟩〉❯˃➔➜➡⇒⇨⟶", 1) | dict.fromkeys("»≫》⏩", 2)
_BACKWARD = frozenset("<‹←◀◄◂◁⟨〈❮«≪《⏪")
# A word of an alphabet, or one character of a script that has no spaces.
_FIRST_WORD = re.compile(r"[^\W\d_](?:(?<=[a-zß-ӿ])[a-zß-ӿ]*)?")
_DECORATION = " []()|.,:-–_=*/・【】\u200b\u200e\ufe0e\ufe0f"


class Click(msgspec.Struct, frozen=True, eq=False):
    """Something to click. `span` is a number's, or a range's such as "21-40", first and last."""

    element: Element
    label: str
    meaning: Meaning
    span: tuple[int, int] = (0, 0)
    named_next: bool = False
    rel_next: bool = False


def find_clicks(tree: Tree) -> list[Click]:
    """Whatever could be part of a pager, in page order."""
    document = tree.document
    rel = set(document.select("[rel~=next i]"))
    clicks = [Click(e, "", "", rel_next=True) for e in rel if e.tag == "link"]
    named = _named_next(tree)
    heads = _heads()
    for element in document.select(_CLICKABLE):
        raw = (element.attr("value") or "" if element.tag == "input" else element.text).strip()
        hinted = element in named or element in rel
        # Nearly every link of a page stops here, before its text is folded. Full-width
        # letters, from U+FF00, need the folding.
        head = raw[:3].lower()
        unrelated = (
            head.isalpha() and head not in heads and head[0] not in heads and head < "\uff00"
        )
        if (unrelated or len(raw) > 4 * _MAX_LABEL) and not hinted:
            continue
        label = fold(raw)
        meaning, span = read_label(label)
        wordless = meaning in ("arrow", "arrows") or (len(label) < 2 and not label.isalnum())
        if wordless or (hinted and not meaning):
            label, meaning, span = _described(element) or (label, meaning, span)
        if meaning or hinted:
            clicks.append(Click(element, label, meaning, span, element in named, element in rel))
    return clicks


@lru_cache(1024)
def read_label(label: str) -> tuple[Meaning, tuple[int, int]]:
    """What a folded label means in a pager, and the numbers that it stands for."""
    if len(label) > _MAX_LABEL:
        return "", (0, 0)
    if label.isdecimal() and len(label) < 8:
        return "number", (int(label), int(label))
    first = _FIRST_WORD.search(label)
    if not first:
        if re.fullmatch(r"[\[( ]*(?:[.·・] ?){2,}[\])]?|⋯", label):
            return "ellipsis", (0, 0)
        span = _span(label.strip(_DECORATION))
        return ("number", span) if span else (_arrow(label), (0, 0))
    words, meanings, openings = _words()
    if first[0] not in openings:
        return "", (0, 0)
    core = label.replace("_", " ")
    found, rest, at = set(), "", 0
    for start, end in words.spans(core):
        found.add(meanings[core[start:end]])
        rest, at = f"{rest}{core[at:start]} ", end
    rest += core[at:]
    if not found or any(map(str.isalpha, rest)):
        return "", (0, 0)
    if "back" in found or "last" in found:
        return "back" if "back" in found else "last", (0, 0)
    counted = "page" in found or any(map(str.isdecimal, rest))
    if "next" in found:
        return "next page" if counted else "next", (0, 0)
    if "more" in found:
        return "more results" if counted or re.search("load|さらに|加载", core) else "more", (0, 0)
    span = _span(rest.strip(_DECORATION)) if "page" in found else None
    return ("number", span) if span else ("", (0, 0))


def read_spans(text: str) -> list[tuple[int, int]]:
    """The first and last of each number or range in a text."""
    found = re.findall(_SPAN, re.sub(r"(?<=\d),(?=\d{3})", "", text))
    return [(int(first), int(last or first)) for first, last in found]


def is_disabled(element: Element) -> bool:
    """Whether the markup greys an element out, or hides it."""
    return any(
        e.attr("disabled") is not None
        or e.attr("aria-disabled") == "true"
        or is_hidden(e)
        or re.search(r"disabled(?![:\]])|(?:\b|_)(?:dis|off|invisible)\b", _state(e))
        for e in wrappers(element)
    )


def steps_something_else(click: Click) -> bool:
    """Whether a control says that it goes to the next month, slide or step."""
    words = vocabulary("pager")
    parts = (click.element, *click.element.find_all("img", limit=1))
    tips = (part.attr(name) or "" for part in parts for name in ("aria-label", "alt", "title"))
    said = fold(" ".join((click.label, *tips)))
    return bool(words["not a page"].find(said)) and not words["page"].find(said)


def wrappers(element: Element) -> list[Element]:
    """An element and those just around it that hold nothing else, such as its `li`."""
    chain = [element]
    while len(chain) < 3 and type(parent := chain[-1].parent) is Element:
        if parent.tag not in ("li", "span", "td", "b", "strong"):
            break
        # Its siblings, not its parent's children: those would cost a long list's length each time.
        around = chain[-1].previous_siblings, chain[-1].next_siblings
        if any(type(node) is Element for side in around for node in islice(side, 3)):
            break
        chain.append(parent)
    return chain


def _state(element: Element) -> str:
    return (element.attr("class") or "").lower()


def _named_next(tree: Tree) -> set[Element]:
    """The clickable things whose markup, or whose icon's or wrapper's, is named for going on."""
    named = set()
    for element in tree.document.select(
        "[class*=next i], [id*=next i], [name*=next i], img[src*=next i], input[src*=next i], "
        "[class*=older i]:not([class*=holder i], [class*=folder i]), [class*=more i][class*=load i]"
    ):
        if element.tag not in ("html", "body", "input") or element.matches(_CLICKABLE):
            inner = element.find_all(["a", "button"], limit=2)
            if owner := inner[0] if len(inner) == 1 else element.closest(_CLICKABLE):
                named.add(owner)
    return named


def _described(element: Element) -> tuple[str, Meaning, tuple[int, int]] | None:
    """What the tooltip or the picture of a wordless control says."""
    parts = [element, *islice(element.iter_elements(), 3)]
    for part in parts:
        for name in ("aria-label", "alt", "title"):
            if (raw := part.attr(name)) and len(raw) <= _MAX_LABEL:
                meaning, span = read_label(label := fold(raw))
                if meaning:
                    return label, meaning, span
    for part in parts:
        icon = (part.attr("src") or part.attr("class") or "").rpartition("/")[2].lower()
        if "right" in icon and re.search("arr|chevron|angle|caret", icon):
            return (
                "icon",
                "arrows" if re.search("double|angles|chevrons", icon) else "arrow",
                (0, 0),
            )
    return None


def _span(core: str) -> tuple[int, int] | None:
    return read_spans(core)[0] if core[:1].isdecimal() and re.fullmatch(_SPAN, core) else None


def _arrow(label: str) -> Meaning:
    if any(map(str.isdecimal, label)):
        return ""
    if not _BACKWARD.isdisjoint(label):
        return "back"
    heads = sum(_FORWARD.get(character, 0) for character in label)
    if heads and label.rstrip("] ").endswith("|"):
        return "last"
    return "arrows" if heads > 1 else "arrow" if heads else ""


@cache
def _heads() -> frozenset[str]:
    """How a pager's label can begin. A one-letter word of an alphabet has a space after it."""
    return frozenset(word[:3] for word in _words()[2] if len(word) > 1 or not word.isascii())


@cache
def _words() -> tuple[Words, dict[str, str], set[str]]:
    topic = vocabulary("pager")
    order = ("filler", "page", "more", "last", "back", "next")
    meanings = {word: meaning for meaning in order for word in topic[meaning].words}
    return (
        Words(meanings),
        meanings,
        {first[0] for first in map(_FIRST_WORD.search, meanings) if first},
    )
