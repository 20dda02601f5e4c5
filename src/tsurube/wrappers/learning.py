"""From unsorted pages to templates, wrappers and a report."""

import gc
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from statistics import fmean
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from tsurube.errors import UsageError
from tsurube.html import Tree
from tsurube.rules import Rule
from tsurube.wrappers import paper, stated
from tsurube.wrappers.attribute import MAX_WORDS, Attribute
from tsurube.wrappers.choose import Fit, Models, shipped
from tsurube.wrappers.dictionary import Clues
from tsurube.wrappers.doubled import values
from tsurube.wrappers.file import Signature, Template, Wrappers
from tsurube.wrappers.new_words import new_words
from tsurube.wrappers.report import AttributeReport, Learned, Report, TemplateReport
from tsurube.wrappers.sample import Sample, SamplePage
from tsurube.wrappers.signatures import marks, signature
from tsurube.wrappers.templates import SAMPLE_PAGES, SOURCES_KEPT, Family, Grouping, Layout, Seen

Method = Callable[[Sample, Clues], Fit]

# Values from wrappers this sure may join the dictionary.
_CONFIDENT = 0.7
# A layout with this many pages is learned without the help of layouts unlike it.
_ENOUGH_PAGES = 6
# Another layout shares the wrappers if its values look this much as good.
_AS_GOOD = 0.6
_SAMPLES_SHOWN = 5
_PAGES_A_NOTE = 100
# So many pages of a layout show which properties it states.
_PAGES_ASKED = 8


class _Found(msgspec.Struct, frozen=True):
    """One template as it was learned. It holds no tree."""

    layouts: list[Layout]
    fits: list[Fit]
    template: Template
    report: TemplateReport
    words: dict[str, list[str]]


def learn(
    pages: Iterable[tuple[str, Tree | Seen]],
    attributes: Sequence[Attribute],
    *,
    method: Literal["default", "paper"] = "default",
    extend: bool = False,
    progress: Callable[[str], None] | None = None,
    models: Models | None = None,
    spread: Callable[[Any, Any], Iterable[Any]] = map,
) -> Learned:
    """Find the templates among some pages, and learn each attribute's wrappers on each.

    With no attributes, it learns those that the pages state in JSON-LD or microdata.
    With `extend`, templates that were not learned with confidence get a second try with the
    values of those that were. `models` replaces the shipped ones, as cross-validation needs.
    `spread` is a `map` that may run elsewhere, and gets a task for each site.
    """
    if len({attribute.name for attribute in attributes}) < len(attributes):
        raise UsageError("give each attribute only once.")
    if method == "paper" and not (attributes and not any(one.stated for one in attributes)):
        raise UsageError("the paper's method needs a word list or a type for each attribute.")
    fit, tell = _method(method, models), progress or (lambda _: None)
    grouping, count = Grouping(), 0
    for count, (source, tree) in enumerate(pages, 1):
        grouping.add(source, tree)
        if count % _PAGES_A_NOTE == 0:
            tell(f"read {count:,} pages")
    families, asked = grouping.families(), bool(attributes)
    attributes = attributes or _stated_attributes(families)
    clues = list(map(Clues, attributes))
    found: list[_Found] = []
    learned = spread(
        lambda layouts: _uncollected(_learn_family(layouts, clues, fit, apart=method == "default")),
        [family.layouts for family in families],
    )
    for at, templates in enumerate(learned, 1):
        tell(f"learning group {at:,} of {len(families):,}")
        found += templates
    if extend:
        found = list(_try_again(found, attributes, fit, tell))
    names = [attribute.name for attribute in attributes]
    if not asked:
        # Pages state much that they don't show. Nobody asked for that, so it is no failure.
        found = list(map(_without_failures, found))
        names = [name for name in names if any(name in one.template.wrappers for one in found)]
    return _result(found, names, count)


def _stated_attributes(families: list[Family]) -> list[Attribute]:
    layouts = [layout for family in families for layout in family.layouts]
    names = [
        name
        for layout in layouts
        for name in stated.names(kept.tree() for kept in layout.sample[:_PAGES_ASKED])
    ]
    if not names:
        raise UsageError(
            "say what to learn, with --dict or --type: "
            "these pages state nothing in JSON-LD or microdata."
        )
    return [Attribute(name, stated=True) for name in dict.fromkeys(names)]


def _without_failures(one: _Found) -> _Found:
    learned = [attribute for attribute in one.report.attributes if not attribute.failure]
    return replace(one, report=replace(one.report, attributes=learned))


def _method(name: str, models: Models | None) -> Method:
    if name == "paper":
        return paper.fit
    if name == "default":
        return lambda sample, clues: _unless_doubted(stated.fit(sample, clues, models or shipped()))
    raise UsageError(f'"{name}" is not a method. The methods: default, paper.')


def _unless_doubted(fit: Fit) -> Fit:
    return fit if fit.doubt is None else replace(fit, wrappers=[])


def _uncollected(learning: Iterator[_Found]) -> list[_Found]:
    """Learn a site with no search for cyclic garbage, which takes a sixth of the time in vain."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        return list(learning)
    finally:
        if was_enabled:
            gc.enable()


def _learn_family(
    layouts: list[Layout], clues: list[Clues], fit: Method, apart: bool
) -> Iterator[_Found]:
    """Learn on a site's main layout. Those that its wrappers don't serve are other templates."""
    pages = {layout: _read(layout) for layout in layouts}
    pending = sorted(layouts, key=lambda layout: -layout.count)
    while pending:
        used = _with_the_main(pending) if apart else pending
        fits = _fit_all([pages[layout] for layout in used], clues, fit)
        quality = {layout: _quality(pages[layout], clues, fits) for layout in pending}
        bar = _AS_GOOD * max(quality[layout] for layout in used)
        served = [layout for layout in pending if quality[layout] >= bar > 0 or not apart]
        if not served:
            served = pending[:1]
        if not set(used) <= set(served):
            fits = _fit_all([pages[layout] for layout in served], clues, fit)
        yield _describe({layout: pages[layout] for layout in served}, clues, fits)
        pending = [layout for layout in pending if layout not in served]


def _with_the_main(layouts: list[Layout]) -> list[Layout]:
    """The main layout and those that are learned with it: the fewer its pages, the more of them.

    A wrapper that depends on an optional part of the template fails on the variants without it.
    """
    main = layouts[0]
    if main.count < _ENOUGH_PAGES:
        return layouts
    if main.count < SAMPLE_PAGES:
        return [layout for layout in layouts if layout.is_variant_of(main)]
    return [main]


def _read(layout: Layout) -> list[SamplePage]:
    return [SamplePage(kept.tree()) for kept in layout.sample]


def _fit_all(layouts: list[list[SamplePage]], clues: list[Clues], fit: Method) -> list[Fit]:
    mixed = filter(None, chain.from_iterable(zip_longest(*layouts)))
    # Copies of a page would make its values look like part of the template.
    distinct = {tuple(page.texts): page for page in mixed}
    sample = Sample(list(islice(distinct.values(), SAMPLE_PAGES)))
    return [fit(sample, one) for one in clues]


def _quality(pages: list[SamplePage], clues: list[Clues], fits: list[Fit]) -> float:
    """How much the values that some wrappers find on some pages look like the attributes'."""
    return fmean(
        max((_likeness(value, one) for value in values(page, fit.wrappers)), default=0)
        for page in pages
        for one, fit in zip(clues, fits, strict=True)
    )


def _likeness(value: str, clues: Clues) -> float:
    """An attribute that the pages state has no words for a value to be like."""
    return 1.0 if clues.attribute.stated and not clues.studied else clues.of(value).likeness


def _describe(
    layouts: dict[Layout, list[SamplePage]], clues: list[Clues], fits: list[Fit]
) -> _Found:
    pages = [page for some in layouts.values() for page in some]
    reports, words = [], {}
    for one, fit in zip(clues, fits, strict=True):
        name = one.attribute.name
        found = list(dict.fromkeys(value for page in pages for value in values(page, fit.wrappers)))
        failure = None if fit.wrappers else fit.doubt or _failure(pages, one)
        named = [replace(wrapper, name=name) for wrapper in fit.wrappers]
        confidence = round(fit.confidence, 2)
        warning, samples = fit.warning if fit.wrappers else None, found[:_SAMPLES_SHOWN]
        reports.append(AttributeReport(name, named, confidence, samples, failure, warning))
        words[name] = new_words(found, one) if _is_confident(fit) else []
    rule = Rule(fields=tuple(wrapper for report in reports for wrapper in report.wrappers))
    signatures = [_signature(layout, some) for layout, some in layouts.items()]
    sources = [source for layout in layouts for source in layout.sources][:SOURCES_KEPT]
    count = sum(layout.count for layout in layouts)
    name = signatures[0].host or "template"
    return _Found(
        list(layouts),
        fits,
        Template(name, rule, signatures),
        TemplateReport(name, count, sources, reports),
        words,
    )


def _signature(layout: Layout, pages: list[SamplePage]) -> Signature:
    pairs = zip(layout.sample, pages, strict=True)
    return signature([kept.marks if type(kept) is Seen else marks(p.tree) for kept, p in pairs])


def _failure(pages: list[SamplePage], clues: Clues) -> str:
    if not any(page.lines for page in pages):
        return "the pages have no text. If scripts write it, collect them with a browser."
    hits = {hit for page in pages for line in page.lines for hit in clues.hits(line.text)}
    if not hits:
        words = clues.attribute.words
        # The word as it was read shows a list in the wrong language or encoding.
        what = f'word of the list, such as "{words[0]}",' if words else "candidate"
        return f"no {what} is on these pages. If they have the attribute, add some of its values."
    some = ", ".join(f'"{hit}"' for hit in sorted(hits)[:3])
    return (
        f"the pages mention {some}, but in no place that recurs or looks like a value's. "
        "If they have the attribute, add more of its values or more pages."
    )


def _try_again(
    found: list[_Found], attributes: Sequence[Attribute], fit: Method, tell: Callable[[str], None]
) -> Iterator[_Found]:
    clues = []
    for attribute in attributes:
        words = [*attribute.words, *_words(found, attribute.name)][:MAX_WORDS]
        clues.append(Clues(replace(attribute, words=words)))
    for at, one in enumerate(found, 1):
        if all(map(_is_confident, one.fits)):
            yield one
            continue
        tell(f"learning template {at:,} of {len(found):,} again, with the new words")
        pages = {layout: _read(layout) for layout in one.layouts}
        again = _fit_all(list(pages.values()), clues, fit)
        best = [
            old if _is_confident(old) else max(old, new, key=_standing)
            for old, new in zip(one.fits, again, strict=True)
        ]
        yield _describe(pages, clues, best)


def _standing(fit: Fit) -> tuple[bool, bool, float]:
    return bool(fit.wrappers), not fit.warning, fit.confidence


def _is_confident(fit: Fit) -> bool:
    return bool(fit.wrappers) and fit.confidence >= _CONFIDENT and not fit.warning


def _words(found: list[_Found], name: str) -> list[str]:
    counts = Counter(word for one in found for word in one.words[name])
    return [word for word, _ in counts.most_common()]


def _result(found: list[_Found], names: list[str], pages: int) -> Learned:
    found.sort(key=lambda one: -one.report.pages)
    seen: Counter[str] = Counter()
    templates, reports = [], []
    for one in found:
        seen[base := one.report.name] += 1
        name = base if seen[base] == 1 and base != "template" else f"{base} {seen[base]}"
        templates.append(replace(one.template, name=name))
        reports.append(replace(one.report, name=name))
    return Learned(
        Wrappers(attributes=names, templates=templates),
        Report(pages, reports),
        {name: _words(found, name) for name in names},
    )
