"""Train the scorer that ranks the readings of a result page.

    python -m training.records CORPUS_FOLDER

The folder holds the corpora `records` and `values`; `records_examples` says what is made of them.
The model is a softmax over a page's readings, with a ridge penalty. Which variants of a list are
proposed depends on the present weights, so after a large change run this twice.
"""

import sys
from collections.abc import Iterable
from pathlib import Path

from training.fitting import Choice, fit_ranker, save
from training.records_examples import cases, judged
from tsurube.model import Linear
from tsurube.records.lists.rank import WEIGHTS_FILE
from tsurube.words import squeeze

RIDGE = 0.1
# So few sites could give a sign the wrong direction by chance. These may have only the right one.
FOR = """all of the page;
    many linked pictures;
    table, share of page;
    share of the main part;
    count; share of page; root of share of page; least likeness; mean likeness; ends alike;
    distinct links; links of one pattern; numbered; one kind; linked; image; heading; price; year;
    in main; in results; named results; named items; under a header; as many as stated; after the
    count; shows the query; shows the typed query; starts with a link; before a pager; known values;
    new since the form; joined, as best and rest; groups under one header; after the page's heading;
    share of the longest list; share under the heading; nearly all of the page"""
AGAINST = """foreign parts; left out a part of each;
    as extras, lacks the typed query; speaks of searching;
    item, the query in a link; joined, small; joined, has controls;
    left out; left out a like link; left out a like group; left out a like table; uneven; a
    runt; some unlinked; repeated texts; a run of like parts; holds a list; inside a like list;
    labels of one item; a name and a tally; in navigation; in footer; in side; in facets; in extras;
    in pager; in comments; in dialog; in cart; in carousel; hidden; titled as extras; holds the
    count; not as many as stated; far fewer than stated; more than stated; a few short of the count;
    short; many links; lacks the query; lacks the typed query; small print; headings of lists; shown
    before; unchanged; ends in extras; links into the page; links repeat the search; an end links
    elsewhere; joined, as extras; joined, lacks the query; left out one with the query; left out one
    of its class; joined, alone shows it; two sorts in turn; lacks a query that links show; shown
    before, lacks the typed query"""


def fit(choices: Iterable[Choice]) -> Linear:
    choices = list(choices)
    names = {name for choice in choices for signs in choice.signs for name in signs}

    def ridge(name: str) -> float:
        # A lone record's copy of a sign only corrects that sign's weight, so it is held tighter.
        is_copy = name.startswith("alone, ") and name.removeprefix("alone, ") in names
        return RIDGE * (3 if is_copy else 1)

    rising, falling = (set(squeeze(some).split("; ")) for some in (FOR, AGAINST))
    return fit_ranker(choices, ridge, rising=rising, falling=falling)


if __name__ == "__main__":
    save(fit(map(judged, cases(Path(sys.argv[1])))), WEIGHTS_FILE)
