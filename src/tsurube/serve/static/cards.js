// A record as a card, and a site's status as a chip.

import { button, capital, counted, dot, h, isWeb, link, said } from "./dom.js";

// These tell one site's offer from another's. The other fields describe the thing itself.
const OFFER = ["price", "stock", "availability", "condition", "shipping"];
const STATUSES = { empty: "nothing found", blocked: "blocked", changed: "has changed", timeout: "timed out", error: "failed" };

// What an offer's site calls the column with a role. A user may have renamed it.
export const nameOf = (role, { site }, overview) => overview.sites.find(({ name }) => name === site)?.roles[role] ?? role;

export function card(record, overview) {
  const sources = record.sources ?? [record];
  const price = (source) => source.typed[nameOf("price", source, overview)];
  const lowest = lowestPrice(sources.filter(({ sold_out }) => !sold_out).map(price));
  const apart = new Set(sources.flatMap((source) => ["title", ...OFFER].map((role) => nameOf(role, source, overview))));
  const facts = Object.entries(record.fields).filter(([name]) => !apart.has(name));
  const title = record.title || record.text.slice(0, 200);
  const about = h("div.about", {}, h("h3", {}, link(record.url, "", said(title))), factList(facts));
  const offers = sources.map((source) => offer(source, overview, !source.sold_out && amount(price(source)) === lowest));
  return h("article.card.record", {}, about, h("div.offers", {}, offers));
}

// A picture is a link, since loading it would tell its site who is looking.
export function factList(facts) {
  const value = (name, text) => (name === "image" && isWeb(text) ? link(text, "", "view") : said(text));
  const rows = facts.map(([name, text]) =>
    h("div", {}, h("dt", {}, said(capital(name))), h("dd", {}, value(name, text))),
  );
  return h("dl.facts", {}, rows);
}

function offer(source, overview, isLowest) {
  const [price, ...others] = OFFER.map((role) => source.fields[nameOf(role, source, overview)]);
  const terms = others.filter(Boolean);
  return link(
    source.url,
    isLowest ? ".offer.lowest" : ".offer",
    h("span.shop", {}, dot(overview, source.site), said(source.site)),
    price && h("strong", {}, said(price)),
    terms.length > 0 && h("small", {}, said(terms.join(" · "))),
    isLowest && h("span.badge", {}, "Lowest"),
  );
}

const amount = (price) => Number(price?.amount ?? price);

// Only among prices of one currency that are not all the same.
function lowestPrice(prices) {
  const priced = prices.filter((price) => !Number.isNaN(amount(price)));
  const currencies = new Set(priced.map((price) => price.currency));
  const amounts = new Set(priced.map(amount));
  return currencies.size === 1 && amounts.size > 1 ? Math.min(...amounts) : null;
}

export const hasFailed = (status) => !status.complete && !status.stopped;

// With no status, the site is still being searched. `toggle` leaves it out, or takes it in again.
export function statusChip(name, status, overview, toggle) {
  const chip = (spec, sign, ...rest) => h(`li.chip${spec}`, {}, sign, h("b", {}, said(name)), rest);
  const offered = (verb) => toggle && Object.assign(button(".link", toggle, verb), { ariaLabel: `${verb} ${name}` });
  if (status === "skipped") return chip("", null, "skipped", offered("Include"));
  if (!status) return chip("", h("span.spinner"), "searching…", offered("Skip"));
  if (status.stopped && !status.count && status.message) return chip(".bad", null, "no answer yet", offered("Skip"));
  const found = status.stopped ? `${status.count}+ results` : counted(status.count, "result");
  if (!hasFailed(status)) return chip("", dot(overview, name), STATUSES[status.status] ?? found);
  const text = status.count ? `${found}, incomplete` : STATUSES[status.status] ?? "incomplete";
  return chip(".bad", h("span.sign", { "aria-hidden": "true" }, "!"), text, !status.count && offered("Skip"));
}

export const statusNote = (status) =>
  status?.message &&
  h(hasFailed(status) ? "p.note.bad" : "p.note", {}, h("b", {}, said(status.site)), " ", said(capital(status.message)));
