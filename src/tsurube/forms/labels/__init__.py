"""Give each field the text that a person would read as its name.

What the markup ties to a field is taken at its word. For every other field, candidates are
proposed from the text around it and ranked by a small trained model, a form at a time.
"""

from tsurube.forms.controls import FormTree
from tsurube.forms.labels.authored import Ties
from tsurube.forms.labels.label import Label
from tsurube.forms.labels.pulldowns import read_pulldowns
from tsurube.forms.labels.rank import Model, choose, shipped_model
from tsurube.forms.labels.reading import Reading

__all__ = ["Label", "Model", "Reading", "Ties", "label_fields"]


def label_fields(form: FormTree, ties: Ties, model: Model | None = None) -> Reading:
    """Its `labels` have each field but the hidden ones, under the field's first control."""
    reading = Reading(form, ties)
    if proposed := reading.propose():
        verdicts = choose(list(proposed.values()), model or shipped_model())
        for control, verdict in zip(proposed, verdicts, strict=True):
            reading.name(control, verdict)
    reading.name_halves()
    if len(reading.fields) > 1:
        read_pulldowns(reading.fields, reading.labels)
    reading.name_twins()
    return reading
