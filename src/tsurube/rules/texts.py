"""Finish a value's text: trim its punctuation, and take from the markup what the text lacks."""

import re
from datetime import date

from tsurube.html import Element
from tsurube.patterns import pattern
from tsurube.rules.kinds import extracted
from tsurube.words import squeeze

_ELLIPSES = ("...", "…")
_FULL_VALUES = ("datetime", "content", "title", "data-original-title", "aria-label")
_YEAR = pattern(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)|令和|平成|昭和")
_PATH = pattern(r"(?:https?:/|www\.[\w.-]+|/[\w.~-]+)/\S*(?<![,;:])", re.ASCII)
_IN_NUMBERS = pattern(r"(\d\d?)([./-])(\d\d?)\2\d\d")
_LOOSE_ENDS = " ,;:：|｜/／·•-–—、，»›>"
# The dash of "CHF 66.–" and "12,-" stands for the cents.
_NO_CENTS = pattern(r"\d[.,][-–—]$")
_BRACKETS = {"(": ")", "[": "]", "（": "）"}
# "On loan" and "5 stars" are values. A longer text describes a picture.
_LONGEST_ALT = 30
_TICK = pattern(r"(?<![a-z])(?:check|checkmark|tick|yes|true|ok)(?![a-z])")
_CROSS = pattern(r"(?<![a-z])(?:times|xmark|cross|no|false)(?![a-z])")


def in_full(text: str, element: Element) -> str:
    """A text that the page cuts short with "…" is often whole in a tooltip."""
    start = text.rstrip(".… ")
    if not start or not text.endswith(_ELLIPSES):
        return text
    holders = [element.closest("[title]"), *element.select("[title]")[:2]]
    wholes = (squeeze(holder.attr("title") or "") for holder in holders if holder)
    return next((w for w in wholes if len(w) > len(start) and w.startswith(start)), text)


def full_date(text: str, element: Element) -> str:
    """Where a page shows "3 days ago" or "May 3", the whole date from its markup, if it has one."""
    if _YEAR.search(text) or _IN_NUMBERS.match(text):
        return text
    holders = [element, *element.select("[datetime], [content], [title]")[:2]]
    if around := element.closest("time, abbr[title], span[title], a[title]"):
        holders.append(around)
    for holder in holders:
        for name in _FULL_VALUES:
            value = holder.attr(name)
            if value and _YEAR.search(value) and extracted("date", value := squeeze(value)):
                return value
    return text


def marked_day(text: str, element: Element) -> date | None:
    """The day that "05/09/25" means, where a `datetime` beside it has those very numbers."""
    shown = _IN_NUMBERS.match(text)
    holder = (element.closest("[datetime]") or element.select_one("[datetime]")) if shown else None
    if not (shown and holder):
        return None
    try:
        day = date.fromisoformat((holder.attr("datetime") or "")[:10])
    except ValueError:
        return None
    return day if {day.day, day.month} == {int(shown[1]), int(shown[3])} else None


def icon_text(cell: Element) -> str:
    """What a table's cell says with a picture, a control or a tick, where it has no text."""
    if chosen := cell.select_one("option[selected]"):
        return squeeze(chosen.text)
    for element in cell.select("img, input, i, span, svg, div")[:3]:
        kind = (element.attr("type") or "").lower() if element.tag == "input" else None
        if kind == "checkbox" and element.attr("disabled") is not None:
            return "✘" if element.attr("checked") is None else "✔"
        if kind is not None:
            if kind in ("submit", "button", "text", "number", ""):
                return squeeze(element.attr("value") or "")
            continue
        if element.closest("a[href], button"):
            continue
        said = squeeze(next(filter(None, map(element.attr, ("alt", "title", "aria-label"))), ""))
        if 0 < len(said) <= _LONGEST_ALT:
            return said
        drawn = f"{element.attr('class') or ''} {(element.attr('src') or '').rpartition('/')[2]}"
        if element.tag != "div" and _TICK.search(drawn.lower()):
            return "✔"
        if element.tag != "div" and _CROSS.search(drawn):
            return "✘"
    return ""


def trimmed(text: str) -> str:
    """A value without the punctuation that set it off from its neighbours."""
    text = text.strip()
    if text[:1].isalnum() and text[-1].isalnum():
        return text
    if "/" in text and _PATH.fullmatch(text):
        return text
    if _NO_CENTS.search(text):
        return trimmed(text[:-2]) + text[-2:]
    bare = text.removeprefix(". ").strip(_LOOSE_ENDS)
    if not bare or (bare[0].isalnum() and bare[-1].isalnum() and text[0] != "-"):
        return bare
    negative = text[:1] == "-" and text[1:2].isdigit()
    text = text.rstrip(_LOOSE_ENDS + "([（") if negative else bare.rstrip("([（ ")
    for opening, closing in _BRACKETS.items():
        if text.startswith(opening) and text.find(closing) in (-1, len(text) - 1):
            text = text[1:].removesuffix(closing).strip(_LOOSE_ENDS)
        elif closing in text and opening not in text:
            text = text.strip(closing + _LOOSE_ENDS)
    return text if any(map(str.isalnum, text)) or "★" in text else ""
