"""Made-up public registers, with skewed records and each kind of cap."""

import random
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cache
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import urlencode

TRADES = (
    "Baker Builder Carrier Dentist Florist Grocer Joiner Locksmith Miller Tailor Vintner Weaver"
)
BOXES = {
    "words": '<label>Keyword <input name="q" placeholder="e.g. Tailor"></label>',
    "year": '<label>Year <input name="year"></label>',
    "prefix": '<label>Name <input name="name"></label>',
    "dates": '<label>Registered from <input type="date" name="from"></label> '
    '<label>to <input type="date" name="to"></label>',
    "fees": '<label>Fee from <input type="number" name="low" step="any"></label> '
    '<label>to <input type="number" name="high" step="any"></label>',
    "trades": '<label>Trade <select name="trade"><option value="">All'
    + "".join(f"<option>{trade}" for trade in TRADES.split())
    + "</select></label>",
}
BOXES["one trade"] = BOXES["trades"].replace('<option value="">All', "")


class Entry(NamedTuple):
    number: int
    name: str
    trade: str
    town: str
    day: str
    fee: float
    words: frozenset


@cache
def entries(count, seed=0):
    """Most are recent, cheap, of a few trades and towns, and named with the commonest words."""
    rng = random.Random(seed)
    syllables = [c + v for c in "smbchrtldpgwknfvjz" for v in "aeoiu"]

    def skewed(choices):
        weights = list(accumulate(1 / (rank + 2) for rank in range(len(choices))))
        return lambda: rng.choices(choices, cum_weights=weights)[0]

    syllable = skewed(syllables)

    def words(size):
        made = ("".join(syllable() for _ in range(3)).title() for _ in range(size))
        return skewed(list(dict.fromkeys(made)))

    family, given, town = words(count // 2), words(count // 5), words(max(count // 20, 5))
    trade, made = skewed(TRADES.split()), []
    for number in range(count):
        day = date(2025, 12, 31) - timedelta(int(rng.expovariate(1 / 1500)))
        shown = f"{family()} {given()}", trade(), town()
        fee = round(rng.lognormvariate(4, 1), 2)
        made.append(
            Entry(1001 + number, *shown, str(day), fee, frozenset(" ".join(shown).lower().split()))
        )
    return made


@dataclass
class Register:
    """A site for `serve`. `kind` is how its cap shows:

    - "stated": it gives the total, and says that only the first so many are shown;
    - "total": it gives the total, and its pager ends early;
    - "counted": its total is never above the cap;
    - "silent": it says nothing;
    - "refusal": it lists nothing above the cap.
    """

    records: list
    boxes: tuple = ("words", "dates")
    kind: str = "stated"
    cap: int = 100
    page_size: int = 25
    demands: bool = False
    newest_first: bool = False
    excludes_end: bool = False
    ignores: tuple = ()
    span: int = 0
    refusal: str = "Too many results. Please narrow your search."
    requests: int = 0
    _found: dict = field(default_factory=dict)

    def __call__(self, call):
        self.requests += 1
        boxes = " ".join(BOXES[name] for name in self.boxes)
        form = f'<form action="/find">{boxes} <button>Search</button></form>'
        body = self.answer(call.form()) if call.path == "/find" else ""
        return f"<!doctype html><html lang=en><title>Register</title>{form}<main>{body}</main>"

    def matching(self, asked):
        asked = {k: v for k, v in asked.items() if v and k not in (*self.ignores, "page")}
        key = urlencode(asked)
        if key not in self._found:
            tests = {
                "q": lambda e, v: e.words.issuperset(v.lower().split()),
                "name": lambda e, v: e.name.lower().startswith(v.lower().strip()),
                "year": lambda e, v: e.day.startswith(v),
                "trade": lambda e, v: e.trade == v,
                "from": lambda e, v: e.day >= v,
                "to": lambda e, v: e.day and (e.day < v if self.excludes_end else e.day <= v),
                "low": lambda e, v: e.fee >= float(v),
                "high": lambda e, v: e.fee <= float(v),
            }
            found = self.records
            for name, value in asked.items():
                found = [entry for entry in found if tests[name](entry, value)]
            if self.newest_first:
                found = sorted(found, key=lambda entry: entry.day, reverse=True)
            self._found = {key: found}
        return self._found[key]

    def answer(self, asked):
        if self.demands and not any(asked.values()):
            return '<p class="error">Please enter at least one search term.</p>'
        if self.span and not _is_within(asked, self.span):
            return f'<p class="error">Both dates are required, within {self.span} days.</p>'
        found, page = self.matching(asked), int(asked.get("page", 1))
        if not found:
            return "<p>No results were found.</p>"
        if self.kind == "refusal" and len(found) > self.cap:
            return f"<p>{self.refusal}</p>"
        listed, start = found[: self.cap], (page - 1) * self.page_size
        total = len(listed if self.kind == "counted" else found)
        said = "" if self.kind == "silent" else f"<p>{total:,} results found.</p>"
        if self.kind == "stated" and len(found) > self.cap:
            said += f"<p>Only the first {self.cap:,} results are shown.</p>"
        rows = "".join(
            f'<tr><td>{at}<td><a href="/entry?id={e.number}&amp;row={at}">{e.name}</a><td>{e.trade}'
            f"<td>{e.town}<td>{e.day}<td>£{e.fee:.2f}"
            for at, e in enumerate(listed[start : start + self.page_size], start + 1)
        )
        onward = f'<p><a rel="next" href="/find?{urlencode(asked | {"page": page + 1})}">Next</a>'
        heads = "<tr><th>#<th>Name<th>Trade<th>Town<th>Registered<th>Fee"
        return (
            f"{said}<table>{heads}{rows}</table>{onward * (start + self.page_size < len(listed))}"
        )


def _is_within(asked, span):
    ends = [date.fromisoformat(asked[end]) for end in ("from", "to") if asked.get(end)]
    return len(ends) == 2 and (ends[1] - ends[0]).days <= span


def number_of(record):
    return int(record.url.partition("id=")[2].partition("&")[0])
