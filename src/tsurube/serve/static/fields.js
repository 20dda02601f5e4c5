// The unified form: a control for each field, by its type.

import { capital, h, labelled, said, select } from "./dom.js";

const INPUT_TYPES = { integer: "number", number: "number", date: "date" };

// Gives the control's element, and a function that reads its values.
export function fieldControl(field, values) {
  const label = said(capital(field.label.replaceAll("_", " ")));
  if (field.range) {
    const given = (values[0] ?? "").split("..");
    const ends = ["from", "to"].map((end, side) => {
      const control = single(field, given[side] ?? given[0]);
      Object.assign(control, { placeholder: end, ariaLabel: `${capital(field.label)} ${end}` });
      return control;
    });
    const read = () => (ends.some((end) => end.value) ? [ends.map((end) => end.value).join("..")] : []);
    return [h("div.field", {}, h("span", {}, label), h("div.range", {}, ends[0], "–", ends[1])), read];
  }
  if (field.multiple && field.options) {
    const boxes = field.options.map(({ value }) =>
      h("input", { type: "checkbox", value, checked: values.includes(value) }),
    );
    const items = boxes.map((box) => h("label.check", {}, box, said(box.value)));
    const read = () => boxes.filter((box) => box.checked).map((box) => box.value);
    return [h("fieldset.field", {}, h("legend", {}, label), h("div.choices", {}, items)), read];
  }
  const control = single(field, values[0]);
  return [labelled(label, control), () => (control.value.trim() ? [control.value] : [])];
}

function single(field, value) {
  const any = ["", "Any"];
  if (field.data_type === "boolean") return select([any, ["yes", "Yes"], ["no", "No"]], value);
  if (field.data_type === "choice") {
    return select([any, ...(field.options ?? []).map((option) => [option.value, option.label])], value);
  }
  const step = field.data_type === "number" ? "any" : null;
  const type = INPUT_TYPES[field.data_type] ?? "text";
  return h("input", { type, step, value, min: field.minimum, max: field.maximum });
}
