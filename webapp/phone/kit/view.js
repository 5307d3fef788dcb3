// Views, and how they reach the DOM. Strings become text nodes: there is no way to pass markup.

const SVG = "http://www.w3.org/2000/svg";
const NOT_ATTRIBUTES = /^(on.*|key|value|style|afterRender)$/;

class View {
  constructor(tag, props, children) {
    Object.assign(this, { tag, props, children });
  }
}

/** `h("div.row.wide", props, ...children)`. Gives null for a control that its condition rules out. */
export function h(selector, props, ...children) {
  if (props?.omitted) return null;
  const [tag, ...classes] = selector.split(".");
  const className = [...classes, props?.class].filter(Boolean).join(" ");
  return new View(tag, { ...props, class: className || null }, children);
}

/** One control out of several: it has all their tags, and runs their handlers in order. */
export function combine(...controls) {
  const combined = {};
  for (const [name, value] of controls.flatMap(Object.entries)) {
    const earlier = combined[name];
    combined[name] =
      typeof earlier === "function" ? (argument) => [earlier, value].forEach((run) => run(argument)) : value;
  }
  return combined;
}

const drawnProps = new WeakMap();
const drawnChildren = new WeakMap();

export const propsOf = (element) => drawnProps.get(element) ?? {};

/** Brings `root` up to date. Elements that stay are never moved, so they keep focus, caret and scroll. */
export function draw(root, ...children) {
  const hooks = [];
  drawChildren(root, children, hooks);
  for (const hook of hooks) hook();
}

/** Names each child by its place in the nested lists, which a longer or shorter list nearby does not shift. */
function* slots(children, prefix = "") {
  for (const [index, child] of children.entries()) {
    if (Array.isArray(child)) yield* slots(child, `${prefix}${index}.`);
    else if (child instanceof View) yield [`${prefix}${index} ${child.tag} ${child.props.key}`, child];
    else if (![null, undefined, false, ""].includes(child)) yield [`${prefix}${index}`, String(child)];
  }
}

function drawChildren(parent, children, hooks) {
  const wanted = new Map(slots(children));
  const nodes = drawnChildren.get(parent) ?? new Map();
  drawnChildren.set(parent, nodes);
  for (const [slot, node] of nodes) {
    if (wanted.has(slot)) continue;
    node.remove();
    nodes.delete(slot);
  }
  let next = parent.firstChild;
  for (const [slot, child] of wanted) {
    if (!nodes.has(slot)) nodes.set(slot, parent.insertBefore(create(child, parent), next));
    const node = nodes.get(slot);
    if (child instanceof View) drawElement(node, child, hooks);
    else if (node.data !== child) node.data = child;
    next = node.nextSibling;
  }
}

function create(child, parent) {
  if (!(child instanceof View)) return document.createTextNode(child);
  const isSvg = child.tag === "svg" || parent.namespaceURI === SVG;
  return isSvg ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
}

function drawElement(element, { props, children }, hooks) {
  const before = propsOf(element);
  drawnProps.set(element, props);
  for (const name of Object.keys({ ...before, ...props })) {
    if (props[name] !== before[name] && !NOT_ATTRIBUTES.test(name)) setAttribute(element, name, props[name]);
  }
  for (const name of Object.keys({ ...before.style, ...props.style })) {
    if (props.style?.[name] !== before.style?.[name])
      element.style.setProperty(name, props.style?.[name] ?? "");
  }
  drawChildren(element, children, hooks);
  // After the children, because a select can only take the value of an option that it has.
  if ("value" in props && element.value !== String(props.value ?? "")) element.value = props.value ?? "";
  if (props.afterRender) hooks.push(() => props.afterRender(element));
}

function setAttribute(element, name, value) {
  const isAbsent = value === null || value === undefined || (value === false && !name.startsWith("aria-"));
  if (isAbsent) element.removeAttribute(name);
  else element.setAttribute(name, value);
}
