// Finds what a finger would scroll, and remembers where each open page was scrolled to.

const remembered = new Map();
let shownPage = null;

/** The nearest element, from `start` outwards, that can scroll along the main axis of a move. */
export function scrollableAround(start, dx, dy) {
  for (let element = start; element; element = element.parentElement) {
    const style = getComputedStyle(element);
    const [overflow, room] =
      Math.abs(dx) > Math.abs(dy)
        ? [style.overflowX, element.scrollWidth - element.clientWidth]
        : [style.overflowY, element.scrollHeight - element.clientHeight];
    if (room > 0 && ["auto", "scroll"].includes(overflow)) return element;
  }
  return null;
}

/** Runs `redraw`, which shows `page`. Only the page in front is in the DOM, so a return must scroll it anew. */
export function keepingScroll(root, page, openPages, redraw) {
  const containers = () => [...root.querySelectorAll("[data-scroll-container]")];
  const position = (element) => [element.dataset.scrollContainer, [element.scrollLeft, element.scrollTop]];
  const left = page === shownPage ? null : new Map(containers().map(position));
  if (left) remembered.set(shownPage, left);
  for (const key of remembered.keys()) if (!openPages.has(key)) remembered.delete(key);
  shownPage = page;
  redraw();
  if (!left) return;
  for (const element of containers()) {
    // A menu that has a path of its own shows the page before it underneath.
    const positions = element.closest("[inert]") ? left : remembered.get(page);
    const earlier = positions?.get(element.dataset.scrollContainer);
    if (earlier) element.scrollTo(...earlier);
  }
}
