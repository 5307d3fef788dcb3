// Building elements. Whatever is not a node becomes a text node, so no text is ever read as markup.

/** h("a.quiet", {href, onclick}, ...children). Children may be nested, null or false. */
export function h(shape, ...given) {
  const [tag, ...classes] = shape.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = given[0]?.constructor === Object ? given.shift() : {};
  fill(element, given);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "value" || name === "checked") element[name] = value;
    else if (value !== null && value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  return element;
}

export function fill(element, ...children) {
  const kept = children.flat(Infinity).filter((child) => ![null, undefined, false, ""].includes(child));
  element.replaceChildren(...kept.map((child) => (child instanceof Node ? child : String(child))));
  return element;
}

/** Fill anew, and give the focus back to the element with the same `data-key`. */
export function refill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, children);
  if (key) [...element.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key)?.focus();
}

export function debounced(action, milliseconds) {
  let timer = null;
  const soon = () => {
    clearTimeout(timer);
    timer = setTimeout(soon.flush, milliseconds);
  };
  soon.flush = () => {
    if (timer === null) return;
    clearTimeout(timer);
    timer = null;
    action();
  };
  return soon;
}

/** Gives a function that starts a turn, and with it a test of whether that turn is still the latest. */
export function turns() {
  let latest = 0;
  return () => {
    const own = ++latest;
    return () => own === latest;
  };
}
