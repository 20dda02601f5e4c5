"""Queries that are likely to find something on a site of which we know nothing."""

from collections import Counter
from collections.abc import Iterator

from tsurube.forms import Form
from tsurube.html import text
from tsurube.sites.sitefile import Query
from tsurube.sites.visit import Opened
from tsurube.unify import concept
from tsurube.words import vocabulary

_ANY_LANGUAGE = "en"
_RECURRING = 4
# A few Japanese titles don't overrule a page's stated language, but this share of kana does.
_KANA_SHARE = 0.05


def guesses(opened: Opened) -> Iterator[Query]:
    """Common words of the page's language, no word at all, and words from the page itself."""
    tree, common = opened.page.tree, vocabulary("probes")
    stated = ((tree.document.root or tree.body).attr("lang") or "")[:2].lower()
    kana = ["ぁ" <= character <= "ヶ" for character in text(tree.body)]
    is_japanese = sum(kana) > _KANA_SHARE * len(kana) * (stated not in ("", "ja"))
    language = "ja" if is_japanese else stated if stated in common else _ANY_LANGUAGE
    first, *others = sorted(common[language].words, key=lambda word: (len(word), word))
    links = (word for link in tree.body.select("a[href]") for word in text(link).split())
    shown = Counter(word for word in links if word.isalpha() and 3 < len(word) < 12)
    # A word that recurs in a page's links is likely one of its records', and not a menu's.
    usual = [word for word, count in shown.most_common(1) if count >= _RECURRING]
    english = sorted(common[_ANY_LANGUAGE].words)
    for word in dict.fromkeys((first, "", *usual, *others[:1], *english, *sorted(shown))):
        yield from typed_in(opened.form, word)


def typed_in(form: Form, word: str) -> list[Query]:
    if not word or any(parameter.main for parameter in form.parameters):
        return [Query(word or None)]
    boxes = [p for p in form.parameters if p.data_type == "string" and not p.range]
    boxes.sort(key=lambda box: concept(box.label) != "title")
    return [Query(None, ((box.key, word),)) for box in boxes[:1]]
