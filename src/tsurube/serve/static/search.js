// The search view: the form, each site's status, and the results as they arrive.

import { events, sitePath } from "./api.js";
import { card, hasFailed, statusChip, statusNote } from "./cards.js";
import { blank, button, counted, dot, fill, form, h, problem, remember, said, select, skeleton } from "./dom.js";
import { fieldControl } from "./fields.js";
import { disclosure, drawFilters, filterForm, sorter } from "./refine.js";
import { downloadCsv, searchCalls } from "./takeaway.js";

// With the form and robots.txt, this many pages fit in the burst that a site is asked without a pause.
const PAGES_AT_A_TIME = 2;
// Further fields are folded away.
const FIELDS_SHOWN = 4;

export function searchView({ overview, parameters, signal }) {
  if (!overview.sites.length) {
    const add = h("a.button.primary", { href: "#/sites", "data-first": true }, "Add your first site");
    return blank("No sites yet", "Paste the address of any site that has a search box, and search it from here.", add);
  }
  const scope = overview.sites.find((site) => site.name === parameters.get("site")) ?? overview.all;
  const results = resultsPane(overview, scope, parameters, signal);
  const box = h("input.query", {
    type: "search",
    value: parameters.get("q"),
    placeholder: "What are you looking for?",
    "aria-label": "Words to search for",
    "data-first": scope.takes_query,
  });
  const controls = scope.fields.map((field) => fieldControl(field, parameters.getAll(`field.${field.key}`)));
  const submit = () => {
    for (const name of [...parameters.keys()]) if (/^(q|field\..*)$/s.test(name)) parameters.delete(name);
    if (scope.takes_query && box.value.trim()) parameters.set("q", box.value.trim());
    scope.fields.forEach((field, place) => {
      for (const value of controls[place][1]()) parameters.append(`field.${field.key}`, value);
    });
    parameters.set("pages", PAGES_AT_A_TIME);
    if (!scope.name && overview.sites.length > 1 && !parameters.has("merge")) parameters.set("merge", true);
    results.search();
  };
  const elements = controls.map(([element]) => element);
  const folded = controls.slice(FIELDS_SHOWN);
  const more = h("details", { open: folded.some(([, read]) => read().length) },
    h("summary", {}, counted(folded.length, "more field")), h("div.fields", {}, elements.slice(FIELDS_SHOWN)));
  const searchForm = form(".card.search", submit,
    h("div.bar", {}, scope.takes_query && box, scopePicker(overview, scope, box), h("button.primary", {}, "Search")),
    elements.length > 0 && h("div.fields", {}, elements.slice(0, FIELDS_SHOWN)),
    folded.length > 0 && more);
  searchForm.role = "search";
  const tryExample = () => {
    box.value = scope.example;
    submit();
  };
  if (parameters.has("pages")) results.search(false);
  else fill(results.element, welcome(overview, scope, tryExample));
  return [h("h1.unseen", {}, "Search"), searchForm, results.element];
}

function scopePicker(overview, scope, box) {
  const names = overview.sites.map(({ name }) => [name, name]);
  const onchange = ({ target }) => {
    location.hash = `#/?${new URLSearchParams({ site: target.value, q: box.value })}`;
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

function resultsPane(overview, scope, parameters, leaving) {
  const names = scope.name ? [scope.name] : overview.sites.map((site) => site.name);
  const element = h("section", { "aria-label": "Results" });
  const statuses = h("ul.chips", { "aria-label": "Sites" });
  const [notes, filters, list, footer] = [h("div"), h("div.chips"), h("div.list"), h("div.more")];
  const [summary, code] = [h("h2.summary", { "aria-live": "polite" }), h("div.card.panel")];
  const { image, ...columns } = { title: null, ...scope.columns };
  const filter = h("div.card.panel", {}, filterForm(columns, (condition) => {
    parameters.append("where", condition);
    search();
  }));
  const merge = h("input", { type: "checkbox", onchange() {
    parameters.set("merge", merge.checked);
    search();
  } });
  let [records, running] = [[], new AbortController()];
  const csv = button("", () => downloadCsv(records), "Download CSV");
  const tools = h("div.tools", {}, summary,
    names.length > 1 && h("label.check", {}, merge, "Group offers"), sorter(columns, parameters, search),
    h("div.actions", {}, disclosure("Filter", filter), csv, disclosure("Code", code)));

  // The list stays while more is added to it, so that the page doesn't jump.
  async function search(isNew = true, keepList = false) {
    running.abort();
    const signal = AbortSignal.any([leaving, (running = new AbortController()).signal]);
    const asked = new URLSearchParams([...parameters].filter(([name]) => name !== "site"));
    const path = `${scope.name ? sitePath(scope.name) : "api"}/search?${asked}`;
    const ended = new Map();
    if (isNew) remember("", parameters);
    if (!list.isConnected) fill(element, statuses, notes, tools, filter, code, filters, list, footer);
    merge.checked = parameters.get("merge") === "true";
    drawFilters(filters, parameters, search);
    fill(code, searchCalls(path, asked, scope, overview.file));
    fill(footer);
    if (!keepList) fill(list, skeleton(3));
    [records, csv.disabled, list.ariaBusy, summary.textContent] = [[], true, "true", "Searching…"];
    drawStatuses(ended, names);
    let drafted = false;
    try {
      for await (const [name, data] of events(path, signal)) {
        if (name === "site") drawStatuses(ended.set(data.site, data), names);
        if (name !== "records" && name !== "draft") continue;
        records = drafted || name === "draft" ? data : records.concat(data);
        drafted = name === "draft";
        if (!keepList) drawRecords();
      }
      finish([...ended.values()], keepList);
    } catch (error) {
      if (signal.aborted) return;
      drawStatuses(ended, [...ended.keys()]);
      const explained = error.sites?.length && names.length > 1;
      const message = explained ? "none of the sites could be searched. The notes above say why." : error.message;
      if (!explained) fill(notes);
      summary.textContent = "";
      fill(list, problem("The search failed", message, button("", () => search(), "Try again")));
    }
    list.ariaBusy = "false";
  }

  function drawStatuses(ended, shown) {
    fill(statuses, shown.map((name) => statusChip(name, ended.get(name), overview)));
    fill(notes, shown.map((name) => ended.get(name)?.status !== "empty" && statusNote(ended.get(name))));
  }

  const drawRecords = () => fill(list, records.map((record) => card(record, overview)));

  function finish(ended, keepList) {
    const hasMore = ended.some((status) => status.stopped);
    const before = list.childElementCount;
    summary.textContent = `${counted(records.length, "result")}${hasMore ? " so far" : ""}`;
    csv.disabled = !records.length;
    if (keepList) drawRecords().children[before]?.querySelector("a")?.focus({ preventScroll: true });
    if (!records.length) fill(list, nothing(ended));
    const more = () => {
      parameters.set("pages", Number(parameters.get("pages")) + PAGES_AT_A_TIME);
      search(true, true);
      fill(footer, h("span.spinner"));
    };
    const caveat = parameters.has("sort") && h("p", {}, "The sites have more, which may sort above these.");
    fill(footer, hasMore && [button("", more, "Load more"), caveat]);
  }

  return { element, search };
}

function nothing(statuses) {
  if (statuses.some((status) => status.count)) return blank("Nothing passes the filters", "Remove one to see more.");
  const text = statuses.some(hasFailed) ? "Some sites could not be searched, and may have it." : "Try fewer words, or other ones.";
  return blank("Nothing found", text);
}
