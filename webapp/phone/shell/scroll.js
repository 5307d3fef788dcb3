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

/**
 * Runs `redraw`, which shows the last page of `history`.
 * Only the page in front is in the DOM, so one that is returned to must be scrolled anew.
 */
export function keepingScroll(root, history, openPages, redraw) {
  const page = history.at(-1) ?? null;
  const containers = () => [...root.querySelectorAll("[data-scroll-container]")];
  const position = (element) => [element.dataset.scrollContainer, [element.scrollLeft, element.scrollTop]];
  const isAnotherPage = page !== shownPage;
  if (isAnotherPage) remembered.set(shownPage, new Map(containers().map(position)));
  for (const key of remembered.keys()) if (!openPages.has(key)) remembered.delete(key);
  shownPage = page;
  redraw();
  if (!isAnotherPage) return;
  for (const element of containers()) {
    // A menu that has a path of its own shows the page before it underneath.
    const positions = remembered.get(page) ?? (element.closest("[inert]") && remembered.get(history.at(-2)));
    const earlier = positions?.get(element.dataset.scrollContainer);
    if (earlier) element.scrollTo(...earlier);
  }
}
