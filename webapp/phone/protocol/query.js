// __SIM_QUERY__: where things are on screen. It changes nothing.

function isOnScreen(element) {
  const { width, height, left, right, top, bottom } = element.getBoundingClientRect();
  return width > 0 && height > 0 && right > 0 && bottom > 0 && left < innerWidth && top < innerHeight;
}

const shown = (selector) => [...document.querySelectorAll(selector)].filter(isOnScreen);

function measure(element) {
  if (!element) return null;
  const { x, y, width, height } = element.getBoundingClientRect();
  const center = { x: x + width / 2, y: y + height / 2 };
  const centerPhysical = { x: center.x * devicePixelRatio, y: center.y * devicePixelRatio };
  return { rect: { x, y, width, height }, center, centerPhysical };
}

function scrollState(element) {
  const [position, viewport, total] =
    element.dataset.scrollDirection === "horizontal"
      ? [element.scrollLeft, element.clientWidth, element.scrollWidth]
      : [element.scrollTop, element.clientHeight, element.scrollHeight];
  return [element.dataset.scrollContainer, { position, max: total - viewport, viewport, total }];
}

export const query = {
  getRectBySelector: (selector) => measure(shown(selector)[0]),
  getRectById: (id) => measure(shown(`#${CSS.escape(id)}`)[0]),
  getRectByTrigger(id, params) {
    const fits = ({ dataset }) => {
      const own = JSON.parse(dataset.triggerParams ?? "{}");
      return (
        dataset.trigger === id && Object.entries(params ?? {}).every(([key, value]) => own[key] === value)
      );
    };
    return measure(shown("[data-trigger]").find(fits));
  },
  getScrollMeta: () => Object.fromEntries(shown("[data-scroll-container]").map(scrollState)),
};
