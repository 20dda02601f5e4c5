"""The many selectors that might stand for an element on every page of its template."""

from collections.abc import Iterator
from itertools import islice

from tsurube.html import Element
from tsurube.patterns import pattern
from tsurube.rules.selectors import PLAIN_NAME, index, lineage, previous, tag
from tsurube.wrappers.sample import Sample

_SERIAL = pattern(r"\d{3}")
_PLAIN_VALUE = pattern(r"[\w#%+ .-]{1,20}")
# On old pages these attributes do what classes do on new ones.
_STYLING = ("align", "bgcolor", "color", "size", "width", "colspan", "itemprop")
# More classes than this on one element are utilities, which say little.
_CLASSES_USED = 3
_LANDMARKS_USED = 4
_TWO_PAIRS = 4


def styling(element: Element) -> list[str]:
    """Selectors for the attributes that style an element."""
    found = ((name, element.attr(name)) for name in _STYLING)
    return [f'[{name}="{value}"]' for name, value in found if _PLAIN_VALUE.fullmatch(value or "")]


class Selectors:
    """Proposes selectors, using only the classes and ids that the pages share."""

    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self._qualifiers: dict[Element, list[str]] = {}
        self._steps: dict[tuple[Element, int], str] = {}

    def qualifiers(self, element: Element) -> list[str]:
        """An element's id and classes as selectors, or else its styling attributes."""
        if element not in self._qualifiers:
            names = [f"#{name}" for name in (element.attr("id") or "").split()[:1]]
            names += [f".{name}" for name in (element.attr("class") or "").split()]
            counts, pages = self._sample.names, len(self._sample.pages)
            shared = [
                name
                for name in dict.fromkeys(names)
                if PLAIN_NAME.fullmatch(name, 1)
                and not _SERIAL.search(name)
                and counts[name] >= min(2, pages)
            ]
            shared.sort(key=lambda name: (-counts[name], name[0] == "#"))
            self._qualifiers[element] = shared[:_CLASSES_USED] or styling(element)[:2]
        return self._qualifiers[element]

    def step(self, element: Element, qualifiers: int = 1) -> str:
        """An element's tag with its first qualifiers."""
        step = self._steps.get((element, qualifiers))
        if step is None:
            step = tag(element) + "".join(self.qualifiers(element)[:qualifiers])
            self._steps[element, qualifiers] = step
        return step

    def path(self, chain: list[Element], qualifiers: int = 1) -> str:
        """The steps down to the first element of a lineage."""
        return " > ".join(self.step(element, qualifiers) for element in reversed(chain))

    def general(self, element: Element) -> Iterator[str]:
        """Selectors for an element and its like, those to be preferred first."""
        chain = lineage(element)
        own, bare = self.step(element), tag(element)
        landmarks = [at for at in range(1, len(chain)) if self.qualifiers(chain[at])]
        for at in landmarks[:_LANDMARKS_USED]:
            start = self.step(chain[at])
            if at <= 4:
                yield f"{start} > {self.path(chain[:at])}"
                yield f"{start} > {self.path(chain[:at], 0)}"
            yield f"{start} {own}"
        for at in landmarks[:2]:
            for qualifier in self.qualifiers(chain[at])[1:]:
                yield f"{tag(chain[at])}{qualifier} {own}"
        yield self.path(chain[:3], _CLASSES_USED)
        yield self.path(chain[:6])
        yield self.path(chain[:2])
        for qualifier in self.qualifiers(element):
            yield bare + qualifier
        if element.attr("class") is None:
            yield self.path(chain[:3]) + ":not([class])"
        if bare in ("h1", "h2", "li"):
            yield bare
        yield self.path(chain, 0)

    def positional(self, element: Element) -> Iterator[str]:
        """Selectors that tell an element from its like by where it stands."""
        chain = lineage(element)
        steps = [self.step(above) for above in chain[:5]]
        numbered = [
            f"{step}:nth-of-type({index(e)})" for step, e in zip(steps, chain, strict=False)
        ]
        for at in range(min(3, len(steps))):
            yield " > ".join(reversed([*steps[:at], numbered[at], *steps[at + 1 : at + 3]]))
        yield " > ".join(reversed([*numbered[:2], *steps[2:4]]))
        yield " > ".join(reversed([*numbered[:4], *steps[4:]]))
        for at in range(min(2, len(chain) - 1)):
            if (before := previous(chain[at])) is not None:
                down = " > ".join(reversed(steps[: at + 1]))
                yield f"{steps[at + 1]} > {self.step(before)} + {down}"

    def columns(self, element: Element) -> Iterator[str]:
        """Selectors for the same part of each row or item."""
        chain = lineage(element)
        if len(chain) < 3:
            return
        row, own = self.path(chain[1:4]), self.step(element)
        yield f"{row} > {own}:nth-of-type({index(element)})"
        yield f"{row} > {own}:last-child"
        if len(chain[1].select(f":scope > {tag(element)}")) >= _TWO_PAIRS:
            # A name, its amount, the next name, its amount.
            yield f"{row} > {own}:nth-of-type({'odd' if index(element) % 2 else 'even'})"
        if element.tag != "td":
            yield f"{row}:nth-of-type({index(chain[1])}) > {own}"
        elif before := previous(element):
            yield f"{row} > {tag(before)}{''.join(styling(before))}:first-child + td"
        else:
            yield f"{row} > td:first-child:not(:only-child)"

    def exclusions(self, element: Element) -> Iterator[str]:
        """Endings that keep a selector from matching an element and its like."""
        for qualifier in self.qualifiers(element):
            yield f":not({qualifier})"
        for above in islice((e for e in lineage(element)[1:] if self.qualifiers(e)), 3):
            yield f":not({self.step(above)} *)"
        for below in islice(element.iter_elements(), 2):
            yield f":not(:has({self.step(below)}))"
