"""Give each field the text that a person would read as its name.

What the markup ties to a field is taken at its word. For every other field, candidates are
proposed from the text around it and ranked by a small trained model, a form at a time.
"""

from tsurube.forms.controls import Control, FormTree
from tsurube.forms.labels.authored import Ties
from tsurube.forms.labels.label import Label
from tsurube.forms.labels.pulldowns import read_pulldowns
from tsurube.forms.labels.rank import Model, choose, shipped_model
from tsurube.forms.labels.reading import Reading

__all__ = ["Label", "Model", "Ties", "label_fields"]


def label_fields(form: FormTree, ties: Ties, model: Model | None = None) -> dict[Control, Label]:
    """The label of each field but the hidden ones, under the field's first control."""
    reading = Reading(form, ties)
    if proposed := reading.propose():
        chosen = choose(list(proposed.values()), model or shipped_model())
        for control, (best, confidence) in zip(proposed, chosen, strict=True):
            if best:
                reading.name(control, best, confidence)
    reading.name_halves()
    if len(reading.fields) > 1:
        read_pulldowns(reading.fields, reading.labels)
    return reading.labels
