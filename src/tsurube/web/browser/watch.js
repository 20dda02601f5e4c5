// Runs before a page's own scripts, and keeps count of the work that they leave pending.
// settle.py has the rule; PATIENCE, SHORT_TIMER, LONG_PATIENCE (in ms) and BUSY_WORDS come from it.

let wound = 0; // How far the page's clock has been wound on.
const realNow = performance.now.bind(performance);
const now = () => realNow() + wound;
const later = setTimeout.bind(window);
const whenIdle = requestIdleCallback.bind(window);
// Longer than a frame, so that work which no hook sees has a turn.
const QUIET = 20;
// A list may be cleared and filled again this often in one step. A slide show does it for ever.
const MAX_SHRINKS = 3;
// A log that has grown this often by the same line, but for its digits, is not listing results.
const MAX_REPEATS = 25;
// "Searching." that becomes "Searching.." has not grown.
const FILLER = /[\s.…・]+/g;

const pending = new Map(); // By kind and id: when the work began, and how long it will take.
const roots = [document];
const alerts = [];
const [fired, added, seen] = [new Set(), new Set(), new Set()];
let typed = [], repeats = 0;
let requests = 0, started = 0, changed = 0, progress = 0;
let answered = 0, sent = 0, sentBeforeWinding = null;
let size = 0, largest = 0, shrinks = 0, measured = true, reacted = true, opened = null;

const observer = new MutationObserver((changes) => {
  for (const { addedNodes } of changes) for (const node of addedNodes) added.add(node);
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
  const [cancel, recurs] = [window[stop].bind(window), start === "setInterval"];
  hook(window, start, (call, [work, ...more]) => {
    const job = { begun: now(), length: (kind === "timer" && Number(more[0])) || 0 };
    const run = (...given) => {
      if (recurs) job.begun = now();
      else pending.delete(kind + id);
      // A debounce that ends may start further timers, however long it took itself.
      if (job.length > QUIET && !fired.has(String(work))) progress = now();
      if (job.length > QUIET) fired.add(String(work));
      return typeof work === "function" ? work.apply(window, given) : (0, eval)(String(work));
    };
    const id = call(run, ...more);
    if (kind === "timer") job.runEarly = () => (recurs || cancel(id), run(...more.slice(1)));
    pending.set(kind + id, job);
    return id;
  });
  hook(window, stop, (call, [id]) => (pending.delete(kind + id), call(id)));
}
// Debouncing code looks at the clock to see whether its time has really come.
hook(Date, "now", (call) => call() + Math.ceil(wound));
hook(Performance.prototype, "now", now);
window.Date = new Proxy(Date, {
  construct: (Real, given, kind) => Reflect.construct(Real, given.length ? given : [Real.now()], kind),
});

function counted(call, given) {
  const promise = call(...given);
  requests++, sent++;
  return promise.finally(() => requests--);
}
hook(window, "fetch", counted);
for (const read of ["text", "json", "arrayBuffer", "blob"]) hook(Response.prototype, read, counted);
hook(XMLHttpRequest.prototype, "send", (call, given, request) => {
  call(...given);
  if (request.readyState === XMLHttpRequest.DONE) return;
  requests++, sent++;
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

function isNews(node) {
  const shown = (node.textContent ?? "").slice(0, 500).toLowerCase();
  const link = node.matches?.("a") ? node : node.querySelector?.("a");
  const gist = shown.replace(/\d/g, "") + (link?.getAttribute("href") ?? "");
  return seen.size < seen.add(gist).size || typed.some((word) => shown.includes(word));
}

function measure() {
  if (measured) return;
  measured = true;
  const before = size;
  size = 0;
  for (const root of roots) {
    const top = root.documentElement ?? root;
    size += top.querySelectorAll("*").length + (top.textContent ?? "").replace(FILLER, "").length;
  }
  reacted ||= size !== before;
  const news = [...added].filter(isNews).length;
  added.clear();
  if (size > largest) repeats = news ? 0 : repeats + 1;
  if (size > largest && repeats < MAX_REPEATS) progress = now();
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

function awaitedJobs(patience, longest) {
  return [...pending.values()].filter(({ begun, length }) => {
    const isOurs = begun >= started || length <= SHORT_TIMER;
    return isOurs && length <= longest && begun < progress + patience;
  });
}
const usualJobs = () => awaitedJobs(PATIENCE, reacted ? SHORT_TIMER : LONG_PATIENCE);

function isChanging(patience) {
  if (now() > progress + patience) return false;
  if (document.readyState !== "complete" || now() - changed < QUIET) return true;
  // Visibility changes only as a transition ends.
  return document.getAnimations().some((animation) => animation.transitionProperty === "visibility");
}

// While nothing but timers is awaited, run them at once and in order, and move the clock to match.
// This ends once a timer has sent a request: what it waits for may be the server.
async function windOn() {
  for (const until = realNow() + 10 * QUIET; realNow() < until; measure()) {
    const jobs = usualJobs();
    const polls = sentBeforeWinding !== null && sent > sentBeforeWinding;
    if (requests || polls || !jobs.length || !jobs.every((job) => job.runEarly)) return;
    const due = (job) => job.begun + job.length;
    const timers = [...pending.values()].filter((job) => job.runEarly);
    const next = timers.reduce((first, job) => (due(job) < due(first) ? job : first));
    if (document.readyState !== "complete" || saysBusy()) return;
    sentBeforeWinding = sent;
    wound += Math.max(0, due(next) - now());
    try {
      next.runEarly();
    } catch (error) {
      reportError(error);
    }
    await rest(0);
  }
}

// Returns whether the thread went idle. A framework that renders in slices keeps it from that.
async function rest(length) {
  await new Promise((done) => later(done, length));
  return !(await new Promise((done) => whenIdle(done, { timeout: 5 * QUIET }))).didTimeout;
}

// Begin a step. If `expecting`, a page that hasn't reacted yet is given longer.
function begin(expecting) {
  measure();
  started = changed = progress = now();
  [largest, shrinks, reacted, opened, sentBeforeWinding] = [size, 0, !expecting, null, null];
  alerts.length = 0;
  fired.clear();
  seen.clear();
  repeats = 0;
}

// `lastAnswer` changes with each answer of a new kind. The page is `alone` if no request is under
// way and no worker thread could be computing.
async function pulse(lastAnswer, alone, words) {
  typed = words;
  if (lastAnswer !== answered) [answered, progress] = [lastAnswer, now()];
  let idle = await rest(QUIET);
  measure();
  if (alone && idle) {
    const before = wound;
    await windOn();
    if (wound > before) idle = await rest(QUIET);
    measure();
  }
  let working = pending.has("leaving") || usualJobs().length > 0 || isChanging(PATIENCE);
  working ||= !idle && now() < progress + PATIENCE;
  const busy = !working && (pending.size > 0 || requests > 0) && saysBusy();
  working ||= busy && awaitedJobs(LONG_PATIENCE, LONG_PATIENCE).length > 0;
  return { working, since_progress: (now() - progress) / 1000, requests, busy };
}
