// Builds and updates the page. Strings only ever become text nodes or attribute values, never markup.

const SVG_TAGS = new Set(["svg", "path"]);
const HANDLERS = ["onclick", "oninput", "onsubmit", "ontoggle", "onclose", "onpointermove", "onpointerleave"];

/** h("p.muted", {title: "…"}, "text", child): the attributes are optional; null and false children are left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  const { class: more, ...attributes } = rest[0]?.constructor === Object ? rest.shift() : {};
  element.classList.add(...classes, ...(more ? [more] : []));
  for (const [name, value] of Object.entries(attributes)) {
    if (HANDLERS.includes(name)) element[name] = value;
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodes(rest));
  return element;
}

/** Makes parent's children match, reusing elements so that focus, selection and typed text survive. */
export function update(parent, ...children) {
  const wanted = nodes(children);
  const names = new Set(wanted.map(identity));
  for (const old of [...parent.childNodes]) if (!names.has(identity(old))) old.remove();
  wanted.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (!old || identity(old) !== identity(node)) parent.insertBefore(node, old ?? null);
    else if (old.nodeType !== Node.TEXT_NODE) updateElement(old, node);
    else if (old.data !== node.data) old.data = node.data;
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function updateElement(old, fresh) {
  // "open" belongs to the user, and the page's policy lets styles be set as properties only.
  const managed = (name) => name !== "open" && name !== "style";
  for (const name of old.getAttributeNames().filter(managed)) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (!managed(name) || old.getAttribute(name) === value) continue;
    old.setAttribute(name, value);
    if (name === "value" && old.value !== value) old.value = value;
  }
  if (old.style.cssText !== fresh.style.cssText) old.style.cssText = fresh.style.cssText;
  for (const name of HANDLERS) old[name] = fresh[name];
  update(old, ...fresh.childNodes);
}

const identity = (node) => `${node.nodeName}:${node.dataset?.key ?? ""}`;

const nodes = (children) =>
  children
    .flat(Infinity)
    .filter((child) => child != null && child !== false)
    .map((child) => (child instanceof Node ? child : document.createTextNode(child)));
