"""Train the models of the default wrapper method: python -m training.wrappers CORPUS

CORPUS is the values corpus, with its `more/`. The first model scores a candidate wrapper, the
second says whether an item of a list is a value, and the third whether the final choice is right.
The second and third learn from what the earlier ones do on subjects that those have not seen. The
models of each cross-validation fold are saved too, for the benchmark. It takes ten minutes.
"""

import gc
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from training.fitting import Choice, fit_forest, fit_ranker
from training.wrappers_cases import FOLDS, Case, Corpus, cases
from tsurube.model import Forest, Linear
from tsurube.rules import Field
from tsurube.rules.conditions import values
from tsurube.wrappers import choose, list_items
from tsurube.wrappers.candidates import Candidate, propose
from tsurube.wrappers.choose import MODELS, Models, Ranker
from tsurube.wrappers.dictionary import Clues
from tsurube.wrappers.features import Evidence, Ranked
from tsurube.wrappers.sample import Sample, SamplePage

FOLD_MODELS = Path(__file__).with_name("wrappers_folds.json")
# Signs that may only count for a candidate, and those that may only count against it.
RISING = """exact hit covered shape form script vocabulary spelling ending length magnitude typed
likeness least_likeness label_names heading_names class_names outer_class_names address_names
any_names lead_names pages_found variety pages_hit words_hit words_exact distinct_words merit
list_merit exact_gap likeness_gap spelling_gap any_names_gap lead_names_gap words_hit_gap
merit_gap list_merit_gap likeness_gap_in_place pages_found_gap_in_place titles anchored agreement
in_summary plural_fit kin_taken labelled_hit named_and_alike coded_likeness one_place
lead_in_place is_named is_known score lead expected score_share in_best vote run_hit run_words
run_merit_share run_familiar familiar same_section near_heading_names section_names_gap
run_covered column_hits""".split()  # noqa: SIM905
FALLING = """twin constant partly_constant aside extras hidden control colon duplicates
best_merit best_list_merit run_constant barren unlike stray lacks menu goes_on fixed_words
names_another is_cut missed unexplained_constant list_goes_on single_with_kin relabelled
alternates unsupported contradicted other_type odd_markup passed_over rival_numbers rival_score
rival_names""".split()  # noqa: SIM905
# What the confidence may depend on. With more, it would learn the subjects by heart.
JUDGED_BY = """score lead lead_in_place expected is_covered is_named is_known unsupported
contradicted other_type twin exact likeness least_likeness lead_names names_another
distinct_words menu titles pages uniform_words has_type plural_fit is_cut taken goes_on
one_place""".split()  # noqa: SIM905
# Of a case's wrong candidates, so many are learned from. The rest only repeat them.
WRONG_KEPT = 40


class Table(NamedTuple):
    """The rows of one case, and what a model should say of each."""

    case: Case
    names: tuple[str, ...]
    rows: Any
    targets: Any
    wrappers: tuple[Field, ...] = ()


class Examples:
    """The tables that the models learn from."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self._page = lru_cache(40)(lambda page: SamplePage(corpus.tree(page)))
        self._sample = lru_cache(8)(lambda pages: Sample(list(map(self._page, pages))))
        self._clues = lru_cache(32)(Clues)

    def evidence(self, case: Case) -> Evidence:
        attribute = msgspec.structs.replace(case.attribute, words=tuple(case.attribute.words))
        return Evidence(self._sample(tuple(case.pages)), self._clues(attribute))

    def candidates(self, chosen: Iterable[Case]) -> Iterator[Table]:
        for case in chosen:
            evidence = self.evidence(case)
            if found := propose(evidence.sample, evidence.clues):
                signs = evidence.of_candidates(found)
                rows = np.array([list(one.values()) for one in signs], dtype=np.float32)
                targets = np.array([self.corpus.counts(c.texts, case.gold).f1 for c in found])
                yield Table(case, tuple(signs[0]), rows, targets, tuple(c.wrapper for c in found))

    def items(self, tables: list[Table], rankers: list[Ranker]) -> Iterator[Table]:
        for table in tables:
            case = table.case
            if choose.lists(ranked := _ranked(table, rankers[case.fold])):
                evidence = self.evidence(case)
                found = list_items.describe(evidence, choose.lists(_on(evidence, ranked)))
                gold = dict(zip(evidence.sample.pages, case.gold, strict=True))
                rows = np.array([item.row for item in found], dtype=np.float32)
                targets = np.array(self._item_targets(found, gold), dtype=float)
                yield Table(case, list_items.FEATURES, rows, targets)

    def choices(
        self, tables: list[Table], rankers: list[Ranker], judges: list[Forest]
    ) -> Iterator[Table]:
        for table in tables:
            case, evidence = table.case, self.evidence(table.case)
            ranked = _on(evidence, _ranked(table, rankers[case.fold]))
            wrappers, signs = choose.choose(evidence, ranked, judges[case.fold])
            found = [values(page, wrappers) for page in evidence.sample.pages]
            f1 = self.corpus.counts(found, case.gold).f1
            yield Table(case, tuple(signs), np.array([list(signs.values())], float), np.array([f1]))

    def _item_targets(self, found: list[list_items.Item], gold: dict[Any, list[Any]]) -> list[bool]:
        """Each gold value goes to the list that matches best. A second mention is wrong."""
        keys = [self.corpus.scorer.normalise(item.passage.text) for item in found]
        options = [
            [at for at, value in enumerate(gold[item.page]) if value.accepts(text)]
            for item, text in zip(found, keys, strict=True)
        ]
        merits = Counter()
        for item, text, some in zip(found, keys, options, strict=True):
            whole = any(text in gold[item.page][at].forms for at in some)
            merits[item.run] += (bool(some) + whole) * item.run.score / len(item.run.rows) ** 0.8
        owners, targets = {}, [False] * len(found)
        for at in sorted(range(len(found)), key=lambda at: -merits[found[at].run]):
            page, nodes = found[at].page, set(found[at].passage.nodes)
            held = [owners[page, one] for one in options[at] if (page, one) in owners]
            free = [one for one in options[at] if (page, one) not in owners]
            if any(nodes & other for other in held):
                targets[at] = True
            elif free:
                owners[page, free[0]], targets[at] = nodes, True
        return targets


def _ranked(table: Table, ranker: Ranker) -> list[Ranked]:
    """A table's candidates in the ranker's order. They have no pages yet, which cost the most."""
    signs = [dict(zip(table.names, row, strict=True)) for row in table.rows.tolist()]
    candidates = [Candidate(None, wrapper) for wrapper in table.wrappers]
    return choose.in_order(map(Ranked, ranker.scores(signs), candidates, signs))


def _on(evidence: Evidence, ranked: list[Ranked]) -> list[Ranked]:
    sample = evidence.sample
    return [one._replace(candidate=Candidate(sample, one.candidate.wrapper)) for one in ranked]


def fit(tables: list[Table], shares: dict[str, float], **settings: Any) -> Forest:
    """Boosted trees for targets from 0 to 1. Each kind of case gets its share of the weight."""
    pairs = zip(tables, _weights(tables, shares), strict=True)
    weights = np.concatenate([np.full(len(t.rows), w / len(t.rows) ** 0.5) for t, w in pairs])
    return fit_forest(
        np.concatenate([table.rows for table in tables]).astype(float),
        np.concatenate([table.targets for table in tables]),
        weights * len(weights) / weights.sum(),
        tables[0].names,
        rising=RISING,
        falling=FALLING,
        **settings,
    )


def fit_candidates(tables: list[Table]) -> Ranker:
    shares = {"list": 0.8, "plain list": 0.5, "item": 2.5, "field": 1.2, "absent": 0.5}
    shares |= {"small field": 0.6, "small list": 0.5, "other language": 0.2, "labelled": 0.5}
    telling = list(map(_telling, tables))
    trees = fit(telling, shares, max_iter=150, max_leaf_nodes=16, learning_rate=0.1)
    return Ranker(trees, _fit_weights([t for t in telling if t.targets.max() > 0.2], shares))


def _fit_weights(tables: list[Table], shares: dict[str, float]) -> Linear:
    """Weights under which each case's best candidates win. Signs are scaled alike for the fit."""
    names = tables[0].names
    scales = np.concatenate([table.rows for table in tables]).std(axis=0) + 1e-3
    choices = []
    for table, weight in zip(tables, _weights(tables, shares), strict=True):
        scaled = ((table.rows - np.median(table.rows, axis=0)) / scales).tolist()
        right = [*(table.targets >= 0.85 * table.targets.max()), False]
        signs = [dict(zip(names, row, strict=True)) for row in scaled]
        # The offsets put "none of them" out of the running: that is for the confidence to say.
        choices.append(Choice(table.case.task, signs, right, weight, [100] * len(signs)))
    fitted = fit_ranker(choices, ridge=10, rising=RISING, falling=FALLING).weights
    scale_of = dict(zip(names, scales.tolist(), strict=True))
    return Linear({name: round(weight / scale_of[name], 3) for name, weight in fitted.items()})


def _telling(table: Table) -> Table:
    """The right candidates, and the wrong ones that look best."""
    merit = sum(table.rows[:, table.names.index(name)] for name in ("merit", "list_merit"))
    wrong = [at for at in np.argsort(-merit) if table.targets[at] == 0]
    some = [*wrong[: WRONG_KEPT // 2], *wrong[WRONG_KEPT // 2 :: 4][: WRONG_KEPT // 2]]
    kept = [*np.flatnonzero(table.targets), *some]
    # Cubed, so that most of the effort goes into telling the right from the nearly right.
    return table._replace(rows=table.rows[kept], targets=table.targets[kept] ** 3)


def fit_items(tables: list[Table]) -> Forest:
    shares = defaultdict(lambda: 0.1, {"list": 1, "plain list": 0.8, "small list": 0.6})
    shares |= {"item": 0.6, "absent": 0.2}
    return fit(tables, shares, max_iter=120)


def fit_confidence(tables: list[Table]) -> Linear:
    shares = {"list": 0.5, "plain list": 0.5, "item": 2.5, "field": 1.2, "absent": 1.0}
    shares |= {"small field": 0.6, "small list": 0.4, "other language": 0.2, "labelled": 0.3}
    choices = []
    for table, weight in zip(tables, _weights(tables, shares), strict=True):
        every = dict(zip(table.names, table.rows[0].tolist(), strict=True))
        signs = [{name: every[name] for name in JUDGED_BY} | {"": 1}]
        # Wrappers count as wrong up to an F1 of 0.3, as right from 0.9, and as both in between.
        right = float(np.clip((table.targets[0] - 0.3) / 0.6, 0, 1))
        choices.append(Choice(table.case.task, signs, [True, False], weight * right))
        choices.append(Choice(table.case.task, signs, [False, True], weight * (1 - right)))
    weights = fit_ranker(
        choices, lambda sign: 1.0 if sign else 0, rising=RISING, falling=FALLING
    ).weights
    bias = weights.pop("")
    return Linear(weights, bias)


def _weights(tables: list[Table], shares: dict[str, float]) -> list[float]:
    """Each case's weight, about 1, such that each kind of case has its share."""
    sizes = Counter(table.case.kind for table in tables)
    scale = len(tables) / sum(shares[kind] for kind in sizes)
    return [scale * shares[table.case.kind] / sizes[table.case.kind] for table in tables]


def by_fold(train: Any, tables: list[Table]) -> list[Any]:
    """For each fold, a model that was trained on the cases outside it."""
    return [train([t for t in tables if t.case.fold != fold]) for fold in range(FOLDS)]


def train(corpus: Corpus) -> tuple[Models, list[Models]]:
    """The models from all the cases, and for each fold those from the cases outside it."""
    examples = Examples(corpus)
    candidates = list(examples.candidates(cases(corpus)))
    rankers = by_fold(fit_candidates, candidates)
    listed = list(examples.items(candidates, rankers))
    judges = by_fold(fit_items, listed)
    choices = list(examples.choices(candidates, rankers, judges))
    folds = list(map(Models, rankers, judges, by_fold(fit_confidence, choices)))
    return Models(fit_candidates(candidates), fit_items(listed), fit_confidence(choices)), folds


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    gc.set_threshold(200_000, 50, 100)  # Looking for garbage would be a fifth of the time.
    for path, models in zip((MODELS, FOLD_MODELS), train(Corpus(Path(sys.argv[1]))), strict=True):
        path.write_bytes(msgspec.json.encode(models) + b"\n")
