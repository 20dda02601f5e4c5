"""Find, among one site's options, the one that another site or a user calls by another name."""

import re
from collections.abc import Callable, Sequence

from tsurube.html import fold
from tsurube.unify.rows import OptionRow
from tsurube.unify.terms import field_lexicon, lexicon, months, plain
from tsurube.values import parse_value


def match_option(wanted: str, options: Sequence[OptionRow]) -> OptionRow | None:
    """The option that means `wanted`. None if there is none, or several that could."""
    readings: tuple[Callable[[str], object], ...] = (fold, _words, _meaning, _quantity)
    for read in readings:
        if key := read(wanted):
            found = {o.value: o for o in options if read(o.label or o.value or "") == key}
            if found:
                return found.popitem()[1] if len(found) == 1 else None
    # A value such as "2" is a site's own id, which says nothing of the option.
    by_value = [option for option in options if fold(option.value or "") == fold(wanted)]
    return by_value[0] if len(by_value) == 1 and any(map(str.isalpha, wanted)) else None


def _words(text: str) -> str:
    """Less plural, hyphens, decoration and a count of results; "C++" and "<5" keep their signs."""
    uncounted = re.sub(r"(?<=\D)\(\d[\d,]{0,9}件?\)$", "", fold(text))
    if re.search(r"[\d+#<>]", uncounted):
        return uncounted.strip()
    return "".join(re.sub(r"(?<=\w{2}[^s])s$", "", word) for word in plain(uncounted).split())


def _meaning(text: str) -> str | None:
    if re.search("[+#<>]", text):
        return None
    words = plain(re.sub(r"[(（]\d+件?[)）]", "", text))
    numbered = re.fullmatch(r"(\d\d?) ?[月월]", words)
    if month := int(numbered[1]) if numbered else months().get(words):
        return f"month {month}"
    options = lexicon("option ").meanings
    # "All formats" and "Any colour" lift the restriction, while "All Saints" is a choice.
    first, _, rest = words.partition(" ")
    fields = field_lexicon().meanings
    if options.get(first) == "any" and (rest in fields or rest.removesuffix("n") in fields):
        return "any"
    return options.get(words) or fields.get(words)


def _quantity(text: str) -> object:
    """The value of "02", "2 adults" or "$10.00"; none for "2 or more" or "under $10"."""
    if counted := re.fullmatch(r"(\d{1,6}) ?(\w*)", fold(text)):
        unit = counted[2]
        if not unit or unit in "名人泊室年" or unit in field_lexicon().meanings:
            return (int(counted[1]),)
    value = parse_value(text) if re.fullmatch(r"\W{0,3}[\d.,]+ ?\S?", text) else None
    return None if value is None else (value,)
