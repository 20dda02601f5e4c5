// The search view: the form over the results.

import { collect } from "./collections.js";
import { blank, button, counted, dot, fill, form, h, problem, said, select, setTitle } from "./dom.js";
import { fieldControl } from "./fields.js";
import { PAGES_AT_A_TIME, resultsPane } from "./results.js";

// Further fields are folded away.
const FIELDS_SHOWN = 4;

export function searchView({ overview, parameters, signal }) {
  if (!overview.sites.length) {
    const add = h("a.button.primary", { href: "#/sites", "data-first": true }, "Add your first site");
    return blank("No sites yet", "Paste the address of any site that has a search box, and search it from here.", add);
  }
  const named = parameters.get("site");
  const scope = named ? overview.sites.find((site) => site.name === named) : overview.all;
  if (!scope) {
    const all = h("a.button.primary", { href: `#/?${new URLSearchParams({ q: parameters.get("q") ?? "" })}` }, "Search the other sites");
    return blank(["There is no site “", said(named), "”"], "It has been removed or renamed.", all);
  }
  const lacks = parameters.get("lacks");
  parameters.delete("lacks");
  for (const name of parameters.getAll("skip")) {
    if (!overview.sites.some((site) => site.name === name)) parameters.delete("skip", name);
  }
  const results = resultsPane(overview, scope, parameters, signal);
  const box = h("input.query", {
    type: "search",
    value: parameters.get("q"),
    placeholder: scope.query_label || "What are you looking for?",
    "aria-label": "Words to search for",
    "data-first": scope.takes_query,
  });
  const controls = scope.fields.map((field) => fieldControl(field, parameters.getAll(`field.${field.key}`)));
  const readForm = () => {
    for (const name of [...parameters.keys()]) if (/^(q|field\..*)$/s.test(name)) parameters.delete(name);
    if (scope.takes_query && box.value.trim()) parameters.set("q", box.value.trim());
    scope.fields.forEach((field, place) => {
      for (const value of controls[place][1]()) parameters.append(`field.${field.key}`, value);
    });
  };
  const entitle = () => {
    const asked = [...parameters].filter(([name]) => /^(q$|field\.)/.test(name)).map(([, value]) => value);
    setTitle(asked.join(", "), scope.name ?? "Search");
  };
  const submit = () => {
    readForm();
    entitle();
    parameters.set("pages", PAGES_AT_A_TIME);
    if (!scope.name && overview.sites.length > 1 && !parameters.has("merge")) parameters.set("merge", true);
    results.search();
  };
  const refused = h("div");
  const collectAll = () => {
    readForm();
    const sites = (scope.name ? [scope] : overview.sites).map(({ name }) => name);
    collect(sites.filter((name) => !parameters.has("skip", name)), parameters)
      .catch((error) => fill(refused, problem("It could not be collected", error.message)));
  };
  const elements = controls.map(([element]) => element);
  const folded = controls.slice(FIELDS_SHOWN);
  const more = h("details", { open: folded.some(([, read]) => read().length) },
    h("summary", {}, counted(folded.length, "more field")), h("div.fields", {}, elements.slice(FIELDS_SHOWN)));
  const searchForm = form(".card.search", submit,
    h("div.bar", {}, scope.takes_query && box, scopePicker(overview, scope, parameters, readForm), h("button.primary", {}, "Search")),
    elements.length > 0 && h("div.fields", {}, elements.slice(0, FIELDS_SHOWN)),
    folded.length > 0 && more,
    h("div.collect", {}, button(".link", collectAll, "Collect everything"), " that matches, as a spreadsheet"), refused);
  searchForm.role = "search";
  const tryExample = () => {
    box.value = scope.example;
    submit();
  };
  if (parameters.has("pages")) results.search(false);
  else fill(results.element, lacks && h("p.note", {}, "This form has no field for ", said(lacks), "."), welcome(overview, scope, tryExample));
  entitle();
  return [h("h1.unseen", {}, "Search"), searchForm, results.element];
}

// Another choice of sites gets the same search, with the fields that its form has too.
function scopePicker(overview, scope, parameters, readForm) {
  const names = overview.sites.map(({ name }) => [name, name]);
  const onchange = ({ target }) => {
    readForm();
    const chosen = overview.sites.find((site) => site.name === target.value) ?? overview.all;
    const keys = new Set(chosen.fields.map((field) => `field.${field.key}`));
    const columns = { title: null, ...chosen.columns };
    const fits = ([name, value]) => name === "q" || keys.has(name)
      || (name === "sort" && value.replace(/^-/, "") in columns)
      || (name === "where" && value.match(/^[^!~=<>]*/)[0] in columns);
    const carried = new URLSearchParams([["site", target.value], ...[...parameters].filter(fits)]);
    const lost = [...parameters.keys()].filter((name) => name.startsWith("field.") && !keys.has(name));
    // Without one of its conditions it would be another search, so that is left to the reader.
    if (lost.length) carried.set("lacks", [...new Set(lost)].map((name) => name.slice("field.".length)).join(", "));
    else if (parameters.has("pages")) carried.set("pages", PAGES_AT_A_TIME);
    if (!chosen.name) carried.set("merge", true);
    location.hash = `#/?${carried}`;
  };
  const attributes = { onchange, "aria-label": "Sites to search" };
  return names.length > 1 && select([["", `All ${names.length} sites`], ...names], scope.name, attributes);
}

function welcome(overview, scope, tryExample) {
  const sites = scope.name ? [scope] : overview.sites;
  const chips = sites.map(({ name }) => h("li.chip", {}, dot(overview, name), h("b", {}, said(name))));
  const [heading, text] = sites.length > 1
    ? [`One search, ${sites.length} sites`, "Results come in as each site answers, with their offers side by side."]
    : ["Ready to search", "Results come back as records that you can sort, filter and download."];
  const example = scope.takes_query && scope.example && button("", tryExample, "Try “", said(scope.example), "”");
  return blank(heading, text, h("ul.chips", {}, chips), example);
}
