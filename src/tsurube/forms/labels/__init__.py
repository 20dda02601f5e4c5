"""Give each field the text that a person would read as its name.

What the markup ties to a field is taken at its word (`authored`). For every other field, a small
trained model ranks the texts around it, a form at a time. `reading` takes these steps in order:

1. `reach` picks the part of the page to read, and `flow` reads it as *items*: controls and *runs*
   of text, each with the styles that `looks` finds.
2. `terms` gives each radio button and checkbox its text, and `surroundings` each field its line.
3. `routes` leads from a field to runs, and `phrases` and `wording` cut names out of those.
4. `candidates` and `sides` describe each name with signs, and `rank` chooses.
5. `pulldowns` finds the menus that say what a box holds, and `headings` the names over each field.

`label` is the result. A *glue* text, such as ～ or a unit, only joins or measures boxes.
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
