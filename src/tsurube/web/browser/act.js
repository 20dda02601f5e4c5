// Typing, clicking and scrolling. Events go to the element itself and not to a point on the
// screen, so that a banner which covers it is never clicked in its place.

// The element of the last snapshot, or its like if the page has been drawn again since.
function find([number, selector]) {
  if (marked[number]?.isConnected) return marked[number];
  for (const root of selector ? roots : []) {
    const element = root.querySelector(selector);
    if (element) return element;
  }
  return null;
}

function fire(element, Kind, type, more) {
  element.dispatchEvent(new Kind(type, { bubbles: true, cancelable: true, composed: true, ...more }));
}

function hold(place, values) {
  const control = find(place);
  if (!control) return false;
  begin(false);
  if (["checkbox", "radio"].includes(control.type)) {
    if (control.checked !== values.length > 0) control.click();
    return true;
  }
  control.focus();
  if (control.localName === "select") {
    for (const option of control.options) option.selected = values.includes(option.value);
    fire(control, Event, "input");
  } else {
    const text = values[0] ?? "";
    const key = { key: text.slice(-1), keyCode: 65, which: 65 };
    fire(control, KeyboardEvent, "keydown", key);
    if (control.getRootNode().activeElement === control) {
      control.select();
      document.execCommand("insertText", false, text);
    }
    if (control.value !== text) {
      // Frameworks put a setter of their own on the element, which would hide the change from them.
      Reflect.set(Object.getPrototypeOf(control), "value", text, control);
      fire(control, InputEvent, "input");
    }
    fire(control, KeyboardEvent, "keyup", key);
  }
  fire(control, Event, "change");
  return true;
}

// Get ready to send: in this tab, and without the checks that plain submission doesn't make either.
function aim(place, expecting) {
  const element = find(place);
  if (!element) return false;
  begin(expecting);
  for (const part of [element, element.form, document.querySelector("base")]) {
    for (const name of part ? ["target", "formtarget"] : []) part.removeAttribute(name);
  }
  element.form?.setAttribute("novalidate", "");
  element.focus({ preventScroll: true });
  return true;
}

function click(place, expecting) {
  if (!aim(place, expecting)) return false;
  const element = find(place);
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup"]) {
    fire(element, type.startsWith("pointer") ? PointerEvent : MouseEvent, type);
  }
  fire(element, MouseEvent, "click", { view: window, detail: 1 });
  return true;
}

function unfold(place) {
  unfolder = find(place);
  return click(place, false);
}

// Submit a box's form without pressing any of its buttons.
function submit(place) {
  if (!aim(place, true)) return false;
  HTMLFormElement.prototype.requestSubmit.call(find(place).form);
  return true;
}

// A page that neither listens for scrolling nor looks where it is cannot load more by it.
let watchesScrolling = false;
const watching = (call, given) => ((watchesScrolling = true), call(...given));
hook(IntersectionObserver.prototype, "observe", watching);
hook(Element.prototype, "getBoundingClientRect", watching);
hook(EventTarget.prototype, "addEventListener", (call, given) =>
  ["scroll", "scrollend", "wheel"].includes(given[0]) ? watching(call, given) : call(...given));
for (const [owner, name] of [[window, "scrollY"], [window, "pageYOffset"], [Element.prototype, "scrollTop"]]) {
  const property = Object.getOwnPropertyDescriptor(owner, name);
  hook(property, "get", watching);
  Object.defineProperty(owner, name, property);
}

// Move each scrolling area on, a screen at a time, until the page changes: a list that drops the
// rows which are out of sight would lose some to a jump. Returns whether anything moved.
async function scroll() {
  begin(false);
  const areas = [document.scrollingElement ?? document.documentElement];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      const overflows = element.scrollHeight > element.clientHeight + 1 && element.clientHeight;
      if (overflows && /auto|scroll/.test(getComputedStyle(element).overflowY)) areas.push(element);
    }
  }
  if (!watchesScrolling && ![window, document, ...areas].some((area) => area.onscroll)) return false;
  // Digits are left out for the sake of clocks.
  const content = () => roots.map((root) => {
    const links = [...root.querySelectorAll("a[href]")].map((link) => link.getAttribute("href"));
    return links + (root.documentElement ?? root).textContent.replace(/\d/g, "");
  }).join();
  let moved = false;
  // The first move is slight: some lists load more only once they have seen that the end is far.
  for (let before = content(), step = 0; step < 2 || content() === before; step++) {
    const moving = areas.filter((area) => {
      const [top, screen] = [area.scrollTop, Math.min(area.clientHeight, innerHeight)];
      area.scrollBy({ top: step ? 0.9 * screen : 2, behavior: "instant" });
      return area.scrollTop > top;
    });
    if (!moving.length) break;
    moved = true;
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  }
  progress = now();
  return moved;
}

// Add the user's cookies to what scripts read, unless the site has set newer ones.
function showCookies(origin, pairs) {
  if (location.origin !== origin) return;
  const { get, set } = Object.getOwnPropertyDescriptor(Document.prototype, "cookie");
  const name = (pair) => pair.split("=")[0];
  const withUsers = () => {
    const held = get.call(document).split("; ").filter(Boolean);
    return [...held, ...pairs.filter((pair) => !held.map(name).includes(name(pair)))].join("; ");
  };
  Object.defineProperty(document, "cookie", { get: withUsers, set, configurable: true });
}

Object.defineProperty(window, MARK, {
  value: Object.freeze({ begin, pulse, snapshot, hold, aim, click, unfold, submit, scroll, showCookies }),
});
