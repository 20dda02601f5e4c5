// The review view: what was understood of a site, beside its own pages, to be corrected.

import { call, sitePath } from "./api.js";
import { button, counted, fill, form, h, labelled, problem, said, skeleton, working } from "./dom.js";

const TYPES = { string: "text", integer: "number", boolean: "yes or no", choice: "list" };

export function reviewView({ parameters, signal }, name) {
  const body = h("div");
  const news = h("div", { role: "status" });
  const searchIt = () => h("a", { href: `#/?${new URLSearchParams({ site: name })}` }, "Search it now");
  const announce = (text) => fill(news, h("p.note.good", {}, text, " ", searchIt()));

  async function load(probe = "") {
    fill(body, working("Fetching its form and a page of results…"), h("div.list", {}, skeleton(2)));
    try {
      const preview = await call(`${sitePath(name)}/preview?${new URLSearchParams({ probe })}`, { signal });
      fill(body, editor(preview, load, async (correction) => {
        await call(sitePath(name), { method: "PATCH", body: { ...correction, probe } });
        announce("Saved to the site file.");
        load();
        news.querySelector("a").focus();
      }));
    } catch (error) {
      fill(body, problem("The site could not be read", error.message, button("", () => load(), "Try again")));
    }
  }

  if (parameters.has("added")) announce("The site is added. Check below that it was read correctly.");
  load();
  return [h("a.back", { href: "#/sites" }, "← Sites"), h("h1", {}, said(name)), news, body];
}

function editor(preview, load, save) {
  const [labels, formPart] = formSection(preview);
  const [choice, resultPart] = resultSection(preview, load);
  const failure = h("div");
  const submit = () => save({ labels: labels(), ...choice() }).catch((error) =>
    fill(failure, problem("Nothing was saved", error.message)));
  return form("", submit, formPart, resultPart, h("div.save", {}, failure, h("button.primary", {}, "Save corrections")));
}

function formSection({ fields, form_page }) {
  const page = inertView(form_page, "The site’s form page");
  const inputs = fields.map((field) =>
    h("input", { value: field.label, "data-was": field.label, required: true, onfocus: () => page.light([field.mark]), "aria-label": `Label of ${field.key}` }));
  const rows = fields.map((field, place) => {
    const type = field.main ? "main search box" : TYPES[field.data_type] ?? field.data_type;
    return labelled([h("code", {}, said(field.key)), ` · ${type}`], inputs[place]);
  });
  page.light(fields.map((field) => field.mark));
  const read = () => changed(fields.map((field) => field.key), inputs);
  return [read, section("The form", "Each field’s label, as it was read. Change any that is wrong.", rows, page.frame)];
}

function resultSection({ lists, learned, result_page, probe }, load) {
  const page = result_page === null ? null : inertView(result_page, "The site’s result page");
  const table = h("div");
  let [picked, inputs] = [null, []];
  // A site that has a list keeps it until the reader picks another.
  const first = lists.find((list) => list.chosen) ?? (learned ? null : lists[0]);
  const pick = (list) => {
    picked = list;
    inputs = list.columns.map((name) => h("input", { value: name, "data-was": name, required: true, "aria-label": `Name of the column ${name}` }));
    // A column to a row, so that any number of them fits beside the page.
    const samples = (name) => list.records.slice(0, 3).map((record) => record.fields[name] ?? "–").join(" · ");
    const rows = list.columns.map((name, place) => h("tr", {}, h("td", {}, inputs[place]), h("td", {}, said(samples(name)))));
    fill(table, h("table", {}, h("tr", {}, h("th", {}, "Column"), h("th", {}, "First values")), rows));
    page.light([list.mark]);
  };
  const choices = lists.map((list) => {
    const titles = list.records.map((record) => record.title ?? record.text).join(", ");
    const radio = h("input", { type: "radio", name: "list", checked: list === first, onchange: () => pick(list) });
    return h("label.option", {}, radio, h("b", {}, counted(list.count, "record")), h("span", {}, said(titles)));
  });
  if (first) pick(first);
  const word = h("input", { value: probe, onkeydown(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    load(word.value);
  } });
  const trial = h("div.row", {}, labelled("Word to try", word), button("", () => load(word.value), "Try it"));
  const hint = lists.length
    ? "Choose the list that holds the results, and name its columns."
    : "No records have been found yet. Try a word that the site is sure to have.";
  const found = lists.length > 0 && [h("div.options", { role: "radiogroup", "aria-label": "List of results" }, choices), table];
  const read = () => picked && {
    list: picked.chosen ? null : picked.selector,
    columns: changed(picked.columns, inputs),
  };
  return [read, section("The results", hint, [found, trial], page?.frame)];
}

// Only what the reader typed over is sent, so that nothing else in the site file can change.
const changed = (names, inputs) => Object.fromEntries(
  names.map((name, place) => [name, inputs[place]])
    .filter(([, input]) => input.value !== input.dataset.was)
    .map(([name, input]) => [name, input.value]));

const section = (heading, hint, controls, frame) =>
  h("section.card.review", {}, h("div.controls", {}, h("h2", {}, heading), h("p.hint", {}, hint), controls), frame);

// The server has stripped the page. The sandbox and this page's policy would stop whatever it missed.
function inertView(markup, title) {
  const frame = h("iframe", { title, sandbox: "allow-same-origin" });
  frame.srcdoc = `<!doctype html><link rel="stylesheet" href="static/inert.css">${markup}`;
  let lit = [];
  const light = (marks) => {
    lit = marks;
    const marked = [...(frame.contentDocument?.querySelectorAll("[data-mark]") ?? [])];
    const [first] = marked.filter((element) =>
      element.classList.toggle("lit", element.dataset.mark.split(" ").some((mark) => marks.includes(mark))));
    if (first) frame.contentWindow.scrollBy(0, first.getBoundingClientRect().top - frame.clientHeight / 3);
  };
  frame.addEventListener("load", () => light(lit));
  return { frame, light };
}
