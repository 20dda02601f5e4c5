// Elements are built from text alone, so nothing that a site wrote is ever read as markup.

export function h(spec, attributes = {}, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  const nodes = new DocumentFragment();
  for (const child of children.flat(Infinity)) if (child) nodes.append(child);
  element.replaceChildren(nodes);
  return element;
}

// A site's own words: kept apart from ours for direction, and drawn with Japanese glyphs if Japanese.
export const said = (text) => h("bdi", { lang: /[ぁ-ヿ]/.test(text) ? "ja" : null }, text);

export const isWeb = (url) => /^https?:\/\//i.test(url ?? "");

export function link(url, spec, ...children) {
  if (!isWeb(url)) return h(`span${spec}`, {}, children);
  return h(`a${spec}`, { href: url, target: "_blank", rel: "noopener noreferrer" }, children);
}

export const button = (spec, onclick, ...children) =>
  h(`button${spec}`, { type: "button", onclick }, children);

export const labelled = (label, control) => h("label.field", {}, h("span", {}, label), control);

export function select(options, chosen, attributes = {}) {
  const items = options.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("select", attributes, items);
}

export function form(spec, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h(`form${spec}`, { onsubmit }, children);
}

const INITIALS = /^(isbn|issn|doi|jan|ean|sku|url|id)$/;

// A first word that is an address stays as it is.
export const capital = (text) =>
  text.replace(INITIALS.test(text) ? INITIALS : /^\p{Ll}(?!\S*[.:]\S)/u, (start) => start.toUpperCase());

export const counted = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const problem = (heading, message, ...more) =>
  h("div.problem", { role: "alert" }, h("strong", {}, heading), h("p", {}, capital(message)), more);

export const blank = (heading, text, ...more) =>
  h("div.blank", {}, h("h2", {}, heading), h("p", {}, text), more);

export const skeleton = (count) =>
  Array.from({ length: count }, () => h("div.card.skeleton", { "aria-hidden": "true" }));

export const working = (text) => h("p.working", { role: "status" }, h("span.spinner"), text);

// Each site keeps one colour wherever it appears.
export const dot = (overview, name) =>
  h(`span.dot.hue${Math.max(overview.sites.findIndex((site) => site.name === name), 0) % 6}`);

// Puts a view's state in the address, so that Back, reloading and bookmarks work.
export function remember(view, parameters, step = "pushState") {
  const hash = `#/${view}?${parameters}`;
  if (location.hash !== hash) history[step](null, "", hash);
}

export function saveFile(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export const setTitle = (...parts) => (document.title = [...parts.filter(Boolean), "tsurube"].join(" · "));
