"""The pages that the record scorer is trained on, each with its right reading.

- Every labelled page of the record corpus, as it was saved.
- The same pages edited, since few saved pages have so few records or come with a search's hints:
  cut down to none, one, two or three records, put under a "no results" or among paragraphs, and
  given a query, a form's page and old values. records_labels.json has model-labelled selectors
  for some pages whose records the corpus leaves unlabelled; they are trained on but never
  scored.
- Pages of the forms corpus, from other sites: lists, and forms and articles that have none.
  records_labels_forms.json has a model-labelled selector for each, or "" for no list. The selectors
  were picked from among the scorer's own proposals.
- Real searches, of recorded sites and of applications: see `records_searches`.
- One page from each site of the values corpus. These are recipes and other single items, so they
  have no list, or are the one result of a search for their heading.
- Invented pages, for the styles that the corpora lack.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from benchmarks.harness import read_jsonl, unpacked
from training.fitting import Choice
from training.records_pages import DENIALS, EXTRAS, Writer, invent
from training.records_searches import NONSENSE, Search, searches
from tsurube.html import Element, Text, Tree, text
from tsurube.html.layout import hidden_in
from tsurube.records import Hints
from tsurube.records.lists.boxes import Box, Signs
from tsurube.records.lists.candidates import Candidate
from tsurube.records.lists.evidence import Evidence
from tsurube.records.lists.list_signs import first_signs
from tsurube.records.lists.outline import Outline
from tsurube.records.lists.rank import Ranked, rank
from tsurube.records.lists.readings import AsRuled, NoList, NoResults, OneItem
from tsurube.words import bare, text_words

INVENTED = "invented"
INVENTED_PAGES = 3000
# A real page as it was saved counts for 1.
SEARCHED, CUT, EMPTIED, ITEM, MADE_UP = 0.5, 0.3, 0.15, 0.25, 0.25
FORM = 0.5
# Most pages that users bring have records, so the many added pages with none count for less.
NO_LIST, INVENTED_NO_LIST = 0.4, 0.6
# An application has nine searches or so, and a recorded site one.
RECORDED, OF_AN_APPLICATION = 1, 0.25
# A page counts again with a rule that matches a list, and with one that matches its frame.
RULED, FRAMED = 0.5, 0.1
# With no exact candidate, one this good (by F1) is still the one to choose.
GOOD_ENOUGH = 0.75
# The corpus's scorer takes two texts that overlap this much for one record.
SAME_RECORD = 0.7
BARE_FORM = "<h1>Search</h1><form><input name=q></form>"
OUTCOMES = {"no list": NoList, "no results": NoResults, "one item": OneItem}


class Case(NamedTuple):
    """A page with the texts of its records, or with the name of its outcome."""

    site: str
    name: str
    weight: float
    tree: Tree
    hints: Hints
    truth: list[str] | str


class Example(NamedTuple):
    """A choice among readings, with the first signs of those that are lists."""

    choice: Choice
    firsts: list[Signs | None]
    is_real_search: bool = False


def labelled_pages(corpus: Path) -> list[Any]:
    """The pages of both parts of the record corpus, with their bytes."""
    return [
        page | {"part": part, "data": (unpacked(part) / page["source"]).read_bytes()}
        for part in (corpus / "records", corpus / "records" / "more")
        for page in read_jsonl(part / "gold.jsonl")
    ]


def cases(data: Path) -> Iterator[Case]:
    corpus = data / "corpus"
    selectors = json.loads(Path(__file__).with_name("records_labels.json").read_text())
    for page in labelled_pages(corpus):
        if selector := selectors.get(Path(page["source"]).stem):
            found = Tree(page["data"]).body.select(selector)
            page["records"] = [{"text": _whole_text([one])} for one in found]
        if "records" in page:
            yield from _from_result_page(page)
    for part in (corpus / "values", corpus / "values" / "more"):
        firsts = {
            Path(p["source"]).parent.name: p["source"] for p in read_jsonl(part / "pages.jsonl")
        }
        for site, source in firsts.items():
            yield from _from_item_page(site, (unpacked(part) / source).read_bytes())
    yield from _from_form_pages(corpus / "forms")
    yield from map(_from_search, searches(data))
    yield from map(_invented, range(INVENTED_PAGES))


def judged(case: Case) -> Iterator[Example]:
    """The signs of a page's readings, and which of those are right. Then the same with a rule."""
    evidence = Evidence(Outline(case.tree), case.hints)
    ranked = rank(evidence, every=True)
    right = right_readings(ranked, case.truth)
    weight = case.weight
    if case.truth == "no list" and weight < 1:
        weight *= INVENTED_NO_LIST if case.site == INVENTED else NO_LIST
    firsts = [
        first_signs(evidence, one.reading) if isinstance(one.reading, Candidate) else None
        for one in ranked
    ]
    yield Example(_choice(case.site, ranked, right, weight), firsts, case.name.endswith(", real"))
    for ruled, share, is_right in _by_a_rule(case, ranked, right):
        rivals = rank(evidence, ruled, every=True)
        truths = right_readings(rivals, case.truth)
        if is_right:
            truths = [one.reading is ruled for one in rivals]
        if len(rivals) > 1:
            yield Example(_choice(case.site, rivals, truths, weight * share), [])


def _choice(site: str, ranked: list[Ranked], right: list[bool], weight: float) -> Choice:
    # "No list" is a reading with signs of its own, so the fitter's "none of them" gets no chance.
    head_start = [50] * len(ranked)
    return Choice(site, [one.signs for one in ranked], [*right, False], weight, head_start)


def _by_a_rule(
    case: Case, ranked: list[Ranked], right: list[bool]
) -> Iterator[tuple[AsRuled, float, bool]]:
    """What a site's rule might match on a page, how much that counts, and whether it is right."""
    if case.truth == "no list" or not any(right):
        return
    if isinstance(case.truth, str):
        # Suggestions, an item's relatives, or the row that says "nothing found".
        lists = (one.reading for one in ranked if isinstance(one.reading, Candidate))
        if best := next((one for one in lists if _may_be_matched(one, case.truth)), None):
            yield _matching(best.records), RULED, False
        return
    records = ranked[right.index(True)].reading.records
    yield _matching(records), RULED, True
    if len(records) > 1 and (frame := records[0].parent) is records[-1].parent and frame.parent:
        yield _matching([frame]), FRAMED, False


def _may_be_matched(candidate: Candidate, outcome: str) -> bool:
    if len(candidate) > 1:
        return candidate.chars > 15 * len(candidate)
    return outcome == "no results" and candidate.records[0].tag in ("tr", "li")


def _matching(records: list[Box]) -> AsRuled:
    tops = [[kid.element for kid in box.kids] if box.run else [box.element] for box in records]
    return AsRuled(list(map(_text_of, records)), tops)


def right_readings(ranked: list[Ranked], truth: list[str] | str) -> list[bool]:
    if isinstance(truth, str):
        right = [isinstance(one.reading, OUTCOMES[truth]) for one in ranked]
        # A site may say "no results" in words that we don't know.
        return right if any(right) else [isinstance(one.reading, NoList) for one in ranked]
    merits = [
        _merit(one.reading, truth) if isinstance(one.reading, Candidate) else 0 for one in ranked
    ]
    bar = max([*merits, GOOD_ENOUGH]) - 0.0006
    return [merit >= bar for merit in merits]


def _merit(candidate: Candidate, gold: list[str]) -> float:
    """A list's F1. Of two that both match, the one with the whole texts is a little better."""
    records, chars = candidate.records, sum(map(len, gold))
    if not (
        0.5 < len(records) / len(gold) < 2 and 0.01 < sum(b.chars for b in records) / chars < 3
    ):
        return 0
    texts = list(map(_text_of, records))
    matched = at = 0
    for one in map(_grams, texts):
        for ahead, other in enumerate(map(_grams, gold[at : at + 8])):
            if 2 * len(one & other) >= SAME_RECORD * (len(one) + len(other)):
                matched, at = matched + 1, at + ahead + 1
                break
    misfit = abs(sum(map(len, texts)) - chars) / (chars + 1)
    return 2 * matched / (len(gold) + len(texts)) - 0.01 * min(misfit, 1)


@lru_cache(4096)
def _grams(shown: str) -> frozenset[str]:
    letters = bare(shown)
    return frozenset(letters[at : at + 4] for at in range(max(len(letters) - 3, 1)))


def _text_of(box: Box) -> str:
    return _whole_text(box.run or [box.element])


def _whole_text(nodes: Any) -> str:
    """A record's text as the corpus has it, with what only a class hides."""
    hidden = (hidden_in(node, by_class=False) for node in nodes if type(node) is Element)
    return text(nodes, set().union(*hidden))


def _invented(seed: int) -> Case:
    page, random = invent(seed), Random(seed)
    texts = [
        text(Tree(f"<table>{r}" if r.startswith(("<tr", "<tbody")) else r).body)
        for r in page.records
    ]
    hints, outcome = Hints(), page.outcome
    if random.random() < 0.6:
        before = random.choice([page.before, page.before, page.before, BARE_FORM, None])
        # A search by a pull-down alone types nothing.
        query = () if before and random.random() < 0.12 else (page.query,)
        hints = Hints(query, Tree(before) if before else None, known=_known(texts, random))
    elif outcome == "one item":
        outcome = "no list"
    return Case(INVENTED, f"{page.style} {seed}", MADE_UP, Tree(page.html), hints, texts or outcome)


def _known(texts: list[str], random: Random) -> tuple[dict[str, str], ...]:
    """Now and then, values that some records had before a redesign."""
    some = texts if random.random() < 0.15 else []
    return tuple({"value": one[len(one) // 4 :][:20]} for one in some if random.random() < 0.7)


def _from_form_pages(corpus: Path) -> Iterator[Case]:
    labels = json.loads(Path(__file__).with_name("records_labels_forms.json").read_bytes())
    for part in (corpus, corpus / "more"):
        for row in read_jsonl(part / "manifest.jsonl"):
            site, name, selector = row["site"], row["page"], labels.get(Path(row["page"]).stem)
            if selector is None:
                continue
            tree = Tree((unpacked(part) / "pages" / name).read_bytes())
            if selector:
                records = [{"text": _whole_text([one])} for one in tree.body.select(selector)]
                page = {"site": site, "source": name, "data": tree.data, "url": None}
                yield from _from_result_page(page | {"records": records})
            else:
                yield Case(site, f"{name}, form", FORM, tree, Hints(), "no list")
                in_vain = Hints((NONSENSE,), Random(name).choice([Tree(BARE_FORM), None]))
                yield Case(site, f"{name}, astray", EMPTIED, tree, in_vain, "no list")


def _from_search(search: Search) -> Case:
    """The right list is the one in which most records show a mark, and fewest show none.

    The marks don't say where a record begins and ends. Among equals, the present weights choose.
    """
    site, name, tree, hints, marks = search
    weight = RECORDED if "." in site else OF_AN_APPLICATION
    if not marks:
        return Case(site, f"{name}, real", weight, tree, hints, "no results")
    wanted = list(map(bare, marks))

    def merit(candidate: Candidate) -> tuple[int, int]:
        shown = [bare(_text_of(box) + _tooltips(box)) for box in candidate.records]
        found = [{mark for mark in wanted if mark in one} for one in shown]
        marked = min(sum(map(bool, found)), len(set().union(*found)))
        return marked, marked - len(found)

    readings = [one.reading for one in rank(Evidence(Outline(tree), hints), every=True)]
    best = max((one for one in readings if isinstance(one, Candidate)), key=merit)
    return Case(site, f"{name}, real", weight, tree, hints, list(map(_text_of, best.records)))


def _tooltips(box: Box) -> str:
    """A shop may cut its titles short, and have them whole only here."""
    return "".join(link.attr("title") or "" for link in box.element.select("a[title]"))


def _from_item_page(site: str, data: bytes) -> Iterator[Case]:
    tree, random = Tree(data), Random(site)
    whole = len(text(tree.body))
    # A race's results or a case's docket is a list as much as it is an item.
    if any(len(text(table)) > whole / 4 for table in tree.body.select("table:has(th + th)")):
        return
    yield Case(site, site, ITEM, tree, Hints(), "no list")
    heading = tree.body.select("h1")[-1:]
    if words := [word for one in heading for word in text_words(text(one)) if len(word) > 3]:
        before = random.choice([Tree(BARE_FORM), None])
        if random.random() < 0.75:
            query = " ".join(words[random.randrange(len(words)) :][: random.choice([1, 2, 9])])
            yield Case(site, f"{site}, found", EMPTIED, tree, Hints((query,), before), "one item")
        else:
            yield Case(
                site, f"{site}, astray", EMPTIED, tree, Hints((NONSENSE,), before), "no list"
            )


def _from_result_page(page: Any) -> Iterator[Case]:
    site, name, random = page["site"], page["source"], Random(page["source"])
    tree, gold = Tree(page["data"], page["url"]), [record["text"] for record in page["records"]]
    if not gold:
        outcome = "no list" if "no-list" in page["tags"] else "no results"
        yield Case(site, name, 1, tree, Hints(), outcome)
        query = Evidence(Outline(tree), Hints()).echoed[:1] or [NONSENSE]
        yield Case(
            site, f"{name}, searched", SEARCHED, tree, Hints(tuple(query), Tree(BARE_FORM)), outcome
        )
        return
    yield Case(site, name, 1, tree, Hints(), gold)
    evidence = Evidence(Outline(tree), Hints())
    ranked = rank(evidence, every=True)
    if not any(right := right_readings(ranked, gold)):
        return
    editor = _Editor(evidence, ranked[right.index(True)].reading, random)
    yield Case(site, f"{name}, searched", SEARCHED, tree, editor.hints(editor.texts), gold)
    if len(gold) <= 3:
        return
    # Shops and portals put paragraphs for search engines around their lists.
    prose = "".join(f"<p>{Writer(random).words(30, 90)}.</p>" for _ in range(random.randint(2, 10)))
    wordy = editor.wordy(prose)
    yield Case(site, f"{name}, wordy", CUT, wordy, Hints(), gold)
    for keep in (1, 1, random.choice([2, 3])):
        cut, texts = editor.cut(keep, keep if random.random() < 0.7 else None)
        hints = editor.hints(texts) if random.random() < 0.6 else Hints()
        yield Case(site, f"{name}, cut to {keep}", CUT, cut, hints, texts)
    in_vain = editor.hints([]) if random.random() < 0.7 else Hints()
    denial = f"<p>{random.choice(DENIALS).format(NONSENSE)}</p>"
    # Unless a table's header is left to say so, this is taught as "no list".
    emptied = editor.cut(0)[0]
    yield Case(site, f"{name}, emptied", EMPTIED * NO_LIST, emptied, in_vain, "no results")
    suggested = random.choice([0, 0, 4, 8])
    denial += f"<h2>{random.choice(EXTRAS)}</h2>" if suggested and random.random() < 0.6 else ""
    denied = editor.cut(suggested, above=denial)[0]
    yield Case(site, f"{name}, denied", EMPTIED, denied, in_vain, "no results")


class _Editor:
    """Makes edited copies of a page whose right list is known."""

    def __init__(self, evidence: Evidence, candidate: Any, random: Random) -> None:
        self._evidence, self._random, self._tree = evidence, random, evidence.outline.tree
        self._records: list[Box] = candidate.records
        self._place = {node: at for at, node in enumerate(self._tree.document.descendants)}
        self.texts = list(map(_text_of, self._records))

    def cut(self, keep: int, total: int | None = None, above: str = "") -> tuple[Tree, list[str]]:
        """A copy with few of the records, no pager, and the stated count changed or removed."""
        copy, records = Tree(self._tree.data, self._tree.url), self._records
        twins = list(copy.document.descendants)
        start = self._random.choice([0, self._random.randrange(max(len(records) - keep, 1))])
        if above:
            holder = records[0].element.closest("table, ul, ol, dl") or records[0].element
            holder = holder if records[0].tag in ("tr", "li", "dt") else records[0].element
            twins[self._place[holder]].insert_adjacent_html("beforebegin", above)
        dropped = [*records[:start], *records[start + keep :], *self._evidence.pagers]
        for box in dropped:
            for node in box.run or (box.element,):
                twins[self._place[node]].extract()
        for said in self._evidence.said.counts:
            numbers = {said.count.total, said.count.shown, len(records)}

            def changed(match: re.Match[str], numbers: set[Any] = numbers) -> str:
                return str(total or "") if int(re.sub(r"\D", "", match[0])) in numbers else match[0]

            for node in twins[self._place[said.box.element]].descendants:
                if type(node) is Text:
                    node.data = re.sub(r"\d+(?:[,.]\d{3})*", changed, node.data)
        return copy, self.texts[start : start + keep]

    def wordy(self, prose: str) -> Tree:
        """A copy with some paragraphs before the records' container, or after it."""
        copy = Tree(self._tree.data, self._tree.url)
        around = [
            box for box in self._records[0].ancestors() if box in self._records[-1].ancestors()
        ]
        holder = next((box for box in around[:-1] if box.tag in ("div", "ul", "table")), None)
        if holder:
            twin = list(copy.document.descendants)[self._place[holder.element]]
            twin.insert_adjacent_html(self._random.choice(["beforebegin", "afterend"]), prose)
        return copy

    def hints(self, texts: list[str]) -> Hints:
        """What a live search that found these records might have known."""
        random = self._random
        chance = random.random()
        # The form's page has the same frame and no records, or lists all rows, or is quite another.
        frame = self.cut(0)[0] if chance < 0.55 else self._tree if len(texts) in (1, 2, 3) else None
        before = frame if chance < 0.65 else Tree(BARE_FORM) if chance < 0.85 else None
        words = Counter(w for one in texts for w in dict.fromkeys(text_words(one[:200])))
        fitting = [w for w, n in words.items() if n * 2 > len(texts) and len(w) > 3 and w.isalpha()]
        if texts and any(map(self._evidence.shows_query, map(str.casefold, texts))):
            query = tuple(self._evidence.echoed[:1])
        elif fitting and random.random() < 0.85:
            query = (random.choice(fitting[:4]),)
        elif texts and before and random.random() < 0.5:
            query = ()
        else:
            query = (NONSENSE,)  # The site matched it in a field that the list doesn't show.
        return Hints(query, before, known=_known(texts, random))
