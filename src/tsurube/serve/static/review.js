// The review view: what was understood of a site, beside its own pages, to be corrected.

import { call, sitePath } from "./api.js";
import { button, counted, fill, form, h, labelled, problem, said, setTitle, skeleton, working } from "./dom.js";

const TYPES = { string: "text", integer: "number", boolean: "yes or no", choice: "list" };

// What the reader has changed, and nothing else. It outlives the pages that are tried meanwhile.
// `list` is another list that was picked, with the word that brought it. `columns` are in that list.
const noEdits = () => ({ labels: {}, columns: {}, list: null });

export function reviewView({ parameters, signal }, name) {
  const [body, news] = [h("div"), h("div", { role: "status" })];
  const searchIt = () => h("a", { href: `#/?${new URLSearchParams({ site: name })}` }, "Search it now");
  const announce = (...text) => fill(news, h("p.note.good", {}, text, " ", searchIt()));
  let edits = noEdits();

  async function load(probe = "") {
    fill(body, working("Fetching its form and a page of results…"), h("div.list", {}, skeleton(2)));
    try {
      const preview = await call(`${sitePath(name)}/preview?${new URLSearchParams({ probe })}`, { signal });
      fill(body, editor(preview, edits, probe, load, save));
    } catch (error) {
      fill(body, problem("The site could not be read", error.message, button("", () => load(), "Try again")));
    }
  }

  async function save() {
    fill(news);
    const { labels, columns, list } = edits;
    await call(sitePath(name), { method: "PATCH", body: { labels, columns, list: list?.selector, probe: list?.probe } });
    edits = noEdits();
    const overview = await call("api/sites").catch(() => null);
    announce("Saved to the site file.", overview && unshown(Object.values(labels), name, overview));
    load();
    news.querySelector("a").focus();
  }

  if (parameters.has("added")) announce("The site is added. Check below that it was read correctly.");
  setTitle(name, "Review");
  load();
  return [h("a.back", { href: "#/sites" }, "← Sites"), h("h1", {}, said(name)), news, body];
}

// Why a new label is not in the form for all sites.
function unshown(labels, name, { all, sites }) {
  const own = sites.find((site) => site.name === name);
  return sites.length > 1 && labels.map((label) => {
    const key = own?.fields.find((field) => field.label === label.trim())?.key;
    const shared = all.fields.find((field) => field.key === key);
    if (shared?.label === label.trim()) return null;
    const there = shared ? ["is called “", said(shared.label), "”, since other sites share it"] : "is the main search box";
    return [" “", said(label), "” shows when this site alone is searched. For all sites, that field ", there, "."];
  });
}

function editor(preview, edits, probe, load, save) {
  const failure = h("div");
  const submit = () => {
    fill(failure);
    save().catch((error) => fill(failure, problem("Nothing was saved", error.message)));
  };
  const saving = h("div.save", {}, failure, h("button.primary", {}, "Save corrections"));
  return form("", submit, formSection(preview, edits), resultSection(preview, edits, probe, load), saving);
}

// A box that keeps `changes[key]` for as long as it differs from what is saved.
function editable(changes, key, saved, attributes) {
  const oninput = ({ target }) => {
    if (target.value === saved) delete changes[key];
    else changes[key] = target.value;
  };
  return h("input", { value: Object.hasOwn(changes, key) ? changes[key] : saved, required: true, oninput, ...attributes });
}

function formSection({ fields, form_page }, edits) {
  const page = inertView(form_page, "The site’s form page");
  const rows = fields.map((field) => {
    const type = field.main ? "main search box" : TYPES[field.data_type] ?? field.data_type;
    const attributes = { onfocus: () => page.light([field.mark]), "aria-label": `Label of ${field.key}` };
    return labelled([h("code", {}, said(field.key)), ` · ${type}`], editable(edits.labels, field.key, field.label, attributes));
  });
  page.light(fields.map((field) => field.mark));
  return section("The form", "Each field’s label, as it was read. Change any that is wrong.", rows, page.frame);
}

function resultSection({ lists, learned, result_page, probe: shownWord }, edits, probe, load) {
  const page = result_page === null ? null : inertView(result_page, "The site’s result page");
  const table = h("div");
  const show = (list) => {
    // A column to a row, so that any number of them fits beside the page.
    const samples = (name) => list.records.slice(0, 3).map((record) => record.fields[name] ?? "–").join(" · ");
    const input = (name) => editable(edits.columns, name, name, { "aria-label": `Name of the column ${name}` });
    const rows = list.columns.map((name) => h("tr", {}, h("td", {}, input(name)), h("td", {}, said(samples(name)))));
    fill(table, h("table", {}, h("tr", {}, h("th", {}, "Column"), h("th", {}, "First values")), rows));
    page.light([list.mark]);
  };
  const pick = (list) => {
    Object.assign(edits, { columns: {}, list: list.chosen ? null : { selector: list.selector, probe } });
    show(list);
  };
  // A site that has a list keeps it until the reader picks another. One with none takes the best.
  let current = lists.find((list) => (edits.list ? list.selector === edits.list.selector : list.chosen));
  if (current) show(current);
  else if (!learned && lists.length) pick((current = lists[0]));
  const choices = lists.map((list) => {
    const titles = list.records.map((record) => record.title ?? record.text).join(", ");
    const radio = h("input", { type: "radio", name: "list", checked: list === current, onchange: () => pick(list) });
    return h("label.option", {}, radio, h("b", {}, counted(list.count, "record")), h("span", {}, said(titles)));
  });
  const word = h("input", { value: shownWord, onkeydown(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    load(word.value);
  } });
  const trial = h("div.row", {}, labelled("Word to try", word), button("", () => load(word.value), "Try it"));
  const hint = lists.length
    ? "Choose the list that holds the results, and name its columns."
    : "No records have been found yet. Try a word that the site is sure to have.";
  const found = lists.length > 0 && [h("div.options", { role: "radiogroup", "aria-label": "List of results" }, choices), table];
  return section("The results", hint, [found, trial], page?.frame);
}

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
