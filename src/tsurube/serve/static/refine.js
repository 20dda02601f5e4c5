// Sorting and filtering. Both are the server's work, so that the API gives what the page shows.

import { button, capital, fill, form, h, labelled, said, select } from "./dom.js";

const OPERATORS = [
  ["~", "contains"], ["!~", "does not contain"], ["=", "is"], ["!=", "is not"],
  ["<=", "is at most"], [">=", "is at least"],
];
const ORDERS = { money: ["lowest", "highest"], number: ["lowest", "highest"], date: ["oldest", "newest"], year: ["oldest", "newest"] };

// `columns` maps a name to the kind of value in it.
export function sorter(columns, parameters, changed) {
  const orders = Object.entries(columns).flatMap(([name, kind]) => {
    const [up, down] = ORDERS[kind]?.map((end) => `${end} first`) ?? ["ascending", "descending"];
    return [[name, `${capital(name)}, ${up}`], [`-${name}`, `${capital(name)}, ${down}`]];
  });
  const onchange = ({ target }) => {
    if (target.value) parameters.set("sort", target.value);
    else parameters.delete("sort");
    changed();
  };
  const control = select([["", "As found"], ...orders], parameters.get("sort"), { onchange });
  return h("label.inline", {}, h("span", {}, "Sort"), control);
}

export function filterForm(columns, add) {
  const column = select(Object.keys(columns).map((name) => [name, capital(name)]));
  const operator = select(OPERATORS);
  const value = h("input", { required: true });
  const suggest = () => (operator.value = ORDERS[columns[column.value]] ? "<=" : "~");
  column.addEventListener("change", suggest);
  suggest();
  const submit = () => {
    add(`${column.value}${operator.value}${value.value}`);
    value.value = "";
  };
  const controls = [labelled("Column", column), labelled("Test", operator), labelled("Value", value)];
  return form(".row.filter", submit, controls, h("button", {}, "Add filter"));
}

// The filters in force, each a button that removes it.
export function drawFilters(element, parameters, changed) {
  const chips = parameters.getAll("where").map((condition) => {
    const [, name, sign, value] = condition.match(/^(.*?)(!~|!=|<=|>=|[~=<>])(.*)$/s) ?? [];
    const words = name ? `${capital(name)} ${new Map(OPERATORS).get(sign) ?? sign} ${value}` : condition;
    const remove = () => {
      parameters.delete("where", condition);
      changed();
      element.focus();
    };
    const chip = button(".chip.on", remove, said(words), h("span", { "aria-hidden": "true" }, "×"));
    chip.ariaLabel = `Remove the filter: ${words}`;
    return chip;
  });
  element.tabIndex = -1;
  fill(element, chips);
}

// A button that shows and hides a panel.
export function disclosure(text, panel) {
  const toggle = button("", () => {
    panel.hidden = !panel.hidden;
    toggle.ariaExpanded = String(!panel.hidden);
    if (!panel.hidden) panel.querySelector("select, button")?.focus();
  }, text);
  toggle.ariaExpanded = String(false);
  panel.hidden = true;
  return toggle;
}
