"""Find the template that turns each item into the text that the page showed for it.

The texts on the screen are the examples. Every way of writing every leaf is tried against them, and
those that keep turning up in a column are its holes. What is left between the holes is plain text.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from tsurube.endpoints.endpoint import UnlearnedError
from tsurube.endpoints.watches import same_text
from tsurube.html import resolve
from tsurube.payloads.columns import values_of
from tsurube.payloads.formats import written
from tsurube.payloads.paths import MISSING, at, joined
from tsurube.payloads.templates import OTHERWISE, hole, paths_in, rendered
from tsurube.records import Record
from tsurube.rules.items import with_query
from tsurube.rules.rule import IMAGE, TITLE, URL, Rule
from tsurube.words import squeeze

# The reading of the page may miss a text on an odd record.
_SLIPS = 0.05
_EXAMPLES_TRIED, _MAX_ALTERNATIVES = 8, 3
# A wrong text counts this many times as much as a right one.
_WRONG = 3
_DATE_LAYOUTS = (
    *("yyyy", "yyyy-MM-dd", "yyyy/MM/dd", "yyyy/M/d", "yyyy年M月d日", "yyyy.MM.dd", "HH:mm"),
    *("M/d/yyyy", "MM/dd/yyyy", "d/M/yyyy", "dd/MM/yyyy", "d.M.yyyy", "dd.MM.yyyy", "dd-MM-yyyy"),
    *("MMM d, yyyy", "MMMM d, yyyy", "MMM dd, yyyy", "MMM dd yyyy", "d MMM yyyy", "d MMMM yyyy"),
    *("dd MMM yyyy", "MMM yyyy", "MMMM yyyy"),
)
_PLACES = ((), ("fixed:2",), ("fixed:1",), ("fixed:0",), ("times:0.01", "fixed:2"), ("times:100",))
_MARKS = ((), ("grouped",), ("grouped:.,",), ("grouped: ,",))


def fitted(rule: Rule, pairs: Sequence[tuple[Record, Any, str]], page: str) -> tuple[Rule, str]:
    """The rule with each column's place in an item, and the template of a record's whole text.

    `pairs` have a record, its item and the query that brought it.
    """
    records = [record for record, _, _ in pairs]
    items = [with_query(item, query) for _, item, query in pairs]
    holes = list(_holes(items))
    written_as = {one: [squeeze(rendered(one, item) or "") for item in items] for one in holes}

    def template(what: str, texts: list[str | None], is_address: bool) -> str:
        found = _template(texts, items, written_as, page if is_address else None)
        if found is None:
            raise UnlearnedError(f"the page works out {what} in a way that isn't known.")
        return found

    fields, done = [], set()
    urls = [record.url for record in records]
    for field in rule.fields:
        name, value, link = field.name, "", ""
        if name not in done and field.role == URL:
            value = template("its links", urls, True)
        elif name not in done:
            is_address = field.role == IMAGE or field.attribute in ("href", "src")
            value = template(f'"{name}"', [r.fields.get(name) for r in records], is_address)
            is_own = field.role == TITLE and URL not in rule.roles
            links = urls if is_own else [record.links.get(name) for record in records]
            link = template(f'the link of "{name}"', links, True)
        done.add(name)
        fields.append(replace(field, json=value, json_link=link))
    whole = _template([record.text for record in records], items, written_as, None)
    return replace(rule, fields=tuple(fields)), whole or ""


def steady_keys(rule: Rule, items: Sequence[Any]) -> tuple[str, ...]:
    """The paths that a rule reads and that all these items have."""
    paths = (path for field in rule.fields for path in paths_in(field.json + field.json_link))
    return tuple(
        path
        for path in dict.fromkeys(paths)
        if "*" not in path and all(at(item, path, MISSING) not in (MISSING, None) for item in items)
    )


def _template(
    texts: list[str | None], items: list[Any], written_as: dict[str, list[str]], page: str | None
) -> str | None:
    """Up to a few alternatives that together give the texts. `page` is given for addresses."""

    def gives(template: str, number: int) -> bool:
        text = squeeze(rendered(template, items[number]) or "") or None
        return same_text(texts[number], (text and page and resolve(text, page)) or text)

    def merit(option: str, numbers: list[int]) -> int:
        # An alternative speaks only for the items for which it gives something.
        speaks = (n for n in numbers if rendered(option, items[n]))
        return sum(1 if gives(option, n) else -_WRONG for n in speaks)

    chosen: list[str] = []
    left = list(range(len(texts)))
    while (shown := [n for n in left if texts[n]]) and len(chosen) < _MAX_ALTERNATIVES:
        options = _proposals(shown, texts, written_as, page)
        merits = {option: merit(option, left) for option in options}
        best = max(merits, key=merits.__getitem__)
        if merits[best] <= 0:
            break
        chosen.append(best)
        left = [n for n in left if not rendered(best, items[n])]
    template = OTHERWISE.join(chosen)
    wrong = [texts[n] for n in range(len(texts)) if not gives(template, n)]
    # A text that never varied may hang on a flag that never did, as "In stock" does.
    has_flag = any(set(values) <= {"true", "false"} for values in written_as.values())
    if (
        any(wrong)
        or len(wrong) > _SLIPS * len(texts)
        or (template and has_flag and not paths_in(template))
    ):
        return None
    return template


def _proposals(
    shown: list[int],
    texts: list[str | None],
    written_as: dict[str, list[str]],
    page: str | None,
) -> list[str]:
    def standing(one: str, number: int) -> str:
        """A hole's text, as far as it stands in what was shown."""
        text, whole = written_as[one][number], texts[number] or ""
        if page and text and resolve(text, page) == whole:
            return whole
        if text in whole:
            return text
        cut = re.search(rf"{re.escape(text[:10])}.*?(…|\.\.\.)", whole)
        return cut[0] if cut and same_text(cut[0], text) else ""

    shares = {
        one: sum(bool(standing(one, n)) for n in shown)
        / max(sum(bool(values[n]) for n in shown), 1)
        for one, values in written_as.items()
    }
    flags = [one.replace("}}", "|if}}") for one in written_as if "|" not in one]
    different = list({texts[number]: number for number in shown}.values())
    some = different[:: max(len(different) // _EXAMPLES_TRIED, 1)][:_EXAMPLES_TRIED]
    proposals = []
    for least in (0.9, 0.3):
        holes = sorted((one for one in shares if shares[one] >= least), key=lambda h: -shares[h])
        proposals += [_cover(texts[n] or "", {h: standing(h, n) for h in holes}) for n in some]
    # A badge or an old price is shown only where some other leaf is set.
    is_partial = len(shown) < len(texts) or len(set(map(str, texts))) == 2
    plain = list(dict.fromkeys(proposals))
    return plain + [flag + one for one in plain[:4] for flag in flags if is_partial]


def _cover(text: str, standing: dict[str, str]) -> str:
    """A text with holes in place of as much of it as can be, the longest first."""
    for one, part in sorted(standing.items(), key=lambda pair: -len(pair[1])):
        # The 3 of "1983" is no id, and the "a" of "Price" is no grade.
        before = r"(?<![0-9])" if part[:1].isdigit() else r"(?<![A-Za-z])" * part[:1].isalpha()
        after = r"(?![0-9])" if part[-1:].isdigit() else r"(?![a-z])" * part[-1:].isalpha()
        origin = re.match(r"https?://[^/]*", text)
        start = origin.end() if origin and part not in text[: len(part)] else 0
        if part and (found := re.compile(before + re.escape(part) + after).search(text, start)):
            return (
                _cover(text[: found.start()], standing)
                + one
                + _cover(text[found.end() :], standing)
            )
    return text


def _holes(items: list[Any]) -> Iterator[str]:
    """Every way in which a script is likely to write each leaf, the plainest first."""
    values = values_of(items)
    yield from (hole(joined(address)) for address in values)
    for address, found in values.items():
        path, sample = joined(address), " ".join(map(written, found[:50]))
        if "*" in address:
            yield from (hole(path, f"join:{mark}") for mark in (" ", ",", "; ", " / ", " · ", "、"))
            yield from (hole(path.replace("*", "0")), hole(path, "length"))
        elif all(re.fullmatch(r"-?\d+(\.\d+)?", written(value)) for value in found):
            yield from (hole(path, *p, *m) for p in _PLACES for m in _MARKS if p or m)
        else:
            yield from (hole(path, way) for way in ("url", "slug", "upper", "lower", "capital"))
        if "<" in sample or "&" in sample:
            yield from (hole(path, way) for way in ("html", "attribute:href", "attribute:src"))
        if re.match(r"\d{4}-\d\d-\d\d|\d{9}", sample):
            yield from (hole(path, f"date:{layout}") for layout in _DATE_LAYOUTS)
