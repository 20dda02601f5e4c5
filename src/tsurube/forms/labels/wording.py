"""What a piece of text is, by its words alone: a name, a hint, or glue between two boxes."""

import re
from functools import cache, lru_cache

import msgspec

from tsurube.forms.dates import stated_layout
from tsurube.forms.lexicon import meaning, meanings
from tsurube.patterns import pattern
from tsurube.words import Meanings, field_meaning, fold, name_parts, vocabulary, written_words

_EDGES = " *＊:：;；|｜・･■□◆◇●○◎▼▽▶►▸★☆※»›>＞_†–—-=\u200b\ufeff"
_OPEN, _CLOSE = "(（[［【〔<＜《", ")）]］】〕>＞》"
_CJK = "\u3000"
_CURRENCY = pattern(
    r"(?:\b[A-Z]{1,3} ?)?[$€£¥￥₹₽₩]|\b(?:USD|EUR|GBP|JPY|CHF|[CNA][AZU]D|[SND][EOK]K|PLN|CZK"
    r"|INR|RMB|Rs|Rp|RM|[Kk]r|Kč|zł|Ft|руб|грн)\b\.?"
)
# Few labels pass this, which takes a quarter as long to try.
_MAY_HAVE_CURRENCY = pattern(r"[$€£¥￥₹₽₩čł]|[A-Z][A-Zspt]\w?\b|[Kk]r\b|руб|грн")
_GLUE = frozenset(("joiner", "mark", "preposition"))
_TELLING = frozenset(("hint", "prompt", "search", "avoid", "detour", "message"))
# A text that ends in "between" or "for" is completed by the field after it.
_LEADING = frozenset(("low", "preposition"))
_NOUNS = frozenset(("attribute", "title", "keyword", "quantity", "date", "code"))
_PARTS = frozenset(("low", "high", "year", "month", "day", "operator", "any"))
# A long label is cut at its first colon, and no label goes on for ever.
_LONG, _MAX_TEXT = 40, 200
# A text this short that holds "dd/mm/yyyy" has no room for a name.
_SAMPLE = 16


class Wording(msgspec.Struct, frozen=True, gc=False):
    """A text cut down to the name in it, which is "" for glue. `traits` are for the ranker."""

    name: str
    traits: tuple[str, ...]

    @property
    def is_known(self) -> bool:
        """Whether it has a word that names a field or asks for one, as a sample value has not."""
        return not {"part", "noun", "a field's name", "prompt", "search"}.isdisjoint(self.traits)


_GLUE_WORDING = Wording("", ())


# The same few labels come back on every page of a site.
@lru_cache(maxsize=4096)
def read_wording(text: str) -> Wording:
    name = tidy(text[:_MAX_TEXT])
    if not name:
        return _GLUE_WORDING
    # What is printed in front of the box is no part of the name: 公告日 令和, 住所：〒.
    if _has_cjk(name) and (led := re.fullmatch(r"(.{2,})[ :：]+([^ :：!-~]{1,3})", name)):
        name = name if read_wording(led[2]).name else led[1].strip(_EDGES) or name
    senses = meanings(name)
    whole = meaning(without_currency(name)) if senses else senses
    colon = text.rstrip(" *＊").endswith((":", "："))
    if _is_glue(name, senses, whole) and not (colon and "unit" in whole):
        return _GLUE_WORDING
    traits = _written_traits(text, name, colon)
    return Wording(name, (*traits, *_sense_traits(name, senses, whole)) if senses else (*traits,))


def _written_traits(text: str, name: str, colon: bool) -> list[str]:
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
    if not name.isalpha() and sum(map(str.isdigit, name)) > 2:
        traits.append("digits")
    # "Case No." only ends in an abbreviation.
    if name[-1] in "。!！" or (name[-1] == "." and (name.count(" ") > 2 or name[-6:-1].isalpha())):
        traits.append("sentence")
    if name[-1] in "?？":
        traits.append("question")
    elif text.endswith(("...", "…", ">", "»")):
        traits.append("trails off")
    if stated_layout(name) and len(name) < _SAMPLE:
        traits.append("layout")
    if "@" in name or "|" in name:
        traits.append("sample")
    if field_meaning(name, loosely=True):
        traits.append("a field's name")
    return traits


def _sense_traits(name: str, senses: frozenset[str], whole: frozenset[str]) -> list[str]:
    traits = sorted(senses & _TELLING)
    if "prompt" in senses and not gist(name):
        traits.append("only asks")
    if "any" in whole:
        traits.append("any")
    if whole & {"search", "avoid", "detour"}:
        traits.append("command")
    if senses & _NOUNS:
        traits.append("noun")
    if whole & _PARTS:
        traits.append("part")
    elif senses & _LEADING and meaning(name.rpartition(" ")[2]) & _LEADING:
        traits.append("leads on")
    return traits


@lru_cache(maxsize=4096)
def without_currency(text: str) -> str:
    """A text less the currency that is printed before or after a box: "to" for "to US$"."""
    bare = _CURRENCY.sub("", text) if _MAY_HAVE_CURRENCY.search(text) else text
    return bare.strip(" ()")


def tidy(text: str) -> str:
    """A label without its bullet, colon, required-mark and trailing hint."""
    # Icon fonts keep their pictures among the characters for private use.
    if not text.isprintable():
        text = re.sub("[\ue000-\uf8ff]", "", text)
    name = text.removeprefix("? ").strip(_EDGES)
    if not name or (name.replace(" ", "").isalpha() and not _has_cjk(name)):
        return name
    if name[0] in _OPEN or name[-1] in _CLOSE:
        name = _without_remarks(name)
    cut = (":" in name or "：" in name) and re.match(r"([^:：]{2,})[:：](?!//|\d)\s*(.+)", name)
    if cut and (len(name) > _LONG or cut[2][0] in f"{_OPEN}*" or "hint" in meanings(cut[2])):
        name = _without_remarks(cut[1].strip(_EDGES))
    if _has_cjk(name):
        # Old pages space a short label out to the width of the others: 書　名.
        name = name.replace(" ", "") if re.fullmatch(r"(?:\w ){1,5}\w", name) else name
        name = re.sub(r"^(?:必須|任意) ?|(?<=.) ?(?:必須|※.*|例[)）:：].*)$", "", name)
        name = re.sub(r"(?<=..)(?: ?任意| ?[半全]角(?:英|数|カ|ひ|で|\d).*)$", "", name)
        name = _without_remarks(name.rstrip(_OPEN) or name)
    return name.strip(_EDGES)


def _has_cjk(text: str) -> bool:
    return not text.isascii() and max(text) >= _CJK


def gist(text: str) -> str:
    """A name without the words that only ask: "judge" for "Please enter a judge here"."""
    return "".join(_asking().split(name_parts(text.replace("'s ", " ")))[1])


@cache
def _asking() -> Meanings:
    return Meanings({"asking": written_words("labels")["asking"]}, name_parts)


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


def _is_glue(name: str, senses: frozenset[str], whole: frozenset[str]) -> bool:
    """Whether a text such as ～, 年, ㎡以上 or "to" only joins or measures the boxes around it."""
    if not any(map(str.isalpha, without_currency(name).replace("ー", ""))):
        return True
    # "Pages" names a field; "pages" follows one.
    if whole & _GLUE or ("unit" in whole and not name.istitle()):
        return True
    if "operator" in whole and name >= _CJK:
        return True
    if name.isascii() or not senses & {"unit", "low", "high"}:
        return False
    return not any(map(str.isalpha, _without_suffixes(fold(name))))


def _without_suffixes(folded: str) -> str:
    for sense in ("suffix", "unit"):
        for start, end in reversed(vocabulary("labels")[sense].spans(folded)):
            folded = f"{folded[:start]} {folded[end:]}"
    return folded
