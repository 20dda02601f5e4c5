// The sites view: what is in the site file, and adding to it.

import { call, sitePath } from "./api.js";
import { factList } from "./cards.js";
import { button, dot, fill, form, h, labelled, link, problem, said, working } from "./dom.js";

const reviewHash = (name) => `#/sites/${encodeURIComponent(name)}`;

export function sitesView({ overview, signal, show }) {
  const url = h("input", { required: true, inputmode: "url", placeholder: "https://library.example/", "data-first": true });
  const name = h("input", { placeholder: "optional" });
  const [add, outcome] = [h("button.primary", {}, "Add site"), h("div")];
  const submit = async () => {
    add.disabled = true;
    fill(outcome, working("Reading its form and trying a few searches. This can take half a minute."));
    try {
      const added = await call("api/sites", { method: "POST", body: { url: url.value, name: name.value }, signal });
      location.hash = `${reviewHash(added.site)}?added`;
    } catch (error) {
      fill(outcome, problem("The site could not be added", error.message));
    }
    add.disabled = false;
  };
  const adding = h("section.card.panel", {},
    h("h2", {}, "Add a site"),
    h("p.hint", {}, "Paste the address of its home page or its search page."),
    form(".row.adding", submit, labelled("Address", url), labelled("Name", name), add), outcome);
  const cards = overview.sites.map((site) => siteCard(site, overview, show));
  return [h("h1", {}, "Sites"), adding, h("div.list", {}, cards)];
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
