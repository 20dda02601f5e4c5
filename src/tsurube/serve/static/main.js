// Shows the view that the address names.

import { call, token } from "./api.js";
import { collectionsView } from "./collections.js";
import { blank, button, fill, form, h, labelled, problem, setTitle } from "./dom.js";
import { pagesView } from "./pages.js";
import { reviewView } from "./review.js";
import { searchView } from "./search.js";
import { sitesView } from "./sites.js";

const main = document.querySelector("main");
let leaving = new AbortController();

async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const [path, ...query] = location.hash.slice(2).split("?");
  const [view, site] = path.split("/");
  let content;
  try {
    const overview = await call("api/sites", { signal });
    const context = { overview, signal, parameters: new URLSearchParams(query.join("?")), show };
    document.querySelector("[data-view=pages]").hidden = !overview.database;
    document.querySelector("#api").hidden = Boolean(token.get());
    setTitle();
    if (view === "sites") content = site ? reviewView(context, decodeURIComponent(site)) : sitesView(context);
    else if (view === "collections") content = collectionsView(context);
    else content = view === "pages" ? pagesView(context) : searchView(context);
  } catch (error) {
    if (signal.aborted) return;
    const retry = button("", show, "Try again");
    content = error.status === 401 ? tokenView() : problem("Something is wrong", error.message, retry);
  }
  for (const tab of document.querySelectorAll("[data-view]")) {
    tab.ariaCurrent = tab.dataset.view === view ? "page" : null;
  }
  fill(main, content);
  (main.querySelector("[data-first]") ?? main).focus({ preventScroll: true });
}

function tokenView() {
  const input = h("input", { type: "password", autocomplete: "current-password", required: true, pattern: "\\s*[!-~]+\\s*", "data-first": true });
  const enter = () => {
    token.set(input.value.trim());
    show();
  };
  const text = token.get() ? "That was not it. Try again." : "Whoever started it chose one.";
  const entry = form(".row", enter, labelled("Token", input), h("button.primary", {}, "Continue"));
  return blank("This server needs its token", text, entry);
}

addEventListener("hashchange", show);
show();
