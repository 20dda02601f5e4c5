"""Queries that are likely to find something on a site of which we know nothing."""

import re
from collections import Counter
from collections.abc import Iterator

from tsurube.forms import Form, Parameter, plan
from tsurube.forms.lexicon import concepts
from tsurube.html import text
from tsurube.searching.first_page.visit import Opened
from tsurube.searching.query import Query
from tsurube.searching.site import Site
from tsurube.searching.translate import follow_renames
from tsurube.unify import concept
from tsurube.words import vocabulary

# No site has this word, and every encoding and search syntax can carry it.
NONSENSE = "qzxjvkwq"
_ANY_LANGUAGE = "en"
_NOT_WORDS = frozenset(("date", "day", "month", "year", "price", "number", "postal", "phone"))
_RECURRING = 4
# A few Japanese titles don't overrule a page's stated language, but this share of kana does.
_KANA_SHARE = 0.05


def guesses(opened: Opened) -> Iterator[Query]:
    """Common words of the page's language, no word at all, and words from the page itself."""
    tree, common = opened.page.tree, vocabulary("probes")
    stated = ((tree.document.root or tree.body).attr("lang") or "")[:2].lower()
    kana = ["ぁ" <= character <= "ヶ" for character in text(tree.body)]
    is_japanese = sum(kana) > _KANA_SHARE * len(kana) * (stated not in ("", "ja"))
    language = stated if stated in common else _ANY_LANGUAGE
    if is_japanese:
        language = "ja"
    first, *others = sorted(common[language].words, key=lambda word: (len(word), word))
    # "Edit" may stand beside every record, but a word in many different links is a record's own.
    links = sorted({text(link) for link in tree.body.select("a[href]")}, key=_longest_first)
    words = (word for link in links for word in link.split())
    shown = Counter(word for word in words if word.isalpha() and 3 < len(word) < 12)
    usual = [word for word, count in shown.most_common(1) if count >= _RECURRING]
    own = [word for word, _ in shown.most_common()]
    english = sorted(common[_ANY_LANGUAGE].words)
    for word in dict.fromkeys((first, "", *usual, *others[:1], *own[:1], *english, *own)):
        yield from typed_in(opened.form, word)


def probe_query(site: Site, opened: Opened) -> Query:
    """The saved probe, for the form as it is today."""
    probe = site.probe or Query()
    live = follow_renames(site.form, opened.form.parameters)
    fields = tuple((live[key].key if key in live else key, value) for key, value in probe.fields)
    return Query(probe.text, fields)


def _longest_first(link: str) -> tuple[int, str]:
    """A long link is likelier a record's title than a menu's."""
    return -len(link), link


def takes_words(box: Parameter) -> bool:
    """Whether any word fits a field, as it doesn't one for a date, a number or a code."""
    if box.data_type != "string" or box.range or box.pattern:
        return False
    return box.main or not concepts(box.label) & _NOT_WORDS


def nonsense_for(box: Parameter | None, typed: str) -> str | None:
    """A value that fits a field and matches nothing, to send in place of what was `typed`."""
    # Digits in a box that isn't for free text are a date or a code, even if nothing says so.
    if not box or not takes_words(box) or (not box.main and re.search(r"\d", typed)):
        return None
    word = NONSENSE.ljust(box.min_length or 0, "q")
    return word[: box.max_length]


def box_named(form: Form, name: str, value: str) -> Parameter | None:
    """The field that a condition is typed in."""
    labels = plan(form, None, [(name, value)]).typed
    return next((t.parameter for t in form.targets if t.parameter.label in labels), None)


def typed_in(form: Form, word: str) -> list[Query]:
    if not word or any(parameter.main for parameter in form.parameters):
        return [Query(word or None)]
    boxes = [p for p in form.parameters if takes_words(p)]
    boxes.sort(key=lambda box: concept(box.label) != "title")
    return [Query(None, ((box.key, word),)) for box in boxes[:1]]
