// The collections view: harvests that run in the server, their spreadsheets, and what has changed.

import { call, download } from "./api.js";
import { factList } from "./cards.js";
import { blank, button, capital, counted, dot, fill, h, link, problem, said, setTitle } from "./dom.js";

const POLL_MILLISECONDS = 700;
const CHANGES = ["new", "changed", "gone"];
const path = (id, rest = "") => `api/collections/${id}${rest}`;
const start = (wanted) => call("api/collections", { method: "POST", body: wanted });
const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

// Starts a collection of the search on screen at each of these sites, and shows them.
export async function collect(sites, parameters) {
  const fields = [...parameters].filter(([name]) => name.startsWith("field."))
    .map(([name, value]) => [name.slice("field.".length), value]);
  for (const site of sites) await start({ site, query: parameters.get("q"), fields, where: parameters.getAll("where") });
  location.hash = "#/collections";
}

export function collectionsView({ overview, signal }) {
  const [list, failure, cards] = [h("div.list"), h("div"), new Map()];
  let timer;
  const attempt = (work) => () => work().then(refresh, (error) => fill(failure, problem("That did not work", error.message)));

  async function refresh() {
    clearTimeout(timer);
    let collections = null;
    try {
      ({ collections } = await call("api/collections", { signal }));
      fill(failure);
    } catch (error) {
      if (signal.aborted) return;
      fill(failure, problem("The collections could not be read", error.message));
    }
    if (collections) draw(collections);
    if (!collections || collections.some(({ state }) => state === "running")) timer = setTimeout(refresh, POLL_MILLISECONDS);
  }

  // A card is drawn again only when its state changes, so that its buttons keep the focus.
  function draw(collections) {
    for (const one of collections) {
      const stage = `${one.state} ${one.started}`;
      if (cards.get(one.id)?.stage !== stage) cards.set(one.id, { stage, ...card(one, overview, attempt) });
      cards.get(one.id).update(one);
    }
    const elements = collections.map(({ id }) => cards.get(id).element);
    const empty = "Search a site, and press “Collect everything” to get all of its records as a spreadsheet.";
    if (!elements.length) fill(list, blank("Nothing is collected yet", empty));
    else if (elements.length !== list.childElementCount || elements.some((element, place) => element !== list.children[place])) fill(list, elements);
  }

  setTitle("Collections");
  refresh();
  return [h("h1", {}, "Collections"), failure, list];
}

function card(one, overview, attempt) {
  const { id, wanted, state } = one;
  const [bar, figures, changes] = [h("progress", { "aria-label": "Records collected" }), h("p.hint", { role: "status" }), h("div")];
  const asked = [wanted.query, ...wanted.fields.map(([name, value]) => `${capital(name)}: ${value}`), ...wanted.where];
  const save = (query) => attempt(() => download(path(id, `/xlsx${query}`), `${wanted.site}.xlsx`));
  const remove = async () => confirm("Remove this collection and its spreadsheet?") && call(path(id), { method: "DELETE" });
  const actions = state === "running"
    ? button("", attempt(() => call(path(id, "/stop"), { method: "POST" })), "Stop")
    : [
      (one.count > 0 || state === "complete") && button(".primary", save(""), "Download xlsx"),
      one.whole && state !== "complete" && button("", save("?whole=true"), `Download that of ${when(one.whole)}`),
      button("", attempt(() => start(wanted)), state === "stopped" ? "Go on" : "Collect again"),
      button(".quiet", attempt(remove), "Remove"),
    ];
  const update = ({ count, expected, requests, budget }) => {
    if (expected) Object.assign(bar, { max: Math.max(expected, count), value: count });
    const records = counted(count, "record");
    figures.textContent = {
      running: `${records}${expected ? ` of about ${expected.toLocaleString("en")}` : " so far"} · ${requests} of at most ${counted(budget, "request")}`,
      complete: `All ${records} · ${when(one.started)}`,
      incomplete: `${records}, which may not be all · ${when(one.started)}`,
      stopped: `Stopped at ${records} · ${when(one.started)}`,
      failed: `Failed · ${when(one.started)}`,
    }[state];
  };
  if (state !== "running" && one.compared) fill(changes, changeList(one));
  const heading = h("h3", {}, dot(overview, wanted.site), said(wanted.site), " · ", said(asked.filter(Boolean).join(", ") || "everything"));
  const note = one.message && h(state === "complete" ? "p.note" : "p.note.bad", {}, said(capital(one.message)));
  const top = h("div.record", {}, h("div.about", {}, heading, state === "running" && bar, figures), h("div.actions", {}, actions));
  return { element: h("article.card.collection", {}, top, note, changes), update };
}

function changeList({ id, since, changes }) {
  if (!since) return h("p.hint", {}, "Collect it again another day to see what has changed.");
  const counts = CHANGES.filter((kind) => changes[kind]).map((kind) => `${changes[kind].toLocaleString("en")} ${kind}`);
  if (!counts.length) return h("p.hint", {}, `Nothing has changed since ${when(since)}.`);
  const [rows, footer] = [h("ul.changes"), h("div")];
  async function load(cursor = "") {
    try {
      const { records, next } = await call(path(id, `/changes?cursor=${cursor}`));
      rows.append(...records.map(changeRow));
      fill(footer, next && button(".small", () => load(next), "Show more"));
    } catch (error) {
      fill(footer, problem("The changes could not be read", error.message));
    }
  }
  load();
  return h("details", { open: true }, h("summary", {}, `${counts.join(", ")} since ${when(since)}`), rows, footer);
}

function changeRow({ change, title, text, url, fields, before }) {
  const moves = Object.entries(before).map(([name, old]) => [name, `${old ?? "–"} → ${fields[name] ?? "–"}`]);
  return h("li", {}, h(`span.tag.${change}`, {}, capital(change)), link(url, "", said(title ?? text.slice(0, 200))), factList(moves));
}
