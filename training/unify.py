"""Train the weights that tell whether fields mean the same: python -m training.unify CORPUS

CORPUS is the field matching corpus: `groups/*.jsonl` and `gold.jsonl`. Each subject is shown with
all the word lists, without its own, and with none, so that the weights serve any subject.
"""

import json
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from training.fitting import fit_logistic, save
from tsurube.unify import FormRow
from tsurube.unify.model import WEIGHTS, Model, context
from tsurube.unify.pairs import Pair, compare, forms_to_compare
from tsurube.unify.profile import Profile, profiles
from tsurube.unify.terms import Lexicon, field_lexicon

# Pairs are many but subjects few, so the weights are kept small.
RIDGE = 5.0
_BOOKS = "title author publisher isbn issn doi series subject format description"
_TRAVEL = "adults children infants people origin destination departure return check_in check_out"
# The meanings that are a subject's own. Those left are of any subject: keyword, price, date, place.
OWN_MEANINGS = {
    "betting-sign-up": "first_name last_name email phone address city region country postcode",
    "books": f"{_BOOKS} condition",
    "flights": f"{_TRAVEL} airline cabin",
    "hotels": f"{_TRAVEL} rooms nights bedrooms brand rating",
    "library-catalogues": f"{_BOOKS} shelfmark branch",
    "movies": "title actor director artist rating format subject barcode",
    "music": "title artist album song composer actor format subject barcode",
}


class Subject(NamedTuple):
    """The forms of one subject, and the true meaning of each (source, index, name), if any."""

    name: str
    forms: list[FormRow]
    concepts: dict[tuple[str, int, str], str | None]

    def concept(self, field: Profile) -> str | None:
        form = self.forms[field.form]
        return self.concepts[form.source, form.index, field.control]

    def lexicons(self) -> dict[str, Lexicon]:
        return {
            "all": field_lexicon(),
            "others'": field_lexicon(frozenset(OWN_MEANINGS[self.name].split())),
            "none": _no_words(),
        }


class Meeting(NamedTuple):
    """Two forms: the signs of their pairs of fields, and the pairs that match."""

    rows: dict[Pair, dict[str, float]]
    matches: set[Pair]


@cache
def _no_words() -> Lexicon:
    return Lexicon({})


def read_subjects(corpus: Path) -> list[Subject]:
    gold = [json.loads(line) for line in (corpus / "gold.jsonl").read_bytes().splitlines()]
    return [
        Subject(
            path.stem,
            msgspec.json.Decoder(FormRow).decode_lines(path.read_bytes()),
            {
                (r["source"], r["index"], r["name"]): r["concept"]
                for r in gold
                if r["group"] == path.stem
            },
        )
        for path in sorted(corpus.glob("groups/*.jsonl"))
    ]


def train(subjects: list[Subject]) -> Model:
    meetings = [meeting for subject in subjects for meeting in _meetings(subject)]
    pairs = [(row, pair in m.matches) for m in meetings for pair, row in m.rows.items()]
    alone = fit_logistic(pairs, RIDGE)
    in_context = []
    for rows, matches in meetings:
        around = context({pair: alone.chance(row) for pair, row in rows.items()})
        in_context += [(rows[pair] | more, pair in matches) for pair, more in around.items()]
    return Model(alone, fit_logistic(in_context, RIDGE))


def _meetings(subject: Subject) -> list[Meeting]:
    found = []
    for words in subject.lexicons().values():
        fields = profiles(subject.forms, words)
        concepts = [[subject.concept(field) for field in own] for own in fields]
        for one, other in forms_to_compare(fields):
            pairs = compare(fields[one], fields[other])
            left, right = concepts[one], concepts[other]
            found.append(
                Meeting(pairs, {(i, j) for i, j in pairs if left[i] and left[i] == right[j]})
            )
    return found


if __name__ == "__main__":
    save(train(read_subjects(Path(sys.argv[1]))), WEIGHTS)
