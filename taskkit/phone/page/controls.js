// Reading the page: its tags, its controls and its text.

const GESTURES = ["tap", "doubleTap", "longPress"];
// An ancestor taller than this is a section of the page, no longer the control's row.
const MAX_ROW_HEIGHT = 160;

function readParams(json) {
  try {
    const params = JSON.parse(json);
    return isRecord(params) ? params : {};
  } catch {
    return {};
  }
}

function tagsOf(element) {
  return ["trigger", "action"]
    .filter((kind) => element.hasAttribute(`data-${kind}`))
    .map((kind) => {
      const type = element.getAttribute(`data-${kind}-type`);
      return {
        kind,
        id: element.getAttribute(`data-${kind}`),
        params: readParams(element.getAttribute(`data-${kind}-params`)),
        gesture: GESTURES.includes(type) ? type : "tap",
        takesInput: type === "input",
      };
    });
}

const sharesTag = (element, tag) =>
  tagsOf(element).some(({ id, params }) => id === tag.id && toJson(params) === toJson(tag.params));

const tidy = (text) => text.replace(/\s+/g, " ").trim();
const linesOf = (element) => (element.innerText ?? element.textContent).split("\n").map(tidy).filter(Boolean);
const ownText = (element) => (isField(element) ? "" : linesOf(element).join("\n"));

function rowLabel(element) {
  for (let row = element.parentElement; row; row = row.parentElement) {
    const slack = Math.max(MAX_ROW_HEIGHT, element.getBoundingClientRect().height + MAX_ROW_HEIGHT / 2);
    if (row.getBoundingClientRect().height > slack) break;
    const own = linesOf(element);
    const line = linesOf(row).find((candidate) => !own.includes(candidate));
    if (line) return line;
  }
  return "";
}

/** The names that the page itself gives an element, best first. */
function givenNames(element) {
  const labelledBy = document.getElementById(element.getAttribute("aria-labelledby"));
  const labels = [labelledBy, ...(element.labels ?? [])].map((label) => label && linesOf(label)[0]);
  const attributes = ["placeholder", "data-placeholder", "title"].map((name) => element.getAttribute(name));
  return [element.getAttribute("aria-label"), ...labels, ...attributes].filter(Boolean).map(tidy);
}

const labelOf = (element) => ownText(element) || givenNames(element)[0] || rowLabel(element);

const valueOf = (field) => (field.isContentEditable ? field.innerText : field.value);

/** The text field that an element is, or wraps. */
const fieldIn = (element) =>
  isField(element) ? element : [...element.querySelectorAll(FIELDS)].find((f) => isField(f) && isRendered(f));

const isDisabled = (element) => Boolean(element.closest(':disabled, [aria-disabled="true"]'));

function checkedOf(element) {
  const inner = element.querySelectorAll('[aria-checked], input[type="checkbox"], input[type="radio"]');
  for (const holder of inner.length === 1 ? [element, inner[0]] : [element]) {
    if (holder.matches('input[type="checkbox"], input[type="radio"]')) return holder.checked;
    const marked = holder.ariaChecked ?? holder.ariaPressed ?? holder.ariaSelected;
    if (marked !== null) return marked === "true";
  }
  return knobIsRight(element);
}

/** A switch that is only drawn is a pill with a knob, which lies to the right when it is on. */
function knobIsRight(element) {
  if (!element.hasAttribute("data-action")) return null;
  const sides = [element, ...element.querySelectorAll("*")].flatMap((pill) => {
    if (pill.children.length !== 1 || pill.textContent.trim()) return [];
    const [track, knob] = [pill, pill.firstElementChild].map((part) => part.getBoundingClientRect());
    const isPill = track.width > 1.4 * track.height && track.width < 2.6 * track.height;
    const isKnob = Math.abs(knob.width - knob.height) < 2 && knob.height > 0.5 * track.height;
    const offset = knob.left + knob.right - track.left - track.right;
    const isRound = () => parseFloat(getComputedStyle(pill).borderRadius) >= track.height / 4;
    return isPill && isKnob && Math.abs(offset) > 4 && isRound() ? [offset > 0] : [];
  });
  return sides.length === 1 ? sides[0] : null;
}

function pixelBox(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x, y, width, height].map((pixels) => Math.round(pixels * 10) / 10);
}

/** The controls in front, among the elements that pass the cheap test `worthALook`. */
function controlElements(worthALook = () => true) {
  // A control that fills the screen is a backdrop, and one that holds others only groups them.
  const standsAlone = (element) =>
    element.matches(PRESSABLE) || !(fillsScreen(element) || element.querySelector(TAGGED));
  const repeatsParent = (element) => {
    const parent = element.parentElement.closest(TAGGED);
    return parent && !element.onclick && !element.matches("button");
  };
  return inForeground("*").filter((element) => {
    if (!worthALook(element) || !element.checkVisibility() || !isControl(element)) return false;
    const counts =
      element.matches(TAGGED) || isField(element) || (standsAlone(element) && !repeatsParent(element));
    return counts && isRendered(element);
  });
}

function listControls() {
  return controlElements().flatMap((element) => {
    const field = isField(element)
      ? element
      : tagsOf(element).some((tag) => tag.takesInput) && fieldIn(element);
    const untagged = { kind: field ? "input" : "untagged", id: null, params: {}, gesture: "tap" };
    const tags = element.matches(TAGGED) ? tagsOf(element) : [untagged];
    return tags.map(({ kind, id, params, gesture }) => ({
      kind,
      id,
      params,
      gesture,
      text: ownText(element),
      label: labelOf(element),
      box: pixelBox(element),
      covered: isCovered(element, gesture),
      checked: checkedOf(element),
      value: field ? valueOf(field) : null,
      disabled: isDisabled(element),
    }));
  });
}

function fillsScreen(element) {
  const { width, height } = element.getBoundingClientRect();
  return width >= config.width * 0.95 && height >= config.height * 0.55;
}

/** The rendered text of the foreground as runs, each with the element that holds it. */
function textRuns(worthALook = () => true) {
  const runs = [];
  const visit = (element) => {
    if (!worthALook(element)) return;
    const boxless = getComputedStyle(element).display === "contents";
    if (!boxless && !element.checkVisibility()) return;
    let pending = "";
    const flush = () => {
      const holder = boxless ? element.parentElement : element;
      if (tidy(pending) && isRendered(holder)) runs.push({ element: holder, text: tidy(pending) });
      pending = "";
    };
    if (element.matches("input, textarea, select")) {
      const shown = element.matches("select") ? (element.selectedOptions[0]?.text ?? "") : element.value;
      if (isField(element) && !["password", "range"].includes(element.type)) pending = shown;
    } else {
      for (const child of element.childNodes) {
        if (child.nodeType === Node.TEXT_NODE) pending += child.data;
        if (child.nodeType !== Node.ELEMENT_NODE) continue;
        flush();
        visit(child);
      }
    }
    flush();
  };
  foregroundRoots().forEach(visit);
  return runs;
}

/** The topmost layer that is spread over the page: a dialog's backdrop, or a sheet. */
function topLayer() {
  const { x, y } = fromAgent([500, 400]);
  const floats = (element) => ["fixed", "absolute"].includes(getComputedStyle(element).position);
  return document.elementsFromPoint(x, y).find((element) => floats(element) && fillsScreen(element));
}

function liesUnder(layer, element) {
  if (!layer || layer.contains(element)) return false;
  const scroller = framesOf(element).findLast((frame) => scrollsAtAll(frame) && !frame.contains(layer));
  const subject = scroller ?? element;
  const point = pointsIn(visibleBox(subject)).next().value;
  if (!point) return true;
  const stack = document.elementsFromPoint(point.x, point.y);
  if (!stack.includes(layer)) return false;
  const depth = stack.findIndex((candidate) => subject.contains(candidate));
  if (depth >= 0) return depth > stack.indexOf(layer);
  // Text that ignores the pointer, such as a toast, is not in the stack: later in the page is on top.
  return Boolean(layer.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_PRECEDING);
}

/** The text in rows: a run joins the one before it if it stands level with it, to its right. */
function listRows() {
  const layer = topLayer();
  const rows = [];
  let previous = null;
  for (const { element, text } of textRuns().filter((run) => !liesUnder(layer, run.element))) {
    const box = element.getBoundingClientRect();
    const middle = box.top + box.height / 2;
    const isLevel = previous && middle > previous.top && middle < previous.bottom;
    if (isLevel && box.right > previous.left) rows.at(-1).push(text);
    else rows.push([text]);
    previous = box;
  }
  return rows;
}

/** An element in words, for a message. */
function describe(element) {
  const tag = tagsOf(element.closest(TAGGED) ?? element)[0];
  const words = linesOf(element)[0];
  const name = tag ? tag.id : fillsScreen(element) ? "an overlay" : `a <${element.localName}>`;
  return words ? `${name} showing ${JSON.stringify(words)}` : name;
}
