// The page as HTML, the way it is shown: shadow roots in place, and `hidden` on what CSS hides.
// Whatever can be typed in or clicked has its number in the attribute MARK.

const names = (list) => new Set(list.split(" "));
const VOID = names("area base br col embed hr img input link meta source track wbr");
const LEFT_OUT = names("script style noscript template noembed noframes");
const NEVER_SHOWN = names("head title meta link base area datalist option optgroup rp source");
const CONTROLS = names("input select textarea button");
const CLICKABLE = "a, area, label, summary, [onclick], [role=button], [role=link]";
let marked = [];
let unfolder = null; // What opened the search box. It may say "Search", but it doesn't search.

const escaped = (text) => text.replace(/[&<"\r]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const attribute = (element, name) => Element.prototype.getAttribute.call(element, name);
// A form's controls shadow its properties: <input name="id"> replaces form.id.
const own = (type, name) => {
  const { get } = Object.getOwnPropertyDescriptor(type.prototype, name);
  return (node) => get.call(node);
};
const [tagOf, attributesOf] = [own(Element, "localName"), own(Element, "attributes")];
const childrenOf = own(Node, "childNodes");

function snapshot() {
  marked = [];
  const formIds = new Map();
  const formId = (form) => {
    if (!formIds.has(form)) formIds.set(form, attribute(form, "id") || `${MARK}-${formIds.size}`);
    return formIds.get(form);
  };
  // A form that was opened inside a table owns controls that it doesn't contain.
  for (const control of document.querySelectorAll("input, select, textarea, button")) {
    if (control.form && control.closest("form") !== control.form) formId(control.form);
  }
  const out = ["<!doctype html>"];

  // Returns whether anything of the node shows. `outer` is its parent's style, if that is displayed.
  function write(node, outer) {
    if (node instanceof Text) {
      out.push(escaped(node.data));
      return false;
    }
    if (!(node instanceof Element)) return false;
    const tag = tagOf(node);
    if (tag === "script" && node.type === "application/ld+json") {
      out.push(`<script type="${node.type}">${node.text.replaceAll("<", "\\u003c")}</script>`);
    }
    const statesCharset = tag === "meta" && node.matches("[charset], [http-equiv=content-type i]");
    if (LEFT_OUT.has(tag) || statesCharset) return false;
    const judged = outer && !NEVER_SHOWN.has(tag) && !(tag === "input" && node.type === "hidden");
    const style = judged && getComputedStyle(node);
    const displayed = style && style.display !== "none" && style;
    const attributes = new Map();
    for (const { name, value } of attributesOf(node)) attributes.set(name, value);
    attributes.delete(MARK);
    addState(node, tag, attributes);
    if (formIds.has(node)) attributes.set("id", formIds.get(node));
    if (CONTROLS.has(tag) && formIds.has(node.form)) attributes.set("form", formIds.get(node.form));
    if (displayed && isScripted(node, tag, style, outer) && !attributes.has("onclick")) {
      attributes.set("onclick", "");
    }
    if (node === unfolder) attributes.set("disabled", "").delete("onclick");
    if (CONTROLS.has(tag) || attributes.has("onclick") || Element.prototype.matches.call(node, CLICKABLE)) {
      attributes.set(MARK, String(marked.push(node) - 1));
    }
    const start = out.push("") - 1;
    if (tag === "head") out.push('<meta charset="utf-8">');
    if (tag === "body") for (const said of alerts) out.push(`<p role="alert">${escaped(said)}</p>`);
    let shows = Boolean(displayed) && style.visibility === "visible";
    if (tag === "textarea") out.push("\n", escaped(node.value));
    else for (const child of shownChildren(node, tag)) shows = write(child, displayed) || shows;
    if (judged && shows) attributes.delete("hidden");
    else if (judged) attributes.set("hidden", "rendered");
    let written = "";
    for (const [name, value] of attributes) written += ` ${name}="${escaped(value)}"`;
    if (tag === "slot" && !written.includes(" hidden=")) return shows;
    out[start] = `<${tag}${written}>`;
    if (!VOID.has(tag)) out.push(`</${tag}>`);
    return shows;
  }

  write(document.documentElement, { cursor: "auto" });
  return { url: location.href, html: out.join("").toWellFormed(), opened };
}

function shownChildren(element, tag) {
  if (tag === "iframe") return [];
  const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (element.shadowRoot instanceof ShadowRoot) return element.shadowRoot.childNodes;
  return slotted.length ? slotted : childrenOf(element);
}

// What the controls hold now, and what the page's own encoding means for forms and links.
function addState(element, tag, attributes) {
  const flag = (name, on) => (on ? attributes.set(name, "") : attributes.delete(name));
  if (tag === "option") flag("selected", element.selected);
  if (tag === "input") {
    if (["checkbox", "radio"].includes(element.type)) flag("checked", element.checked);
    else if (element.type !== "password" && element.value !== element.defaultValue) {
      attributes.set("value", element.value);
    }
  }
  if (document.characterSet === "UTF-8") return;
  if (tag === "form" && !attributes.has("accept-charset")) {
    attributes.set("accept-charset", document.characterSet);
  }
  if (tag === "a" && /[^ -~]/.test(attributes.get("href") ?? "")) {
    attributes.set("href", String(element.href));
  }
}

// A listener leaves no trace in the markup, but a link to nowhere and a pointing hand do.
function isScripted(element, tag, style, outer) {
  if (tag === "a") return /^\s*(#.?|#\/.*|javascript:.*)?\s*$/i.test(attribute(element, "href") ?? "");
  if (CONTROLS.has(tag) || ["label", "summary", "form"].includes(tag)) return false;
  return style.cursor === "pointer" && outer.cursor !== "pointer";
}
