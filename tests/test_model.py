import pytest

from tsurube.model import Classifier, Forest, Linear, load, logistic, shares

CLASSIFIER = Classifier(["a", "b", "c"], [10, 0, 0], {"is x": [0, -300, 2, 50], "is y": [1, 200]})


@pytest.mark.parametrize(
    ("words", "best"), [([], "a"), (["unknown"], "a"), (["x"], "c"), (["x", "y"], "b")]
)
def test_the_class_with_the_highest_sum_wins(words, best):
    assert CLASSIFIER.best({"is ": words}) == best


def test_a_negative_weight_leaves_the_next_class_untouched():
    chances = CLASSIFIER.chances({"is ": ["x"]})
    assert chances == pytest.approx({"a": 0.02035, "b": 0.36986, "c": 0.60979}, abs=1e-4)


def test_a_sign_counts_by_its_strength_and_an_unknown_one_not_at_all():
    scorer = Linear({"linked": 2.0, "short": -1.0}, bias=0.5)
    assert scorer.score({"linked": 0.5, "short": 1, "new": 9}) == 0.5
    assert scorer.total(["linked", "new"]) == 2.5


def test_a_forest_adds_the_leaves_that_a_row_reaches():
    forest = Forest(["x", "y"], 0.5, [[0, 1.0, -1.0, [1, 0.0, 2.0, 3.0]], 0.25])
    assert [forest.score(row) for row in ([1, 9], [2, 0], [2, 1])] == [-0.25, 2.75, 3.75]
    assert forest.chances([[2, 0], [2, 1]]) == [logistic(2.75), logistic(3.75)]


def test_huge_scores_do_not_overflow():
    assert logistic(-1e6) == pytest.approx(0)
    assert shares([1e6, 1e6, 0]) == [0.5, 0.5, 0]


def test_a_file_is_read_once(tmp_path):
    path = tmp_path / "weights.json"
    path.write_text('{"weights": {"linked": 2}}')
    assert load(path, Linear) == Linear({"linked": 2})
    path.unlink()
    assert load(path, Linear).total(["linked"]) == 2
