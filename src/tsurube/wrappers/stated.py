"""Learning from what pages state about themselves in JSON-LD and microdata.

The stated values are examples: the wrapper is the one that finds them in the visible text, so it
also serves pages that state nothing. Where there is a word list too, they check what it taught.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from tsurube.html import Tree
from tsurube.html.structured import subject
from tsurube.patterns import pattern
from tsurube.rules import Field
from tsurube.rules.passages import letters
from tsurube.values import Money, find_values, parse_value
from tsurube.words import name_words
from tsurube.wrappers import choose, list_items
from tsurube.wrappers.attribute import Attribute
from tsurube.wrappers.candidates import Candidate
from tsurube.wrappers.choose import Fit, Models
from tsurube.wrappers.dictionary import Clues
from tsurube.wrappers.doubled import taken_once, values
from tsurube.wrappers.features import Evidence, Ranked
from tsurube.wrappers.list_cover import cover
from tsurube.wrappers.sample import Sample, SamplePage

# For each page, the values that it states. Nothing, for a page that states none.
Examples = list[list[str]]

# Properties that are about other things than the page's subject.
_ELSEWHERE = pattern(
    r"(?:^|\.)(?:reviews?|comment|is(?:Related|Similar)To|isPartOf|itemListElement|breadcrumb"
    r"|potentialAction|mainEntityOfPage|image|logo|video|thumbnail|bestRating|worstRating)(?:\.|$)"
)
# Steps of a path that only hold the value: "offers.price" is the price, "author.name" the author.
_HOLDERS = ("offers", "priceSpecification", "aggregateRating", "name", "text", "value")
_ISO_DATE = pattern(r"\d{4}-\d\d-\d\d(?=T|$| )")
_PLAIN_NUMBER = pattern(r"\d+(?:\.\d+)?")
# A property must be named this well to be taken for an attribute.
_WELL_NAMED = 0.75
# Two texts that share this much of their pairs of letters are the same value, differently put.
_SAME_VALUE = 0.6
# Wrappers agree with the examples from this F1 on, and are no use under the second.
_AGREED, _USABLE = 0.8, 0.6
# Examples this unlike a word list are of something else, whatever their name.
_UNLIKE = 0.25
_LISTS_JUDGED = 8
_MAX_NAMES = 40


def properties(tree: Tree) -> dict[str, list[str]]:
    """What a page states about its subject, by names such as "price" and "date_published"."""
    thing, found = subject(tree), dict[str, list[str]]()
    if not thing:
        return found
    for path, texts in thing.fields().items():
        if not _ELSEWHERE.search(path) and "://" not in texts[0][:8]:
            steps = [step for step in path.split(".") if step not in _HOLDERS] or ["name"]
            words = list(dict.fromkeys(word for step in steps for word in name_words(step)))
            # A Recipe's "recipeIngredient" is its ingredient.
            kinds = {word for kind in thing.types for word in name_words(kind)}
            words = [word for word in words if word not in kinds and word != "value"] or words
            digits = re.search(r"\d*$", steps[-1])  # gtin13
            found.setdefault("_".join(words) + (digits[0] if digits else ""), texts)
    return found


def names(trees: Iterable[Tree]) -> list[str]:
    """The properties that some pages of one template state, but not those that never differ."""
    pages = list(map(properties, trees))
    counts = Counter(name for page in pages for name in page)
    return [
        name
        for name, count in counts.most_common(_MAX_NAMES)
        if name and (count == 1 or len({tuple(page[name]) for page in pages if name in page}) > 1)
    ]


def fit(sample: Sample, clues: Clues, models: Models) -> Fit:
    """Learn one attribute from its words, from what the pages state, or from both."""
    attribute, examples = clues.attribute, _examples(sample, clues)
    if not (attribute.words or attribute.type or attribute.finder):
        return _from_examples(sample, attribute.name, examples, models)
    own = choose.fit(sample, clues, models)
    known = [value for page in examples for value in page]
    if not known or not (_hits(known, clues) or clues.likeness(known) >= _UNLIKE):
        return own
    found = [values(page, own.wrappers) for page in sample.pages]
    precision, recall = _agreement(found, examples)
    if min(precision, recall) >= _AGREED:
        return Fit(own.wrappers, max(own.confidence, _confidence(precision, recall, examples)))
    texts = [value for page in found for value in page]
    if own.doubt is None and texts:
        # Pages often state only the first few of a list, or use a name in another sense.
        has_more = recall >= _AGREED and _hits(texts, clues) > 0 and not clues.type
        if has_more or (
            attribute.words and not clues.type and _hits(texts, clues) > 2 * _hits(known, clues)
        ):
            return own
    other = _from_examples(sample, attribute.name, examples, models)
    return other if other.doubt is None and other.confidence >= _USABLE else own


def _hits(texts: list[str], clues: Clues) -> int:
    return len({hit for text in texts for hit in clues.hits(text)})


def _examples(sample: Sample, clues: Clues) -> Examples:
    """The values of the property that the attribute's name, or else its words, point to."""
    pages = [properties(page.tree) for page in sample.pages]
    merits = {}
    for name in dict.fromkeys(name for page in pages for name in page):
        known = {v for page in pages for v in page.get(name, ()) if clues.of(v).exact}
        named = 2 if name == clues.attribute.name.lower() else clues.name.fit(name)
        if named >= _WELL_NAMED or (clues.attribute.words and len(known) > 1):
            merits[name] = named + min(len(known), 3) / 3
    best = max(merits, key=merits.__getitem__, default="")
    return [
        [_as_shown(page, value, best) for value in dict.fromkeys(stated.get(best, ()))]
        for page, stated in zip(sample.pages, pages, strict=True)
    ]


def _as_shown(page: SamplePage, value: str, name: str) -> str:
    """A date or price as the page writes it: 2020-01-05 as "5 January 2020", 19.5 as "$19.50"."""
    if day := _ISO_DATE.match(value):
        wanted = parse_value(day[0])
        for line in page.lines:
            for start, end in find_values("date", line.text[:500]):
                written = line.text[start:end]
                # Alone, 03/04/2020 is no one day, but it has the numbers of only two.
                has_its_numbers = _numbers(written) == _numbers(day[0])
                if has_its_numbers or (wanted and parse_value(written) == wanted):
                    return written
    elif "price" in name and _PLAIN_NUMBER.fullmatch(value):
        for line in page.lines:
            for start, end in find_values("money", line.text[:500]):
                shown = parse_value(line.text[start:end])
                if isinstance(shown, Money) and float(shown.amount) == float(value):
                    return line.text[start:end]
    return value


def _numbers(text: str) -> list[int]:
    return sorted(map(int, re.findall(r"\d+", text)))


def _from_examples(sample: Sample, name: str, examples: Examples, models: Models) -> Fit:
    known = list(dict.fromkeys(value for page in examples for value in page))
    if not known:
        lack = f'the pages state no "{name}" in JSON-LD or microdata. Give it a word list.'
        return Fit([], 0.0, lack)
    evidence = Evidence(sample, Clues(Attribute(name, known)))
    ranked = choose.rank(evidence, models.wrappers)
    scores = [_f1(*_agreement(one.candidate.texts, examples)) for one in ranked]
    merits = [score + _lasts(one) for score, one in zip(scores, ranked, strict=True)]
    order = sorted(range(len(ranked)), key=lambda at: -merits[at])
    options = [[choose.lasting(ranked[at].candidate, evidence.clues)] for at in order[:1]]
    if order and scores[order[0]] < 1 and max(map(len, examples)) > 2:
        judged = [(scores[at] + 0.01, ranked[at].candidate) for at in order]
        options.append(_covered(evidence, judged, examples))
    fits = []
    for wrappers in (taken_once(sample.pages, option) for option in options):
        agreement = _agreement([values(page, wrappers) for page in sample.pages], examples)
        if _f1(*agreement) >= _USABLE:
            fits.append(Fit(wrappers, _confidence(*agreement, examples)))
    unseen = f'the pages state it ("{known[0][:40]}"), but show it in no place that recurs.'
    return max(fits, key=lambda one: one.confidence, default=Fit([], 0.0, unseen))


def _lasts(one: Ranked) -> float:
    """A little extra that settles ties. The words around a value change sooner than its markup."""
    wrapper = one.candidate.wrapper
    return one.score / 20 - 0.05 * bool(wrapper.right or (wrapper.left and not wrapper.extract))


def _covered(
    evidence: Evidence, judged: list[tuple[float, Candidate]], examples: Examples
) -> list[Field]:
    """Wrappers for a list that no one candidate finds exactly."""
    judged = [pair for pair in judged if choose.takes_whole_passages(pair[1].wrapper)]
    if not (judged := judged[:_LISTS_JUDGED]):
        return []
    wanted = dict(zip(evidence.sample.pages, examples, strict=True))
    items = [item for item in list_items.describe(evidence, judged) if wanted[item.page]]
    chances = [_best_match(item.passage.text, wanted[item.page])[0] + 0.01 for item in items]
    return cover(evidence, [one for _, one in judged], items, chances)[0] if items else []


def _agreement(found: list[list[str]], examples: Examples) -> tuple[float, float]:
    """The precision and recall of some values, on the pages that have examples."""
    right = given = wanted = 0.0
    for texts, stated in zip(found, examples, strict=True):
        if stated:
            matched: dict[str, float] = {}
            for text in texts[: 4 * len(stated) + 20]:
                match, example = _best_match(text, stated)
                matched[example] = max(match, matched.get(example, 0))
            right += sum(matched.values())
            given, wanted = given + len(set(texts)), wanted + len(stated)
    return right / max(1, given), right / max(1, wanted)


def _best_match(text: str, stated: list[str]) -> tuple[float, str]:
    """The example that is most like a text, and how like it is: 0 if it is another value."""
    if text in stated:
        return 1.0, text
    own = _letter_pairs(text)
    pairs = ((_letter_pairs(one), one) for one in stated)
    match, example = max(
        (2 * len(own & other) / (len(own) + len(other)), one) for other, one in pairs
    )
    # Numbers that differ in one digit are different values.
    is_number = sum(map(str.isdigit, example)) > len(example) / 3
    return match if match >= (1 if is_number else _SAME_VALUE) else 0.0, example


@lru_cache(maxsize=2**12)
def _letter_pairs(text: str) -> frozenset[tuple[str, str]]:
    return frozenset(pairwise(f" {letters(text[:500])} "))


def _f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall + 1e-9)


def _confidence(precision: float, recall: float, examples: Examples) -> float:
    """The agreement, less what so few pages leave to chance."""
    return _f1(precision, recall) * (1 - 0.2 / sum(map(bool, examples)))
