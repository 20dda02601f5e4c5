// Runs before a page's own scripts, and keeps count of the work that they leave pending.
// settle.py has the rule; PATIENCE, SHORT_TIMER, LONG_PATIENCE (in ms) and BUSY_WORDS come from it.

const now = performance.now.bind(performance);
const later = setTimeout.bind(window);
const whenIdle = requestIdleCallback.bind(window);
// Longer than a frame, so that work which no hook sees has a turn.
const QUIET = 20;
// A list may be cleared and filled again this often in one step. A slide show does it for ever.
const MAX_SHRINKS = 3;

const pending = new Map(); // By kind and id: when the work began, and how long it will take.
const roots = [document];
const alerts = [];
let requests = 0, started = 0, changed = 0, progress = 0;
let size = 0, largest = 0, shrinks = 0, measured = true, reacted = true, opened = null;

const observer = new MutationObserver(() => {
  changed = now();
  measured = false;
});
const observe = (root) =>
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
observe(document);

function hook(owner, name, around) {
  owner[name] = new Proxy(owner[name], {
    apply: (original, self, given) => around((...used) => original.apply(self, used), given, self),
  });
}

for (const [kind, start, stop] of [
  ["timer", "setTimeout", "clearTimeout"],
  ["timer", "setInterval", "clearInterval"],
  ["frame", "requestAnimationFrame", "cancelAnimationFrame"],
  ["idle", "requestIdleCallback", "cancelIdleCallback"],
]) {
  hook(window, start, (call, [work, ...rest]) => {
    const length = (kind === "timer" && Number(rest[0])) || 0;
    const id = call(function (...given) {
      if (start === "setInterval") pending.set(kind + id, { begun: now(), length });
      else pending.delete(kind + id);
      return typeof work === "function" ? work.apply(this, given) : (0, eval)(String(work));
    }, ...rest);
    pending.set(kind + id, { begun: now(), length });
    return id;
  });
  hook(window, stop, (call, [id]) => (pending.delete(kind + id), call(id)));
}

function counted(call, given) {
  const promise = call(...given);
  requests++;
  return promise.finally(() => requests--);
}
hook(window, "fetch", counted);
for (const read of ["text", "json", "arrayBuffer", "blob"]) hook(Response.prototype, read, counted);
hook(XMLHttpRequest.prototype, "send", (call, given, request) => {
  call(...given);
  if (request.readyState === XMLHttpRequest.DONE) return;
  requests++;
  request.addEventListener("loadend", () => requests--, { once: true });
});
hook(Element.prototype, "attachShadow", (call, given) => {
  const root = call(...given);
  roots.push(root);
  observe(root);
  return root;
});
window.navigation?.addEventListener("navigate", (event) => {
  // Until the request reaches the relay, nothing else shows that the page is leaving.
  if (event.destination.sameDocument) return;
  pending.set("leaving", { begun: now(), length: 0 });
  later(() => pending.delete("leaving"), PATIENCE);
});
window.open = (url) => ((opened = URL.parse(url, document.baseURI)?.href ?? null), null);
window.alert = (message) => void alerts.push(String(message));

function measure() {
  if (measured) return;
  measured = true;
  const before = size;
  size = 0;
  for (const root of roots) {
    const top = root.documentElement ?? root;
    size += top.querySelectorAll("*").length + (top.textContent ?? "").length;
  }
  reacted ||= size !== before;
  if (size > largest) progress = now();
  if (size > largest || (size < before && shrinks++ < MAX_SHRINKS)) largest = size;
}

function saysBusy() {
  const shown = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const signs = "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), [class*=spinner i]";
  for (const sign of document.querySelectorAll(signs)) if (shown(sign)) return true;
  const texts = document.createTreeWalker(document.body ?? document, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { data, parentElement } = texts.currentNode;
    const [, said, dots] = /^(.{2,40}?)\s*(\.{2,}|…+|。*)$/.exec(data.trim().toLowerCase()) ?? [];
    const busy = said && BUSY_WORDS.some((word) => (dots ? said.startsWith(word) : said === word));
    if (busy && shown(parentElement)) return true;
  }
  return false;
}

function isWorking(since, patience, longest) {
  if (pending.has("leaving")) return true;
  for (const { begun, length } of pending.values()) {
    const isOurs = begun >= started || length <= SHORT_TIMER;
    if (isOurs && length <= longest && begun < since + patience) return true;
  }
  if (now() > since + patience) return false;
  if (document.readyState !== "complete" || now() - changed < QUIET) return true;
  // Visibility changes only as a transition ends.
  return document.getAnimations().some((animation) => animation.transitionProperty === "visibility");
}

// Begin a step. If `expecting`, a page that hasn't reacted yet is given longer.
function begin(expecting) {
  measure();
  started = changed = progress = now();
  [largest, shrinks, reacted, opened] = [size, 0, !expecting, null];
  alerts.length = 0;
}

async function pulse(sinceNetwork) {
  const network = now() - sinceNetwork;
  await new Promise((done) => later(done, QUIET));
  // A framework that renders in slices never lets the thread go idle.
  const { didTimeout } = await new Promise((done) => whenIdle(done, { timeout: 5 * QUIET }));
  measure();
  const since = Math.max(progress, network);
  let working = isWorking(since, PATIENCE, reacted ? SHORT_TIMER : LONG_PATIENCE);
  working ||= didTimeout && now() < since + PATIENCE;
  const busy = !working && (pending.size > 0 || requests > 0) && saysBusy();
  working ||= busy && isWorking(since, LONG_PATIENCE, LONG_PATIENCE);
  return { working, since_progress: (now() - since) / 1000, requests, busy };
}
