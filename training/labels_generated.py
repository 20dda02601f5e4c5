"""Forms made by crossing layouts with kinds of field, hints and languages.

The corpus is too small to show the ranker each combination, so these teach it the structure.
They are marked up as `labels_examples` is, and are never part of a reported figure.
"""

from collections.abc import Callable
from random import Random
from typing import NamedTuple


class Language(NamedTuple):
    """Each entry lists its alternatives, parted by `|`."""

    names: str
    hints: str
    samples: str
    titles: str
    joiners: str
    units: str
    terms: str
    marks: str
    colons: str


_LANGUAGES = [
    Language(
        "書名|著者名|所在地|開催場所|分野|定員|受付期間|担当課|最寄駅|フリーワード|間取り|業種|会社名|"
        "整理番号|価格|重さ|作成者|学部・学科|利用目的|キーワード|産地|対象年齢|契約方式|寸法",
        "※複数指定できます|（例：山田太郎）|半角数字で入力してください。|スペース区切りでAND検索|"
        "（前方一致）|一部分でも可|カタカナ可|空欄ならすべてが対象になります。|入力例：1234",
        "例）東京|山田 太郎|入力してください|1000|指定なし|例：さくら",
        "詳細検索|条件を指定して探す|検索条件|下記の項目を入力して検索ボタンを押してください。|基本情報",
        "～|〜|-|から",
        "円|万円|年|㎡|人|件|kg|ヶ月|部屋|ｃｍ",
        "あり|なし|新着|一般|公開中|すべて|国内|海外",
        "*|必須|※|（必須）",
        "||：",
    ),
    Language(
        "Title|Author|Venue|Party name|Docket|Colour|Town or city|Keywords|Reference|Seats|Maker|"
        "Date filed|Price|Department|Length|Region|Job type|Company|Course code|Grade",
        "(optional)|e.g. Smith, John|Separate words with commas.|Leave blank for all|(last, first)|"
        "Wildcards are allowed|You can type part of a word|What is this?",
        "e.g. Leeds|Type here|Jane Doe|0|any|name@example.org",
        "Advanced search|Find a record|Fill in one or more of the boxes below.|Your details",
        "-|to|–|and",
        "kg|miles|%|€|days|beds",
        "Yes|No|Open|Closed|Any|Local|National|Recent",
        "*|(required)|*",
        "|:|:",
    ),
    # A language with no word list, so that structure alone must decide.
    Language(
        "Nimeke|Tekijä|Paikkakunta|Hakusana|Hinta|Vuosi|Osasto|Kustantaja|Huoneiden määrä|Alue",
        "(esim. Virtanen)|Voit katkaista tähdellä.|vähintään kolme merkkiä|Erota pilkulla",
        "esim. Turku|0|kirjoita tähän",
        "Tarkennettu haku|Täytä yksi kenttä.|Hakuehdot",
        "-|–",
        "kpl|€|vuotta",
        "Kyllä|Ei|Kaikki|Uudet|Vanhat|Muut",
        "*",
        "|:",
    ),
]
_Rows = list[tuple[str, str]]


def _each(row: str, around: str = "{}") -> Callable[[_Rows], str]:
    return lambda rows: around.format("".join(row.format(*pair) for pair in rows))


def _paired(rows: _Rows) -> str:
    cells = [f"{'<tr>' * (i % 2 == 0)}<td>{a}<td>{b}" for i, (a, b) in enumerate(rows)]
    return f"<table>{''.join(cells)}</table>"


def _headed(rows: _Rows) -> str:
    bands = (rows[i : i + 3] for i in range(0, len(rows), 3))
    lines = ("<tr><td>" + "<td>".join(side) for band in bands for side in zip(*band, strict=True))
    return f"<table>{''.join(lines)}</table>"


def _subheaded(rows: _Rows) -> str:
    lines = "<tr>".join(f"<td>{a}<td>{b}" for a, b in rows)
    return f"<table><tr><td rowspan={len(rows)}>Ryhmä{lines}</table>"


def _tall(rows: _Rows) -> str:
    """Each heading covers two rows, the first with radio buttons that say how to compare."""
    radios = "<input type=radio name=r{0}>A1 <input type=radio name=r{0}>B2"
    lines = (
        f"<tr><th rowspan=2>{a}<td>{radios.format(i)}<tr><td>{b}" for i, (a, b) in enumerate(rows)
    )
    return f"<table>{''.join(lines)}</table>"


def _typed(rows: _Rows) -> str:
    """A database's columns, each with its type, under a row of headings."""
    lines = (f"<tr><td>{a}<td>{('INT', 'text', 'DATE')[len(a) % 3]}<td>{b}" for a, b in rows)
    return f"<table><tr><th>Column<th>Type<th>Value{''.join(lines)}</table>"


_TABLE = "<table>{}</table>"
_ROOMY = [
    _each("<tr><th>{}<td>{}", _TABLE),
    _each("<tr><td>{}<td>{}", _TABLE),
    _each("<tr><td>{}<td>{}", _TABLE),
    _each("<tr><td><b>{}</b><td>&nbsp;<td>{}", _TABLE),
    _each("<tr><td><div>{}</div><td><div>{}</div>", _TABLE),
    _each("<tr><td>{}<td><table><tr><td>{}</table>", _TABLE),
    _each("<tr><td>{}<tr><td>{}", _TABLE),
    _each("<dt>{}<dd>{}", "<dl>{}</dl>"),
    _each("<li><span>{}</span><div>{}</div>", "<ul>{}</ul>"),
    _each("<div><div>{}</div><div>{}</div></div>"),
    _each("<div><label>{}</label><div>{}</div></div>"),
    _each("<h4>{}</h4><div>{}</div>"),
    _each("<fieldset><legend>{}</legend>{}</fieldset>"),
    _paired,
    _subheaded,
    _typed,
    _tall,
]
# In these, a hint before the field could not be told from a label.
_TIGHT = [
    _each("<p>{} {}"),
    _each("{} {}<br>"),
    _each("{}<br>{}<br>"),
    _each("<p>{}<br>{}"),
    _headed,
]
# These hold plain boxes only.
_BARE = [_each("<p>{1} {0}"), _each("{1} {0}<br>"), _each("<div>{1}<label>{0}</label></div>")]


def generated(count: int) -> list[str]:
    random = Random(0)
    return [_Writer(random).form() for _ in range(count)]


class _Writer:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.words = random.choices(_LANGUAGES, (3, 2, 1))[0]
        self.count = 0

    def form(self) -> str:
        random, words = self.random, self.words
        names = random.sample(words.names.split("|"), random.randint(1, 5))
        title = random.choice(("", "<h2>{}</h2>", "<p>{}</p>")).format(self.one(words.titles))
        layouts = random.choices((_ROOMY, _TIGHT, _BARE, []), (12, 5, 1, 2))[0]
        if not layouts:
            wrap = random.choice(("{}", "<div>{}</div>"))
            body = "".join(wrap.format(self.box(name, f'placeholder="{name}"')) for name in names)
        elif layouts is _BARE:
            body = random.choice(_BARE)([(name, self.box(name)) for name in [*names, "Muu"]])
        else:
            colon = self.one(words.colons)
            rows = [self.row(name, colon, layouts is _ROOMY) for name in names]
            body = random.choice(layouts)(rows)
        return f"<form>{title}{body}<input type=submit></form>"

    def row(self, name: str, colon: str, roomy: bool) -> tuple[str, str]:
        random, hint = self.random, self.one(self.words.hints)
        label, field = name + colon, self.field(name)
        if random.random() < 0.15:
            label += f" <span>{self.one(self.words.marks)}</span>"
        hinted = [(label, f"{field} {hint}"), (label, f"{field} <small>{hint}</small>")]
        if roomy:
            hinted += [(label, f"{field}<br>{hint}"), (label, f"{field}<p>{hint}</p>")]
            hinted += [(label, f"{hint}<br>{field}"), (f"{label}<br><small>{hint}</small>", field)]
        return random.choice(hinted) if random.random() < 0.3 else (label, field)

    def field(self, name: str) -> str:
        random, words = self.random, self.words
        unit, make = self.one(words.units), random.choice((self.box, self.box, self.menu))
        kinds: list[Callable[[], str]] = [
            lambda: self.box(name),
            lambda: self.box(name, f'placeholder="{self.one(words.samples)}"'),
            lambda: self.menu(name),
            lambda: make(name) + unit,
            lambda: self.join(make(name), self.one(words.joiners), make(name) + unit),
            lambda: self.join(make(name) + unit, self.one(words.joiners), make(name) + unit),
            lambda: self.join(make(name), random.choice("/-"), make(name)) + f"/{make(name)}",
            lambda: self.box(name) + random.choice(("", "<br>")) + make(name),
            lambda: self.menu(name) + self.box(name),
            lambda: self.checks(name),
            lambda: f"{self.checks(name)}<br>{self.box(name)}",
        ]
        return random.choices(kinds, (12, 3, 3, 2, 3, 2, 2, 1, 1, 3, 0.5))[0]()

    def join(self, *parts: str) -> str:
        wrap = self.random.choices(("{} ", "<span>{}</span>", "<div>{}</div>"), (5, 1, 1))[0]
        return "".join(map(wrap.format, parts))

    def box(self, name: str, more: str = "") -> str:
        return f"<input {self.marked(name)} {more}>"

    def menu(self, name: str) -> str:
        return f"<select {self.marked(name)}><option>1<option>2</select>"

    def checks(self, name: str) -> str:
        box = f"<input type={self.random.choice(('radio', 'checkbox'))} {self.marked(name)}>"
        wrap = self.random.choice(("{} ", "<label>{}</label>", "{}<br>"))
        terms = self.random.sample(self.words.terms.split("|"), 3)
        return "".join(wrap.format(box + term) for term in terms)

    def marked(self, name: str) -> str:
        self.count += 1
        return f'name=f{self.count} g="{name}"'

    def one(self, alternatives: str) -> str:
        return self.random.choice(alternatives.split("|"))
