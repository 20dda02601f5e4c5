"""What a piece of text is, by its words alone: a name, a hint, or glue between two boxes."""

import re

import msgspec

from tsurube.forms.lexicon import meaning, meanings
from tsurube.html import fold
from tsurube.words import vocabulary

_EDGES = " *＊:：;；|｜・･■□◆◇●○◎▼▽▶►▸★☆※»›>＞_†–—-=\u200b\ufeff"
_OPEN, _CLOSE = "(（[［【〔<＜《", ")）]］】〕>＞》"
_GLUE = frozenset(("joiner", "mark", "preposition"))
# Labels longer than this are cut at their first colon or sentence, if they have one.
_LONG = 40


class Wording(msgspec.Struct, frozen=True, gc=False):
    """A text cut down to the name in it, which is "" for glue. `traits` are for the ranker."""

    name: str
    traits: tuple[str, ...]
    senses: frozenset[str]


_GLUE_WORDING = Wording("", (), frozenset())


def read_wording(text: str) -> Wording:
    name = tidy(text)
    senses = meanings(name)
    colon = text.rstrip(" *＊").endswith((":", "："))
    if _is_glue(name, senses) and not (colon and senses == {"unit"}):
        return _GLUE_WORDING
    # A character of Japanese or Chinese says about as much as three letters.
    size = len(name) if name.isascii() else len(name.encode()) * 3 // 4
    traits = [f"size {min((size // 5).bit_length(), 5)}"]
    if colon:
        traits.append("colon")
    if "*" in text or "必須" in text:
        traits.append("starred")
    if name[0] in _OPEN:
        traits.append("bracketed")
    elif name[0].islower():
        traits.append("lower case")
    elif name[0].isdigit():
        traits.append("digit first")
    if name[-1] in ".。!！":
        traits.append("sentence")
    if "@" in name or "|" in name:
        traits.append("sample")
    if senses:
        traits += [sense for sense in ("hint", "prompt", "search", "avoid") if sense in senses]
        if senses & {"attribute", "title", "keyword", "quantity", "date", "code"}:
            traits.append("noun")
        if meaning(name) & {"low", "high", "year", "month", "day", "operator", "any"}:
            traits.append("part")
    return Wording(name, tuple(traits), senses)


def tidy(text: str) -> str:
    """A label without its bullet, colon, required-mark and trailing hint."""
    name = text.strip(_EDGES)
    if name.replace(" ", "").isalpha() and name.isascii():
        return name
    name = _without_remarks(name)
    cut = re.match(r"([^:：]{2,})[:：](?!//|\d)\s*(.+)", name)
    if cut and (len(name) > _LONG or cut[2][0] in f"{_OPEN}*" or "hint" in meanings(cut[2])):
        name = _without_remarks(cut[1].strip(_EDGES))
    if not name.isascii():
        name = re.sub(r"^(?:必須|任意) ?|(?<=.) ?(?:必須|※.*|例[)）:：].*)$", "", name)
        name = re.sub(r"(?<=..)(?: 任意| ?[半全]角(?:英|数|カ|ひ|で|\d).*)$", "", name)
    return name.strip(_EDGES)


def _without_remarks(name: str) -> str:
    """Brackets that hold a hint go; those that tell fields apart, as in 氏名（カナ）, stay."""
    if name[:1] in tuple("[［【〔<＜《") and name[-1] in _CLOSE and name[0] not in name[1:]:
        return name[1:-1].strip()
    if name[:1] in tuple(_OPEN) and (mark := re.match(r".(\w+)[)）\]】](.+)", name)):
        name = mark[2].strip(_EDGES) if "mark" in meaning(mark[1]) else name
    while found := name[-1:] in tuple(_CLOSE) and re.search(r"[(（\[【]([^(（\[【]*).$", name[1:]):
        remark, senses = found[1], meanings(found[1])
        hint = senses & {"hint", "mark", "prompt"} or re.search(r"\d.*\d|[/+]|(?i:yy)", remark)
        if not (hint or len(remark.encode()) > _LONG // 2 or not remark.strip("* ")):
            break
        name = name[: found.start() + 1].strip(_EDGES)
    return name


def _is_glue(name: str, senses: frozenset[str]) -> bool:
    """Whether a text such as ～, 年, ㎡以上 or "to" only joins or measures the boxes around it."""
    if not senses:
        return not any(map(str.isalpha, fold(name).replace("ー", "")))
    whole = meaning(name.strip("$€£¥ "))
    # "Pages" names a field; "pages" follows one.
    if whole & _GLUE or ("unit" in whole and not name.istitle()):
        return True
    if name.isascii() or not senses & {"unit", "low", "high"}:
        return False
    return not any(map(str.isalpha, _without_suffixes(fold(name))))


def _without_suffixes(folded: str) -> str:
    for sense in ("suffix", "unit"):
        for start, end in reversed(vocabulary("labels")[sense].spans(folded)):
            folded = f"{folded[:start]} {folded[end:]}"
    return folded
