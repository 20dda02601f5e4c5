import pytest

from tsurube.forms.classify.model import Model, Weights

MODEL = Model(Weights(1, ["a", "b", "c"], [10, 0, 0], {"is x": [0, -300, 2, 50], "is y": [1, 200]}))


@pytest.mark.parametrize(
    ("features", "best"), [([], "a"), (["unknown"], "a"), (["x"], "c"), (["x", "y"], "b")]
)
def test_the_class_with_the_highest_sum_wins(features, best):
    assert MODEL.best({"is ": features}) == best


def test_a_negative_weight_leaves_the_next_class_untouched():
    chances = MODEL.probabilities({"is ": ["x"]})
    assert chances == pytest.approx({"a": 0.02035, "b": 0.36986, "c": 0.60979}, abs=1e-4)
