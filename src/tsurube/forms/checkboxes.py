"""Checkboxes can be named one by one or as a group, whether or not they share a name."""

from collections.abc import Iterator

from msgspec.structs import replace

from tsurube.forms.fields import Field, Option


def other_views(fields: list[Field]) -> Iterator[Field]:
    """Each box of a group as a field, and each run of lone boxes under a heading as one field."""
    runs: list[list[Field]] = [[]]
    for field in fields:
        if field.type == "checkbox" and field.multiple:
            enabled = (control for control in field.controls if not control.disabled)
            for control, option in zip(enabled, field.options, strict=True):
                one = replace(field, controls=(control,), options=[option], label=option.label)
                yield replace(one, data_type="boolean", multiple=False)
        heading = field.context.heading
        opens = heading and runs[-1] and heading != runs[-1][0].context.heading
        if field.data_type != "boolean" or opens:
            runs.append([])
        if field.data_type == "boolean":
            runs[-1].append(field)
    for run in runs:
        if len(run) > 1 and run[0].context.heading:
            yield replace(
                run[0],
                label=run[0].context.heading,
                options=[Option(field.name, field.label) for field in run],
                controls=tuple(field.controls[0] for field in run),
                data_type="choice",
                multiple=True,
            )
