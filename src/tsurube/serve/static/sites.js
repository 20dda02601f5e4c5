// The sites view: what is in the site file, and adding to it.

import { call, sitePath } from "./api.js";
import { factList } from "./cards.js";
import { button, dot, fill, form, h, isWeb, labelled, link, problem, said, setTitle, working } from "./dom.js";

const reviewHash = (name) => `#/sites/${encodeURIComponent(name)}`;

// The latest attempt to add a site. It goes on, and keeps its outcome, while other views are shown.
let attempt = null;

function startAdding(entered) {
  const own = (attempt = { entered, added: null, error: null });
  own.ending = call("api/sites", { method: "POST", body: entered })
    .then((added) => (own.added = added), (error) => (own.error = error));
}

export function sitesView({ overview, signal, show }) {
  const { url: typed = "", name: named = "" } = attempt?.entered ?? {};
  const url = h("input", { value: typed, required: true, inputmode: "url", placeholder: "https://library.example/", "data-first": true });
  const name = h("input", { value: named, placeholder: "optional" });
  const [add, outcome] = [h("button.primary", {}, "Add site"), h("div")];
  const submit = (more = {}) => {
    startAdding({ url: url.value, name: name.value, ...more });
    follow();
  };

  async function follow() {
    const own = attempt;
    add.disabled = true;
    fill(outcome, working("Reading its form and trying a few searches. This can take half a minute."));
    await own.ending;
    if (signal.aborted) return;
    [add.disabled, attempt] = [false, null];
    if (own.added) location.hash = `${reviewHash(own.added.site)}?added`;
    else fill(outcome, failure(own, submit));
  }

  // One that succeeded out of sight is in the list below already.
  if (attempt?.added) {
    fill(outcome, h("p.note.good", {}, said(attempt.added.site), " is added. ", h("a", { href: reviewHash(attempt.added.site) }, "Review it")));
    [url.value, name.value, attempt] = ["", "", null];
  }
  if (attempt) follow();
  const adding = h("section.card.panel", {},
    h("h2", {}, "Add a site"),
    h("p.hint", {}, "Paste the address of its home page or its search page."),
    form(".row.adding", submit, labelled("Address", url), labelled("Name", name), add), outcome);
  const cards = overview.sites.map((site) => siteCard(site, overview, show));
  setTitle("Sites");
  return [h("h1", {}, "Sites"), adding, h("div.list", {}, cards)];
}

function failure({ entered, error }, submit) {
  if (error.cause !== "terms") return problem("The site could not be added", error.message);
  const read = h("input", { type: "checkbox", onchange: () => (agree.disabled = !read.checked) });
  const agree = Object.assign(button(".primary", () => submit({ agree: true }), "Agree and add"), { disabled: true });
  const address = error.message.match(/^\S+/)[0];
  return h("div.terms", {}, h("strong", {}, "This site has terms"),
    h("blockquote", {}, said(error.message.match(/"(.*)"/s)?.[1] ?? error.message)),
    link(isWeb(address) ? address : entered.url, "", "Read them in full at the site"),
    h("label.check", {}, read, "I have read the terms, and accept them for every search of this site"), agree);
}

function siteCard(site, overview, show) {
  const failure = h("div");
  const remove = async () => {
    if (!confirm(`Remove ${site.name} from the site file?`)) return;
    await call(sitePath(site.name), { method: "DELETE" }).then(show, (error) =>
      fill(failure, problem("The site could not be removed", error.message)));
  };
  const facts = [["fields", site.fields.map((field) => field.label)], ["columns", Object.keys(site.columns)]]
    .filter(([, names]) => names.length).map(([fact, names]) => [fact, names.join(", ")]);
  const about = h("div.about", {},
    h("h3", {}, dot(overview, site.name), said(site.name)), link(site.url, ".address", site.url), factList(facts), failure);
  const review = h("a.button", { href: reviewHash(site.name), "aria-label": `Review ${site.name}` }, "Review");
  const removal = button(".quiet", remove, "Remove");
  removal.ariaLabel = `Remove ${site.name}`;
  return h("article.card.record", {}, about, h("div.actions", {}, review, removal));
}
