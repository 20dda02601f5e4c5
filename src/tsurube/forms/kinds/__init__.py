"""What a form is for (its *kind*), and what each of its controls is for (its *role*).

- `features` turns a form's cues (`forms.cues`) into the signs that the two classifiers weigh.
- `decide` applies the classifiers, whose weights are `kinds.json` and `roles.json`.
"""

from tsurube.forms.kinds.decide import Classification, classify, hazard

__all__ = ["Classification", "classify", "hazard"]
