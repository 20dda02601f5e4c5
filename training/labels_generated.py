"""Forms made by crossing layouts with kinds of field, distractions and languages.

The corpus is too small to show the ranker each combination, so these teach it the structure.
They are marked up as `labels_examples` is, and are never part of a reported figure.
"""

from collections.abc import Callable
from random import Random

from training.labels_layouts import GRIDS, PLAIN_GRIDS, ROOMY, SUBLABELS, TIGHT, TRAILING, Layout
from training.labels_words import ENGLISH, FINNISH, JAPANESE, PORTUGUESE


def generated(count: int, seed: int = 0) -> list[str]:
    random = Random(seed)
    return [_Writer(random).form() for _ in range(count)]


class _Writer:
    """Writes one form. Like a real author, it keeps to its habits from row to row."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.words = random.choices((JAPANESE, ENGLISH, PORTUGUESE, FINNISH), (4, 5, 1, 1))[0]
        self.colon = self.one(self.words.colons)
        self.hinting = random.choice((0, 0.2, 0.3, 0.9))
        self.validating = random.choice((0, 0, 0, 0.7))
        self.interrupting = random.choice((0, 0, 0.3, 0.8))
        self.count = 0

    def form(self) -> str:
        random = self.random
        names = random.sample(self.words.names.split("|"), random.randint(1, 5))
        bodies = (self.roomy, self.tight, self.grid, self.trailing, self.prompted, self.special)
        body = random.choices(bodies, (12, 5, 3, 1, 2, 3))[0](names)
        title = self.one(self.words.titles)
        opening = self.one("||<h2>{}</h2>|<p>{}</p>|<div class=header>{}</div>|<b>{}</b><br>")
        page = self.one(
            "<form>{}{}</form>|<form><div>{}<div>{}</div></div></form>|{}<form>{}</form>"
        )
        body += "<input type=submit>"
        if self.chance(0.08):
            # A page that is one form has the site's own search box in it too, with no label.
            other = f"<div>{self.box('')}<input type=submit></div>"
            body = self.one("<div>{0}</div>{1}|{1}<div>{0}</div>").format(body, other)
            opening = ""
        return page.format(opening.format(title), body)

    def roomy(self, names: list[str]) -> str:
        return self.laid_out(self.random.choice(ROOMY), [self.row(n, roomy=True) for n in names])

    def tight(self, names: list[str]) -> str:
        return self.laid_out(self.random.choice(TIGHT), [self.row(n, roomy=False) for n in names])

    def grid(self, names: list[str]) -> str:
        if self.chance(0.2):
            return self.random.choice(PLAIN_GRIDS)([(n + self.colon, self.box(n)) for n in names])
        return self.random.choice(GRIDS)([self.row(name, roomy=False) for name in names])

    def trailing(self, names: list[str]) -> str:
        layout = self.random.choice(TRAILING)
        rows = [layout.row.format(name, self.box(name)) for name in [*names, "Muu"]]
        return layout.around.format("".join(rows))

    def prompted(self, names: list[str]) -> str:
        """Boxes that are named only inside, among things that are no labels."""
        wrap, parts = self.one("{}|<div>{}</div>"), []
        for name in names:
            prompt = self.one(self.words.prompts).format(name)
            box = self.box(
                prompt,
                f'{self.one("placeholder|placeholder|title|onfocus=wipe() value")}="{prompt}"',
            )
            if self.chance(0.3):
                first = self.one("{}|{}...|-- {} --").format(prompt)
                box = f"<select {self.marked(prompt)}><option value=''>{first}<option>1</select>"
            term, link = self.one(self.words.terms), self.one(self.words.links)
            beside = self.one(f"|||<button type=button>{term}</button>|<a href=/x>{link}</a>")
            parts.append(wrap.format(beside + box + self.validator(name)))
        return "".join(parts)

    def special(self, names: list[str]) -> str:
        """Layouts in which a heading and the labels under it have rows or columns of their own."""
        heading, own = self.group()
        boxes = [self.box(label) for label in own]
        pairs = list(zip(own, boxes, strict=True))
        other = f"<tr><th>{names[0]}<td>{self.box(names[0])}"
        spanned = "<tr>".join(f"<td>{label}{self.colon} {box}" for label, box in pairs)
        labels, fields = "<td>".join(own), "<td>".join(boxes)
        again = "<td>".join(self.box(label) for label in own)
        radio = f"<input type=radio {self.marked(names[0])}>"
        choices = "".join(f"<tr><td>{radio}<td>{name}<td>&nbsp;" for name in (*own, heading))
        low, high = self.one(self.words.ends).split(",")
        tables = [
            f"<tr><th rowspan={len(own)}>{heading}{spanned}{other}",
            f"{other}<tr><th rowspan={len(own)}>{heading}{spanned}",
            f"<tr><td>{heading}<td>{fields}<tr><td><td>{labels}{other}",
            f"<tr><td><td>{labels}<tr><td>{heading}<td>{fields}",
            f"<tr><td>{fields}<tr><td>{labels}",
            f"<tr><td>{low}<td>{high}<tr><td>{self.box(low)}<td>{self.box(high)}",
            f"<tr><td colspan=3>{heading}{self.colon}<tr><td>{fields}<tr><td>{labels}",
            f"<tr><td colspan=3>{heading}<tr><th>{labels}<tr><td>{fields}<tr><td>{again}",
            f"<tr><th>&nbsp;<th>{names[0]}<th>{self.one(self.words.sections)}{choices}",
        ]
        return f"<table>{self.random.choice(tables)}</table>"

    def laid_out(self, layout: Layout, rows: list[tuple[str, str]]) -> str:
        parts = []
        for at, row in enumerate(rows):
            if self.chance(self.interrupting):
                parts.append(layout.aside.format(self.interruption(after_a_row=at > 0)))
            parts.append(layout.row.format(*row))
        return layout.around.format("".join(parts))

    def interruption(self, after_a_row: bool) -> str:
        section = self.one("<b>{}</b>|<h3>{}</h3>|{}").format(self.one(self.words.sections))
        if not after_a_row:
            return section
        return self.random.choice((section, self.command(), self.one(self.words.hints)))

    def row(self, name: str, roomy: bool) -> tuple[str, str]:
        label = name
        if roomy and self.chance(0.14):
            label, own = self.group()
            each, around = self.random.choice(SUBLABELS)
            field = around.format("".join(each.format(one, self.box(one)) for one in own))
            return label + self.colon, field
        if roomy and self.chance(0.06):
            label = self.one(self.words.folded).replace("/", "<br>")
            name = label.replace("<br>", " ")
        elif self.words is JAPANESE and self.chance(0.06):
            english = self.one(ENGLISH.names)
            label = name + self.one("<span>{}</span>|<br><small>{}</small>").format(english)
            name = f"{name}|{name} {english}"
            return label, self.box(name)
        elif " " in label and self.chance(0.2):
            start, _, end = label.partition(" ")
            label = self.one("{} <b>{}</b>|<b>{}</b> {}|{} <span>{}</span>").format(start, end)
        label, field = label + self.colon, self.field(name, roomy)
        if self.chance(0.15):
            mark = f"<span>{self.one(self.words.marks)}</span>"
            label = self.random.choice((f"{label} {mark}", mark + label))
        if self.chance(0.08):
            label += self.one(" <a href=/h>?</a>| <a href=/h><img alt=Help></a>| <img alt=info>")
        if self.chance(0.5):
            label += self.validator(name)
        else:
            field += self.validator(name)
        return self.hinted(label, field, roomy) if self.chance(self.hinting) else (label, field)

    def hinted(self, label: str, field: str, roomy: bool) -> tuple[str, str]:
        hint, link = self.one(self.words.hints), self.link()
        after = [f" {hint}", f" <small>{hint}</small>", f" {link}", f" {self.command()}"]
        if roomy:
            after += [f"<br>{hint}", f"<p>{hint}</p>", f"<div class=help-block>{hint}</div>"]
        ways = [(label, field + text) for text in after]
        if roomy:
            ways += [(label, f"{hint}<br>{field}"), (label, f"<p>{hint}</p>{field}")]
            ways += [(label, f"<div>{link}</div>{field}"), (f"{label}<br>{hint}", field)]
            ways += [(f"{label}<br><small>{hint}</small>", field)]
            ways += [(f"{label} <span class=note>{hint}</span>", field)]
        return self.random.choice(ways)

    def field(self, name: str, roomy: bool) -> str:
        random, words = self.random, self.words
        unit, make = self.one(words.units), random.choice((self.box, self.box, self.menu))
        money = self.one("{}|<span>{}</span>").format(self.one(words.currencies))
        joiner, (low, high) = self.one(words.joiners), self.one(words.ends).split(",")
        lead_in = self.one(words.lead_ins)
        kinds: list[tuple[float, Callable[[], str]]] = [
            (12, lambda: self.box(name)),
            (3, lambda: self.sampled(name)),
            (1, lambda: self.box(name, f'placeholder="{self.one(words.prompts).format(name)}"')),
            (roomy, lambda: self.join(*[self.sampled(name) for _ in range(2)])),
            (2, lambda: self.menu(name)),
            (1, lambda: self.menu(name, self.one(f"{words.terms}|{words.samples}"))),
            (2, lambda: make(name) + unit),
            (3, lambda: self.join(make(name), joiner, make(name) + unit)),
            (2, lambda: self.join(make(name) + unit, joiner, make(name) + unit)),
            (1, lambda: self.join(money + make(name), joiner, money + make(name))),
            (2, lambda: self.join(make(name), random.choice("/-"), make(name)) + f"/{make(name)}"),
            (1, lambda: self.box(name) + random.choice(("", "<br>")) + make(name)),
            (1, lambda: self.menu(name) + self.box(name)),
            (3, lambda: self.checks(name)),
            (0.5, lambda: f"{self.checks(name)}<br>{self.box(name)}"),
            (1, lambda: self.box(name) + self.one("<img alt=Calendar>|<a href=#>Calendar</a>")),
            (1.5 * roomy, lambda: f"{low} {make(f'{name}|{low}')} {high} {make(f'{name}|{high}')}"),
            (roomy, lambda: self.facet(self.join(money + make(name), joiner, make(name)))),
            (
                1,
                lambda: "".join(
                    self.box(f"{name}|{end}", f"placeholder={end}") for end in (low, high)
                ),
            ),
            (roomy, lambda: f"{lead_in} {make(name)}{unit}"),
        ]
        weights, makers = zip(*kinds, strict=True)
        return random.choices(makers, weights)[0]()

    def facet(self, boxes: str) -> str:
        """Links to ready-made ranges, and then the boxes for one's own."""
        money = self.one(self.words.currencies)
        count = self.random.randint(2, 9)
        bands = [
            f"<li><a href=/p>{money}{n}00 {self.one(self.words.terms)}</a>" for n in range(count)
        ]
        return f"<ul>{''.join(bands)}<li>{boxes}</ul>"

    def group(self) -> tuple[str, list[str]]:
        heading, _, own = self.one(self.words.groups).partition(":")
        return heading, own.split(",")

    def validator(self, name: str) -> str:
        if not self.chance(self.validating):
            return ""
        opening = self.one('span style="display:none"|span class=field-error|font color=red')
        return f"<{opening}>{self.one(self.words.messages).format(name)}</{opening[:4]}>"

    def command(self) -> str:
        markup = '<a href="javascript:go()">{}</a>|<a class=btn href=#>{}</a>'
        markup += "|<button type=button>{}</button>|<a href=#><img alt='{}'></a>"
        return self.one(markup).format(self.one(self.words.commands))

    def link(self) -> str:
        return f"<a href=/more>{self.one(self.words.links)}</a>"

    def join(self, *parts: str) -> str:
        wrap = self.random.choices(("{} ", "<span>{}</span>", "<div>{}</div>"), (5, 1, 1))[0]
        return "".join(map(wrap.format, parts))

    def box(self, name: str, more: str = "") -> str:
        return f"<input {self.marked(name)} {more}>"

    def sampled(self, name: str) -> str:
        return self.box(name, f'placeholder="{self.one(self.words.samples)}"')

    def menu(self, name: str, first: str = "") -> str:
        return f"<select {self.marked(name)}><option value=''>{first}<option>1<option>2</select>"

    def checks(self, name: str) -> str:
        box = f"<input type={self.one('radio|checkbox')} {self.marked(name)}>"
        wrap = self.one("{} |<label>{}</label>|{}<br>")
        terms = self.random.sample(self.words.terms.split("|"), 3)
        return "".join(wrap.format(box + term) for term in terms)

    def marked(self, name: str) -> str:
        self.count += 1
        return f'name=f{self.count} g="{name}"'

    def one(self, alternatives: str) -> str:
        return self.random.choice(alternatives.split("|"))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability
