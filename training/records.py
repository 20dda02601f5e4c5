"""Train the scorer that ranks the readings of a result page.

    python -m training.records DATA

The folder is that of the benchmarks, with `corpus/` and `sites/` in it, and the applications must
be running. `records_examples` says what is made of them.
The model is a softmax over a page's readings, with a ridge penalty. Which variants of a list are
proposed depends on the present weights, so after a large change run this twice.
"""

import sys
from pathlib import Path

from training.fitting import Choice, fit_ranker, save
from training.records_examples import Example, cases, judged
from tsurube.model import Linear
from tsurube.records.lists.rank import WEIGHTS_FILE, Scorers
from tsurube.words import squeeze

RIDGE = 0.1
# So few sites could give a sign the wrong direction by chance. These may have only the right one.
FOR = """all of the page; many linked pictures; table, share of page; count; share of page; root of
    share of page; least likeness; ends alike; distinct links; links of one pattern; numbered;
    linked; image; heading; price; year; in main; in results; named results; named items; under a
    header; as many as stated; after the count; shows the query; shows the typed query; before a
    pager; known values; new since the form; joined, as best and rest"""
AGAINST = """foreign parts; as extras, lacks the typed query; speaks of searching; joined, small;
    joined, has controls; left out; left out a like group; a runt; some unlinked; holds a list;
    inside a like list; a name and a tally; in navigation; in footer; in side; in facets; in extras;
    in pager; in comments; in dialog; in cart; in carousel; hidden; titled as extras; holds the
    count; not as many as stated; far fewer than stated; a few short of the count; short; many
    links; lacks the query; lacks the typed query; small print; headings of lists; shown before;
    links into the page; an end links elsewhere; joined, as extras; left out one with the query;
    left out one of its class; two sorts in turn"""
# Few pages have these, and they speak only against a reading, so their weights are held loosely.
FLAWS = """stripes; a part of each; wrappers of lists; headed groups; rows that run on; runs of
    several records; ends in a heading; runs that are groups; runs of like rows; runs out of step;
    one of several; links repeat the search; ends in extras; prose that nobody searched for; item, a
    minor heading, few details"""


def examples(data: Path) -> list[Example]:
    return [example for case in cases(data) for example in judged(case)]


def fit(examples: list[Example]) -> Scorers:
    full = _fit([example.choice for example in examples])
    return Scorers(_fit([_at_first(one, full) for one in examples if one.firsts]), full)


def _at_first(example: Example, full: Linear) -> Choice:
    """Lists by their first signs, against the other readings' full scores, which set the scale."""
    choice, firsts = example.choice, example.firsts
    offsets = [
        offset + (full.score(signs) if first is None else 0)
        for offset, signs, first in zip(choice.offsets, choice.signs, firsts, strict=True)
    ]
    return choice._replace(signs=[first or {} for first in firsts], offsets=offsets)


def _fit(choices: list[Choice]) -> Linear:
    names = {name for choice in choices for signs in choice.signs for name in signs}

    rising, falling, flaws = (set(squeeze(some).split("; ")) for some in (FOR, AGAINST, FLAWS))

    def ridge(name: str) -> float:
        if name in flaws:
            return RIDGE / 20
        # A lone record's copy of a sign only corrects that sign's weight, so it is held tighter.
        is_copy = name.startswith("alone, ") and name.removeprefix("alone, ") in names
        return RIDGE * (3 if is_copy else 1)

    return fit_ranker(choices, ridge, rising=rising, falling=falling | flaws)


if __name__ == "__main__":
    save(fit(examples(Path(sys.argv[1]))), WEIGHTS_FILE)
