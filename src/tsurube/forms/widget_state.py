"""Fill in what a widget's script would copy from its visible box to its hidden ones.

Telerik's input controls for WebForms read a box's value from a hidden control, `ID_ClientState`,
which holds JSON. A date picker named NAME shows the box `NAME$dateInput`, and also keeps the date
in the hidden box NAME. A server that finds these empty ignores what was typed.
"""

import re

import msgspec

from tsurube.errors import QueryError
from tsurube.forms.controls import FormTree
from tsurube.forms.entry import Held, any_day

_DATE_BOX = "$dateInput"


def widget_state(form: FormTree, held: Held) -> Held:
    """What the hidden controls must hold, once the boxes hold `held`."""
    boxes = [box for box in held if "riTextBox" in (box.element.attr("class") or "")]
    by_name = {control.name: control for control in form.controls} if boxes else {}
    found: Held = {}
    for box in boxes:
        typed = value = "".join(held[box])
        if typed and box.name.endswith(_DATE_BOX):
            day = _iso_date(typed, form)
            value = f"{day}-00-00-00"
            if picker := by_name.get(box.name.removesuffix(_DATE_BOX)):
                found[picker] = [day]
        if state := by_name.get(f"{box.element.attr('id')}_ClientState"):
            texts = {"validationText": value, "valueAsString": value, "lastSetTextBoxValue": typed}
            found[state] = [msgspec.json.encode({"enabled": True, **texts}).decode()]
    return {control: values for control, values in found.items() if control not in held}


def _iso_date(typed: str, form: FormTree) -> str:
    """The script that sets the box up says whether 03/04/2024 has its day or its month first."""
    day = any_day(typed)
    parts = re.fullmatch(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})", typed)
    if parts and not day:
        scripts = " ".join(script.text for script in form.tree.document.select("script"))
        if first := re.search(r'"dateFormat":"([dM])', scripts):
            month, rest = (parts[1], parts[2]) if first[1] == "M" else (parts[2], parts[1])
            day = any_day(f"{parts[3]}-{month}-{rest}")
    if not day:
        raise QueryError(f'"{typed}" is no date that can be read. Write it as in 2024-03-01.')
    return day.isoformat()
