"""Fit, cross-validate and save the scorers of `tsurube.model`. Needs numpy, scipy, scikit-learn."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from zlib import crc32

import msgspec
import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from tsurube.model import HUNDREDTHS, Classifier, Forest, Linear, Signs, WordSigns

FOLDS = 5
Example = TypeVar("Example")
Scorer = TypeVar("Scorer")


class Choice(NamedTuple):
    """One decision among candidates, of which "none of them" is the last and scores 0.

    `signs` has each candidate's signs, as a mapping to strengths or as a list of names. `right` has
    one item more, for "none of them". `offsets` are scores that the candidates have already.
    """

    site: str
    signs: Sequence[Signs | Iterable[str]]
    right: Sequence[bool]
    weight: float = 1.0
    offsets: Sequence[float] = ()


def fit_ranker(
    choices: Iterable[Choice],
    ridge: float | Callable[[str], float] = 0.25,
    *,
    rising: Collection[str] = (),
    falling: Collection[str] = (),
) -> Linear:
    """The weights under which the right candidates are likeliest (a conditional logit).

    A weight costs `ridge` times its square; a function gives each sign its own cost. A few sites
    can give a sign the wrong direction by chance, so `rising` signs may only count for a candidate
    and `falling` ones only against. A choice in which nothing is right teaches nothing.
    """
    usable = [choice for choice in choices if any(choice.right)]
    table, names = _table([row for choice in usable for row in (*choice.signs, ())])
    right = np.array([truth for choice in usable for truth in choice.right])
    offsets = np.array([x for c in usable for x in (*(c.offsets or [0] * len(c.signs)), 0)], float)
    sizes = [len(choice.right) for choice in usable]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    weights = np.array([choice.weight for choice in usable])
    costs = np.array([ridge(name) if callable(ridge) else ridge for name in names])

    def loss(w: Any) -> tuple[float, Any]:
        scores = table @ w + offsets
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owner]) + 1e-300
        every, good = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        slope = weights[owner] * odds * (1 / every[owner] - right / good[owner])
        return weights @ np.log(every / good) + costs * w @ w, table.T @ slope + 2 * costs * w

    bounds = [(0 if name in rising else None, 0 if name in falling else None) for name in names]
    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=bounds).x
    rounded = sorted(zip(names, np.round(best, 3).tolist(), strict=True))
    return Linear({name: weight for name, weight in rounded if weight})


def fit_logistic(examples: Iterable[tuple[Signs, bool]], ridge: float = 0.25) -> Linear:
    """The weights for a yes or no (a logistic regression). `ridge` is as for `fit_ranker`."""
    choices = [Choice("", [{**signs, "": 1}], [truth, not truth]) for signs, truth in examples]
    weights = fit_ranker(choices, lambda sign: ridge if sign else 0).weights
    bias = weights.pop("", 0.0)
    return Linear(weights, bias)


def fit_classifier(
    examples: Iterable[tuple[str, WordSigns, str]], ridge: float, min_sites: int = 2
) -> Classifier:
    """A multinomial logistic regression, from (site, signs, true class).

    A sign met on fewer than `min_sites` sites is their habit, and says nothing of the next site.
    """
    from sklearn.linear_model import LogisticRegression

    rows, truths, sites = [], [], defaultdict(set)
    for site, signs, truth in examples:
        rows.append(sorted({prefix + word for prefix, words in signs.items() for word in words}))
        truths.append(truth)
        for sign in rows[-1]:
            sites[sign].add(site)
    table, names = _table([[s for s in row if len(sites[s]) >= min_sites] for row in rows])
    fitted = LogisticRegression(C=1 / (2 * ridge), max_iter=300, tol=3e-4).fit(table, truths)
    weights = {}
    for name, column in sorted(zip(names, fitted.coef_.T.tolist(), strict=True)):
        # Smaller weights would be most of the file, and change almost no decision.
        lanes = [(at, round(w * HUNDREDTHS)) for at, w in enumerate(column) if abs(w) >= 0.05]
        if lanes:
            weights[name] = [number for lane in lanes for number in lane]
    bias = [round(value * HUNDREDTHS) for value in fitted.intercept_.tolist()]
    return Classifier(fitted.classes_.tolist(), bias, weights)


def fit_forest(
    rows: Any,
    targets: Any,
    weights: Any,
    features: Sequence[str],
    *,
    rising: Collection[str] = (),
    falling: Collection[str] = (),
    **settings: Any,
) -> Forest:
    """Boosted trees for targets from 0 to 1, from numpy arrays.

    `settings` go to scikit-learn's HistGradientBoostingClassifier: `max_iter` is how many trees.
    """
    from sklearn.ensemble import HistGradientBoostingClassifier

    usual = {"learning_rate": 0.08, "max_leaf_nodes": 12, "min_samples_leaf": 30}
    usual |= {"l2_regularization": 10, "max_features": 0.2, "max_bins": 63}
    # A row counts as right and as wrong, in proportion to its target.
    right, wrong = targets > 0, targets < 1
    model = HistGradientBoostingClassifier(
        early_stopping=False,
        monotonic_cst=[(name in rising) - (name in falling) for name in features],
        random_state=0,
        **usual | settings,
    ).fit(
        np.concatenate([rows[right], rows[wrong]]),
        np.concatenate([np.ones(right.sum()), np.zeros(wrong.sum())]),
        np.concatenate([(weights * targets)[right], (weights * (1 - targets))[wrong]]),
    )
    trees = [_tree(stage[0].nodes, 0) for stage in model._predictors]
    return Forest(list(features), round(float(model._baseline_prediction.item()), 4), trees)


def fold_of(site: str, folds: int = FOLDS) -> int:
    return crc32(site.encode()) % folds


def cross_validated(
    examples: Sequence[Example],
    train: Callable[[list[Example]], Scorer],
    part_of: Callable[[Example], Any],
) -> dict[Any, Scorer]:
    """For each part of the examples, a scorer that was trained without that part.

    `part_of` gives an example's part: `fold_of` its site, or its subject to leave one subject out.
    It gives None for a made-up example, which is always trained on.
    """
    parts = [part_of(example) for example in examples]
    return {
        left_out: train([e for e, part in zip(examples, parts, strict=True) if part != left_out])
        for left_out in sorted(set(parts) - {None})
    }


def save(scorer: object, path: Path) -> None:
    """Write a scorer, or a Struct of several, with a sign a line so that a diff shows a change."""
    path.write_text(_lines(msgspec.to_builtins(scorer)) + "\n", "utf-8")


def _lines(value: Any, indent: str = "") -> str:
    if not isinstance(value, dict):
        return msgspec.json.encode(value).decode()
    inner = indent + " "
    items = [f"{inner}{_lines(key)}: {_lines(item, inner)}" for key, item in value.items()]
    return "{\n" + ",\n".join(items) + f"\n{indent}}}"


def _table(rows: Iterable[Signs | Iterable[str]]) -> tuple[Any, list[str]]:
    """A sparse matrix with a column for each sign, and the signs' names."""
    names: dict[str, int] = {}
    values, columns, ends = [], [], [0]
    for row in rows:
        for name, size in row.items() if isinstance(row, Mapping) else ((n, 1) for n in row):
            if size:
                columns.append(names.setdefault(name, len(names)))
                values.append(size)
        ends.append(len(columns))
    shape = (len(ends) - 1, len(names))
    return csr_matrix((np.array(values, float), columns, ends), shape), list(names)


def _tree(nodes: Any, at: int) -> Any:
    node = nodes[at]
    if node["is_leaf"]:
        return round(float(node["value"]), 4)
    below, above = _tree(nodes, node["left"]), _tree(nodes, node["right"])
    return [int(node["feature_idx"]), round(float(node["num_threshold"]), 5), below, above]
