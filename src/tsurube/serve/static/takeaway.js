// The search on screen, to take elsewhere: as CSV, or as a call to copy.

import { token } from "./api.js";
import { nameOf } from "./cards.js";
import { button, h, saveFile } from "./dom.js";
import { FORMULA } from "./formula.js"; // The server writes this module.

// A line for each offer. The mark at the start makes Excel read it as UTF-8.
export function downloadCsv(records, overview) {
  const offers = records.flatMap((record) => (record.sources ?? [record]).map((source) => [record, source]));
  const others = (offer) => Object.keys(offer.fields).filter((name) => name !== nameOf("title", offer, overview));
  const names = [...new Set(offers.flatMap(([, offer]) => others(offer)))];
  const heading = (name) => (["site", "title", "url"].includes(name) ? `${name} (field)` : name);
  const lines = offers.map(([record, offer]) => {
    const fields = new Map(Object.entries(offer.fields));
    const title = fields.get(nameOf("title", offer, overview)) ?? record.title ?? record.text;
    return [offer.site, title, ...names.map((name) => fields.get(name)), offer.url];
  });
  const rows = [["site", "title", ...names.map(heading), "url"], ...lines];
  const text = rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("");
  saveFile(new Blob(["\ufeff", text], { type: "text/csv" }), "results.csv");
}

// A spreadsheet must show a site's text, not run it as a formula.
function cell(value) {
  const text = value ?? "";
  return `"${FORMULA.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

const shell = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
const python = JSON.stringify;

function curl(path) {
  const authorization = token.get() ? '-H "Authorization: Bearer $TSURUBE_TOKEN" ' : "";
  return `curl ${authorization}${shell(new URL(path, location.href).href)}`;
}

// Words go last, after `--` if one could be taken for an option.
function command(name, options, words) {
  const last = words.some((word) => word.startsWith("-")) ? [...options, "--", ...words] : [...words, ...options];
  return ["tsurube", name, ...last].map(shell).join(" ");
}

function pythonCall(name, positional, keywords, use) {
  const named = Object.entries(keywords).filter(([, value]) => value).map(([key, value]) => `${key}=${value}`);
  return `import tsurube\n\nfor found in tsurube.${name}(${[...positional.map((word) => python(word)), ...named].join(", ")}):\n    print(${use})`;
}

// The server's own fetching options, as flags and as keywords.
function fetching({ settings, forbids_browser }) {
  const { delay, timeout, ignore_robots, allow_hosts = [], browser, agree, encoding } = settings;
  const numbers = Object.entries({ delay, timeout }).filter(([, value]) => value != null);
  const switches = Object.entries({ ignore_robots, browser, agree }).filter(([, on]) => on).map(([name]) => name);
  const flags = [
    ...numbers.flatMap(([name, value]) => [`--${name}`, String(value)]),
    ...switches.map((name) => `--${name.replace("_", "-")}`),
    ...allow_hosts.flatMap((host) => ["--allow-host", host]),
    ...(encoding ? ["--encoding", encoding] : []),
    ...(forbids_browser ? ["--no-browser"] : []),
  ];
  const keywords = Object.fromEntries([
    ...numbers.map(([name, value]) => [name, String(value)]),
    ...switches.map((name) => [name, "True"]),
    ["encoding", encoding && python(encoding)],
    ["allow_hosts", allow_hosts.length && python(allow_hosts)],
    ...(forbids_browser ? [["browser", "False"]] : []),
  ]);
  return [flags, keywords];
}

export function searchCalls(endpoint, parameters, scope, overview) {
  const [sort, query, where] = [parameters.get("sort"), parameters.get("q"), parameters.getAll("where")];
  const merge = parameters.get("merge") === "true";
  const fields = [...parameters]
    .filter(([name]) => name.startsWith("field."))
    .map(([name, value]) => [name.slice("field.".length), value]);
  const skipped = parameters.getAll("skip");
  const others = overview.sites.map((site) => site.name).filter((name) => !skipped.includes(name));
  const sites = scope.name ? [scope.name] : skipped.length ? others : [];
  const [flags, settings] = fetching(overview);
  const words = [overview.file, ...(query ? [query] : [])];
  const options = [
    ...sites.map((name) => `--site=${name}`),
    ...fields.flatMap(([name, value]) => ["--field", `${name}=${value}`]),
    ...where.flatMap((condition) => ["--where", condition]),
    ...(sort ? [`--sort=${sort}`] : []),
    ...(merge ? ["--merge"] : sort ? [] : ["--all"]),
    ...flags,
  ];
  const pairs = fields.map(([name, value]) => `(${python(name)}, ${python(value)})`);
  const keywords = {
    sites: sites.length && python(sites),
    fields: pairs.length && `[${pairs.join(", ")}]`,
    where: where.length && python(where),
    sort: sort && python(sort),
    merge: merge && "True",
    pages: parameters.get("pages") && Number(parameters.get("pages")),
    ...settings,
  };
  const code = pythonCall("search", words, keywords, "found.title, found.url, found.fields");
  const path = `${endpoint}?${parameters}`;
  return calls({
    curl: curl(path),
    "Command line": command("search", options, words),
    Python: code,
    "Atom feed": new URL(`${path}&format=atom`, location.href).href,
  });
}

export function findCalls(path, parameters, database) {
  const [sort, where] = [parameters.get("sort"), parameters.getAll("where")];
  const code = pythonCall("find", [database, where], { sort: sort && python(sort) }, "found.source, found.values");
  const line = command("find", sort ? [`--sort=${sort}`] : [], [database, ...where]);
  return calls({ curl: curl(path), "Command line": line, Python: code });
}

function calls(texts) {
  return Object.entries(texts).map(([name, text]) => {
    const code = h("code", {}, text);
    const copy = button(".small", async () => {
      // Browsers keep the clipboard from pages that came over plain HTTP.
      getSelection().selectAllChildren(code);
      const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
      copy.textContent = copied ? "Copied" : "Now press Ctrl-C";
      setTimeout(() => (copy.textContent = "Copy"), 2000);
    }, "Copy");
    return h("section.call", { "aria-label": name }, h("header", {}, h("h3", {}, name), copy), h("pre", {}, code));
  });
}
