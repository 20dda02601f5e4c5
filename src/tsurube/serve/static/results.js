// The results of a search: each site's status, the records as they arrive, and the tools over them.

import { events, sitePath } from "./api.js";
import { card, hasFailed, statusChip, statusNote } from "./cards.js";
import { blank, button, counted, fill, h, problem, remember, skeleton } from "./dom.js";
import { disclosure, drawFilters, filterForm, sorter } from "./refine.js";
import { downloadCsv, searchCalls } from "./takeaway.js";

// With the form and robots.txt, this many pages fit in the burst that a site is asked without a pause.
export const PAGES_AT_A_TIME = 2;
const SHAPING = ["where", "sort", "merge"];

export function resultsPane(overview, scope, parameters, leaving) {
  const names = scope.name ? [scope.name] : overview.sites.map((site) => site.name);
  const endpoint = `${scope.name ? sitePath(scope.name) : "api"}/search`;
  const element = h("section", { "aria-label": "Results" });
  const statuses = h("ul.chips", { "aria-label": "Sites" });
  const [notes, filters, list, footer] = [h("div"), h("div.chips"), h("div.list"), h("div.more")];
  const [summary, code] = [h("h2.summary", { "aria-live": "polite" }), h("div.card.panel")];
  const { image, ...columns } = { [scope.roles.title ?? "title"]: null, ...scope.columns };
  const filter = h("div.card.panel", {}, filterForm(columns, (condition) => {
    parameters.append("where", condition);
    reshape();
  }));
  const merge = h("input", { type: "checkbox", onchange() {
    parameters.set("merge", merge.checked);
    reshape();
  } });
  // `ended` has the status of each site that has one, and `cursors` the last answer's ways on.
  let [records, ended, cursors, running] = [[], new Map(), null, new AbortController()];
  const csv = button("", () => downloadCsv(records, overview), "Download CSV");
  const tools = h("div.tools", {}, summary,
    names.length > 1 && h("label.check", {}, merge, "Group offers"), sorter(columns, parameters, reshape),
    h("div.actions", {}, disclosure("Filter", filter), csv, disclosure("Code", code)));
  const asked = (wanted = (name) => name !== "site") =>
    new URLSearchParams([...parameters].filter(([name]) => wanted(name)));

  async function search(isNew = true) {
    if (isNew) remember("", parameters);
    if (!list.isConnected) fill(element, statuses, notes, tools, filter, code, filters, list, footer);
    [records, ended, cursors] = [[], new Map(), null];
    fill(list, skeleton(3));
    try {
      await read(asked(), (arrived) => arrived);
    } catch (error) {
      const explained = error.sites?.length && names.length > 1;
      const message = explained ? "none of the sites could be searched. The notes above say why." : error.message;
      drawStatuses([...ended.keys()]);
      if (!explained) fill(notes);
      summary.textContent = "";
      const failure = problem("The search failed", message, button("", () => search(), "Try again"));
      fill(records.length ? footer : list, failure);
    }
  }

  // Another sort or filter works on the pages that have been read, so no site is waited for.
  async function reshape() {
    if (!cursors) return search();
    remember("", parameters);
    const shaping = asked((name) => SHAPING.includes(name));
    shaping.set("cursor", cursors.again);
    await read(shaping, (arrived) => arrived).catch((error) =>
      error.status === 410 ? search() : fill(footer, problem("The list is as it was", error.message)));
  }

  // The list stays while more is added to it, whatever happens.
  async function loadMore() {
    const [before, { next, wider }] = [records, cursors];
    const isSorted = parameters.has("sort");
    const joined = wider
      ? (arrived) => (isSorted ? arrived : inOldOrder(arrived, before))
      : (arrived) => before.concat(arrived);
    try {
      const more = new URLSearchParams({ cursor: wider ?? next, pages: PAGES_AT_A_TIME });
      if (!(await read(more, joined, { drafts: false }))) return;
      // The address then brings as much when it is opened again.
      parameters.set("pages", Number(parameters.get("pages")) + PAGES_AT_A_TIME);
      remember("", parameters, "replaceState");
      drawTools();
      if (!isSorted) list.children[before.length]?.querySelector("a")?.focus({ preventScroll: true });
    } catch (error) {
      show(before, true);
      fill(footer, problem("No more could be loaded", error.message, button("", loadMore, "Try again")));
    }
  }

  // Shows an answer as it streams in. False if another took its place. `joined` makes the list of it.
  async function read(query, joined, { drafts = true } = {}) {
    running.abort();
    const signal = AbortSignal.any([leaving, (running = new AbortController()).signal]);
    let [arrived, drafted] = [[], false];
    drawTools();
    fill(footer, records.length > 0 && h("span.spinner"));
    [list.ariaBusy, csv.disabled] = ["true", !records.length];
    if (!records.length) summary.textContent = "Searching…";
    try {
      for await (const [name, data] of events(`${endpoint}?${query}`, signal)) {
        if (name === "site") noteStatus(data);
        if (name === "done") cursors = data;
        if (name !== "records" && !(name === "draft" && drafts)) continue;
        arrived = drafted || name === "draft" ? data : arrived.concat(data);
        drafted = name === "draft";
        show(joined(arrived), true);
      }
    } catch (error) {
      if (signal.aborted) return false;
      throw error;
    } finally {
      if (!signal.aborted) list.ariaBusy = "false";
    }
    show(joined(arrived), Boolean(cursors.next ?? cursors.wider));
    finish();
    return true;
  }

  // A site that ended early in another answer said why only then.
  function noteStatus(status) {
    if (!(ended.has(status.site) && status.message?.includes("an earlier answer"))) ended.set(status.site, status);
    drawStatuses(names);
  }

  function show(shown, mayGrow) {
    const kept = records.length <= shown.length && records.every((record, place) => record === shown[place]);
    const from = kept && records.length ? records.length : 0;
    fill(list, from > 0 && [...list.children], shown.slice(from).map((record) => card(record, overview)));
    records = shown;
    summary.textContent = `${counted(records.length, "result")}${mayGrow ? " so far" : ""}`;
    csv.disabled = !records.length;
  }

  function drawTools() {
    merge.checked = parameters.get("merge") === "true";
    drawFilters(filters, parameters, reshape);
    fill(code, searchCalls(endpoint, asked(), scope, overview));
    drawStatuses(names);
  }

  function drawStatuses(shown) {
    const skipped = parameters.getAll("skip");
    const toggle = (name) => () => {
      parameters[skipped.includes(name) ? "delete" : "append"]("skip", name);
      search();
    };
    const maySkip = skipped.length < names.length - 1;
    fill(statuses, shown.map((name) => {
      const isSkipped = skipped.includes(name);
      return statusChip(name, isSkipped ? "skipped" : ended.get(name), overview, (isSkipped || maySkip) && toggle(name));
    }));
    fill(notes, shown.map((name) => ended.get(name)?.status !== "empty" && statusNote(ended.get(name))));
  }

  function finish() {
    if (!records.length) fill(list, nothing([...ended.values()]));
    const caveat = parameters.has("sort") && h("p", {}, "The sites have more, which may sort above these.");
    fill(footer, (cursors.next ?? cursors.wider) && [button("", loadMore, "Load more"), caveat]);
  }

  return { element, search };
}

// A grouped list is made anew from more pages. What the reader has seen keeps its place.
function inOldOrder(records, old) {
  const offers = (record) => (record.sources ?? [record]).map(({ site, url, fields }) => JSON.stringify([site, url, fields]));
  const places = new Map(old.flatMap((record, place) => offers(record).map((offer) => [offer, place])));
  const placeOf = (record) => Math.min(old.length, ...offers(record).map((offer) => places.get(offer) ?? old.length));
  return records.map((record) => [placeOf(record), record]).sort(([a], [b]) => a - b).map(([, record]) => record);
}

function nothing(statuses) {
  if (statuses.some((status) => status.count)) return blank("Nothing passes the filters", "Remove one to see more.");
  const text = statuses.some(hasFailed) ? "Some sites could not be searched, and may have it." : "Try fewer words, or other ones.";
  return blank("Nothing found", text);
}
