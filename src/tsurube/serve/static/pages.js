// The pages view: attribute search over what `extract` stored.

import { call } from "./api.js";
import { factList } from "./cards.js";
import { blank, button, capital, counted, fill, h, link, problem, remember, said, setTitle, skeleton } from "./dom.js";
import { disclosure, drawFilters, filterForm, sorter } from "./refine.js";
import { findCalls } from "./takeaway.js";

const TITLES = ["title", "name"];

export function pagesView({ overview, parameters, signal: leaving }) {
  const [filter, filters, tools, code] = [h("div"), h("div.chips"), h("div.tools"), h("div.card.panel", { hidden: true })];
  const [facets, list, footer] = [h("aside", { "aria-label": "Commonest values" }), h("div.list"), h("div.more")];
  const summary = h("h2.summary", { "aria-live": "polite", tabindex: -1 });
  let running = new AbortController();
  const narrow = (condition) => {
    parameters.append("where", condition);
    find();
  };

  async function find(isNew = true, cursor = null) {
    running.abort();
    const signal = AbortSignal.any([leaving, (running = new AbortController()).signal]);
    const path = `api/find?${parameters}`;
    if (isNew) remember("pages", parameters);
    drawFilters(filters, parameters, find);
    fill(code, findCalls(path, parameters, overview.database));
    fill(footer);
    if (!cursor) fill(list, skeleton(3));
    try {
      const found = await call(cursor ? `${path}&cursor=${cursor}` : path, { signal });
      if (!cursor) drawControls(found);
      fill(list, cursor && [...list.children], found.pages.map(pageCard));
      if (!found.total) fill(list, blank("No page matches", "Remove a filter to see more."));
      fill(footer, found.next && button("", () => find(false, found.next), "Load more"));
    } catch (error) {
      if (!signal.aborted) fill(list, problem("The search failed", error.message));
    }
  }

  function drawControls({ total, commonest }) {
    summary.textContent = counted(total, "page");
    if (!filter.hasChildNodes()) {
      const columns = Object.fromEntries(Object.keys(commonest).map((name) => [name, null]));
      fill(filter, h("div.card.panel", {}, filterForm(columns, narrow)));
      fill(tools, summary, sorter(columns, parameters, find), disclosure("Code", code));
    }
    // Where no value repeats, as with titles, counts tell nothing.
    const shared = Object.entries(commonest).filter(([, values]) => values[0]?.count > 1);
    fill(facets, shared.map(([name, values]) =>
      h("section.facet", {}, h("h3", {}, said(capital(name))), values.map(facet))));
  }

  function facet({ value, count, where: condition }) {
    const isOn = parameters.has("where", condition);
    const toggle = button(".quiet", () => {
      parameters[isOn ? "delete" : "append"]("where", condition);
      find();
      summary.focus();
    }, said(value), " ", h("span.count", {}, count.toLocaleString("en")));
    toggle.ariaPressed = String(isOn);
    return toggle;
  }

  setTitle("Pages");
  find(false);
  return [h("h1", {}, "Extracted pages"), filter, h("div.faceted", {}, facets, h("div", {}, tools, code, filters, list, footer))];
}

function pageCard({ source, values, title }) {
  const named = TITLES.find((name) => values[name]?.length);
  const facts = Object.entries(values).filter(([name]) => name !== named).map(([name, texts]) => [name, texts.join(", ")]);
  const heading = h("h3", {}, link(source, "", said(named ? values[named][0] : title ?? source)));
  return h("article.card.record", {}, h("div.about", {}, heading, (named || title) && h("span.address", {}, source), factList(facts)));
}
